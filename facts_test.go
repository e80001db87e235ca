package piaget_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
)

// testedParts returns steps on some parts that are faulty by chance until they are mended, and whose tests
// sometimes lie. It also returns the bits that the results take for one who knows all those odds.
func testedParts(parts, n int, seed uint64) (steps []piaget.Step, bits float64) {
	const length, accuracy, mending = 200, 0.88, 0.1
	rng := rand.New(rand.NewPCG(seed, 0))
	faulty, belief := make([]bool, parts), make([]float64, parts)
	for i := range n {
		for k := 0; k < parts && i%length == 0; k++ {
			faulty[k], belief[k] = rng.IntN(2) == 0, 0.5
		}
		k, action, result := rng.IntN(parts), "mend", "done"
		if rng.Float64() < mending/float64(parts) {
			faulty[k], belief[k] = false, 0
		} else {
			action, result = "test", "pass"
			ifFaulty := 1 - accuracy
			if faulty[k] == (rng.Float64() < accuracy) {
				result, ifFaulty = "fail", accuracy
			}
			p := belief[k]*ifFaulty + (1-belief[k])*(1-ifFaulty)
			bits -= math.Log2(p)
			belief[k] *= ifFaulty / p
		}
		steps = append(steps, piaget.Step{Inputs: []string{fmt.Sprint(action, k)}, Outputs: []string{result}, Last: i%length == length-1})
	}
	return steps, bits
}

// amidAWalk puts moves between some steps. They show a place on a ring, where a jump lands by chance.
func amidAWalk(steps []piaget.Step) (mixed []piaget.Step, bits float64) {
	const places = 6
	rng, place := rand.New(rand.NewPCG(3, uint64(len(steps)))), 0
	for _, step := range steps {
		if action := oneOf(rng, "none none none on on on back back jump"); action != "none" {
			place = (place + map[string]int{"on": 1, "back": places - 1, "jump": rng.IntN(places)}[action]) % places
			if action == "jump" {
				bits += math.Log2(places)
			}
			mixed = append(mixed, piaget.Step{Inputs: []string{action}, Outputs: []string{fmt.Sprint("place", place)}})
		}
		mixed = append(mixed, step)
		if step.Last {
			place = 0
		}
	}
	return mixed, bits
}

// wantBits checks that a model predicts some steps nearly as well as the truth does.
func wantBits(t *testing.T, model *piaget.Model, steps []piaget.Step, least float64) {
	bits, tracker := 0.0, model.Tracker()
	for _, step := range steps {
		bits -= math.Log2(must(tracker.Likelihoods(nil, step))[0])
		must(0, tracker.Observe(step))
	}
	if bits > 1.03*least {
		t.Errorf("%.0f bits, where the truth takes %.0f, under\n%s", bits, least, model.Explain())
	}
}

func TestEachFactThatShowsThroughNoiseIsAnElement(t *testing.T) {
	t.Parallel()
	const parts = 6
	steps, _ := testedParts(parts, 8000, 1)
	model := learn(t, simple, steps)
	fresh, least := testedParts(parts, 5000, 2)
	wantBits(t, model, fresh, least)
	told := model.Explain()
	for k := range parts {
		if len(told.Hidden) != parts || !slices.ContainsFunc(told.Rules, func(r piaget.Rule) bool { return strings.Contains(r.String(), fmt.Sprint(" at test", k)) }) {
			t.Fatalf("part %d has no element of its own in\n%s", k, told)
		}
	}
}

// flipping shows some switches through noise. Each flips at a share of steps.
func flipping(switches int, share float64) system {
	return func(rng *rand.Rand) func() (string, string) {
		on := make([]bool, switches)
		return func() (string, string) {
			for k := range on {
				on[k] = on[k] != (rng.Float64() < share)
			}
			k := rng.IntN(switches)
			return fmt.Sprint("test", k), fmt.Sprint(on[k] != (rng.Float64() < 0.15))
		}
	}
}

func TestFactsThatSeldomFlipAreNoChangeOfTheSystem(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(2)) {
		if told := learn(t, simple, flipping(4, 0.004).walk(5000, seed)).Explain(); len(told.Changes) > 0 || len(told.Hidden) != 4 {
			t.Errorf("seed %d gives\n%s", seed, told)
		}
	}
}

func TestNoisyRulesThatChangeOnceAreNoFacts(t *testing.T) {
	t.Parallel()
	steps := flipping(4, 0).walk(4000, 1)
	for _, step := range steps[2000:] {
		step.Outputs[0] = fmt.Sprint(step.Outputs[0] == "false")
	}
	if told := learn(t, simple, steps).Explain(); len(told.Changes) != 1 || len(told.Hidden) > 0 {
		t.Errorf("got\n%s", told)
	}
}

func TestFactsAreFoundBesideAPlaceThatTheirTestsHide(t *testing.T) {
	t.Parallel()
	steps, _ := testedParts(4, 6000, 1)
	steps, _ = amidAWalk(steps)
	fresh, ofFacts := testedParts(4, 5000, 2)
	fresh, ofWalk := amidAWalk(fresh)
	wantBits(t, learn(t, simple, steps), fresh, ofFacts+ofWalk)
}
