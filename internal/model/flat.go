package model

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/world/mealy"
)

// MaxFlatTransitions is the largest flat machine that [Model.Mealy] builds.
const MaxFlatTransitions = 1 << 20

// Mealy returns the model as one minimal flat machine. Several inputs or outputs are joined with
// commas, and an output that is left to chance is "?". A model with no input has the action "step".
// Measurements that decide nothing are left out.
//
// It fails if the machine would be too large, or if chance has a say in which state comes next.
func (m *Model) Mealy() (mealy.Machine, error) { return m.mealy(MaxFlatTransitions) }

func (m *Model) mealy(most int) (mealy.Machine, error) {
	tooLarge := fmt.Errorf("the flat machine has more than %d transitions: the rules are the compact form", most)
	f, summary := newFlattener(m), m.Summary()
	if err := f.checkMeasurements(); err != nil {
		return mealy.Machine{}, err
	}
	actions := [][]experience.Value{nil}
	for input := range m.Theory.Logged() {
		values := summary.taken(input)
		if len(actions)*len(values) > most {
			return mealy.Machine{}, tooLarge
		}
		var longer [][]experience.Value
		for _, action := range actions {
			for _, v := range values {
				longer = append(longer, append(slices.Clip(action), v))
			}
		}
		actions = longer
	}
	f.actions = append(actions, make([]experience.Value, m.Theory.Logged())) // the last is a reset
	start, err := f.start(summary.SeenAtReset)
	if err != nil {
		return mealy.Machine{}, err
	}
	// The machine's states are those of the unfolding that follow the start.
	states, places := []int{start}, map[int]int{start: 0}
	var machine mealy.Machine
	for at := 0; at < len(states); at++ {
		if len(states)*len(actions) > most {
			return mealy.Machine{}, tooLarge
		}
		state := mealy.State{}
		for i, action := range actions {
			o, err := f.sole(f.Outcomes(states[at], i))
			if err != nil {
				return mealy.Machine{}, err
			}
			if _, met := places[o.Next]; !met {
				places[o.Next] = len(states)
				states = append(states, o.Next)
			}
			state[f.spellAction(action)] = mealy.Transition{Output: f.spellOutputs(o.Observation), Next: places[o.Next]}
		}
		machine.States = append(machine.States, state)
	}
	return machine.Minimize(), nil
}

// MealyOutputs returns the columns that the outputs of [Model.Mealy] join.
func (m *Model) MealyOutputs() (names []string) {
	for _, j := range newFlattener(m).shown {
		names = append(names, m.Layout.Outputs[j])
	}
	return names
}

// A flattener is an unfolding of the outputs' own trees, in which each action has one outcome.
type flattener struct {
	*Unfolding
	explain.Wording
	shown []int // the outputs that the machine has
}

// byChance stands for any result that is left to chance.
const byChance = experience.Unseen

// expected yields a decider's one result. Noise is left out.
func expected(decider *schema.Schema, earlier experience.Value) iter.Seq2[experience.Value, float64] {
	return func(yield func(experience.Value, float64) bool) {
		if decider.Chance {
			yield(byChance, 1)
		} else {
			yield(decider.Expected(earlier), 1)
		}
	}
}

func newFlattener(m *Model) *flattener {
	f := &flattener{Unfolding: m.unfold(&Joint{Joint: *m.Theory.Apart()}), Wording: m.Wording()}
	f.odds = expected
	for j := range m.Theory.Outputs {
		if f.PredictedByLaws(j) || f.Unused(j) {
			f.joint.Trees[j] = &schema.Schema{} // which leaves it missing
		} else {
			f.shown = append(f.shown, j)
		}
	}
	return f
}

// ErrChanceDecides is why a model with chance in its state has no Mealy machine.
var ErrChanceDecides = errors.New("is at times left to chance and decides what follows, so no Mealy machine fits: show the rules or a diagram instead")

func (f *flattener) chanceDecides(feature int) error {
	return fmt.Errorf("%s %w", phrase.Quote(f.Name(feature)), ErrChanceDecides)
}

// checkMeasurements refuses a model that is not a machine without its measurements.
func (f *flattener) checkMeasurements() error {
	if f.Data.Relates() {
		return errors.New("the model copies or compares the data in messages, so no Mealy machine fits: show the rules or a diagram instead, or learn with --ignore")
	}
	if f.Laws == nil {
		return nil
	}
	symbolic, bound := false, len(f.Laws.Controls)+len(f.Laws.Sequences)+len(f.Laws.Derived) > 0
	for feature := range f.Theory.Feature(hidden.Hidden, 0) {
		c := f.Column(feature)
		symbolic = symbolic || c >= f.Theory.Logged() && !f.Laws.Predicts(c)
		bound = bound || explain.Measured(f.Laws, c) && (c < f.Theory.Logged() || f.read[feature])
	}
	if bound || !symbolic {
		return errors.New("what the model does turns on measurements, so no Mealy machine fits: show the rules or a diagram instead, or learn with --ignore")
	}
	return nil
}

// start returns the state in which an episode's first action is taken.
func (f *flattener) start(seenAtReset bool) (int, error) {
	o, err := f.sole(f.Starts())
	if err == nil && seenAtReset {
		o, err = f.sole(f.Outcomes(o.Next, len(f.actions)-1))
	}
	return o.Next, err
}

// sole returns the one outcome, unless chance has a say in the state that follows.
func (f *flattener) sole(outcomes []Outcome, err error) (Outcome, error) {
	if err != nil {
		return Outcome{}, err
	}
	o := outcomes[0]
	for part, v := range f.Parts(o.Next) {
		if v == byChance {
			return o, f.chanceDecides(f.feature(part))
		}
	}
	for j, v := range f.observations.items[o.Observation] {
		if result := f.Theory.Feature(hidden.Result, j); v == byChance && f.read[result] {
			return o, f.chanceDecides(result)
		}
	}
	return o, nil
}

func (f *flattener) spellAction(action []experience.Value) string {
	var symbols []string
	for input, v := range action {
		symbols = append(symbols, f.Symbol(input, v))
	}
	return cmp.Or(strings.Join(symbols, ","), "step")
}

func (f *flattener) spellOutputs(observation int) string {
	var symbols []string
	for _, j := range f.shown {
		symbol := "?"
		if v := f.observations.items[observation][j]; v != byChance {
			symbol = f.Symbol(f.Theory.Feature(hidden.Result, j), v)
		}
		symbols = append(symbols, symbol)
	}
	return strings.Join(symbols, ",")
}
