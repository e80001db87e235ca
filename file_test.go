package piaget_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/world/mealy"
)

const fixture = "testdata/format-1.json"

// reloaded returns a model as it is read back with its steps, and rulesOnly as it is without them.
func reloaded(model *piaget.Model) *piaget.Model {
	var steps bytes.Buffer
	must(0, model.WriteSteps(&steps))
	return must(rulesOnly(model).WithSteps(steps.Bytes()))
}

func rulesOnly(model *piaget.Model) *piaget.Model { return must(piaget.Parse("model", written(model))) }

func TestAStoredModelStillLoads(t *testing.T) {
	model := must(piaget.Load(fixture))
	path := filepath.Join(t.TempDir(), "model.json")
	must(0, model.Save(path))
	if _, steps := drinks(200, 5); shape(model) != "[2 2]" || wrong(model, steps[1:]) > 20 || !bytes.Equal(written(must(piaget.Load(path))), written(model)) {
		t.Error(model.Explain())
	}
}

func TestBadModelFilesNameTheCause(t *testing.T) {
	good := string(must(os.ReadFile(fixture)))
	for _, c := range []struct{ text, want string }{
		{"", "m.json is not a piaget model"},
		{"action,output\nl,0\n", "m.json is not a piaget model"},
		{`{"rules": []}`, "m.json is not a piaget model"},
		{"\n\n" + good[:len(good)/2], "m.json:3: the model is damaged"},
		{strings.Replace(good, `"piaget_model":1`, `"piaget_model":3`, 1), "upgrade piaget"},
		{strings.Replace(good, `"feature":`, `"feature":9`, 1), "does not exist"},
		{strings.Replace(good, `"support":`, `"support":1`, 1), "do not add up"},
		{strings.Replace(good, `"start":{"counts":[{"value":1,"n":30}]`, `"start":{"unchanged":30`, 1), "no value to start with"},
		{strings.Replace(good, `"runs":[`, `"runs":[-`, 1)[:len(good)-20] + `"}}`, "damaged"},
	} {
		if _, err := piaget.Parse("m.json", []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTheModelFileAloneExplainsAndDrawsTheSame(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/format-*.json")) {
		model := must(piaget.Load(path))
		alone := rulesOnly(model)
		machine, err := model.Mealy()
		machineAlone, errAlone := alone.Mealy()
		if !reflect.DeepEqual(alone.Explain(), model.Explain()) || !reflect.DeepEqual(machine, machineAlone) || (err == nil) != (errAlone == nil) {
			t.Errorf("%s alone is\n%v", path, alone.Explain())
		}
		must(report.ModelPage(path, alone, alone.Explain()).HTML())
		for _, key := range []string{`"cells"`, `"features"`, `"experiments"`} {
			if bytes.Contains(written(model), []byte(key)) {
				t.Errorf("%s is written with %s", path, key)
			}
		}
		whole := reloaded(model)
		if !reflect.DeepEqual(slices.Collect(whole.Remembered()), slices.Collect(model.Remembered())) || !bytes.Equal(must(json.Marshal(whole.Gist())), must(json.Marshal(model.Gist()))) {
			t.Errorf("%s loses steps or trials", path)
		}
		if _, err := alone.Learner(piaget.Options{}); !errors.Is(err, piaget.ErrNoSteps) {
			t.Errorf("learning goes on from %s alone: %v", path, err)
		}
	}
}

func TestCutOffEpisodesAreSavedAsSuch(t *testing.T) {
	steps := lamp.episodes(200, 1)
	steps[slices.IndexFunc(steps, func(s piaget.Step) bool { return s.Last })].Truncated = true
	got := slices.Collect(reloaded(learn(t, simple, steps)).Remembered())
	if !slices.EqualFunc(got, steps, func(a, b piaget.Step) bool { return a.Truncated == b.Truncated }) {
		t.Error("other steps are truncated")
	}
}

func TestRulesAloneTransferToTheSameColumns(t *testing.T) {
	truth := machine(must(mealy.Random(12, 3, 3, 500)))
	rules := rulesOnly(learn(t, simple, truth.episodes(6000, 1)))
	few, test := truth.episodes(200, 2), truth.episodes(2000, 3)
	moved := feed(t, must(rules.Transfer(t.Context(), simple, piaget.Options{})), few)
	if with, without := wrong(moved, test), wrong(learn(t, simple, few), test); with > without/2 {
		t.Errorf("%d are wrong after the transfer, and %d without it", with, without)
	}
}
