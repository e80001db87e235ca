package model

// Rules say what follows one step. Chained together they are a finite decision problem, whose states
// are the situations that the rules tell apart.

import (
	"fmt"
	"iter"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// MaxOutcomes is the most outcomes, over all states and actions, that an [Unfolding] works out.
const MaxOutcomes = 1 << 21

// ErrTooLarge says that an unfolding has reached [MaxOutcomes].
var ErrTooLarge = fmt.Errorf("the rules unfold into more than %d outcomes, too many to plan over: leave out the sensors that do not matter", MaxOutcomes)

// An Unfolding is a model as a finite decision problem. A state is a value for each hidden element and last
// output that some rule reads, and for each that is sure. An observation is a value for each output that is
// not idle. Both are numbered from 0 as they are met, and outcomes are worked out when first asked for.
//
// Only results that a rule has met are given a probability. One unfolding is for one goroutine.
type Unfolding struct {
	model       *Model
	actions     [][]experience.Value
	decoding    *hidden.Decoding // or nil, until it is needed
	scales      map[int]schema.Scale
	joint       *Joint
	read        []bool    // by feature
	reward, end int       // outputs, or -1
	rewards     []float64 // by value of that output
	// odds yields the results to follow from a decider, given the variable's earlier value.
	odds func(decider *schema.Schema, earlier experience.Value) iter.Seq2[experience.Value, float64]

	states, observations Numbering
	outcomes             [][][]Outcome // by state, then action
	size                 int           // outcomes so far
	situation            []experience.Value
	err                  error // why there are no outcomes
}

// An Outcome is one way in which an action, or a reset, can turn out.
type Outcome struct {
	Probability, Reward float64
	// End says that the episode terminates.
	End bool
	// Observation is what is seen, and Next the state that follows.
	Observation, Next int
}

// Unfold returns the decision problem of choosing among some actions, each a value for every input.
// It goes by the joint that the model's policy was made on, or else fits one to the remembered steps.
// With neither, asking for outcomes gives [ErrNoSteps].
func (m *Model) Unfold(actions [][]string) *Unfolding { return m.UnfoldWith(actions, UnfoldOptions{}) }

// UnfoldOptions adjust an [Unfolding].
type UnfoldOptions struct {
	// Form is that of the joint, if one has to be fitted.
	Form hidden.Form
	// Needed are outputs that each observation has to hold, even if nothing depends on them. Masks are part of each state too.
	Needed, Masks []int
}

// UnfoldWith is [Model.Unfold] with options.
func (m *Model) UnfoldWith(actions [][]string, options UnfoldOptions) *Unfolding {
	var u *Unfolding
	if joint := m.savedJoint(); joint.serves(options.Needed) {
		u = m.unfold(joint)
	} else {
		decoding := m.Decoding()
		u = m.unfold(m.fitJoint(decoding, hidden.JointOptions{Form: options.Form, Needed: slices.Concat(options.Needed, options.Masks)}))
		u.decoding, u.err = decoding, m.CheckSteps()
	}
	for _, j := range options.Masks {
		u.read[m.Theory.Feature(hidden.Previous, j)] = true
	}
	for _, action := range actions {
		u.actions = append(u.actions, m.values(0, action))
	}
	return u
}

// unfold returns an unfolding that has no actions yet.
func (m *Model) unfold(joint *Joint) *Unfolding {
	u := &Unfolding{
		model: m, joint: joint, read: joint.Reads(m.Theory), scales: scales(m.Layout, m.Vocabularies), odds: odds,
		reward: m.Output(experience.Reward), end: m.Output(experience.Terminated),
	}
	u.situation = make([]experience.Value, len(u.read))
	if joint.Grades != nil {
		u.rewards = append([]float64{0}, joint.Grades...)
	} else if u.reward >= 0 {
		u.rewards = Amounts(m.Vocabularies[m.Theory.Logged()+u.reward])
	}
	return u
}

// Joint returns what the unfolding goes by, for a [Policy] to keep. Do not change it.
func (u *Unfolding) Joint() *Joint { return u.joint }

// Form returns that of the joint.
func (u *Unfolding) Form() hidden.Form { return u.joint.form() }

// values looks up the symbols of consecutive columns.
func (m *Model) values(column int, symbols []string) []experience.Value {
	values := make([]experience.Value, len(symbols))
	for i, symbol := range symbols {
		values[i] = m.Vocabularies[column+i].Value(symbol)
	}
	return values
}

// States returns the number of states met so far.
func (u *Unfolding) States() int { return len(u.states.items) }

// Observation returns the number of a step's outputs.
func (u *Unfolding) Observation(outputs []string) int {
	return u.observation(u.model.values(u.model.Theory.Logged(), outputs))
}

// Outputs is the inverse of Observation. A symbol that the model has never seen comes back as missing.
func (u *Unfolding) Outputs(observation int) []string {
	return u.spell(u.observations.items[observation])
}

// Sensors returns the last outputs of a state. Those that are no part of it are missing.
func (u *Unfolding) Sensors(state int) []string { return u.spell(u.Parts(state)) }

func (u *Unfolding) spell(values []experience.Value) []string {
	outputs := make([]string, len(u.joint.Trees))
	for j, v := range values[:len(outputs)] {
		outputs[j] = u.model.Vocabularies[u.model.Theory.Logged()+j].Symbol(v)
	}
	return outputs
}

// Starts returns the outcomes of a reset. What is seen there is as in the remembered episodes.
func (u *Unfolding) Starts() ([]Outcome, error) {
	theory, resets := u.model.Theory, 0
	for _, seen := range u.joint.Starts {
		resets += seen.N
	}
	var starts []Outcome
	var start func(k int, p float64)
	start = func(k int, p float64) {
		switch {
		case u.size > MaxOutcomes:
		case k < len(theory.Elements) && !u.read[theory.Feature(hidden.Hidden, k)]:
			start(k+1, p)
		case k < len(theory.Elements):
			for v, share := range u.odds(theory.Elements[k].Start, 1) {
				u.situation[theory.Feature(hidden.Hidden, k)] = v
				start(k+1, p*share)
			}
		case resets == 0:
			u.size++
			starts = append(starts, u.outcome(p, u.of(hidden.Hidden)))
		default:
			for _, seen := range u.joint.Starts {
				copy(u.of(hidden.Result), seen.Outputs)
				starts = u.update(starts, p*float64(seen.N)/float64(resets), nil)
			}
		}
	}
	clear(u.situation)
	start(0, 1)
	return u.gather(starts)
}

// Outcomes returns the ways in which an action can turn out in a state. Do not change them.
func (u *Unfolding) Outcomes(state, action int) (outcomes []Outcome, err error) {
	for len(u.outcomes) <= state {
		u.outcomes = append(u.outcomes, make([][]Outcome, len(u.actions)))
	}
	if u.outcomes[state][action] == nil {
		u.enter(state, action)
		u.outcomes[state][action], err = u.gather(u.foresee())
	}
	return u.outcomes[state][action], err
}

// enter sets the situation in which an action is taken.
func (u *Unfolding) enter(state, action int) {
	copy(u.situation, u.actions[action])
	values := u.states.items[state]
	copy(u.of(hidden.Hidden), values[copy(u.of(hidden.Previous), values):])
}

// of returns the situation's values of one kind.
func (u *Unfolding) of(kind hidden.Kind) []experience.Value {
	theory, n := u.model.Theory, len(u.joint.Trees)
	if kind == hidden.Hidden {
		n = len(theory.Elements)
	}
	return u.situation[theory.Feature(kind, 0):][:n]
}

func (u *Unfolding) outcome(p float64, elements []experience.Value) Outcome {
	results := u.of(hidden.Result)
	o := Outcome{Probability: p, Observation: u.observation(results), Next: u.state(results, elements), End: u.joint.Myopic}
	if u.end >= 0 && !o.End {
		o.End = experience.Ends(u.model.Vocabularies[u.model.Theory.Logged()+u.end].Symbol(results[u.end]))
	}
	if u.reward >= 0 && int(results[u.reward]) < len(u.rewards) && numeric.Finite(u.rewards[results[u.reward]]) {
		o.Reward = u.rewards[results[u.reward]]
	}
	return o
}

// state returns the state after some outputs.
func (u *Unfolding) state(outputs, elements []experience.Value) int {
	values := slices.Concat(outputs, elements)
	for part := range values {
		if !u.read[u.feature(part)] {
			values[part] = experience.Missing
		}
	}
	return u.states.number(values)
}

// gather joins the outcomes that are the same.
func (u *Unfolding) gather(outcomes []Outcome) ([]Outcome, error) {
	if u.err != nil {
		return nil, u.err
	}
	if u.size > MaxOutcomes {
		return nil, ErrTooLarge
	}
	slices.SortStableFunc(outcomes, func(a, b Outcome) int {
		return slices.Compare([]int{a.Observation, a.Next}, []int{b.Observation, b.Next})
	})
	joined := outcomes[:0]
	for _, o := range outcomes {
		if last := len(joined) - 1; last >= 0 && joined[last].Observation == o.Observation && joined[last].Next == o.Next {
			joined[last].Probability += o.Probability
			joined[last].Reward += (o.Reward - joined[last].Reward) * o.Probability / joined[last].Probability
		} else {
			joined = append(joined, o)
		}
	}
	return joined, nil
}
