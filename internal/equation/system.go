// Package equation holds the dynamics that a plan was made on, as they are saved with it.
// Package policysearch fits them.
package equation

import (
	"slices"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

// A System says what a step leads to, what it earns, and whether it ends its episode.
type System struct {
	// Columns are what the equations read. As in a log, a row has an action and the sensors after it,
	// so the state in which the action was taken is at a lag of 1.
	Columns   []Column   `json:"columns"`
	Equations []Equation `json:"equations"`
}

// A Column is a sensor, a feature of its earlier values, a part of the action, or a moving average of one.
type Column struct {
	Name   string `json:"name"`
	Sensor bool   `json:"sensor,omitempty"`
	// Symbols are what its values stand for, from 0, if it is not a number.
	Symbols []string `json:"symbols,omitempty"`
	// Low and High are the extremes seen. Beyond them, an equation reads the nearer of the two.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Stops are those of the extremes that it cannot pass. Wraps says that it goes from one to the other instead.
	Stops []float64 `json:"stops,omitempty"`
	Wraps bool      `json:"wraps,omitempty"`
	// The standard deviations of what its change leaves unexplained, and of the sensor's own error.
	ProcessNoise     float64 `json:"process_noise,omitempty"`
	MeasurementNoise float64 `json:"measurement_noise,omitempty"`
}

// An Equation is a relation with what it gives. Its terms that usually vary most come first.
type Equation struct {
	Gives Quantity `json:"gives"`
	// Column is the sensor of a change or a chance, and Level the value whose chance it is.
	Column int     `json:"column,omitempty"`
	Level  float64 `json:"level,omitempty"`
	regress.Relation
	// 95% of the errors of a change or a reward lie from Low to High.
	Low  float64 `json:"low,omitempty"`
	High float64 `json:"high,omitempty"`
	// Earns is the least and the most reward of an end, if there are several kinds. Its odds are those where no earlier kind comes about.
	Earns []float64 `json:"earns,omitempty"`
}

// A Quantity is what an equation gives.
type Quantity string

// The quantities.
const (
	Change Quantity = "change"
	Chance Quantity = "chance"
	Reward Quantity = "reward" // of a step that does not end its episode
	End    Quantity = "end"    // the log odds that the step does
)

// ColumnName names a column.
func (s *System) ColumnName(column int) string { return s.Columns[column].Name }

// Spell words a value of a column.
func (s *System) Spell(column int, x float64) string {
	if symbols := s.Columns[column].Symbols; x >= 0 && x < float64(len(symbols)) {
		return symbols[int(x)]
	}
	return numeric.Spell(x)
}

// Valid reports whether a decoded system's equations give known quantities, and read only its columns.
func (s *System) Valid() bool {
	return !slices.ContainsFunc(s.Equations, func(e Equation) bool {
		known := slices.Contains([]Quantity{Change, Chance, Reward, End}, e.Gives)
		return !known || e.Earns != nil && len(e.Earns) != 2 || e.Column < 0 || e.Column >= len(s.Columns) || !e.Valid(len(s.Columns))
	})
}
