package model

import (
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/plan"
	"github.com/piaget/piaget/rule"
)

// A Choice is one rule of a policy. It applies where no earlier one does.
type Choice struct {
	// When is a condition on what is seen now and on the hidden elements. It is empty if there is none.
	When   string
	Action int
	States []int
}

// Summarize returns a few rules that take, in each of some states, one of the actions listed for it.
func (u *Unfolding) Summarize(states []int, best [][]int) []Choice {
	theory := u.model.Theory
	var features []int
	for part := range len(u.joint.Trees) + len(theory.Elements) {
		features = append(features, u.feature(part))
	}
	first := len(u.situation) - len(u.joint.Comparisons)
	for i, c := range u.joint.Comparisons {
		if kind, _ := theory.Split(c.A); kind == hidden.Previous && u.read[c.A] && u.read[c.B] {
			features = append(features, first+i)
		}
	}
	// Comparisons have to earn their place, since they often fit by coincidence.
	rules := plan.Summarize(u.cases(states, best, features))
	if own := len(u.joint.Trees) + len(theory.Elements); own < len(features) {
		if plain := plan.Summarize(u.cases(states, best, features[:own])); 2*len(plain) <= 3*len(rules) {
			rules = plain
		}
	}
	words := u.model.NamedWording()
	var choices []Choice
	for _, rule := range rules {
		choice := Choice{Action: rule.Action}
		for _, i := range rule.Cases {
			choice.States = append(choice.States, states[i])
		}
		var conditions []string
		for i, values := range rule.Values {
			if values != nil {
				conditions = append(conditions, u.word(words, features[i], values))
			}
		}
		choice.When = strings.Join(conditions, " and ")
		choices = append(choices, choice)
	}
	return choices
}

func (u *Unfolding) cases(states []int, best [][]int, features []int) []plan.Case {
	cases := make([]plan.Case, len(states))
	for i, state := range states {
		u.enter(state, 0)
		cases[i].Best = best[i]
		for _, f := range features {
			v := experience.Missing
			if c := u.joint.Comparison(u.model.Theory, f); c != nil {
				v = c.Of(u.situation[c.A], u.situation[c.B])
			} else {
				v = u.situation[f]
			}
			cases[i].Features = append(cases[i].Features, int(v))
		}
	}
	return cases
}

// word says that a feature has one of some values.
func (u *Unfolding) word(words explain.Wording, feature int, values []int) string {
	condition := schema.Condition{Feature: feature}
	for _, v := range values {
		condition.Values = append(condition.Values, experience.Value(v))
	}
	if c := u.joint.Comparison(u.model.Theory, feature); c != nil {
		return phrase.Quote(words.Name(c.A)) + " " + explain.ComparisonSign(c, condition.Values) + " " + phrase.Quote(words.Name(c.B))
	}
	worded := words.Condition(condition)
	if worded.Source == rule.Previous {
		worded.Source = rule.Input // to one who acts, the last outputs are the present
	}
	return worded.String()
}
