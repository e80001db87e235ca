package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/logfile"
)

// Words that break pages and diagrams.
const hold, tap, lamp, lit = `</script><C-v>`, `"`, `<img/src=x>:`, `<!--&amp;\N`

// latches is a log of some latches that take turns: hold sets one, tap clears it, and a look lights its
// lamp if it is set. At a faulty row, a look shows the opposite. It also returns each row's latch before it.
func latches(rows, episodes int, faulty func(row int) bool) (log [][]string, set []bool) {
	const longest = 40 // rounds, after which several latches start anew
	rng, latch := rand.New(rand.NewPCG(1, 0)), map[string]bool{}
	log = [][]string{{"episode", "time", "action", lamp}}
	for row := range rows {
		episode, action, wrong := "only", []string{hold, tap, "look"}[rng.IntN(3)], faulty(row)
		if episodes > 1 {
			episode = fmt.Sprint(row/episodes/longest, "-", row%episodes)
		}
		if wrong {
			action = "look"
		}
		shows := map[bool]string{false: "dark", true: lit}[action == "look" && latch[episode] != wrong]
		log, set = append(log, []string{episode, fmt.Sprint(row / episodes), action, shows}), append(set, latch[episode])
		latch[episode] = action == hold || latch[episode] && action != tap
	}
	return log, set
}

func never(int) bool { return false }

func asCSV(log [][]string) string {
	var text strings.Builder
	csv.NewWriter(&text).WriteAll(log)
	return text.String()
}

func latchModel(t testing.TB) *piaget.Model {
	log, _ := latches(1200, 3, never)
	return learn(t, asCSV(log), logfile.Options{})
}

func example(name string) string { return string(must(os.ReadFile("../examples/" + name))) }

var boiler *piaget.Model

func boilerModel(t testing.TB) *piaget.Model {
	if boiler == nil {
		boiler = learn(t, example("boiler.csv"), logfile.Options{})
	}
	return boiler
}

func open(model *piaget.Model, text string) *logfile.Reader {
	return must(logfile.OpenAs(strings.NewReader(text), "/home/me/today.csv", model.Layout()))
}

func audit(t testing.TB, a *Audit, text string) *Audit {
	if err := a.Read(open(a.model, text), "today.csv"); err != nil {
		t.Fatal(err)
	}
	return a
}

func checkAll(model *piaget.Model, text string) (incidents []piaget.Incident) {
	log, checker := open(model, text), must(model.Checker(piaget.CheckOptions{}))
	for step, err := log.Read(); err != io.EOF; step, err = log.Read() {
		incidents = append(incidents, must(checker.Check(must(step, err)))...)
	}
	return append(incidents, checker.End()...)
}

func TestAnAuditKeepsTheLargestIncidentsWithTheirOwnRows(t *testing.T) {
	model := latchModel(t)
	log, _ := latches(45_000, 3, func(row int) bool { return row%37 == 0 || row > 44_900 })
	a, all := audit(t, NewAudit(model, piaget.CheckOptions{}), asCSV(log)), checkAll(model, asCSV(log))
	if a.Rows() != 45_000 || a.Incidents() != len(all) || len(all) <= mostListed || len(a.kept) != mostListed {
		t.Fatalf("%d rows and %d incidents of %d, with %d kept", a.Rows(), a.Incidents(), len(all), len(a.kept))
	}
	for _, incident := range all {
		if f := incident.Findings[0]; !a.timeline.lanes[a.columnAt[f.Column]].buckets[(f.Line-2)/a.timeline.width].faulty {
			t.Errorf("it has no mark: %v", incident)
		}
		at := slices.IndexFunc(a.kept[:mostKept], func(r *record) bool { return r.FirstLine == incident.FirstLine })
		if at < 0 {
			if len(incident.Findings) > a.kept[mostKept-1].size {
				t.Errorf("left out, though large: %v", incident)
			}
			continue
		}
		r, length := a.kept[at], (incident.LastLine-incident.FirstLine)/3+1
		if r.first.number != incident.FirstLine-2 || r.last.number != incident.LastLine-2 || r.length() != length || r.last.time.String() != log[r.LastLine-1][1] {
			t.Errorf("%v is placed from %v to %v", incident, r.first, r.last)
		}
		s, marked := a.tell(at+1, r), 0
		for _, row := range s.Rows {
			want := log[int(numeric.Parse(row.Cells[0].Text))-1]
			if want[0] != incident.Episode || row.Cells[1].Text != want[1] || row.Cells[2].Text != want[2] || row.Cells[3].Text != want[3] {
				t.Errorf("%v shows %v for %q", incident, row, want)
			}
			if row.Cells[3].Wrong && row.Cells[0].Text == fmt.Sprint(incident.Findings[0].Line) {
				marked++
			}
		}
		if marked != 1 {
			t.Errorf("%v: its culprit is marked %d times", incident, marked)
		}
	}
	if page := must(a.Page("m").HTML()); !bytes.Contains(page, fmt.Appendf(nil, "Left out: %d more incidents", len(all)-mostListed)) {
		t.Error("the page does not say what it left out")
	}
}

