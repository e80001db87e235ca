package piaget

import (
	"context"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/learn"
	"github.com/piaget/piaget/rule"
)

type (
	// Options adjust a [Learner]: its Setting, Noise, MaxHidden, Memory, Seed and Journal. The zero value suits most uses.
	Options = learn.Options
	// A Setting chooses between piaget's own method and CALM as published.
	Setting = learn.Setting
	// A Change is one entry in a learner's journal.
	Change = learn.Change
	// A Score says how well an output was predicted on steps that had not yet been learned from.
	Score = learn.Score
	// An Adviser holds a machine for the system, as an agent does that chooses its actions to test one.
	Adviser = learn.Adviser
	// Advice is a machine that is said to be the system.
	Advice = learn.Advice
)

// The kinds of [Change], which are CALM's learning methods.
const (
	Differentiation = learn.Differentiation
	Adjustment      = learn.Adjustment
	Integration     = learn.Integration
	NewElement      = learn.NewElement

	AbstractDifferentiation = learn.AbstractDifferentiation
	AbstractAnticipation    = learn.AbstractAnticipation
)

// The settings.
const (
	DefaultSetting = learn.DefaultSetting
	PaperSetting   = learn.PaperSetting
)

// A Learner builds a [Model] from steps, one at a time.
//
// It remembers steps as they come, and reflects on them at growing intervals. So a model is at hand
// throughout, and the time taken grows in step with the number of steps.
type Learner struct{ inner *learn.Learner }

func wrapLearner(inner *learn.Learner, err error) (*Learner, error) {
	if err != nil {
		return nil, err
	}
	return &Learner{inner}, nil
}

// NewLearner returns a learner that knows nothing yet.
func NewLearner(layout Layout, options Options) (*Learner, error) {
	return wrapLearner(learn.NewLearner(layout, options))
}

// Learner returns a learner that goes on from the model, which it leaves as it is. Its first step
// starts a new episode. Setting, Noise, MaxHidden and Memory are the model's unless the options set them.
func (m *Model) Learner(options Options) (*Learner, error) {
	return wrapLearner(learn.Resume(m.inner, options))
}

// Transfer returns a learner for another system that may be like the model's own. It starts with the
// model's rules and hidden elements, forgets the odds of chance results, and drops whatever the new steps
// speak against. Columns are matched by name and symbols by spelling. Measurements are learned anew.
func (m *Model) Transfer(ctx context.Context, layout Layout, options Options) (*Learner, error) {
	return wrapLearner(learn.Transfer(ctx, m.inner, layout, options))
}

// Narrow returns a learner that has learned anew from the model's remembered steps, as if they had only
// a layout's outputs.
func (m *Model) Narrow(ctx context.Context, layout Layout) (*Learner, error) {
	return wrapLearner(learn.Narrow(ctx, m.inner, layout))
}

// NewGistModel returns a model that holds a gist and no rules, for a world with the given layout.
func NewGistModel(layout Layout, g *gist.Gist) (*Model, error) {
	learner, err := NewLearner(layout, Options{})
	if err != nil {
		return nil, err
	}
	return learner.Model(context.Background()).WithGist(g), nil
}

// Observe gives the learner one more step. It keeps none of the step's slices.
//
// Now and then this takes a while, as the learner reflects. If ctx is done it cuts that short,
// and loses no step by it.
func (l *Learner) Observe(ctx context.Context, step Step) error { return l.inner.Observe(ctx, step) }

// EndEpisodes ends every episode, as the end of a log does.
func (l *Learner) EndEpisodes() { l.inner.EndEpisodes() }

// Model reflects on any steps that are still new, and returns what has been learned. If ctx is done
// it returns soon, with a model no worse than the last one.
func (l *Learner) Model(ctx context.Context) *Model { return &Model{l.inner.Model(ctx)} }

// Sketch returns the rules of the last reflection with all the steps so far. It is quick, and leaves
// the learner as it is.
func (l *Learner) Sketch() *Model { return &Model{l.inner.Sketch()} }

// Layout returns the columns as the learner now has them. Later logs are to be opened with it.
func (l *Learner) Layout() Layout { return l.inner.Layout() }

// Setting returns the method that the learner follows.
func (l *Learner) Setting() Setting { return l.inner.Setting() }

// Setting returns the method by which the model's rules were learned.
func (m *Model) Setting() Setting { return learn.SettingOf(m.inner) }

// Symbols is [Model.Symbols] for the steps so far.
func (l *Learner) Symbols(column string) []string { return l.inner.Symbols(column) }

// Scores returns a score for each output over the latest steps, each predicted before it was learned from.
func (l *Learner) Scores() []Score { return l.inner.Scores() }

// Verdict says how much of the outputs the latest model explains, and what would help with the rest.
func (l *Learner) Verdict() rule.Verdict { return l.inner.Verdict() }

// Aim tells the learner what its model will be used for. The model keeps the task.
func (l *Learner) Aim(task Task) { l.inner.Aim(task) }

// Heed makes the learner consult an adviser whenever it reflects.
func (l *Learner) Heed(adviser Adviser) { l.inner.Heed(adviser) }
