package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

func TestManyScoresKeepTheGreatestGain(t *testing.T) {
	var scores []piaget.Score
	for i := range 100 {
		scores = append(scores, piaget.Score{Output: fmt.Sprint("junk", i), Steps: 10, Wrong: 5, BaselineWrong: 5})
	}
	scores = append(scores, piaget.Score{Output: "unseen"}, piaget.Score{Output: "lamp", Steps: 10, Wrong: 1, BaselineWrong: 4})
	lines := strings.Split(Scores(scores), "\n")
	for at, want := range map[int]string{2: "lamp 10 1 (10.0%) 4 (40.0%)", 9: "94 others 940 470 (50.0%) 470 (50.0%)"} {
		if got := strings.Join(strings.Fields(lines[at]), " "); got != want {
			t.Errorf("line %d is %q, want %q", at, got, want)
		}
	}
}

func TestColumns(t *testing.T) {
	columns := []logfile.Column{{Name: "id\a", Role: logfile.SetAside, Why: "a row counter"}}
	for i := range 100 {
		columns = append(columns, logfile.Column{Name: fmt.Sprint(i), Role: logfile.Output})
	}
	const want = `Columns
  input      none; if there are actions, name them with --inputs
  output     0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, and 89 more
  episode    none, so each log is one episode
  set aside  "id\a": a row counter
`
	if got := Columns(columns); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
