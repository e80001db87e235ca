package logfile

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/piaget/piaget/logfile/internal/table"
)

// pairUp makes one row of every two, with a column that the file does not have.
func pairUp(_ *table.Log, source table.Source) (table.Source, error) {
	header := source.Header()
	header.Names = []string{header.Names[header.Time], "key", "lamp"}
	header.Time = 0
	return table.New(header, func() (table.Row, error) {
		first, err := source.Next()
		if err != nil {
			return first, err
		}
		first = first.Clone()
		second, err := source.Next()
		if err == nil {
			first.Cells = []string{first.Cells[1], first.Cells[0], second.Cells[0]}
		}
		return first, err
	}), nil
}

func TestRolesAndPaceAreThoseOfTheLastStage(t *testing.T) {
	log := generate("value,at", 40, func(i int) any { return fmt.Sprintf("v%d,%s", i%2, minute(i/2).Format(time.DateTime)) })
	options := Options{Inputs: []string{"key"}}
	r := must(options.newReader(must(openInput(&table.Log{Name: "log"}, strings.NewReader(log), append(options.stages(), pairUp)))))
	steps := must(readAll(r))
	if got := roles(r); got != "at=time, key=input, lamp=output" || r.Layout().Period != 60 || len(steps) != 20 {
		t.Fatalf("roles %s, period %v, %d steps", got, r.Layout().Period, len(steps))
	}
	if last := steps[19]; last.Time.String() != "2026-03-01T00:19:00" || last.Line != 40 || last.Inputs[0] != "v0" || last.Outputs[0] != "v1" {
		t.Errorf("the last step is %+v", last)
	}
	wantNotes(t, r)
}
