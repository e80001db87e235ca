package shape

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// A label says whose a sample is.
type label struct {
	device    string // or ""
	tag       string
	attribute string // the column that it came from, unless that is the value's
}

// name returns that of the label's column, with or without the device.
func (l label) name(withDevice bool) string {
	parts := []string{l.tag, l.attribute}
	if withDevice {
		parts = []string{l.device, l.tag, l.attribute}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

// A form tells where in a table's rows the samples are. It is long if it has a tag, and otherwise wide.
type form struct {
	Wish
	header  table.Header
	tag     int   // or -1
	values  []int // of a long table; the first that is filled counts
	others  []int // the columns whose cells are samples under their own names
	devices []int // the columns that together tell the device
	quality *quality
}

// samples calls a function on each sample of a row.
func (f *form) samples(r table.Row, take func(label, string)) {
	l := label{tag: r.At(f.tag)}
	for _, i := range f.devices {
		if l.device != "" {
			l.device += "."
		}
		l.device += r.Cells[i]
	}
	rejected := f.quality.rejects(r)
	if l.tag != "" {
		value := ""
		for i := 0; i < len(f.values) && isAbsent(value); i++ {
			value = r.Cells[f.values[i]]
		}
		if rejected || isAbsent(value) {
			value = lost
		}
		take(l, value)
	}
	for _, i := range f.others {
		l.attribute = f.header.Names[i]
		if value := r.Cells[i]; value != "" && !rejected && !isAbsent(value) {
			take(l, value)
		} else if value != "" {
			take(l, lost)
		}
	}
}

func isAbsent(value string) bool {
	if value != "" && '0' <= value[0] && value[0] <= '9' {
		return false
	}
	return absences[value] || cell.MeansMissing(value)
}

// free returns the columns that may hold data.
func free(h table.Header) (columns []int) {
	for i, name := range h.Names {
		if i != h.Time && i != h.Episode && !slices.Contains(h.Promised, name) {
			columns = append(columns, i)
		}
	}
	return columns
}

// A pool holds the columns that have yet to be given a part.
type pool struct {
	names   []string
	columns []int
}

// takeAll takes those whose names pass a test.
func (p *pool) takeAll(passes func(string) bool) (taken []int) {
	p.columns = slices.DeleteFunc(p.columns, func(i int) bool {
		if passes(p.names[i]) {
			taken = append(taken, i)
		}
		return slices.Contains(taken, i)
	})
	return taken
}

// take takes the first whose name passes a test, or returns -1.
func (p *pool) take(passes func(string) bool) int {
	k := slices.IndexFunc(p.columns, func(i int) bool { return passes(p.names[i]) })
	if k < 0 {
		return -1
	}
	i := p.columns[k]
	p.columns = slices.Delete(p.columns, k, k+1)
	return i
}

// takeQuality takes all columns of qualities, and judges by OPC's or else the first.
func (p *pool) takeQuality(head []table.Row) *quality {
	column := -1
	for _, i := range p.takeAll(qualityNames.has) {
		if column < 0 || strings.HasPrefix(table.Key(p.names[i]), "opc") {
			column = i
		}
	}
	return newQuality(column, head)
}

func is(name string) func(string) bool {
	return func(other string) bool { return name != "" && table.Key(other) == table.Key(name) }
}

// NamesTags reports whether a line is plainly the header of a table with a row for each tag.
func NamesTags(learned experience.Shape, names []string) bool {
	has := func(told string, plain, vague naming) bool {
		return slices.ContainsFunc(names, func(name string) bool { return is(told)(name) || plain.has(name) || vague.has(name) })
	}
	return len(names) > 2 && has(learned.Tag, tagNames, vagueTagNames) && has(learned.Value, valueNames, vagueValueNames)
}

// findLong returns the form of a table with a row for each tag, or nil. The plainer the names of the tag and
// the value, the more other columns it may have: those of an event log are never enough.
func (w Wish) findLong(log *table.Log, h table.Header, head []table.Row) *form {
	if h.Time < 0 || suitsModel(log, h) {
		return nil
	}
	if log.Known != nil {
		w.Tag, w.Value = log.Known.Shape.Tag, log.Known.Shape.Value
	}
	p := &pool{h.Names, free(h)}
	f := &form{Wish: w, header: h, tag: p.take(is(w.Tag)), values: p.takeAll(is(w.Value))}
	told := f.tag >= 0
	if !told {
		f.tag = p.take(tagNames.has)
	}
	plainTag := f.tag >= 0
	if f.values == nil {
		f.values = p.takeAll(valueNames.has)
	}
	plainValue := f.values != nil
	switch {
	case plainTag && !plainValue:
		if i := p.take(vagueValueNames.has); i >= 0 {
			f.values = []int{i}
		}
	case plainValue && !plainTag:
		f.tag = p.take(vagueTagNames.has)
	}
	named := f.tag >= 0 && f.values != nil
	spare := &pool{h.Names, slices.Clone(p.columns)}
	f.quality = p.takeQuality(head)
	aside := p.takeAll(asideNames.has)
	influx := table.Key(h.Name(f.tag)) == "_field" // whose other columns are all tags of the series
	if f.tag >= 0 {
		f.devices = p.takeAll(func(name string) bool { return influx || deviceNames.has(name) || named && vagueDeviceNames.has(name) })
	}
	switch lone := p.columns; {
	case plainTag && f.values == nil && len(lone) == 1:
		f.values, p.columns = lone, nil
	case plainTag && f.values == nil && len(lone) == 0 && f.quality.column >= 0 && len(spare.columns) == 1:
		f.values, f.quality = spare.columns, newQuality(-1, nil)
	case plainValue && f.tag < 0 && len(lone) == 1:
		f.tag, p.columns = lone[0], nil
	case plainValue && f.tag < 0 && len(lone) == 0:
		f.tag = (&pool{h.Names, aside}).take(func(name string) bool { return table.Key(name) == "id" || table.Key(name) == "type" })
	}
	f.others = p.columns
	if h.Episode >= 0 {
		f.devices = []int{h.Episode}
	}
	if f.tag < 0 || f.values == nil {
		return nil
	}
	events := slices.ContainsFunc(free(h), func(i int) bool { return eventNames.has(h.Names[i]) })
	plain := plainTag && named || len(f.others) == 0 && h.Episode < 0
	placed := w.Placed(h.Names[f.tag]) || w.Placed(h.Names[f.values[0]]) || modelHas(log, h.Names[f.tag])
	if told || plain && !events && !placed && f.holdsTags(head, plainTag, plainValue, log.Live) {
		return f
	}
	return nil
}

// holdsTags reports whether the first rows bear out the names. Where a name says little, the tags must
// each have a regular clock, and run side by side.
func (f *form) holdsTags(head []table.Row, plainTag, plainValue, live bool) bool {
	if shareOf(head, func(r table.Row) bool { return r.Time.Known() && r.Cells[f.tag] != "" }) <= 0.5 {
		return false
	}
	name, first := f.header.Names[f.tag], head[0].Cells[f.tag]
	if cell.IsNumber(first) && (hasFraction(first) || !numberedNames.has(name)) {
		return false
	} else if live {
		return true
	}
	groups := groupBy(head, f.tag)
	switch {
	case isStatus(head, f.tag, len(groups)):
		return false
	case plainTag && (plainValue || vagueValueNames.has(f.header.Names[f.values[0]])):
		return true
	case plainValue && (vagueTagNames.has(name) || deviceNames.has(name)):
		return 2*len(groups) <= len(head)
	case len(groups) == 1: // others may follow the head
		return keepOwnTime(groups) && (numberedNames.has(name) || len(head) == table.HeadRows && len(f.header.Names) == 3)
	}
	return keepOwnTime(groups) && coexist(groups) && (plainTag || sharesTimes(head))
}

// isStatus reports whether the rows are steps as they stand, in which a column keeps each of its values for a while.
func isStatus(head []table.Row, column, values int) bool {
	var intervals []float64
	var runs, lone int
	for i := 1; i < len(head); i++ {
		intervals = append(intervals, math.Abs(head[i].Time.Since(head[i-1].Time)))
		if head[i].Cells[column] != head[i-1].Cells[column] {
			runs++
			if i > 1 && head[i-1].Cells[column] != head[i-2].Cells[column] {
				lone++
			}
		}
	}
	_, keeping := experience.UsualPeriod(intervals)
	return runs >= values && 4*lone < runs && 2*(len(intervals)-keeping) < runs
}

// wideForm returns the form of a table with a column for each tag. A lone value may have a quality beside it.
func (w Wish) wideForm(h table.Header, head []table.Row) *form {
	p := &pool{h.Names, free(h)}
	f := &form{Wish: w, header: h, tag: -1, quality: newQuality(-1, nil), others: free(h)}
	if q := p.takeQuality(head); len(p.columns) == 1 || len(p.takeAll(asideNames.has)) > 0 && len(p.columns) == 1 {
		f.others = p.columns
		if valueNames.has(h.Names[f.others[0]]) || strings.Contains(table.Key(h.Name(q.column)), "quality") {
			f.quality = q
		} else if q.column >= 0 {
			f.others = append(f.others, q.column) // a status in its own right
		}
	}
	if device := cmp.Or(h.Episode+1, slices.IndexFunc(h.Names, deviceNames.has)+1) - 1; device >= 0 {
		f.devices = []int{device}
		f.others = slices.DeleteFunc(f.others, func(i int) bool { return i == device })
	}
	return f
}
