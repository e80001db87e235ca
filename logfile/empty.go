package logfile

import (
	"slices"

	"github.com/piaget/piaget/logfile/internal/table"
)

// RequireValues is for a reader whose rows are to be judged. At the end of the log it notes the columns that
// held no value, and makes it an error if all outputs are among them. Rows that come more seldom than
// the layout's period count as gaps, however long that goes on.
func (r *Reader) RequireValues() {
	r.rows.required = true
	if r.rows.pace != nil {
		r.rows.pace.Strict = true
	}
}

// Empty returns the inputs and outputs that have held no value so far, other than terminated.
func (r *Reader) Empty() []string { return r.rows.empty() }

func (d *decoder) empty() (names []string) {
	h := d.in.header
	for _, f := range d.fields {
		mayBeEmpty := h.Symbols != nil && !slices.Contains(h.Promised, f.Name) // an empty trace lacks nothing
		if f.isLearned() && !f.flags && !f.filled && !mayBeEmpty {
			names = append(names, f.Name)
		}
	}
	return names
}

func (d *decoder) checkFilled() error {
	empty := d.empty()
	switch {
	case !d.required || empty == nil:
	case slices.ContainsFunc(d.fields, func(f field) bool { return f.Role == Output && f.filled }):
		d.in.Notef(0, "no row has a value for %s, so the rules that need one were not checked", table.List(empty))
	default:
		return d.in.Errorf(0, "nothing could be checked: no row has a value for %s; fill in the outputs, or use predict to foresee them", table.List(empty))
	}
	return nil
}
