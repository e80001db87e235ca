package docs

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/piaget/piaget/internal/cli"
	"github.com/piaget/piaget/world/gym"
)

// TestMain puts piaget on PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"piaget": func() { os.Exit(cli.Main()) }})
}

func TestCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs every command of the manual")
	}
	needs(t, "bash")
	for _, p := range manual(t) {
		t.Run(p.name(), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			check(t, os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../examples")))
			for _, b := range p.blocks {
				b.try(t, folder)
			}
		})
	}
}

func TestCommandsInProseHaveTheirFlags(t *testing.T) {
	for _, p := range manual(t) {
		for _, span := range codeSpan.FindAllString(p.prose, -1) {
			if err := checkFlags(strings.Trim(span, "`")); err != nil {
				t.Errorf("%s: %s: %v", p.path, span, err)
			}
		}
	}
}

func needs(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("it needs %s", program)
	}
}

func (b block) try(t *testing.T, folder string) {
	if b.language == "" && len(b.lines) > 0 && strings.HasPrefix(b.lines[0], "$ ") {
		t.Errorf("%s: name the block's language, console, so that it is tested", b.place)
	}
	commands := b.commands()
	for _, c := range commands {
		if err := checkFlags(c.line); err != nil {
			t.Errorf("%s: %s: %v", b.place, c.line, err)
		}
	}
	kind, detail, _ := strings.Cut(b.note, ": ")
	switch {
	case kind == "skip" && detail != "":
		return
	case kind == "file" && filepath.IsLocal(detail):
		check(t, os.WriteFile(filepath.Join(folder, detail), []byte(strings.Join(b.lines, "\n")+"\n"), 0o666))
		return
	case b.note != "" && b.note != "gymnasium" && kind != "needs":
		t.Fatalf("%s: after the language comes `skip: REASON`, `gymnasium`, `needs: PROGRAM...` or `file: NAME`", b.place)
	case len(commands) == 0:
		return
	}
	t.Run(b.place[strings.LastIndex(b.place, ":")+1:], func(t *testing.T) {
		if kind == "needs" {
			for program := range strings.FieldsSeq(detail) {
				needs(t, program)
			}
		} else if kind == "gymnasium" && os.Getenv(gym.PythonVariable) == "" {
			t.Skipf("it needs %s", gym.PythonVariable)
		}
		for _, c := range commands {
			printed := c.run(t, folder)
			if b.language == "console" && !fits(c.shown, printed) {
				t.Errorf("%s: `%s` does not print what is shown, but:\n%.4000s", b.place, c.line, printed)
			}
		}
	})
}

type command struct {
	line  string
	shown []string
}

// commands leaves out those that build, test or measure the source, which needs the checkout.
func (b block) commands() (commands []command) {
	var all []command
	for line := range strings.SplitSeq(strings.ReplaceAll(strings.Join(b.lines, "\n"), "\\\n", " "), "\n") {
		typed, prompted := strings.CutPrefix(line, "$ ")
		if b.language == "sh" || b.language == "console" && prompted {
			all = append(all, command{line: strings.ReplaceAll(typed, "go run ./cmd/piaget", "piaget")})
		} else if len(all) > 0 {
			last := &all[len(all)-1]
			last.shown = append(last.shown, line)
		}
	}
	for _, c := range all {
		if !forSource.MatchString(c.line) {
			commands = append(commands, c)
		}
	}
	return commands
}

var (
	forSource = regexp.MustCompile(`^(\w+=\S* +)*(go |\.ci/|#|$)`)
	piagetUse = regexp.MustCompile(`(?:^|[|&;] *)piaget((?: +(?:'[^']*'|"[^"]*"|[^\s'"|&;<>#])+)*)`)
	word      = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\S)+`)
)

// checkFlags has piaget read its arguments in a shell line, and runs nothing.
func checkFlags(line string) error {
	for _, use := range piagetUse.FindAllStringSubmatch(line, -1) {
		root := cli.Commands()
		root.InitDefaultHelpCmd()
		cmd, args, err := root.Find(word.FindAllString(use[1], -1))
		if err != nil {
			return err
		}
		cmd.InitDefaultHelpFlag()
		if err := cmd.ParseFlags(args); err != nil {
			return err
		}
	}
	return nil
}

// run returns the command's standard output. Only check and diff may exit with 1.
func (c command) run(t *testing.T, folder string) string {
	cmd := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", c.line)
	cmd.Dir = folder
	printed, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		check(t, err)
	} else if exit.ExitCode() != 1 || !strings.Contains(c.line, "piaget check") && !strings.Contains(c.line, "piaget diff") {
		t.Fatalf("`%s`: %v\n%s", c.line, err, exit.Stderr)
	}
	t.Logf("%.2f CPU s: %s", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), c.line)
	return string(printed)
}

// fits tells whether the lines shown are those printed. A line "..." stands for any lines.
func fits(shown []string, printed string) bool {
	pattern := "^"
	for line := range strings.Lines(tidy(strings.Join(shown, "\n"))) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(pattern + "$").MatchString(tidy(printed))
}

// tidy drops the blank lines at the end, which a page may use to part commands.
func tidy(text string) string { return strings.TrimRight(text, "\n") + "\n" }

func TestOnlyTheOutputShownFits(t *testing.T) {
	for shown, want := range map[string]bool{
		"a|b.|c": true, "a|b.|c|": true, "...": true, "a|...": true, "...|b.|...": true, "a|...|b.|c": true,
		"": false, "a|b.": false, "b.|...": false, "...|c|...|a": false, "a|..|c": false, "...|b|...": false,
	} {
		if got := fits(strings.Split(shown, "|"), "a\nb.\nc\n"); got != want {
			t.Errorf("%q fits: %v, want %v", shown, got, want)
		}
	}
}

func TestFlagsAreCheckedWithoutRunning(t *testing.T) {
	for line, sound := range map[string]bool{
		"piaget run cat --goal 'a < 2 or b > -1' --seed 1  # --no": true,
		"piaget run -o m.json -- adapter --its-own":                true,
		"piaget show m.json --format dot | dot -Tsvg > m.svg":      true,
		"tail -f live.csv | piaget check m.json - --fromat jsonl":  false,
		"piaget run cat --goal 'a < 2' --sede 1":                   false,
		"piaget lern log.csv":                                      false,
	} {
		if err := checkFlags(line); (err == nil) != sound {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
