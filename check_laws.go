package piaget

import (
	"fmt"
	"math"

	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
)

// A lawInspector finds measurements outside their envelopes, and statuses that go against their controls.
type lawInspector struct {
	tracker      *Tracker
	watcher      *measure.Watcher
	envelopes    map[envelopeKey]string
	knownSources map[sourcesKey][]string
	// doubtful lists the columns of the latest step that no rule should go by.
	doubtful []int
}

type envelopeKey struct {
	relation *measure.Relation
	limits   measure.Span
}

func newLawInspector(t *Tracker, falseAlarms float64) *lawInspector {
	return &lawInspector{tracker: t, watcher: t.model.laws.Watch(falseAlarms), envelopes: map[envelopeKey]string{}, knownSources: map[sourcesKey][]string{}}
}

// envelope words a breach's relation, with the limits that it was held to.
func (l *lawInspector) envelope(b measure.Breach) string {
	key := envelopeKey{b.Relation, b.Limits}
	if text, ok := l.envelopes[key]; ok {
		return text
	}
	for _, law := range l.tracker.model.laws.Invariants {
		if law.Column != b.Subject {
			continue
		}
		for tests, r := range law.Tree.Leaves {
			if r == b.Relation {
				rule := l.tracker.laws.envelope(law.Column, tests, r, b.Limits)
				l.envelopes[key] = rule.String() + " " + rule.evidence()
			}
		}
	}
	return l.envelopes[key]
}

// inspect looks at a step before the tracker moves on.
func (l *lawInspector) inspect(step Step, report func(Finding)) {
	laws, m := l.tracker.laws, l.tracker.model
	f := laws.see(step, l.tracker.tracker)
	l.doubtful = l.doubtful[:0]
	for c := range m.vocabularies {
		if symbol := cell(step, c); math.IsNaN(f.Value(c)) && measured(laws.laws, c) && !m.isEmpty(c, symbol) {
			name := laws.columnName(c)
			report(Finding{Line: step.Line, Column: name, Expected: "a number", Seen: symbol, Rule: quote(name) + " is a measurement", Weight: certainBits, sudden: true})
		}
	}
	shifted := f.Shifted()
	for i, b := range l.watcher.Check(f, step.Line) {
		finding := Finding{
			Line: step.Line, Column: laws.columnName(b.Column), Seen: cell(step, b.Column), Weight: min(b.Surprise/math.Ln2, certainBits) - float64(i),
			sources: l.sources(b),
			sudden:  b.Sudden || b.Fault == measure.Stuck, awaited: b.Switch != nil || b.Back, weak: !b.Certain, averaged: b.Drift != 0,
		}
		finding.Expected, finding.Rule = l.words(b, parseNumber(finding.Seen))
		if shifted >= 0 { // what is found while a reading is off most likely follows from that
			finding.Weight /= 4
		}
		if b.Fault == measure.Stuck { // it outranks what it upset before it was noticed
			finding.Line, finding.Weight = b.Line, certainBits+1
		}
		report(finding)
		l.doubtful = append(l.doubtful, b.Column)
	}
	for c := range m.vocabularies {
		if l.watcher.Borderline(f, c) {
			l.doubtful = append(l.doubtful, c)
		}
	}
	f.Advance()
}

// sources names the columns in which a fault may have led to a breach.
func (l *lawInspector) sources(b measure.Breach) []string {
	key := sourcesKey{b.Column, b.Relation, b.Switch}
	if _, ok := l.knownSources[key]; !ok {
		names := []string{}
		for _, c := range l.watcher.Sources(b) {
			names = append(names, l.tracker.laws.columnName(c))
		}
		l.knownSources[key] = names
	}
	return l.knownSources[key]
}

type sourcesKey struct {
	column   int
	relation *measure.Relation
	sw       *measure.Switch
}

// words returns what a breach's law expected, and the law.
func (l *lawInspector) words(b measure.Breach, seen float64) (expected, rule string) {
	w := l.tracker.laws.wording
	name := quote(w.columnName(b.Column))
	if b.Fault == measure.Stuck {
		return "a new reading", fmt.Sprintf("%s reads the same for at most %s", name, plural(b.Longest, "row"))
	}
	expected = w.expected(b.Column, b.Expected, seen)
	switch {
	case b.Drift < 0:
		return expected + " on average", l.envelope(b) + " on average, but it keeps running low"
	case b.Drift > 0:
		return expected + " on average", l.envelope(b) + " on average, but it keeps running high"
	case b.Rounded:
		return expected, l.envelope(b) + ", with room for this log's rounding"
	case b.Relation != nil && b.Tightened:
		return expected, l.envelope(b) + ", by the tighter limit for a fault under way"
	case b.Relation != nil:
		return expected, l.envelope(b)
	}
	sw := w.switches(b.Subject, b.Switch)[b.Cause]
	if b.Subject != b.Column {
		name += " shows " + quote(w.columnName(b.Subject)) + ", which"
	}
	return expected, fmt.Sprintf("%s %s %s", name, sw.Text, sw.Evidence())
}

// expected words the values that a column should have held, with enough digits to leave out the one seen.
func (w wording) expected(column int, s measure.Span, seen float64) string {
	step := (s.High - s.Low) / 20
	switch {
	case math.IsNaN(step):
		return "another course"
	case step == 0:
		return w.spell(column, s.Low)
	}
	for (seen < s.Low || seen > s.High) && seen >= measure.Round(s.Low, step) && seen <= measure.Round(s.High, step) {
		step /= 10
	}
	return numeric.Spell(measure.Round(s.Low, step)) + " to " + numeric.Spell(measure.Round(s.High, step))
}
