package logfile

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/piaget/piaget/experience"
)

// A shopLine is one message of an order's life, with what a reader should find in it.
type shopLine struct {
	at                    time.Time
	message, event, order string
}

// shopLines interleaves orders, whose ids stand after different words. No two seeds share a user.
func shopLines(seed uint64, orders int) (lines []shopLine) {
	rng := rand.New(rand.NewPCG(seed, 0))
	life := []string{"order %s placed by %s", "payment of %[3]d.50 received for %[1]s", "order %[1]s packed", "order %[1]s shipped", "order %[1]s delivered", "order %[1]s closed"}
	events := []string{"order <*> placed by <*>", "payment of <*> received for <*>", "order <*> packed", "order <*> shipped", "order <*> delivered", "order <*> closed"}
	at, ages, open := time.Date(2024, 3, 14, 9, 0, 0, 0, time.UTC), map[string]int{}, []string{}
	for len(ages) < orders || len(open) > 0 {
		if len(ages) < orders && len(open) < 4 {
			open = append(open, fmt.Sprint(10_000*int(seed)+len(ages)))
			ages[open[len(open)-1]] = 0
		}
		i := rng.IntN(len(open))
		order, user := open[i], fmt.Sprintf("%c%cn%c", 'g'+seed, 'a'+rng.IntN(26), 'a'+rng.IntN(26))
		at = at.Add(time.Duration(1+rng.IntN(5)) * time.Second)
		message, _, _ := strings.Cut(fmt.Sprintf(life[ages[order]], order, user, rng.IntN(900)), "%!")
		lines = append(lines, shopLine{at, message, events[ages[order]], order})
		ages[order]++
		if ages[order] == len(life) {
			open = slices.Delete(open, i, i+1)
		}
	}
	return lines
}

// A logger has a header, in which %s is the time in a layout, and %d a number that means nothing.
type logger struct{ layout, format, firstTime string }

var loggers = map[string]logger{
	"log4j":     {"2006-01-02 15:04:05,000", "%s INFO  [pool-1 thread-%d] com.shop.Orders - %s", "2024-03-14T09:00"},
	"python":    {"2006-01-02 15:04:05,000", "%s - shop - INFO - %[3]s", "2024-03-14T09:00"},
	"syslog":    {"Jan _2 15:04:05", "%s till shopd[%d]: %s", "Mar 14 09:00"},
	"apache":    {"Mon Jan 02 15:04:05.000000 2006", "[%s] [shop:notice] [pid %d] %s", "2024-03-14T09:00"},
	"glog":      {"0102 15:04:05.000000", "I%s    %d orders.go:12] %s", "Mar 14 09:00"},
	"bars":      {"20060102-15:04:05", "%s|Orders|%d|%s", "2024-03-14T09:00"},
	"tabs":      {time.RFC3339, "%s\tinfo\tshop/orders.go:%d\t%s", "2024-03-14T09:00"},
	"levelled":  {"02/01/2006 03:04:05 PM", "INFO [%s] %[3]s", "2024-03-14T09:00"},
	"coloured":  {"15:04:05", "\x1b[2m%s\x1b[0m \x1b[32mINF\x1b[0m %[3]s\r", "09:00"},
	"logfmt":    {time.RFC3339, `time="%s" level=info msg="%[3]s" worker=%[2]d`, "2024-03-14T09:00"},
	"timeless":  {"", "%sINFO %[3]s", ""},
	"redis":     {"02 Jan 2006 15:04:05.000", "%[2]d:M %[1]s * %[3]s", "2024-03-14T09:00"},
	"bracketed": {"2006-01-02T15:04:05,000", "[%s][INFO ][o.e.n.Node    ] [node-%d] %s", "2024-03-14T09:00"},
}

func (l logger) write(lines []shopLine) string {
	var text strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&text, l.format+"\n", line.at.Format(l.layout), 100+i*i%7, line.message)
	}
	return text.String()
}

func wantShopLines(t *testing.T, r *Reader, want []shopLine) {
	t.Helper()
	steps, err := readAll(r)
	if err != nil || len(steps) != len(want) {
		t.Fatalf("got %d steps of %d, and %v", len(steps), len(want), err)
	}
	for i, step := range steps {
		if step.Outputs[0] != want[i].event || step.Episode != want[i].order || step.Line != i+1 {
			t.Fatalf("line %d is %q in episode %q, want %+v", step.Line, step.Outputs[0], step.Episode, want[i])
		}
		if apart := want[i].at.Sub(want[0].at).Seconds(); r.Layout().Time != "" && step.Time.Since(steps[0].Time) != apart {
			t.Fatalf("line %d is at %v, want %v s after %v", step.Line, step.Time, apart, steps[0].Time)
		}
	}
}

