package logfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// bothWays reads a log afresh, and then by the layout that came of it.
func bothWays(t *testing.T, log string, options Options) []*Reader {
	t.Helper()
	first := open(t, log, options)
	return []*Reader{first, must(OpenAs(strings.NewReader(log), "log.csv", first.Layout()))}
}

func TestClocksAsExportsWriteThem(t *testing.T) {
	start := time.Date(2024, 3, 1, 23, 40, 0, 0, time.UTC)
	in := func(layout string, pairs ...string) func(time.Time) any {
		return func(at time.Time) any { return strings.NewReplacer(pairs...).Replace(at.Format(layout)) }
	}
	days := func(at time.Time) any { return fmt.Sprintf("%.6f", 25569+float64(at.Unix())/86400) }
	for _, c := range []struct {
		header string
		spell  func(time.Time) any
		zone   string
		format string
	}{
		{"Date\tTime", in("2006-01-02\t15:04:05"), "", ""},
		{"Time\tDate", in("3:04:05 PM\t1/2/2006"), "", ""},
		{"Datum\tUhrzeit", in("02.01.2006\t15.04.05"), "", ""},
		{"date\ttime", in("20060102\t150405"), "", ""},
		{"date\ttime", in("2006-01-02 xx\t15:04", "xx", "00:00:00"), "", ""},
		{"Year\tMonth\tDay\tHour\tMinute", in("2006\t1\t2\t15\t4"), "", ""},
		{"date\thour\tminute", in("2006-01-02\t15\t04"), "", ""},
		{"DATE (MM/DD/YYYY)\tMST", in("01/02/2006\t15:04"), "", ""},
		{"time", in("06.01.02 15:04"), "", ""},
		{"time", in("200601021504"), "", ""},
		{"ts", in("20060102150405"), "", ""},
		{"time", in("20060102150405.000", ".", ""), "", ""},
		{"when", in("20060102T150405Z"), "Z", ""},
		{"time", in("20060102:1504"), "", ""},
		{"time", in("2006-01-02-15.04.05.000000"), "", ""},
		{"time", in("2006-01-02_15-04-05"), "", ""},
		{"time", in("2006-01-02 15:04:05.000", ".", ":"), "", ""},
		{"time", in("15:04:05 02/01/2006"), "", ""},
		{"time", in("02-Jan-06 3:04:05 PM EST"), "-05:00", ""},
		{"time", in("Mon Jan _2 15:04:05 CET 2006"), "+01:00", ""},
		{"time", in("Mon, 02 Jan 2006 15:04:05 GMT"), "Z", ""},
		{"time", in("Mon Jan 02 2006 15:04:05 x", "x", "GMT+0100 (Central European Standard Time)"), "+01:00", ""},
		{"time", in("2006-01-02T15:04x", "x", "+01:00[Europe/Berlin]"), "+01:00", ""},
		{"time", in("Jan 2, 2006 @ 15:04:05.000"), "", ""},
		{"time", in("January 2x 2006, 3:04\u202fPM", "1x", "1st", "2x", "2nd"), "", ""},
		{"time", in("2. Jan 2006 15:04", "Mar", "März"), "", ""},
		{"time", in("2 de Jan de 2006 3:04 PM", "Mar", "marzo", "PM", "p. m.", "AM", "a. m."), "", ""},
		{"time", in("2006年1月2日 15:04"), "", ""},
		{"time", func(at time.Time) any { return at.UnixMicro() }, "Z", ""},
		{"time", func(at time.Time) any { return (at.Unix() + 62135596800) * 1e7 }, "", ""},
		{"date", days, "", ""},
		{"time", days, "", "excel"},
		{"time", func(at time.Time) any { return fmt.Sprintf("%.10f", 25569+float64(at.Unix())/86400) }, "", ""},
		{"stamp", in("06.002 15h04"), "", "%y.%j %Hh%M"},
		{"time", in("06/01/02 15:04"), "", "%y/%m/%d %H:%M"},
	} {
		log := generate(c.header+"\tlamp", 60, func(i int) any { return fmt.Sprint(c.spell(start.Add(time.Duration(i)*time.Minute)), "\ton") })
		for _, r := range bothWays(t, log, Options{TimeFormat: c.format}) {
			times := timesOf(t, r, nil)
			if layout := r.Layout(); times[59].String() != "2024-03-02T00:39:00"+c.zone || layout.Period != 60 || len(layout.Outputs) != 1 || r.Notes() != nil {
				t.Errorf("%q: the last time is %s in %+v, notes %q", c.spell(start), times[59], layout, r.Notes())
			}
		}
	}
}

