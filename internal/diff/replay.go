package diff

// Two models follow the steps that either remembers, and each row is filed under the two rules that applied.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/rule"
)

// A crossEvaluation gathers the evidence on two models. Side 0 is the earlier model, or its log.
type crossEvaluation struct {
	parties [2]*contender
	columns []string // of either
	outputs []sharedOutput

	cases  map[situation]*dispute
	docket []*dispute // the same, in the order met
	notes  []string
	// retuned are the columns of the loops and the sequences whose differences have been told.
	retuned []string
	// recalibrated holds the measurements whose offset or gain has been told.
	recalibrated map[string]bool
}

// A contender is a model that follows rows of the hearing's columns.
type contender struct {
	*model.Tracker
	places   []int  // of its own columns among the hearing's
	statuses []bool // by own column: a control governs it
	step     experience.Step
	symbols  []string
	records  map[any]*resultCounts // of its switches and its invariants of episodes
	overdue  map[*measure.Switch]bool
	summary  model.Summary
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
	rules  [2]*rule.Rule
	agree  bool
}

// A dispute is what the logs show in a situation.
type dispute struct {
	situation
	resultCounts
	bits     float64
	expected [2]string         // at the end of the lead
	lead     []experience.Step // the shortest remembered start of an episode that ends in it
	leadSide int
}

func newCrossEvaluation(before, after *model.Model) *crossEvaluation {
	h := &crossEvaluation{cases: map[situation]*dispute{}, recalibrated: map[string]bool{}}
	for side, m := range [...]*model.Model{before, after} {
		p := &contender{Tracker: m.Tracker(), summary: m.Summary(), related: relatedReadings(m)}
		for c, name := range m.Layout.Columns() {
			p.statuses = append(p.statuses, m.Laws != nil && m.Laws.Control(c) != nil)
			place := lists.IndexFold(h.columns, name)
			if place < 0 {
				place, h.columns = len(h.columns), append(h.columns, name)
			}
			p.places = append(p.places, place)
		}
		h.parties[side] = p
	}
	for j, name := range before.Layout.Outputs {
		if other := after.Output(name); other >= 0 {
			h.outputs = append(h.outputs, sharedOutput{name, len(before.Layout.Inputs) + j, [2]int{j, other}})
		}
	}
	return h
}

