package model

// What an agent may ask about the states of an unfolding.

import (
	"iter"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// State returns the state that the named episode is likeliest to be in, by a tracker of the same model.
func (u *Unfolding) State(t *Tracker, episode string) int {
	return u.state(t.likeliest(episode))
}

// Belief yields each state that the named episode may be in, with its probability, by a tracker of the same model.
func (u *Unfolding) Belief(t *Tracker, episode string) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		t.TurnTo(episode)
		var suppose func(elements []experience.Value, p float64) bool
		suppose = func(elements []experience.Value, p float64) bool {
			k := len(elements)
			if k == len(u.model.Theory.Elements) {
				return yield(u.state(t.Filter.Last(), elements), p)
			}
			if !u.read[u.model.Theory.Feature(hidden.Hidden, k)] {
				return suppose(append(elements, experience.Missing), p)
			}
			for v := experience.Value(1); int(v) <= u.model.Theory.Elements[k].Size(); v++ {
				if share := t.Filter.Belief(k, v); share > 0 && !suppose(append(elements, v), p*share) {
					return false
				}
			}
			return true
		}
		suppose(nil, 1)
	}
}

// Parts returns what a state is made of: a value for each output, then for each hidden element. An
// output that is no part of states is missing. Do not change them.
func (u *Unfolding) Parts(state int) []experience.Value { return u.states.items[state] }

// Elements returns the number of hidden elements that are part of states.
func (u *Unfolding) Elements() (n int) {
	for k := range u.model.Theory.Elements {
		n += numeric.Count(u.read[u.model.Theory.Feature(hidden.Hidden, k)])
	}
	return n
}

// Inert reports whether actions bear on nothing but the reward.
func (u *Unfolding) Inert() bool { return u.joint.Inert(u.model.Theory, u.reward) }

// feature returns the feature that a part of a state is.
func (u *Unfolding) feature(part int) int {
	if k := part - len(u.joint.Trees); k >= 0 {
		return u.model.Theory.Feature(hidden.Hidden, k)
	}
	return u.model.Theory.Feature(hidden.Previous, part)
}

// Grounds are what the outcomes of an action in a state rest on.
type Grounds struct {
	// Parts says, for each of the state's, whether the rules go by it. It is nil for a table, which goes by all.
	Parts []bool
	// Support is the number of steps behind the least supported of those rules.
	Support int
	// Extremes counts the parts that are the least or the greatest number that their output has held,
	// and Beyond says that a rule would take one further.
	Extremes int
	Beyond   bool
}

// Grounds returns what the outcomes of an action in a state rest on.
func (u *Unfolding) Grounds(state, action int) Grounds {
	if u.joint.Table != nil {
		u.enter(state, action)
		return Grounds{Support: u.tabled()}
	}
	theory, outputs := u.model.Theory, len(u.joint.Trees)
	g := Grounds{Parts: make([]bool, len(u.Parts(state))), Support: u.model.RememberedRows()}
	outcomes, _ := u.Outcomes(state, action)
	u.enter(state, action)
	for _, o := range outcomes {
		copy(u.of(hidden.Result), u.observations.items[o.Observation])
		u.compare()
		for part, s := range slices.Concat(u.joint.Trees, theory.Trees()[outputs:]) {
			if slices.Contains(u.joint.Idle, part) || part >= outputs && (u.joint.Myopic || !u.read[u.feature(part)]) {
				continue
			}
			for ; !s.IsDecider(); s = s.Likeliest(u.situation[s.Feature]) {
				for _, f := range u.joint.Sources(theory, s.Feature) {
					if kind, i := theory.Split(f); kind == hidden.Hidden {
						g.Parts[outputs+i] = true
					} else if kind != hidden.Input {
						g.Parts[i] = true // a result mostly follows from the same output's last value
					}
				}
			}
			g.Support, g.Beyond = min(g.Support, s.Support), g.Beyond || s.Overshoots(u.Parts(state)[part])
		}
	}
	for j, scale := range u.scales {
		g.Extremes += numeric.Count(scale.Ends(u.Parts(state)[j]))
	}
	return g
}

// A Move is a step among the states of an unfolding. The Action of a reset is -1, and it is From nowhere.
type Move struct{ From, Action, To int }

// Moves yields the remembered steps, apart from those with an action that the unfolding lacks and those
// from before the system changed. A model without its steps has none.
func (u *Unfolding) Moves() iter.Seq[Move] {
	return func(yield func(Move) bool) {
		if u.decoding == nil {
			u.decoding = u.model.Decoding()
		}
		theory := u.model.Theory
		table := u.decoding.Table
		features := u.decoding.Features
		var actions Numbering
		var places []int
		for i, action := range u.actions {
			if actions.Add(action) {
				places = append(places, i)
			}
		}
		at := func(values []experience.Value, features []schema.Variable, row int) []experience.Value {
			for i := range values {
				values[i] = features[i].Rows[row]
			}
			return values
		}
		state := func(outputs hidden.Kind, row, elementsRow int) int {
			return u.state(at(u.of(outputs), features[theory.Feature(outputs, 0):], row), at(u.of(hidden.Hidden), features[theory.Feature(hidden.Hidden, 0):], elementsRow))
		}
		for _, run := range table.Runs {
			move := Move{To: state(hidden.Previous, run.From, run.From)}
			for row := run.From; row < run.To; row++ {
				move = Move{From: move.To, Action: -1, To: state(hidden.Result, row, min(row+1, run.To-1))}
				if action := actions.number(at(u.situation[:theory.Logged()], features, row)); action < len(places) {
					move.Action = places[action]
				}
				if (move.Action >= 0 || table.IsReset(row, theory.Logged())) && table.Stamps[row].Standing == experience.Sound && !yield(move) {
					return
				}
			}
		}
	}
}
