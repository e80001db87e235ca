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

// records yields a record's cells, which last until the next call, and its line.
type records func() (cells []field, line int, err error)

// A keyed makes a table of records that name their own cells. The first records set the columns.
type keyed struct {
	*file
	header table.Header
	record records
	index  map[string]int // of columns, by key and by their first spelling
	cells  []string

	awaited []string // needed columns that no record has had yet
	rows    int
	fixed   bool // the header is complete
	known   bool // a layout names the columns that matter
}

// mostLateKeys is more than a log's columns are likely to grow by, unless its keys are ids.
const mostLateKeys = 100

// openKeyedText is [openKeyed] for a text, which is searched for late keys if it is a file.
func openKeyedText(t *file, w Wish, lines *lines, read func(*file, *lines) records) (table.Source, error) {
	return openKeyed(t, w, read(t, lines), func() records {
		again := t.reread()
		if again == nil {
			return nil
		}
		return read(again.file, again)
	})
}

// openKeyed looks at the first records for columns. If some are needed it waits for one record only,
// and takes it on trust that later ones hold the columns wished for. Otherwise it looks for
// more in all records, if again returns them.
func openKeyed(t *file, w Wish, record records, again func() records) (table.Source, error) {
	k := &keyed{file: t, header: table.NewHeader(nil, 0), record: record, index: map[string]int{}, known: len(w.Needed) > 0}
	rows := table.Buffered(k)
	var err error
	if k.known {
		_, err = rows.Peek(1)
	} else {
		var whole bool
		_, whole, err = rows.Head()
		if err == nil && !whole {
			k.addLateKeys(again())
		}
	}
	if err != nil && err != io.EOF {
		return nil, err
	} else if len(k.header.Names) == 0 {
		return nil, t.noRows()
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

func (k *keyed) addLateKeys(record records) {
	for most := min(len(k.cells)+mostLateKeys, MaxColumns); record != nil && !k.stopped(); {
		cells, _, err := record()
		if err != nil {
			return
		}
		for _, c := range cells {
			if _, ok := k.find(c.name); ok || c.value == "" {
				continue
			} else if len(k.cells) == most {
				return
			}
			k.add(c.name)
		}
	}
}

func (k *keyed) find(name string) (column int, ok bool) {
	if column, ok = k.index[name]; !ok {
		column, ok = k.index[table.Key(name)]
	}
	return column, ok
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
		i, ok := k.find(c.name)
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
		k.NoteOncef(line, "%s is passed over, like all that the first rows lack; to learn it, give the file's name in place of a pipe, or put it in the first row", table.Quote(c.name))
	}
}
