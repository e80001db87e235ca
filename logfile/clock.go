package logfile

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/piaget/piaget/experience"
)

const (
	// fewestBeats is the number of intervals that show whether a clock is regular.
	fewestBeats = 8
	// mostTimed is the number of episodes after which those idle longest lose their latest time.
	mostTimed = 1 << 17
	// mostNamed is the number of rows out of order that get a note of their own.
	mostNamed = 5
)

// A clock follows the time column, episode by episode.
//
// A date such as 06/01/14 is read in both orders until the rows rule one out: by a date that does not
// exist in it, or by a row that is on time only in the other.
type clock struct {
	table  *table
	column int
	name   string
	period float64 // or 0, if rows come at any time

	strict        bool // it takes up no longer period
	kind          timeKind
	ruledOut      [dateOrders]bool
	recent, older map[string]*moment // by episode
	offBeat       []float64          // the latest intervals, if none was on time

	monthFirst bool // the likelier order, while neither is ruled out
	zoned      bool
	offset     float64 // of the latest row's zone
	perSecond  float64 // of a Unix time, or 0
	begun      bool
	now        experience.Time
	shifts     map[string]float64 // by episode: what its wall clock has gained

	moves                      tally
	gaps, firstGap, disordered int
	saidUnreadable             bool
}

// A moment is a time in each order of reading, or NaN.
type moment [dateOrders]float64

// newClock returns nil if there is no time column.
func newClock(t *table, cs columns, period float64) *clock {
	i := slices.IndexFunc(cs, func(c Column) bool { return c.Role == Time })
	if i < 0 {
		return nil
	}
	c := clockOn(t, i, cs[i].Name)
	c.period = period
	return c
}

func clockOn(t *table, column int, name string) *clock {
	return &clock{table: t, column: column, name: name, recent: map[string]*moment{}, shifts: map[string]float64{}}
}

// interval returns the time since the episode's previous row, in each order.
func (c *clock) interval(r row, episode string) (since moment) {
	now, cell := moment{math.NaN(), math.NaN()}, r.cells[c.column]
	if c.table.groupsThousands(cell) {
		cell, _ = c.table.spell(cell)
	}
	for order := range dateOrders {
		if c.ruledOut[order] {
			continue
		}
		var s timeScanner
		if value, kind := s.parse(cell, order); kind != unreadable {
			c.zoned, c.offset = s.zoned, s.offset
			now[order], c.kind = value, kind
			if kind != fullDate {
				now = moment{value, value}
				break
			}
		}
	}
	c.prefer(!math.IsNaN(now[dayFirst]), !math.IsNaN(now[monthFirst]))
	latest := c.latest(episode)
	for order := range since {
		since[order] = now[order] - latest[order]
		if c.kind == timeOfDay && since[order] < -secondsADay/2 {
			since[order] += secondsADay
		}
	}
	*latest = now
	return since
}

// prefer rules out the order that does not fit, if the other does.
func (c *clock) prefer(dayFits, monthFits bool) {
	if dayFits != monthFits && !c.ruledOut[dayFirst] && !c.ruledOut[monthFirst] {
		c.ruledOut = [dateOrders]bool{!dayFits, !monthFits}
	}
}

func (c *clock) latest(episode string) *moment {
	latest := c.recent[episode]
	if latest == nil {
		latest = c.older[episode]
		if latest == nil {
			latest = &moment{math.NaN(), math.NaN()}
		}
		if len(c.recent) == mostTimed {
			c.recent, c.older = map[string]*moment{}, c.recent
		}
		c.recent[strings.Clone(episode)] = latest
	}
	return latest
}

func (c *clock) end(episode string) {
	delete(c.recent, episode)
	delete(c.older, episode)
	delete(c.shifts, episode)
}

// choose returns the interval in the likelier order of reading.
func (c *clock) choose(since moment) float64 {
	if c.ruledOut[dayFirst] || !c.ruledOut[monthFirst] && since[dayFirst] < 0 {
		return since[monthFirst]
	}
	return since[dayFirst]
}

