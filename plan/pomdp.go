package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
)

// A POMDP is a partially observable Markov decision process: one whose states do not show.
// States, actions and observations are numbered from 0.
type POMDP struct {
	// Starts are the ways in which an episode can begin.
	Starts []Result
	// Results are listed by state, then action. Every action can be taken in every state.
	Results [][][]Result
	// Discount is what a reward keeps of its worth for each step that it lies ahead: above 0, below 1.
	Discount float64
}

// A Result is one way in which an action can turn out, with what is observed of it.
type Result struct {
	Probability, Reward float64
	Observation         int
	// Next is a state, or [End].
	Next int
}

// A Belief lists the states that are possible, in ascending order.
type Belief []Share

// A Share is the probability of a state.
type Share struct {
	State       int
	Probability float64
}

// A branch is an observation that may come next, with the belief that it leads to. Its probability
// leaves out the cases in which the episode ends.
type branch struct {
	observation int
	probability float64
	belief      Belief
}

// opening returns what may be seen at the start of an episode.
func (m POMDP) opening() []branch { return branches(slices.Clone(m.Starts)) }

// Begin returns the belief after what is seen at the start, or nil if that could not be.
func (m POMDP) Begin(observation int) Belief {
	return sole(slices.DeleteFunc(slices.Clone(m.Starts), func(r Result) bool { return r.Observation != observation }))
}

// branches returns what may be seen after an action, by ascending observation.
func (m POMDP) branches(b Belief, action int) []branch {
	return branches(m.weighed(b, action, func(int) bool { return true }))
}

// After returns the belief after an action and an observation, or nil if that could not happen.
func (m POMDP) After(b Belief, action, observation int) Belief {
	return sole(m.weighed(b, action, func(o int) bool { return o == observation }))
}

// sole returns the belief that follows from results with one observation, or nil if there are none.
func sole(results []Result) Belief {
	for _, branch := range branches(results) {
		return branch.belief
	}
	return nil
}

// weighed returns the results of an action that show one of some observations.
func (m POMDP) weighed(b Belief, action int, wanted func(observation int) bool) []Result {
	var results []Result
	for _, share := range b {
		for _, r := range m.Results[share.State][action] {
			r.Probability *= share.Probability
			if wanted(r.Observation) {
				results = append(results, r)
			}
		}
	}
	return results
}

// branches groups results by their observation, and uses them up.
func branches(results []Result) []branch {
	results = slices.DeleteFunc(results, func(r Result) bool { return r.Next == End || r.Probability == 0 })
	slices.SortFunc(results, func(a, b Result) int { return cmp.Or(a.Observation-b.Observation, a.Next-b.Next) })
	var all []branch
	for i, r := range results {
		if i == 0 || r.Observation != results[i-1].Observation {
			all = append(all, branch{observation: r.Observation})
		}
		branch := &all[len(all)-1]
		if len(branch.belief) == 0 || r.Next != results[i-1].Next {
			branch.belief = append(branch.belief, Share{State: r.Next})
		}
		branch.probability += r.Probability
		branch.belief[len(branch.belief)-1].Probability += r.Probability
	}
	for _, branch := range all {
		for i := range branch.belief {
			branch.belief[i].Probability /= branch.probability
		}
	}
	return all
}

// mean returns the expectation of something that depends on the state.
func (b Belief) mean(values []float64) float64 {
	sum := 0.0
	for _, share := range b {
		sum += share.Probability * values[share.State]
	}
	return sum
}

func (m POMDP) validate() error {
	if err := checkDiscount(m.Discount); err != nil {
		return err
	}
	if err := m.check(m.Starts); err != nil {
		return fmt.Errorf("at the start: %w", err)
	}
	for state, actions := range m.Results {
		if len(actions) == 0 || len(actions) != len(m.Results[0]) {
			return fmt.Errorf("state %d must have the same actions as all others, and at least one", state)
		}
		for action, results := range actions {
			if err := m.check(results); err != nil {
				return fmt.Errorf("state %d, action %d: %w", state, action, err)
			}
		}
	}
	if len(m.opening()) == 0 {
		return errors.New("no episode gets past its start")
	}
	return nil
}

func (m POMDP) check(results []Result) error {
	const rounding = 1e-3
	sum := 0.0
	for _, r := range results {
		if !(r.Probability > 0) || !numeric.Finite(r.Reward) || r.Observation < 0 || r.Next < End || r.Next >= len(m.Results) {
			return fmt.Errorf("result %+v needs a positive probability, a finite reward, an observation, and a next state that exists", r)
		}
		sum += r.Probability
	}
	if math.Abs(sum-1) > rounding {
		return fmt.Errorf("the probabilities add up to %v, not 1", sum)
	}
	return nil
}
