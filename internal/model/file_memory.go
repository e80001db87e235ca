package model

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/payload"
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
	// Texts holds the cells of each column of data, each after its length as a varint, all deflated.
	Texts []byte `json:"texts,omitempty"`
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
	var texts []byte
	for _, text := range slices.Concat(table.Texts...) {
		texts = append(binary.AppendUvarint(texts, uint64(len(text))), text...)
	}
	var err error
	f.Cells, err = deflate(cells)
	if err == nil && texts != nil {
		f.Texts, err = deflate(texts)
	}
	return f, err
}

func deflate(plain []byte) ([]byte, error) {
	var packed bytes.Buffer
	packer, err := flate.NewWriter(&packed, flate.BestSpeed)
	if err != nil {
		return nil, err
	}
	_, err = packer.Write(plain)
	err = errors.Join(err, packer.Close())
	return packed.Bytes(), err
}

var errGarbled = errors.New("its remembered steps are garbled")

// addTexts gives a table the cells of its data.
func (f *memoryFile) addTexts(table *experience.Table, data *payload.Rules) error {
	if data == nil {
		return nil
	}
	table.Texts = make([][]string, len(table.Columns))
	texts := bufio.NewReader(flate.NewReader(bytes.NewReader(f.Texts)))
	for _, column := range data.Columns {
		cells := make([]string, table.Len())
		for row := range cells {
			length, err := binary.ReadUvarint(texts)
			if err != nil || length > experience.LongestText {
				return errGarbled
			}
			text := make([]byte, length)
			if _, err := io.ReadFull(texts, text); err != nil {
				return errGarbled
			}
			cells[row] = string(text)
		}
		table.Texts[column.Column] = cells
	}
	return nil
}

// table is the inverse of newMemoryFile, for columns of so many symbols and at most so many steps.
func (f *memoryFile) table(sizes []int, laws *measure.Laws, steps int) (*experience.Table, error) {
	var runs []experience.Run
	rows := 0
	for _, length := range f.Runs {
		n := max(length, -length)
		if n <= 0 || n > steps-rows {
			return nil, errGarbled
		}
		runs, rows = append(runs, experience.Run{From: rows, To: rows + n, Starts: length > 0}), rows+n
	}
	const mostPerCell = binary.MaxVarintLen16 + 8 // a value and a measurement
	cells, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(f.Cells)), int64(rows)*int64(len(sizes)+3)*mostPerCell+1))
	if err != nil || steps < 0 || len(cells) < rows {
		return nil, errGarbled
	}
	var columns [][]experience.Value
	for _, size := range append(sizes, int(experience.SetAside)) {
		column := slices.Grow([]experience.Value(nil), rows)
		for range rows {
			v, n := binary.Uvarint(cells)
			if n <= 0 || v > uint64(size) {
				return nil, errGarbled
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
				return nil, errGarbled
			}
			cells = cells[n:]
		}
	}
	if f.Timed {
		table.Times = make([]experience.Time, rows)
		n, err := binary.Decode(cells, binary.LittleEndian, table.Times)
		if err != nil {
			return nil, errGarbled
		}
		cells = cells[n:]
	}
	if len(cells) > 0 {
		return nil, errGarbled
	}
	standing := func(row int) experience.Standing { return experience.Standing(columns[len(sizes)][row]) }
	table = table.Judged(standing)
	for _, row := range f.Truncated {
		if row < 0 || row >= rows {
			return nil, errGarbled
		}
		table.Stamps[row].Truncated = true
	}
	return table, nil
}
