package piaget_test

import (
	"math"
	"slices"
	"testing"

	"github.com/piaget/piaget"
)

func TestLikelihoodsAreADistribution(t *testing.T) {
	t.Parallel()
	type log struct {
		layout piaget.Layout
		steps  []piaget.Step
	}
	var chance log
	chance.layout, chance.steps = drinks(1000, 1)
	heater := thermostat(0, 1, 0)
	for name, log := range map[string]log{
		"a hidden element with chance": chance,
		"a rule of no change":          {simple, stateful("set wait", keepsLast).episodes(600, 1)},
		"a control":                    {heater.layout(), heater.steps(1, 1500)},
	} {
		model := learn(t, log.layout, log.steps)
		tracker, last := model.Tracker(), len(log.layout.Outputs)-1
		symbols := append(model.Symbols(log.layout.Outputs[last]), "never seen")
		for i, step := range log.steps[:120] {
			step.Inputs, step.Outputs = slices.Clone(step.Inputs), slices.Clone(step.Outputs)
			if i == 50 && len(step.Inputs) > 0 {
				step.Inputs[0] = "never tried"
			}
			predicted, sum := must(tracker.PredictStep(step))[last], 0.0
			for _, symbol := range symbols {
				other := step
				other.Outputs = append(slices.Clone(step.Outputs[:last]), symbol)
				p := must(tracker.Likelihoods(nil, other))[last]
				if !(p > 0) || symbol == predicted.Value && math.Abs(p-predicted.Probability) > 1e-9 {
					t.Fatalf("%s, step %d: %s has %v, and %s was predicted at %v", name, i, symbol, p, predicted.Value, predicted.Probability)
				}
				sum += p
			}
			if math.Abs(sum-1) > 1e-6 {
				t.Fatalf("%s, step %d: the likelihoods add up to %v", name, i, sum)
			}
			if i >= 80 && i < 90 { // so that the next are forecasts
				clear(step.Outputs)
				if p := must(tracker.Likelihoods(nil, step))[last]; !math.IsNaN(p) {
					t.Fatalf("%s: an empty output has a likelihood of %v", name, p)
				}
			}
			must(0, tracker.Observe(step))
		}
	}
}

// keepsLast shows a letter, which set changes to the next.
func keepsLast(state *int, action string) any {
	if action == "set" {
		*state = (*state + 1) % 4
	}
	return "abcd"[*state : *state+1]
}
