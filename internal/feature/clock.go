package feature

import (
	"slices"

	"github.com/piaget/piaget/experience"
)

// A Clock says how the rows of a series come in time. The zero value is no clock.
type Clock struct {
	// Step is the usual time from one row to the next. Regular says that nearly all keep to it.
	Step    float64 `json:"step"`
	Regular bool    `json:"regular,omitempty"`
	// Dated says that there is a calendar, and that the unit is surely the second.
	Dated bool `json:"dated,omitempty"`
}

// finestTime is the least difference between two times, in seconds.
const finestTime = 1e-6

// Irregular reports whether there is a clock which says more than a count of rows does.
func (c Clock) Irregular() bool { return c.Step > 0 && !c.Regular }

// WithSeconds returns some features and, if the clock is irregular, each timer among them in seconds as well.
func (c Clock) WithSeconds(features []Feature) []Feature {
	for _, g := range slices.Clone(features) {
		if g.Timer() && c.Irregular() {
			g.Seconds = true
			features = append(features, g)
		}
	}
	return features
}

// InSeconds returns a test of a timer that counts rows as one that goes by the clock, if that is regular.
func (c Clock) InSeconds(t Test) Test {
	if t.CountsRows() && c.Regular {
		t.Seconds = true
		t.Threshold *= c.Step
	}
	return t
}

// Interval returns the time from the row before, or NaN.
func (s *Series) Interval(row int) float64 {
	if s.Depth[row] == 0 {
		return missing
	}
	return s.Time(row).Since(s.Time(row - 1))
}

// ClockOf sums up the times of a series.
func ClockOf(s *Series) (c Clock) {
	var intervals []float64
	sum := 0.0
	for row := range s.Times {
		if interval := s.Interval(row); known(interval) {
			intervals = append(intervals, interval)
			sum += interval
			c.Dated = c.Dated || s.Times[row].Dated()
		}
	}
	if sum <= 0 {
		return Clock{}
	}
	c.Step, _ = experience.UsualPeriod(intervals)
	c.Regular = c.Step > 0
	if !c.Regular {
		c.Step = sum / float64(len(intervals))
	}
	return c
}
