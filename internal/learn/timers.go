package learn

import (
	"context"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
)

// A counter among the hidden elements needs a value for each row that it counts. Longer timers are features
// of the laws, so a log is given laws for their sake alone.

// adoptTimers reports whether a learner without laws has a status that a timer governs, and makes way for them if so.
func (l *Learner) adoptTimers(ctx context.Context) bool {
	if l.laws != nil || l.hasTask { // a plan over symbols cannot read the laws
		return false
	}
	table := l.memory.Recall()
	if !slices.ContainsFunc(table.Columns[len(l.layout.Inputs):], func(column []experience.Value) bool { return slow(column, table.Runs) }) {
		return false
	}
	table.Measures = make([][]float64, len(table.Columns))
	columns := l.lawColumns()
	draft := measure.Study(ctx, feature.NewSeries(model.Numbers(table, l.vocabularies, columns), table), columns, 0)
	if !slices.ContainsFunc(draft.Controls, hasLongTimer) {
		return false
	}
	l.memory.Keep(table)
	return true
}

// longestCount is the most rows that a hidden element counts.
const longestCount = 200

func hasLongTimer(c measure.Control) bool {
	return slices.ContainsFunc(c.Switches, func(sw measure.Switch) bool {
		return slices.ContainsFunc(sw.Tests(), func(t feature.Test) bool { return t.Timer() && t.Threshold >= longestCount })
	})
}

// slow reports whether a column has switched several times after a stay too long for a counter.
func slow(column []experience.Value, runs []experience.Run) bool {
	const fewest = 3
	switches := 0
	for _, run := range runs {
		since := run.From
		for row := run.From + 1; row < run.To; row++ {
			if column[row] != column[row-1] {
				switches += numeric.Count(row-since >= longestCount)
				since = row
			}
		}
	}
	return switches >= fewest
}
