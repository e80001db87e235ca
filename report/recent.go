package report

import (
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/lists"
)

// recent holds the latest rows of a log in a fixed space, each linked to the one before it in its episode.
// Rows are numbered from 0.
type recent struct {
	ring   []row
	size   int
	count  int
	latest map[string]int // by episode
}

// A row is a step's cells, with its place.
type row struct {
	place
	previous int
	episode  string
	allowed  []span
	// packed holds the cells, each after its length, so that no long line is kept alive.
	packed []byte
}

// longestCell is the number of bytes that are kept of a cell.
const longestCell = 80

// newRecent makes room for rows of some width. An episode may be found wanting long after its last row.
func newRecent(width int) *recent {
	const cells, fewest, most = 1 << 20, 1024, 1 << 17
	return &recent{size: min(max(cells/width, fewest), most), latest: map[string]int{}}
}

// add takes the next row, and returns its place with the ordinal filled in.
func (r *recent) add(episode string, at place, cells []string, allowed []span) place {
	r.ring = lists.Reach(r.ring, r.count%r.size)
	slot := &r.ring[r.count%r.size]
	if r.count >= r.size && r.latest[slot.episode] == slot.number {
		delete(r.latest, slot.episode)
	}
	previous := r.last(episode)
	if previous == nil {
		slot.episode, slot.previous = strings.Clone(episode), -1
	} else {
		slot.episode, slot.previous = previous.episode, previous.number
		at.ordinal = previous.ordinal + 1
	}
	slot.place, slot.packed = at, slot.packed[:0]
	slot.allowed = append(slot.allowed[:0], allowed...)
	for _, cell := range cells {
		slot.packed = pack(slot.packed, cell)
	}
	r.latest[slot.episode] = r.count
	r.count++
	return at
}

func pack(packed []byte, cell string) []byte {
	if len(cell) > longestCell {
		cell = strings.ToValidUTF8(cell[:longestCell], "") + "..."
	}
	return append(append(packed, byte(len(cell))), cell...)
}

func (r *row) cells() (cells []string) {
	for rest := r.packed; len(rest) > 0; rest = rest[1+rest[0]:] {
		cells = append(cells, string(rest[1:][:rest[0]]))
	}
	return cells
}

// last returns an episode's latest row, or nil if that is forgotten.
func (r *recent) last(episode string) *row {
	if number, ok := r.latest[episode]; ok {
		return &r.ring[number%r.size]
	}
	return nil
}

// before returns the row before one in its episode, or nil if there is none or it is forgotten.
func (r *recent) before(later *row) *row {
	if later.previous < max(r.count-r.size, 0) {
		return nil
	}
	return &r.ring[later.previous%r.size]
}

// around copies an episode's rows: some before a numbered one, and some from that one on.
func (r *recent) around(episode string, number, before, from int) (rows []row) {
	earlier := 0
	for at := r.last(episode); at != nil && (at.number >= number || earlier < before); at = r.before(at) {
		rows = append(rows, *at)
		if at.number < number {
			earlier++
		}
	}
	slices.Reverse(rows)
	if earlier == len(rows) || rows[earlier].number != number {
		return nil
	}
	rows = slices.Clone(rows[:min(len(rows), earlier+from)])
	for i := range rows {
		rows[i].packed, rows[i].allowed = slices.Clone(rows[i].packed), slices.Clone(rows[i].allowed)
	}
	return rows
}
