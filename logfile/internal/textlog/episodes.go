package textlog

// Finding the id that groups lines into episodes. Of the columns that behave like one, it is that under which
// each event is cheapest to code, given the one before it in its episode.

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

const (
	fewestEpisodes = 4
	// tolerance is how much dearer episodes may make the events. Where they never overlap, they save nothing.
	tolerance = 1.1
)

// findEpisode returns the column of the id, or nil.
func (c *census) findEpisode(placed func(string) bool) (best *column) {
	least := tolerance * c.bits(&column{})
	for _, candidate := range c.columns {
		if placed(candidate.name) || !c.groups(candidate) {
			continue
		}
		bits := c.bits(candidate)
		if role, _ := table.Meaning(candidate.name); role == "episode" {
			bits /= tolerance * tolerance
		}
		if bits < least {
			best, least = candidate, bits
		}
	}
	return best
}

// groups reports whether a column is filled in many rows, with ids that have digits, come and go, see several events each,
// and often begin with the same one.
func (c *census) groups(candidate *column) bool {
	role, _ := table.Meaning(candidate.name)
	if 2*len(candidate.cells) < len(c.events) || len(candidate.ids) < fewestEpisodes || isReserved(candidate.name) && role != "episode" {
		return false
	}
	first, last, varied := map[string]int{}, map[string]int{}, map[string]bool{}
	for row, event := range c.events {
		id := candidate.cells[row]
		if _, ok := first[id]; !ok {
			first[id] = row
		}
		last[id] = row
		varied[id] = varied[id] || event != c.events[first[id]]
	}
	lasting, eventful, coded, openings := 0, 0, 0, map[string]int{}
	for id := range candidate.ids {
		openings[c.events[first[id]]]++
		if strings.ContainsAny(id, "0123456789") {
			coded++
		}
		if 2*(last[id]-first[id]) > len(c.events) {
			lasting++
		}
		if varied[id] {
			eventful++
		}
	}
	n := len(candidate.ids)
	return 2*lasting < n && 2*eventful >= n && 2*coded > n && 3*slices.Max(slices.Collect(maps.Values(openings))) > n
}

// bits returns the length of an adaptive code for the events, each given the previous one with the same id.
func (c *census) bits(ids *column) (bits float64) {
	type pair struct{ previous, next string }
	previous, pairs, contexts, events := map[string]string{}, map[pair]float64{}, map[string]float64{}, map[string]float64{}
	for row, event := range c.events {
		id := ids.cells[row]
		p := pair{previous[id], event}
		prior := (events[event] + 1) / float64(row+len(events)+1)
		bits -= math.Log2((pairs[p] + prior) / (contexts[p.previous] + 1))
		pairs[p]++
		contexts[p.previous]++
		events[event]++
		previous[id] = event
	}
	return bits
}
