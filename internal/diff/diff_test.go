package diff_test

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/internal/diff"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/internal/model"
)

// compared also holds the comparison on one core to that on several.
func compared(t *testing.T, before, after *model.Model) diff.Comparison {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var comparisons []diff.Comparison
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		c, err := diff.Compare(before, after)
		if err != nil {
			t.Fatal(err)
		}
		comparisons = append(comparisons, c)
	}
	if !reflect.DeepEqual(comparisons[0], comparisons[1]) {
		t.Errorf("on one core:\n%s\non four:\n%s", comparisons[0], comparisons[1])
	}
	return comparisons[0]
}

func TestADoorThatRelocksIsShownByTwoPushes(t *testing.T) {
	before := learntest.Door(1000, 1, false).Model(t)
	if c := compared(t, before, learntest.Door(1000, 2, false).Model(t)); len(c.Differences) > 0 {
		t.Errorf("the same door differs:\n%s", c)
	}
	c := compared(t, before, learntest.Door(1000, 2, true).Model(t))
	if c.Sequence == nil {
		t.Fatalf("no sequence in\n%s", c)
	}
	var actions []string
	for _, step := range c.Sequence.Steps {
		actions = append(actions, step[0].Values[0])
	}
	if s := c.Sequence; !slices.Equal(actions, []string{"push", "push"}) || s.Before.Value != "open" || s.After.Value != "shut" || !s.Shortest {
		t.Errorf("got\n%s", c)
	}
}

func TestAMovedThresholdIsTheOnlyDifference(t *testing.T) {
	before := learntest.Tank(3000, 1, 40).Model(t)
	if c := compared(t, before, learntest.Tank(3000, 2, 40).Model(t)); len(c.Differences) > 0 {
		t.Errorf("the same tank differs:\n%s", c)
	}
	c := compared(t, before, learntest.Tank(3000, 2, 50).Model(t))
	if d := c.Differences; len(d) != 1 || d[0].Column != "pump" || !strings.HasSuffix(d[0].Before, " 40") || !strings.HasSuffix(d[0].After, " 50") {
		t.Errorf("got\n%s", c)
	}
}
