package diff

// Thresholds and relations as they are stated, for models without their steps.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/internal/tree"
	"github.com/piaget/piaget/rule"
)

// statedOtherwise reports whether the models give a switch other causes. Thresholds are the same if they
// lie closer than half of what their feature moves in a row, since no log can place them much better.
func (h *crossEvaluation) statedOtherwise(switches [2]*measure.Switch) (saved float64, ok bool) {
	type threshold struct {
		feature.Test
		words rule.Condition
		step  float64
	}
	var thresholds [2][]threshold
	for side, sw := range switches {
		if sw == nil {
			continue
		}
		for _, cause := range sw.Causes {
			for i, test := range cause.Tests {
				thresholds[side] = append(thresholds[side], threshold{test, h.parties[side].Model.Wording().Test(test), cause.Steps[i]})
			}
		}
	}
	same := func(a, b threshold) bool {
		if !a.Compares() || !b.Compares() {
			return a.words.String() == b.words.String()
		}
		return a.words.Reads == b.words.Reads && a.Rising() == b.Rising() && math.Abs(a.Threshold-b.Threshold) <= max(a.step, b.step)/2
	}
	for side := range thresholds {
		for _, a := range thresholds[side] {
			if !slices.ContainsFunc(thresholds[1-side], func(b threshold) bool { return same(a, b) }) {
				return 0, true
			}
		}
	}
	return 0, false
}

// A statedRelation is one leaf of a law, with its weights by what they read.
type statedRelation struct {
	*measure.Relation
	place    int
	envelope bool
	rule     rule.Rule
	weights  map[string]float64
}

// statedRelations words the relations of one form whose usual values lie further apart than their errors.
func (h *crossEvaluation) statedRelations() (differences []Difference) {
	before, after := h.parties[0].statedRelations(), h.parties[1].statedRelations()
	var compared, all []string
	told := map[string]bool{} // a forecast, its fallbacks and an envelope often say the same
	for _, a := range before {
		if _, shared := h.grain(a.place); !shared {
			continue
		}
		all = lists.Including(all, phrase.Quote(h.columns[a.place]))
		for _, b := range after {
			if a.place != b.place || a.envelope != b.envelope || a.rule.When() != b.rule.When() {
				continue
			}
			gap := h.parties[0].gap(a, b)
			if !math.IsNaN(gap) {
				compared = append(compared, phrase.Quote(h.columns[a.place]))
			}
			subject := h.columns[a.place] + ": " + a.rule.When()
			if math.Abs(gap) > max(a.Spread, b.Spread) && !told[subject] && !h.restates(&a.rule) && a.rule.String() != b.rule.String() {
				told[subject] = true
				differences = append(differences, Difference{Column: h.columns[a.place], Before: a.rule.String(), After: b.rule.String()})
			}
		}
	}
	unmatched := lists.Keep(all, func(name string) bool { return !slices.Contains(compared, name) })
	h.noteAbout(unmatched, "how %s moves is stated in two forms that cannot be matched without the steps")
	return differences
}

// statedRelations leaves out those that give no more than a measurement's level, those of few rows, and
// envelopes that are loose or whose errors wander.
func (p *contender) statedRelations() (relations []statedRelation) {
	const fewestRows = 30
	if p.Follower == nil {
		return nil
	}
	for i, law := range slices.Concat(p.Model.Laws.Forecasts, p.Model.Laws.Invariants) {
		envelope := i >= len(p.Model.Laws.Forecasts)
		for tests, r := range tree.Leaves(law.Tree) {
			if len(tests)+len(r.Terms) == 0 || r.Support < fewestRows || envelope && (r.Over.Rows == 0 || !p.tight(law.Column, r.Spread)) {
				continue
			}
			stated := statedRelation{r, p.places[law.Column], envelope, p.Model.Wording().Forecast(law.Column, tests, r), map[string]float64{}}
			for _, term := range r.Terms {
				stated.weights[term.Words(p.Model.Wording())] = term.Weight
			}
			relations = append(relations, stated)
		}
	}
	return relations
}

// gap returns how much more another's relation gives than the party's own, at the party's usual
// values. It is NaN if they have other terms, or other weights for one that has no usual value.
func (p *contender) gap(own, other statedRelation) float64 {
	if len(own.Terms) != len(other.Terms) {
		return math.NaN()
	}
	gap := other.Constant - own.Constant
	for _, term := range own.Terms {
		weight, ok := other.weights[term.Words(p.Model.Wording())]
		if !ok {
			return math.NaN()
		}
		if weight != term.Weight {
			gap += (weight - term.Weight) * p.usual(term.Product)
		}
	}
	return gap
}

// usual returns a term's mean, or NaN if the summary does not give it.
func (p *contender) usual(term regress.Product) float64 {
	g := term[0].Feature
	profile, ok := p.summary.Measurements[g.Column]
	ok = ok && term.Is(g)
	switch {
	case ok && g.Kind == feature.Value && !profile.Total, ok && g.Kind == feature.Change && profile.Total:
		return profile.Level.Value
	case ok && g.Kind == feature.Change:
		return 0
	}
	return math.NaN()
}
