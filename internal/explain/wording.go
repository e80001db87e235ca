// Package explain turns a theory and its laws into the plain data of package rule, in the log's own words.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/payload"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// Symbols returns the values that a column has held. A measurement has none, and nor has data.
func (w Wording) Symbols(column string) []string {
	if c := slices.Index(w.Layout.Columns(), column); c >= 0 && !Measured(w.Laws, c) && w.Data.Of(c) == nil {
		return w.Vocabularies[c].Symbols()
	}
	return nil
}

// Wording turns a theory's numbers back into the log's own words.
type Wording struct {
	Layout       experience.Layout
	Vocabularies []*experience.Vocabulary
	Theory       *hidden.Theory
	Laws         *measure.Laws
	Data         *payload.Rules

	namings func() []naming // or nil, to call hidden elements by their ids

	// These are set only to word a joint.
	joint  *hidden.Joint
	grades map[int][]float64 // by feature
}

// Name returns that of a feature's column or hidden element.
func (w Wording) Name(feature int) string {
	switch kind, i := w.Theory.Split(feature); kind {
	case hidden.Input:
		if test := w.derived(feature); test != nil {
			return w.ColumnName(test.Column)
		}
		return w.Layout.Inputs[w.Column(feature)]
	case hidden.Hidden:
		return w.unclaimed(fmt.Sprint("hidden", i+1))
	default:
		return w.Layout.Outputs[i]
	}
}

// derived returns the test behind a feature that is a derived input, or nil.
func (w Wording) derived(f int) *feature.Test {
	if f < w.Theory.Logged() || f >= w.Theory.Logged()+w.Laws.DerivedInputs() {
		return nil
	}
	return &w.Laws.Derived[f-w.Theory.Logged()]
}

// unclaimed returns a name, marked if need be so that no column has it.
func (w Wording) unclaimed(name string) string {
	for slices.Contains(w.Layout.Inputs, name) || slices.Contains(w.Layout.Outputs, name) {
		name += "'"
	}
	return name
}

// Unused reports whether an output is the end of the episode, has never been true, and is not all
// there is. It then says only that the world was given the chance, and is left out of what people read. So are ids
// that nothing foretells.
func (w Wording) Unused(output int) bool {
	return w.Data.Opaque(len(w.Layout.Inputs)+output) || output > 0 && w.Layout.Outputs[output] == experience.Terminated &&
		!slices.ContainsFunc(w.Vocabularies[len(w.Layout.Inputs)+output].Symbols(), experience.Ends)
}

// size returns the number of a feature's values.
func (w Wording) size(feature int) int {
	if grades := w.grades[feature]; grades != nil {
		return len(grades)
	}
	if kind, k := w.Theory.Split(feature); kind == hidden.Hidden {
		return w.Theory.Elements[k].Size()
	}
	return w.vocabulary(feature).Len()
}

// outcomes are the values of a derived input.
var outcomes = experience.NewVocabulary([]string{"no", "yes"})

func (w Wording) vocabulary(feature int) *experience.Vocabulary {
	if w.derived(feature) != nil || w.guard(feature) != nil {
		return outcomes
	}
	return w.Vocabularies[w.Column(feature)]
}

// Column returns the place of a feature's column among the inputs and outputs.
func (w Wording) Column(feature int) int {
	if test := w.derived(feature); test != nil {
		return test.Column
	}
	if g := w.guard(feature); g != nil {
		return g.Column
	}
	kind, i := w.Theory.Split(feature)
	if kind != hidden.Input {
		i += w.Theory.Logged()
	}
	return i
}

// Symbol spells a feature's value.
func (w Wording) Symbol(feature int, v experience.Value) string {
	if grades := w.grades[feature]; grades != nil && v != experience.Missing {
		return strconv.FormatFloat(grades[v-1], 'g', 4, 64)
	}
	kind, k := w.Theory.Split(feature)
	if kind != hidden.Hidden {
		return w.vocabulary(feature).Symbol(v)
	}
	switch _, ago := w.delay(k); {
	case ago > 0:
		source, from := w.copies(k)
		if from[v] == experience.Missing {
			return phrase.None
		}
		return w.Symbol(source, from[v])
	case w.size(feature) > 2:
		return fmt.Sprint("s", v-1)
	case v == 1:
		return rule.ValueClear
	}
	return rule.ValueSet
}

