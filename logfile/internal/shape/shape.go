// Package shape holds the stages that leave one row for each step, oldest first.
//
// A table with a row for each tag ([Wish.Pivot]), a file for each tag ([Wish.Join]) and a table whose
// columns are written at different moments ([Wish.Align]) all become samples in time order, which are
// gathered into steps. [Wish.Hold] then fills in the values that were not written again.
package shape

import (
	"io"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// A Wish is what the user's options say of a log's shape.
type Wish struct {
	// Tag and Value name the columns of a table with a row for each tag, or are empty.
	Tag, Value string
	// Placed reports whether an option gives a column a role, Held whether one asks for its values to be
	// held, and NotHeld whether one forbids that.
	Placed, Held, NotHeld func(column string) bool
}

// A sample is one value of one column.
type sample struct {
	time    experience.Time
	line    int
	column  int
	episode string
	value   string
}

// lost is the value of a sample that says that there is no value. No cell holds a NUL.
const lost = "\x00"

// glance returns the rows that a stage may judge by: the head, or of a live log only the first.
// Any error comes again in its turn.
func glance(log *table.Log, rows *table.Buffer) (head []table.Row, whole bool) {
	if log.Live {
		head, _ = rows.Peek(1)
		return head, false
	}
	head, whole, _ = rows.Head()
	return head, whole
}

// each calls a function on all rows that are left.
func each(source table.Source, f func(table.Row) error) error {
	for {
		r, err := source.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := f(r); err != nil {
			return err
		}
	}
}

// modelHas reports whether the log is read for a model that has a column, or was told to ignore it.
func modelHas(log *table.Log, name string) bool {
	return log.Known != nil && table.Index(slices.Concat(log.Known.Columns(), log.Known.Ignored), name) >= 0
}

// suitsModel reports whether the log is read for a model, and has its columns as it stands.
func suitsModel(log *table.Log, h table.Header) bool {
	if log.Known == nil {
		return false
	}
	lacking := table.Absent(log.Known.Columns(), table.Absent(h.Names, h.Promised))
	return !slices.ContainsFunc(lacking, func(name string) bool { return name != experience.Terminated })
}

// quantile returns the number that a share of some others do not exceed.
func quantile(numbers []float64, share float64) float64 {
	return slices.Sorted(slices.Values(numbers))[int(share*float64(len(numbers)-1))]
}

// shareOf returns the share of some things that pass a test, or 0 if there are none.
func shareOf[T any](things []T, passes func(T) bool) float64 {
	n := 0
	for _, thing := range things {
		if passes(thing) {
			n++
		}
	}
	return float64(n) / float64(max(len(things), 1))
}
