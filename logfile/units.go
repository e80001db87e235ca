package logfile

import (
	"regexp"
	"slices"

	"github.com/piaget/piaget/logfile/internal/table"
)

// unitMark matches what a row of units holds: a unit in brackets, or a dash for none.
var unitMark = regexp.MustCompile(`^(-+|–|—|[\[(]([-%]|[\pL°][^,]*)[\])])$`)

// noteUnits looks at the first row. Among numbers and times a unit stands out by itself. Among symbols it
// shows only by a mark in place of the episode, or by marks in all of several cells.
func (d *decoder) noteUnits(r table.Row) {
	isMark := func(f field) bool { return unitMark.MatchString(r.Cells[f.index]) }
	inEpisode := slices.ContainsFunc(d.fields, func(f field) bool { return f.Role == Episode && isMark(f) })
	inAll := len(d.fields) > 1 && !slices.ContainsFunc(d.fields, func(f field) bool { return !isMark(f) })
	if inEpisode || inAll {
		d.in.Notef(r.Line, "the row looks like one of units, and is read as a step; if it holds units, delete it")
	}
}