// onTime allows for a clock that jitters, and for months.
func onTime(interval, period float64) bool { return math.Abs(interval-period) < period/2 }

// tick reads a row's time, and reports whether the row does not follow on its episode's previous one,
// and how many rows are missing between them.
func (c *clock) tick(r row, episode string) (gap bool, lost int) {
	since, cell := c.interval(r, episode), r.cells[c.column]
	c.prefer(onTime(since[dayFirst], c.period), onTime(since[monthFirst], c.period))
	interval := c.choose(since)
	c.moves.add(interval)
	c.now = c.time(episode, interval)
	switch {
	case math.IsNaN(interval):
		if now := c.recent[episode]; cell != "" && !c.saidUnreadable && math.IsNaN(now[dayFirst]) && math.IsNaN(now[monthFirst]) {
			c.saidUnreadable = true
			c.table.notef(r.line, "%s in column %s is not read as a time, so missing rows go unnoticed there; write a number, or a date such as 2024-01-31 23:59, or delete the row if it holds totals or units", quote(cell), quote(c.name))
		}
		return false, 0
	case onTime(interval, c.period):
		c.offBeat = c.offBeat[:0]
		return false, 0
	case interval < 0 || interval == 0 && c.period > 0:
		c.disordered++
		if c.disordered <= mostNamed {
			c.table.notef(r.line, "time %s is not later than that of the episode's previous row; sort the rows, or name the episode column with --episode", quote(cell))
		}
	case interval > c.period && c.period > 0:
		c.gaps++
		if c.gaps == 1 {
			c.firstGap = r.line
		}
	}
	if c.period == 0 {
		return false, 0
	}
	gap = interval <= 0 || interval > c.period
	lost = int(min(max(math.Round(interval/c.period)-1, 0), math.MaxInt32))
	if c.kind == fullDate && interval-c.period == secondsAnHour && springsForward(c.choose(*c.latest(episode))) {
		lost = 0
	}
	if c.strict && lost > 0 {
		return gap, lost
	}
	c.offBeat = append(c.offBeat, interval)
	if len(c.offBeat) == 2*fewestBeats {
		was := c.spell(c.period)
		c.period, _ = usualPeriod(c.offBeat)
		c.offBeat = c.offBeat[:0]
		c.table.notef(r.line, "rows come %s by now, and no longer %s; rules about changes and delays may not hold", c.spell(c.period), was)
	}
	return gap, lost
}

// time returns the time of the row just read, which came an interval after its episode's previous one.
func (c *clock) time(episode string, interval float64) experience.Time {
	latest := c.latest(episode)
	now := latest[dayFirst]
	if c.ruledOut[dayFirst] || c.monthFirst && !c.ruledOut[monthFirst] {
		now = latest[monthFirst]
	}
	switch {
	case math.IsNaN(now), c.kind == plainNumber && key(c.name) == "step":
		return experience.Time{}
	case c.kind == plainNumber:
		for _, scale := range []float64{1, 1e3, 1e6, 1e9} {
			if !c.begun && 1e9*scale <= now && now < 3e9*scale {
				c.perSecond = scale
			}
		}
		c.begun = true
		if c.perSecond > 0 {
			return experience.Time{Seconds: now / c.perSecond, Clock: experience.Zoned}
		}
		return experience.Time{Seconds: now, Clock: experience.Plain}
	case c.kind == timeOfDay:
		if interval > now {
			c.shifts[episode] -= secondsADay
		}
		return experience.Time{Seconds: now - c.shifts[episode], Clock: experience.Plain}
	case c.zoned:
		return experience.Time{Seconds: now, Offset: int32(c.offset), Clock: experience.Zoned}
	case c.period > 0 && interval-c.period == secondsAnHour && springsForward(now):
		c.shifts[episode] += secondsAnHour
	}
	shift := c.shifts[episode]
	return experience.Time{Seconds: now - shift, Offset: int32(shift), Clock: experience.Local}
}

