package shape

// Steps follow the fastest tag that is sampled regularly, so that none of its readings is lost.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// studied is the number of a column's samples that tell how it is written.
const studied = 4096

// A cadence is when a column's first samples came, within one episode.
type cadence struct {
	first, last sample
	intervals   []float64
	repeats     int
	values      map[string]int // counts of up to one more than a status has
	stays       []float64      // from each change of value to the next
	changed     experience.Time
	travel      float64 // the sum of its numbers' changes, in which no wild one counts in full
}

// add reports whether more samples are wanted.
func (c *cadence) add(s sample) bool {
	if c.values == nil {
		c.first, c.last = s, s
		c.values, c.changed = map[string]int{}, s.time
	}
	if len(c.intervals) == studied || s.episode != c.first.episode {
		return false
	}
	if interval := s.time.Since(c.last.time); interval > 0 {
		c.intervals = append(c.intervals, interval)
		if s.value == c.last.value {
			c.repeats++
		} else {
			c.stays, c.changed = append(c.stays, s.time.Since(c.changed)), s.time
			c.move(math.Abs(number(s.value) - number(c.last.value)))
		}
	}
	if len(c.values) <= fewLevels {
		c.values[s.value]++
	}
	c.last = s
	return true
}

func (c *cadence) move(change float64) {
	if len(c.stays) > fewLevels && c.travel > 0 {
		change = min(change, farOut*c.travel/float64(len(c.stays)))
	}
	if !math.IsNaN(change) {
		c.travel += change
	}
}

// onChange reports whether the column looks like a status that is written when it changes.
func (c *cadence) onChange() bool {
	fraction := hasFraction(c.first.value)
	return len(c.values) <= fewLevels && 4*c.repeats <= len(c.intervals) && (!fraction || len(c.intervals) > fewLevels)
}

// period returns the interval at which the column is sampled, or 0. It may skip many samples, if they are alike.
func (c *cadence) period() float64 {
	if c.onChange() || len(c.intervals) < experience.FewestIntervals {
		return 0
	}
	if period, _ := experience.UsualPeriod(c.intervals); period > 0 {
		return period
	}
	short := quantile(c.intervals, 0.05)
	var single []float64
	for _, interval := range c.intervals {
		if experience.OnTime(interval, short) {
			single = append(single, interval)
		}
	}
	period, _ := experience.UsualPeriod(single)
	isMultiple := func(interval float64) bool {
		return interval > period/2 && math.Abs(math.Remainder(interval, period)) < period/5
	}
	if period == 0 || shareOf(c.intervals, isMultiple) < 0.85 {
		return 0
	}
	return period
}

// A beat says how samples are gathered into steps.
type beat struct {
	// period is the time between steps, or 0 if each moment at which something is written is a step.
	period float64
	// lead is the column whose samples give the steps their times, or -1.
	lead int
	// slack is how long after a step's time a change still belongs to it.
	slack float64
	// changes marks the columns that are written on change. The others' samples go to the nearest step.
	changes []bool
	// thinned says that some columns are sampled faster than the steps come.
	thinned bool
}

// findBeat goes by the samples that have been studied, and where those are too few by the model.
func (g *gatherer) findBeat() beat {
	b := beat{lead: -1, changes: make([]bool, len(g.cadences))}
	busiest, pace := -1, math.Inf(1)
	for i := range g.cadences {
		c := &g.cadences[i]
		period := c.period()
		b.changes[i] = period == 0 && (c.onChange() || len(c.intervals) >= experience.FewestIntervals)
		if period > 0 && (b.lead < 0 || period < 0.9*b.period) {
			b.lead, b.period = i, period
		}
		if len(c.intervals) > 0 && !c.onChange() {
			if mean := c.last.time.Since(c.first.time) / float64(len(c.intervals)); mean < pace {
				busiest, pace = i, mean
			}
		}
	}
	switch {
	case b.lead >= 0 && pace < b.period/2 && len(g.cadences[busiest].intervals) >= studied/16: // too much would be lost
		b.lead, b.period = -1, 0
	case b.lead < 0 && g.log.Known != nil:
		b.lead, b.period = busiest, g.log.Known.Period
	}
	if b.period == 0 {
		if busiest >= 0 {
			b.slack = min(quantile(g.cadences[busiest].intervals, 0.5)/20, 1)
		}
		return b
	}
	b.slack = b.period / 10
	if b.lead < 0 {
		return b
	}
	g.slowDown(&b)
	lead := &g.cadences[b.lead]
	var jitter []float64
	for _, interval := range lead.intervals {
		jitter = append(jitter, math.Abs(math.Remainder(interval, b.period)))
	}
	b.slack = max(b.slack, 1.5*quantile(append(jitter, 0), 0.95))
	for i := range b.changes {
		b.changes[i] = b.changes[i] && i != b.lead && (b.thinned || !g.cadences[i].answers(lead, b.period))
	}
	return b
}

// slowDown hands the lead to a slower column, if the model's had it or the samples call for that.
func (g *gatherer) slowDown(b *beat) {
	lead, period := g.slowerLead(b.period), 0.0
	if lead >= 0 {
		period = g.cadences[lead].period()
	} else if known := g.log.Known; known != nil && known.Shape.Lead != "" && g.log.Live {
		lead, period = table.Index(g.header.Names, known.Shape.Lead), known.Period
	}
	if lead < 0 {
		return
	}
	b.slack = min(period/10, b.period/2)
	b.lead, b.period, b.thinned = lead, period, true
	for i := range b.changes {
		own := g.cadences[i].period()
		b.changes[i] = own < 0.9*period
	}
}

// times returns the seconds at which the samples came.
func (c *cadence) times() []float64 {
	times := []float64{c.first.time.Seconds}
	for _, interval := range c.intervals {
		times = append(times, times[len(times)-1]+interval)
	}
	return times
}

// answers reports whether a column changes only soon after another's samples, as a controller that reads those does.
func (c *cadence) answers(other *cadence, period float64) bool {
	samples := other.times()
	var delays []float64
	for _, t := range c.times() {
		if i, _ := slices.BinarySearch(samples, t); i > 0 && i < len(samples) {
			delays = append(delays, t-samples[i-1])
		}
	}
	return len(delays) >= experience.FewestIntervals && quantile(delays, 0.95) < period/2
}
