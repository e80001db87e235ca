package logfile

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/piaget/piaget/logfile/internal/table"
)

// A stall cancels a context when it is read, and then never answers.
type stall struct {
	cancel func()
	over   <-chan struct{}
}

func (s stall) Read([]byte) (int, error) {
	s.cancel()
	<-s.over
	return 0, io.EOF
}

func TestUntilEndsAtTheLastWholeRow(t *testing.T) {
	// The stop comes in the search for the header, in the survey, and after both.
	for _, rows := range []int{3, 2 * 100, 2 * table.HeadRows} {
		for _, partial := range []string{"", "press", "press,o", `press,"o`, "press,\"o\nn"} {
			ctx, cancel := context.WithCancel(t.Context())
			text := "action,lamp\n" + strings.Repeat("press,on\n", rows) + partial
			source := io.MultiReader(strings.NewReader(text), stall{cancel, t.Context().Done()})
			r, err := Open(Until(ctx, source), "log.csv", Options{})
			if err != nil {
				t.Fatalf("%d rows and %q: %v", rows, partial, err)
			}
			if steps, err := readAll(r); len(steps) != rows || err != nil {
				t.Errorf("%d rows and %q: got %d steps and %v", rows, partial, len(steps), err)
			}
		}
	}
}
