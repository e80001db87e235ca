package agent

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/world"
)

// fits returns an error unless a model's layout has the world's inputs and outputs, in their order.
func fits(layout piaget.Layout, spec world.Spec) error {
	own := spec.Layout()
	if slices.Equal(layout.Inputs, own.Inputs) && slices.Equal(layout.Outputs, own.Outputs) {
		return nil
	}
	return fmt.Errorf("the model has inputs %q and outputs %q, but the world has %q and %q",
		layout.Inputs, layout.Outputs, own.Inputs, own.Outputs)
}

// newStep spells an outcome as a log's reader would, so that a run and its recording teach the same.
// A nil action is a reset, which has no reward and cannot terminate: those are missing.
func newStep(spec world.Spec, episode string, action []string, outcome world.Outcome) piaget.Step {
	step := piaget.Step{Episode: episode, Inputs: action, Outputs: outcome.Sensors, Last: outcome.Terminated || outcome.Truncated}
	step.Truncated = outcome.Truncated && !outcome.Terminated
	for i, value := range step.Outputs {
		if i < len(spec.Sensors) && spec.Sensors[i].Number {
			step.Outputs[i] = logfile.SpellNumber(value)
		}
	}
	var reward, terminated string
	if action == nil {
		step.Inputs = make([]string, len(spec.Effectors))
	} else {
		reward = logfile.SpellNumber(strconv.FormatFloat(outcome.Reward, 'g', -1, 64))
		terminated = strconv.FormatBool(outcome.Terminated)
	}
	if spec.Reward {
		step.Outputs = append(step.Outputs, reward)
	}
	if spec.Terminates {
		step.Outputs = append(step.Outputs, terminated)
	}
	return step
}
