package format

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/piaget/piaget/logfile/internal/table"
)

// A parquetFile reads rows, whose number from 1 stands for their line. Nested columns are named as in JSON.
type parquetFile struct {
	file   *file
	leaves []leaf
	groups []parquet.RowGroup // still to be read
	rows   parquet.Rows       // of the present group, or nil
	left   int64              // in those rows
	row    []parquet.Row      // holds one
	number int
	cells  []field
	keys   []string // of the map being read
}

// A leaf is one of a file's columns, which may hold a list in each row.
type leaf struct {
	name string
	list bool
	// In a map, one leaf holds the keys. The others have the map's name as their parent, which a key follows.
	keys   bool
	parent string
	spell  func(parquet.Value) string // or nil, if the column is not read
}

// openParquet reads the source in place if it is a file, and otherwise all that is buffered from it.
func openParquet(t *file, source, buffered io.Reader) (_ table.Source, err error) {
	p := &parquetFile{file: t, row: make([]parquet.Row, 1)}
	defer t.explain("Parquet", &err)
	whole, err := t.whole("Parquet", source, buffered)
	if err != nil {
		return nil, err
	} else if err := vetFooter(t, whole); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	} else if len(file.Schema().Columns()) > MaxColumns {
		return nil, t.tooWide(0)
	} else if err := vetPages(t, whole, file.Metadata()); err != nil {
		return nil, err
	}
	p.groups = file.RowGroups()
	elements := slices.DeleteFunc(slices.Clone(file.Metadata().Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	p.addLeaves(file.Root(), nil, elements)
	return openKeyed(t, Wish{}, p.record, func() records { return nil })
}

// addLeaves adds the columns under one. The elements describe all the file's leaves.
func (p *parquetFile) addLeaves(column *parquet.Column, path []string, elements []format.SchemaElement) {
	first := len(p.leaves)
	for _, c := range column.Columns() {
		// The two levels under a list's own name only say that it is one.
		path := slices.Clip(path)
		if wrapped := len(column.Columns()) == 1 && column.Depth() > 0 && (c.Repeated() || column.Repeated()); !wrapped {
			path = append(path, c.Name())
		}
		if !c.Leaf() {
			p.addLeaves(c, path, elements)
			continue
		}
		l := leaf{name: strings.ToValidUTF8(strings.Join(path, "."), "?"), list: c.MaxRepetitionLevel() > 0}
		if c.MaxRepetitionLevel() <= 1 {
			l.spell = speller(c.Type(), elements[c.Index()])
		} else {
			p.file.Notef(0, "column %s holds lists within lists, and is passed over", table.Quote(l.name))
		}
		p.leaves = append(p.leaves, l)
	}
	if pair := column.Columns(); column.Repeated() && len(pair) == 2 && pair[0].Name() == "key" && pair[0].Leaf() && pair[1].Name() == "value" {
		parent := strings.TrimSuffix(p.leaves[first].name, "key")
		p.leaves[first].keys = true
		for i := first + 1; i < len(p.leaves); i++ {
			p.leaves[i].parent, p.leaves[i].name = parent, strings.TrimPrefix(p.leaves[i].name, parent+"value")
		}
	}
}

func (p *parquetFile) record() (_ []field, line int, err error) {
	defer p.file.explain("Parquet", &err)
	if err := p.nextRow(); err != nil {
		return nil, 0, err
	}
	p.number++
	p.cells = p.cells[:0]
	size, place := 0, 0
	for _, v := range p.row[0] {
		l := p.leaves[v.Column()]
		place++
		if v.RepetitionLevel() == 0 {
			place = 0
		}
		if l.spell == nil || l.list && v.IsNull() {
			continue
		}
		c := field{name: l.name}
		switch {
		case l.keys:
			p.keys = append(p.keys[:place], l.spell(v))
			continue
		case l.parent != "":
			c.name = l.parent + p.keys[place] + l.name
		case l.list:
			c.name += "." + strconv.Itoa(place)
		}
		if !v.IsNull() {
			c.value = l.spell(v)
		}
		size += len(c.value) + len(c.name) - len(l.name)
		if size > maxRowBytes {
			return nil, 0, p.file.tooLong(p.number)
		} else if p.cells = append(p.cells, c); len(p.cells) > MaxColumns {
			return nil, 0, p.file.tooWide(p.number)
		}
	}
	return p.cells, p.number, nil
}

func (p *parquetFile) nextRow() error {
	for !p.file.stopped() && (p.rows != nil || len(p.groups) > 0) {
		if p.rows == nil {
			p.rows, p.left, p.groups = p.groups[0].Rows(), p.groups[0].NumRows(), p.groups[1:]
		}
		if p.left <= 0 {
			p.rows.Close()
			p.rows = nil
			continue
		}
		p.left--
		if n, err := p.rows.ReadRows(p.row); n == 0 && (err == nil || err == io.EOF) {
			return io.ErrUnexpectedEOF
		} else if err != io.EOF {
			return err
		}
		return nil
	}
	return io.EOF
}
