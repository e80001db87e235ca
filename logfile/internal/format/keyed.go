package format

import (
	"io"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

// Limits on nested records. Each part of a name costs memory again in every column under it.
const (
	maxNesting   = 64
	maxNameBytes = 1 << 10
)

// A field is one value of a record under its column's name. Parts of a nested name are joined by dots.
type field struct{ name, value string }

// A keyed makes a table of records that name their own cells. The first records set the columns.
type keyed struct {
	*file
	header table.Header
	record func() (cells []field, line int, err error) // the cells last until the next call
	index  map[string]int                              // of columns, by key and by their first spelling
	cells  []string

	awaited []string // needed columns that no record has had yet
	rows    int
	fixed   bool // the header is complete
	known   bool // a layout names the columns that matter
}

// openKeyed looks at the first records for columns. If some are needed it waits for one record only,
// and takes it on trust that later ones hold the columns wished for.
func openKeyed(t *file, w Wish, record func() ([]field, int, error)) (table.Source, error) {
	k := &keyed{file: t, header: table.NewHeader(nil, 0), record: record, index: map[string]int{}, known: len(w.Needed) > 0}
	rows := table.Buffered(k)
	var err error
	if k.known {
		_, err = rows.Peek(1)
	} else {
		_, _, err = rows.Head()
	}
	if err != nil && err != io.EOF {
		return nil, err
	} else if len(k.header.Names) == 0 {
		return nil, t.Errorf(0, "the log has no rows; add a row for each step")
	}
	k.awaited = table.Absent(w.Needed, k.header.Names)
	k.header.Promised = table.Absent(slices.Concat(w.Needed, w.Optional), k.header.Names)
	for _, name := range k.header.Promised {
		k.add(name)
	}
	for i, r := range rows.Ahead {
		rows.Ahead[i].Cells = append(r.Cells, make([]string, len(k.cells)-len(r.Cells))...)
	}
	k.fixed = true
	return rows, nil
}

func (k *keyed) Header() table.Header { return k.header }

func (k *keyed) add(name string) int {
	i := len(k.cells)
	k.index[name], k.index[table.Key(name)] = i, i
	k.header.Names, k.cells = append(k.header.Names, strings.TrimSpace(name)), append(k.cells, "")
	return i
}

func (k *keyed) Next() (table.Row, error) {
	cells, line, err := k.record()
	k.rows++
	if len(k.awaited) > 0 && (err == io.EOF || k.rows == table.HeadRows) {
		k.Notef(0, "no row so far has a value for %s, which the model uses; if the log has another name for it, rename that", table.List(k.awaited))
		k.awaited = nil
	}
	if err != nil {
		return table.Row{}, err
	}
	clear(k.cells)
	for _, c := range cells {
		i, ok := k.index[c.name]
		if !ok {
			i, ok = k.index[table.Key(c.name)]
		}
		switch {
		case ok:
		case k.fixed:
			k.passOver(c, line)
			continue
		case len(k.cells) == MaxColumns:
			return table.Row{}, k.tooWide(line)
		default:
			i = k.add(c.name)
		}
		if k.cells[i] != "" {
			return table.Row{}, k.Errorf(line, "the row has two values named %s (letter case aside); rename one", table.Quote(c.name))
		}
		k.cells[i] = strings.TrimSpace(c.value)
	}
	if len(k.awaited) > 0 {
		k.awaited = slices.DeleteFunc(k.awaited, func(name string) bool { return k.cells[k.index[name]] != "" })
	}
	return table.Row{Cells: k.cells, Line: line}, nil
}

// passOver tells of the first column that comes too late to be learned.
func (k *keyed) passOver(c field, line int) {
	if !k.known && c.value != "" {
		k.NoteOncef(line, "%s is passed over, like all that the first rows lack; to learn it, put it in the first row, with null if need be", table.Quote(c.name))
	}
}
