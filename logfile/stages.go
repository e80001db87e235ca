package logfile

import (
	"io"

	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/table"
)

// stages lists what is done to the rows of a file, in order. Before them [format.Open] has made the file
// a table. After them the columns get their roles, and a [decoder] makes steps of the rows.
func (o Options) stages() []table.Stage {
	return []table.Stage{
		// Cells: stages that mend cells or drop rows, and need no times.
		o.joinClock,

		// Clock: from here on the header tells the clock and the episodes, and each row has its time.
		o.findClock,

		// Shape: stages that leave one row for each step, oldest first.

		// Values: stages that need each column to hold one thing.
		blankMissing,
		o.undress,
	}
}

// An input is the table that comes of all stages.
type input struct {
	*table.Log
	*table.Buffer
	header table.Header
}

// openInput passes a file through some stages.
func openInput(log *table.Log, r io.Reader, stages []table.Stage) (*input, error) {
	var wish format.Wish
	if log.Known != nil {
		wish = format.Wish{Needed: needed(*log.Known), Optional: optional(*log.Known)}
	}
	source, err := format.Open(log, r, wish)
	for i := 0; i < len(stages) && err == nil; i++ {
		source, err = stages[i](log, source)
	}
	if err != nil {
		return nil, err
	}
	return &input{log, table.Buffered(source), source.Header()}, nil
}
