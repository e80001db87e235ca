package hidden

// An empty input in the midst of an episode may be an action of its own, or one that went unrecorded.

import (
	"slices"

	"github.com/piaget/piaget/experience"
)

// gaps marks the rows at which an input is missing, apart from resets: the first rows, if most are such.
func gaps(table *experience.Table, inputs int) (marks []bool, n int) {
	marks = make([]bool, table.Len())
	for _, column := range table.Columns[:inputs] {
		for row, v := range column {
			marks[row] = marks[row] || v == experience.Missing
		}
	}
	for _, run := range table.Runs { // an empty episode lacks nothing
		marks[run.From] = marks[run.From] && !(run.To == run.From+1 && table.IsBlank(run.From))
	}
	firsts := slices.DeleteFunc(slices.Clone(table.Runs), func(run experience.Run) bool { return !run.Starts })
	if resets := slices.DeleteFunc(slices.Clone(firsts), func(run experience.Run) bool { return !marks[run.From] }); 2*len(resets) > len(firsts) {
		for _, run := range resets {
			marks[run.From] = false
		}
	}
	for _, gap := range marks {
		if gap {
			n++
		}
	}
	return marks, n
}

// cut returns a table's gaps, and the table with its runs as a theory takes them: ending at each gap
// if the theory has gaps.
func cut(table *experience.Table, theory *Theory) (*experience.Table, []bool) {
	marks, n := gaps(table, theory.Logged())
	if n == 0 {
		return table, marks
	}
	table = table.Whole()
	if theory.Gaps {
		runs := table.Runs
		table.Runs = nil
		for _, run := range runs {
			for run.From < run.To {
				to := run.From + 1 + slices.Index(marks[run.From:run.To], true)
				if to == run.From {
					to = run.To
				}
				table.Runs = append(table.Runs, experience.Run{From: run.From, To: to, Starts: run.Starts})
				run = experience.Run{From: to, To: run.To}
			}
		}
	}
	return table, marks
}

// hasGaps reports whether some inputs are missing, yet few enough to be lapses.
func (r *Decoding) hasGaps() bool {
	_, n := gaps(r.Table, r.Theory.Logged())
	return n > 0 && 16*n < r.Table.Len()
}

// withGaps returns the decoding by a theory that is the same but for how it takes a missing input.
func (r *Decoding) withGaps(gaps bool) *Decoding {
	if r.Theory.Gaps == gaps {
		return r
	}
	theory := *r.Theory
	theory.Gaps = gaps
	return Decode(&theory, r.Table, r.sizes, nil)
}
