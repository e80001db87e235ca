package piaget_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

// A timed system gives its cells at each row, from the time of day and the seconds since the row before.
type timed struct {
	header string
	start  func(rng *rand.Rand) func(now time.Time, interval float64) string
}

var monday = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

// log writes some hours of rows at a period, or 5 to 60 seconds apart if that is 0.
func (s timed) log(hours, period int, seed uint64) *bytes.Buffer {
	rng, text := rand.New(rand.NewPCG(seed, 0)), bytes.NewBufferString("time,"+s.header+"\n")
	next := s.start(rng)
	for now := monday; now.Sub(monday) < time.Duration(hours)*time.Hour; {
		interval := period
		if period == 0 {
			interval = 5 + rng.IntN(56)
		}
		now = now.Add(time.Duration(interval) * time.Second)
		fmt.Fprintf(text, "%s,%s\n", now.Format(time.DateTime), next(now, float64(interval)))
	}
	return text
}

func stepsOf(log *logfile.Reader) (steps []piaget.Step) {
	for {
		var step piaget.Step
		if log.ReadInto(&step) != nil {
			return steps
		}
		steps = append(steps, step)
	}
}

func learnText(t *testing.T, text *bytes.Buffer) *piaget.Model {
	log := must(logfile.Open(text, "train", logfile.Options{}))
	return rulesOnly(learn(t, log.Layout(), stepsOf(log)))
}

func checkText(model *piaget.Model, text *bytes.Buffer) []piaget.Incident {
	return checked(model, stepsOf(must(logfile.OpenAs(text, "test", model.Layout()))))
}

func switchTexts(model *piaget.Model) (texts []string) {
	for _, c := range model.Explain().Controls {
		for _, sw := range c.Switches {
			texts = append(texts, sw.Text+strings.Repeat(" (inexact)", min(sw.Exceptions()-sw.Ties, 1)))
		}
	}
	slices.Sort(texts)
	return texts
}

// cycler goes round some values, each for its seconds. It passes over one at a given turn.
func cycler(values string, skipAt int, seconds ...float64) timed {
	return timed{"status", func(*rand.Rand) func(time.Time, float64) string {
		turn, age := 0, 0.0
		return func(_ time.Time, interval float64) string {
			age += interval
			if age >= seconds[turn%len(seconds)] {
				turn, age = turn+1, 0
			}
			if turn == skipAt {
				turn++
			}
			return strings.Fields(values)[turn%len(seconds)]
		}
	}}
}

func scheduled(runs func(weekday time.Weekday, hour float64) bool) timed {
	return timed{"fan", func(*rand.Rand) func(time.Time, float64) string {
		return func(now time.Time, _ float64) string {
			return map[bool]string{false: "off", true: "on"}[runs(now.Weekday(), float64(now.Hour())+float64(now.Minute())/60)]
		}
	}}
}

func workdays(last time.Weekday) timed {
	return scheduled(func(d time.Weekday, h float64) bool { return d >= time.Monday && d <= last && h >= 6 && h < 18 })
}

// room is heated from 18 up to a limit, both less a setback at night.
func room(limit, setback, minimumRun float64) timed {
	return timed{"temp,heater", func(rng *rand.Rand) func(time.Time, float64) string {
		temp, on, age := 20.0, false, 0.0
		return func(now time.Time, interval float64) string {
			minutes := interval / 60
			temp += minutes*(0.25*amount(on, 1)-0.012*(temp-10)) + 0.03*math.Sqrt(minutes)*rng.NormFloat64()
			read, lower := math.Round(temp*100)/100, amount(now.Hour() < 6 || now.Hour() >= 22, setback)
			age += interval
			if on && read > limit-lower && age >= minimumRun || !on && read < 18-lower {
				on, age = !on, 0
			}
			return fmt.Sprint(read, ",", amount(on, 1))
		}
	}}
}

// trip raises an alarm once a level has stayed above 60 for five minutes.
var trip = timed{"level,alarm", func(rng *rand.Rand) func(time.Time, float64) string {
	level, high, alarm := 50.0, -1.0, false
	return func(_ time.Time, interval float64) string {
		level += interval/1200*(55-level) + 3*math.Sqrt(interval/60)*rng.NormFloat64()
		read := math.Round(level*10) / 10
		switch {
		case read <= 60:
			high = -1
		case high < 0:
			high = 0
		default:
			high += interval
		}
		alarm = high >= 300 || alarm && read >= 50
		return fmt.Sprint(read, ",", amount(alarm, 1))
	}
}}

