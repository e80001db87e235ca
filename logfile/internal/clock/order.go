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

// checkOrder refuses a log that runs backwards or is shuffled, from which only wrong rules could come.
// Before the end it waits for more evidence, since a few late rows may well stand together.
func (p *Pace) checkOrder(ended bool) error {
	const remedy = "sort the rows oldest first; if the column is no clock, learn with it in --ignore"
	forReversed, forShuffled := fewestBeats, 3*fewestBeats
	if ended {
		forReversed, forShuffled = 2, fewestBeats/2
	}
	switch forward, back := p.moves.forward, p.moves.back; {
	case back >= forReversed && back > fewestBeats*forward:
		return p.log.Errorf(0, "the rows run newest first by column %s, so causes would follow their effects; %s", table.Quote(p.name), remedy)
	case back >= forShuffled && 2*back > forward:
		return p.log.Errorf(0, "the rows are not in time order: column %s goes back in %d of its first %d changes; name any episode column with --episode, or %s",
			table.Quote(p.name), back, back+forward, remedy)
	}
	return nil
}
