package piaget

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/schema"
)

// wording turns a theory's numbers back into the log's own words.
type wording struct {
	layout       Layout
	vocabularies []*experience.Vocabulary
	theory       *hidden.Theory
	laws         *measure.Laws
}

// The values of a hidden element that has two.
const (
	valueClear = "clear"
	valueSet   = "set"
)

func (w wording) name(feature int) string {
	switch kind, i := w.theory.Split(feature); kind {
	case hidden.Input:
		return w.layout.Inputs[i]
	case hidden.Hidden:
		return w.unclaimed(fmt.Sprint("hidden", i+1))
	default:
		return w.layout.Outputs[i]
	}
}

// unclaimed returns a name, marked if need be so that no column has it.
func (w wording) unclaimed(name string) string {
	for slices.Contains(w.layout.Inputs, name) || slices.Contains(w.layout.Outputs, name) {
		name += "'"
	}
	return name
}

// unused reports whether an output is the end of the episode, has never been true, and is not all
// there is. It then says only that the world was given the chance, and is left out of what people read.
func (w wording) unused(output int) bool {
	return output > 0 && w.layout.Outputs[output] == experience.Terminated &&
		!slices.ContainsFunc(w.vocabularies[len(w.layout.Inputs)+output].Symbols(), experience.Ends)
}

// size returns the number of a feature's values.
func (w wording) size(feature int) int {
	if kind, k := w.theory.Split(feature); kind == hidden.Hidden {
		return w.theory.Elements[k].Size()
	}
	return w.vocabulary(feature).Len()
}

func (w wording) vocabulary(feature int) *experience.Vocabulary {
	return w.vocabularies[w.column(feature)]
}

// column returns the place of a feature's column among the inputs and outputs.
func (w wording) column(feature int) int {
	kind, i := w.theory.Split(feature)
	if kind != hidden.Input {
		i += w.theory.Inputs
	}
	return i
}

func (w wording) symbol(feature int, v experience.Value) string {
	kind, k := w.theory.Split(feature)
	if kind != hidden.Hidden {
		return w.vocabulary(feature).Symbol(v)
	}
	switch _, ago := w.delay(k); {
	case ago > 0:
		source, from := w.copies(k)
		if from[v] == experience.Missing {
			return none
		}
		return w.symbol(source, from[v])
	case w.size(feature) > 2:
		return fmt.Sprint("s", v-1)
	case v == 1:
		return valueClear
	}
	return valueSet
}

func (w wording) condition(c schema.Condition) Condition {
	kind, _ := w.theory.Split(c.Feature)
	condition := Condition{Column: w.name(c.Feature), Source: [...]Source{Input, Previous, Result, Hidden}[kind]}
	for _, v := range c.Values {
		condition.Values = append(condition.Values, w.symbol(c.Feature, v))
	}
	if kind != hidden.Hidden && measured(w.laws, w.column(c.Feature)) {
		return w.banded(condition, w.laws.Thresholds[w.column(c.Feature)], c.Values)
	}
	const long = 4
	if size := w.size(c.Feature); len(c.Values) >= long && 2*(size-len(c.Values)) < len(c.Values) {
		for v := experience.Value(1); int(v) <= size; v++ {
			if !slices.Contains(c.Values, v) {
				condition.Except = append(condition.Except, w.symbol(c.Feature, v))
			}
		}
	}
	if kind != hidden.Hidden {
		slices.SortFunc(condition.Values, compareSymbols)
		slices.SortFunc(condition.Except, compareSymbols)
	}
	return condition
}

func (w wording) expectation(target int, e *schema.Expectation) Expectation {
	expectation := Expectation{Column: w.name(target)}
	if e.Chance {
		for kind, n := range e.Kinds {
			expectation.Chance = append(expectation.Chance, Odds{w.symbol(target, kind.Value), kind.By, float64(n) / float64(e.Support)})
		}
		return expectation
	}
	expectation.Exceptions = e.Exceptions()
	expectation.By, expectation.Unchanged = e.By(), e.Relative() && e.By() == 0
	if !e.Relative() && e.Support > 0 {
		expectation.Value = w.symbol(target, e.Counts[0].Value)
	}
	return expectation
}

// rule words a decider of the tree that predicts a feature.
func (w wording) rule(target int, context schema.Context, decider *schema.Schema) Rule {
	rule := Rule{Context: []Condition{}, Action: []Condition{}, Support: decider.Support}
	for _, c := range slices.SortedFunc(slices.Values(context), func(a, b schema.Condition) int { return a.Feature - b.Feature }) {
		if condition := w.condition(c); condition.Source == Input {
			rule.Action = append(rule.Action, condition)
		} else {
			rule.Context = append(rule.Context, condition)
		}
	}
	rule.Expect = []Expectation{w.expectation(target, &decider.Expectation)}
	return rule
}

// compareSymbols puts numbers in their order, after all other symbols in that of the alphabet.
func compareSymbols(a, b string) int {
	return cmp.Or(cmp.Compare(parseNumber(a), parseNumber(b)), cmp.Compare(a, b))
}
