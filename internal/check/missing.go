package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
)

// A missingInspector finds lost rows and empty cells, beyond what training had. No rule can be checked
// there, so to pass over them would be a false all-clear.
type missingInspector struct {
	model    *model.Model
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

func newMissingInspector(m *model.Model, tolerance float64) *missingInspector {
	columns := m.Layout.Columns()
	n := &missingInspector{model: m, columns: columns, alarming: -math.Log2(tolerance / float64(len(columns))), episodes: map[string][]dropout{}}
	for _, name := range columns {
		n.optional = append(n.optional, name == experience.Terminated || slices.Contains(m.Layout.SetAside, name))
	}
	return n
}

func (n *missingInspector) inspect(step experience.Step, report func(Finding)) {
	m := n.model
	if step.Lost > model.Tolerated(m.Census.LongestGap) {
		report(n.lostRows(step))
	}
	dropouts, begun := n.episodes[step.Episode]
	if !begun {
		dropouts = make([]dropout, len(n.columns))
		n.episodes[step.Episode] = dropouts
	}
	isReset := !begun && (model.BlankReset(experience.Step{Inputs: step.Inputs}) || step.Last && model.Blank(step))
	if isReset || m.Layout.SeenBefore && step.Last { // the form of the log leaves such a step partly empty
		return
	}
	for c, name := range n.columns {
		d, symbol := &dropouts[c], model.Cell(step, c)
		d.bits = max(d.bits+math.Log2(0.75), 0)
		if !m.IsEmpty(c, symbol) || n.optional[c] {
			d.rows = 0
			continue
		}
		d.rows++
		if d.rows == 1 {
			d.line = step.Line
			d.bits = min(d.bits+n.suspicion(c), n.alarming)
		}
		long := d.rows > model.Tolerated(m.Census.Columns[c].LongestDropout)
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
	census := &n.model.Census
	return max(math.Log2(0.25*float64(census.Rows)/float64(census.Columns[column].Dropouts+1)), 0)
}

func (n *missingInspector) rule(column int, long bool) string {
	name, census := phrase.Quote(n.columns[column]), n.model.Census.Columns[column]
	switch {
	case census.Dropouts == 0:
		return name + " has a value in every row"
	case long:
		return fmt.Sprintf("%s is empty for at most %s [%d in training]", name, phrase.Plural(model.Tolerated(census.LongestDropout), "row"), census.LongestDropout)
	}
	return fmt.Sprintf("%s seldom goes empty [%s in %s], but it keeps doing so", name, phrase.Times(census.Dropouts), phrase.Plural(n.model.Census.Rows, "step"))
}

func (n *missingInspector) lostRows(step experience.Step) Finding {
	clock, longest := cmp.Or(n.model.Layout.Time, "time"), n.model.Census.LongestGap
	f := Finding{
		Line: step.Line, Column: clock, Expected: "the next row", Seen: "a gap of " + phrase.Plural(step.Lost, "row"),
		Rule: phrase.Quote(clock) + " skips no row", Weight: certainBits + 1, missing: true,
	}
	if longest > 0 {
		f.Rule = fmt.Sprintf("%s skips at most %s [%d in training]", phrase.Quote(clock), phrase.Plural(model.Tolerated(longest), "row"), longest)
	}
	return f
}

func (n *missingInspector) end(episode string, _ int, _ func(Finding)) { delete(n.episodes, episode) }

func (n *missingInspector) caveats() []string { return nil }
