package diff

import (
	"maps"
	"slices"

	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/rule"
)

// Unchanged reports whether a later model has the same states as another, and its rules differ by no more than chance.
// The states are the same if the symbols and the hidden elements are.
func Unchanged(m, later *model.Model) bool {
	newSymbols := func(column string) bool { return !slices.Equal(m.Symbols(column), later.Symbols(column)) }
	if slices.ContainsFunc(m.Layout.Columns(), newSymbols) || !maps.Equal(updates(m), updates(later)) {
		return false
	}
	c, err := Compare(m, later)
	return err == nil && len(c.Differences) == 0
}

// updates returns each value that a hidden element may start with or go to, with its conditions.
func updates(m *model.Model) map[[2]string]bool {
	var rules []rule.Rule
	for k := range m.Theory.Elements {
		element := m.Wording().Element(k)
		rules = append(rules, element.Updates...)
		rules = append(rules, rule.Rule{Expect: []rule.Expectation{element.Start}})
	}
	all := map[[2]string]bool{}
	for _, r := range rules {
		for _, x := range r.Expect {
			if x.Chance == nil {
				all[[2]string{r.When(), x.String()}] = true
			}
			for _, odds := range x.Chance {
				all[[2]string{r.When(), rule.Expectation{Column: x.Column, Value: odds.Value, By: odds.By}.String()}] = true
			}
		}
	}
	return all
}