// springsForward reports whether a time without a zone is one at which clocks may just have been put forward
// an hour: early on a Sunday, in the spring of either hemisphere.
func springsForward(seconds float64) bool {
	t := time.Unix(int64(seconds), 0).UTC()
	spring := slices.Contains([]time.Month{time.March, time.April, time.September, time.October}, t.Month())
	return spring && t.Weekday() == time.Sunday && t.Hour() >= 1 && t.Hour() <= 4
}

// conclude sums up at the end of the log.
func (c *clock) conclude() {
	if c.kind == unreadable && !c.saidUnreadable {
		c.table.notef(0, "no row has a time in column %s, so missing rows and rows out of order go unnoticed", quote(c.name))
	}
	if c.gaps > 0 {
		c.table.notef(c.firstGap, "rows are missing before this one (gaps in all: %d); nothing is predicted across a gap", c.gaps)
	}
	if c.disordered > mostNamed {
		c.table.notef(0, "%d rows in all are out of time order", c.disordered)
	}
}

func (c *clock) spell(period float64) string {
	switch {
	case period == 0:
		return "at irregular times"
	case c.kind == plainNumber:
		return "every " + strconv.FormatFloat(period, 'g', -1, 64)
	case math.Mod(period, secondsADay) == 0:
		return "every " + strconv.FormatFloat(period/secondsADay, 'g', -1, 64) + "d"
	}
	text := time.Duration(period * float64(time.Second)).Round(time.Microsecond).String()
	return "every " + strings.Replace(strings.Replace(text, "m0s", "m", 1), "h0m", "h", 1)
}

// usualPeriod returns the interval that nearly all rows keep to, or 0, and how many keep to it.
func usualPeriod(intervals []float64) (period float64, keeping int) {
	const jitter, mostMissing = 0.25, 0.2
	if len(intervals) < fewestBeats {
		return 0, 0
	}
	median := slices.Sorted(slices.Values(intervals))[len(intervals)/2]
	for _, interval := range intervals {
		if math.Abs(interval-median) < jitter*median {
			keeping++
		}
	}
	if float64(keeping) < (1-mostMissing)*float64(len(intervals)) {
		return 0, 0
	}
	period, _ = strconv.ParseFloat(strconv.FormatFloat(median, 'g', 7, 64), 64) // without the error of subtracting
	return period, keeping
}

// survey visits the interval of each row that has been peeked at.
func (c *clock) survey(cs columns, visit func(since moment)) {
	grouping := slices.IndexFunc(cs, func(c Column) bool { return c.Role == Episode })
	for _, r := range c.table.ahead {
		episode := ""
		if grouping >= 0 {
			episode = r.cells[grouping]
		}
		visit(c.interval(r, episode))
		if cs.endsEpisode(r) {
			c.end(episode)
		}
	}
}

// surveyClock finds the period of the rows that have been peeked at, or 0, and the order of their dates.
func surveyClock(t *table, cs columns) (period float64, monthsFirst bool) {
	c := newClock(t, cs, 0)
	if c == nil {
		return 0, false
	}
	var intervals [dateOrders][]float64
	c.survey(cs, func(since moment) {
		for order, interval := range since {
			if !math.IsNaN(interval) {
				intervals[order] = append(intervals[order], interval)
			}
		}
	})
	period, keeping := usualPeriod(intervals[dayFirst])
	other, otherKeeping := usualPeriod(intervals[monthFirst])
	switch {
	case c.ruledOut[monthFirst]:
	case c.ruledOut[dayFirst] || otherKeeping > keeping:
		period, monthsFirst = other, true
	case otherKeeping == keeping && other != period:
		t.notef(0, "the dates in column %s may have the day or the month first, and are read as coming %s, not %s; to settle it, write them as 2024-01-31",
			quote(c.name), c.spell(min(period, other)), c.spell(max(period, other)))
		period, monthsFirst = min(period, other), other < period
	}
	if period > 0 {
		cs[c.column].Pace = c.spell(period)
	}
	return period, monthsFirst
}

// endsEpisode reports whether one of a row's flags is set.
func (cs columns) endsEpisode(r row) bool {
	for i, c := range cs {
		if c.isFlag() {
			if set, _ := parseFlag(r.cells[i]); set {
				return true
			}
		}
	}
	return false
}
