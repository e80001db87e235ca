// Package hidden learns CALM's synthetic elements (section 6 of the paper): small latent variables that
// make the outputs predictable.
//
// A [Theory] is a dynamic Bayesian network whose conditional distributions are schema trees: one for each
// output and for each element's update. [Fit] improves one on remembered steps, by greedy structure
// search under MDL, and a [Tracker] filters an episode with it.
//
// The searches for an element's values are in the packages below this one. They only propose: a value for
// each row. Trees are then grown on it, and the candidate theory stands if it saves bits. All searches
// are listed in proposers.go, and improve.go has the loop that accepts.
package hidden

import (
	"errors"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// A Value is a value of a column or of an element. An element's values count from 1.
type Value = experience.Value

// A Frame numbers the features that trees read: this step's inputs, the last step's outputs, this
// step's outputs (which only updates may read), and the elements as they were before this step.
type Frame struct {
	Inputs, Outputs int
	// Derived is how many of the inputs, the last ones, are worked out by the model and not logged. Each
	// is the outcome of a test: [Failed] or [Passed].
	Derived int
}

// The values of a derived input.
const (
	Failed Value = 1 + iota
	Passed
)

// Logged returns the number of the inputs that are columns of the log.
func (f Frame) Logged() int { return f.Inputs - f.Derived }

// A Kind is one of a frame's four ranges of features.
type Kind int

// The kinds of feature, in the frame's order.
const (
	Input Kind = iota
	Previous
	Result
	Hidden
)

// Feature returns the number of the i-th feature of a kind.
func (f Frame) Feature(kind Kind, i int) int {
	if kind == Input {
		return i
	}
	return f.Inputs + int(kind-Previous)*f.Outputs + i
}

// featuresOfKind is Feature for several.
func (f Frame) featuresOfKind(kind Kind, numbers []int) (features []int) {
	for _, i := range numbers {
		features = append(features, f.Feature(kind, i))
	}
	return features
}

// Split is the inverse of Feature.
func (f Frame) Split(feature int) (kind Kind, i int) {
	for kind = Hidden; feature < f.Feature(kind, 0); kind-- {
	}
	return kind, feature - f.Feature(kind, 0)
}

// is returns a test for features of a kind.
func (f Frame) is(kind Kind) func(feature int) bool {
	return func(feature int) bool {
		k, _ := f.Split(feature)
		return k == kind
	}
}

// inputs returns the inputs' features.
func (f Frame) inputs() []int {
	features := make([]int, f.Inputs)
	for i := range features {
		features[i] = f.Feature(Input, i)
	}
	return features
}

// reads returns the elements that a tree reads.
func (f Frame) reads(tree *schema.Schema) []int {
	var elements []int
	for _, feature := range tree.Features() {
		if kind, k := f.Split(feature); kind == Hidden {
			elements = append(elements, k)
		}
	}
	return elements
}

// A Theory predicts each output, and each element's next value.
type Theory struct {
	Frame    `json:"-"`
	Outputs  []Output  `json:"outputs"`
	Elements []Element `json:"hidden"`
	// Gaps says that an input missing in the midst of an episode could have had any value. Otherwise
	// it is an action of its own, such as doing nothing.
	Gaps bool `json:"gaps,omitempty"`
	// Changes are those that the system has gone through, the earliest first.
	Changes []Change `json:"changes,omitempty"`

	// suspected is the step of a change that the search has allowed for, until that is on record.
	suspected int
}

// An Output is how one column is predicted.
type Output struct {
	// Size is the number of values that the column had when the tree was grown.
	Size int            `json:"size"`
	Tree *schema.Schema `json:"tree"`
	// Scale gives the numbers that those values stand for, if the tree may expect a change.
	Scale schema.Scale `json:"scale,omitempty"`
}

// An Element is a synthetic element.
type Element struct {
	// Held says, for each value in turn, at how many remembered steps the element had it.
	Held []int `json:"held"`
	// Start is the value at an episode's start, and Update the value after a step.
	Start  *schema.Schema `json:"start"`
	Update *schema.Schema `json:"update"`
	Recipe
	// Slip is how likely the element is, at any step, not to have the value that its updates gave it.
	Slip float64 `json:"slip"`
}

// MaxValues is the most values that one element may have.
const MaxValues = 8192

// smallValues is the most values for the searches whose cost grows as their square.
const smallValues = 256

// A Recipe says how an element's values were deduced, so that they can be deduced again.
type Recipe struct {
	// Drivers are the features that its updates were allowed to go by.
	Drivers []int `json:"drivers"`
	// Chance says that updates could be left to chance.
	Chance bool `json:"chance,omitempty"`
	// InputOnly says that it had to explain the results without help from the last step's outputs.
	InputOnly bool `json:"blind,omitempty"`
	// Whole says that it came from a large HMM, as all the state of the outputs that it explains.
	Whole bool `json:"whole,omitempty"`
	// Factorial says that it came from a factorial HMM, as one of its facts or their base.
	Factorial bool `json:"factorial,omitempty"`
	// Latch says that it was found for a [Table], and is kept whether or not a tree reads it.
	Latch bool `json:"latch,omitempty"`
}

// Size returns the number of the element's values.
func (e *Element) Size() int { return len(e.Held) }

// NewTheory returns the theory of one who has seen nothing.
func NewTheory(frame Frame) *Theory {
	t := &Theory{Frame: frame, Outputs: make([]Output, frame.Outputs)}
	for j := range t.Outputs {
		t.Outputs[j].Tree = &schema.Schema{Expectation: schema.Expectation{Chance: true}}
	}
	return t
}

// Trees returns the outputs' trees, then the elements' updates.
func (t *Theory) Trees() []*schema.Schema {
	var trees []*schema.Schema
	for _, o := range t.Outputs {
		trees = append(trees, o.Tree)
	}
	for _, e := range t.Elements {
		trees = append(trees, e.Update)
	}
	return trees
}

// WithoutOdds returns the theory for another system: with all that an output does by chance equally
// likely, and no changes on record.
func (t *Theory) WithoutOdds() *Theory {
	even := *t
	even.Changes, even.suspected = nil, 0
	even.Outputs = slices.Clone(t.Outputs)
	for j, o := range t.Outputs {
		even.Outputs[j].Tree = o.Tree.WithoutOdds()
	}
	return &even
}

// Link readies a decoded theory for use, and checks it against the number of values in each input
// and output column, and the number of derived inputs.
func (t *Theory) Link(inputs, outputs []int, derived int) error {
	t.Frame = Frame{len(inputs) + derived, len(outputs), derived}
	if len(t.Outputs) != len(outputs) {
		return errors.New("there is not one tree for each output")
	}
	sizes := slices.Concat(inputs, slices.Repeat([]int{int(Passed)}, derived), outputs, outputs)
	for _, e := range t.Elements {
		if e.Size() == 0 || e.Size() > MaxValues || slices.Min(e.Held) < 0 || !(e.Slip >= 0 && e.Slip < 1) {
			return errors.New("a hidden element is malformed")
		}
		sizes = append(sizes, e.Size())
	}
	for _, e := range t.Elements {
		if slices.ContainsFunc(e.Drivers, func(f int) bool { return f < 0 || f >= len(sizes) }) {
			return errors.New("a hidden element is driven by a column that does not exist")
		}
		if err := errors.Join(e.Start.Link(nil, e.Size(), nil), e.Update.Link(sizes, e.Size(), nil)); err != nil {
			return err
		}
		if e.Start.Unchanged > 0 {
			return errors.New("a hidden element has no value to start with")
		}
	}
	for j := range outputs {
		sizes[t.Feature(Result, j)] = -1
	}
	for j, o := range t.Outputs {
		if o.Size < 0 || o.Size > outputs[j] || len(o.Scale) > o.Size {
			return errors.New("an output has more values than its column")
		}
		if err := o.Tree.Link(sizes, o.Size, o.Scale); err != nil {
			return err
		}
	}
	return nil
}