func TestEveryLoggerGivesTheSameEventsAndEpisodes(t *testing.T) {
	first, later := shopLines(1, 30), shopLines(2, 3)
	for name, l := range loggers {
		t.Run(name, func(t *testing.T) {
			r := open(t, l.write(first), Options{})
			wantShopLines(t, r, first)
			r = must(OpenAs(strings.NewReader(l.write(later)), "later", r.Layout()))
			wantShopLines(t, r, later)
			if cells := r.RowCells(nil); !strings.HasPrefix(cells[0], strings.TrimSuffix(l.firstTime, "0")) {
				t.Errorf("the time is %q, want about %q", cells[0], l.firstTime)
			}
		})
	}
}

// lastRow reads a text log, with all its values, and returns the last row's cells that are filled.
func lastRow(t *testing.T, log string, outputs ...string) string {
	t.Helper()
	r := open(t, log, Options{Outputs: outputs})
	must(readAll(r))
	var filled []string
	for i, text := range r.RowCells(nil) {
		if text != "" {
			filled = append(filled, r.Columns()[i].Name+"="+text)
		}
	}
	return strings.Join(filled, " ")
}

func TestVariablePartsBecomeColumns(t *testing.T) {
	for _, c := range []struct{ line, outputs, want string }{
		{"Mar  4 09:00:01 gate sshd[77]: Accepted key from 10.0.0.1 port 22", "event pid address port",
			"time=Mar 04 09:00:01 event=Accepted key from <*> port <*> address=10.0.0.1 pid=77 port=22"},
		{`ts=2024-03-04T09:00:01Z level=warn msg="slow call" action=get path="/a b"`, "event level action_value path",
			"time=2024-03-04T09:00:01Z event=slow call action_value=get level=warn path=/a b"},
		{"at=info method=GET status=200", "event method status", "event=at= method= status= method=GET status=200"},
		{`10.0.0.1 - - [04/Mar/2024:09:00:01 +0100] "GET /a?b=c,d HTTP/1.1" 200 12 "-" "curl (x, y)"`, "event field path status",
			`time=2024-03-04T09:00:01+01:00 event="GET <*> <*>" <*> <*> "<*>" "<*>" field=10.0.0.1 path=/a?b=c,d status=200`},
		{"09:00:01 INFO user.login user=kim try=2", "event user", "time=09:00:01 event=user.login user=kim"},
		{"09:00:01 INFO open: file 7\n09:00:01 INFO close: file 7", "event", "time=09:00:01 event=close: file <*>"},
		{"1709542801.5 copied blk_-16 to /tmp/x", "event blk path", "time=2024-03-04T09:00:01.5Z event=copied <*> to <*> blk=blk_-16 path=/tmp/x"},
	} {
		if got := lastRow(t, strings.Repeat(c.line+"\n", 3), strings.Fields(c.outputs)...); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestAStackTraceBelongsToItsEntry(t *testing.T) {
	const entry = "2024-03-04 09:00:0%d ERROR job-%[1]d failed\njava.io.IOException: no disk\n\tat a.B.c(B.java:1%[1]d)\n\t... 3 more\n"
	r := open(t, fmt.Sprintf(entry, 1)+fmt.Sprintf(entry, 2), Options{EpisodePattern: `job-(\d+)`})
	var got []string
	for _, step := range must(readAll(r)) {
		got = append(got, fmt.Sprint(step.Line, " ", step.Episode, " ", step.Time, " ", step.Outputs[0]))
	}
	want := []string{"1 1 2024-03-04T09:00:01 <*> failed", "2 1 2024-03-04T09:00:01 java.io.IOException: no disk",
		"5 2 2024-03-04T09:00:02 <*> failed", "6 2 2024-03-04T09:00:02 java.io.IOException: no disk"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheUserChoosesATextLogsEpisodes(t *testing.T) {
	log := loggers["syslog"].write(shopLines(1, 30))
	for want, options := range map[string]Options{"pid": {Episode: "pid"}, "": {Ignore: []string{"order"}}, "episode": {EpisodePattern: `\d{5}`}} {
		if got := open(t, log, options).Layout().Episode; got != want {
			t.Errorf("%+v: the episodes go by %q, want %q", options, got, want)
		}
	}
	for want, options := range map[string]Options{
		"matches no column":        {Episode: "cart"},
		"matches none of":          {EpisodePattern: "cart-[0-9]+"},
		"is no regular expression": {EpisodePattern: "order ("},
	} {
		if _, err := Open(strings.NewReader(log), "log", options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", options, err, want)
		}
	}
}

func TestALiveTextLogIsNotReadAhead(t *testing.T) {
	layout := open(t, loggers["log4j"].write(shopLines(1, 30)), Options{}).Layout()
	const line = "2024-03-15 09:00:00,000 WARN  [pool-1 thread-1] com.shop.Orders - order 20001 placed by kim on credit"
	waits := readerFunc(func([]byte) (int, error) {
		t.Error("it waits for a second line")
		return 0, io.EOF
	})
	r := must(OpenAs(Until(context.Background(), io.MultiReader(strings.NewReader(line+"\n"), waits)), "log", layout))
	if step := must(r.Read()); step.Outputs[0] != "order <*> placed by kim on credit" || step.Text != line || step.Episode != "20001" {
		t.Errorf("got %+v", step)
	}
}

func TestAFilesLateMessagesGetTemplates(t *testing.T) {
	path, lines := filepath.Join(t.TempDir(), "log"), shopLines(1, 20)
	must(0, os.WriteFile(path, []byte(strings.Repeat("09:00:00 INFO all is well\n", 60_000)+logger{time.TimeOnly, "%s INFO %[3]s", ""}.write(lines)), 0o666))
	file := must(os.Open(path))
	defer file.Close()
	if step := must(readAll(must(Open(file, "log", Options{}))))[60_000]; step.Outputs[0] != lines[0].event {
		t.Errorf("got %+v", step)
	}
}

func TestTablesAreNotTakenForText(t *testing.T) {
	rows := func(row string) string { return strings.Repeat(row+"\n", 12) }
	for _, log := range []string{
		"time,level,message\n" + rows("2024-03-04 09:00:01,INFO,the door is open"),
		"when,what\n" + rows("2024-03-04 09:00:01,the door is open, or so it seems"),
		"when;what\n" + rows(`2024-03-04 09:00:01;"the door is open`),
		"Plant export\n\nwhen\twhat\n" + rows("2024-03-04 09:00:01\tthe door is open"),
		"id,note\n" + rows("1,opened at 09:00:01 by the guard"),
		"date clock door lamp\n" + rows("2024-03-04 09:00:01 open on"),
		rows("2024-03-04 09:00:01,open,1.5"),
		rows("2024-03-04 09:00:01 20.5 1"),
		"#Date: 2024-03-04 09:00:00\n#Fields: date time method\n" + rows("2024-03-04 09:00:01 GET"),
		"event\n" + rows("the door is open"),
		"level,message\n" + rows("INFO,the door is open"),
		rows("open read error close\nopen error close"),
	} {
		r, err := Open(strings.NewReader(log), "log", Options{})
		if err == nil && r.Layout().Notation.Text != nil {
			t.Errorf("%.70q is read as text", log)
		}
	}
	r := open(t, rows("2024-03-04 09:00:01,open,1.5"), Options{Text: true})
	if r.Layout().Outputs[0] != experience.Event {
		t.Errorf("with Text, got %+v", r.Layout())
	}
}

func FuzzTextLogs(f *testing.F) {
	lines := shopLines(1, 2)
	fuzzLogs(f, loggers["log4j"].write(lines), loggers["logfmt"].write(lines), loggers["syslog"].write(lines)+"\tat <*> \"<#>\n", loggers["apache"].write(lines))
}

func BenchmarkMillionTextLines(b *testing.B) {
	const lines = 1_000_000
	path := filepath.Join(b.TempDir(), "log")
	must(0, os.WriteFile(path, []byte(loggers["log4j"].write(shopLines(1, lines/6))), 0o666))
	file := must(os.Open(path))
	defer file.Close()
	for b.Loop() {
		must(file.Seek(0, io.SeekStart))
		r := must(Open(file, "log", Options{}))
		for _, err := r.Read(); err != io.EOF; _, err = r.Read() {
			must(0, err)
		}
	}
	b.ReportMetric(float64(lines*b.N)/b.Elapsed().Seconds(), "lines/s")
}
