package model

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/measure"
)

// A memoryFile is a table of remembered steps as it is stored.
type memoryFile struct {
	// Runs holds each run's length, negated if the run does not start its episode.
	Runs []int `json:"runs"`
	// Truncated lists the rows at which an episode was cut off.
	Truncated []int `json:"truncated,omitempty"`
	// Timed says that the cells end with each row's time: its seconds, offset and clock, little-endian.
	Timed bool `json:"timed,omitempty"`
	// Cells holds the values column by column, then the standings, as varints, and then each measurement's
	// values as little-endian doubles, all deflated.
	Cells []byte `json:"cells"`
}

func newMemoryFile(table *experience.Table) (memoryFile, error) {
	var f memoryFile
	for _, run := range table.Runs {
		length := run.To - run.From
		if !run.Starts {
			length = -length
		}
		f.Runs = append(f.Runs, length)
	}
	for row, stamp := range table.Stamps {
		if stamp.Truncated {
			f.Truncated = append(f.Truncated, row)
		}
	}
	var cells []byte
	for _, column := range table.Columns {
		for _, v := range column {
			cells = binary.AppendUvarint(cells, uint64(v))
		}
	}
	for _, stamp := range table.Stamps {
		cells = append(cells, byte(stamp.Standing))
	}
	for _, values := range table.Measures {
		cells, _ = binary.Append(cells, binary.LittleEndian, values) // it fails only for a type of no fixed size
	}
	f.Timed = table.Times != nil
	cells, _ = binary.Append(cells, binary.LittleEndian, table.Times)
	var packed bytes.Buffer
	packer, err := flate.NewWriter(&packed, flate.BestSpeed)
	if err != nil {
		return f, err
	}
	_, err = packer.Write(cells)
	err = errors.Join(err, packer.Close())
	f.Cells = packed.Bytes()
	return f, err
}

// table is the inverse of newMemoryFile, for columns of so many symbols and at most so many steps.
func (f *memoryFile) table(sizes []int, laws *measure.Laws, steps int) (*experience.Table, error) {
	damaged := errors.New("its remembered steps are garbled")
	var runs []experience.Run
	rows := 0
	for _, length := range f.Runs {
		n := max(length, -length)
		if n <= 0 || n > steps-rows {
			return nil, damaged
		}
		runs, rows = append(runs, experience.Run{From: rows, To: rows + n, Starts: length > 0}), rows+n
	}
	const mostPerCell = binary.MaxVarintLen16 + 8 // a value and a measurement
	cells, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(f.Cells)), int64(rows)*int64(len(sizes)+3)*mostPerCell+1))
	if err != nil || steps < 0 || len(cells) < rows {
		return nil, damaged
	}
	var columns [][]experience.Value
	for _, size := range append(sizes, int(experience.SetAside)) {
		column := slices.Grow([]experience.Value(nil), rows)
		for range rows {
			v, n := binary.Uvarint(cells)
			if n <= 0 || v > uint64(size) {
				return nil, damaged
			}
			column, cells = append(column, experience.Value(v)), cells[n:]
		}
		columns = append(columns, column)
	}
	table := experience.NewTable(columns[:len(sizes)], runs)
	if laws != nil {
		table.Measures = make([][]float64, len(sizes))
	}
	for c := range table.Measures {
		if explain.Measured(laws, c) {
			table.Measures[c] = make([]float64, rows)
			n, err := binary.Decode(cells, binary.LittleEndian, table.Measures[c])
			if err != nil {
				return nil, damaged
			}
			cells = cells[n:]
		}
	}
	if f.Timed {
		table.Times = make([]experience.Time, rows)
		n, err := binary.Decode(cells, binary.LittleEndian, table.Times)
		if err != nil {
			return nil, damaged
		}
		cells = cells[n:]
	}
	if len(cells) > 0 {
		return nil, damaged
	}
	standing := func(row int) experience.Standing { return experience.Standing(columns[len(sizes)][row]) }
	table = table.Judged(standing)
	for _, row := range f.Truncated {
		if row < 0 || row >= rows {
			return nil, damaged
		}
		table.Stamps[row].Truncated = true
	}
	return table, nil
}
