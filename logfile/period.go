package logfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/logfile/internal/table"
)

// ErrNoRowInPeriod says that the periods of the [Options] leave nothing of a log.
var ErrNoRowInPeriod = errors.New("no row lies in the period")

// A Period is the times from Since to Until, both included. An unknown time leaves that end open.
// A time with no zone is the log's own local time.
type Period struct{ Since, Until experience.Time }

// periodLayouts are the ways to write an end of a period, each with the months and days that it covers.
var periodLayouts = []struct {
	layout       string
	clock        experience.Clock
	months, days int
}{
	{"2006-01", experience.Local, 1, 0},
	{"2006-01-02", experience.Local, 0, 1},
	{"2006-01-02 15:04", experience.Local, 0, 0},
	{"2006-01-02 15:04:05", experience.Local, 0, 0},
	{"2006-01-02 15:04Z07:00", experience.Zoned, 0, 0},
	{"2006-01-02 15:04:05Z07:00", experience.Zoned, 0, 0},
	{"15:04", experience.TimeOfDay, 0, 0},
	{"15:04:05", experience.TimeOfDay, 0, 0},
}

// ParsePeriod reads two ends, of which either may be "". Each is a month, a date or a date and time, as in
// 2026-03-04 20:54, or else a time of day or a number for a log whose clock is that. A month or a date counts in full.
func ParsePeriod(since, until string) (Period, error) {
	first, err := parseEnd(since)
	if err != nil {
		return Period{}, err
	}
	last, err := parseEnd(until)
	if err != nil {
		return Period{}, err
	}
	if first.Since.Clock == last.Until.Clock && last.Until.Seconds < first.Since.Seconds {
		return Period{}, fmt.Errorf("the period from %s to %s ends before it begins", since, until)
	}
	return Period{first.Since, last.Until}, nil
}

// parseEnd returns all the times that a text stands for.
func parseEnd(text string) (Period, error) {
	if text == "" {
		return Period{}, nil
	}
	plain := strings.NewReplacer(" UTC", "Z", " +", "+", " -", "-", "T", " ").Replace(strings.TrimSpace(text))
	if x := numeric.Parse(plain); numeric.Finite(x) {
		t := experience.Time{Seconds: x, Clock: experience.Plain}
		return Period{t, t}, nil
	}
	for _, l := range periodLayouts {
		first, err := time.ParseInLocation(l.layout, plain, time.UTC)
		if err != nil {
			continue
		}
		if l.clock == experience.TimeOfDay {
			first = first.AddDate(1970, 0, 0)
		}
		last := first.AddDate(0, l.months, l.days)
		if last.After(first) {
			last = last.Add(-time.Microsecond)
		}
		p := Period{experience.At(first), experience.At(last)}
		p.Since.Clock, p.Until.Clock = l.clock, l.clock
		return p, nil
	}
	return Period{}, fmt.Errorf("%s is not a time; write 2026-03-04, \"2026-03-04 20:54\", or a number if the log's clock is one", table.Quote(text))
}

// holds reports whether a row's time lies in the period.
func (p Period) holds(t experience.Time) bool {
	past := func(end experience.Time) float64 {
		if end.Clock == experience.Local {
			return t.Seconds + float64(t.Offset) - end.Seconds
		}
		return t.Seconds - end.Seconds
	}
	return (!p.Since.Known() || past(p.Since) >= 0) && (!p.Until.Known() || past(p.Until) <= 0)
}

// suits reports whether both ends can be set against a row's time. The scale is that of a [table.Dial].
func (p Period) suits(t experience.Time, scale float64) bool {
	return !slices.ContainsFunc([]experience.Time{p.Since, p.Until}, func(end experience.Time) bool {
		switch end.Clock {
		case experience.NoClock:
			return false
		case experience.Plain:
			return scale == 0
		case experience.TimeOfDay:
			return scale > 0 || t.Dated()
		case experience.Local:
			return !t.Dated()
		}
		return t.Clock != experience.Zoned
	})
}

// A selector drops the rows outside some periods. A row without a time goes with the one before.
type selector struct {
	table.Source
	options     Options
	log         *table.Log
	keeps       bool
	first, last experience.Time
}

// selectPeriods is the stage that keeps the rows of the options' period.
func (o Options) selectPeriods(log *table.Log, source table.Source) (table.Source, error) {
	if o.Period == (Period{}) && len(o.Except) == 0 {
		return source, nil
	}
	if source.Header().Time < 0 {
		return nil, log.Errorf(0, "there is no clock to choose a period by; name the column of times with --time when learning")
	}
	log.LeftOut = map[string]bool{}
	s := &selector{Source: source, options: o, log: log, keeps: !o.Period.Since.Known()}
	selected := table.Buffered(s)
	if _, err := selected.Peek(1); err == io.EOF {
		return nil, log.Errorf(0, "%w; the log's times are %s", ErrNoRowInPeriod, s.first.WordsUntil(s.last))
	}
	return selected, nil
}

func (s *selector) Next() (table.Row, error) {
	header := s.Header()
	for {
		r, err := s.Source.Next()
		if err == nil && r.Time.Known() {
			err = s.judge(r, header)
		}
		if err != nil {
			return table.Row{}, err
		}
		episode := ""
		if header.Episode >= 0 {
			episode = r.Cells[header.Episode]
		}
		if s.keeps {
			r.Resumes = s.log.LeftOut[episode]
			delete(s.log.LeftOut, episode)
			return r, nil
		}
		if !s.log.LeftOut[episode] {
			s.log.LeftOut[strings.Clone(episode)] = true
		}
	}
}

// judge settles whether rows are kept, from one with a time on.
func (s *selector) judge(r table.Row, header table.Header) error {
	scale := header.Dial.Scale()
	if !s.first.Known() {
		s.first = r.Time
		if !s.options.Period.suits(r.Time, scale) || slices.ContainsFunc(s.options.Except, func(p Period) bool { return !p.suits(r.Time, scale) }) {
			return s.log.Errorf(r.Line, "the period does not suit this log's clock; write its ends as %s", r.Time.Words())
		}
	}
	s.last = r.Time
	s.keeps = s.options.Period.holds(r.Time) && !slices.ContainsFunc(s.options.Except, func(p Period) bool { return p.holds(r.Time) })
	return nil
}

// LeftOut reports whether the latest row so far of the named episode lay outside the periods that were chosen.
// At the end of the log, such an episode's own end has not been seen.
func (r *Reader) LeftOut(episode string) bool { return r.rows.in.LeftOut[episode] }