func TestANameMayStateTheClocksUnit(t *testing.T) {
	log := "Model,DS1\nPoints,40\n" + generate("Time (ms),lamp", 40, func(i int) any { return fmt.Sprint(250*i, ",on") })
	for _, r := range bothWays(t, log, Options{}) {
		if times := timesOf(t, r, nil); times[6].String() != "1.5" {
			t.Errorf("times %v", times)
		}
	}
	if got := roles(open(t, generate("time_s,lamp", 40, func(i int) any { return fmt.Sprint(i*7%11, ",on") }), Options{})); got != "time_s=output, lamp=output" {
		t.Error(got)
	}
}

func TestOneDayLeavesTheOrderInDoubt(t *testing.T) {
	r := open(t, "time,lamp\n04/01/2012 5:30 PM,on\n04/01/2012 5:31 PM,off\n", Options{})
	wantNotes(t, r, `log.csv: the dates in column "time" may have the day or the month first, and are read as starting at 2012-04-01T17:30:00`)
}

func TestALaterLogsOwnRowsShowItsOrder(t *testing.T) {
	in := func(layout string, rows int) string {
		return generate("time,lamp", rows, func(i int) any { return minute(60*i).Format(layout) + ",on" })
	}
	for _, c := range []struct {
		learned, later string
		notes          int
	}{
		{in(time.DateTime, 50), in("01/02/2006 15:04", 50), 0},
		{in("02/01/2006 15:04", 50), in("01/02/2006 15:04", 50), 0},
		{in("02/01/2006 15:04", 50), in("02/01/2006 15:04", 20), 0},
		{in("01/02/2006 15:04", 50), in("01/02/2006 15:04", 20), 0},
		{in(time.DateTime, 50), in("02/01/2006 15:04", 20), 1},
	} {
		r, err := OpenAs(strings.NewReader(c.later), "log", open(t, c.learned, Options{}).Layout())
		if first := timesOf(t, r, err)[0].String(); first != "2026-03-01T00:00:00" || len(r.Notes()) != c.notes {
			t.Errorf("%.30q after %.30q starts at %s, with notes %q", c.later, c.learned, first, r.Notes())
		}
	}
}

func TestATimeFormatMustFit(t *testing.T) {
	const log = "time,lamp\n2024-01-31 10:00,on\n"
	for format, want := range map[string]string{"%d/%m/%Y": `log:2: "2024-01-31 10:00" in column "time" does not fit`, "dd/MM": "is not understood"} {
		if _, err := Open(strings.NewReader(log), "log", Options{TimeFormat: format}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", format, err)
		}
	}
	layout := open(t, "time,lamp\n03/01/2024,on\n", Options{TimeFormat: "%m/%d/%Y"}).Layout()
	for log, want := range map[string]string{log: "2024-01-31T10:00:00", "time,lamp\n04/02/2024,on\n": "2024-04-02T00:00:00"} {
		r, err := OpenAs(strings.NewReader(log), "log", layout)
		if got := timesOf(t, r, err)[0].String(); got != want {
			t.Errorf("%q is read as %s", log, got)
		}
	}
}

func TestSummerTimeIsNeitherGapNorDisorder(t *testing.T) {
	for _, name := range []string{"Europe/Berlin", "America/Chicago", "Australia/Sydney"} {
		place := must(time.LoadLocation(name))
		_, first := time.Date(2024, 1, 1, 0, 0, 0, 0, place).ZoneBounds()
		_, second := first.ZoneBounds()
		for _, change := range []time.Time{first, second} {
			for _, period := range []time.Duration{time.Minute, time.Hour} {
				for _, layout := range []string{time.DateTime, time.DateTime + " MST", time.RFC3339} {
					at := func(i int) time.Time { return change.Add(time.Duration(i-20)*period + time.Duration(i%3)*time.Second) }
					r := open(t, generate("time,lamp", 100, func(i int) any { return at(i).Format(layout) + ",on" }), Options{})
					steps := must(readAll(r))
					for i, s := range steps {
						if s.Gap || s.Time.Since(steps[0].Time) != at(i).Sub(at(0)).Seconds() || !strings.HasPrefix(s.Time.String(), at(i).Format("2006-01-02T15:04:05")) {
							t.Fatalf("%s every %v: %+v", at(i).Format(layout), period, s)
						}
					}
					wantNotes(t, r)
				}
			}
		}
	}
	// No clocks changed on this Sunday.
	lost := generate("time,lamp", 100, func(i int) any {
		return time.Date(2024, 3, 17, 1+i/60*2, i%60, 0, 0, time.UTC).Format(time.DateTime) + ",on"
	})
	if gaps, _ := gapsOf(t, open(t, lost, Options{}), nil); !slices.Equal(gaps, []int{62}) {
		t.Errorf("gaps %v", gaps)
	}
}

