package piaget

// Two models follow the steps that either remembers, and each row is filed under the two rules that applied.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
)

// A hearing gathers the evidence on two models. Side 0 is the earlier model, or its log.
type hearing struct {
	parties [2]*party
	columns []string // of either
	outputs []sharedOutput

	cases  map[situation]*dispute
	docket []*dispute // the same, in the order met
	notes  []string
	// recalibrated holds the measurements whose offset or gain has been told.
	recalibrated map[string]bool
}

// A party is a model that follows rows of the hearing's columns.
type party struct {
	*Tracker
	places   []int // of its own columns among the hearing's
	step     Step
	symbols  []string
	suspects []int
	records  map[any]*testimony // of its switches and its invariants of episodes
	overdue  map[*measure.Switch]bool
	summary  summary
	related  []*relatedReading
	tallies  []ending.Tally // of the episode in hand, by output
	whole    bool           // it was seen from its start
}

// A sharedOutput has a number in each model.
type sharedOutput struct {
	name    string
	place   int
	numbers [2]int
}

// A situation is the rules by which the models predict an output, and whether they expect the same.
type situation struct {
	output int
	rules  [2]*Rule
	agree  bool
}

// A dispute is what the logs show in a situation.
type dispute struct {
	situation
	testimony
	bits     float64
	expected [2]string // at the end of the lead
	lead     []Step    // the shortest remembered start of an episode that ends in it
	leadSide int
}

func newHearing(before, after *Model) *hearing {
	h := &hearing{cases: map[situation]*dispute{}, recalibrated: map[string]bool{}}
	for side, m := range [...]*Model{before, after} {
		p := &party{Tracker: m.Tracker(), records: map[any]*testimony{}, overdue: map[*measure.Switch]bool{}}
		p.summary = m.summary()
		p.related = relatedReadings(m)
		for _, name := range m.layout.Columns() {
			place := lists.IndexFold(h.columns, name)
			if place < 0 {
				place, h.columns = len(h.columns), append(h.columns, name)
			}
			p.places = append(p.places, place)
		}
		h.parties[side] = p
	}
	for j, name := range before.layout.Outputs {
		if other := after.output(name); other >= 0 {
			h.outputs = append(h.outputs, sharedOutput{name, len(before.layout.Inputs) + j, [2]int{j, other}})
		}
	}
	return h
}

// row spreads one of a party's steps over the hearing's columns.
func (h *hearing) row(p *party, step Step) []string {
	row := make([]string, len(h.columns))
	for i, symbol := range step.Inputs {
		row[p.places[i]] = symbol
	}
	for j, symbol := range step.Outputs {
		row[p.places[len(step.Inputs)+j]] = symbol
	}
	return row
}

// own is the inverse of row. The next call reuses the slices.
func (p *party) own(row []string) (inputs, outputs []string) {
	p.symbols = slices.Grow(p.symbols[:0], len(p.places))
	symbols := p.symbols[:len(p.places)]
	for c, place := range p.places {
		symbols[c] = p.respelt(c, row[place])
	}
	return symbols[:len(p.model.layout.Inputs)], symbols[len(p.model.layout.Inputs):]
}

// respelt returns a controlled status's on or off as the party's own log spelt it.
func (p *party) respelt(c int, symbol string) string {
	if p.model.laws == nil || p.model.laws.Control(c) == nil {
		return symbol
	}
	if meaning := onOrOff(symbol); meaning != "" {
		for _, own := range p.model.vocabularies[c].Symbols() {
			if onOrOff(own) == meaning {
				return own
			}
		}
	}
	return symbol
}

// longestLead is the most remembered steps that are offered as a sequence.
const longestLead = 1 << 10

func (h *hearing) replay() {
	for side, source := range h.parties {
		var lead []Step
		for step := range source.model.Remembered() {
			row := h.row(source, step)
			for _, p := range h.parties {
				p.begin(step, row)
			}
			if len(lead) <= longestLead {
				lead = append(lead, step)
			}
			atOdds := h.atOdds()
			for i, o := range h.outputs {
				if seen := row[o.place]; seen != "" && !step.Gap && !(atOdds && h.parties[0].predictions[o.numbers[0]].Measured) {
					h.file(side, i, seen, lead)
				}
			}
			for _, p := range h.parties {
				p.finish(side)
			}
			if step.Last {
				lead = nil
			}
		}
	}
}

