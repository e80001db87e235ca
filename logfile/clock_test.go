package logfile

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/piaget/piaget/experience"
)

// gapsOf reads a log, and returns the lines that follow a gap.
func gapsOf(t *testing.T, r *Reader, err error) (lines []int, notes string) {
	t.Helper()
	for err == nil {
		step, failure := r.Read()
		if err = failure; step.Gap {
			lines = append(lines, step.Line)
		}
	}
	if err != io.EOF {
		t.Fatal(err)
	}
	return lines, strings.Join(r.Notes(), "\n")
}

func timed(times ...string) io.Reader {
	return strings.NewReader("time\tlamp\n" + strings.Join(times, "\ton\n") + "\ton\n")
}

// beats returns so many times, without the one after the twentieth.
func beats(n int, spell func(i int) string) (times []string) {
	for i := range n {
		if i != 20 {
			times = append(times, spell(i))
		}
	}
	return times
}

func TestEverySpellingShowsThePeriodAndTheGap(t *testing.T) {
	start := time.Date(2023, 12, 30, 5, 0, 0, 0, time.FixedZone("EST", -5*3600))
	for spelling, period := range map[string]time.Duration{
		time.RFC3339: time.Hour, time.RFC3339Nano: 250 * time.Millisecond, time.DateTime: 7 * time.Minute, time.DateOnly: 24 * time.Hour,
		"02/01/06 15": time.Hour, "01/02/06 15": time.Hour, "1/2/2006 3:04:05 PM": time.Hour, "02.01.2006 15:04": time.Hour,
		"02/Jan/2006:15:04:05 -0700": time.Hour, "January 2, 2006 15:04": time.Hour, "2006-01-02 15:04:05,000": 1500 * time.Millisecond,
		"2006-01-02 15:04:05 -0700 MST": time.Hour, "20060102": 24 * time.Hour, time.TimeOnly: time.Hour, time.Kitchen: time.Hour,
	} {
		times := beats(200, func(i int) string { return start.Add(time.Duration(i) * period).Format(spelling) })
		first, err := Open(timed(times...), "log", Options{})
		gaps, notes := gapsOf(t, first, err)
		later, err := OpenAs(timed(times...), "log", first.Layout())
		again, _ := gapsOf(t, later, err)
		if first.Layout().Period != period.Seconds() || !slices.Equal(gaps, []int{22}) || !slices.Equal(again, gaps) || !strings.HasPrefix(notes, "log:22: rows are missing") {
			t.Errorf("%s: period %v, gaps %v and then %v, notes %q", spelling, first.Layout().Period, gaps, again, notes)
		}
	}
}

func TestClocks(t *testing.T) {
	rng, now := rand.New(rand.NewPCG(1, 1)), 0.0
	for _, c := range []struct {
		name   string
		times  []string
		period float64
		gaps   []int
		note   string
	}{
		{"tenths", beats(50, func(i int) string { return fmt.Sprintf("%.1f", 1e6+float64(i)/10) }), 0.1, []int{22}, "rows are missing"},
		{"events", beats(200, func(int) string { now += rng.ExpFloat64(); return fmt.Sprint(now) }), 0, nil, ""},
		{"months", beats(40, func(i int) string { return fmt.Sprintf("%02d/01/%d", i%12+1, 2000+i/12) }), 31 * 86400, []int{22}, "rows are missing"},
		{"days or months", beats(12, func(i int) string { return fmt.Sprintf("%02d/01/20", i+1) }), 86400, nil, "coming every 1 day, not every 31 days"},
		{"a step back", strings.Fields("1 2 3 4 5 6 7 8 9 10 4 5 6"), 1, []int{12}, `log:12: time "4" is earlier`},
		{"words", strings.Fields("dawn noon dusk"), 0, nil, `log:2: "dawn" in column "time" is not read as a time`},
	} {
		r, err := Open(timed(c.times...), "log", Options{})
		gaps, notes := gapsOf(t, r, err)
		if r.Layout().Period != c.period || !slices.Equal(gaps, c.gaps) || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: period %v, gaps %v, notes %q", c.name, r.Layout().Period, gaps, notes)
		}
	}
}

func TestEachEpisodeHasItsOwnClock(t *testing.T) {
	log := "episode,step,lamp,truncated\n"
	for i := range 60 { // b lacks a row, and a's name is used again after its end
		log += fmt.Sprintf("a,%d,on,%t\n", i%30, i == 29)
		if i != 40 {
			log += fmt.Sprintf("b,%d,on,false\n", 1000+i)
		}
	}
	for _, options := range []Options{{}, {SeenBefore: true}} {
		r, err := Open(strings.NewReader(log), "log", options)
		if gaps, notes := gapsOf(t, r, err); !slices.Equal(gaps, []int{84}) || strings.Contains(notes, "sort") {
			t.Errorf("gaps %v, notes %q", gaps, notes)
		}
	}
}

