package measure

// Applying a control to a row.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// due says by how many usual steps a row is past the thresholds of the switch's nearest cause, whose place it
// also returns. That is negative if the row falls short, and NaN if a missing value leaves it open.
// Slack, if not nil, gives how far to move each feature's reading towards passing.
func (sw *Switch) due(s *feature.Series, row int, slack func(feature.Feature) float64) (most float64, nearest int) {
	const plainly = 16 // steps, as which a test of a symbol counts
	most = math.Inf(-1)
	for i := range sw.Causes {
		cause, least := &sw.Causes[i], float64(plainly)
		for j := range cause.Tests {
			test := &cause.Tests[j]
			x := s.At(test.Feature, row)
			past := float64(plainly)
			if test.Kind == feature.Schedule && known(x) {
				past = test.Hours.Distance(s.Time(row))/cause.Steps[j] + float64(numeric.Count(test.Passes(x)))
			} else if test.Compares() || !known(x) {
				past = math.Abs(x-test.Threshold) / cause.Steps[j]
				if test.Timer() && test.Passes(x) == test.Rising() {
					past++
				}
			}
			if !test.Passes(x) {
				past = -past
			}
			if slack != nil && test.Compares() {
				past += slack(test.Feature) / cause.Steps[j]
			}
			least = min(least, past)
		}
		if !known(least) {
			return missing, 0
		} else if least > most {
			most, nearest = least, i
		}
	}
	if len(sw.Causes) == 0 {
		return missing, 0
	}
	return most, nearest
}

// probability returns that of a switch at a row, from what is known before it.
func (sw *Switch) probability(s *feature.Series, row int) float64 {
	odds := cmp.Or(leafAt(sw.Odds, s, row), &Odds{sw.Count, sw.Chances})
	return (float64(odds.Events) + 0.25) / (float64(odds.Rows) + 0.5)
}

// caused returns a switch from some value, or from any if that is missing, that has a cause at a row.
func (c *Control) caused(s *feature.Series, row int, from float64) *Switch {
	for i := range c.Switches {
		sw := &c.Switches[i]
		if (sw.From == from || !known(from)) && slices.ContainsFunc(sw.Causes, func(cause Cause) bool { return s.Passes(row, cause.Tests) }) {
			return sw
		}
	}
	return nil
}

// infer returns a status's value at a row by its control, from the rest of the row, or NaN if that does not tell.
func (l *Laws) infer(c *Control, s *feature.Series, row int) float64 {
	from := s.At(feature.Feature{Column: c.Column, Lag: 1}, row)
	if sw := c.caused(s, row, from); sw != nil {
		return sw.To
	}
	if !known(from) {
		return missing
	}
	if value, _, sw := l.expect(c, s, row); sw != nil && sw.Between {
		return value
	}
	if slices.ContainsFunc(c.Switches, func(sw Switch) bool { return sw.From == from && sw.Causes == nil }) {
		return missing
	}
	return from
}

// expect returns a status's likeliest value at a row and its probability, from what is known before
// the row, with the switch that this would be.
func (l *Laws) expect(c *Control, s *feature.Series, row int) (value, probability float64, by *Switch) {
	from := s.At(feature.Feature{Column: c.Column, Lag: 1}, row)
	if !known(from) {
		if sw := c.caused(s, row, from); sw != nil {
			return sw.To, (float64(sw.Count) + 0.25) / (float64(sw.Count+sw.Exceptions) + 0.5), sw
		}
		commonest, rows := slices.Index(c.Held, slices.Max(c.Held)), 1
		for _, n := range c.Held {
			rows += n
		}
		return l.Columns[c.Column].Values[commonest], float64(c.Held[commonest]) / float64(rows), nil
	}
	stays := 1.0
	for i := range c.Switches {
		if sw := &c.Switches[i]; sw.From == from {
			p := sw.probability(s, row)
			stays -= p
			if p > probability {
				value = sw.To
				probability = p
				by = sw
			}
		}
	}
	if stays >= probability {
		return from, stays, nil
	}
	return value, probability, by
}
