package logfile

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestPeriodsKeepTheirRowsAndLoseNone(t *testing.T) {
	for _, c := range []struct{ times, since, until, except, want string }{
		{"2026-03-01T23:00 2026-03-02T00:00 2026-03-02T23:59:59 2026-03-03T00:00", "2026-03-02", "2026-03-02", "", "3* 4"},
		{"2026-03-01T23:00+02:00 2026-03-02T00:00+02:00 2026-03-02T03:00+02:00", "2026-03-02", "", "", "3* 4"},
		{"2026-03-01T23:00+02:00 2026-03-02T00:00+02:00 2026-03-02T03:00+02:00", "2026-03-02 00:00 UTC", "", "", "4*"},
		{"1772409600000 1772409660000 1772409720000", "", "2026-03-02 00:01", "", "2 3"},
		{"09:00 10:00 11:00", "9:30", "", "", "3* 4"},
		{"1 2 3 4 5 6 7 8 9 10 11 12 13", "", "12", "4", "2 3 4 6* 7 8 9 10 11 12 13"},
	} {
		var options Options
		options.Period, _ = ParsePeriod(c.since, c.until)
		if c.except != "" {
			except, _ := ParsePeriod(c.except, c.except)
			options.Except = []Period{except}
		}
		log, err := Open(strings.NewReader("time,lamp\n"+strings.ReplaceAll(c.times, " ", ",on\n")+",on\n"), "log", options)
		if err != nil {
			t.Errorf("%+v: %v", c, err)
			continue
		}
		var got []string
		for step, err := log.Read(); err != io.EOF; step, err = log.Read() {
			if err != nil || step.Lost > 0 {
				t.Fatalf("%+v: %d rows are lost, with error %v", c, step.Lost, err)
			}
			got = append(got, fmt.Sprint(step.Line, map[bool]string{true: "*"}[step.Gap]))
		}
		if strings.Join(got, " ") != c.want || log.Notes() != nil {
			t.Errorf("%+v: got %q, with notes %q", c, got, log.Notes())
		}
	}
}
