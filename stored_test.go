package piaget_test

// The files in testdata are models as each version of the format wrote them. They must always load.

import (
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

func stored(kind string) *piaget.Model {
	return must(piaget.Load("testdata/format-1-" + kind + ".json"))
}

// findings returns all that a model has to say of a log, as text.
func findings(model *piaget.Model, log io.Reader) (all []string) {
	reader, checker := must(logfile.OpenAs(log, "log", model.Layout())), must(model.Checker(piaget.CheckOptions{}))
	var incidents []piaget.Incident
	for step, err := reader.Read(); err != io.EOF; step, err = reader.Read() {
		incidents = append(incidents, must(checker.Check(must(step, err)))...)
	}
	for _, incident := range append(incidents, checker.End()...) {
		for _, f := range incident.Findings {
			all = append(all, f.String())
		}
	}
	return all
}

func TestStoredMeasurementsStillHold(t *testing.T) {
	model := stored("measurements")
	if text := model.Explain().String(); !strings.Contains(text, "turns on when temp falls below 55") {
		t.Error(text)
	}
	for _, m := range model.Explain().Measurements {
		if !slices.ContainsFunc(m.Envelopes, func(r piaget.Rule) bool { return strings.HasPrefix(r.String(), "always -> "+m.Name+" is ") }) {
			t.Errorf("%s has no limit on its level", m.Name)
		}
	}
	const usual = "temp,pressure,burner,gas,level,feed,blowdown\n59.26,1.480,0,0,49.68,0,0\n"
	if got := findings(model, strings.NewReader(usual+"58.58,1.472,0,0,49.35,0,0\n")); got != nil {
		t.Error(got)
	}
	got := findings(model, strings.NewReader(usual+"58.58,1.472,0,0,99,0,0\n"))
	if !slices.ContainsFunc(got, func(s string) bool { return strings.HasPrefix(s, "line 3, level") }) {
		t.Error(got)
	}
}

func TestStoredEndingsStillHold(t *testing.T) {
	got := findings(stored("endings"), strings.NewReader("case,event\na,open\na,read\na,close\nb,open\nb,read\n"))
	if len(got) == 0 || got[0] != "line 6, event: expected more after read, saw the episode end too soon" {
		t.Error(got)
	}
}

func TestAStoredGistStillWins(t *testing.T) {
	if score := must(stored("gist").Gist().Test(t.Context(), must(builtin.Open("cat:scenario=push")), 10, 1)); score.Won < 0.9 {
		t.Errorf("%+v", score)
	}
}

func TestAStoredControllerStillKeepsItsLevel(t *testing.T) {
	if p := stored("control").Gist().Policy(); p.Sum.String() != "level" || p.Threshold != 5 || p.Pass.Action[0] != "fill" || p.Fail.Action[0] != "drain" {
		t.Errorf("%+v", p)
	}
}

func TestStoredPairsOpenWhole(t *testing.T) {
	for kind, want := range map[string]struct {
		steps int
		says  string
	}{
		"measurements": {1499, "turns off when temp rises above 70, but only after 12 rows on"},
		"policy":       {1470, "1. press   if light = off and can = no, go to 3; else go to 2"},
	} {
		model := must(piaget.Load("testdata/format-2-" + kind + ".json"))
		if text := model.Explain().String(); !strings.Contains(text, want.says) {
			t.Errorf("%s: no %q in\n%s", kind, want.says, text)
		}
		if got := len(slices.Collect(model.Remembered())); got < want.steps {
			t.Errorf("%s: %d steps remembered, want %d", kind, got, want.steps)
		}
	}
}

// FuzzParse checks that whatever loads can be shown, and can predict, check and go on learning.
func FuzzParse(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/format-*.json")) {
		f.Add(must(os.ReadFile(path)))
		f.Add(written(must(piaget.Load(path))))
	}
	cat := must(builtin.Open("cat:scenario=push"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if model, err := piaget.Parse("fuzzed", text); err == nil {
			exercise(t, model, cat)
		}
	})
}

func exercise(t *testing.T, model *piaget.Model, w world.World) {
	explanation := model.Explain()
	_, _, _ = explanation.String(), report.DOT(explanation), report.Mermaid(explanation)
	if about, err := explanation.About(model.Layout().Outputs[0]); err == nil {
		_ = about.String()
	}
	model.Mealy()
	unfolding := model.Unfold([][]string{model.Layout().Inputs})
	if starts, _ := unfolding.Starts(); len(starts) > 0 {
		unfolding.Outcomes(starts[0].Next, 0)
	}
	if g := model.Gist(); g != nil {
		if follower, err := g.Follow(w.Spec()); err == nil {
			follower.Decide(must(w.Reset(1)).Sensors)
		}
	}

	var log strings.Builder
	writer, err := logfile.NewWriter(&log, model.Layout())
	if err != nil {
		return
	}
	checker := must(model.Checker(piaget.CheckOptions{}))
	learner, err := model.Learner(piaget.Options{})
	if (err == nil) != model.HasSteps() {
		t.Fatal(err)
	}
	steps := 0
	for step := range model.Remembered() {
		if steps++; steps > 40 {
			break
		}
		must(checker.Check(step))
		must(0, writer.Write(step))
		learner.Observe(t.Context(), step)
	}
	checker.End()
	writer.Flush()
	if reader, err := logfile.OpenAs(strings.NewReader(log.String()), "log", model.Layout()); err == nil {
		(&report.Predictions{Rules: true}).Write(csv.NewWriter(io.Discard), model, reader)
	}
	must(piaget.Parse("again", written(model)))
}
