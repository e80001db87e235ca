package logfile

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/piaget/piaget/experience"
)

// A reading is one cell of a tidy table.
type reading struct {
	at         time.Time
	tag, value string
}

// heaterReadings are those of a thermostat, once a minute.
func heaterReadings(minutes int, seed uint64) (all []reading) {
	rng, temp, heater := rand.New(rand.NewPCG(seed, 0)), 20.0, "off"
	for i := range minutes {
		temp += map[string]float64{"on": 0.3, "off": -0.2}[heater] + 0.03*rng.NormFloat64()
		if temp < 18 {
			heater = "on"
		} else if temp > 22 {
			heater = "off"
		}
		all = append(all, reading{minute(i), "temp", fmt.Sprintf("%.3f1", temp)}, reading{minute(i), "heater", heater})
	}
	return all
}

// onChange drops the heater's readings that are those of the minute before.
func onChange(all []reading) (kept []reading) {
	last := ""
	for _, r := range all {
		if r.tag != "heater" || r.value != last {
			kept = append(kept, r)
		}
		if r.tag == "heater" {
			last = r.value
		}
	}
	return kept
}

func byTag(all []reading) []reading {
	return slices.SortedStableFunc(slices.Values(all), func(a, b reading) int { return cmp.Compare(a.tag, b.tag) })
}

func byTime(all []reading) []reading {
	return slices.SortedStableFunc(slices.Values(all), func(a, b reading) int { return a.at.Compare(b.at) })
}

func backwards[T any](all []T) []T {
	all = slices.Clone(all)
	slices.Reverse(all)
	return all
}

func changed(all []reading, change func(*reading)) []reading {
	all = slices.Clone(all)
	for i := range all {
		change(&all[i])
	}
	return all
}

func only(all []reading, tag string) []reading {
	return slices.DeleteFunc(slices.Clone(all), func(r reading) bool { return r.tag != tag })
}

const stampLayout = "2006-01-02 15:04:05.999"

// long writes a row for each reading, by a format that takes the time, the tag and the value.
func long(header, format string, all []reading) string {
	lines := []string{header}
	for _, r := range all {
		lines = append(lines, fmt.Sprintf(format, r.at.Format(stampLayout), r.tag, r.value))
	}
	return strings.Join(lines, "\n") + "\n"
}

func tagged(all []reading) string { return long("time,tag,value", "%s,%s,%s", all) }

