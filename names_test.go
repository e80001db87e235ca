package piaget_test

// The names that the manual shows to users, with their types. A change that breaks their programs breaks this.

import (
	"context"
	"fmt"
	"io"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world/mealy"
)

var (
	_ func(piaget.Layout, piaget.Options) (*piaget.Learner, error) = piaget.NewLearner
	_ func(string) (*piaget.Model, error)                          = piaget.Load
	_ func(piaget.Layout, *gist.Gist) (*piaget.Model, error)       = piaget.NewGistModel

	_ = piaget.Layout{Inputs: nil, Outputs: nil, Numbers: nil, Discrete: nil}
	_ = piaget.Step{Episode: "", Inputs: nil, Outputs: nil, Last: false}
	_ = piaget.Options{Journal: func(piaget.Change) {}, MaxHidden: 0}
	_ = piaget.Task{Goal: "", Discount: 0}
	_ = piaget.CheckOptions{Sensitivity: 0, Idle: 0}
	_ = piaget.Incident{Findings: []piaget.Finding{{Line: 0, Column: "", Expected: "", Seen: "", Rule: ""}}}
	_ = piaget.Explanation{Rules: []piaget.Rule{}, Hidden: []piaget.Element{{Name: "", Values: nil, Decides: nil}}, Controls: []piaget.Control{}}
	_ = piaget.Prediction{Output: "", Value: "", Probability: 0, Rule: &piaget.Rule{}, Estimate: 0, Low: 0, High: 0}

	_ = []fmt.Stringer{piaget.Explanation{}, piaget.Rule{}, piaget.Incident{}, piaget.Comparison{}}

	_ interface {
		About(string) (piaget.Explanation, error)
	} = piaget.Explanation{}

	_ interface {
		Observe(context.Context, piaget.Step) error
		Model(context.Context) *piaget.Model
	} = &piaget.Learner{}

	_ interface {
		Explain() piaget.Explanation
		Tracker() *piaget.Tracker
		Checker(piaget.CheckOptions) (*piaget.Checker, error)
		Diff(*piaget.Model) (piaget.Comparison, error)
		Save(string) error
		Write(io.Writer) error
		Learner(piaget.Options) (*piaget.Learner, error)
		Transfer(context.Context, piaget.Layout, piaget.Options) (*piaget.Learner, error)
		Mealy() (mealy.Machine, error)
		Unfold([][]string) *piaget.Unfolding
		Layout() piaget.Layout
		Gist() *gist.Gist
		WithGist(*gist.Gist) *piaget.Model
	} = &piaget.Model{}

	_ interface {
		Predict(string, ...string) ([]piaget.Prediction, error)
		Observe(piaget.Step) error
	} = &piaget.Tracker{}

	_ interface {
		Check(piaget.Step) ([]piaget.Incident, error)
		End() []piaget.Incident
		Pending() []piaget.Incident
		Caveats() []string
	} = &piaget.Checker{}
)
