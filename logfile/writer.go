package logfile

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

const recordedEpisode = "episode"

// A Writer records steps as CSV, under the columns episode, the inputs, the outputs and truncated.
type Writer struct {
	// Exact writes text as it is, without [Escape]. Set it before the first step.
	Exact bool

	records         *csv.Writer
	header          []string // until it is written
	inputs, outputs int
	terminated      int // among the outputs, or -1
	row             []string
}

// NewWriter returns a writer for a layout's inputs and outputs. Call [Writer.Flush] when done.
func NewWriter(w io.Writer, layout experience.Layout) (*Writer, error) {
	if err := checkLayout(layout, recordedEpisode, table.Truncated); err != nil {
		return nil, err
	}
	return &Writer{
		records:    csv.NewWriter(w),
		header:     slices.Concat([]string{recordedEpisode}, layout.Columns(), []string{table.Truncated}),
		inputs:     len(layout.Inputs),
		outputs:    len(layout.Outputs),
		terminated: slices.Index(layout.Outputs, experience.Terminated),
	}, nil
}

// Write records one step. A last step that is not terminated is marked as truncated.
func (w *Writer) Write(step experience.Step) error {
	if len(step.Inputs) != w.inputs || len(step.Outputs) != w.outputs {
		return fmt.Errorf("a step has %d inputs and %d outputs, but the log has %d and %d",
			len(step.Inputs), len(step.Outputs), w.inputs, w.outputs)
	}
	terminated := false
	if w.terminated >= 0 {
		terminated, _ = cell.Flag(step.Outputs[w.terminated])
	}
	w.row = append(w.row[:0], step.Episode)
	w.row = append(w.row, step.Inputs...)
	w.row = append(w.row, step.Outputs...)
	w.row = append(w.row, strconv.FormatBool(step.Last && !terminated))
	return cmp.Or(w.writeHeader(), w.writeRow(w.row))
}

// writeHeader does nothing after its first call.
func (w *Writer) writeHeader() error {
	header := w.header
	if header == nil {
		return nil
	}
	w.header = nil
	return w.writeRow(header)
}

func (w *Writer) writeRow(cells []string) error {
	if !w.Exact {
		for i, text := range cells {
			cells[i] = Escape(text)
		}
	}
	return w.records.Write(cells)
}

// Flush writes out what is buffered, and reports any error in writing so far.
func (w *Writer) Flush() error {
	err := w.writeHeader()
	w.records.Flush()
	return cmp.Or(err, w.records.Error())
}