func TestALaterLogMayKeepAnotherPace(t *testing.T) {
	first, _ := Open(timed(beats(20, func(i int) string { return fmt.Sprint(i) })...), "log", Options{})
	later, err := OpenAs(timed(beats(100, func(i int) string { return fmt.Sprint(60 * i) })...), "log", first.Layout())
	if gaps, notes := gapsOf(t, later, err); !slices.Equal(gaps, []int{22}) || !strings.Contains(notes, "every 60, and came every 1 in training") {
		t.Errorf("gaps %v, notes %q", gaps, notes)
	}
}

func minute(i int) time.Time { return time.Date(2026, 3, 1, 0, i, 0, 0, time.UTC) }

func TestAClockIsFoundByItsCells(t *testing.T) {
	stamp := func(i int) string { return minute(i).Format(time.DateTime) }
	model := open(t, generate("time,lamp", 20, func(i int) any { return stamp(i) + ",on" }), Options{}).Layout()
	for name, spell := range map[string]func(int) string{
		"date_time": stamp, "Time (UTC)": stamp, "": stamp,
		"when": func(i int) string { return minute(i).Format("1/2/06 3:04 PM") },
		"ts":   func(i int) string { return fmt.Sprint(minute(i).Unix()) },
	} {
		times := beats(60, spell)
		log := generate(name+",lamp", len(times), func(i int) any { return times[i] + ",on" })
		first := open(t, log, Options{})
		same, err := OpenAs(strings.NewReader(log), "log", first.Layout())
		other, otherErr := OpenAs(strings.NewReader(log), "log", model)
		for i, r := range []*Reader{first, same, other} {
			gaps, notes := gapsOf(t, r, errors.Join(err, otherErr))
			if !slices.Equal(gaps, []int{22}) || strings.Contains(notes, "times are taken from") != (r == other) {
				t.Errorf("%q, reading %d: gaps %v, notes %q", name, i, gaps, notes)
			}
		}
	}
	for log, want := range map[string]string{
		"lamp\non\n":     `there is no time column "time", so missing rows`,
		`{"lamp": "on"}`: `no row has a time in column "time"`,
		`{"lamp": "on", "at": "2026-03-01T00:00:00"}`: `the times are taken from "at"`,
	} {
		r, err := OpenAs(strings.NewReader(log), "log", model)
		if _, notes := gapsOf(t, r, err); !strings.Contains(notes, want) {
			t.Errorf("%q: notes %q", log, notes)
		}
	}
}

func TestWhatIsNoClock(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, cell := range map[string]func(i int) any{
		"version":  func(i int) any { return fmt.Sprintf("1.2.%d", i/10) },
		"due":      func(int) any { return minute(1440 * rng.IntN(300)).Format(time.DateOnly) },
		"duration": func(int) any { return minute(rng.IntN(50)).Format(time.TimeOnly) },
		"exported": func(int) any { return minute(0).Format(time.DateTime) },
		"bytes":    func(i int) any { return 1_500_000_000 + 7*i },
	} {
		log := generate("lamp,"+name, 200, func(i int) any { return fmt.Sprint("on,", cell(i)) })
		if r := open(t, log, Options{}); r.Layout().Time != "" {
			t.Errorf("%s is taken for a clock", name)
		}
	}
}

func TestRowsThatCannotBePutInOrderAreRefused(t *testing.T) {
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(200)
	for _, c := range []struct {
		rows int
		at   func(i int) int
		want string
	}{
		{200, func(i int) int { return -i }, "newest first"},
		{4, func(i int) int { return -i }, "newest first"},
		{200, func(i int) int { return -i / 5 }, "newest first"},
		{200, func(i int) int { return shuffled[i] }, "not in time order"},
		{200, func(i int) int { return i % 5 }, ""},
	} {
		for _, name := range []string{"time", "created_at"} {
			log := generate(name+",lamp", c.rows, func(i int) any { return minute(c.at(i)).Format(time.DateTime) + ",on" })
			first := open(t, log, Options{})
			live := must(OpenAs(struct{ io.Reader }{strings.NewReader(log)}, "log", first.Layout()))
			for _, r := range []*Reader{first, live} {
				want := c.want
				if r == first && want == "newest first" { // a file is turned round
					want = ""
				}
				if _, err := readAll(r); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
					t.Errorf("%s: error %v, want %q", name, err, want)
				}
			}
			if _, err := readAll(open(t, log, Options{Ignore: []string{name}})); err != nil {
				t.Error(err)
			}
		}
	}
}