func TestTheTimelineHasTheTrueHiddenState(t *testing.T) {
	log, set := latches(600, 3, never)
	a := audit(t, NewAudit(latchModel(t), piaget.CheckOptions{}), asCSV(log))
	inferred := map[bool][]string{}
	for i, row := range a.recent.ring {
		inferred[set[i]] = lists.Including(inferred[set[i]], row.cells()[2])
	}
	if len(inferred[true]) != 1 || len(inferred[false]) != 1 || inferred[true][0] == inferred[false][0] || a.Incidents() > 0 {
		t.Errorf("the latch was taken for %v, with %d incidents", inferred, a.Incidents())
	}
}

func TestTheStartOfAnIncidentOutlastsTheRecentRows(t *testing.T) {
	log, _ := latches(3000, 1, never)
	for _, row := range log[500:] {
		row[3] = "melted"
	}
	a := NewAudit(latchModel(t), piaget.CheckOptions{})
	a.recent.size = 512
	r := audit(t, a, asCSV(log)).kept[0]
	if r.FirstLine != 501 || r.length() != 2501 || len(r.rows) != rowsBefore+rowsFrom || r.rows[rowsBefore].line != 501 {
		t.Errorf("line %d starts %d rows, of which %d are kept", r.FirstLine, r.length(), len(r.rows))
	}
}

func TestAnEpisodeThatEndsTooSoonIsPlacedWithOrWithoutItsRows(t *testing.T) {
	sessions := func(from, to int) (text string) {
		for i := from; i < to; i++ {
			text += fmt.Sprintf("%d,open\n%[1]d,read\n%[1]d,close\n", i)
		}
		return text
	}
	model := learn(t, "session,event\n"+sessions(0, 300), logfile.Options{})
	for size, rows := range map[int]int{512: 0, 4096: 2} {
		a := NewAudit(model, piaget.CheckOptions{})
		a.recent.size = size
		audit(t, a, "session,event\n"+sessions(0, 100)+"cut,open\ncut,read\n"+sessions(100, 350))
		page := must(a.Page("m").HTML())
		if r := a.kept[0]; r.first.number != 301 || r.last.number != 301 || len(r.rows) != rows || bytes.Contains(page, []byte("not kept")) != (rows == 0) {
			t.Errorf("with room for %d: rows %d to %d, of which %d are kept", size, r.first.number, r.last.number, len(r.rows))
		}
	}
}

func TestOnlyTheWrongStepOfATraceIsMarked(t *testing.T) {
	traces := "300 3\n" + strings.Repeat("1 4 a b a c\n", 300)
	a := audit(t, NewAudit(learn(t, traces, logfile.Options{}), piaget.CheckOptions{}), "1 4\n1 4 a x a c\n")
	var marked []string
	for _, row := range a.tell(1, a.kept[0]).Rows {
		for _, cell := range row.Cells {
			if cell.Wrong {
				marked = append(marked, cell.Text)
			}
		}
	}
	if r := a.kept[0]; !slices.Equal(marked, []string{"x"}) || r.first.number != 1 || r.last.number != 1 {
		t.Errorf("%q are marked, in rows %d to %d of %v", marked, r.first.number, r.last.number, r.Incident)
	}
}

