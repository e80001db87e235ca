package logfile

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// heaterRows writes forty rows by a format of their time, their temperature and their number.
func heaterRows(format string) string {
	var rows strings.Builder
	for i := range 40 {
		fmt.Fprintf(&rows, format+"%.0[1]s\n", minute(i).Format(time.DateTime), 18+float64(i%7)/2, i+i/30)
	}
	return rows.String()
}

// wantSame checks that a log gives the steps of a clean one, whether it is read afresh or by the clean one's layout.
func wantSame(t *testing.T, log, clean string, options Options) {
	t.Helper()
	first := open(t, clean, Options{})
	want := contents(t, first, nil)[1]
	r, err := Open(strings.NewReader(log), "log", options)
	if got := contents(t, r, err)[1]; !reflect.DeepEqual(got, want) {
		t.Errorf("Open, with notes %q:\n got %.300s\nwant %.300s", r.Notes(), fmt.Sprint(got), fmt.Sprint(want))
	}
	r, err = OpenAs(strings.NewReader(log), "log", options.Amend(first.Layout()))
	if got := contents(t, r, err)[1]; !reflect.DeepEqual(got, want) {
		t.Errorf("OpenAs, with notes %q:\n got %.300s\nwant %.300s", r.Notes(), fmt.Sprint(got), fmt.Sprint(want))
	}
}

func zipped(namesAndTexts ...string) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for i := 0; i < len(namesAndTexts); i += 2 {
		io.WriteString(must(w.Create(namesAndTexts[i])), namesAndTexts[i+1])
	}
	w.Close()
	return archive.String()
}

const influxTable = "#group,false,false,true,true,false,false\n#datatype,string,long,dateTime:RFC3339,dateTime:RFC3339,dateTime:RFC3339,double\n#default,_result,,,,,\n" +
	",result,table,_start,_stop,_time,temp\n"

func TestLoggersPreamblesAndFooters(t *testing.T) {
	rows := heaterRows("%s,%v")
	clean, half := "time,temp\n"+rows, strings.Index(rows, minute(20).Format(time.DateTime))
	influx := heaterRows(",,0,2026-01-01T00:00:00Z,2027-01-01T00:00:00Z,%s,%v")
	for name, log := range map[string]string{
		"Campbell": `"TOA5","site","CR1000","1234","Std.32","CPU:p.CR1","5678","Min1"` + "\n" + `"TIMESTAMP","RECORD","temp"` + "\n" +
			`"TS","RN","Deg C"` + "\n" + `"","","Avg"` + "\n" + heaterRows(`"%s",%[3]d,%[2]v`),
		"HOBO":                 "\"Plot Title: hall\"\n\"#\",\"Date Time, GMT-05:00\",\"temp\"\n" + heaterRows("%[3]d,%[1]s,%[2]v"),
		"InfluxDB":             influxTable + strings.Replace(influx, "\n", "\n\n"+influxTable, 1) + "\n",
		"InfluxDB, plain":      ",result,table,_start,_stop,_time,temp\n" + influx,
		"comments":             "# a logger, version 2\n# it's 5\" wide\ntime,temp\n# begun\n" + rows[:half] + "# paused, \"briefly\n" + rows[half:] + "# end",
		"many comments":        strings.Repeat("# key, value, more\n", 300) + clean,
		"header in a comment":  "# from NumPy\n# time,temp\n" + rows,
		"Zeek":                 "#separator \\x09\n#path\theat\n#fields\tts\ttemp\n#types\ttime\tdouble\n" + heaterRows("%s\t%v") + "#close\t2026-03-02\n",
		"keys and values":      "Device,T-100\nDate,2026-03-01\nTime zone,UTC\nSerial,123\n" + clean,
		"keys and other names": "Device,T-100\nSite,Hall\nwhen,temp\n" + rows,
		"many keys":            strings.Repeat("Key,Value,Unit\n", 200) + clean,
		"a table above":        "latitude,longitude,timezone\n52.5,13.4,GMT\n\n" + clean,
		"units":                "time,temp\n,[°C]\n" + rows,
		"no units":             "time,temp\n,-\n" + rows,
		"a buoy":               "#YY MM DD hh mm temp\n#yr mo dy hr mn degC\n" + strings.NewReplacer("-", " ", ":00,", " ", ":", " ").Replace(rows),
		"descriptions":         "time,temp\nDescription,Hall air\nUnit,Celsius\n" + rows,
		"footer":               clean + "\nMinimum,18\nMaximum,21\nExported by a logger\n",
		"started anew":         "Logger 7\ntime,temp\nUTC,°C\n" + rows[:half] + "Logger 7\ntime,temp\nUTC,°C\n" + rows[half:],
		"zip":                  zipped("logs/heater.csv", clean, "__MACOSX/._heater.csv", ""),
	} {
		t.Run(name, func(t *testing.T) { wantSame(t, log, clean, Options{}) })
	}
	wantSame(t, cleanCSV+"Total,,,3.5\n(3 rows)\n", cleanCSV, Options{})
	if got := failure(strings.NewReader(clean + "2026-03-01 00:4")); !strings.Contains(got, "has only 1 of the 2 cells") {
		t.Errorf("a row that is cut short: %s", got)
	}
}

