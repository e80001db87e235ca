package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
)

// A ruleInspector finds values that training never showed, and results that break a rule.
//
// Each rule gathers suspicion, as in Page's cumulative sum: the log odds that it now fails half the time
// rather than as seldom as it did in training. A result is reported when those odds pass the inverse of
// the tolerance. So one wrong result is enough for a rule that is exact, and a noisy one takes a few.
type ruleInspector struct {
	tracker   *model.Tracker
	laws      *lawInspector // or nil
	rarity    *schema.Rarity
	tolerance float64
	alarming  float64 // bits of suspicion
	suspicion map[*schema.Schema]*suspicion
	open      []bool // by column: new values are normal

	lawful []bool // by output: it is left to the laws
	driven []bool // by output: an input bears on it

	busy         []int              // outputs that switched often in training
	stalls       map[string][]stall // by episode, then as busy
	knownSources map[string][]string

	muted, suspects []int
	inspection      *Inspection // or nil
}

type suspicion struct {
	bits         float64
	misses, uses int // since it arose
}

// odd is the rarity below which a result counts against its rule.
const odd = 0.05

// certainBits is the weight of a finding that leaves no doubt. A value never seen has one more.
const certainBits = 30

func newRuleInspector(m *model.Model, tolerance float64) *ruleInspector {
	r := &ruleInspector{
		tracker: m.Tracker(), rarity: schema.NewRarity(m.Theory.Trees()[:len(m.Theory.Outputs)]),
		tolerance: tolerance, alarming: -math.Log2(tolerance), suspicion: map[*schema.Schema]*suspicion{},
		stalls: map[string][]stall{}, knownSources: map[string][]string{}, suspects: []int{},
	}
	for j := range m.Layout.Outputs {
		r.lawful = append(r.lawful, m.Wording().PredictedByLaws(j))
		r.driven = append(r.driven, slices.Contains(m.Theory.BearingOn(j)[:len(m.Layout.Inputs)], true))
		if slices.ContainsFunc(m.Census.Columns[len(m.Layout.Inputs)+j].Stays, func(s experience.Stays) bool { return s.Limit() > 0 }) {
			r.busy = append(r.busy, j)
		}
	}
	r.watchLaws()
	for c, column := range m.Census.Columns {
		// Values seen once tell how often a new one comes, as Good and Turing showed. A single one tells no rate.
		r.open = append(r.open, !isTemplate(m, c) && !explain.Measured(m.Laws, c) && m.Data.Of(c) == nil && float64(column.Once-1) > 4*tolerance*float64(m.Steps))
	}
	return r
}

func (r *ruleInspector) watchLaws() {
	if r.tracker.Model.Laws != nil {
		r.laws = newLawInspector(r.tracker, 2*r.tolerance)
	}
}

// resample takes up any new rate of rows that a step announces, and reports whether there is one.
func (r *ruleInspector) resample(step experience.Step) bool {
	resampled := r.tracker.Resample(step)
	if resampled {
		r.watchLaws()
	}
	return resampled
}

func (r *ruleInspector) inspect(step experience.Step, report func(Finding)) {
	t := r.tracker
	t.Begin(step)
	if t.PassesOver(step) {
		return
	}
	outputs := t.See(step.Outputs)
	for c, v := range t.Values {
		if v == experience.Unseen && !r.open[c] && !t.Model.IsEmpty(c, model.Cell(step, c)) {
			report(r.unknown(step, c))
		}
	}
	for _, c := range r.muted {
		t.Values[c] = experience.Unseen
		t.Doubt(c)
		if t.Follower != nil {
			t.Follower.Set(c, math.NaN())
		}
	}
	if r.laws != nil {
		r.laws.inspect(step, report)
		if r.inspection != nil {
			r.inspection.Allowed = r.laws.watcher.Allowed(t.Follower, r.inspection.Allowed[:0])
		}
		for _, c := range r.laws.doubtful {
			t.Values[c] = experience.Unseen
		}
	}
	if r.laws != nil || r.muted != nil {
		t.Act()
	}
	r.watchStalls(step, outputs, report)
	r.suspects = r.suspects[:0]
	for j, v := range outputs {
		if !r.lawful[j] && (v == experience.Unseen || v != experience.Missing && r.judge(step, j, v, report)) {
			r.suspects = append(r.suspects, j)
		}
	}
	t.Advance(r.suspects)
}

// judge weighs an output's result, and reports whether it is odd.
func (r *ruleInspector) judge(step experience.Step, j int, v experience.Value, report func(Finding)) bool {
	if step.Gap {
		return false
	}
	verdict := r.tracker.Filter.Judge(j, v, r.rarity.Of)
	s := r.suspicion[verdict.Decider]
	if verdict.Rarity >= odd {
		if s != nil {
			s.bits, s.uses = s.bits-1, s.uses+1
			if s.bits <= 0 {
				delete(r.suspicion, verdict.Decider)
			}
		}
		return false
	}
	if s == nil {
		s = &suspicion{}
		r.suspicion[verdict.Decider] = s
	}
	surprise := min(-math.Log2(verdict.Rarity), max(certainBits, r.alarming+2))
	// A rule of chance gains a bit less, since its failures are spread over several odd results.
	gain := surprise - 1 - float64(numeric.Count(verdict.Decider.Chance))
	s.bits = min(s.bits+gain, r.alarming)
	s.misses = s.misses + 1
	s.uses = s.uses + 1
	if s.bits >= r.alarming {
		f := r.broken(step, j, verdict)
		f.Weight = min(surprise, certainBits)
		if gain < r.alarming {
			f.Rule += fmt.Sprintf(", broken %d times in its last %d uses", s.misses, s.uses)
		}
		report(f)
	}
	return true
}

