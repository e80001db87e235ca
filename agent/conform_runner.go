package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/conform"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world"
)

// A testRunner runs tests on a world, and compares the outputs with a model's.
type testRunner struct {
	ctx     context.Context
	world   world.World
	spec    world.Spec
	names   []string            // of the world's actions
	actions map[string][]string // by name
	seeds   *rand.Rand
	rng     *rand.Rand

	model   *piaget.Model
	flat    *flatModel
	suite   *conform.Suite
	tested  rule.Tested      // of the model; zero if no experiments made it
	untried map[int][]string // by state of the flat model

	tally     Tally
	unchecked bool          // some step of a test could not be held to the model
	failure   *rule.Failure // the first, or nil
	err       error         // after which no test is run
}

func newTestRunner(ctx context.Context, w world.World, model *piaget.Model, options Options) (*testRunner, error) {
	spec := w.Spec()
	options, err := options.complete(spec)
	if err != nil {
		return nil, err
	}
	if spec.SingleReset {
		return nil, errors.New("each test starts from a reset, which the world lacks; record a run, and check that log")
	}
	if inputs := spec.Layout().Inputs; !slices.Equal(model.Layout().Inputs, inputs) {
		return nil, fmt.Errorf("the model has the inputs %q, but the world has %q", model.Layout().Inputs, inputs)
	}
	r := &testRunner{
		ctx: ctx, world: w, spec: spec, actions: map[string][]string{}, model: model,
		seeds: resetSeeds(options.Seed), rng: rand.New(rand.NewPCG(options.Seed, conformStream)),
	}
	if err := r.readModel(); err != nil {
		return nil, err
	}
	return r, r.readActions()
}

func (r *testRunner) readModel() (err error) {
	const mostStates = 1 << 10
	r.flat, err = flatten(r.model, r.spec.Layout().Outputs)
	if err != nil {
		return fmt.Errorf("tests are made from the model's Mealy machine; without one, record a run and check that log: %w", err)
	}
	if n := len(r.flat.States); n > mostStates {
		return fmt.Errorf("the model has %d states as a flat machine, and tests are made for up to %d; record a run, and check that log", n, mostStates)
	}
	r.suite = r.flat.suite()
	r.untried = map[int][]string{}
	if t := r.model.Tested(); t != nil {
		r.tested = *t
	}
	for _, u := range r.tested.Untried {
		state := r.flat.Start
		for _, action := range u.After {
			state = r.flat.States[state][action].Next
		}
		r.untried[state] = u.Actions
	}
	return nil
}

func (r *testRunner) readActions() error {
	actions, err := r.spec.Actions()
	if err != nil {
		return err
	}
	for _, action := range actions {
		name := strings.Join(action, ",")
		r.names = append(r.names, name)
		r.actions[name] = action
	}
	for _, name := range r.flat.Actions() {
		if r.actions[name] == nil {
			return fmt.Errorf("the model has the action %q, which the world does not offer", name)
		}
	}
	return nil
}

// run runs a test, and returns its failure or nil.
func (r *testRunner) run(test conform.Test) *rule.Failure {
	step := r.take(nil)
	for j, seen := range step.Outputs[:min(len(step.Outputs), len(r.spec.Sensors))] {
		name := r.spec.Sensors[j].Name
		if expected, ok := r.tested.AtReset[name]; ok && seen != expected {
			return r.fail(rule.Failure{Actions: []string{}, Outputs: []string{}, Columns: name, Expected: expected, Seen: seen})
		}
	}
	outputs := []string{}
	for i, state := 0, r.flat.Start; i < len(test) && r.err == nil; i++ {
		if step.Last || slices.Contains(r.untried[state], test[i]) {
			r.unchecked = true
			break
		}
		t := r.flat.States[state][test[i]]
		step = r.take(r.actions[test[i]])
		if r.err != nil {
			break
		}
		seen, terminated := r.flat.spell(step.Outputs), step.Last && !step.Truncated
		wrong := seen != t.Output && (r.tested.Settled || !agrees(t.Output, seen)) // a settled model leaves nothing to chance
		if terminated && !r.flat.ends(seen) {
			seen += ", and the episode's end"
			wrong = true
		}
		if wrong {
			columns := strings.Join(r.flat.columns, ",")
			return r.fail(rule.Failure{Actions: test[:i+1], Outputs: outputs, Columns: columns, Expected: t.Output, Seen: seen})
		}
		r.unchecked = r.unchecked || seen != t.Output
		if terminated {
			break
		}
		outputs = append(outputs, seen)
		state = t.Next
	}
	return nil
}

// take takes an action, or a reset for nil.
func (r *testRunner) take(action []string) piaget.Step {
	r.err = cmp.Or(r.err, r.ctx.Err())
	if r.err != nil {
		return piaget.Step{}
	}
	var outcome world.Outcome
	var err error
	if action == nil {
		r.tally.Episodes++
		outcome, err = r.world.Reset(r.seeds.Uint64())
	} else {
		outcome, err = r.world.Step(action)
	}
	r.tally.Steps++
	if err != nil {
		r.err = fmt.Errorf("step %d: %w", r.tally.Steps, err)
		return piaget.Step{}
	}
	step := newStep(r.spec, fmt.Sprint(r.tally.Episodes), action, outcome)
	step.Truncated = step.Last && !outcome.Terminated
	return step
}

// fail returns a failure, and keeps it if it is the first.
func (r *testRunner) fail(f rule.Failure) *rule.Failure {
	f.Times, f.Failed = 1, 1
	if r.failure == nil {
		r.failure = &f
	}
	return &f
}
