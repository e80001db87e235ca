package agent

import (
	"cmp"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/learn"
	"github.com/piaget/piaget/internal/policysearch"
	"github.com/piaget/piaget/world"
)

// A Searcher is the control agent's policy. Its method Gist returns the plan that it trusts most.
type Searcher = policysearch.Learner

// Control returns the policy of the control agent, which learns a gist by planning over the dynamics
// of measurements. It goes on from the steps and the gist of an earlier model, if that is not nil.
// Those may be all that it needs: ask for its gist without a run to plan for a new task.
func Control(spec world.Spec, earlier *piaget.Model, task piaget.Task, seed uint64) (*Searcher, error) {
	return Config{Task: task, From: earlier, Learning: piaget.Options{Seed: seed}}.newSearcher(spec)
}

func (c Config) newSearcher(spec world.Spec) (*Searcher, error) {
	options := policysearch.Options{Goal: c.Task.Goal, Discount: c.Task.Discount, Limit: c.Limit, From: c.gist(), Solver: c.solver(), Seed: c.Learning.Seed}
	if !c.continues() { // the steps of another world would mislead it
		return policysearch.New(spec, options)
	}
	if err := cmp.Or(fits(c.From.Layout(), spec), c.From.CheckSteps()); err != nil {
		return nil, err
	}
	searcher, err := policysearch.New(spec, options)
	if err != nil {
		return nil, err
	}
	for step := range c.From.Remembered() {
		searcher.Remember(step)
	}
	return searcher, nil
}

// solver returns the search for hidden elements, or nil if none are allowed.
func (c Config) solver() feature.Solver {
	if c.Learning.MaxHidden < 0 {
		return nil
	}
	return learn.Solve
}

// newGistPolicy returns the policy that acts on a gist, for [Play].
func newGistPolicy(spec world.Spec, g *gist.Gist) (Policy, error) {
	follower, err := g.Follow(spec)
	if err != nil {
		return nil, err
	}
	return &gistPolicy{follower: follower, sensors: len(spec.Sensors)}, nil
}

type gistPolicy struct {
	follower *gist.Follower
	sensors  int
	next     gist.Decision
}

func (f *gistPolicy) See(step piaget.Step) bool {
	if isReset(step) {
		f.follower.Reset()
	}
	f.next, _ = f.follower.Decide(step.Outputs[:f.sensors]) // which fails only on the wrong number of them
	return false
}

func (f *gistPolicy) Act() []string { return f.next.Action }

// needsMeasurements reports whether a model holds measurements that a task needs, in a world that the control agent can act on.
func needsMeasurements(model *piaget.Model, spec world.Spec, task piaget.Task) bool {
	m, err := newObjective(spec, task)
	if err != nil || fits(model.Layout(), spec) != nil {
		return false
	}
	s := m.survey(model)
	return s.kind() == ControlAgent && s.held(model, spec) != ""
}