// timesOf reads a log, and returns the time of each step.
func timesOf(t *testing.T, r *Reader, err error) (times []experience.Time) {
	t.Helper()
	for err == nil {
		var step experience.Step
		if step, err = r.Read(); err == nil {
			times = append(times, step.Time)
		}
	}
	if err != io.EOF {
		t.Fatal(err)
	}
	return times
}

func TestStepsHaveTheirTimes(t *testing.T) {
	start := time.Date(2024, 3, 1, 20, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		name  string
		spell func(time.Time) any
		first experience.Time
	}{
		{"local", func(at time.Time) any { return at.Format(time.DateTime) }, experience.Time{Seconds: 1709323200, Clock: experience.Local}},
		{"day first", func(at time.Time) any { return at.Format("02/01/2006 15:04") }, experience.Time{Seconds: 1709323200, Clock: experience.Local}},
		{"month first", func(at time.Time) any { return at.Format("01/02/2006 15:04") }, experience.Time{Seconds: 1709323200, Clock: experience.Local}},
		{"UTC", func(at time.Time) any { return at.Format(time.RFC3339) }, experience.At(start)},
		{"east", func(at time.Time) any { return at.In(time.FixedZone("", 19800)).Format(time.RFC3339) }, experience.Time{Seconds: 1709323200, Offset: 19800, Clock: experience.Zoned}},
		{"Unix", func(at time.Time) any { return at.Unix() }, experience.At(start)},
		{"Unix milliseconds", func(at time.Time) any { return at.UnixMilli() }, experience.At(start)},
		{"seconds", func(at time.Time) any { return at.Sub(start).Seconds() + 5 }, experience.Time{Seconds: 5, Clock: experience.Plain}},
		{"past midnight", func(at time.Time) any { return at.Format(time.TimeOnly) }, experience.Time{Seconds: 72000, Clock: experience.TimeOfDay}},
	} {
		var cells []string
		var want []experience.Time
		for i := range 60 {
			cells = append(cells, fmt.Sprint(c.spell(start.Add(time.Duration(i)*time.Hour))))
			want = append(want, c.first)
			want[i].Seconds += float64(i * 3600)
		}
		first, err := Open(timed(cells...), "log", Options{})
		got := timesOf(t, first, err)
		later, err := OpenAs(timed(cells...), "log", first.Layout())
		if again := timesOf(t, later, err); !slices.Equal(got, want) || !slices.Equal(again, want) {
			t.Errorf("%s: times %v and then %v, want %v", c.name, got, again, want)
		}
	}
	r, err := Open(strings.NewReader("step,lamp\n1,on\n2,off\n"), "log", Options{})
	if times := timesOf(t, r, err); slices.ContainsFunc(times, experience.Time.Known) {
		t.Errorf("a row counter gives the times %v", times)
	}
}

func TestSecondsRunOnEvenlyThroughSummerTime(t *testing.T) {
	for change, shift := range map[time.Time]time.Duration{
		time.Date(2024, 3, 31, 2, 0, 0, 0, time.UTC):  time.Hour,
		time.Date(2024, 10, 27, 3, 0, 0, 0, time.UTC): -time.Hour,
		time.Date(2024, 11, 3, 2, 0, 0, 0, time.UTC):  -time.Hour,
	} {
		var cells []string
		for i := -50; i < 50; i++ {
			at := change.Add(time.Duration(i) * 10 * time.Minute)
			if i >= 0 {
				at = at.Add(shift)
			}
			cells = append(cells, at.Format("2006-01-02T15:04:05"))
		}
		r, err := Open(timed(cells...), "log", Options{})
		times := timesOf(t, r, err)
		for i, cell := range cells {
			if at := times[i]; at.Seconds != times[0].Seconds+float64(600*i) || at.String() != cell {
				t.Fatalf("row %d, at %s, has the time %#v", i, cell, at)
			}
		}
	}
}

func TestALaterLogMayPutTheMonthFirst(t *testing.T) {
	log := func(layout string) io.Reader {
		return timed(beats(100, func(i int) string { return minute(60 * i).Format(layout) })...)
	}
	later, err := OpenAs(log("01/02/2006 15:04"), "log", must(Open(log(time.DateTime), "log", Options{})).Layout())
	if gaps, notes := gapsOf(t, later, err); !slices.Equal(gaps, []int{22}) {
		t.Errorf("gaps %v, notes %q", gaps, notes)
	}
}

func BenchmarkMillionDates(b *testing.B) {
	log := generate("time,lamp", 1_000_000, func(i int) any { return minute(i).Format(time.DateTime) + ",on" })
	for b.Loop() {
		if err := failure(strings.NewReader(log)); err != "EOF" {
			b.Fatal(err)
		}
	}
}
