package logfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/piaget/piaget/experience"
)

// paired writes each tag with its own times, side by side.
func paired(header, between string, all []reading) string {
	lines, heater := []string{header}, only(all, "heater")
	for i, r := range only(all, "temp") {
		right := ","
		if i < len(heater) {
			right = heater[i].at.Format(stampLayout) + "," + heater[i].value
		}
		lines = append(lines, r.at.Format(stampLayout)+","+r.value+between+right)
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestTagsSideBySideGiveTheTidyTable(t *testing.T) {
	all := heaterReadings(200, 1)
	want, layout := rowsOf(t, wide(all)), open(t, wide(all), Options{}).Layout()
	for header, between := range map[string]string{
		"Timestamp,temp,Timestamp,heater":              ",",
		"Time,temp,,Time.1,heater":                     ",,",
		"temp Time,temp,heater Time,heater":            ",",
		",temp,,heater":                                ",",
		"temp,,heater,":                                ",",
		"Trends\ntemp,,heater,\nTime,Value,Time,Value": ",",
	} {
		log := paired(header, between, onChange(all))
		wantRows(t, header, rowsOf(t, log), want)
		r, err := OpenAs(piped(log), "log", layout)
		wantRows(t, header+", live", tidied(t, r, err), want)
	}
	jobs := "start,machine,end,result\n2024-03-01 10:00,a,2024-03-01 11:00,ok\n2024-03-01 12:00,b,2024-03-01 13:00,ok\n"
	if got := open(t, jobs, Options{}).Layout().Outputs; !slices.Contains(got, "result") || !slices.Contains(got, "end") {
		t.Errorf("a start and an end leave the outputs %q", got)
	}
}

func TestALogWithoutAHeaderLosesNoRow(t *testing.T) {
	all := heaterReadings(200, 1)
	var temp, heater strings.Builder
	for _, r := range onChange(all) {
		fmt.Fprintf(map[string]*strings.Builder{"temp": &temp, "heater": &heater}[r.tag], "%d\t%s\n", r.at.Unix(), r.value)
	}
	r, err := Join([]File{{"temp.csv", strings.NewReader(temp.String())}, {"heater.csv", strings.NewReader(heater.String())}}, Options{})
	wantRows(t, "a file for each tag", tidied(t, r, err), rowsOf(t, wide(all)))

	const log = "a;2024-03-01 10:00;5;5\nb;2024-03-01 10:01;6;5\n"
	for _, r := range []*Reader{open(t, log, Options{}), reopen(t, log, Options{})} {
		steps := must(readAll(r))
		if len(steps) != 2 || steps[0].Line != 1 || !steps[0].Time.Dated() || !slices.Equal(steps[1].Outputs, []string{"b", "6", "5"}) {
			t.Errorf("the steps are %+v", steps)
		}
	}
}

func TestAClockIsFoundAmongOddRows(t *testing.T) {
	for _, log := range []string{
		"2024-03-01,10:00,5\n2024-03-01,10:01,6\n",
		"site\tpeak_dt\tflow\n5s\t10d\t8\na\t2024-03-01 10:00\t5\na\t2024-03-01 10:01\t6\n",
		"From (date);From (time);meter\n2024-03-01;10:00;=\"01\"\n2024-03-01;10:01;=\"01\"",
		"Date (MM/DD/YYYY),flow\n03/01/2024 10:00,5\n03/01/2024 10:01,6\n",
		"DD/MM/YYYY,flow\n01/03/2024 10:00 AM,5\n01/03/2024 10:01 AM,6\n",
	} {
		if steps := must(readAll(open(t, log, Options{}))); len(steps) != 2 || steps[1].Time.String() != "2024-03-01T10:01:00" {
			t.Errorf("%q gives %+v", log, steps)
		}
	}
}

func TestWhatReportsPutRoundTheirRows(t *testing.T) {
	const log = "==========\n Usage\n==========\ntime,code,flux\n,,W/m\xb2\n==========\n" +
		"2024-03-01 10:00,=\"007\",1\n2024-03-01 10:01,\"a\nb\",2\n2024-03-01 10:02,c,3\n==========\n"
	var got []string
	for _, s := range must(readAll(open(t, log, Options{}))) {
		got = append(got, fmt.Sprint(s.Line, s.Outputs))
	}
	if want := []string{"7 [007 1]", "8 [a\nb 2]", "10 [c 3]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkersAndTheAttributesOfEventsAreNotHeld(t *testing.T) {
	for word, want := range map[string]string{"Logged": "", "off": "off"} {
		all := slices.Insert(only(heaterReadings(100, 1), "temp"), 1, reading{minute(0), "heater", word})
		if got := must(readAll(open(t, wide(all), Options{})))[50].Outputs[1]; got != want {
			t.Errorf("after %s comes %q", word, got)
		}
	}
	log := "case,time,activity,class\n"
	for i := range 200 {
		log += fmt.Sprintf("%d,%s,do%d,%s\n", i/4, minute(i*i).Format(stampLayout), i%4, map[int]string{0: "A", 4: "B"}[i%8])
	}
	if got := must(readAll(open(t, log, Options{})))[101].Outputs; got[1] != "" {
		t.Errorf("an event has the attribute of another: %q", got)
	}
}

func TestEventsWithNoneOfAModelsColumnsAreNotChecked(t *testing.T) {
	const log = `<?xml version="1.0"?><log><trace><event><string key="concept:name" value="pay"/></event></trace></log>`
	r := must(OpenAs(strings.NewReader(log), "log", experience.Layout{Outputs: []string{"temp"}}))
	r.RequireValues()
	if _, err := readAll(r); err == nil || !strings.Contains(err.Error(), "nothing could be checked") {
		t.Errorf("got %v", err)
	}
}

func TestSlowerStepsKeepAWildReading(t *testing.T) {
	all := heaterReadings(602, 13)
	for slow, wild := range map[string]reading{"heater": {tag: "temp", value: "95.5"}, "temp": {tag: "heater", value: "fault"}} {
		thinned := slices.DeleteFunc(slices.Clone(all), func(r reading) bool { return r.tag == slow && r.at.Minute()%3 != 0 })
		layout := open(t, tagged(thinned), Options{}).Layout()
		if layout.Shape.Lead != slow {
			t.Fatalf("the steps follow %q", layout.Shape.Lead)
		}
		for _, at := range []int{4, 301, 302, 601} {
			log := tagged(changed(thinned, func(r *reading) {
				if r.tag == wild.tag && r.at == minute(at) {
					r.value = wild.value
				}
			}))
			r, err := OpenAs(strings.NewReader(log), "log", layout)
			if rows := tidied(t, r, err); len(rows) != 201 || strings.Count(strings.Join(rows, ""), wild.value) != 1 {
				t.Errorf("%s at minute %d is not in one of the %d steps", wild.value, at, len(rows))
			}
		}
	}
}

func TestAVerbatimLayoutReadsALogAsItStands(t *testing.T) {
	for period, clock := range map[float64]func(time.Time) any{
		60:        func(at time.Time) any { return at.Format(stampLayout) },
		60_000:    func(at time.Time) any { return at.UnixMilli() },
		1. / 1440: func(at time.Time) any { return 25569 + float64(at.Unix())/86400 },
	} {
		log, want := "date;day;load;heater;p\n", [][]string{}
		for i := range 50 {
			cells := []string{"1", "80%", map[int]string{0: "on", 5: "off"}[i%10], []string{"999", "1.001"}[i%2]}
			log += fmt.Sprintf("%v;%s\n", clock(minute(i)), strings.Join(cells, ";"))
			want = append(want, cells)
		}
		layout := experience.Layout{Outputs: []string{"day", "load", "heater", "p"}, Numbers: []string{"day", "p"}, Time: "date", Period: period}
		layout.Shape.Verbatim = true
		steps := must(readAll(must(OpenAs(strings.NewReader(log), "log", layout))))
		if !slices.EqualFunc(steps, want, func(s experience.Step, cells []string) bool {
			return slices.Equal(s.Outputs, cells) && !s.Gap && s.Revised == nil
		}) {
			t.Errorf("with the period %v the steps are %+v", period, steps[:3])
		}
	}
}
