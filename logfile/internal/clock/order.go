package clock

import (
	"github.com/piaget/piaget/logfile/internal/table"
)

// A tally counts the rows that come later than their episode's previous one, and those that come earlier.
type tally struct{ forward, back int }

func (m *tally) add(interval float64) {
	if interval > 0 {
		m.forward++
	} else if interval < 0 {
		m.back++
	}
}

// newestFirst waits for more evidence before the end, since a few late rows may well stand together.
func (m tally) newestFirst(ended bool) bool {
	return (m.back >= fewestBeats || ended && m.back >= 2) && m.back > fewestBeats*m.forward
}

// NewestFirst reports whether the rows of the head, which may be the whole log, run backwards.
func (h Head) NewestFirst(dial table.Dial, whole bool) bool {
	var moves tally
	for _, interval := range h.intervals(dial, func(*table.Row) {}) {
		moves.add(interval)
	}
	return moves.newestFirst(whole)
}

// checkOrder refuses a log that still runs backwards or is shuffled, from which only wrong rules could come.
func (p *Pace) checkOrder(ended bool) error {
	const remedy = "sort the rows oldest first; if the column is no clock, learn with it in --ignore"
	forShuffled := 3 * fewestBeats
	if ended {
		forShuffled = fewestBeats / 2
	}
	switch forward, back := p.moves.forward, p.moves.back; {
	case p.log.Notation.Text != nil && !p.moves.newestFirst(ended): // lines are in the order in which they were written, whatever their times
	case p.moves.newestFirst(ended) && p.log.Live:
		return p.log.Errorf(0, "the rows run newest first by column %s, and so cannot be read as they come; give the log as a file", table.Quote(p.name))
	case p.moves.newestFirst(ended), back >= forShuffled && 2*back > forward:
		return p.log.Errorf(0, "the rows are not in time order: column %s goes back in %d of its first %d changes; name any episode column with --episode, or %s",
			table.Quote(p.name), back, back+forward, remedy)
	}
	return nil
}
