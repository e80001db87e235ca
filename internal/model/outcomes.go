package model

// How an unfolding works out the outcomes of one situation.

import (
	"iter"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// A partialOutcome is the results of a step's first few outputs, with their probability.
type partialOutcome struct {
	results []experience.Value
	p       float64
}

// foresee returns the outcomes of the situation, one output after another.
func (u *Unfolding) foresee() (outcomes []Outcome) {
	if u.joint.Table != nil {
		return u.lookUp()
	}
	prospects := []partialOutcome{{p: 1}}
	for j, tree := range u.joint.Trees {
		if slices.Contains(u.joint.Idle, j) {
			for i := range prospects {
				prospects[i].results = append(prospects[i].results, experience.Missing)
			}
			continue
		}
		earlier, heirs := u.of(hidden.Previous)[j], make([][]partialOutcome, len(prospects))
		for i, before := range prospects {
			copy(u.of(hidden.Result), before.results)
			u.compare()
			for v, share := range u.odds(tree.Decide(u.situation), earlier) {
				heirs[i] = append(heirs[i], partialOutcome{append(slices.Clip(before.results), v), before.p * share})
			}
		}
		if margin := u.joint.Margins[j]; margin != nil {
			fit(prospects, heirs, j, u.odds(margin.Decide(u.situation), earlier))
		}
		prospects = slices.Concat(heirs...)
		if u.size+len(prospects) > MaxOutcomes {
			u.size += len(prospects)
			return nil
		}
	}
	for _, whole := range prospects {
		copy(u.of(hidden.Result), whole.results)
		outcomes = u.update(outcomes, whole.p, nil)
	}
	return outcomes
}

// lookUp returns the outcomes that the joint's table has for the situation. An action that was never taken
// there is expected to change nothing, and to cost as much as any has.
func (u *Unfolding) lookUp() (outcomes []Outcome) {
	support := float64(u.tabled())
	for _, transition := range u.joint.Table.After(u.situation) {
		u.joint.Table.Results(transition, u.of(hidden.Result))
		outcomes = u.update(outcomes, float64(transition.N)/support, nil)
	}
	if outcomes != nil {
		return outcomes
	}
	copy(u.of(hidden.Result), u.of(hidden.Previous))
	u.size++
	stay := u.outcome(1, u.of(hidden.Hidden))
	stay.Reward = slices.Min(append(lists.Keep(u.rewards, numeric.Finite), 0))
	return []Outcome{stay}
}

// tabled returns the number of steps that the joint's table has for the situation.
func (u *Unfolding) tabled() (support int) {
	for _, transition := range u.joint.Table.After(u.situation) {
		support += transition.N
	}
	return support
}

// fit shifts probability among each prospect's heirs until the j-th result has the given odds, as nearly
// as it can: iterative proportional fitting. It drops the results that those odds rule out.
func fit(prospects []partialOutcome, heirs [][]partialOutcome, j int, odds iter.Seq2[experience.Value, float64]) {
	const rounds = 8
	want := map[experience.Value]float64{}
	for v, share := range odds {
		want[v] += share
	}
	for i, family := range heirs {
		if slices.ContainsFunc(family, func(h partialOutcome) bool { return want[h.results[j]] > 0 }) {
			heirs[i] = slices.DeleteFunc(family, func(h partialOutcome) bool { return want[h.results[j]] == 0 })
		}
	}
	have := map[experience.Value]float64{}
	for range rounds {
		clear(have)
		for _, family := range heirs {
			for _, h := range family {
				have[h.results[j]] += h.p
			}
		}
		for i, family := range heirs {
			total := 0.0
			for k := range family {
				if v := family[k].results[j]; want[v] > 0 {
					family[k].p *= want[v] / have[v]
				}
				total += family[k].p
			}
			for k := range family {
				family[k].p *= prospects[i].p / total
			}
		}
	}
}

// compare brings the situation's comparisons up to date.
func (u *Unfolding) compare() {
	first := len(u.situation) - len(u.joint.Comparisons)
	for i := range u.joint.Comparisons {
		if c := &u.joint.Comparisons[i]; u.read[first+i] {
			u.situation[first+i] = c.Of(u.situation[c.A], u.situation[c.B])
		}
	}
}

// update appends the outcomes that follow from all the results and the first elements' next values.
func (u *Unfolding) update(outcomes []Outcome, p float64, elements []experience.Value) []Outcome {
	k := len(elements)
	if k == len(u.model.Theory.Elements) {
		u.size++
		return append(outcomes, u.outcome(p, elements))
	}
	if u.joint.Myopic || !u.read[u.model.Theory.Feature(hidden.Hidden, k)] {
		return u.update(outcomes, p, append(elements, experience.Missing))
	}
	for v, share := range u.odds(u.model.Theory.Elements[k].Update.Decide(u.situation), u.of(hidden.Hidden)[k]) {
		if u.size <= MaxOutcomes {
			outcomes = u.update(outcomes, p*share, append(elements, v))
		}
	}
	return outcomes
}

// odds yields a decider's results with their probabilities. One that has met none expects no change.
func odds(decider *schema.Schema, earlier experience.Value) iter.Seq2[experience.Value, float64] {
	return func(yield func(experience.Value, float64) bool) {
		if decider.Support == 0 {
			yield(earlier, 1)
		}
		for v, n := range decider.Results(earlier) {
			if !yield(v, float64(n)/float64(decider.Support)) {
				return
			}
		}
	}
}
