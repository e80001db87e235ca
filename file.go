package piaget

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/piaget/piaget/ending"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/hidden"
	"github.com/piaget/piaget/internal/safefile"
	"github.com/piaget/piaget/measure"
)

// FormatVersion is the version of the model files that this package writes, and the latest it reads.
const FormatVersion = 1

const versionKey = `"piaget_model"`

type fileHeader struct {
	Version int `json:"piaget_model"`
}

// modelFile is described in docs/model-file.md.
type modelFile struct {
	fileHeader
	Layout   Layout     `json:"layout"`
	Settings settings   `json:"settings"`
	Steps    int        `json:"steps"`
	Symbols  [][]string `json:"symbols"`
	*hidden.Theory
	Laws    *measure.Laws      `json:"laws,omitempty"`
	Endings []ending.Invariant `json:"endings,omitempty"`
	Memory  memoryFile         `json:"memory"`
	Task    Task               `json:"task,omitzero"`
	Gists   []*gist.Gist       `json:"gists,omitempty"`
}

type memoryFile struct {
	// Runs holds each run's length, negated if the run does not start its episode.
	Runs []int `json:"runs"`
	// Cells holds the values column by column, then the standings, as varints, and then each measurement's
	// values as little-endian doubles, all deflated.
	Cells []byte `json:"cells"`
}

// Save writes the model to a file, which is either replaced whole or left as it was.
func (m *Model) Save(path string) error {
	var text bytes.Buffer
	if err := m.Write(&text); err != nil {
		return err
	}
	if err := safefile.Write(path, text.Bytes()); err != nil {
		return fmt.Errorf("cannot save %s: %w; any earlier model there is unchanged", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// Write writes the model as JSON, with the steps that it remembers.
func (m *Model) Write(w io.Writer) error {
	file := modelFile{fileHeader: fileHeader{FormatVersion}, Layout: m.layout, Settings: m.settings, Steps: m.steps, Task: m.task, Theory: m.theory, Laws: m.laws, Endings: m.endings}
	if m.gist != nil {
		file.Gists = []*gist.Gist{m.gist}
	}
	for _, vocabulary := range m.vocabularies {
		file.Symbols = append(file.Symbols, vocabulary.Symbols())
	}
	for _, run := range m.memory.Runs {
		length := run.To - run.From
		if !run.Starts {
			length = -length
		}
		file.Memory.Runs = append(file.Memory.Runs, length)
	}
	var cells []byte
	for _, column := range m.memory.Columns {
		for _, v := range column {
			cells = binary.AppendUvarint(cells, uint64(v))
		}
	}
	for _, stamp := range m.memory.Stamps {
		cells = append(cells, byte(stamp.Standing))
	}
	for _, values := range m.memory.Measures {
		cells, _ = binary.Append(cells, binary.LittleEndian, values) // it fails only for a type of no fixed size
	}
	var packed bytes.Buffer
	packer, err := flate.NewWriter(&packed, flate.BestSpeed)
	if err != nil {
		return err
	}
	_, err = packer.Write(cells)
	if err := errors.Join(err, packer.Close()); err != nil {
		return err
	}
	file.Memory.Cells = packed.Bytes()
	return json.NewEncoder(w).Encode(file)
}

// Load reads a model file.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// A log of many gigabytes, given in a model's place, is not read to its end.
	const telling = 16 << 20
	var text bytes.Buffer
	if _, err = text.ReadFrom(io.LimitReader(file, telling)); err == nil && bytes.Contains(text.Bytes(), []byte(versionKey)) {
		_, err = text.ReadFrom(file)
	}
	if err != nil {
		return nil, err
	}
	return Parse(path, text.Bytes())
}

// Parse reads what [Model.Write] wrote. The name is for error messages.
func Parse(name string, text []byte) (*Model, error) {
	const remedy = "restore it from a copy, or learn it again"
	var header fileHeader
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(text, &header); {
	case errors.As(err, &syntax) && bytes.Contains(text, []byte(versionKey)):
		line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: the model is damaged (%v, at byte %d): %s", name, line, err, syntax.Offset, remedy)
	case err != nil || header.Version < 1:
		return nil, fmt.Errorf("%s is not a piaget model: give a file that `piaget learn -o` wrote", name)
	case header.Version > FormatVersion:
		return nil, fmt.Errorf("%s has model format %d, and this piaget reads up to %d: upgrade piaget", name, header.Version, FormatVersion)
	}
	file := modelFile{Theory: &hidden.Theory{}}
	err := json.Unmarshal(text, &file)
	var m *Model
	if err == nil {
		m, err = file.model()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the model is damaged (%v): %s", name, err, remedy)
	}
	return m, nil
}

func (f *modelFile) model() (*Model, error) {
	if err := errors.Join(f.Layout.Validate(), f.Settings.validate()); err != nil {
		return nil, err
	}
	if len(f.Symbols) != len(f.Layout.Columns()) {
		return nil, errors.New("there is not one list of symbols for each column")
	}
	m := &Model{layout: f.Layout, settings: f.Settings, theory: f.Theory, laws: f.Laws, endings: f.Endings, steps: f.Steps, task: f.Task}
	if len(f.Gists) > 1 {
		return nil, errors.New("it holds more than one gist")
	} else if len(f.Gists) == 1 {
		m.gist = f.Gists[0]
	}
	var sizes []int
	for _, symbols := range f.Symbols {
		vocabulary := experience.NewVocabulary(symbols)
		if vocabulary.Len() != len(symbols) {
			return nil, errors.New("a column's symbols are empty, repeated or too many")
		}
		m.vocabularies, sizes = append(m.vocabularies, vocabulary), append(sizes, len(symbols))
	}
	inputs := len(f.Layout.Inputs)
	err := errors.Join(m.theory.Link(sizes[:inputs], sizes[inputs:]), ending.Validate(m.endings, sizes[inputs:]))
	if err == nil && m.laws != nil {
		err = m.laws.Validate(sizes, len(m.theory.Elements))
	}
	if err == nil {
		m.memory, err = f.Memory.table(sizes, m.laws, f.Steps)
	}
	if err == nil {
		m.census = census{}.with(m.memory, sizes)
	}
	return m, err
}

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
	cells, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(f.Cells)), int64(rows)*int64(len(sizes)+1)*mostPerCell+1))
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
		if measured(laws, c) {
			table.Measures[c] = make([]float64, rows)
			n, err := binary.Decode(cells, binary.LittleEndian, table.Measures[c])
			if cells = cells[n:]; err != nil {
				return nil, damaged
			}
		}
	}
	if len(cells) > 0 {
		return nil, damaged
	}
	standing := func(row int) experience.Standing { return experience.Standing(columns[len(sizes)][row]) }
	return table.Judged(standing), nil
}
