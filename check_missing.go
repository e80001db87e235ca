package piaget

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
)

// A missingInspector finds lost rows and empty cells, beyond what training had. No rule can be checked
// there, so to pass over them would be a false all-clear.
type missingInspector struct {
	model    *Model
	columns  []string
	optional []bool               // by column: a log need not have it
	alarming float64              // bits of suspicion
	episodes map[string][]dropout // by column
}

// A dropout is a column's present stretch of empty cells.
type dropout struct {
	rows, line int // its length, and where it began until that is reported
	// bits is Page's cumulative sum: the log odds that stretches now begin at every fourth row.
	bits float64
}

func newMissingInspector(m *Model, tolerance float64) *missingInspector {
	columns := m.layout.Columns()
	n := &missingInspector{model: m, columns: columns, alarming: -math.Log2(tolerance / float64(len(columns))), episodes: map[string][]dropout{}}
	for _, name := range columns {
		n.optional = append(n.optional, name == experience.Terminated || slices.Contains(m.layout.SetAside, name))
	}
	return n
}

// tolerated returns how many rows in a row may be missing, if the longest such stretch in training had so many.
func tolerated(longest int) int {
	if longest == 0 {
		return 0
	}
	return 2*longest + 1
}

func (n *missingInspector) inspect(step Step, report func(Finding)) {
	m := n.model
	if step.Lost > tolerated(m.census.LongestGap) {
		report(n.lostRows(step))
	}
	dropouts, begun := n.episodes[step.Episode]
	if !begun {
		dropouts = make([]dropout, len(n.columns))
		n.episodes[step.Episode] = dropouts
	}
	isReset := !begun && (blankReset(Step{Inputs: step.Inputs}) || step.Last && blank(step))
	if isReset || m.layout.SeenBefore && step.Last { // the form of the log leaves such a step partly empty
		return
	}
	for c, name := range n.columns {
		d, symbol := &dropouts[c], cell(step, c)
		d.bits = max(d.bits+math.Log2(0.75), 0)
		if !m.isEmpty(c, symbol) || n.optional[c] {
			d.rows = 0
			continue
		}
		d.rows++
		if d.rows == 1 {
			d.line = step.Line
			d.bits = min(d.bits+n.suspicion(c), n.alarming)
		}
		long := d.rows > tolerated(m.census.Columns[c].LongestDropout)
		if long || d.bits >= n.alarming {
			report(Finding{
				Line: cmp.Or(d.line, step.Line), Column: name, Expected: "a value", Seen: cmp.Or(symbol, "an empty cell"),
				Rule: n.rule(c, long), Weight: certainBits, missing: true,
			})
			d.line = 0
		}
	}
}

// suspicion returns the bits by which a new stretch of empty cells speaks for a column's failing.
func (n *missingInspector) suspicion(column int) float64 {
	census := &n.model.census
	return max(math.Log2(0.25*float64(census.Rows)/float64(census.Columns[column].Dropouts+1)), 0)
}

func (n *missingInspector) rule(column int, long bool) string {
	name, census := quote(n.columns[column]), n.model.census.Columns[column]
	switch {
	case census.Dropouts == 0:
		return name + " has a value in every row"
	case long:
		return fmt.Sprintf("%s is empty for at most %s [%d in training]", name, plural(tolerated(census.LongestDropout), "row"), census.LongestDropout)
	}
	return fmt.Sprintf("%s seldom goes empty [%s in %s], but it keeps doing so", name, times(census.Dropouts), plural(n.model.census.Rows, "step"))
}

func (n *missingInspector) lostRows(step Step) Finding {
	clock, longest := cmp.Or(n.model.layout.Time, "time"), n.model.census.LongestGap
	f := Finding{
		Line: step.Line, Column: clock, Expected: "the next row", Seen: "a gap of " + plural(step.Lost, "row"),
		Rule: quote(clock) + " skips no row", Weight: certainBits + 1, missing: true,
	}
	if longest > 0 {
		f.Rule = fmt.Sprintf("%s skips at most %s [%d in training]", quote(clock), plural(tolerated(longest), "row"), longest)
	}
	return f
}

func (n *missingInspector) end(episode string, _ int, _ func(Finding)) { delete(n.episodes, episode) }

func (n *missingInspector) caveats() []string { return nil }

// cell returns a step's value in a column, of the inputs and then the outputs.
func cell(step Step, column int) string {
	if column < len(step.Inputs) {
		return step.Inputs[column]
	}
	return step.Outputs[column-len(step.Inputs)]
}

// isEmpty reports whether a cell is empty, or holds one of its column's codes for no reading. A word is
// one too in a measurement that had such holes in training.
func (m *Model) isEmpty(column int, symbol string) bool {
	switch {
	case symbol == "" || m.laws == nil:
		return symbol == ""
	case measured(m.laws, column) && m.census.Columns[column].Dropouts > 0:
		return math.IsNaN(m.laws.Columns[column].Reading(parseNumber(symbol)))
	}
	return m.laws.Columns[column].IsCode(symbol)
}