// column returns the first output of each step.
func column(r *Reader) string {
	var values []string
	for _, step := range must(readAll(r)) {
		values = append(values, step.Outputs[0])
	}
	return strings.Join(values, "|")
}

func oneColumn(cells, separator string) string {
	return "x" + separator + "lamp\n\"" + strings.ReplaceAll(cells, "|", `"`+separator+"on\n\"") + `"` + separator + "on\n"
}

func TestDressedNumbers(t *testing.T) {
	for cells, want := range map[string]string{
		"21.50 °C|−3 °C||NaN":               "21.5|-3||",
		"21,5\u00a0°C|3 °C":                 "21.5|3",
		"45%|7.5 %|0":                       "45|7.5|0",
		"$1,200.50|-$3.00|($35.00)|$ -":     "1200.5|-3|-35|0",
		"1.200,50 €|3,00 €":                 "1200.5|3",
		"12.50|(3.25)|7.5-":                 "12.5|-3.25|-7.5",
		"1 234|987|1'000'000":               "1234|987|1000000",
		"950 W|1.2 kW|0 W|1.05 MW":          "950|1200|0|1050000",
		"1.2 kW|2.5 kW":                     "1.2|2.5",
		"950 ms|1.1 s|2 min":                "950|1100|120000",
		"512 MiB|1.5 GiB":                   "512|1536",
		"950|1.2 K|3 Mil":                   "950|1200|3000000",
		"293.5 K|301 K":                     "293.5|301",
		"1.5 widgets|2 widgets":             "1.5|2",
		"１２|３":                              "12|3",
		"4A|5A":                             "",
		"1st|2nd":                           "",
		"200 OK|404 Not Found":              "",
		"(1)|(2)":                           "",
		"20 °C|70 °F":                       "",
		"10.0.0.1|10.0.0.2":                 "",
		"3 m/s|calm|calm|variable|variable": "",
	} {
		if want == "" {
			want = cells
		}
		for _, separator := range []string{",", ";"} {
			for _, r := range bothWays(t, oneColumn(cells, separator), Options{}) {
				if got := column(r); got != want {
					t.Errorf("%s among %s is read as %s", cells, separator, got)
				}
			}
		}
	}
	if got := column(open(t, oneColumn("5 V|12 V", ","), Options{Discrete: []string{"x"}})); got != "5 V|12 V" {
		t.Error(got)
	}
}

func TestOneColumnsDecimalsShowAnothersThousands(t *testing.T) {
	for _, log := range []string{"x;y\n30;1,5\n1.528;2\n", "x\ty\n30\t1.5\n1,528\t2\n"} {
		for _, r := range bothWays(t, log, Options{}) {
			wantSteps(t, r, "2  >30|1.5", "3  >1528|2")
		}
	}
}

func TestLaterLogsAreConvertedToTheModelsUnit(t *testing.T) {
	later := func(first, second string) *Reader {
		return must(OpenAs(strings.NewReader(oneColumn(second, ",")), "log", open(t, oneColumn(first, ","), Options{}).Layout()))
	}
	if got := column(later("1.5 kW|2 kW", "950 W|1.2 kW|3|20 °C")); got != "0.95|1.2|3|20 °C" {
		t.Error(got)
	}
	if got := column(later("1.5|2", "1.2 kW|3 kW")); got != "1.2|3" {
		t.Error(got)
	}
	if _, err := readAll(later("1.5|2", "1.2 kW|950 W")); !strings.Contains(fmt.Sprint(err), "log:3: column \"x\" has both") {
		t.Error(err)
	}
}

func TestMissingCellsAreRemembered(t *testing.T) {
	readers := bothWays(t, oneColumn("1|-9999.0|Bad|2", ","), Options{Missing: []string{"-9999", "Bad"}})
	for _, r := range readers {
		if got := column(r); got != "1|||2" {
			t.Error(got)
		}
	}
	layout := Options{Missing: []string{"2"}}.Amend(readers[0].Layout())
	if got := column(must(OpenAs(strings.NewReader(oneColumn("1|Bad|2", ",")), "log", layout))); got != "1||" {
		t.Error(got)
	}
}
