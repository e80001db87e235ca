package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// Ruleless reports a tree that says no more than how common each value is.
func Ruleless(tree *schema.Schema) bool {
	return tree.IsDecider() && !tree.Relative() && (tree.Chance || 100*tree.Exceptions() >= tree.Support)
}

// OutputRules joins the outputs' deciders into rules. An output needs no rules of its own if those
// of another each settle it too.
func (w Wording) OutputRules() []rule.Rule {
	type entry struct {
		rule.Rule
		context schema.Context
		worth   float64
	}
	var outputs []int
	sizes := map[int]int{}
	for j, o := range w.Theory.Outputs {
		if !Ruleless(o.Tree) && !w.PredictedByLaws(j) && !w.Unused(j) {
			outputs = append(outputs, j)
			for range o.Tree.Deciders(nil) {
				sizes[j]++
			}
		}
	}
	slices.SortStableFunc(outputs, func(a, b int) int { return sizes[b] - sizes[a] })

	var hosts [][]entry
	for _, j := range outputs {
		tree, target := w.Theory.Outputs[j].Tree, w.Theory.Feature(hidden.Result, j)
		worth := bitsSaved(tree)
		host := slices.IndexFunc(hosts, func(entries []entry) bool {
			return sizes[j] > 1 && !slices.ContainsFunc(entries, func(e entry) bool { return settled(tree, e.context) == nil })
		})
		if host >= 0 {
			for i := range hosts[host] {
				e := &hosts[host][i]
				decider := settled(tree, e.context)
				e.Expect = append(e.Expect, w.Expectation(target, &decider.Expectation))
				e.worth += worth(decider) * float64(e.Support)
			}
			continue
		}
		var entries []entry
		for context, decider := range tree.Deciders(nil) {
			entries = append(entries, entry{w.Rule(target, context, decider), context, worth(decider) * float64(decider.Support)})
		}
		hosts = append(hosts, entries)
	}

	entries := slices.Concat(hosts...)
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.worth, a.worth) })
	rules, places := []rule.Rule{}, map[string]int{}
	for _, e := range entries {
		if at, ok := places[e.When()]; ok && rules[at].Support == e.Support {
			rules[at].Expect = append(rules[at].Expect, e.Expect...)
		} else {
			places[e.When()], rules = len(rules), append(rules, e.Rule)
		}
	}
	for _, r := range rules {
		slices.SortFunc(r.Expect, func(a, b rule.Expectation) int {
			return slices.Index(w.Layout.Outputs, a.Column) - slices.Index(w.Layout.Outputs, b.Column)
		})
	}
	return rules
}

// settled returns a decider if all that a context excites expect the same without exception.
func settled(tree *schema.Schema, context schema.Context) *schema.Schema {
	var first *schema.Schema
	for _, decider := range tree.Deciders(context) {
		first = cmp.Or(first, decider)
		if decider.Exceptions() > 0 || !decider.Agrees(&first.Expectation) {
			return nil
		}
	}
	return first
}

// bitsSaved returns how many bits each of a tree's deciders saves on a step, against knowing only how
// common each result is.
func bitsSaved(tree *schema.Schema) func(*schema.Schema) float64 {
	overall, steps := map[schema.Kind]float64{}, 0.0
	for _, decider := range tree.Deciders(nil) {
		for kind, n := range decider.Kinds {
			overall[kind] += float64(n)
		}
		steps += float64(decider.Support)
	}
	return func(decider *schema.Schema) (saved float64) {
		for kind, n := range decider.Kinds {
			share := float64(n) / float64(decider.Support)
			saved += share * math.Log2(share*steps/overall[kind])
		}
		return saved
	}
}

// Element describes the k-th hidden element.
func (w Wording) Element(k int) rule.Element {
	e, feature := &w.Theory.Elements[k], w.Theory.Feature(hidden.Hidden, k)
	element := rule.Element{Name: w.Name(feature), Start: w.Expectation(feature, &e.Start.Expectation), Episodes: e.Start.Support}
	element.Kind, element.Meaning = w.meaning(k)
	for v := range e.Size() {
		element.Values = append(element.Values, w.Symbol(feature, experience.Value(v+1)))
	}
	w.addNames(k, &element)
	for context, decider := range e.Update.Deciders(nil) {
		rule := w.Rule(feature, context, decider)
		for _, c := range context {
			if c.Feature == feature && !decider.Chance && slices.Equal(c.Values, []experience.Value{decider.Expected(c.Values[0])}) {
				rule.Expect[0].Value, rule.Expect[0].Unchanged = "", true
			}
		}
		element.Updates = append(element.Updates, rule)
	}
	influence := func(target int, tree *schema.Schema) {
		if action, ok := w.actionsReading(tree, feature); ok && target != feature {
			element.Decides = append(element.Decides, rule.Influence{Column: w.Name(target), Action: action})
		}
	}
	for j, o := range w.Theory.Outputs {
		influence(w.Theory.Feature(hidden.Result, j), o.Tree)
	}
	for other, e := range w.Theory.Elements {
		influence(w.Theory.Feature(hidden.Hidden, other), e.Update)
	}
	return element
}

// actionsReading returns the conditions on the inputs that cover every decider which depends on a
// feature, and whether there is any such decider.
func (w Wording) actionsReading(tree *schema.Schema, feature int) ([]rule.Condition, bool) {
	values := make([][]experience.Value, w.Theory.Inputs)
	conditions := make([]int, w.Theory.Inputs)
	deciders := 0
	for context := range tree.Deciders(nil) {
		if !context.Defines(feature) {
			continue
		}
		deciders++
		for _, c := range context {
			if c.Feature < w.Theory.Inputs {
				values[c.Feature] = append(values[c.Feature], c.Values...)
				conditions[c.Feature]++
			}
		}
	}
	action := []rule.Condition{}
	for input, values := range values {
		slices.Sort(values)
		values = slices.Compact(values)
		if deciders > 0 && conditions[input] == deciders && len(values) < w.size(input) {
			action = append(action, w.Condition(schema.Condition{Feature: input, Values: values}))
		}
	}
	return action, deciders > 0
}
