// Package feature is the language of what a rule may read: a value, a change, a difference, a timer and so on.
//
// Each kind of [Feature] is defined once, in kinds.go. A [Series] reads features at any row of a table, and a
// [Window] at the latest row of a stream. A [Test] compares one with a threshold.
package feature

import "github.com/piaget/piaget/internal/numeric"

// A Feature is a number that can be read at any row. It is comparable, so it can be a map's key.
type Feature struct {
	Kind Kind `json:"kind,omitempty"`
	// Seconds makes a timer go by the clock, and not count rows.
	Seconds bool `json:"seconds,omitempty"`
	Column  int  `json:"column"`
	// Lag is how many rows earlier it is read.
	Lag int `json:"lag,omitempty"`
	// Other and Is complete some kinds.
	Other int     `json:"other,omitempty"`
	Is    float64 `json:"is,omitempty"`
	// Hours are those of a Schedule.
	Hours Hours `json:"hours,omitzero"`
}

// LongestLag is the furthest that a feature looks back.
const LongestLag = 32

// Timer reports whether the feature counts rows or seconds.
func (g Feature) Timer() bool { return kinds[g.Kind].tick != nil }

// ticks reports whether the feature follows from its own value at the row before.
func (g Feature) ticks() bool { return g.Timer() || kinds[g.Kind].hold != nil }

// CountsRows reports whether the feature is a timer that needs no clock.
func (g Feature) CountsRows() bool { return g.Timer() && !g.Seconds }

// OfClock reports whether the feature reads the clock and no column.
func (g Feature) OfClock() bool { return kinds[g.Kind].columns == 0 }

// Measured reports whether the feature is in the units of a measurement.
func (g Feature) Measured(columns []Column) bool {
	return !g.Timer() && !g.OfClock() && columns[g.Column].Measured()
}

// Paired reports whether the feature combines the values of its Column and the Other.
func (g Feature) Paired() bool { return kinds[g.Kind].columns == 2 && !g.ticks() }

// Columns returns those that the feature reads.
func (g Feature) Columns() []int { return []int{g.Column, g.Other}[:kinds[g.Kind].columns] }

// Earlier returns the feature as it is read a row before.
func (g Feature) Earlier() Feature {
	g.Lag++
	return g
}

// Bits is the price of the feature's kind, which settles ties in favour of the plainest.
// Of two timers that do as well, the one in seconds holds at any rate of rows.
func (g Feature) Bits() float64 { return kinds[g.Kind].bits - float64(numeric.Count(g.Seconds)) }

// Valid reports whether a decoded feature can be read among so many columns.
func (g Feature) Valid(columns int) bool {
	return g.Kind >= 0 && int(g.Kind) < len(kinds) && min(g.Column, g.Other, g.Lag) >= 0 && max(g.Column, g.Other) < columns && g.Lag <= LongestLag &&
		!(g.Running() && (g.Lag > 0 || g.Seconds))
}

// Names spell columns and their values for people.
type Names interface {
	ColumnName(column int) string
	Spell(column int, x float64) string
}

// Words says what the feature reads.
func (g Feature) Words(names Names) string { return kinds[g.Kind].words(g, names) }

// Slack is how far the feature may be off, if each column's values may be off by its own slack.
func (g Feature) Slack(slacks []float64) float64 {
	if g.Kind == Value {
		return slacks[g.Column]
	}
	if slack := kinds[g.Kind].slack; slack != nil {
		return slack(g, slacks)
	}
	return 0
}

// A Scope is what a search may go by in explaining a Target column.
type Scope struct {
	Target  int
	Columns []Column
	Series  *Series
	Clock   Clock
	// Near are the other columns that are worth reading, and Statuses those whose switching may start a timer.
	Near, Statuses []int
}

// Offered returns the features of every kind that are worth trying, besides plain values and changes.
func (s Scope) Offered() (features []Feature) {
	for _, kind := range kinds {
		if kind.offer != nil {
			features = append(features, kind.offer(s)...)
		}
	}
	return s.Clock.WithSeconds(features)
}

// Terms returns those of the offered features that are worth trying in a relation.
func (s Scope) Terms() (features []Feature) {
	for _, kind := range kinds {
		if kind.term {
			features = append(features, kind.offer(s)...)
		}
	}
	return features
}