// row spreads one of a party's steps over the hearing's columns.
func (h *crossEvaluation) row(p *contender, step experience.Step) []string {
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
func (p *contender) own(row []string) (inputs, outputs []string) {
	p.symbols = slices.Grow(p.symbols[:0], len(p.places))
	symbols := p.symbols[:len(p.places)]
	for c, place := range p.places {
		symbols[c] = p.respelt(c, row[place])
	}
	return symbols[:len(p.Model.Layout.Inputs)], symbols[len(p.Model.Layout.Inputs):]
}

// respelt returns a controlled status's on or off as the party's own log spelt it.
func (p *contender) respelt(c int, symbol string) string {
	if !p.statuses[c] {
		return symbol
	}
	if meaning := explain.OnOrOff(symbol); meaning != "" {
		for _, own := range p.Model.Vocabularies[c].Symbols() {
			if explain.OnOrOff(own) == meaning {
				return own
			}
		}
	}
	return symbol
}

// longestLead is the most remembered steps that are offered as a sequence.
const longestLead = 1 << 10

// replay has both models follow both logs, the two logs side by side.
func (h *crossEvaluation) replay() {
	evidence := par.Map(len(h.parties), func(side int) *crossEvaluation {
		apart := h.fresh()
		apart.follow(side)
		return apart
	})
	for _, p := range h.parties {
		p.records = map[any]*resultCounts{}
	}
	for _, apart := range evidence {
		h.merge(apart)
	}
}

// fresh returns a cross-evaluation of the same models that has no evidence yet. It shares only the
// related readings, whose residuals are kept by log.
func (h *crossEvaluation) fresh() *crossEvaluation {
	fresh := &crossEvaluation{columns: h.columns, outputs: h.outputs, cases: map[situation]*dispute{}}
	for side, p := range h.parties {
		fresh.parties[side] = &contender{
			Tracker: p.Fresh(), places: p.places, statuses: p.statuses, related: p.related,
			records: map[any]*resultCounts{}, overdue: map[*measure.Switch]bool{},
		}
	}
	return fresh
}

// merge adds the evidence of another cross-evaluation of the same models.
func (h *crossEvaluation) merge(other *crossEvaluation) {
	for _, more := range other.docket {
		d := h.dispute(more.situation)
		d.merge(&more.resultCounts)
		if more.lead != nil && (d.lead == nil || len(more.lead) < len(d.lead)) {
			d.lead = more.lead
			d.leadSide = more.leadSide
			d.expected = more.expected
		}
	}
	for side, p := range h.parties {
		for claim, more := range other.parties[side].records {
			p.recordOf(claim).merge(more)
		}
	}
}

// dispute returns that of a situation, which is new if the situation is.
func (h *crossEvaluation) dispute(s situation) *dispute {
	d := h.cases[s]
	if d == nil {
		d = &dispute{situation: s}
		h.cases[s] = d
		h.docket = append(h.docket, d)
	}
	return d
}

// follow has both models follow one side's log.
func (h *crossEvaluation) follow(side int) {
	source := h.parties[side]
	for _, p := range h.parties {
		for _, r := range p.related {
			r.residuals[side] = make([]float64, 0, source.Model.RememberedRows())
		}
	}
	var lead []experience.Step
	for step := range source.Model.Remembered() {
		row := h.row(source, step)
		for _, p := range h.parties {
			p.begin(step, row)
		}
		if len(lead) <= longestLead {
			lead = append(lead, step)
		}
		atOdds := h.atOdds()
		for i, o := range h.outputs {
			if seen := row[o.place]; seen != "" && !step.Gap && !(atOdds && h.parties[0].Predictions[o.numbers[0]].Measured) {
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

// atOdds reports whether the models' controls expect different statuses at the row in hand. Their
// measurements then differ as a mere effect of that.
func (h *crossEvaluation) atOdds() bool {
	return slices.ContainsFunc(h.outputs, func(o sharedOutput) bool {
		before, after := h.parties[0], h.parties[1]
		return before.statuses[o.place] && before.Predictions[o.numbers[0]].Value != before.respelt(o.place, after.Predictions[o.numbers[1]].Value)
	})
}

// begin predicts a row.
func (p *contender) begin(step experience.Step, row []string) {
	p.step = experience.Step{Gap: step.Gap, Last: step.Last, Time: step.Time}
	p.step.Inputs, p.step.Outputs = p.own(row)
	p.Predict(p.step) // the step has the model's own shape
}

// finish moves on. After a broken rule it is wary, so that what follows from one difference is not taken for more.
func (p *contender) finish(side int) {
	var suspects []int
	for j, prediction := range p.Predictions {
		if seen := p.step.Outputs[j]; seen != "" && seen != prediction.Value && p.sure(j) {
			suspects = append(suspects, j)
		}
	}
	p.See(p.step.Outputs)
	p.hearEndings(side)
	if p.Follower != nil {
		p.hearSwitches(side)
	}
	p.Advance(suspects)
	if p.step.Last {
		p.Forget("")
	}
}

// byLaws reports whether it is the laws that predicted an output.
func (p *contender) byLaws(j int) bool {
	return p.Predictions[j].Measured || p.statuses[len(p.Model.Layout.Inputs)+j]
}

// sure reports whether a rule that leaves nothing to chance plainly applies to an output.
func (p *contender) sure(j int) bool {
	rule := p.Predictions[j].Rule
	return rule != nil && !p.byLaws(j) && rule.Expect[0].Chance == nil && p.Filter.Settled(j)
}

// file adds a result from one side's log to the evidence on its situation.
func (h *crossEvaluation) file(side, output int, seen string, lead []experience.Step) {
	var predictions [2]*model.Prediction
	s := situation{output: output}
	for i, p := range h.parties {
		j := h.outputs[output].numbers[i]
		predictions[i], s.rules[i] = &p.Predictions[j], p.Predictions[j].Rule
		if s.rules[i] == nil || !predictions[i].Measured && (p.byLaws(j) || !p.Filter.Settled(j) && !p.Model.Theory.Chancy()) {
			return
		}
	}
	result, ok := symbolResult(predictions, seen), predictions[0].Measured == predictions[1].Measured
	s.agree = predictions[0].Value == predictions[1].Value
	if ok && predictions[0].Measured {
		result, ok = nearerResult(predictions, explain.ParseNumber(seen))
		s.agree = false
	}
	if !ok {
		return
	}
	d := h.dispute(s)
	d.add(side, result)
	if !lead[0].Gap && len(lead) <= longestLead && (d.lead == nil || len(lead) < len(d.lead)) {
		d.lead = lead
		d.leadSide = side
		d.expected = [2]string{predictions[0].Value, predictions[1].Value}
	}
}

// A result is how a row came out: as either model expected, or else as some symbol.
type result struct {
	foreseen [2]bool
	symbol   string
}

func symbolResult(predictions [2]*model.Prediction, seen string) result {
	r := result{foreseen: [2]bool{seen == predictions[0].Value, seen == predictions[1].Value}}
	relative := func(p *model.Prediction) bool {
		e := p.Rule.Expect[0]
		return e.Value == "" && (e.Chance == nil || e.Chance[0].Value == "")
	}
	if r.foreseen == [2]bool{} && !slices.ContainsFunc(predictions[:], relative) {
		r.symbol = seen
	}
	return r
}

// nearerResult says which model came nearer to a measurement, unless their estimates are too close to matter.
func nearerResult(predictions [2]*model.Prediction, seen float64) (result, bool) {
	a, b := predictions[0], predictions[1]
	first := math.Abs(seen-a.Estimate) < math.Abs(seen-b.Estimate)
	spread := min(a.High-a.Low, b.High-b.Low) / 4 // a standard deviation
	return result{foreseen: [2]bool{first, !first}}, !math.IsNaN(seen) && math.Abs(a.Estimate-b.Estimate) > spread
}
