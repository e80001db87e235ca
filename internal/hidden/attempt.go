package hidden

// Attempts: how proposers call the two searches of package automaton, within a budget that they share.

import (
	"context"
	"iter"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/mdl"
)

// An attempt is one way to look for a small element: a machine, or with chance an HMM.
type attempt struct {
	Recipe
	// target and row point to the result: an output, or an element's next value. An attempt that
	// only revises elements has noRow.
	target, row int
	// replaces lists the elements that the search starts from, and whose place its answer takes.
	replaces []int
	// patience is the number of failures in a row that a deterministic search puts up with.
	patience int
	// moreValues is the number of values that a search with chance adds to those that it starts from.
	moreValues int
	// limitGrowth lets a deterministic search add only a few values before it has to show a gain.
	limitGrowth bool
	// merge lets a deterministic search begin by merging prefixes, which is quick where much is unexplained.
	merge bool
}

const noRow = -1

// solve carries out an attempt, and reports whether it found an element.
func (c *candidate) solve(ctx context.Context, a attempt) (newElement, bool) {
	s := newElement{element: &element{Recipe: a.Recipe}}
	switch p := c.problem(a); {
	case p == nil:
	case !a.Chance:
		p.Most = min(p.Most, c.race.mostValues(c, a))
		if size := startSize(p); c.Thorough && a.patience == c.patience() && len(c.ends) >= 1000 && !c.emTried[size] {
			p.EMTries, c.emTried[size] = 6, true
		}
		p.MergeFirst = a.merge && len(c.ends) >= automaton.ManyRows && c.untried("merge", a.target, a.Drivers)
		if kind, j := c.Split(a.target); kind == Result && len(p.Channels) == 1 {
			p.Bar = c.bitsOf([]int{j})
		}
		s.values = automaton.LearnDFA(ctx, p, a.patience, c.rng)
	default:
		s.values, s.bitsBack = automaton.FitHMM(ctx, p, startSize(p)+a.moreValues, c.rng)
	}
	if s.values == nil {
		return s, false
	}
	s.values = renumber(s.values)
	return s, true
}

// solved yields what some attempts find, each only when it is called for.
func (c *candidate) solved(ctx context.Context, attempts ...attempt) iter.Seq[proposal] {
	return func(yield func(proposal) bool) {
		for _, a := range attempts {
			if ctx.Err() != nil || !c.admit(a) {
				continue
			}
			found, ok := c.solve(ctx, a)
			if ok && ctx.Err() == nil && !yield(c.proposalOf(a, found)) {
				return
			}
		}
	}
}

// explaining is solved for attempts at a focus. None is driven by an element that it replaces.
func (c *candidate) explaining(ctx context.Context, f focus, attempts ...attempt) iter.Seq[proposal] {
	for i := range attempts {
		a := &attempts[i]
		a.target, a.row = c.Feature(Result, f.output), f.row
		a.Drivers = slices.DeleteFunc(slices.Clone(a.Drivers), func(feature int) bool {
			return slices.Contains(c.featuresOf(a.replaces), feature)
		})
	}
	return c.solved(ctx, attempts...)
}

// mostHMMs is the number of small HMMs that a search may fit, unless it goes on gaining. They are by far
// the slowest attempts.
const mostHMMs = 18

// admit reports whether an attempt is new and within the budget, and charges for it.
func (c *candidate) admit(a attempt) bool {
	switch {
	case a.Chance && c.hmmsLeft <= 0,
		slices.ContainsFunc(a.replaces, c.large) && !c.elements[a.replaces[0]].Whole && (a.Chance || !slices.Equal(a.Drivers, c.elements[a.replaces[0]].Drivers)),
		a.InputOnly && (c.autoregressiveOnly || c.deadEnds[deadEnd{a.target, a.Chance}]),
		len(a.replaces) == 0 && len(c.hiddenFeatures()) >= c.MaxElements,
		len(a.replaces) > 0 && !c.untriedOn(a, c.versionsOf(a.replaces)),
		!c.race.admit(c, a):
		return false
	}
	if a.Chance {
		c.hmmsLeft--
	}
	return true
}

// large reports whether an element has too many values for any search but one for the same machine again.
func (c *candidate) large(k int) bool { return c.path(k).Size > smallValues }

// untriedOn is untried for an attempt on some versions of elements.
func (s *search) untriedOn(a attempt, versions []int) bool {
	return s.untried(a.Recipe, versions, a.patience, a.moreValues, a.limitGrowth)
}

// proposalOf returns the proposal of what an attempt has found. How that comes out steers later attempts.
func (c *candidate) proposalOf(a attempt, found newElement) proposal {
	const (
		farWorse     = 1.2 // times the bits
		largeMachine = 8   // values: it has looked at every focus
		clearGain    = 32  // bits, which renew the budget of HMMs
	)
	p := proposal{replaces: a.replaces, adds: []newElement{found}, factor: c.Thorough || len(a.replaces) > 1, margin: mdl.LeastGain}
	if kind, j := c.Split(a.target); kind == Result {
		p.margin += c.outputs[j].Bits() * mdl.LeastGainShare
	}
	p.weighed = func(r *candidate, accepted bool) {
		if !accepted {
			if a.InputOnly && (r.bits() > farWorse*c.bits() && c.readsSensors() || len(a.replaces) == 0 && slices.Max(found.values) > largeMachine) {
				c.deadEnds[deadEnd{a.target, a.Chance}] = true
			}
			return
		}
		if r.bits() < c.bits()-clearGain {
			c.hmmsLeft = max(c.hmmsLeft, mostHMMs/3)
		}
		if !a.Chance && !a.limitGrowth && len(a.replaces) > 0 { // the search has done all that it can for these
			c.untriedOn(a, r.versionsOf(r.since(found.version)))
		}
	}
	return p
}

// A deadEnd is a kind of attempt that is not worth making again: it came out far worse than a tree
// that reads the sensors, or built a large machine in vain.
type deadEnd struct {
	target int
	chance bool
}

// patience is the number of failures in a row that a full deterministic search puts up with.
func (s *search) patience() int {
	if s.Thorough {
		return 24
	}
	return 10
}

// briefPatience is for a deterministic search that is one of several guesses.
func (s *search) briefPatience() int { return max(s.patience()/4, 3) }
