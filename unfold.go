package piaget

import (
	"iter"

	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/model"
)

// An Unfolding is a model as a finite decision problem, whose states are the situations that its rules tell
// apart. It has Starts, and the Outcomes of each action in each state. One unfolding is for one goroutine.
type Unfolding struct{ *model.Unfolding }

type (
	// An Outcome is one way in which an action, or a reset, can turn out in an [Unfolding].
	Outcome = model.Outcome
	// UnfoldOptions adjust an [Unfolding].
	UnfoldOptions = model.UnfoldOptions
	// A Form is [Factored], [Tabular] or [Myopic].
	Form = hidden.Form
	// Grounds are what the outcomes of an action in a state rest on.
	Grounds = model.Grounds
	// A Move is a remembered step among the states of an unfolding.
	Move = model.Move
	// A Choice is one rule of a policy.
	Choice = model.Choice
)

// The forms of the rules that an [Unfolding] goes by.
const (
	// Factored has a tree for each output, unless many sensors change together. Then it is Tabular.
	Factored = hidden.Factored
	// Tabular counts what has followed each combination of the sensors.
	Tabular = hidden.Tabular
	// Myopic foresees only the next reward.
	Myopic = hidden.Myopic
)

// ErrTooLarge says that an unfolding has too many outcomes to plan over.
var ErrTooLarge = model.ErrTooLarge

// Unfold returns the decision problem of choosing among some actions, each a value for every input.
// It goes by the rules that the model's policy was made on, or else needs the model's steps.
func (m *Model) Unfold(actions [][]string) *Unfolding { return &Unfolding{m.inner.Unfold(actions)} }

// UnfoldWith is [Model.Unfold] with options.
func (m *Model) UnfoldWith(actions [][]string, options UnfoldOptions) *Unfolding {
	return &Unfolding{m.inner.UnfoldWith(actions, options)}
}

// State returns the state that the named episode is likeliest to be in, by a tracker of the same model.
func (u *Unfolding) State(t *Tracker, episode string) int {
	return u.Unfolding.State(t.inner.Tracker, episode)
}

// Belief yields each state that the named episode may be in, with its probability, by a tracker of the same model.
func (u *Unfolding) Belief(t *Tracker, episode string) iter.Seq2[int, float64] {
	return u.Unfolding.Belief(t.inner.Tracker, episode)
}
