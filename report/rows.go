package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/piaget/piaget/logfile"
)

// Rows is a table of logs as they were understood, in the columns that are read of the first.
type Rows struct {
	// Lines adds the columns file and line, which say where each row begins.
	Lines bool
	// Exact writes text without [logfile.Escape].
	Exact bool

	columns []logfile.Column
}

// Write streams a log's rows, under a header if they are the first, and flushes them.
func (t *Rows) Write(w *csv.Writer, log *logfile.Reader) error {
	err := t.writeRows(w, log)
	w.Flush()
	return cmp.Or(err, w.Error())
}

func (t *Rows) writeRows(w *csv.Writer, log *logfile.Reader) error {
	columns := log.Columns()
	var row, cells []string
	if t.columns == nil {
		t.columns = slices.DeleteFunc(log.Columns(), func(c logfile.Column) bool { return c.Role == logfile.Ignored || c.Role == logfile.SetAside })
		for _, c := range t.columns {
			row = append(row, c.Name)
		}
		if err := t.writeRow(w, row, "file", "line"); err != nil {
			return err
		}
	}
	var places []int // among this log's columns, or -1
	for _, wanted := range t.columns {
		places = append(places, slices.IndexFunc(columns, func(c logfile.Column) bool {
			return c.Role == wanted.Role && (c.Name == wanted.Name || c.Role == logfile.Time || c.Role == logfile.Episode)
		}))
	}
	for {
		step, err := log.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		} else if step.Line == 0 { // it only closes an episode
			continue
		}
		cells, row = log.RowCells(append(cells[:0], "")), row[:0]
		for _, i := range places {
			row = append(row, cells[i+1])
		}
		if err := t.writeRow(w, row, log.Name(), strconv.Itoa(step.Line)); err != nil {
			return err
		}
	}
}

func (t *Rows) writeRow(w *csv.Writer, row []string, file, line string) error {
	if t.Lines {
		row = append(row, file, line)
	}
	if !t.Exact {
		for i, text := range row {
			row[i] = logfile.Escape(text)
		}
	}
	return w.Write(row)
}
