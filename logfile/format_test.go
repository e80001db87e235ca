package logfile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// One log in two formats. testdata/parquet.py holds it too.
const (
	cleanCSV  = "episode,action,lamp,level\n1,go,café,1.5\n1,stop,,2\n2,go,on,\n"
	cleanJSON = `{"episode": 1, "action": "go", "lamp": "café", "level": 1.5}
{"episode": 1, "action": "stop", "lamp": null, "level": 2.0}
{"episode": 2, "action": "go", "lamp": "on", "level": null}
`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

func gzipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func zstded(text string) string {
	return string(must(zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))).EncodeAll([]byte(text), nil))
}

// failure returns the error of opening a log and reading all of it.
func failure(log io.Reader) string {
	r, err := Open(log, "log", Options{})
	for err == nil {
		_, err = r.Read()
	}
	return err.Error()
}

func TestEveryFormatGivesTheSameSteps(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanJSON) }
	for name, log := range map[string]string{
		"JSON Lines":          cleanJSON,
		"from Windows":        "\ufeff\r\n" + replace("\n", "\r\n\r\n"),
		"absent keys":         replace(`"lamp": null, `, "", `, "level": null`, ""),
		"NaN from Python":     replace("null", "NaN"),
		"escapes":             replace("é", `e\u0301`),
		"other order":         replace(`"episode": 2, "action": "go"`, `"Action": " go", "episode": "2"`),
		"gzip":                gzipped(cleanCSV),
		"gzip in two members": gzipped(cleanCSV[:30]) + gzipped(cleanCSV[30:]),
		"zstd":                zstded(cleanJSON),
		"Parquet from pandas": fixture("pandas.parquet"),
		"Parquet's codecs":    fixture("codecs.parquet"),
		"Parquet's new pages": fixture("pages-v2.parquet"),
		"Parquet under gzip":  gzipped(fixture("pandas.parquet")),
	} {
		t.Run(name, func(t *testing.T) {
			first := open(t, cleanCSV, Options{})
			want := contents(t, first, nil)
			r, err := Open(iotest.OneByteReader(strings.NewReader(log)), "log", Options{})
			if got := contents(t, r, err); !reflect.DeepEqual(got, want) {
				t.Errorf("Open:\n got %v\nwant %v", got, want)
			}
			wantNotes(t, r)
			r, err = OpenAs(strings.NewReader(log), "log", first.Layout())
			if got := contents(t, r, err); !reflect.DeepEqual(got, want) {
				t.Errorf("OpenAs:\n got %v\nwant %v", got, want)
			}
			wantNotes(t, r)
		})
	}
}

func TestTablesThatStartLikeOtherFormats(t *testing.T) {
	wantSteps(t, open(t, "PAR1,PAR2\na,b\n", Options{}), "2  >a|b")
	wantSteps(t, open(t, "[m],{x}\na,b\n", Options{}), "2  >a|b")
	wantSteps(t, open(t, "0\t1\na\tb\n", Options{}), "2  >a|b")
}

