// Package piaget learns how a black box works from what goes in and what comes out, and writes it
// down as short rules with the hidden state behind them.
//
// A [Learner] takes [Step]s and gives a [Model]. A model can be read ([Model.Explain]), saved and
// loaded, and can follow new episodes with a [Tracker], which predicts each output with its
// probability and the rule behind it. A [Checker] reports where a log departs from it, [Model.Diff]
// compares it with another, and package agent plans on it. Package rule has the fields of what a model says.
//
// The learner is CALM, from Perotto, Buisson and Alvares, "Constructivist Anticipatory Learning
// Mechanism" (2007), with changes of our own. [PaperSetting] gives it as published.
package piaget

import (
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/rule"
)

type (
	// A Layout names the inputs and outputs.
	Layout = experience.Layout
	// A Step is one action and what followed it.
	Step = experience.Step
	// An Explanation is a model as plain data, in the log's own words.
	Explanation = rule.Explanation
	// A Rule says what to expect of an action in a context.
	Rule = rule.Rule
	// An Element is a hidden element: something that the system remembers and no column shows.
	Element = rule.Element
	// A Control says what makes a status switch.
	Control = rule.Control
)