func TestAPageSaysThatTheCheckStopped(t *testing.T) {
	log, _ := latches(100, 1, func(row int) bool { return row == 99 })
	a := NewAudit(latchModel(t), piaget.CheckOptions{})
	err := a.Read(open(a.model, asCSV(log)+"only,100,look,dark,and,more\nonly,101,look,dark\n"), "today.csv")
	page := string(must(a.Page("m").HTML()))
	if err == nil || !strings.Contains(page, "<h1>1 incident in today.csv, before the check stopped") || !strings.Contains(page, "error: today.csv:102: ") {
		t.Errorf("error %v, and the page %.300s", err, page[strings.Index(page, "<h1>"):])
	}
}

func TestAPageDoesNotGrowWithItsLog(t *testing.T) {
	model := latchModel(t)
	size := func(rows int) int {
		log, _ := latches(rows, 1, func(row int) bool { return row%20 == 0 })
		return len(must(audit(t, NewAudit(model, piaget.CheckOptions{}), asCSV(log)).Page("m").HTML()))
	}
	if short, long := size(2*mostBuckets), size(8*mostBuckets); long > short+short/10 {
		t.Errorf("%d bytes grew to %d", short, long)
	}
}

func BenchmarkPageOfAMillionRows(b *testing.B) {
	log, _ := latches(1_000_000, 3, func(row int) bool { return row%1000 == 0 })
	model, text := latchModel(b), asCSV(log)
	for b.Loop() {
		b.ReportMetric(float64(len(must(audit(b, NewAudit(model, piaget.CheckOptions{}), text).Page("m").HTML()))), "bytes")
	}
}

func TestAnEpisodeThatAPeriodCutsHasNotEndedTooSoon(t *testing.T) {
	text := "session,time,event\n"
	for i := range 300 {
		text += fmt.Sprintf("%d,%d,open\n%[1]d,%[3]d,read\n%[1]d,%[4]d,close\n", i, 3*i, 3*i+1, 3*i+2)
	}
	model, options := learn(t, text, logfile.Options{}), logfile.Options{Period: must(logfile.ParsePeriod("4", "31"))}
	a := NewAudit(model, piaget.CheckOptions{})
	if err := a.Read(must(options.JoinAs([]logfile.File{{Name: "log", Reader: strings.NewReader(text)}}, model.Layout())), "log"); err != nil || a.Incidents() > 0 || a.Rows() != 28 {
		t.Errorf("%d incidents in %d rows, with error %v", a.Incidents(), a.Rows(), err)
	}
	if cut := checkAll(model, text[:strings.Index(text, "10,32,")]); len(cut) != 1 {
		t.Errorf("a log that ends there has %v", cut)
	}
}

func TestTheBandHoldsEveryValueThatHasNoFinding(t *testing.T) {
	a := audit(t, NewAudit(boilerModel(t), piaget.CheckOptions{}), example("boiler-today.csv"))
	for _, l := range a.timeline.lanes {
		for i, b := range l.buckets {
			spike := l.name == "pressure" && a.timeline.places[i].line == 300
			if inside := b.allowed.holds(b.values.low); l.measured && !inside && !b.faulty || spike && (inside || !b.faulty) {
				t.Errorf("%s at line %d is %+v", l.name, a.timeline.places[i].line, b)
			}
		}
	}
}

func TestAnAcceptedIncidentLeavesNoMark(t *testing.T) {
	text := example("boiler-today.csv")
	model := must(boilerModel(t).Accepting(must(piaget.IncidentAt(checkAll(boilerModel(t), text), 300))))
	a := audit(t, NewAudit(model, piaget.CheckOptions{}), text)
	if a.Incidents() != 3 || a.Withheld() != 1 || len(a.open) > 0 || a.timeline.lanes[a.columnAt["pressure"]].buckets[298].faulty {
		t.Errorf("%d incidents, with %d withheld and %d open", a.Incidents(), a.Withheld(), len(a.open))
	}
}
