package logfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// lateLog has a column x that holds a placeholder for so many rows, and then 5,000 cells.
func lateLog(placeholder string, rows int, cell func(i int) string) string {
	return generate("lamp,x", rows+5000, func(i int) any {
		if i < rows {
			return "on," + placeholder
		}
		return "on," + cell(i-rows)
	})
}

func cycle(cells ...string) func(int) string {
	return func(i int) string { return cells[i%len(cells)] }
}

func readings(i int) string { return fmt.Sprintf("%d.50", i) }

func ids(i int) string { return fmt.Sprint("id", i) }

// ending returns the last three cells of x, and the layout that the steps leave a learner with.
func ending(t *testing.T, r *Reader) (string, experience.Layout) {
	t.Helper()
	layout := r.Layout()
	var cells []string
	for _, step := range must(readAll(r)) {
		if step.Revised != nil {
			layout = *step.Revised
		}
		cells = append(cells, step.Outputs[1])
	}
	return strings.Join(cells[len(cells)-3:], " "), layout
}

func TestAColumnThatBeginsLateIsJudgedByWhatItThenHolds(t *testing.T) {
	for _, c := range []struct {
		cell         func(int) string
		want         string
		numbers, ids bool
	}{
		{readings, "4997.5 4998.5 4999.5", true, false},
		{cycle("1", "1.00", "0"), "0 1 1", true, false},
		{cycle(`"12,07"`, `"3,5"`), "3.5 12.07 3.5", true, false},
		{cycle("1", "1.00", "low"), "low 1 1.00", false, false},
		{ids, "id4997 id4998 id4999", false, true},
	} {
		for _, placeholder := range []string{"", "NA", "offline"} {
			readers := map[string]*Reader{"past the survey": open(t, lateLog(placeholder, table.HeadRows+50, c.cell), Options{})}
			readers["seen before"] = open(t, lateLog(placeholder, table.HeadRows+50, c.cell), Options{SeenBefore: true})
			readers["at its end"] = open(t, lateLog(placeholder, table.HeadRows-5, c.cell), Options{})
			later := must(OpenAs(strings.NewReader(lateLog(placeholder, 3, c.cell)), "log.csv", experience.Layout{Outputs: []string{"lamp", "x"}}))
			later.SurveyLate(func(string) []string { return strings.Fields(placeholder) })
			readers["in a later log"] = later
			for when, r := range readers {
				got, layout := ending(t, r)
				if got != c.want || slices.Contains(layout.Numbers, "x") != c.numbers || slices.Contains(layout.Ids, "x") != c.ids {
					t.Errorf("after %q, %s: got %q, want %q, under %+v", placeholder, when, got, c.want, layout)
				}
			}
		}
	}
}

func TestALateColumnIsLeftAloneIfItsKindIsSettled(t *testing.T) {
	layout := experience.Layout{Outputs: []string{"lamp", "x"}}
	later := func(layout experience.Layout, options Options, symbols ...string) *Reader {
		r := must(OpenAs(strings.NewReader(lateLog("", 3, readings)), "log.csv", layout))
		must(0, r.Check(options))
		r.SurveyLate(func(string) []string { return symbols })
		return r
	}
	discrete := Options{Discrete: []string{"x"}}
	for why, r := range map[string]*Reader{
		"it has held two words": later(layout, Options{}, "low", "high"),
		"it is discrete":        open(t, lateLog("", table.HeadRows, readings), discrete),
		"it was discrete":       later(open(t, "lamp,x\non,\n", discrete).Layout(), Options{}),
		"it is discrete now":    later(layout, discrete),
		"it is not learned":     must(OpenAs(strings.NewReader(lateLog("", 3, readings)), "log.csv", layout)),
	} {
		if got, _ := ending(t, r); got != "4997.50 4998.50 4999.50" {
			t.Errorf("%s: got %q", why, got)
		}
	}
	if got, _ := ending(t, open(t, lateLog("", table.HeadRows, ids), Options{Outputs: layout.Outputs})); got != "id4997 id4998 id4999" {
		t.Errorf("a column that an option names ends in %q", got)
	}
	layout.SetAside = []string{"x"}
	if got, _ := ending(t, later(layout, Options{})); got != "  " {
		t.Errorf("a column that was set aside ends in %q", got)
	}
}

func TestNAStaysASymbolOnceItHasBeenLearnedAsOne(t *testing.T) {
	log := lateLog("NA", table.HeadRows, cycle("1.0", "NA"))
	learned, layout := ending(t, open(t, log, Options{}))
	r := must(OpenAs(strings.NewReader(log), "log.csv", layout))
	r.Expect(func(string) []string { return []string{"NA", "1"} })
	if predicted, _ := ending(t, r); learned != "NA 1 NA" || predicted != learned {
		t.Errorf("it is learned as %q, and predicted as %q", learned, predicted)
	}
}

func TestAnErrorAheadOfALateColumnWaitsForItsRow(t *testing.T) {
	steps, err := readAll(open(t, lateLog("", table.HeadRows, readings)+"on\n", Options{}))
	if len(steps) != table.HeadRows+5000 || err == nil {
		t.Errorf("got %d steps, and the error %v", len(steps), err)
	}
}
