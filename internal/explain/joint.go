package explain

// The joint trees that a plan is made on, as rules.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// JointRules words the deciders of a joint that expect other than the outputs' own trees do, the best
// supported first. Grades, if not nil, holds the mean of each grade that stands in the reward's place.
func (w Wording) JointRules(joint *hidden.Joint, grades []float64) (rules []rule.Rule) {
	w.joint = joint
	if grades != nil {
		reward := lists.IndexFold(w.Layout.Outputs, experience.Reward)
		w.grades = map[int][]float64{w.Theory.Feature(hidden.Result, reward): grades}
	}
	for j, o := range w.Theory.Outputs {
		target := w.Theory.Feature(hidden.Result, j)
		for _, tree := range []*schema.Schema{joint.Grown[j], joint.Margins[j]} {
			if tree == nil || w.Unused(j) {
				continue
			}
			for context, decider := range tree.Deciders(nil) {
				if w.grades[target] != nil || !w.restates(o.Tree, context, decider) {
					rules = append(rules, w.Rule(target, context, decider))
				}
			}
		}
	}
	slices.SortStableFunc(rules, func(a, b rule.Rule) int { return b.Support - a.Support })
	return rules
}

// restates reports whether a tree expects what a decider does, after every action that its context allows.
func (w Wording) restates(tree *schema.Schema, context schema.Context, decider *schema.Schema) bool {
	for input := range w.Theory.Logged() {
		if !context.Defines(input) { // a reset has the missing value, and is no action
			taken := schema.Condition{Feature: input}
			for v := range w.size(input) {
				taken.Values = append(taken.Values, experience.Value(v+1))
			}
			context = append(slices.Clip(context), taken)
		}
	}
	for _, own := range tree.Deciders(context) {
		sameOdds := maps.Equal(maps.Collect(own.Kinds), maps.Collect(decider.Kinds))
		if !sameOdds && !own.Agrees(&decider.Expectation) {
			return false
		}
	}
	return true
}

// comparison words a condition on one of a joint's comparisons.
func (w Wording) comparison(c *hidden.Comparison, values []experience.Value) rule.Condition {
	return rule.Condition{Column: w.Name(c.A), Source: w.sourceOf(c.A), Values: []string{}, Op: ComparisonSign(c, values), Other: w.Name(c.B)}
}

// ComparisonSign says that a comparison has one of some values.
func ComparisonSign(c *hidden.Comparison, values []experience.Value) string {
	has := func(v experience.Value) int { return numeric.Count(slices.Contains(values, v)) }
	signs := []string{"", "=", "!=", "", "", "=", "!=", ""}
	if c.Ordered {
		signs = []string{"", "=", ">", ">=", "<", "<=", "!=", ""}
	}
	return cmp.Or(signs[has(hidden.Same)+2*has(hidden.Above)+4*has(hidden.Below)], "is seen or missed with")
}
