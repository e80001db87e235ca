package clock

import (
	"math"
	"strconv"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/logfile/internal/table"
)

const (
	fewestBeats = experience.FewestIntervals
	// mostNamed is the number of rows out of order that get a note of their own.
	mostNamed = 5
)

// A Pace follows the times of a log's steps, and finds the gaps between them.
type Pace struct {
	// Strict says that it takes up no longer period.
	Strict bool
	// Ahead, if not nil, gives the next few rows. They are asked for only if one of the first intervals is not the period.
	Ahead func() Head

	episodes
	log     *table.Log
	column  int
	name    string
	period  float64   // or 0, if rows come at any time
	counts  bool      // the column's numbers only count rows
	beats   int       // that have been told to takeUpOwnPeriod
	offBeat []float64 // the latest intervals, if none was on time

	moves                      tally
	gaps, firstGap, disordered int
	sawTime, saidUnreadable    bool
}

// NewPace follows a header's clock, which goes by the given name.
func NewPace(log *table.Log, h table.Header, name string, period float64) *Pace {
	return &Pace{episodes: newEpisodes(h.Dial), log: log, column: h.Time, name: name, period: period, counts: table.Key(name) == "step"}
}

// Tick sets the Time, Gap and Lost of a row's step, which has its Episode and Last.
func (p *Pace) Tick(r table.Row, step *experience.Step) error {
	interval, latest := p.advance(r, step.Episode)
	if p.Ahead != nil && p.period > 0 && !math.IsNaN(interval) {
		r = r.Clone()
		p.takeUpOwnPeriod(interval, inNumbers(p.dial, r.Time))
	}
	summer := summerChange(r.Time, interval, p.period)
	latest.gained += summer
	interval -= summer
	step.Time, step.Gap, step.Lost = p.even(r.Time, latest.gained), r.Resumes, 0
	if step.Last {
		p.end(step.Episode)
	}
	p.sawTime = p.sawTime || r.Time.Known()
	p.moves.add(interval)
	switch text := r.Cells[p.column]; {
	case !r.Time.Known() && text != "" && !p.saidUnreadable:
		p.saidUnreadable = true
		p.log.Notef(r.Line, "%s in column %s is not read as a time, so missing rows go unnoticed there; give its --time-format, or delete the row if it is no step", table.Quote(text), table.Quote(p.name))
	case math.IsNaN(interval):
	case experience.OnTime(interval, p.period):
		p.offBeat = p.offBeat[:0]
	default:
		p.count(r, interval)
		if p.period > 0 {
			step.Gap = interval <= 0 || interval > p.period
			step.Lost = int(min(max(math.Round(interval/p.period)-1, 0), math.MaxInt32))
			if !p.Strict || step.Lost == 0 {
				p.adapt(r, interval)
			}
		}
	}
	return p.checkOrder(false)
}

// Period returns the one that the pace now goes by.
func (p *Pace) Period() float64 { return p.period }

// takeUpOwnPeriod is told the first few intervals. A log that has another rate from its start has lost no rows.
func (p *Pace) takeUpOwnPeriod(latest float64, plain bool) {
	const jitter = 0.15
	keeps := func(interval float64) bool { return math.Abs(interval-p.period) < jitter*p.period }
	ahead := p.Ahead
	p.beats++
	if p.beats == fewestBeats || !keeps(latest) {
		p.Ahead = nil
	}
	if keeps(latest) {
		return
	}
	intervals := append(ahead().intervals(p.dial, func(*table.Row) {}), latest)
	own, _ := experience.UsualPeriod(intervals)
	onBeat := lists.Keep(intervals, func(interval float64) bool {
		return interval <= 0 || math.Abs(math.Remainder(interval, p.period)) < jitter*p.period
	})
	if keeps(own) || own == 0 && (len(intervals) < fewestBeats || 3*len(onBeat) > 2*len(intervals)) {
		return
	}
	p.log.Notef(0, "rows come %s, and came %s in training; timers go by the clock, and limits on changes hold only where a whole number of rows makes one step", spellPeriod(own, plain), spellPeriod(p.period, plain))
	p.period = own
}

// even takes off a written time what its clock has gained.
func (p *Pace) even(t experience.Time, gained float64) experience.Time {
	switch {
	case !t.Known(), p.counts && !t.Dated() && p.dial.Scale() > 0:
		return experience.Time{}
	case t.Dated():
		t.Offset += int32(gained)
	case p.dial.Scale() == 0:
		t.Clock = experience.TimeOfDay
	}
	t.Seconds -= gained
	return t
}

// count keeps track of the rows that are not on time.
func (p *Pace) count(r table.Row, interval float64) {
	switch {
	case interval < 0:
		p.disordered++
		if p.disordered <= mostNamed && p.log.Notation.Text == nil {
			p.log.Notef(r.Line, "time %s is earlier than that of the episode's previous row; sort the rows, or name the episode column with --episode", table.Quote(r.Cells[p.column]))
		}
	case interval == 0 && p.period > 0:
		p.log.NoteOncef(r.Line, "time %s is that of the episode's previous row too, so nothing is predicted from that row; delete any that was exported twice, or name the episode column with --episode", table.Quote(r.Cells[p.column]))
	case interval > p.period && p.period > 0:
		p.gaps++
		if p.gaps == 1 {
			p.firstGap = r.Line
		}
	}
}

// adapt takes up another period once many rows on end have not been on time.
func (p *Pace) adapt(r table.Row, interval float64) {
	p.offBeat = append(p.offBeat, interval)
	if len(p.offBeat) < 2*fewestBeats {
		return
	}
	was, plain := p.period, inNumbers(p.dial, r.Time)
	p.period, _ = experience.UsualPeriod(p.offBeat)
	p.offBeat = p.offBeat[:0]
	p.log.Notef(r.Line, "rows come %s by now, and no longer %s", spellPeriod(p.period, plain), spellPeriod(was, plain))
}

// Conclude sums up at the end of the log.
func (p *Pace) Conclude() error {
	if err := p.checkOrder(true); err != nil {
		return err
	}
	if !p.sawTime && !p.saidUnreadable {
		p.log.Notef(0, "no row has a time in column %s, so missing rows and rows out of order go unnoticed", table.Quote(p.name))
	}
	if p.gaps > 0 {
		p.log.Notef(p.firstGap, "rows are missing before this one (gaps in all: %d); nothing is predicted across a gap", p.gaps)
	}
	if p.disordered > mostNamed {
		p.log.Notef(0, "%d rows in all are out of time order", p.disordered)
	}
	return nil
}

func spellPeriod(period float64, inNumbers bool) string {
	switch {
	case period == 0:
		return "at irregular times"
	case inNumbers:
		return "every " + strconv.FormatFloat(period, 'g', -1, 64)
	}
	return "every " + phrase.Duration(period)
}
