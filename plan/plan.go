// Package plan solves finite decision problems.
//
// A [Problem] is a semi-Markov decision process (SMDP), solved by policy iteration: what follows an
// outcome is discounted once for each tick that it takes. With every duration 1 it is an ordinary MDP.
// A [POMDP] is solved by point-based value iteration, and [Summarize] puts a policy into a decision list.
package plan

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
)

const (
	// End is the next state of an outcome after which nothing follows.
	End = -1
	// None is the action of a state that has none. Such a state is worth 0.
	None = -1
)

// An Outcome is one way in which an action can turn out.
type Outcome struct {
	// Weight is a count or a probability. It matters only beside the action's other outcomes.
	Weight float64
	// Reward is all that is earned on the way, as valued when the action starts.
	Reward float64
	// Duration is the number of ticks that it takes, above 0.
	Duration float64
	Next     int
}

// A Problem is a set of states and actions, both numbered from 0.
type Problem struct {
	// Outcomes are listed by state, then action. An action without any cannot be taken there.
	Outcomes [][][]Outcome
	// Discount is what a reward keeps of its worth for each tick that it lies ahead: above 0, below 1.
	Discount float64
}

// A Solution is a policy, with what each state is worth under it.
type Solution struct {
	Policy []int
	Values []float64
}

// rounding is the relative difference below which two values are the same.
const rounding = 1e-9

// Solve returns an optimal policy, by policy iteration. Among equal actions it takes the first.
func (p Problem) Solve() (Solution, error) {
	if err := p.validate(); err != nil {
		return Solution{}, err
	}
	s := Solution{Policy: make([]int, len(p.Outcomes)), Values: slices.Repeat([]float64{p.floor()}, len(p.Outcomes))}
	for state, actions := range p.Outcomes {
		s.Policy[state] = slices.IndexFunc(actions, func(outcomes []Outcome) bool { return len(outcomes) > 0 })
	}
	for settled := false; !settled; {
		settled = p.evaluate(s)
		for state, actions := range p.Outcomes {
			if s.Policy[state] == None {
				continue
			}
			best := p.Worth(state, s.Policy[state], s.Values)
			for action := range actions {
				if worth := p.Worth(state, action, s.Values); worth > best+rounding*(1+math.Abs(best)) {
					s.Policy[state] = action
					best = worth
					settled = false
				}
			}
		}
	}
	return s, nil
}

// Worth returns the value of taking an action once, given the values of the states that follow.
// It is minus infinity if the action cannot be taken.
func (p Problem) Worth(state, action int, values []float64) float64 {
	sum, weight := 0.0, 0.0
	for _, o := range p.Outcomes[state][action] {
		worth := o.Reward
		if o.Next != End {
			worth += math.Pow(p.Discount, o.Duration) * values[o.Next]
		}
		sum += o.Weight * worth
		weight += o.Weight
	}
	if weight == 0 {
		return math.Inf(-1)
	}
	return sum / weight
}

func (p Problem) validate() error {
	if err := checkDiscount(p.Discount); err != nil {
		return err
	}
	for state, actions := range p.Outcomes {
		for action, outcomes := range actions {
			for _, o := range outcomes {
				sum := o.Weight + o.Reward + o.Duration
				if o.Weight <= 0 || o.Duration <= 0 || o.Next < End || o.Next >= len(p.Outcomes) || !numeric.Finite(sum) {
					return fmt.Errorf("state %d, action %d: outcome %+v needs finite numbers, a positive weight and duration, and a next state that exists", state, action, o)
				}
			}
		}
	}
	return nil
}

func checkDiscount(discount float64) error {
	if !(discount > 0 && discount < 1) {
		return errors.New("the discount must be above 0 and below 1")
	}
	return nil
}
