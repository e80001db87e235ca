package hidden

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// A Decoding is remembered steps with a value for every feature at every row, the hidden ones by filtering.
type Decoding struct {
	Theory   *Theory
	Table    *experience.Table
	Features []schema.Variable
	// Rows are those that count, and whose situation is known. Nothing is learned from the others.
	Rows []int32

	sizes     []int
	uncertain []bool // by element: its value was at some point in doubt
	surprised []bool // by row
}

// longestLost is the most steps that are passed over, after a gap, while the tracker finds its place.
const longestLost = 40

// Decode filters a table's episodes, which has the theory's derived inputs. Sizes are the numbers of values of the table's columns. Visit,
// if not nil, is called at each row before the tracker has seen its outputs.
func Decode(theory *Theory, table *experience.Table, sizes []int, visit func(row int, t *Tracker)) *Decoding {
	table, gaps := cut(table, theory)
	r := &Decoding{Theory: theory, Table: table, sizes: sizes, surprised: make([]bool, table.Len()), uncertain: make([]bool, len(theory.Elements))}
	for c, column := range table.Columns {
		r.Features = append(r.Features, schema.Variable{Rows: column, Size: sizes[c]})
	}
	for i, column := range table.Derived {
		r.Features = slices.Insert(r.Features, theory.Logged()+i, schema.Variable{Rows: column, Size: int(Passed)})
	}
	seen := slices.Clone(r.Features)
	results := r.Features[theory.Inputs:]
	previous := make([]schema.Variable, len(results))
	for j, result := range results {
		previous[j] = lag(result, table.Runs)
	}
	r.Features = slices.Insert(r.Features, theory.Inputs, previous...)
	for _, e := range theory.Elements {
		r.Features = append(r.Features, schema.Variable{Rows: make([]Value, table.Len()), Size: e.Size()})
	}

	paths := r.Features[theory.Feature(Hidden, 0):]
	tracker, step := NewTracker(theory), make([]Value, len(seen))
	r.Rows = make([]int32, 0, table.Len())
	for _, run := range table.Runs {
		tracker.Start()
		if !run.Starts {
			tracker.Join()
		}
		lost := !run.Starts
		for row := run.From; row < run.To; row++ {
			for c := range seen {
				step[c] = seen[c].Rows[row]
			}
			lost = lost && (row == run.From || row < run.From+longestLost && tracker.lost())
			tracker.Act(step[:theory.Inputs])
			if visit != nil {
				visit(row, tracker)
			}
			counts := table.Stamps[row].Standing != experience.SetAside
			if counts {
				r.surprised[row] = tracker.Deduce(step[theory.Inputs:])
			} else {
				copy(tracker.of(Result), step[theory.Inputs:])
			}
			for k, path := range paths {
				value, p := tracker.Likeliest(k)
				path.Rows[row] = value
				r.uncertain[k] = r.uncertain[k] || p < 1
			}
			tracker.Advance()
			if counts && !lost && !(gaps[row] && theory.Gaps) {
				r.Rows = append(r.Rows, int32(row))
			}
		}
	}
	return r
}

// Drifted reports whether the steps after a given one surprised the theory more than those that it was
// learned from. Where those held no surprise, a single one is enough.
func (r *Decoding) Drifted(learned int) bool {
	var steps, surprises [2]float64 // old, then new
	for row, stamp := range r.Table.Stamps {
		age := 0
		if stamp.Number > learned {
			age = 1
		}
		steps[age]++
		if r.surprised[row] {
			surprises[age]++
		}
	}
	expected := surprises[0] / max(steps[0], 1) * steps[1]
	return steps[0] == 0 || surprises[1] > expected+4*math.Sqrt(2*expected)
}

// lag returns a variable as it was one step earlier in the same run.
func lag(v schema.Variable, runs []experience.Run) schema.Variable {
	lagged := make([]Value, len(v.Rows))
	for _, run := range runs {
		copy(lagged[run.From+1:run.To], v.Rows[run.From:run.To])
	}
	return schema.Variable{Rows: lagged, Size: v.Size}
}

// Task returns the task of predicting an output from the inputs alone.
func (r *Decoding) Task(output int) schema.Task {
	frame := r.Theory.Frame
	return schema.Task{
		Target:   r.Features[frame.Feature(Result, output)],
		Rows:     r.Rows,
		Features: r.Features,
		Actions:  frame.inputs(),
		Choices:  frame.Inputs,
	}
}
