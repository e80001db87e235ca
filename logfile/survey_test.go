package logfile

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/piaget/piaget/logfile/internal/table"
)

// generate returns a log with so many rows.
func generate(header string, rows int, row func(i int) any) string {
	var log strings.Builder
	fmt.Fprintln(&log, header)
	for i := range rows {
		fmt.Fprintln(&log, row(i))
	}
	return log.String()
}

func TestWhatIsSetAsideOrTakenForIds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	counter := func(i int) any { return i + 1 }
	ids := func(int) any { return fmt.Sprintf("id-%x", random.Uint64()) }
	measurement := func(int) any { return fmt.Sprintf("%.2f", random.Float64()) }
	symbols := func(n int) func(int) any { return func(int) any { return fmt.Sprint("s", random.IntN(n)) } }
	for _, test := range []struct {
		column string
		rows   int
		cell   func(i int) any
		why    string // empty if the column is kept
	}{
		{"n", 100, counter, "a row counter"},
		{"request", 100, ids, "ids or free text (100 different values in 100 cells)"},
		{"request", 20_000, func(i int) any { return fmt.Sprint("r", i/4) }, "ids or free text"},
		{"request", 20, ids, "ids or free text"},
		{"request", 50, func(int) any { return random.Int64() }, "ids or a running total"},
		{"comment", 600, func(i int) any { return map[bool]any{true: ids(i), false: ""}[i%9 == 0] }, "ids or free text (67 different"},
		{"nanos", 500, func(int) any { return random.Int64() }, "ids or a running total"},
		{"action", 5000, ids, "ids or free text"},

		{"n", 17, counter, ""},
		{"request", 17, ids, ""},
		{"action", 30, ids, ""},
		{"Event Type", 30, ids, ""},
		{"level", 25, measurement, ""},
		{"level", 50, func(i int) any { return float64(i) / 8 }, ""},
		{"level", 17, measurement, ""},
		{"level", 1000, measurement, ""},
		{"pascals", 1000, func(int) any { return 60_000 + random.IntN(90_000) }, ""},
		{"bytes", 1000, func(i int) any { return 200_000 + random.IntN(100_000) + i%6/5*3_000_000 }, ""},
		{"level", 1000, func(i int) any { return float64(i%5) / 4 }, ""},
		{"state", 1000, func(int) any { return random.IntN(500) }, ""},
		{"command", 100, symbols(400), ""},
		{"command", 20_000, symbols(3000), ""},
		{"action", 300, counter, ""},
		{"spare", 100, func(int) any { return "" }, ""},
	} {
		log := generate("lamp,"+test.column, test.rows, func(i int) any { return fmt.Sprint("on,", test.cell(i)) })
		got := open(t, log, Options{}).Columns()[1]
		if (got.Role == SetAside) != (test.why == rowCounter) || got.Ids != strings.HasPrefix(test.why, "ids") || !strings.HasPrefix(got.Why, test.why) {
			t.Errorf("%d rows: got %+v, want the reason %q", test.rows, got, test.why)
		}
		if byGlob := open(t, log, Options{Outputs: []string{"*"}}).Columns()[1]; byGlob != got {
			t.Errorf("%d rows, matched by a glob: got %+v, want %+v", test.rows, byGlob, got)
		}
		if named := open(t, log, Options{Outputs: []string{test.column}}).Columns()[1]; named.Role != Output {
			t.Errorf("%d rows, named exactly: got %+v", test.rows, named)
		}
	}
}

func TestAShortLogKeepsItsOnlyOutput(t *testing.T) {
	if got := roles(open(t, generate("what", 30, func(i int) any { return fmt.Sprint("e", i) }), Options{})); got != "what=output" {
		t.Error(got)
	}
}

func TestRowsPastTheSurveyAreRead(t *testing.T) {
	r := open(t, generate("bit", 2*table.HeadRows, func(i int) any { return fmt.Sprint(i%2, ".0") }), Options{})
	steps, err := readAll(r)
	if err != nil || len(steps) != 2*table.HeadRows {
		t.Fatalf("%d steps, error %v", len(steps), err)
	}
	for i, step := range steps {
		if step.Line != i+2 || step.Outputs[0] != fmt.Sprint(i%2) {
			t.Fatalf("step %d is %+v", i, step)
		}
	}
}

func TestLookalikeSymbolsAreNoted(t *testing.T) {
	for _, other := range []string{"On", "on.", "ｏｎ"} {
		wantNotes(t, open(t, "action,lamp\na,on\na,"+other+"\n", Options{}), `log.csv:3: "on" and "`+other+`" in column "lamp"`)
	}
}
