package feature

// Every kind of feature. To add one, give it a number and a definition here.

import (
	"fmt"
	"math"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// A Kind is what a feature reads of its column. Model files hold these numbers, so a new kind goes last.
type Kind int8

// The kinds of feature.
const (
	Value      Kind = iota
	Change          // since the row before
	Difference      // the value less that of column Other
	Age             // the rows for which it has had its value
	RunTime         // of those rows, the ones at which column Other was Is
	Expected        // the value that the model makes likeliest; whoever predicts it fills it in
	TimeAbove       // the rows since it rose above Is, or 0
	TimeBelow       // the rows since it fell below Is, or 0
	Interval        // the seconds since the row before
	Schedule        // 1 within some Hours, and otherwise 0
	// The running kinds are read before the row, with no lag.
	Excess      // the last value less its running mean over Is rows
	UsualChange // the running mean of its change at this time, among Is sorts of day
	Shortfall   // likewise of its value, less the last value
	Anomaly     // how far above that mean its last few values were
	// These hold a value of an earlier row.
	Latest  // its value at the latest row at which column Other was not Is
	Initial // its value at the first row
)

// A definition is all that there is to know of a kind.
type definition struct {
	// columns is how many of Column and Other it reads.
	columns int
	// at reads it at a row, whatever its lag. A timer has tick instead, which is what it gains at a row.
	at, tick func(s *Series, g Feature, row int) float64
	// state, if not nil, is what starts a timer anew by switching. Otherwise that is the column's value.
	state func(s *Series, g Feature, row int) float64
	words func(g Feature, names Names) string
	// offer, if not nil, returns those of the kind that are worth trying for a symbol, and are known before its row.
	// Values and changes have none: each search reads them at the lags that it needs.
	offer func(s Scope) []Feature
	// term says that they are offered to the relations of a measurement too.
	term bool
	// reach is how many rows before its own at reads.
	reach int
	// slack, if not nil, is [Feature.Slack].
	slack func(g Feature, slacks []float64) float64
	bits  float64
	// A running kind has neither at nor tick: it notes each row in a history, and recalls its value from that.
	note   func(h *history, x float64, t experience.Time)
	recall func(h *history, t experience.Time) float64
	// A holding kind has hold instead, which is its value given that at the row before, and its columns' at this one.
	hold func(g Feature, held, x, other float64, first bool) float64
}

var kinds = [...]definition{
	Value: {
		columns: 1,
		at:      func(s *Series, g Feature, row int) float64 { return s.Values[g.Column][row] },
		words:   func(g Feature, names Names) string { return lagged(name(g.Column, names), g) },
	},
	Change: {
		columns: 1, bits: 1, reach: 1,
		at: func(s *Series, g Feature, row int) float64 {
			if s.Depth[row] == 0 {
				return missing
			}
			return s.Values[g.Column][row] - s.Values[g.Column][row-1]
		},
		words: func(g Feature, names Names) string { return lagged("change in "+name(g.Column, names), g) },
		slack: func(g Feature, slacks []float64) float64 { return 2 * slacks[g.Column] },
	},
	Difference: {
		columns: 2, bits: 2,
		offer: func(s Scope) (features []Feature) {
			const most = 16
			for i, a := range s.Near {
				for _, b := range s.Near[i+1:] {
					x, y := &s.Columns[a], &s.Columns[b]
					if x.Measured() && y.Measured() && x.Role == y.Role && x.Low < y.High && y.Low < x.High && len(features) < most {
						features = append(features, Feature{Kind: Difference, Column: a, Lag: numeric.Count(x.Role == Result), Other: b})
					}
				}
			}
			return features
		},
		at: func(s *Series, g Feature, row int) float64 {
			x, y := s.Values[g.Column][row], s.Values[g.Other][row]
			return numeric.Round(x-y, 1e-12*(math.Abs(x)+math.Abs(y))) // or else 20.26 - 19.5 is not 0.76
		},
		words: func(g Feature, names Names) string {
			return lagged("("+name(g.Column, names)+" - "+name(g.Other, names)+")", g)
		},
		slack: func(g Feature, slacks []float64) float64 { return slacks[g.Column] + slacks[g.Other] },
	},
	Age: {
		columns: 1, bits: 3,
		offer: func(s Scope) (features []Feature) {
			for _, c := range s.Statuses {
				features = append(features, Feature{Kind: Age, Column: c, Lag: 1})
			}
			return features
		},
		tick:  func(*Series, Feature, int) float64 { return 1 },
		words: func(g Feature, names Names) string { return unit(g) + " since " + name(g.Column, names) + " switched" },
	},
	RunTime: {
		columns: 2, bits: 4,
		offer: func(s Scope) (features []Feature) {
			const most = 16
			for _, c := range s.Near {
				if values := s.Columns[c].Values; len(values) == 2 && len(features) < most {
					for _, v := range values {
						features = append(features, Feature{Kind: RunTime, Column: s.Target, Lag: 1, Other: c, Is: v})
					}
				}
			}
			return features
		},
		tick: func(s *Series, g Feature, row int) float64 {
			if !known(s.Values[g.Other][row]) {
				return missing
			}
			return float64(numeric.Count(s.Values[g.Other][row] == g.Is))
		},
		words: func(g Feature, names Names) string {
			return fmt.Sprintf("%s with %s = %s since %s switched", unit(g), name(g.Other, names), phrase.Quote(names.Spell(g.Other, g.Is)), name(g.Column, names))
		},
	},
	Expected: {
		columns: 1, bits: 5,
		words: func(g Feature, names Names) string { return "expected " + name(g.Column, names) },
	},
	// These two need a threshold, so they are tried only once a search has a rough one.
	TimeAbove: beyond(Above, "above"),
	TimeBelow: beyond(Below, "below"),
	Interval: {
		bits: 3, term: true, reach: 1,
		offer: func(s Scope) []Feature {
			if !s.Clock.Irregular() {
				return nil
			}
			return []Feature{{Kind: Interval}}
		},
		at:    func(s *Series, _ Feature, row int) float64 { return s.Interval(row) },
		words: func(Feature, Names) string { return "seconds since the previous row" },
	},
	Schedule: {
		bits:  2,
		offer: schedules,
		at: func(s *Series, g Feature, row int) float64 {
			if !s.Time(row).Dated() {
				return missing
			}
			return float64(numeric.Count(g.Hours.Holds(s.Time(row))))
		},
		words: func(Feature, Names) string { return "the time" },
	},
	Excess:      excess,
	UsualChange: usualChange,
	Shortfall:   shortfall,
	Anomaly:     anomaly,
	Latest:      latest,
	Initial:     initial,
}

// beyond defines an on-delay timer, which runs while a reading is to one side of a threshold.
func beyond(op Op, side string) definition {
	passes := func(s *Series, g Feature, row int) float64 {
		x, test := s.Values[g.Column][row], Test{Op: op, Threshold: g.Is}
		if !known(x) {
			return missing
		}
		return float64(numeric.Count(test.Passes(x)))
	}
	return definition{
		columns: 1, bits: 12, tick: passes, state: passes,
		words: func(g Feature, names Names) string {
			return fmt.Sprintf("%s with %s %s %s", unit(g), name(g.Column, names), side, numeric.Spell(g.Is))
		},
	}
}

// unit names what a timer counts.
func unit(g Feature) string {
	if g.Seconds {
		return "seconds"
	}
	return "rows"
}

func name(column int, names Names) string { return phrase.Quote(names.ColumnName(column)) }

// lagged says how much earlier something is read.
func lagged(words string, g Feature) string {
	switch g.Lag {
	case 0:
		return words
	case 1:
		return "previous " + words
	}
	return fmt.Sprintf("%s %d rows earlier", words, g.Lag)
}
