package model

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, path string) *Model {
	t.Helper()
	m, err := Load(path)
	succeed(t, err)
	return m
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	succeed(t, err)
	return text
}

// bothFiles fails unless the model has its steps.
func bothFiles(t *testing.T, m *Model) string {
	t.Helper()
	var text bytes.Buffer
	succeed(t, errors.Join(m.Write(&text), m.WriteSteps(&text)))
	return text.String()
}

// Each stage of a save replaces one file atomically, so a kill falls between two of them.
func TestKillsAtEveryStageLeaveAPairThatBelongsTogether(t *testing.T) {
	models := []*Model{load(t, "../../testdata/format-1.json"), load(t, "../../testdata/format-1-endings.json"), load(t, "../../testdata/format-1-control.json")}
	starts := map[string]func(path string) error{
		"format 1": func(path string) error { return os.WriteFile(path, contents(t, "../../testdata/format-1.json"), 0o666) },
		"a pair":   models[0].Save,
	}
	for name, start := range starts {
		for kills := range 4 * 4 {
			path := filepath.Join(t.TempDir(), "m.json")
			succeed(t, start(path))
			want := models[0]
			for i, done := range []int{kills / 4, kills % 4} { // the second save starts from what the first left
				s, err := models[i+1].prepareSave(path)
				succeed(t, err)
				for _, stage := range []func() error{s.addNewSteps, s.replaceRules, s.dropOldSteps}[:done] {
					succeed(t, stage())
				}
				if done >= 2 {
					want = models[i+1]
				}
				if bothFiles(t, load(t, path)) != bothFiles(t, want) {
					t.Fatalf("from %s, save %d killed after %d stages leaves another model", name, i+1, done)
				}
			}
			succeed(t, models[0].Save(path))
			files, _ := os.ReadDir(filepath.Dir(path))
			if len(files) != 2 || string(contents(t, path))+string(contents(t, StepsPath(path))) != bothFiles(t, models[0]) {
				t.Errorf("from %s, a whole save leaves old steps among %v", name, files)
			}
		}
	}
}

func TestOnlyItsOwnStepsAreUsed(t *testing.T) {
	ours, other := filepath.Join(t.TempDir(), "ours"), filepath.Join(t.TempDir(), "other")
	succeed(t, load(t, "../../testdata/format-1.json").Save(ours))
	succeed(t, load(t, "../../testdata/format-1-endings.json").Save(other))
	own := contents(t, StepsPath(ours))
	for want, text := range map[string][]byte{
		"belongs to another model": contents(t, StepsPath(other)),
		"damaged":                  own[:len(own)-9],
		"not a piaget steps file":  []byte("walk,run\n"),
	} {
		succeed(t, os.WriteFile(StepsPath(ours), text, 0o600))
		if err := load(t, ours).CheckSteps(); !errors.Is(err, ErrNoSteps) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSavingTheRulesAloneKeepsOnlyTheirOwnSteps(t *testing.T) {
	ours, other := filepath.Join(t.TempDir(), "ours"), filepath.Join(t.TempDir(), "other")
	succeed(t, load(t, "../../testdata/format-1.json").Save(ours))
	succeed(t, load(t, "../../testdata/format-1-endings.json").Save(other))
	rules, err := Parse("rules", contents(t, ours))
	succeed(t, err)
	succeed(t, errors.Join(rules.Save(ours), rules.Save(other)))
	succeed(t, load(t, ours).CheckSteps())
	if _, err := os.Stat(StepsPath(other)); err == nil {
		t.Error("the replaced model's steps are left")
	}
}

func TestStepsArePrivateAndFollowALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes and links")
	}
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	succeed(t, errors.Join(os.WriteFile(target, nil, 0o666), os.WriteFile(target+".steps", nil, 0o666), os.Symlink(target, link)))
	succeed(t, load(t, "../../testdata/format-1.json").Save(link))
	succeed(t, errors.Join(load(t, link).CheckSteps(), load(t, target).CheckSteps()))
	if info, _ := os.Stat(target + ".steps"); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}
