package diff

// Switches and invariants of episodes are claims that one model makes. Each is tried on both logs.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/phrase"
)

// record notes whether one of the party's claims held at a trial in one side's log.
func (p *contender) record(claim any, side int, held bool) {
	p.recordOf(claim).add(side, result{foreseen: [2]bool{held, held}})
}

func (p *contender) recordOf(claim any) *resultCounts {
	if p.records[claim] == nil {
		p.records[claim] = &resultCounts{}
	}
	return p.records[claim]
}

// refuted returns the bits by which a party's claim fails more often in the other's log, or 0 if that is in doubt.
func (h *crossEvaluation) refuted(side int, claim any) float64 {
	t := h.parties[side].records[claim]
	if t == nil {
		return 0
	}
	saved, _ := t.weigh()
	if t.share(side, side)-t.share(1-side, side) < leastDistance || saved < convincingBits+mdl.Choice(len(h.parties[side].records)) {
		return 0
	}
	return saved
}

// hearSwitches tries the controls on the step in hand. A switch is on trial when it happens or first
// falls due, so that a long delay counts once.
func (p *contender) hearSwitches(side int) {
	f := p.Follower
	for sw, timing := range f.Timings {
		if timing != measure.Idle && !p.overdue[sw] {
			p.record(sw, side, timing == measure.OnTime)
		}
		p.overdue[sw] = timing == measure.Late
	}
	p.noteResiduals(side, f)
}

// switchDifferences words the switches that a test finds to differ. It is given each model's, or nil.
func (h *crossEvaluation) switchDifferences(differ func([2]*measure.Switch) (saved float64, ok bool)) (differences []Difference) {
	type key struct{ column, from, to string }
	type pair struct {
		switches [2]*measure.Switch
		texts    [2]string
	}
	var keys []key
	pairs := map[key]*pair{}
	for side, p := range h.parties {
		if p.Follower == nil {
			continue
		}
		for _, c := range p.Model.Laws.Controls {
			if c.Column < len(p.places) && !slices.Contains(h.parties[1-side].places, p.places[c.Column]) {
				continue
			}
			for i := range c.Switches {
				transitions, name := p.Model.Wording().Switches(c.Column, &c.Switches[i]), p.Model.Wording().ColumnName(c.Column)
				plain := func(value string) string { return cmp.Or(explain.OnOrOff(value), value) }
				k := key{name, plain(transitions[0].From), plain(transitions[0].To)}
				if pairs[k] == nil {
					keys = append(keys, k)
					pairs[k] = &pair{texts: [2]string{noSuchRule, noSuchRule}}
				}
				var causes []string
				for _, transition := range transitions {
					causes = append(causes, transition.Text)
				}
				pairs[k].switches[side] = &c.Switches[i]
				pairs[k].texts[side] = strings.Join(causes, "; ")
			}
		}
	}
	for _, k := range keys {
		texts := pairs[k].texts
		if saved, ok := differ(pairs[k].switches); ok && texts[0] != texts[1] {
			differences = append(differences, Difference{Column: k.column, Before: texts[0], After: texts[1], Bits: saved})
		}
	}
	return differences
}

// refutedSwitch reports whether either model's causes of a switch do not hold in the other's log.
func (h *crossEvaluation) refutedSwitch(switches [2]*measure.Switch) (saved float64, ok bool) {
	saved = max(h.refuted(0, switches[0]), h.refuted(1, switches[1]))
	return saved, saved > 0
}

const noSuchRule = "(no such rule)"

// hearEndings counts the events of the step in hand, and tries the invariants at an episode's end.
func (p *contender) hearEndings(side int) {
	if len(p.Model.Endings) == 0 {
		return
	}
	if p.tallies == nil {
		p.tallies, p.whole = make([]ending.Tally, len(p.step.Outputs)), !p.step.Gap
	}
	for j, symbol := range p.step.Outputs {
		p.tallies[j].Add(p.Model.Vocabularies[len(p.step.Inputs)+j].Value(symbol))
	}
	if !p.step.Last {
		return
	}
	for i, v := range p.Model.Endings {
		if p.whole {
			p.record(&p.Model.Endings[i], side, !v.Broken(&p.tallies[v.Output]))
		}
	}
	p.tallies = nil
}

// endingDifferences words the invariants of episodes that do not hold in the other log.
func (h *crossEvaluation) endingDifferences() (differences []Difference) {
	for side, p := range h.parties {
		for i, v := range p.Model.Endings {
			shared := slices.ContainsFunc(h.outputs, func(o sharedOutput) bool { return o.numbers[side] == v.Output })
			if saved := h.refuted(side, &p.Model.Endings[i]); saved > 0 && shared {
				invariant := p.Model.Wording().Invariant(v)
				var texts [2]string
				texts[side] = invariant.Claim
				texts[1-side] = "not so in " + phrase.Percent(1-p.records[&p.Model.Endings[i]].share(1-side, side)) + " of episodes"
				differences = append(differences, Difference{Column: invariant.Column, Before: texts[0], After: texts[1], Bits: saved})
			}
		}
	}
	return differences
}
