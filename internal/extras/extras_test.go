package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestExtrasHoldTheCommandsAndTheTerms(t *testing.T) {
	if testing.Short() {
		t.Skip("it lists the packages of six platforms")
	}
	folder := t.TempDir()
	if err := write(folder); err != nil {
		t.Fatal(err)
	}
	for name, wanted := range map[string][]string{
		"THIRD_PARTY_NOTICES.txt": {
			"Copyright 2009 The Go Authors",
			"\ngithub.com/inconshreveable/mousetrap v", // only on Windows
			"\n--- zstd/internal/xxhash/LICENSE.txt\n", // below its module's root
			"\n--- THIRD_PARTY_LICENSES/Cephes-LICENSE\n",
			"Bigelow & Holmes", // the font of the plots
			"\nThe bundle in report/viz\n", "Viz.js", "Eclipse Public License - v 2.0",
			"\nThe bundle in report/uplot\n", "Leon Sorokin",
		},
		"man/piaget.1":            {`piaget\-learn(1)`},
		"man/piaget-run.1":        {`\fB\-o, \-\-output\fR \fIMODEL\fR`, "(default 30s)"},
		"completions/piaget.bash": {"-F __start_piaget piaget"},
		"completions/_piaget":     {"#compdef piaget"},
	} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range wanted {
			if !strings.Contains(string(text), want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
	}
	if _, err := os.Stat(filepath.Join(folder, "man/piaget-replicate.1")); err == nil {
		t.Error("a hidden command has a man page")
	}
}

func TestWorkWithoutTermsIsRefused(t *testing.T) {
	dir := t.TempDir()
	if _, err := quote(map[string]work{"bare": {dir, termsAbove(dir, dir)}}); err == nil || !strings.Contains(err.Error(), "bare has no licence") {
		t.Errorf("got %v", err)
	}
}

func TestManPageShowsHelpAsWritten(t *testing.T) {
	if _, err := exec.LookPath("groff"); err != nil {
		t.Skip("it needs groff")
	}
	lines := []string{".dot files", `'a\b' --flag`, `  <- {"a":   1}`}
	groff := exec.Command("groff", "-man", "-ww", "-Tutf8", "-P-cbou")
	groff.Stdin = strings.NewReader(manPage(&cobra.Command{Use: "try", Short: "Try", Long: strings.Join(lines, "\n")}))
	shown, err := groff.CombinedOutput()
	if err != nil || strings.Contains(string(shown), "warning") {
		t.Fatalf("groff: %v\n%s", err, shown)
	}
	for _, line := range lines {
		if !strings.Contains(string(shown), line) {
			t.Errorf("%q is not in:\n%s", line, shown)
		}
	}
}