func (r *ruleInspector) broken(step experience.Step, j int, verdict hidden.Verdict) Finding {
	m, rule := r.tracker.Model, r.tracker.Rules[verdict.Decider]
	vocabulary := m.Vocabularies[len(step.Inputs)+j]
	spell := func(v experience.Value) string {
		return cmp.Or(r.tracker.Spell(len(step.Inputs)+j, v), vocabulary.Symbol(v))
	}
	expected := spell(verdict.Expected)
	if verdict.Decider.Chance {
		var usual []string
		earlier := r.tracker.Filter.Last()[j]
		for v := range verdict.Decider.Results(earlier) {
			if symbol := spell(v); symbol != "" && r.rarity.Of(verdict.Decider, v, earlier) >= odd && !slices.Contains(usual, symbol) {
				usual = append(usual, symbol)
			}
		}
		expected = phrase.AnyOf(usual)
	}
	f := Finding{Line: step.Line, Column: m.Layout.Outputs[j], Expected: expected, Seen: step.Outputs[j], Rule: rule.String() + " " + rule.Evidence(), Reads: rule.Reads()}
	f.departure = departure{kind: wrong, detail: f.Seen + " against " + rule.String()}
	if m.Data.Of(len(step.Inputs)+j) != nil { // the same fault shows with other values each time
		f.detail = vocabulary.Symbol(r.tracker.Values[len(step.Inputs)+j]) + " against " + rule.String()
	}
	return f
}

// unknown words a value that a column never had in training.
func (r *ruleInspector) unknown(step experience.Step, c int) Finding {
	m := r.tracker.Model
	f := Finding{Line: step.Line, Column: m.Layout.Columns()[c], Expected: phrase.AnyOf(m.Vocabularies[c].Symbols()), Weight: certainBits + 1}
	f.Seen, f.sudden = model.Cell(step, c), true
	f.departure = departure{kind: newValue, detail: f.Seen}
	f.Rule = fmt.Sprintf("%s has only the values seen in training [%s]", phrase.Quote(f.Column), phrase.Plural(m.Steps, "step"))
	if isTemplate(m, c) {
		f.Expected = "a known template"
		f.Rule = fmt.Sprintf("each line has one of the %s seen in training [%s]", phrase.Plural(m.Vocabularies[c].Len(), "template"), phrase.Plural(m.Steps, "step"))
	}
	return f
}

// isTemplate reports whether a column holds those of a text log. A new one is a finding, however many training saw only once.
func isTemplate(m *model.Model, column int) bool {
	return m.Layout.Notation.Text != nil && m.Layout.Columns()[column] == experience.Event
}

func (r *ruleInspector) end(episode string, _ int, _ func(Finding)) {
	r.tracker.Forget(episode)
	delete(r.stalls, episode)
}

// shifted returns the name of the column whose reading has jumped in an episode and is still off, or "".
func (r *ruleInspector) shifted(episode string) string {
	t := r.tracker
	t.TurnTo(episode)
	if t.Follower != nil && t.Follower.Shifted() >= 0 {
		return t.Model.Wording().ColumnName(t.Follower.Shifted())
	}
	return ""
}

func (r *ruleInspector) caveats() (caveats []string) {
	m := r.tracker.Model
	var open, noisy []string
	for c, name := range m.Layout.Columns() {
		if r.open[c] {
			open = append(open, phrase.Quote(name))
		}
	}
	for j, o := range m.Theory.Outputs {
		if !m.Wording().PredictedByLaws(j) && r.mostlyNoisy(o.Tree) {
			noisy = append(noisy, phrase.Quote(m.Layout.Outputs[j]))
		}
	}
	if open != nil {
		caveats = append(caveats, "a new value of "+phrase.AnyOf(open)+" is not reported, since training kept meeting new ones")
	}
	if noisy != nil {
		caveats = append(caveats, "a lone wrong value of "+phrase.AnyOf(noisy)+" is seldom reported, since training had some too")
	}
	return caveats
}

// mostlyNoisy reports whether, at most of the steps for which a tree has a sure rule, one exception would pass.
func (r *ruleInspector) mostlyNoisy(tree *schema.Schema) bool {
	lead := 0
	for _, d := range tree.Deciders(nil) {
		if d.Chance {
			continue
		} else if -math.Log2(r.rarity.OfException(d))-1 < r.alarming {
			lead += d.Support
		} else {
			lead -= d.Support
		}
	}
	return lead > 0
}