func (w Wording) sourceOf(feature int) rule.Source {
	kind, _ := w.Theory.Split(feature)
	return [...]rule.Source{rule.Input, rule.Previous, rule.Result, rule.Hidden}[kind]
}

// Condition words a condition of a schema.
func (w Wording) Condition(c schema.Condition) rule.Condition {
	if comparison := w.joint.Comparison(w.Theory, c.Feature); comparison != nil {
		return w.comparison(comparison, c.Values)
	}
	if test := w.derived(c.Feature); test != nil {
		return w.outcome(*test, c.Values)
	}
	if g := w.guard(c.Feature); g != nil {
		return w.guarded(g, c.Values)
	}
	kind, k := w.Theory.Split(c.Feature)
	condition := rule.Condition{Column: w.Name(c.Feature), Source: w.sourceOf(c.Feature)}
	for _, v := range c.Values {
		condition.Values = append(condition.Values, w.Symbol(c.Feature, v))
	}
	if kind != hidden.Hidden && w.grades[c.Feature] == nil && Measured(w.Laws, w.Column(c.Feature)) {
		return w.banded(condition, w.Laws.Thresholds[w.Column(c.Feature)], c.Values)
	}
	const long = 4
	if size := w.size(c.Feature); len(c.Values) >= long && 2*(size-len(c.Values)) < len(c.Values) {
		for v := experience.Value(1); int(v) <= size; v++ {
			if !slices.Contains(c.Values, v) {
				condition.Except = append(condition.Except, w.Symbol(c.Feature, v))
			}
		}
	}
	if kind != hidden.Hidden {
		slices.SortFunc(condition.Values, compareSymbols)
		slices.SortFunc(condition.Except, compareSymbols)
	} else {
		condition.Says = w.says(k, c.Values)
	}
	return condition
}

// Expectation words what a decider expects of a feature.
func (w Wording) Expectation(target int, e *schema.Expectation) rule.Expectation {
	expectation := rule.Expectation{Column: w.Name(target)}
	if e.Chance {
		for kind, n := range e.Kinds {
			expectation.Chance = append(expectation.Chance, rule.Odds{Value: w.Symbol(target, kind.Value), By: kind.By, Share: float64(n) / float64(e.Support)})
		}
		return expectation
	}
	expectation.Exceptions = e.Exceptions()
	expectation.By, expectation.Unchanged = e.By(), e.Relative() && e.By() == 0
	if !e.Relative() && e.Support > 0 {
		expectation.Value = w.Symbol(target, e.Counts[0].Value)
		expectation.Datum = w.datum(target, e.Counts[0].Value)
	}
	return expectation
}

// Rule words a decider of the tree that predicts a feature.
func (w Wording) Rule(target int, context schema.Context, decider *schema.Schema) rule.Rule {
	r := rule.Rule{Context: []rule.Condition{}, Action: []rule.Condition{}, Support: decider.Support}
	for _, c := range slices.SortedFunc(slices.Values(context), func(a, b schema.Condition) int { return a.Feature - b.Feature }) {
		if w.implied(c, context) || w.idle(c, context) {
			continue
		}
		if condition := w.Condition(c); condition.Source == rule.Input {
			r.Action = append(r.Action, condition)
		} else {
			r.Context = append(r.Context, condition)
		}
	}
	r.Expect = []rule.Expectation{w.Expectation(target, &decider.Expectation)}
	return r
}

// compareSymbols puts numbers in their order, after all other symbols in that of the alphabet.
func compareSymbols(a, b string) int {
	return cmp.Or(cmp.Compare(ParseNumber(a), ParseNumber(b)), cmp.Compare(a, b))
}
