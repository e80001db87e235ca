// Package measure holds what a model knows of continuous measurements: Jean's thresholds and
// envelopes, in the service of CALM's schemas.
//
// [Study] finds the thresholds: the controls by which statuses switch, the modes that no column
// reports, and the bands as which schema trees read a measurement. [Draft.Finish] adds the relations
// by which measurements are predicted and checked. A [Follower] applies them all to an episode.
package measure

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// Laws are all that was found in a series. Their columns are the series' own, then the modes, then
// the sequences' steps, then any hidden elements.
type Laws struct {
	Columns   []feature.Column `json:"columns"`
	Clock     feature.Clock    `json:"clock,omitzero"`
	Modes     []Mode           `json:"modes,omitempty"`
	Controls  []Control        `json:"controls,omitempty"`
	Sequences []Sequence       `json:"sequences,omitempty"`
	// Thresholds divide each measurement into bands, in ascending order.
	Thresholds [][]feature.Test `json:"thresholds"`
	// Derived are tests of other features, whose outcomes schema trees read as further inputs.
	Derived []feature.Test `json:"derived,omitempty"`
	// Forecasts give measurements from what is known before a row. Of a column's, each serves where
	// a value that those before it need is missing.
	Forecasts []Law `json:"forecasts"`
	// Invariants may go by the rest of the row as well.
	Invariants []Law       `json:"invariants,omitempty"`
	Stillness  []Stillness `json:"stillness,omitempty"`
	Breaks     []Break     `json:"breaks,omitempty"`
	Trial      Trial       `json:"trial,omitzero"`
	// Exceptions are the rows of the series that break the laws.
	Exceptions []Exception `json:"exceptions,omitempty"`

	// After resampling: the rows that stand for one learned from, and whether switches may be missed between rows.
	stride       int
	undersampled bool
}

// A Law gives a measurement by one relation in each context.
type Law struct {
	Column int             `json:"column"`
	Tree   *Tree[Relation] `json:"tree"`
	// Charts bound the running means of an invariant's errors.
	Charts Charts `json:"charts,omitzero"`
	// Drift is format 1's only chart, which [Laws.Migrate] moves among them.
	Drift Tail `json:"drift,omitzero"`
	// Loop, if not nil, is what an invariant's relation comes to as a controller.
	Loop *Loop `json:"loop,omitempty"`
}

// Control returns a column's control, or nil.
func (l *Laws) Control(column int) *Control {
	if i := slices.IndexFunc(l.Controls, func(c Control) bool { return c.Column == column }); i >= 0 {
		return &l.Controls[i]
	}
	return nil
}

// Mode returns the mode that a column is, or nil.
func (l *Laws) Mode(column int) *Mode {
	if i := slices.IndexFunc(l.Modes, func(m Mode) bool { return m.Column == column }); i >= 0 {
		return &l.Modes[i]
	}
	return nil
}

// Predicts reports whether a column is for the laws to predict, and not for a schema tree.
func (l *Laws) Predicts(column int) bool {
	return l.Columns[column].Measured() || l.Expects(column)
}

// Expects reports whether a column is a status that a control or a sequence predicts.
func (l *Laws) Expects(column int) bool {
	return l.Control(column) != nil || l.Columns[column].Role == feature.Result && l.Sequenced(column)
}