func TestRulesAreStatedByTheClock(t *testing.T) {
	const week = 7 * 24
	for _, test := range []struct {
		system        timed
		hours, period int
		want          string
	}{
		{cycler("on off", -1, 600, 1500), 48, 60, "turns off after 10 min on; turns on after 25 min off"},
		{cycler("on off", -1, 600, 1500), 48, 0, "turns off after 10 min on; turns on after 25 min off"},
		{room(22, 0, 1950), 192, 0, "turns off when temp rises above 22, but only after 32 min 30 s on; turns on when temp falls below 18"},
		{trip, 120, 60, "turns off when level falls below 50; turns on when level has been above 60 for 5 min"},
		{trip, 120, 0, "turns off when level falls below 50; turns on when level has been above 60 for 5 min"},
		{workdays(time.Friday), 3 * week, 900, "turns off at 18:00, Monday to Friday; turns on at 06:00, Monday to Friday"},
		{scheduled(func(_ time.Weekday, h float64) bool { return h >= 22.5 || h < 5 }), week, 0, "turns off at 05:00; turns on at 22:30"},
		{scheduled(func(d time.Weekday, h float64) bool { return d == time.Sunday && h == 3 }), 6 * week, 3600, "turns off after 1 h on; turns on at 03:00, Sunday"},
		{room(22, 3, 0), 3 * week, 120, "turns off when temp rises above 19, outside 06:00 to 22:00; turns off when temp rises above 22; " +
			"turns on when temp falls below 15; turns on when temp falls below 18, during 06:00 to 22:00"},
	} {
		t.Run(test.want, func(t *testing.T) {
			t.Parallel()
			model := learnText(t, test.system.log(test.hours, test.period, 11))
			if got := strings.Join(switchTexts(model), "; "); got != test.want {
				t.Errorf("rows every %d s give %q", test.period, got)
			}
			if incidents := checkText(model, test.system.log(test.hours/3, test.period, 12)); len(incidents) > 0 {
				t.Errorf("a normal log has %v", incidents)
			}
		})
	}
}

func TestAThermostatGetsNoSchedule(t *testing.T) {
	t.Parallel()
	got := strings.Join(switchTexts(learnText(t, room(22, 0, 0).log(14*24, 300, 11))), "; ")
	if got != "turns off when temp rises above 22; turns on when temp falls below 18" {
		t.Error(got)
	}
}

func TestADeadFanIsReportedOnEachDayFromItsTime(t *testing.T) {
	t.Parallel()
	var starts []string
	for _, incident := range checkText(learnText(t, workdays(time.Friday).log(21*24, 900, 1)), workdays(time.Tuesday).log(7*24, 900, 1)) {
		starts = append(starts, incident.Start.String())
	}
	if want := []string{"2024-01-03T06:00:00", "2024-01-04T06:00:00", "2024-01-05T06:00:00"}; !slices.Equal(starts, want) {
		t.Errorf("incidents start at %v", starts)
	}
}

// closedOn is a fan that keeps its workdays but for some days of the month.
func closedOn(days ...int) timed {
	return timed{"fan", func(rng *rand.Rand) func(time.Time, float64) string {
		usual := workdays(time.Friday).start(rng)
		return func(now time.Time, interval float64) string {
			if slices.Contains(days, now.Day()) {
				return "off"
			}
			return usual(now, interval)
		}
	}}
}

func TestHolidaysInTrainingLeaveTheWholeScheduleChecked(t *testing.T) {
	t.Parallel()
	for _, holidays := range [][]int{{17}, {8, 9, 10, 11, 12}} {
		model := learnText(t, closedOn(holidays...).log(28*24, 900, 1))
		if misses := wrong(model, stepsOf(must(logfile.OpenAs(closedOn().log(7*24, 900, 1), "test", model.Layout())))); misses > 0 {
			t.Errorf("after holidays on %v, %d rows of a usual week are mispredicted", holidays, misses)
		}
		incidents := checkText(model, closedOn(5).log(7*24, 900, 1))
		if len(incidents) != 1 || incidents[0].Start.String() != "2024-01-05T06:00:00" || incidents[0].End.String() < "2024-01-05T17:30:00" {
			t.Errorf("after holidays on %v, a fan that is dead on Friday gives %v", holidays, incidents)
		}
	}
}

func TestAModelChecksALogAtAnotherRate(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]timed{{cycler("on off", -1, 600, 1500), cycler("on off", -1, 1200, 1500)}, {room(22, 0, 0), room(24, 0, 0)}} {
		model := learnText(t, pair[0].log(72, 60, 11))
		for _, period := range []int{10, 25, 300, 0} {
			normal, faulty := checkText(model, pair[0].log(24, period, 12)), checkText(model, pair[1].log(24, period, 12))
			if len(normal) > 0 || len(faulty) < 10 {
				t.Errorf("%s every %d s: %d incidents with a fault, and without one %v", pair[0].header, period, len(faulty), normal)
			}
		}
	}
}

