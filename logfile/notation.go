package logfile

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// Amend returns a layout for [OpenAs] with the options that may differ from log to log.
// TimeFormat and Sheet replace the layout's own, and Missing adds to it.
func (o Options) Amend(layout experience.Layout) experience.Layout {
	layout = layout.Clone()
	layout.Notation.TimeFormat = cmp.Or(o.TimeFormat, layout.Notation.TimeFormat)
	layout.Notation.Sheet = cmp.Or(o.Sheet, layout.Notation.Sheet)
	layout.Notation.Missing = append(layout.Notation.Missing, o.Missing...)
	return layout
}

func (o Options) notation() experience.Notation { return o.Amend(experience.Layout{}).Notation }

// blankMissing is the stage that empties the cells which stand for no value. Among those -9999.0 is -9999.
func blankMissing(log *table.Log, source table.Source) (table.Source, error) {
	if len(log.Notation.Missing) == 0 {
		return source, nil
	}
	var missing []string
	for _, text := range log.Notation.Missing {
		missing = append(missing, text, cell.Respell(text))
	}
	header := source.Header()
	return table.Rewritten(source, func(r table.Row) error {
		for i, text := range r.Cells {
			number, isNumber := log.Spell(text)
			if i != header.Episode && (slices.Contains(missing, text) || isNumber && slices.Contains(missing, number)) {
				r.Cells[i] = ""
			}
		}
		return nil
	}), nil
}