func TestBadFilesOfEveryFormat(t *testing.T) {
	packed, parquet := gzipped(cleanCSV), fixture("pandas.parquet")
	for log, want := range map[string]string{
		packed[:len(packed)-12]:         "log: the gzip file is damaged or cut short",
		packed[:5]:                      "log: the gzip file is damaged or cut short",
		zstded(cleanJSON)[:40]:          "log: the zstd file is damaged or cut short",
		gzipped(packed):                 "log: the file is compressed twice",
		gzipped(""):                     "log: the log is empty",
		parquet[:len(parquet)-1]:        "log: the Parquet file is damaged or cut short",
		parquet[:50] + parquet[60:]:     "log: the Parquet file is damaged or cut short",
		"PK\x03\x04\x14\x00":            "log: the workbook or zip file is damaged",
		`[{"a": 1}, {"a": 2}]`:          `log:1: "[{\"a\": 1}, {\"a\": 2}]" is not one JSON object`,
		`{"a": 1} {"a": 2}`:             `log:1: "{\"a\": 1} {\"a\": 2}" is not one JSON object`,
		"{\n  \"a\": 1\n}\n":            `log:1: "{" is not a whole JSON object`,
		"{\"a\": 1}\n\n{\"a\": ":        `log:3: "{\"a\":" is not a whole JSON object`,
		`{"a": 1, "A": 2}`:              `log:1: the row has two values named "A"`,
		`{"a": "\u0000"}`:               `log:1: "\x00" holds a NUL byte`,
		"# a note\n{\"a\": 1}\n":        "log:2: this line is JSON, and the first is not",
		"{}\n":                          "log: the log has no rows",
		"2 2\n1 2 a b\n1 3 a b\n":       `log:3: the trace has 2 symbols, and gives its length as "3"`,
		"1 2:d/size\n1 2 a:1.0 b:1,2\n": `log:2: "b:1,2" does not have the 1 values that the header names`,
		"0 2\n":                         "log:1: the log has a header but no rows",
	} {
		if got := failure(strings.NewReader(log)); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", table.Quote(log), got, want)
		}
	}
}

func TestNestedValuesBecomeColumns(t *testing.T) {
	r := open(t, `{"action": "NaN", "obs": {"at": [3, 4], "seen": true}}`+"\n\n"+`{"obs": {"at": [5]}, "reward": -Infinity}`, Options{})
	if got := roles(r); got != "action=input, obs.at.0=output, obs.at.1=output, obs.seen=output, reward=output" {
		t.Error(got)
	}
	wantSteps(t, r, "1  NaN>3|4|true|", "3  >5|||-inf")
}

func TestKeysThatComeLateOrNever(t *testing.T) {
	r := open(t, strings.Repeat(`{"lamp": "on"}`+"\n", table.HeadRows)+`{"lamp": "on", "fault": 1}`, Options{})
	must(readAll(r))
	wantNotes(t, r, `log.csv:10001: "fault" is passed over`)

	layout := experience.Layout{Inputs: []string{"action"}, Outputs: []string{"lamp", "siren"}, Episode: "run"}
	r = must(OpenAs(strings.NewReader(`{"lamp": "on"}`+"\n"+`{"action": "go", "run": 7, "extra": 1, "truncated": true}`), "log", layout))
	wantSteps(t, r, "1  >on|", "2 7 go>|.")
	wantNotes(t, r, `log: no row so far has a value for "siren", which the model uses`)
}

