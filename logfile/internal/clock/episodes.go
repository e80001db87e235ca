package clock

import (
	"math"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// mostTimed is the number of episodes after which those idle longest lose their latest time.
const mostTimed = 1 << 17

// A reading is the latest of an episode's clock.
type reading struct {
	written experience.Time
	stale   bool    // a row without a time has come since
	gained  float64 // by the written time on an even one: at midnight, or with summer time
}

// episodes keeps a reading for each episode.
type episodes struct {
	dial          table.Dial
	recent, older map[string]*reading
}

func newEpisodes(dial table.Dial) episodes {
	return episodes{dial: dial, recent: map[string]*reading{}}
}

// advance returns the time since the episode's previous row, or NaN. It is in seconds, or a plain clock's own numbers.
func (e *episodes) advance(r table.Row, episode string) (float64, *reading) {
	if r.Redated {
		e.redate()
	}
	latest := e.latest(episode)
	if !r.Time.Known() {
		latest.stale = true
		return math.NaN(), latest
	}
	interval, scale := r.Time.Since(latest.written), e.dial.Scale()
	if !r.Time.Dated() && scale == 0 && interval < -secondsADay/2 {
		interval += secondsADay
		latest.gained -= secondsADay
	}
	if latest.stale || r.Resumes {
		interval = math.NaN()
	}
	latest.written, latest.stale = r.Time, false
	return interval, latest
}

func (e *episodes) latest(episode string) *reading {
	latest := e.recent[episode]
	if latest == nil {
		latest = e.older[episode]
		if latest == nil {
			latest = &reading{stale: true}
		}
		if len(e.recent) == mostTimed {
			e.recent, e.older = map[string]*reading{}, e.recent
		}
		e.recent[strings.Clone(episode)] = latest
		delete(e.older, episode)
	}
	return latest
}

func (e *episodes) redate() {
	for _, readings := range []map[string]*reading{e.recent, e.older} {
		for _, r := range readings {
			r.written = Swapped(r.written)
		}
	}
}

func (e *episodes) end(episode string) {
	delete(e.recent, episode)
	delete(e.older, episode)
}

// A Head is the first rows of a log, with the way to tell their episodes.
type Head struct {
	Rows    []table.Row
	Episode func(table.Row) (name string, last bool)
}

// intervals returns those within episodes, between the times that stamp sets.
func (h Head) intervals(dial table.Dial, stamp func(*table.Row)) (intervals []float64) {
	e := newEpisodes(dial)
	var r table.Row
	for _, r = range h.Rows {
		stamp(&r)
		episode, last := h.Episode(r)
		if interval, _ := e.advance(r, episode); !math.IsNaN(interval) {
			intervals = append(intervals, interval)
		}
		if last {
			e.end(episode)
		}
	}
	return intervals
}

// Period returns the usual interval of rows that have their times, and words it. It is 0 if they come at any time.
func (h Head) Period(dial table.Dial) (period float64, words string) {
	period, _ = experience.UsualPeriod(h.intervals(dial, func(*table.Row) {}))
	if period == 0 {
		return 0, ""
	}
	return period, spellPeriod(period, inNumbers(dial, h.Rows[len(h.Rows)/2].Time))
}

// inNumbers reports whether a clock's unit is unknown.
func inNumbers(dial table.Dial, t experience.Time) bool { return dial.Scale() > 0 && !t.Dated() }