func TestRowsMayLackCellsThatAreSeldomFilled(t *testing.T) {
	wantSteps(t, open(t, "time,temp,begun,ended\n1,20,yes,\n2,21\n3,22,,yes\n", Options{NoHold: []string{"*"}}), "2  >20|yes|", "3  >21||", "4  >22||yes")
}

func TestRowsThatLookLikeRemarks(t *testing.T) {
	wantSteps(t, open(t, "colour,lamp\n#fff,on\n# ls,off\nred,on\n", Options{}), "2  >#fff|on", "3  ># ls|off", "4  >red|on")
	wantSteps(t, open(t, "#id,lamp\na,on\n# a remark\n\nb,off\n", Options{}), "2  >a|on", "5  >b|off")
	wantSteps(t, open(t, "action,level\n,offline\nTotal,1\nm,2\n", Options{}), "2  >offline", "3  Total>1", "4  m>2")
}

const xesLog = `<?xml version="1.0" encoding="ISO-8859-1"?>
<log xmlns="http://www.xes-standard.org/"><global scope="event"><string key="concept:name" value="?"/></global>
<trace><string key="concept:name" value="c1"/>
<event><string key="concept:name" value="caf` + "\xe9" + `"/><date key="time:timestamp" value="2026-03-01T10:00:00.000+01:00"/></event>
<event><string key="concept:name" value="pay"><string key="nested" value="x"/></string><int key="cost" value="5"/></event>
</trace><trace/>
<trace><event><string key="concept:name" value="007"/></event></trace>
</log>`

func TestXES(t *testing.T) {
	for _, r := range append(bothWays(t, xesLog, Options{}), open(t, gzipped(xesLog), Options{})) {
		wantSteps(t, r, "4 c1 >café|", "5 c1 >pay|5.", "7 3 >007|.")
		if layout := r.Layout(); layout.Episode != "case:concept:name" || layout.Time != "time:timestamp" {
			t.Errorf("%+v", layout)
		}
	}
	for want, log := range map[string]io.Reader{
		"log:5: the XES file is damaged":     strings.NewReader(xesLog[:strings.Index(xesLog, "pay")]),
		"log:1: this is XML, but no XES log": strings.NewReader(`<?xml version="1.0"?><Workbook/>`),
		"log:1: values are nested deeper":    forever("<log>", "<a>"),
		"log:1: the row is longer":           forever(`<log><trace a="`, "x"),
	} {
		if got := failure(log); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

const sequences = "5 22 5 \n\n5 5 22 9\n22 9\n5 22 5 9 9 9\n"

func TestOneEpisodeALine(t *testing.T) {
	for _, log := range []string{sequences, strings.ReplaceAll(sequences, " ", ",")} {
		for _, r := range bothWays(t, log, Options{}) {
			steps := must(readAll(r))
			want := experience.Step{Episode: "4", Inputs: []string{}, Outputs: []string{"9"}, Last: true, Line: 4}
			if len(steps) != 15 || !reflect.DeepEqual(steps[8], want) {
				t.Errorf("%q: %+v", log, steps)
			}
		}
	}
	layout := open(t, sequences, Options{}).Layout()
	wantSteps(t, must(OpenAs(strings.NewReader("7 8\n\n9\n"), "log", layout)), "1 1 >7", "1 1 >8.", "3 3 >9.")
	wantSteps(t, must(OpenAs(strings.NewReader("trace,event\na,7\n"), "log", layout)), "2 a >7")
}

func TestAFilesLateKeysAreLearned(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log := strings.Repeat(`{"lamp": "on"}`+"\n", table.HeadRows+1) + `{"lamp": "off", "fault": "fuse"}`
	if err := os.WriteFile(path, []byte(gzipped(log)), 0o600); err != nil {
		t.Fatal(err)
	}
	file := must(os.Open(path))
	defer file.Close()
	steps := must(readAll(must(Open(Until(t.Context(), file), "log", Options{}))))
	if last := steps[len(steps)-1]; strings.Join(last.Outputs, " ") != "off fuse" {
		t.Errorf("%+v", last)
	}
}

func FuzzXES(f *testing.F)       { fuzzLogs(f, xesLog) }
func FuzzSequences(f *testing.F) { fuzzLogs(f, sequences) }

func FuzzExports(f *testing.F) {
	fuzzLogs(f, influxTable+",,0,,,2026-01-01T00:00:00Z,1\n", "# a\n#fields\tts\tx\nUTC\tkW\n10:00\t1 W\n# b\nTotal\t3\n", "Date,Time,x\n1/2/26,10:00,($1.50)\nDate,Time,x\n")
}
