package logfile

import (
	"io"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/shape"
	"github.com/piaget/piaget/logfile/internal/table"
)

// stages lists what is done to the rows of a file, in order. Before them [format.Open] has made the file
// a table. After them the columns get their roles, and a [decoder] makes steps of the rows.
func (o Options) stages() []table.Stage { return append(o.timeStages(), o.tableStages()...) }

// timeStages are passed by each file, before several are joined.
func (o Options) timeStages() []table.Stage {
	return []table.Stage{
		// Cells: stages that mend cells or drop rows, and need no times.
		unlessText(format.Unpair),
		unlessText(o.joinClock),

		// Clock: from here on the header tells the clock and the episodes, and each row has its time.
		o.findClock,
	}
}

// tableStages are passed by the log as a whole.
func (o Options) tableStages() []table.Stage {
	w := o.wish()
	return []table.Stage{
		// Shape: stages that leave one row for each step, oldest first.
		unlessText(w.Pivot),
		unlessText(w.Devices),
		shape.Reverse,
		unlessText(w.Align),
		unlessText(w.Hold),

		// Values: stages that need each column to hold one thing.
		blankMissing,
		unlessText(o.undress),

		// Period: last, so that what was written before it still holds in it.
		o.selectPeriods,
	}
}

// unlessText keeps a stage that mends exports away from text logs, whose rows are steps already.
func unlessText(stage table.Stage) table.Stage {
	return func(log *table.Log, source table.Source) (table.Source, error) {
		if log.Notation.Text != nil {
			return source, nil
		}
		return stage(log, source)
	}
}

func (o Options) wish() shape.Wish {
	among := func(patterns ...[]string) func(string) bool {
		return func(name string) bool {
			return slices.ContainsFunc(slices.Concat(patterns...), func(pattern string) bool {
				return table.Key(pattern) == table.Key(name) || matchesGlob(pattern, name)
			})
		}
	}
	placed := func(name string) bool {
		return table.Index(slices.Concat(o.Inputs, o.Outputs, o.Ignore, o.Discrete, []string{o.Episode}), name) >= 0
	}
	return shape.Wish{Tag: o.Tag, Value: o.Value, Placed: placed, Held: among(o.Hold), NotHeld: among(o.NoHold)}
}

// newLog starts on a log, by a layout unless that is nil.
func (o Options) newLog(name string, layout *experience.Layout) *table.Log {
	if layout == nil {
		return &table.Log{Name: name, Notation: o.notation()}
	}
	known := layout.Clone()
	return &table.Log{Name: name, Known: &known, Notation: layout.Notation}
}

// An input is the table that comes of all stages.
type input struct {
	*table.Log
	*table.Buffer
	header table.Header
}

func newInput(log *table.Log, source table.Source) *input {
	return &input{log, table.Buffered(source), source.Header()}
}

// openInput passes a file through some stages.
func (o Options) openInput(log *table.Log, r io.Reader, stages []table.Stage) (*input, error) {
	wish := format.Wish{Text: o.Text, Episode: o.Episode, EpisodePattern: o.EpisodePattern, Placed: o.wish().Placed}
	if log.Known != nil {
		if err := checkLayout(*log.Known); err != nil {
			return nil, log.Errorf(0, "%w", err)
		}
		wish = format.Wish{Needed: needed(*log.Known), Optional: optional(*log.Known)}
	}
	if log.Live {
		wish.Instead = func(names []string) bool { return shape.NamesTags(log.Known.Shape, names) }
	}
	source, err := format.Open(log, r, wish)
	if err != nil {
		return nil, err
	} else if o.EpisodePattern != "" && (o.Episode != "" || log.Notation.Text == nil) {
		return nil, log.Errorf(0, "--episode-pattern is for a text log, in place of --episode; give only one of them, and --text if the log was taken for a table")
	}
	return passThrough(log, source, stages)
}

func passThrough(log *table.Log, source table.Source, stages []table.Stage) (t *input, err error) {
	for _, stage := range stages {
		source, err = stage(log, source)
		if err != nil {
			return nil, err
		}
	}
	return newInput(log, source), nil
}
