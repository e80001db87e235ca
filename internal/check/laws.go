package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/internal/tree"
	"github.com/piaget/piaget/rule"
)

// A lawInspector finds measurements outside their envelopes, and statuses that go against their controls.
type lawInspector struct {
	tracker      *model.Tracker
	wording      explain.Wording
	watcher      *measure.Watcher
	envelopes    map[envelopeKey]string
	knownSources map[sourcesKey][]string
	sequences    map[int]rule.StepSequence // by column
	// doubtful lists the columns of the latest step that no rule should go by.
	doubtful []int
}

type envelopeKey struct {
	relation *measure.Relation
	limits   measure.Span
}

func newLawInspector(t *model.Tracker, falseAlarms float64) *lawInspector {
	l := &lawInspector{tracker: t, wording: t.Model.Wording(), watcher: t.Model.Laws.Watch(falseAlarms), envelopes: map[envelopeKey]string{}, knownSources: map[sourcesKey][]string{}}
	l.sequences = map[int]rule.StepSequence{}
	for _, q := range t.Model.Laws.Sequences {
		l.sequences[q.Column] = l.wording.Sequence(&q)
	}
	return l
}

// envelope words a breach's relation, with the limits that it was held to.
func (l *lawInspector) envelope(b measure.Breach) string {
	key := envelopeKey{b.Relation, b.Limits}
	if text, ok := l.envelopes[key]; ok {
		return text
	}
	for _, law := range l.tracker.Model.Laws.Invariants {
		if law.Column != b.Subject {
			continue
		}
		for tests, r := range tree.Leaves(law.Tree) {
			if r == b.Relation {
				rule := l.wording.Envelope(law.Column, tests, r, b.Limits)
				l.envelopes[key] = rule.String() + " " + rule.Evidence()
			}
		}
	}
	return l.envelopes[key]
}

// inspect looks at a step before the tracker moves on.
func (l *lawInspector) inspect(step experience.Step, report func(Finding)) {
	m, f := l.tracker.Model, l.tracker.Follower
	l.doubtful = l.doubtful[:0]
	for c := range m.Vocabularies {
		if symbol := model.Cell(step, c); math.IsNaN(f.Value(c)) && explain.Measured(m.Laws, c) && !m.IsEmpty(c, symbol) {
			name := l.wording.ColumnName(c)
			report(Finding{Line: step.Line, Column: name, Expected: "a number", Seen: symbol, Rule: phrase.Quote(name) + " is a measurement", Weight: certainBits, sudden: true, departure: departure{kind: newValue, detail: symbol}})
		}
	}
	l.inspectSequences(step, report)
	shifted := f.Shifted()
	for i, b := range l.watcher.Check(f, step.Line) {
		finding := Finding{
			Line: step.Line, Column: l.wording.ColumnName(b.Column), Seen: model.Cell(step, b.Column), Weight: min(b.Surprise/math.Ln2, certainBits) - float64(i),
			sources: l.sources(b),
			sudden:  b.Sudden || b.Fault == measure.Stuck, awaited: b.Switch != nil || b.Back, weak: !b.Certain, averaged: b.Drift != 0,
		}
		finding.Expected, finding.Rule = l.words(b, explain.ParseNumber(finding.Seen))
		finding.Reads, finding.departure = finding.sources, l.departure(b, finding)
		if shifted >= 0 { // what is found while a reading is off most likely follows from that
			finding.Weight /= 4
		}
		if b.Fault == measure.Stuck { // it outranks what it upset before it was noticed
			finding.Line, finding.Time = b.Line, b.Time
			finding.Weight = certainBits + 1
		}
		if b.Drift != 0 {
			finding.since, finding.sinceTime = b.Line, b.Time
		}
		report(finding)
		l.doubtful = append(l.doubtful, b.Column)
	}
	for c := range m.Vocabularies {
		if l.watcher.Borderline(f, c) {
			l.doubtful = append(l.doubtful, c)
		}
	}
}

// departure tells what a breach shows, given its finding.
func (l *lawInspector) departure(b measure.Breach, finding Finding) departure {
	switch {
	case b.Fault == measure.Stuck:
		return departure{kind: stuck, detail: finding.Seen}
	case b.Relation == nil:
		d := departure{kind: map[measure.Fault]string{measure.Overdue: overdue, measure.TooSoon: tooSoon}[b.Fault]}
		if b.Subject == b.Column {
			d.detail = finding.Seen
		}
		return d
	}
	d := departure{kind: tooLow, off: cmp.Or(b.Drift, b.Error)}
	if d.off > 0 {
		d.kind = tooHigh
	}
	d.ofChange = slices.ContainsFunc(b.Relation.Terms, func(t regress.Term) bool { return t.Carries(b.Column) })
	if d.ofChange {
		d.change = explain.ParseNumber(finding.Seen) - b.Error - l.tracker.Follower.Last(b.Column)
	}
	for _, g := range b.Relation.Features() {
		if g.Column != b.Column {
			d.others = lists.Including(d.others, l.wording.ColumnName(g.Column))
		}
	}
	if len(b.Relation.Terms) > 0 {
		d.detail = strings.Join(finding.sources, ", ")
	}
	return d
}

// sources names the columns in which a fault may have led to a breach.
func (l *lawInspector) sources(b measure.Breach) []string {
	key := sourcesKey{b.Column, b.Relation, b.Switch}
	if _, ok := l.knownSources[key]; !ok {
		names := []string{}
		for _, c := range l.watcher.Sources(b) {
			names = append(names, l.wording.ColumnName(c))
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
	w := l.wording
	name := phrase.Quote(w.ColumnName(b.Column))
	if b.Fault == measure.Stuck {
		return "a new reading", fmt.Sprintf("%s reads the same for at most %s", name, phrase.Plural(b.Longest, "row"))
	}
	expected = w.Expected(b.Column, b.Expected, seen)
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
	sw := w.Switches(b.Subject, b.Switch)[b.Cause]
	if b.Subject != b.Column {
		name += " shows " + phrase.Quote(w.ColumnName(b.Subject)) + ", which"
	}
	return expected, fmt.Sprintf("%s %s %s", name, sw.Text, sw.Evidence())
}