// atOdds reports whether the models' controls expect different statuses at the row in hand. Their
// measurements then differ as a mere effect of that.
func (h *hearing) atOdds() bool {
	return slices.ContainsFunc(h.outputs, func(o sharedOutput) bool {
		before, after := h.parties[0], h.parties[1]
		return before.laws != nil && before.laws.lawful(o.numbers[0]) && before.predictions[o.numbers[0]].Value != before.respelt(o.place, after.predictions[o.numbers[1]].Value)
	})
}

// begin predicts a row.
func (p *party) begin(step Step, row []string) {
	p.step = Step{Gap: step.Gap, Last: step.Last}
	if p.step.Inputs, p.step.Outputs = p.own(row); step.Gap {
		p.Skip("")
	}
	p.Predict("", p.step.Inputs...) // the step has the model's own shape
}

// finish moves on. After a broken rule it is wary, so that what follows from one difference is not taken for more.
func (p *party) finish(side int) {
	p.suspects = p.suspects[:0]
	for j, prediction := range p.predictions {
		if seen := p.step.Outputs[j]; seen != "" && seen != prediction.Value && p.sure(j) {
			p.suspects = append(p.suspects, j)
		}
	}
	p.hearEndings(side)
	if p.laws != nil {
		p.hearSwitches(side)
	}
	if _, outputs := p.read(p.step); len(p.suspects) > 0 {
		p.tracker.AdvanceWarily(outputs, p.suspects)
	} else {
		p.advance(outputs)
	}
	if p.step.Last {
		p.forget("")
	}
}

// sure reports whether a rule that leaves nothing to chance plainly applies to an output.
func (p *party) sure(j int) bool {
	rule := p.predictions[j].Rule
	return rule != nil && !p.model.wording().lawful(j) && rule.Expect[0].Chance == nil && p.tracker.Settled(j)
}

// file adds a result from one side's log to the evidence on its situation.
func (h *hearing) file(side, output int, seen string, lead []Step) {
	var predictions [2]*Prediction
	s := situation{output: output}
	for i, p := range h.parties {
		j := h.outputs[output].numbers[i]
		predictions[i], s.rules[i] = &p.predictions[j], p.predictions[j].Rule
		if s.rules[i] == nil || !predictions[i].Measured && (p.model.wording().lawful(j) || !p.tracker.Settled(j) && !p.model.theory.Chancy()) {
			return
		}
	}
	result, ok := symbolResult(predictions, seen), predictions[0].Measured == predictions[1].Measured
	if s.agree = predictions[0].Value == predictions[1].Value; ok && predictions[0].Measured {
		result, ok = nearerResult(predictions, parseNumber(seen))
		s.agree = false
	}
	if !ok {
		return
	}
	d := h.cases[s]
	if d == nil {
		d = &dispute{situation: s}
		h.cases[s], h.docket = d, append(h.docket, d)
	}
	if d.add(side, result); !lead[0].Gap && len(lead) <= longestLead && (d.lead == nil || len(lead) < len(d.lead)) {
		d.lead, d.leadSide, d.expected = lead, side, [2]string{predictions[0].Value, predictions[1].Value}
	}
}

// A result is how a row came out: as either model expected, or else as some symbol.
type result struct {
	foreseen [2]bool
	symbol   string
}

func symbolResult(predictions [2]*Prediction, seen string) result {
	r := result{foreseen: [2]bool{seen == predictions[0].Value, seen == predictions[1].Value}}
	relative := func(p *Prediction) bool {
		e := p.Rule.Expect[0]
		return e.Value == "" && (e.Chance == nil || e.Chance[0].Value == "")
	}
	if r.foreseen == [2]bool{} && !slices.ContainsFunc(predictions[:], relative) {
		r.symbol = seen
	}
	return r
}

// nearerResult says which model came nearer to a measurement, unless their estimates are too close to matter.
func nearerResult(predictions [2]*Prediction, seen float64) (result, bool) {
	a, b := predictions[0], predictions[1]
	first := math.Abs(seen-a.Estimate) < math.Abs(seen-b.Estimate)
	spread := min(a.High-a.Low, b.High-b.Low) / 4 // a standard deviation
	return result{foreseen: [2]bool{first, !first}}, !math.IsNaN(seen) && math.Abs(a.Estimate-b.Estimate) > spread
}