// wide writes a row for each run of readings that share their time.
func wide(all []reading) string {
	lines, cells := []string{"time,temp,heater"}, map[string]string{}
	for i, r := range all {
		cells[r.tag] = r.value
		if i+1 == len(all) || all[i+1].at != r.at {
			lines = append(lines, r.at.Format(stampLayout)+","+cells["temp"]+","+cells["heater"])
			clear(cells)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// tidied words each step of a log, with its time to the nearest minute.
func tidied(t *testing.T, r *Reader, err error) (rows []string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	steps, err := readAll(r)
	if err != nil {
		t.Fatal(err)
	}
	names := r.Layout().Outputs
	for _, s := range steps {
		cells := map[string]string{}
		for i, name := range names {
			cells[name] = s.Outputs[i]
		}
		rows = append(rows, fmt.Sprintf("%s %.0f %v %v", s.Episode, math.Round((s.Time.Seconds-float64(minute(0).Unix()))/60)+0, s.Gap, cells))
	}
	return rows
}

func wantRows(t *testing.T, how string, got, want []string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || strings.Replace(got[i], " -0 ", " 0 ", 1) != want[i] {
			t.Errorf("%s: %d rows, want %d; from row %d\n got %q\nwant %q", how, len(got), len(want), i, got[i:min(i+2, len(got))], want[i:min(i+2, len(want))])
			return
		}
	}
}

func files(logs ...string) (all []File) {
	for i, log := range logs {
		all = append(all, File{fmt.Sprint("log", i), strings.NewReader(log)})
	}
	return all
}

func rowsOf(t *testing.T, logs ...string) []string {
	t.Helper()
	r, err := Join(files(logs...), Options{})
	return tidied(t, r, err)
}

func piped(log string) io.Reader { return struct{ io.Reader }{strings.NewReader(log)} }

func TestEachShapeGivesTheTidyTable(t *testing.T) {
	all, rng := heaterReadings(200, 1), rand.New(rand.NewPCG(1, 1))
	jittered := func(all []reading) []reading {
		return byTime(changed(all, func(r *reading) { r.at = r.at.Add(time.Duration(rng.IntN(6000)-3000) * time.Millisecond) }))
	}
	heaterAt := func(all []reading, shift time.Duration) []reading {
		return byTime(changed(all, func(r *reading) {
			if r.tag == "heater" && r.at != minute(0) {
				r.at = r.at.Add(shift)
			}
		}))
	}
	shuffled := slices.Clone(all)
	rng.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	var millis, american, json strings.Builder
	for _, r := range all {
		fmt.Fprintf(&millis, "%d,%s,%s\n", r.at.UnixMilli(), r.tag, r.value)
		fmt.Fprintf(&american, "%s;%s;%s\n", r.tag, r.at.Format("Jan 2 2006 3:04 PM"), strings.Replace(r.value, ".", ",", 1))
		fmt.Fprintf(&json, `{"ts": %q, "metric": %q, "value": %q}`+"\n", r.at.Format(time.RFC3339), r.tag, r.value)
	}
	const live, whole = true, false
	shapes := map[string]struct {
		logs []string
		live bool
	}{
		"tidy":                     {[]string{wide(all)}, live},
		"on change":                {[]string{wide(onChange(all))}, live},
		"newest first":             {[]string{wide(backwards(all))}, whole},
		"on change, newest first":  {[]string{wide(backwards(onChange(all)))}, whole},
		"changes between the rows": {[]string{wide(heaterAt(onChange(all), -25*time.Second))}, whole},
		"a row for each cell":      {[]string{wide(jittered(all))}, whole},
		"long":                     {[]string{tagged(all)}, live},
		"long, by tag":             {[]string{tagged(byTag(all))}, live},
		"long, on change":          {[]string{tagged(onChange(all))}, live},
		"long, newest first":       {[]string{tagged(backwards(onChange(all)))}, live},
		"long, shuffled":           {[]string{tagged(shuffled)}, whole},
		"long, twice":              {[]string{tagged(slices.Concat(all, all[100:300]))}, whole},
		"long, jittered":           {[]string{tagged(jittered(onChange(all)))}, whole},
		"long, polled in turn":     {[]string{tagged(heaterAt(all, 20*time.Second))}, whole},
		"long, quick to react":     {[]string{tagged(heaterAt(onChange(all), 80*time.Millisecond))}, live},
		"long, changes between":    {[]string{tagged(heaterAt(onChange(all), -29*time.Second))}, live},
		"long, slow to react":      {[]string{tagged(heaterAt(onChange(all), 20*time.Second))}, whole},
		"Unix milliseconds":        {[]string{"t_stamp,tagpath,floatvalue\n" + millis.String()}, live},
		"decimal commas":           {[]string{"Messstelle;Zeit;Wert\n" + american.String()}, live},
		"JSON":                     {[]string{json.String()}, live},
		"Wonderware":               {[]string{long("DateTime,TagName,Value,vValue,Quality,QualityDetail,OPCQuality", "%s,%s,,%s,0,192,192", byTag(all))}, live},
		"PI":                       {[]string{long("Name,Timestamp,Value,UnitsAbbreviation,Good", "%[2]s,%[1]s,%[3]s,x,True", all)}, live},
		"InfluxDB":                 {[]string{long(",result,table,_start,_time,_value,_field,_measurement,room", ",,0,2026-01-01 00:00:00,%s,%[3]s,%[2]s,home,hall", byTag(all))}, live},
		"Home Assistant":           {[]string{long("entity_id,state,last_changed", "%[2]s,%[3]s,%[1]s", byTag(onChange(all)))}, live},
		"unknown names":            {[]string{long("time,what,value", "%s,%s,%s", all)}, live},
		"a file for each tag": {[]string{
			long("time,temp", "%s,%[3]s", only(all, "temp")), long("stamp;heater", "%s;%[3]s", backwards(only(onChange(all), "heater"))),
		}, whole},
		"a long file for each tag and period": {[]string{tagged(only(all[200:], "temp")), tagged(only(all, "heater")), tagged(only(all[:200], "temp"))}, whole},
	}
	want, layouts := rowsOf(t, wide(all)), map[string]experience.Layout{}
	for name, shape := range shapes {
		r, err := Join(files(shape.logs...), Options{})
		wantRows(t, name, tidied(t, r, err), want)
		if layouts[name] = r.Layout(); r.Layout().Period != 60 {
			t.Errorf("%s: the period is %v", name, r.Layout().Period)
		}
	}
	for name, shape := range shapes {
		for _, learned := range []string{name, "tidy", "Unix milliseconds", "Home Assistant"} {
			r, err := JoinAs(files(shape.logs...), layouts[learned])
			wantRows(t, name+", as "+learned, tidied(t, r, err), want)
			if shape.live || name == learned && name == "changes between the rows" {
				r, err := OpenAs(piped(shape.logs[0]), "log", layouts[learned])
				wantRows(t, name+", live as "+learned, tidied(t, r, err), want)
			}
		}
	}
}

// during reports whether a reading is of the temperature, from the 200th minute to the 260th.
func during(r reading) bool {
	return r.tag == "temp" && !r.at.Before(minute(200)) && r.at.Before(minute(260))
}

func TestWhatIsReallyMissingIsNotHeld(t *testing.T) {
	all := heaterReadings(600, 2)
	marked := func(all []reading, mark func(string) string) []reading {
		return changed(all, func(r *reading) {
			if during(*r) {
				r.value = mark(r.value)
			}
		})
	}
	blank := func(string) string { return "" }
	want := rowsOf(t, wide(marked(all, blank)))
	if !strings.HasSuffix(want[200], "temp:]") {
		t.Fatalf("the tidy table has %s", want[200])
	}
	quality := func(good, bad string) string {
		rated := changed(all, func(r *reading) { r.value += "," + map[bool]string{true: bad, false: good}[during(*r)] })
		return long("time,tag,value,quality", "%s,%s,%s", rated)
	}
	for name, log := range map[string]string{
		"beside a held status": wide(marked(onChange(all), blank)),
		"no rows":              tagged(slices.DeleteFunc(slices.Clone(all), during)),
		"unavailable":          tagged(marked(onChange(all), func(string) string { return "unavailable" })),
		"OPC":                  quality("192", "0"),
		"Wonderware":           quality("0", "1"),
		"words":                quality("Good", "Bad_NotConnected"),
	} {
		wantRows(t, name, rowsOf(t, log), want)
	}

	outage := slices.Delete(slices.Clone(all), 400, 520)
	wantRows(t, "an outage", rowsOf(t, tagged(onChange(outage))), rowsOf(t, wide(outage)))

	dead := slices.DeleteFunc(slices.Clone(all), func(r reading) bool { return r.tag == "heater" && !r.at.Before(minute(100)) })
	for _, log := range []string{wide(dead), tagged(dead)} {
		if row := rowsOf(t, log)[100]; !strings.Contains(row, "heater: ") {
			t.Errorf("a status that was in every row is held: %s", row)
		}
	}
}

func TestASlowerTagIsHeldUntilItIsDue(t *testing.T) {
	all := heaterReadings(600, 3)
	outside := func(i int) string { return fmt.Sprint(i/5, ".5") }
	var slow, held []reading
	for i, r := range only(all, "temp") {
		if due := (reading{r.at, "outside", outside(i)}); !during(r) {
			held = append(held, due)
			if i%5 == 0 {
				slow = append(slow, due)
			}
		}
	}
	want := rowsOf(t, tagged(slices.Concat(all, held)))
	wantRows(t, "long", rowsOf(t, tagged(slices.Concat(all, slow))), want)
	wantRows(t, "two files", rowsOf(t, wide(all), long("time,outside", "%s,%[3]s", slow)), want)
}

func TestStepsComeAtARateAtWhichAMeasurementAndAStatusAreBothKnown(t *testing.T) {
	all := heaterReadings(601, 13)
	thinned := func(tags ...string) []reading {
		return slices.DeleteFunc(slices.Clone(all), func(r reading) bool { return slices.Contains(tags, r.tag) && r.at.Minute()%3 != 0 })
	}
	want := rowsOf(t, wide(thinned("temp", "heater")))
	for _, tag := range []string{"temp", "heater"} {
		for _, log := range []string{tagged(thinned(tag)), wide(thinned(tag))} {
			first := open(t, log, Options{})
			wantRows(t, tag, tidied(t, first, nil), want)
			live, err := OpenAs(piped(log), "log", first.Layout())
			wantRows(t, tag+", live", tidied(t, live, err), want)
			if rows := tidied(t, open(t, log, Options{NoHold: []string{tag}}), nil); len(rows) != 601 {
				t.Errorf("--no-hold %s leaves %d rows", tag, len(rows))
			}
		}
	}
}

func TestAMeasurementWrittenOnChangeIsHeldThroughItsSilences(t *testing.T) {
	all := changed(heaterReadings(900, 4), func(r *reading) {
		if r.tag == "temp" {
			var temp float64
			fmt.Sscan(r.value, &temp)
			r.value = fmt.Sprint(math.Round(2*temp) / 2)
		}
	})
	last := map[string]string{}
	var kept []reading
	for i, r := range all {
		if last[r.tag] != r.value || i == len(all)-2 {
			kept = append(kept, r)
		}
		last[r.tag] = r.value
	}
	wantRows(t, "long", rowsOf(t, tagged(kept)), rowsOf(t, wide(all)))
}

func TestEventsAreNeitherPivotedNorHeld(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	activities := []string{"register", "examine", "decide", "pay"}
	for header, row := range map[string]func(i int) string{
		"case,activity,cost":  func(i int) string { return fmt.Sprint(i/4, ",", activities[i%4], ",", 50*rng.IntN(9)) },
		"case,activity,value": func(i int) string { return fmt.Sprint(i/4, ",", activities[i%4], ",", 50*rng.IntN(9)) },
		"activity,cost":       func(i int) string { return fmt.Sprint(activities[i%4], ",", 50*rng.IntN(9)) },
		"event,value":         func(i int) string { return fmt.Sprint(activities[i%4], ",", rng.IntN(9)) },
		"action,key,value":    func(i int) string { return fmt.Sprint("get,", activities[i%4], ",", rng.IntN(9)) },
		"phase,value":         func(i int) string { return fmt.Sprint(activities[i%4], ",", rng.IntN(9)) },
		"signal,speed":        func(i int) string { return fmt.Sprint([]string{"red", "green"}[i/20%2], ",", rng.IntN(9)) },
		"signal,value":        func(i int) string { return fmt.Sprint([]string{"red", "green"}[i/20%2], ",", rng.IntN(9)) },
		"field,value":         func(int) string { return fmt.Sprint(rng.IntN(9), ",", rng.IntN(9)) },
		"lamp,action":         func(i int) string { return "on," + []string{"press", "", "", "release", "", ""}[i%6] },
		"lamp,verdict": func(int) string {
			return "on," + []string{"pass", "fail", "", "", "", "", "", "", "", ""}[rng.IntN(10)]
		},
		"lamp,alarm": func(int) string { return "on," + []string{"", "", "", "", "", "", "", "", "", "jam"}[rng.IntN(10)] },
		"lamp,flow":  func(int) string { return "on," + []string{"", "", fmt.Sprint(rng.IntN(900), ".5")}[rng.IntN(3)] },
	} {
		var want []string
		log := generate("time,"+header, 600, func(i int) any {
			want = append(want, row(i))
			return minute(i).Format(time.DateTime) + "," + want[i]
		})
		r := open(t, log, Options{})
		for i := range want {
			must(r.Read())
			if got := strings.Join(r.RowCells(nil)[1:], ","); got != want[i] {
				t.Errorf("%s: row %d is read as %s, want %s", header, i, got, want[i])
				break
			}
		}
	}
}

func TestDevicesAreEpisodes(t *testing.T) {
	logs := map[string][]reading{"A": heaterReadings(300, 6), "B": heaterReadings(300, 7)}
	var want, grouped, tags []string
	for _, device := range slices.Sorted(maps.Keys(logs)) {
		for _, row := range rowsOf(t, wide(logs[device])) {
			want = append(want, device+row)
		}
		for row := range strings.Lines(wide(onChange(logs[device]))) {
			grouped = append(grouped, strings.TrimSpace(row)+","+device)
		}
		for row := range strings.Lines(tagged(onChange(logs[device]))) {
			tags = append(tags, strings.TrimSpace(row)+","+device)
		}
	}
	isHeader := func(row string) bool { return strings.HasPrefix(row, "time") }
	grouped, tags = slices.DeleteFunc(grouped, isHeader), slices.DeleteFunc(tags, isHeader)
	mixed := slices.Sorted(slices.Values(grouped))
	for header, rows := range map[string][]string{
		"time,temp,heater,device": mixed, "time,temp,heater,room": grouped, "time,temp,heater,whose": backwards(mixed), "time,tag,value,host": tags,
	} {
		got := rowsOf(t, header+"\n"+strings.Join(rows, "\n"))
		slices.SortStableFunc(got, func(a, b string) int { return cmp.Compare(a[0], b[0]) })
		wantRows(t, header, got, want)
	}
}

func TestAnUnclearShapeIsRefusedUntilAnOptionSettlesIt(t *testing.T) {
	all := heaterReadings(100, 8)
	log := long("time,what,how", "%s,%s,%s", all)
	if got := failure(strings.NewReader(log)); !strings.Contains(got, `column "what"`) || !strings.Contains(got, "--episode") || !strings.Contains(got, "--tag") {
		t.Errorf("the refusal is %q", got)
	}
	first := open(t, log, Options{Tag: "what"})
	wantRows(t, "--tag", tidied(t, first, nil), rowsOf(t, wide(all)))
	later, err := OpenAs(piped(log), "log", first.Layout())
	wantRows(t, "later", tidied(t, later, err), rowsOf(t, wide(all)))

	for _, options := range []Options{{Episode: "what"}, {Outputs: []string{"what", "how"}}} {
		if rows := tidied(t, open(t, log, options), nil); len(rows) != len(all) {
			t.Errorf("%+v gives %d rows", options, len(rows))
		}
	}
	if row := tidied(t, open(t, wide(onChange(all)), Options{NoHold: []string{"heat*"}}), nil)[1]; !strings.Contains(row, "heater: ") {
		t.Errorf("--no-hold gives %s", row)
	}
	wantSteps(t, open(t, "a,b\n1,x\n2,\n3,x\n", Options{Hold: []string{"b"}}), "2  >1|x", "3  >2|x", "4  >3|x")
}

func TestTagsKeepTheirOrderThroughTheEndOfSummerTime(t *testing.T) {
	berlin := must(time.LoadLocation("Europe/Berlin"))
	shift := time.Date(2026, 10, 24, 22, 0, 0, 0, time.UTC).Sub(minute(0))
	all := changed(heaterReadings(400, 9), func(r *reading) { r.at = r.at.Add(shift).In(berlin) })
	want := rowsOf(t, wide(all))
	for name, log := range map[string]string{"in turn": tagged(all), "by tag": tagged(byTag(all)), "newest first": tagged(backwards(all))} {
		wantRows(t, name, rowsOf(t, log), want)
	}
}

func TestAStepOfALiveLogComesWithTheNextOnesFirstReading(t *testing.T) {
	all := heaterReadings(50, 10)
	source := io.MultiReader(strings.NewReader(tagged(all[:21])), readerFunc(func([]byte) (int, error) {
		t.Fatal("more was waited for")
		return 0, io.EOF
	}))
	r := must(OpenAs(source, "log", open(t, tagged(all), Options{}).Layout()))
	for i := range 10 {
		if step := must(r.Read()); step.Line != 2+2*i {
			t.Errorf("step %d has line %d", i, step.Line)
		}
	}
}

func TestOnlyFilesWithOtherTagsAreJoinable(t *testing.T) {
	all, folder := heaterReadings(100, 11), t.TempDir()
	values := func(all []reading) string { return long("time,value", "%s,%[3]s", all) }
	for name, log := range map[string]string{
		"monday": wide(all[:100]), "tuesday": wide(all[100:]), "long1": tagged(all[:100]), "long2": tagged(all[100:]),
		"temp": values(only(all, "temp")), "heater": values(only(all, "heater")), "early": values(only(all[:100], "temp")), "late": values(only(all[100:], "temp")),
		"temps": tagged(only(all, "temp")), "heaters": long("time,heater", "%s,%[3]s", only(all, "heater")),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for pair, want := range map[[2]string]bool{
		{"monday", "tuesday"}: false, {"long1", "long2"}: false, {"monday", "long2"}: false, {"early", "late"}: false, {"monday", "heaters"}: false,
		{"temp", "heater"}: true, {"temps", "heaters"}: true,
	} {
		if got := Joinable([]string{filepath.Join(folder, pair[0]), filepath.Join(folder, pair[1])}, Options{}, nil); got != want {
			t.Errorf("%v: joinable is %v", pair, got)
		}
	}
	r, err := Join([]File{{"temp.csv", piped(values(only(all, "temp")))}, {"heater.csv", piped(values(only(all, "heater")))}}, Options{})
	wantRows(t, "named by their files", tidied(t, r, err), rowsOf(t, wide(all)))

	if _, err := Join(files(tagged(only(all[:100], "temp")), tagged(only(all[100:], "heater"))), Options{}); !strings.Contains(fmt.Sprint(err), "share no time") {
		t.Errorf("files of different periods give %v", err)
	}
}

func FuzzShapes(f *testing.F) {
	all := heaterReadings(12, 12)
	fuzzLogs(f, tagged(onChange(all)), wide(backwards(onChange(all))), long("step,host,tag,value,quality,more", "1%.0s,a,%s,%s,0,1", all))
}
