package piaget_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/mealy"
	"github.com/piaget/piaget/world/random"
)

// audit counts, over a fresh walk, how a model's predictions stand to a generated world's truth.
type audit struct {
	regular, missed  int // deterministic results, and those not predicted by a sure rule
	chancy, overrule int // chance results, and those that a sure rule claimed
}

// exploreWithTruths returns 1,000 random steps, and for each its deterministic results, with "" for those by chance.
func exploreWithTruths(w *random.World, seed uint64) (steps []piaget.Step, truths [][]string) {
	_, steps = explore(w, 1000, seed, func(action []string) {
		var truth []string
		for j := range w.Spec().Sensors {
			truth = append(truth, must(w.Next(j, action)))
		}
		truths = append(truths, truth)
	})
	return steps, slices.Insert(truths, 0, nil) // for the reset
}

func auditOf(model *piaget.Model, w *random.World, seed uint64) (a audit) {
	steps, truths := exploreWithTruths(w, seed)
	follow(model, steps, func(_ piaget.Step, predictions []piaget.Prediction) {
		for j, truth := range truths[0] {
			sure := predictions[j].Rule.Expect[0].Chance == nil
			if truth == "" {
				if a.chancy++; sure {
					a.overrule++
				}
			} else if a.regular++; !sure || predictions[j].Value != truth {
				a.missed++
			}
		}
		truths = truths[1:]
	})
	return a
}

func generated(t *testing.T, settings string, length, seed int) (*piaget.Model, *random.World) {
	w := must(random.New(must(random.ParseSettings(fmt.Sprint(settings, ",seed=", seed)))))
	layout, steps := explore(w, length, uint64(seed), nil)
	return learn(t, layout, steps), w
}

func TestVisibleWorldsGetTheirRulesAndNoHiddenElement(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{"determinism=1", "determinism=0.6", "determinism=0.7,values=3,effectors=2", "determinism=0.8,properties=12,informativeness=0.8"} {
		for seed := range seeds(3) {
			model, w := generated(t, "accessibility=1,"+settings, 4000, seed+500)
			if a := auditOf(model, w, 9); a.missed > a.regular/500 || a.overrule > a.chancy/500 || shape(model) != "[]" {
				t.Errorf("%s, seed %d: %+v, hidden %s", settings, seed, a, shape(model))
			}
		}
	}
}

func TestHiddenPropertiesAreFound(t *testing.T) {
	t.Parallel()
	found := 0
	for seed := range seeds(20) {
		model, w := generated(t, "determinism=1,accessibility=0.8", 4000, seed+500)
		a := auditOf(model, w, 9)
		if a.missed == 0 {
			found++
		} else if a.missed > a.regular/50 {
			t.Errorf("seed %d: %+v", seed, a)
		}
	}
	if 10*found < 8*seeds(20) {
		t.Errorf("only %d of %d worlds are predicted without error", found, seeds(20))
	}
}

func TestSavingAndLoadingChangesNothing(t *testing.T) {
	t.Parallel()
	for seed := range seeds(4) {
		model, w := generated(t, "determinism=0.9,accessibility=0.8", 1500, seed+500)
		var saved, again bytes.Buffer
		must(0, model.Write(&saved))
		loaded := must(piaget.Parse("model", saved.Bytes()))
		must(0, loaded.Write(&again))
		_, steps := explore(w, 300, 3, nil)
		predictions := func(m *piaget.Model) (all []piaget.Prediction) {
			follow(m, steps, func(_ piaget.Step, p []piaget.Prediction) { all = append(all, p...) })
			return all
		}
		if !reflect.DeepEqual(predictions(model), predictions(loaded)) || !bytes.Equal(saved.Bytes(), again.Bytes()) {
			t.Errorf("seed %d: the loaded model differs", seed)
		}
	}
}

func TestRandomMachinesAreLearnedExactly(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(6)) {
		truth := must(mealy.Random(20, 4, 4, seed+500))
		for name, right := range map[string]bool{
			"clean":    exact(learn(t, simple, machine(truth).episodes(12000, seed)), truth),
			"noisy":    exact(learn(t, simple, noisy(machine(truth), 0.01, "x y z").episodes(20000, seed)), truth),
			"one walk": wrong(learn(t, simple, machine(truth).walk(20000, seed)), machine(truth).walk(20000, 99)) < 10,
		} {
			if !right {
				t.Errorf("%s, seed %d: not exact", name, seed)
			}
		}
	}
}