func TestALiveLogIsNotReadAhead(t *testing.T) {
	var flushed bytes.Buffer
	w := gzip.NewWriter(&flushed)
	io.WriteString(w, "event\na\n")
	w.Flush()
	for _, start := range []string{`{"event": "a"}` + "\n", "5 2\n1 1 a\n", flushed.String()} {
		waited := false
		log := io.MultiReader(strings.NewReader(start), readerFunc(func([]byte) (int, error) { waited = true; return 0, io.EOF }))
		step, err := must(OpenAs(log, "log", experience.Layout{Outputs: []string{"event"}})).Read()
		if waited || err != nil || step.Outputs[0] != "a" {
			t.Errorf("%q: got %v, %v; waited: %v", start, step, err, waited)
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestParquetTypesAreSpeltAsInCSV(t *testing.T) {
	file := must(os.Open("testdata/types.parquet"))
	defer file.Close()
	r := must(Open(file, "log", Options{}))
	if got := strings.Join(r.Layout().Outputs, " "); got != "count unsigned flag single half price moment day hour bytes key obs.at.0 obs.at.1 obs.seen" {
		t.Error(got)
	}
	wantSteps(t, r, "1  >-7|18446744073709551615|true|0.1|-1.5|-12.5|1969-12-31 23:59:58.25|1969-12-31|23:59:58.25|0xff00|"+
		"00000000-0000-0000-0000-0000000000ff|3|4|cat", "2  >"+strings.Repeat("|", 13))
	wantNotes(t, r, `log: column "grid" holds lists within lists`)
	wantSteps(t, open(t, fixture("int96.parquet"), Options{}), "1  >1969-12-31 23:59:58.25", "2  >")
}

func TestParquetMapsAreNamedByTheirKeys(t *testing.T) {
	type row struct {
		Tags map[string]int32 `parquet:"tags"`
	}
	var file strings.Builder
	if err := parquet.Write(&file, []row{{map[string]int32{"temp": 20}}, {}, {map[string]int32{"heater": 1, "temp": 21}}}); err != nil {
		t.Fatal(err)
	}
	r := open(t, file.String(), Options{})
	if got := roles(r); got != "tags.temp=output, tags.heater=output" {
		t.Error(got)
	}
	wantSteps(t, r, "1  >20|", "2  >|", "3  >21|1")
}

func TestAStoppedLogEndsAtAWholeRow(t *testing.T) {
	for _, start := range []string{cleanJSON + `{"epi`, "3 2\n1 3 a b c\n1 2 a", gzipped(cleanCSV) + "\x1f"} {
		ctx, stop := context.WithCancel(t.Context())
		log := io.MultiReader(strings.NewReader(start), readerFunc(func([]byte) (int, error) { stop(); return 0, nil }))
		if steps, err := readAll(must(Open(Until(ctx, log), "log", Options{}))); len(steps) != 3 || err != nil {
			t.Errorf("%q: got %v, %v", start, steps, err)
		}
	}
}

// fuzzLogs checks that a log is either refused by name, or read as steps of a valid layout.
func fuzzLogs(f *testing.F, seeds ...string) {
	for i, seed := range seeds {
		f.Add([]byte(seed), i%2 == 1)
	}
	f.Fuzz(func(t *testing.T, log []byte, seenBefore bool) {
		r, err := Open(bytes.NewReader(log), "log", Options{SeenBefore: seenBefore})
		for again := range 2 {
			if err == nil && again == 1 {
				r, err = OpenAs(bytes.NewReader(log), "log", r.Layout())
			}
			for rows := 0; err == nil && rows < 2*table.HeadRows; rows++ {
				var step experience.Step
				if step, err = r.Read(); err == nil && (r.Layout().Validate() != nil || len(step.Outputs) != len(r.Layout().Outputs)) {
					t.Fatalf("%+v in %+v", step, r.Layout())
				}
			}
			if err == io.EOF {
				err = nil
			}
		}
		if err != nil && !strings.HasPrefix(err.Error(), "log:") {
			t.Error(err)
		}
	})
}

func FuzzDelimited(f *testing.F) {
	fuzzLogs(f, "sep=;\nTitle\n\n;a;b;\r\n0;\"x\ny\";1,5;\r", "episode,action,reward,terminated\n1,a,1e3,true\n", "time,a\n31/01/24 11:59 PM,1\n2024-02-01T00:00:00.5+01:00,2\n")
}

func FuzzJSONLines(f *testing.F) {
	fuzzLogs(f, cleanJSON, `{"time": 1, "action": "a", "obs": {"at": [1, NaN], "": {}}, "terminated": true}`)
}

func FuzzTraces(f *testing.F) {
	fuzzLogs(f, "2 2\n1 0\n0 2 a b\n", "1:ds/size 2:f/x,t/y\n1 2:1.0 a:1.0,2.0/x b/y\n", "1 2:1\n1 1/z a:3\n")
}

func FuzzCompressed(f *testing.F) { fuzzLogs(f, gzipped(cleanCSV), zstded(cleanJSON)) }

func FuzzParquet(f *testing.F) {
	fuzzLogs(f, fixture("codecs.parquet"), fixture("pages-v2.parquet"), fixture("types.parquet"), fixture("int96.parquet"))
}

func BenchmarkMillionJSONLines(b *testing.B) {
	var log bytes.Buffer
	for i := range 1_000_000 {
		fmt.Fprintf(&log, `{"episode":%d,"action":"action-%033d","output":"output-%033d"}`+"\n", i/30, i%9, i%23)
	}
	for b.Loop() {
		if err := failure(bytes.NewReader(log.Bytes())); err != "EOF" {
			b.Fatal(err)
		}
	}
}
