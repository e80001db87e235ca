package feature

// Running features: exponential smoothing of a column's level, and of its seasonal profile (Winters, 1960).
// Each sums up all earlier rows of the episode, so it is known before its row, and follows the present level.

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
)

// Running reports whether the feature sums up the earlier rows of its column.
func (g Feature) Running() bool { return kinds[g.Kind].recall != nil }

// Seasonal reports whether the feature reads a profile by the time of day.
func (g Feature) Seasonal() bool { return g.Running() && g.Kind != Excess }

// Calendars are the numbers of sorts of day that a profile may tell apart: none, weekdays from weekends, or all seven.
var Calendars = [...]float64{1, 2, 7}

var (
	excess = definition{
		columns: 1, bits: 3,
		note:   func(h *history, x float64, _ experience.Time) { h.mean.add(x, 1/max(h.Is, 1)) },
		recall: func(h *history, _ experience.Time) float64 { return h.last - h.mean.value },
		words: func(g Feature, names Names) string {
			return fmt.Sprintf("(previous %s - its %v-row mean)", name(g.Column, names), g.Is)
		},
	}
	usualChange = definition{
		columns: 1, bits: 5,
		note:   func(h *history, x float64, t experience.Time) { h.enter(x-h.last, t, 0.12) },
		recall: func(h *history, t experience.Time) float64 { return h.usual(t) },
		words: func(g Feature, names Names) string {
			return "usual change in " + name(g.Column, names) + " " + occasion(g)
		},
	}
	shortfall = definition{
		columns: 1, bits: 5,
		note:   func(h *history, x float64, t experience.Time) { h.enter(x, t, levelRate) },
		recall: func(h *history, t experience.Time) float64 { return h.usual(t) - h.last },
		words: func(g Feature, names Names) string {
			return fmt.Sprintf("(usual %s %s - previous %[1]s)", name(g.Column, names), occasion(g))
		},
	}
	anomaly = definition{
		columns: 1, bits: 6,
		note: func(h *history, x float64, t experience.Time) {
			h.mean.add(x-h.usual(t), 1.0/3)
			h.enter(x, t, levelRate)
		},
		recall: func(h *history, _ experience.Time) float64 { return h.mean.value },
		words: func(g Feature, names Names) string {
			return fmt.Sprintf("(recent %s - usual %s)", name(g.Column, names), occasion(g))
		},
	}
)

// levelRate is the weight of the latest day in a profile of levels.
const levelRate = 0.3

func occasion(g Feature) string {
	switch g.Is {
	case 2:
		return "for the time and kind of day"
	case 7:
		return "for the time of week"
	}
	return "for the time of day"
}

// A runningMean is the plain mean of its first values, and then forgets at some rate.
type runningMean struct{ value, count float64 }

func (m *runningMean) add(x, rate float64) {
	if known(x) {
		m.count++
		m.value += (x - m.value) * max(rate, 1/m.count)
	}
}

// A history is what a running feature keeps of the rows so far.
type history struct {
	Feature
	last float64 // or NaN
	mean runningMean
	// profile holds a mean for each slot of each sort of day. A branch shares it, so it is then frozen.
	profile []runningMean
	frozen  bool
	// pending is the mean of the rows in the present slot, which enters the profile when that is over.
	pending runningMean
	slot    int
}

const slotsInDay = 96 // quarters of an hour

// days returns the sorts of day that the profile tells apart.
func (h *history) days() int {
	if slices.Contains(Calendars[:], h.Is) {
		return int(h.Is)
	}
	return 1
}

// slotAt returns the place of a time in the profile.
func (h *history) slotAt(t experience.Time) int {
	const saturday = 5
	slot := int(intoWeek(t)*slotsInDay/day+0.5) % (7 * slotsInDay)
	switch {
	case h.Is == 7:
		return slot
	case h.Is == 2 && slot >= saturday*slotsInDay:
		return slotsInDay + slot%slotsInDay
	}
	return slot % slotsInDay
}

// usual returns the profile at a time, or at that time of the nearest earlier sort of day that has been seen, or NaN.
func (h *history) usual(t experience.Time) float64 {
	if !t.Dated() {
		return missing
	}
	slot := h.slotAt(t)
	for back := 0; back < len(h.profile); back += slotsInDay {
		if m := &h.profile[(slot-back+len(h.profile))%len(h.profile)]; m.count > 0 {
			return m.value
		}
	}
	return missing
}

// enter adds a value at a time to the profile, in which the latest day weighs so much.
func (h *history) enter(x float64, t experience.Time, rate float64) {
	if h.frozen || !t.Dated() {
		return
	}
	if h.profile == nil {
		h.profile = make([]runningMean, h.days()*slotsInDay)
	}
	if slot := h.slotAt(t); slot != h.slot {
		if h.pending.count > 0 {
			h.profile[h.slot].add(h.pending.value, rate)
		}
		h.slot, h.pending = slot, runningMean{}
	}
	h.pending.add(x, 0)
}

// add takes in a row.
func (h *history) add(s *Series, row int) {
	h.lookBack(s, row)
	kinds[h.Kind].note(h, s.Values[h.Column][row], s.Time(row))
}

// at returns the feature at the next row. It is 0 while there is nothing to go by.
func (h *history) at(s *Series, row int) float64 {
	h.lookBack(s, row)
	if x := kinds[h.Kind].recall(h, s.Time(row)); known(x) {
		return x
	}
	return 0
}

func (h *history) lookBack(s *Series, row int) {
	h.last = missing
	if s.Depth[row] > 0 {
		h.last = s.Values[h.Column][row-1]
	}
}

// run returns a running feature at every row.
func (s *Series) run(g Feature) []float64 {
	h, column := history{Feature: g}, make([]float64, s.Len())
	for row := range column {
		column[row] = h.at(s, row)
		h.add(s, row)
	}
	return column
}

// recall returns a running feature at a window's row in hand. Its histories begin at the first such reading,
// so only those who want them pay for them.
func (s *Series) recall(g Feature) float64 {
	if s.histories == nil {
		s.histories = make([][]history, len(s.Values))
		for _, g := range s.running {
			s.histories[g.Column] = append(s.histories[g.Column], history{Feature: g})
		}
	}
	for i := range s.histories[g.Column] {
		if h := &s.histories[g.Column][i]; h.Kind == g.Kind && h.Is == g.Is {
			return h.at(s, s.Len()-1)
		}
	}
	return missing
}

// branched returns a copy of some histories, to go on with the profiles as they stand.
func branched(histories [][]history) [][]history {
	histories = slices.Clone(histories)
	for c := range histories {
		histories[c] = slices.Clone(histories[c])
		for i := range histories[c] {
			histories[c][i].frozen = true
		}
	}
	return histories
}
