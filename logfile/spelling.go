package logfile

import (
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// likeness is the same for symbols that may be one, such as on, On, "on." and a full-width ｏｎ.
// Single letters, such as keys, often differ by case on purpose.
func likeness(symbol string) string {
	if folded := strings.ToLower(strings.TrimSuffix(width.Fold.String(symbol), ".")); len(folded) > 1 {
		return folded
	}
	return symbol
}

// A spelling is how a model writes the symbols of one column.
type spelling struct {
	known   map[string]bool
	alike   map[string]string // by likeness
	escaped map[string]string // the symbols that look escaped, by what a CSV cell that holds them is read as
	said    bool
}

// Expect tells the reader which symbols a model knows for each column. True and false are then spelt
// as the model has them, since each program has its own way. So is a symbol that the model has only
// in its escaped form. Other near misses get a note.
func (r *Reader) Expect(symbols func(column string) []string) {
	for i, f := range r.rows.fields {
		if !f.isLearned() || f.flags {
			continue
		}
		if f.Numbers {
			r.rows.fields[i].keepsNA = slices.ContainsFunc(symbols(f.Name), cell.MeansMissing)
			continue
		}
		s := &spelling{known: map[string]bool{}, alike: map[string]string{}, escaped: map[string]string{}}
		for _, symbol := range symbols(f.Name) {
			s.known[symbol], s.alike[likeness(symbol)] = true, symbol
			if text := cell.Unescape(symbol); text != symbol {
				s.escaped[text] = symbol
			}
		}
		r.rows.fields[i].spelling = s
	}
}

// symbol spells a cell that the model does not know.
func (d *decoder) symbol(f *field, text string) string {
	if known, ok := f.spelling.escaped[text]; ok {
		d.in.NoteOncef(d.step.Line, "%s in column %s is read as the model's %s", table.Quote(text), table.Quote(f.Name), table.Quote(known))
		return known
	}
	known, ok := f.spelling.alike[likeness(text)]
	switch {
	case !ok:
		if len(f.spelling.known) < 2*experience.MaxValues { // so that it is looked at only once
			f.spelling.known[strings.Clone(text)] = true
		}
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return known
	case !f.spelling.said:
		f.spelling.said = true
		d.in.Notef(d.step.Line, "%s in column %s is read as a new symbol, and not as the model's %s; spell them alike if they are one",
			table.Quote(text), table.Quote(f.Name), table.Quote(known))
	}
	return text
}
