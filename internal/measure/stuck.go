package measure

// A sensor that is stuck, or a meter that has stopped, may break no relation, or only another column's.
// It gives itself away by reading exactly the same for far longer than it ever did.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
)

// Stillness says how long a measurement keeps one value.
type Stillness struct {
	Column int `json:"column"`
	// Rests are the values at which it may stay longer than at others, as a stopped pump's flow does at 0.
	// LongestRests holds the most rows that it may stay at each, where that is not 0 or absent.
	Rests        []float64 `json:"rests,omitempty"`
	LongestRests []int     `json:"longest_rests,omitempty"`
	// Repeats is the tail of how often it repeats any other.
	Repeats Tail `json:"repeats"`
}

// longest returns the most rows for which the measurement may keep a value at a threshold of surprise, or 0 for any number.
func (s *Stillness) longest(value, threshold float64) int {
	if i := slices.Index(s.Rests, value); i >= len(s.LongestRests) {
		return 0
	} else if i >= 0 {
		return s.LongestRests[i]
	}
	if s.Repeats.Rows == 0 {
		return 0
	}
	return int(s.Repeats.reach(threshold)) + 1
}

// A stay is a value and the number of times that it has been repeated, with the line and time of the first until that is reported.
type stay struct {
	value         float64
	repeats, line int
	time          experience.Time
}

func (s *stay) add(x float64, line int, time experience.Time) {
	if x != s.value {
		*s = stay{value: x, repeats: -1}
	}
	s.repeats++
	if s.repeats == 1 {
		s.line, s.time = line, time
	}
}

// findStillness adds a measurement's, where it has moved often enough to tell.
func (st *study) findStillness(c int) {
	const fewest, brief, leastDecay = 200, 12, 0.3
	still := Stillness{Column: c}
	if column := st.Columns[c]; !st.isTotal(c) {
		still.Rests = []float64{column.Low, column.High, 0}
	}
	stays := make([]experience.Stays, len(still.Rests)+1) // at any other value, then at each rest
	var repeats []float64
	s := stay{value: missing}
	for row, x := range st.Values[c] {
		if st.Depth[row] == 0 {
			s.value = missing
		}
		s.add(x, 0, experience.Time{})
		if !known(x) {
			continue
		}
		kind := slices.Index(still.Rests, x) + 1
		stays[kind].Note(s.repeats + 1)
		if kind == 0 {
			repeats = append(repeats, float64(s.repeats))
		}
	}
	moving := stays[0]
	if len(repeats) >= fewest && moving.Longest <= brief+1 {
		still.Repeats = tailOf(repeats, 1, leastDecay*float64(1+moving.Longest)/2)
	} else if limit := moving.Limit(); limit > 0 {
		still.Repeats = Tail{Edge: float64(limit - 1), Decay: math.SmallestNonzeroFloat32, Rows: moving.Count}
	}
	if !st.followsStatus(c) { // or else it rests for as long as the status does
		for _, rest := range stays[1:] {
			still.LongestRests = append(still.LongestRests, max(rest.Limit(), min(rest.Limit(), 1)*moving.Limit()))
		}
	}
	if still.Repeats.Rows > 0 || slices.ContainsFunc(still.LongestRests, func(rows int) bool { return rows > 0 }) {
		st.Stillness = append(st.Stillness, still)
	}
}

// followsStatus reports whether one of a measurement's envelopes goes by a logged status.
func (st *study) followsStatus(column int) bool {
	return slices.ContainsFunc(st.Invariants, func(law Law) bool {
		return law.Column == column && slices.ContainsFunc(law.features(), func(g feature.Feature) bool {
			return !g.OfClock() && g.Column < len(st.Thresholds) && !st.isMode(g.Column) && st.Columns[g.Column].Choice()
		})
	})
}

// stuck returns the measurements that have stood still for too long, and takes them to be missing.
func (w *Watcher) stuck(f *Follower, line int) (breaches []Breach) {
	if f.stays == nil {
		f.stays = slices.Repeat([]stay{{value: missing}}, len(w.laws.Stillness))
	}
	for i := range w.laws.Stillness {
		still, s := &w.laws.Stillness[i], &f.stays[i]
		c := still.Column
		s.add(f.Value(c), line, f.Time(f.Row()))
		if s.repeats < 1 {
			continue
		}
		longest := still.longest(s.value, w.usual)
		if w.slacks[c] > 0 { // coarser rounding makes longer stays
			if w.roundings[c].n >= fewestToTell {
				continue
			}
			longest *= roundLooking
		}
		if longest > 0 && s.repeats >= longest {
			breaches = append(breaches, Breach{Column: c, Subject: c, Fault: Stuck, Certain: true, Surprise: w.usual, Longest: longest, Line: cmp.Or(s.line, line), Time: s.time})
			s.line, s.time = 0, experience.Time{}
			f.Set(c, missing)
		}
	}
	return breaches
}

// roundLooking is how many times as long a measurement may stay at a round number, while it has moved too
// little to show how its log is rounded.
const roundLooking = 10
