package agent

import (
	"github.com/piaget/piaget"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/control"
	"github.com/piaget/piaget/world"
)

// Control returns the policy of the control agent, which learns a gist by planning over the dynamics
// of measurements. It goes on from the steps and the gist of an earlier model, if that is not nil.
// Those may be all that it needs: ask for its gist without a run to plan for a new task.
func Control(spec world.Spec, earlier *piaget.Model, task piaget.Task, seed uint64) (*control.Learner, error) {
	options := control.Options{Goal: task.Goal, Discount: task.Discount, Seed: seed}
	if earlier == nil {
		return control.New(spec, options)
	}
	if err := Fits(earlier.Layout(), spec); err != nil {
		return nil, err
	}
	if err := earlier.CheckSteps(); err != nil {
		return nil, err
	}
	options.From = earlier.Gist()
	learner, err := control.New(spec, options)
	if err != nil {
		return nil, err
	}
	for step := range earlier.Remembered() {
		learner.Remember(step)
	}
	return learner, nil
}

// Following returns the policy that acts on a gist, for [Play].
func Following(spec world.Spec, g *gist.Gist) (Policy, error) {
	follower, err := g.Follow(spec)
	if err != nil {
		return nil, err
	}
	return &following{follower: follower, sensors: len(spec.Sensors)}, nil
}

type following struct {
	follower *gist.Follower
	sensors  int
	next     gist.Decision
}

func (f *following) See(step piaget.Step) bool {
	if isReset(step) {
		f.follower.Reset()
	}
	f.next, _ = f.follower.Decide(step.Outputs[:f.sensors]) // which fails only on the wrong number of them
	return false
}

func (f *following) Act() []string { return f.next.Action }

// Measures reports whether a model holds measurements that a task needs, in a world that the control agent can act on.
func Measures(model *piaget.Model, spec world.Spec, task piaget.Task) bool {
	m, err := newMission(spec, task)
	if err != nil || Fits(model.Layout(), spec) != nil {
		return false
	}
	s := m.survey(model)
	return s.kind() == ControlAgent && s.held(model, spec) != ""
}
