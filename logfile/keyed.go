package logfile

import (
	"io"
	"slices"
	"strings"
)

// Limits on nested records. Each part of a name costs memory again in every column under it.
const (
	maxNesting   = 64
	maxNameBytes = 1 << 10
)

// A cell is one value of a record under its column's name. Parts of a nested name are joined by dots.
type cell struct{ name, value string }

// A keyed makes a table of records that name their own cells. The first records set the columns.
type keyed struct {
	*table
	record func() (cells []cell, line int, err error) // the cells last until the next call
	index  map[string]int                             // of columns, by key and by their first spelling
	cells  []string

	awaited []string // needed columns that no record has had yet
	rows    int
	fixed   bool // the header is complete
	known   bool // a layout names the columns that matter
}

// openKeyed looks at the first records for columns. If some are needed it waits for one record only,
// and takes it on trust that later ones hold the columns wished for.
func openKeyed(t *table, w wish, record func() ([]cell, int, error)) error {
	k := &keyed{table: t, record: record, index: map[string]int{}, known: len(w.needed) > 0}
	t.read = k.read
	var err error
	if !k.known {
		_, _, err = t.peek()
	} else if first, failure := k.read(); failure != io.EOF {
		t.ahead, err = []row{first.clone()}, failure
	}
	if err != nil {
		return err
	} else if len(t.header.cells) == 0 {
		return t.errorf(0, "the log has no rows; add a row for each step")
	}
	k.awaited = absent(w.needed, t.header.cells)
	t.promised = absent(slices.Concat(w.needed, w.optional), t.header.cells)
	for _, name := range t.promised {
		k.add(name)
	}
	for i, r := range t.ahead {
		t.ahead[i].cells = append(r.cells, make([]string, len(k.cells)-len(r.cells))...)
	}
	k.fixed = true
	return nil
}

func (k *keyed) add(name string) int {
	i := len(k.cells)
	k.index[name], k.index[key(name)] = i, i
	k.header.cells, k.cells = append(k.header.cells, strings.TrimSpace(name)), append(k.cells, "")
	return i
}

func (k *keyed) read() (row, error) {
	cells, line, err := k.record()
	k.rows++
	if len(k.awaited) > 0 && (err == io.EOF || k.rows == surveyRows) {
		k.notef(0, "no row so far has a value for %s, which the model uses; if the log has another name for it, rename that", list(k.awaited))
		k.awaited = nil
	}
	if err != nil {
		return row{}, err
	}
	clear(k.cells)
	for _, c := range cells {
		i, ok := k.index[c.name]
		if !ok {
			i, ok = k.index[key(c.name)]
		}
		switch {
		case ok:
		case k.fixed:
			k.passOver(c, line)
			continue
		case len(k.cells) == maxColumns:
			return row{}, k.tooWide(line)
		default:
			i = k.add(c.name)
		}
		if k.cells[i] != "" {
			return row{}, k.errorf(line, "the row has two values named %s (letter case aside); rename one", quote(c.name))
		}
		k.cells[i] = strings.TrimSpace(c.value)
	}
	if len(k.awaited) > 0 {
		k.awaited = slices.DeleteFunc(k.awaited, func(name string) bool { return k.cells[k.index[name]] != "" })
	}
	return row{k.cells, line}, nil
}

// passOver tells of the first column that comes too late to be learned.
func (k *keyed) passOver(c cell, line int) {
	if !k.known && c.value != "" {
		k.noteOncef(line, "%s is passed over, like all that the first rows lack; to learn it, put it in the first row, with null if need be", quote(c.name))
	}
}
