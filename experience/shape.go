package experience

import (
	"maps"
	"math"
	"slices"
)

// A Shape says what had to be done to a log to leave one full row for each step. Later logs that are too short
// to show it, or that are still being written, are read likewise.
type Shape struct {
	// Verbatim says that the log was taken as it stood, as for any model of format 1: no row was folded, no value held,
	// and the numbers of its cells and its clock were not converted. Later tables of steps are read likewise.
	Verbatim bool `json:"verbatim,omitempty"`
	// Tag and Value name the columns of a log that had a row for each tag.
	Tag   string `json:"tag,omitempty"`
	Value string `json:"value,omitempty"`
	// Aligned says that rows between the regular ones were read as part of those.
	Aligned bool `json:"aligned,omitempty"`
	// Lead names the column at whose rate the steps were taken, if others were faster.
	Lead string `json:"lead,omitempty"`
	// Held has the columns whose values stand while no other is written: for so many seconds, or at 0 without end.
	Held map[string]float64 `json:"held,omitempty"`
	// Sparse lists those that were often empty, and meant it.
	Sparse []string `json:"sparse,omitempty"`
}

func (s Shape) clone() Shape {
	s.Held, s.Sparse = maps.Clone(s.Held), slices.Clone(s.Sparse)
	return s
}

// Hold returns the seconds for which a column's values stand, from 0 to +Inf, and whether that is known.
func (s Shape) Hold(column string) (seconds float64, known bool) {
	seconds, known = s.Held[column]
	if known && seconds == 0 {
		return math.Inf(1), true
	}
	return seconds, known || slices.Contains(s.Sparse, column)
}

// SetHold notes what [Shape.Hold] is to return.
func (s *Shape) SetHold(column string, seconds float64) {
	if seconds == 0 {
		s.Sparse = append(s.Sparse, column)
		return
	}
	if s.Held == nil {
		s.Held = map[string]float64{}
	}
	if math.IsInf(seconds, 1) {
		seconds = 0
	}
	s.Held[column] = seconds
}
