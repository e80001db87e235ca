package shape

import (
	"io"

	"github.com/piaget/piaget/logfile/internal/clock"
	"github.com/piaget/piaget/logfile/internal/table"
)

// Reverse is the stage that reads a log saved newest first to its end, and hands it on oldest first.
func Reverse(log *table.Log, source table.Source) (table.Source, error) {
	h, rows := source.Header(), table.Buffered(source)
	if h.Time < 0 || h.Gathered {
		return source, nil
	}
	head, whole := glance(log, rows)
	if !episodesOf(h, head).NewestFirst(h.Dial, whole) {
		return rows, nil
	}
	log.Notef(0, "the rows run newest first, and are read from the last to the first")
	var kept packed
	size, redated := 0, 0
	err := each(rows, func(r table.Row) error {
		if r.Redated {
			redated = r.Line
		}
		size += kept.add(r.Time, r.Line, r.Cells...)
		if size > maxPackedBytes {
			return tooLarge(log, r.Line)
		}
		return nil
	})
	var block []table.Row
	return table.New(h, func() (table.Row, error) {
		if len(block) == 0 {
			last := len(kept.blocks) - 1
			if last < 0 {
				return table.Row{}, io.EOF
			}
			block, kept.blocks = unpack(kept.blocks[last:], len(h.Names)), kept.blocks[:last]
		}
		r := block[len(block)-1]
		block = block[:len(block)-1]
		if r.Line < redated {
			r.Time = clock.Swapped(r.Time)
		}
		return r, nil
	}), err
}

func episodesOf(h table.Header, head []table.Row) clock.Head {
	return clock.Head{Rows: head, Episode: func(r table.Row) (string, bool) { return r.At(h.Episode), false }}
}
