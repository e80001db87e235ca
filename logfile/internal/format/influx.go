package format

import (
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

// influxStart matches the first line of what InfluxDB 2 answers to a query, with or without annotations.
var influxStart = regexp.MustCompile(`^(#(group|datatype|default),|,result,table,)`)

// influxOwn names the columns that tell of the query and not of the system.
var influxOwn = []string{"", "result", "table", "_start", "_stop"}

// An influx reads InfluxDB's annotated CSV: several tables, each with annotations and a header of its own.
type influx struct {
	delimited
	names, defaults []string
	annotated       bool // the next row is a header
	cells           []field
}

func openInflux(t *file, lines *lines) (table.Source, error) {
	return openKeyedText(t, Wish{}, lines, influxRecords)
}

func influxRecords(t *file, lines *lines) records {
	f := &influx{delimited: delimited{file: t, text: lines.text, skipped: lines.number - 1}, annotated: true}
	f.start(lines.remaining())
	return f.fields
}

func (f *influx) fields() ([]field, int, error) {
	r, err := f.row()
	if err != nil {
		return nil, 0, err
	} else if len(r.Cells) != len(f.names) {
		return nil, 0, f.Errorf(r.Line, "the row has %d cells but its table's header names %d; export the log again", len(r.Cells), len(f.names))
	} else if slices.Equal(f.names, []string{"", "error", "reference"}) {
		return nil, 0, f.Errorf(r.Line, "InfluxDB reports the error %s; export the log again", table.Quote(r.Cells[1]))
	}
	f.cells = f.cells[:0]
	for i, name := range f.names {
		if r.Cells[i] == "" && i < len(f.defaults) {
			r.Cells[i] = f.defaults[i]
		}
		if !slices.Contains(influxOwn, name) {
			f.cells = append(f.cells, field{name, r.Cells[i]})
		}
	}
	return f.cells, r.Line, nil
}

// row takes in annotations and headers, and returns the next row of data.
func (f *influx) row() (table.Row, error) {
	for range table.HeadRows {
		r, err := f.cleaned(f.record())
		switch {
		case err != nil:
			return r, err
		case len(r.Cells) > MaxColumns:
			return r, f.tooWide(r.Line)
		case strings.HasPrefix(r.Cells[0], "#"):
			if !f.annotated {
				f.annotated, f.defaults = true, nil
			}
			if r.Cells[0] == "#default" {
				f.defaults = slices.Clone(r.Cells)
			}
		case f.annotated, r.At(1) == "result" && r.At(2) == "table":
			f.names, f.annotated = slices.Clone(r.Cells), false
		default:
			return r, nil
		}
	}
	return table.Row{}, f.Errorf(0, "too many annotations stand together; export the log again")
}
