package diff

// Without steps, no rule can be tried on the other's log. Two rules then differ if they apply after the
// same steps, and their own counts disagree by more than sampling explains.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// statedDisputes searches the situations that both models can reach for rules that disagree.
func (h *crossEvaluation) statedDisputes() (disputes []dispute, witnesses map[situation]*Witness) {
	const fewestTrials = 1 << 12
	witnesses = map[situation]*Witness{}
	var unreached []string
	for output, o := range h.outputs {
		lawful := [2]bool{h.parties[0].Model.Wording().PredictedByLaws(o.numbers[0]), h.parties[1].Model.Wording().PredictedByLaws(o.numbers[1])}
		if lawful[0] && lawful[1] {
			continue
		}
		if h.relatesData() {
			unreached = append(unreached, phrase.Quote(o.name))
			continue
		}
		s, most := h.newSearch(output), max(mostTrials/len(h.outputs), fewestTrials)
		s.listActions()
		judged := map[situation]bool{}
		for at, action := range s.trials(most, most) {
			here, expected := s.situation()
			if !judged[here] && s.applies(here) {
				judged[here] = true
				if d, ok := statedDispute(here, expected, len(judged)); ok {
					disputes = append(disputes, d)
					witnesses[here] = s.witness(here, expected, at, action)
				}
			}
			if witnesses[here] == nil { // what follows from one difference is not taken for more
				s.expand(at, action)
			}
		}
		differs := slices.ContainsFunc(disputes, func(d dispute) bool { return d.output == output })
		if !differs && (lawful[0] != lawful[1] || s.followed >= most || !s.covers(judged)) {
			unreached = append(unreached, phrase.Quote(o.name))
		}
	}
	h.noteAbout(unreached, "part of what the rules say of %s cannot be matched without the steps")
	slices.SortStableFunc(disputes, func(a, b dispute) int { return cmp.Compare(b.bits, a.bits) })
	return disputes, witnesses
}

// listActions has the search try each choice of the inputs' symbols that both models know.
func (s *search) listActions() {
	const most = 1 << 10
	blank := make([]string, len(s.columns))
	s.actions = [][]string{blank}
	for place := range s.columns {
		symbols := s.commonSymbols(place)
		if len(symbols) == 0 {
			continue
		}
		var longer [][]string
		var met model.Numbering
		for _, action := range s.actions {
			for _, symbol := range symbols {
				row := slices.Clone(action)
				row[place] = symbol
				if len(longer) < most && met.Add(s.effect(row)) {
					longer = append(longer, row)
				}
			}
		}
		s.actions = longer
	}
	s.openings = s.actions
	if s.parties[0].summary.SeenAtReset || s.parties[1].summary.SeenAtReset {
		s.openings = [][]string{blank}
	}
}

// commonSymbols returns those of a column that each model knows, if it has the column as an input of symbols.
func (h *crossEvaluation) commonSymbols(place int) (symbols []string) {
	first := true
	for _, p := range h.parties {
		c := slices.Index(p.places, place)
		if c < 0 || c >= p.Model.Theory.Logged() || explain.Measured(p.Model.Laws, c) {
			continue
		}
		own := p.Model.Vocabularies[c].Symbols()
		if first {
			symbols, first = own, false
		}
		symbols = lists.Keep(symbols, func(symbol string) bool { return slices.Contains(own, symbol) })
	}
	return symbols
}

// applies reports whether each model's rule plainly applies to the action in hand.
func (s *search) applies(here situation) bool {
	for side, p := range s.parties {
		j := s.outputs[s.output].numbers[side]
		if here.rules[side] == nil || p.Model.Wording().PredictedByLaws(j) || !p.Filter.Settled(j) && !p.Model.Theory.Chancy() {
			return false
		}
	}
	return true
}

// covers reports whether each rule about the output was in one of some situations, or reads the same in both models.
func (s *search) covers(situations map[situation]bool) bool {
	reached := map[*rule.Rule]bool{}
	for here := range situations {
		reached[here.rules[0]], reached[here.rules[1]] = true, true
	}
	var rules [2][]*rule.Rule
	stated := [2]map[string]bool{{}, {}}
	for side, p := range s.parties {
		for _, decider := range p.Model.Theory.Outputs[s.outputs[s.output].numbers[side]].Tree.Deciders(nil) {
			rules[side] = append(rules[side], p.Rules[decider])
			stated[side][p.Rules[decider].String()] = true
		}
	}
	for side := range rules {
		if slices.ContainsFunc(rules[side], func(r *rule.Rule) bool { return r.Support > 0 && !reached[r] && !stated[1-side][r.String()] }) {
			return false
		}
	}
	return true
}

// statedDispute weighs the counts of two rules, as one of so many pairs that were tried.
func statedDispute(here situation, expected [2]string, tried int) (dispute, bool) {
	d := dispute{situation: here}
	// Odds of changes can be set only against a change.
	ofChanges := slices.ContainsFunc(here.rules[:], func(r *rule.Rule) bool { return r.Expect[0].Chance != nil && r.Expect[0].Chance[0].Value == "" })
	for side, worded := range here.rules {
		e := worded.Expect[0]
		odds := e.Chance
		if odds == nil {
			usual := rule.Odds{Value: expected[side], Share: 1 - float64(e.Exceptions)/float64(max(worded.Support, 1))}
			if ofChanges {
				usual.Value, usual.By = e.Value, e.By
			}
			odds = []rule.Odds{usual}
			d.addMany(side, result{}, e.Exceptions)
		}
		if ofChanges && odds[0].Value != "" {
			return d, false
		}
		for _, o := range odds {
			r := result{symbol: cmp.Or(o.Value, fmt.Sprint("by ", o.By))}
			r.foreseen = [2]bool{true, true} // as against an exception
			d.addMany(side, r, int(math.Round(o.Share*float64(worded.Support))))
		}
	}
	var distance float64
	d.bits, distance = d.weigh()
	certain := func(r *rule.Rule) bool {
		return r.Expect[0].Chance == nil && r.Exceptions() == 0 && r.Support >= fewestWitnesses
	}
	contradiction := certain(here.rules[0]) && certain(here.rules[1]) && !here.agree
	return d, contradiction || d.bits > convincingBits+mdl.Choice(tried) && distance > leastDistance
}

// noteEndings names the columns whose invariants of episodes are not the same. That is no difference
// yet, since a model states only one of several claims that come to the same.
func (h *crossEvaluation) noteEndings() {
	var unmatched []string
	for side, p := range h.parties {
		other := h.parties[1-side].Model
		claims := other.Wording().Invariants(other.Endings)
		for _, v := range p.Model.Wording().Invariants(p.Model.Endings) {
			if other.Output(v.Column) >= 0 && !slices.ContainsFunc(claims, func(c rule.Invariant) bool { return c.Claim == v.Claim }) {
				unmatched = lists.Including(unmatched, phrase.Quote(v.Column))
			}
		}
	}
	h.noteAbout(unmatched, "what holds of %s by an episode's end is stated in two ways that cannot be matched without the steps")
}