func TestATimedStatusThatSkipsOrNeverStartsIsReported(t *testing.T) {
	t.Parallel()
	const lights = "green amber red"
	model := learnText(t, cycler(lights, -1, 30, 4, 26).log(2, 1, 1))
	skipped := checkText(model, cycler(lights, 31, 30, 4, 26).log(1, 1, 1))
	if len(skipped) != 1 || skipped[0].Findings[0].Expected != "amber" || skipped[0].Findings[0].Seen != "red" {
		t.Errorf("a skipped light gives %v", skipped)
	}
	if stuck := checkText(model, cycler(lights, -1, 1e9, 4, 26).log(1, 1, 1)); len(stuck) != 1 {
		t.Errorf("a light that is stuck from the start gives %v", stuck)
	}
}

// sessions expire after 30 idle seconds.
func sessions(seed uint64) *bytes.Buffer {
	rng, text, now := rand.New(rand.NewPCG(seed, 0)), bytes.NewBufferString("session,timestamp,action,result\n"), 1.7e9
	for session := range 200 {
		live := false
		for range 20 {
			idle, action := 20*rng.ExpFloat64(), oneOf(rng, "login get get")
			now += idle
			live = action == "login" || live && idle <= 30
			fmt.Fprintf(text, "%d,%.3f,%s,%s\n", session, now, action, map[bool]string{false: "expired", true: "ok"}[live])
		}
	}
	return text
}

func TestAnIdleTimeoutIsARule(t *testing.T) {
	t.Parallel()
	model := learnText(t, sessions(11))
	misses := wrong(model, stepsOf(must(logfile.OpenAs(sessions(12), "test", model.Layout()))))
	if text := model.Explain().String(); misses > 4 || !strings.Contains(text, "seconds since the previous row >= 30") {
		t.Errorf("%d results are missed by\n%s", misses, text)
	}
}

// calls are answered in about 50 ms, but for one that is slow and one that is lost. Their rows are interleaved.
func calls(n int, seed uint64, slow, lost int) *bytes.Buffer {
	rng, now := rand.New(rand.NewPCG(seed, 0)), 1.7e9
	var rows []string
	for call := range n {
		now += rng.Float64() / 5
		rows = append(rows, fmt.Sprintf("%.3f,%d,request\n", now, call))
		if call != lost {
			rows = append(rows, fmt.Sprintf("%.3f,%d,response\n", now+0.05*math.Exp(0.4*rng.NormFloat64())+amount(call == slow, 5), call))
		}
	}
	slices.Sort(rows)
	return bytes.NewBufferString("timestamp,session,event\n" + strings.Join(rows, ""))
}

func TestAnAnswerThatIsLateOrNeverComesIsReportedWhenItsTimeIsUp(t *testing.T) {
	t.Parallel()
	model := learnText(t, calls(1000, 11, -1, -1))
	checker, overdue := must(model.Checker(piaget.CheckOptions{})), map[string]bool{}
	for i, step := range stepsOf(must(logfile.OpenAs(calls(5000, 12, 20, 40), "test", model.Layout()))) {
		must(checker.Check(step))
		for _, incident := range checker.Pending() {
			overdue[incident.Episode] = i < 120
		}
	}
	if incidents := checker.End(); len(incidents) != 2 || len(overdue) != 2 || !overdue["20"] || !overdue["40"] {
		t.Errorf("%v were overdue at once, and in the end there are %v", overdue, incidents)
	}
}

func TestWaitsOfSecondsOrWeeksGetALimitInWholeDays(t *testing.T) {
	t.Parallel()
	const tickets, day = 100, 24 * 60 * 60
	rng, text := rand.New(rand.NewPCG(11, 0)), bytes.NewBufferString("session,timestamp,event\n")
	for ticket := range tickets {
		opened := 1_700_000_000 + ticket*day
		wait := 1 + rng.IntN(600)
		if ticket%10 == 0 {
			wait = day + rng.IntN(20*day)
		}
		fmt.Fprintf(text, "%d,%d,opened\n%[1]d,%[3]d,closed\n", ticket, opened, opened+wait)
	}
	waits := learnText(t, text).Explain().Waits
	if len(waits) != 1 || math.Mod(waits[0].Limit, day) != 0 || waits[0].Limit < 21*day || waits[0].Limit > 10_000*day {
		t.Errorf("the waits are %v", waits)
	}
}
