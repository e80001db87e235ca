package gist

// This file makes a gist of a policy that was found by other means than splitting.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/equation"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/world"
)

// A Policy is a tree of tests on the sensors, with actions at its leaves.
type Policy struct {
	// Sum is what is tested: one sensor, or a weighted sum of several. It is empty at a leaf.
	Sum Sum
	// A number passes if it is below Threshold, and a symbol if it is Symbol. A missing value fails.
	Threshold  float64
	Symbol     string
	Pass, Fail *Policy
	// Action is what a leaf does. For an effector that takes a number it is empty, and Feedback has the law in that place.
	Action   []string
	Feedback []*Feedback
	// Recalled, at the root, are the earlier readings and hidden elements that sums may name beside the sensors.
	Recalled []Recall
}

// Compose returns the gist that acts on a policy. Of the options it takes the goal and the limit.
// Where its states lead is unknown until it is rehearsed.
func Compose(spec world.Spec, options Options, policy *Policy) (*Gist, error) {
	k, err := blank(spec, Options{Goal: options.Goal, Reward: options.Reward, Limit: options.Limit})
	if err != nil {
		return nil, err
	}
	k.Composed = true
	for _, r := range cmp.Or(policy, &Policy{}).Recalled {
		if !k.recall(r) {
			return nil, fmt.Errorf("the world's sensors do not give %q", r.Name)
		}
	}
	if k.Root, err = k.compose(policy); err != nil {
		return nil, err
	}
	return &Gist{k}, k.link()
}

func (k *knowledge) compose(p *Policy) (r *region, err error) {
	switch {
	case p == nil:
		return nil, errors.New("a policy's test needs both of its branches")
	case len(p.Sum) == 0:
		c, err := k.controllerOf(p)
		return &region{Leaf: leaf{Controller: c}}, err
	}
	cut := schema.Cut{Feature: k.sensor(p.Sum.String()), Threshold: p.Threshold, Symbol: p.Symbol != "", Below: p.Threshold, Above: p.Threshold}
	if cut.Feature < 0 {
		cut.Feature = len(k.Sensors)
		k.Sensors = append(k.Sensors, sensor{Name: p.Sum.String(), Number: true, Sum: slices.Clone(p.Sum)})
	}
	if cut.Symbol {
		cut.Threshold = k.source(cut.Feature).learn(p.Symbol)
	}
	r = &region{Test: &cut}
	if r.Yes, err = k.compose(p.Pass); err == nil {
		r.No, err = k.compose(p.Fail)
	}
	return r, err
}

// controllerOf returns the one that does what a leaf says, which is new if that has control laws.
func (k *knowledge) controllerOf(p *Policy) (int, error) {
	c := slices.IndexFunc(k.Controllers, func(c controller) bool {
		return slices.EqualFunc(c.Parts, p.Action, func(ours part, value string) bool { return ours.Value == value })
	})
	if c < 0 {
		return 0, fmt.Errorf("the world has no action %q", p.Action)
	} else if !k.Controllers[c].hasParameters() {
		return c, nil
	}
	parts := slices.Clone(k.Controllers[c].Parts)
	for i := range parts {
		if !parts[i].isParameter() {
			continue
		} else if i >= len(p.Feedback) || p.Feedback[i] == nil {
			return 0, fmt.Errorf("effector %q takes a number, so it needs a control law", k.Effectors[i].Name)
		}
		parts[i].Feedback = p.Feedback[i].clone()
	}
	k.Controllers = append(k.Controllers, controller{Parts: parts})
	return len(k.Controllers) - 1, nil
}

// WithPlannedOn returns a composed gist with the dynamics that its policy was found in. They are saved with it.
func (g *Gist) WithPlannedOn(dynamics *equation.System) *Gist {
	with := *g
	with.k.PlannedOn = dynamics
	return &with
}

// PlannedOn returns those dynamics, or nil. Do not change them. A model's explanation has them in words.
func (g *Gist) PlannedOn() *equation.System { return g.k.PlannedOn }

// Policy returns what the gist was composed of, or nil if it was learned by splitting.
func (g *Gist) Policy() *Policy {
	if !g.k.Composed {
		return nil
	}
	p := g.k.policy(g.k.Root)
	p.Recalled = g.k.recalls()
	return p
}

func (k *knowledge) policy(r *region) *Policy {
	if r.IsLeaf() {
		p, c := &Policy{}, k.Controllers[r.Leaf.Controller]
		for _, part := range c.Parts {
			p.Action = append(p.Action, part.Value)
			if c.hasParameters() {
				p.Feedback = append(p.Feedback, part.Feedback.clone())
			}
		}
		return p
	}
	s := k.Sensors[r.Test.Feature]
	p := &Policy{Sum: slices.Clone(s.Sum), Pass: k.policy(r.Yes), Fail: k.policy(r.No)}
	if p.Sum == nil {
		p.Sum = Sum{{s.Name, 1}}
	}
	if r.Test.Symbol {
		p.Symbol = k.Spell(r.Test.Feature, r.Test.Threshold)
	} else {
		p.Threshold = r.Test.Threshold
	}
	return p
}

// Rehearse returns a composed gist with the arcs that it takes in so many trials of a world, which
// may be a simulated one. Behind is the number of real trials that went into it.
func (g *Gist) Rehearse(ctx context.Context, w world.World, trials, behind int) (*Gist, error) {
	k := g.k.clone()
	k.Trials = behind
	f, err := follow(&k, w.Spec())
	if err != nil {
		return nil, err
	}
	states := numberStates(k.Root)
	stays := make([][]Arc, len(states)) // by state, then by ending or next state; counts and sums so far
	for s, state := range states {
		stays[s] = make([]Arc, endings+len(states))
		state.Leaf.Schema = actionSchema{}
	}
	for trial := range trials {
		var d Decision
		state, ticks := -1, 0
		leave := func(to int) {
			a := &stays[state][endings+to]
			a.To = to
			a.Probability++
			a.Ticks += float64(ticks)
			state, ticks = to, 0
		}
		act := func() []string {
			if state < 0 {
				state = d.State
				states[state].Leaf.Schema.Starts += 1 / float64(trials)
			} else if d.State != state {
				leave(d.State)
			}
			ticks++
			return d.Action
		}
		f.Reset()
		result, end, err := f.play(ctx, w, stream(0, testStream, trial).Uint64(), func(o world.Outcome) { d = f.decide(o.Sensors) }, act)
		if err != nil {
			return nil, err
		}
		k.Horizon = max(k.Horizon, result.Ticks)
		if state >= 0 {
			leave(end)
		}
	}
	for s, state := range states {
		state.Leaf.Schema.Arcs = likelyArcs(shares(stays[s]))
	}
	return &Gist{k}, nil
}

// shares turns arcs that hold counts and total times into ones with probabilities and mean times.
func shares(arcs []Arc) []Arc {
	total := 0.0
	for _, a := range arcs {
		total += a.Probability
	}
	for i, a := range arcs {
		arcs[i].Probability = a.Probability / math.Max(total, 1)
		arcs[i].Ticks = a.Ticks / math.Max(a.Probability, 1)
	}
	return arcs
}
