package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
)

// A missingInspector finds lost rows and empty cells, beyond what training had. No rule can be checked
// there, so to pass over them would be a false all-clear.
type missingInspector struct {
	model    *model.Model
	columns  []string
	optional []bool           // by column: a log need not have it
	absent   []bool           // by column: it was constant in training, and this log has shown no value
	unfitted []int            // by column: the rows for which a sensor that training saw fitted may yet be absent
	shape    experience.Shape // of the log
	alarming float64          // bits of suspicion
	episodes map[string]*attendance
}

// An attendance is what is kept of an episode.
type attendance struct {
	first, latest experience.Time
	dropouts      []dropout // by column
}

// A dropout is a column's present stretch of empty cells.
type dropout struct {
	written    bool            // the column has had a value
	rows, line int             // its length, and where it began until that is reported
	time       experience.Time // of that line
	// bits is Page's cumulative sum: the log odds that stretches now begin at failingRate.
	bits float64
}

// failingRate is the share of rows at which a failing column is taken to go empty.
const failingRate = 0.25

func newMissingInspector(m *model.Model, tolerance float64) *missingInspector {
	columns, constant := m.Layout.Columns(), m.Constant()
	n := &missingInspector{model: m, columns: columns, alarming: -math.Log2(tolerance / float64(len(columns))), episodes: map[string]*attendance{}}
	for c, name := range columns {
		neverFilled := m.Vocabularies[c].Len() == 0 && !explain.Measured(m.Laws, c)
		ofSomeLines := m.Layout.Notation.Text != nil // a line has the values of its template
		n.optional = append(n.optional, neverFilled || m.Data.Idle(c) || ofSomeLines || name == experience.Terminated || slices.Contains(m.Layout.SetAside, name))
		n.absent = append(n.absent, slices.Contains(constant, name))
		n.unfitted = append(n.unfitted, m.Census.Columns[c].Unfitted)
	}
	return n
}

func (n *missingInspector) inspect(step experience.Step, report func(Finding)) {
	m := n.model
	if step.Revised != nil {
		n.shape = step.Revised.Shape
	}
	episode, begun := n.episodes[step.Episode]
	if !begun {
		episode = &attendance{first: step.Time, dropouts: make([]dropout, len(n.columns))}
		n.episodes[step.Episode] = episode
	}
	if step.Lost > m.Census.Gaps.Tolerated() {
		report(n.lostRows(episode.latest, step))
	}
	episode.latest = step.Time
	isReset := !begun && (model.BlankReset(experience.Step{Inputs: step.Inputs}) || step.Last && model.Blank(step))
	if isReset || m.Layout.SeenBefore && step.Last { // the form of the log leaves such a step partly empty
		return
	}
	relief := -math.Log2(1 - failingRate)
	for c := range n.columns {
		d, symbol := &episode.dropouts[c], model.Cell(step, c)
		d.bits = max(d.bits-relief, 0)
		n.absent[c] = n.absent[c] && symbol == ""
		if !m.IsEmpty(c, symbol) || n.optional[c] || n.absent[c] {
			d.rows, n.unfitted[c] = 0, 0
			d.written = true
			continue
		}
		// A column that is written only now and then may not have been due yet.
		if seconds, _ := n.shape.Hold(n.columns[c]); !d.written && step.Time.Seconds-episode.first.Seconds < seconds {
			continue
		}
		d.rows++
		if d.rows == 1 {
			d.line, d.time = step.Line, step.Time
			d.bits = min(d.bits+n.suspicion(c), n.alarming)
		}
		long := d.rows > m.Census.Columns[c].Dropouts.Tolerated()
		if n.unfitted[c] > 0 {
			n.unfitted[c]--
		} else if long || d.bits >= n.alarming {
			report(n.emptyCell(c, cmp.Or(d.line, step.Line), d.time, symbol, long))
			d.line = 0
		}
	}
}

// suspicion returns the bits by which a new stretch of empty cells speaks for a column's failing.
func (n *missingInspector) suspicion(column int) float64 {
	census := &n.model.Census
	return max(math.Log2(failingRate*float64(census.Rows)/float64(census.Columns[column].Dropouts.Count+1)), 0)
}

func (n *missingInspector) emptyCell(column, line int, time experience.Time, symbol string, long bool) Finding {
	f := Finding{Line: line, Time: time, Column: n.columns[column], Expected: "a value", Seen: cmp.Or(symbol, "an empty cell"), Weight: certainBits, missing: true}
	f.kind = empty
	name, census := phrase.Quote(f.Column), n.model.Census.Columns[column]
	switch dropouts := census.Dropouts; {
	case dropouts.Count == 0:
		f.Rule = name + " has a value in every row"
	case long:
		f.Rule = fmt.Sprintf("%s is empty for at most %s [%d in training]", name, phrase.Plural(dropouts.Tolerated(), "row"), dropouts.Longest)
	default:
		f.Rule = fmt.Sprintf("%s seldom goes empty [%s in %s], but it keeps doing so", name, phrase.Times(dropouts.Count), phrase.Plural(n.model.Census.Rows, "step"))
	}
	if census.Unfitted > 0 {
		f.Rule += ", since it was fitted"
	}
	return f
}

// lostRows words the gap between a time and a step.
func (n *missingInspector) lostRows(before experience.Time, step experience.Step) Finding {
	clock, gaps := cmp.Or(n.model.Layout.Time, "time"), n.model.Census.Gaps
	f := Finding{
		Line: step.Line, Column: clock, Expected: "the next row", Seen: "a gap of " + phrase.Plural(step.Lost, "row"),
		Rule: phrase.Quote(clock) + " skips no row", Weight: certainBits + 1, missing: true, departure: departure{kind: gap, off: float64(step.Lost)},
	}
	if before.Known() && step.Time.Known() {
		f.Seen += " from " + before.WordsUntil(step.Time)
	}
	if before.Dated() && step.Time.Dated() {
		f.Seen += " (" + phrase.Duration(step.Time.Seconds-before.Seconds) + ")"
	}
	if gaps.Count > 0 {
		f.Rule = fmt.Sprintf("%s skips at most %s [%d in training]", phrase.Quote(clock), phrase.Plural(gaps.Tolerated(), "row"), gaps.Longest)
	}
	return f
}

// end reports a late sensor that has had no value by the end of a log of one episode, however short that was.
func (n *missingInspector) end(episode string, line int, report func(Finding)) {
	for c, d := range n.episodes[episode].dropouts {
		if n.unfitted[c] > 0 && d.rows > n.model.Census.Columns[c].Dropouts.Tolerated() && n.model.Layout.Episode == "" {
			report(n.emptyCell(c, d.line, d.time, "", true))
			report(n.emptyCell(c, line, n.episodes[episode].latest, "", true))
		}
	}
	delete(n.episodes, episode)
}

func (n *missingInspector) caveats() []string { return nil }
