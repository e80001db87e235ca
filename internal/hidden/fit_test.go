package hidden

import (
	"context"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

func TestFindsTheElementsOfDeterministicSystems(t *testing.T) {
	for _, test := range []struct {
		name string
		system
		want []int
	}{
		{"nothing hidden", system{3, []int{3}, func(_, action int, _ *rand.Rand) (int, []int) { return 0, []int{action} }}, nil},
		{"latch", latch, []int{2}},
		{"latch beside dice", latch.withDice(3, 4), []int{2}},
		{"ring", ring(5, 0), []int{5}},
		{"two latches", twoLatches, []int{2, 2}},
		{"delay of three steps", delay(3), []int{2, 2, 2}},
	} {
		theory := test.learn(t, 2000)
		if got, wrong := sizes(theory), test.wrong(theory); !slices.Equal(got, test.want) || wrong > 0 {
			t.Errorf("%s: elements of %v values, and %v wrong; want %v, and none", test.name, got, wrong, test.want)
		}
	}
}

func TestNoiseInTheLogAddsNoState(t *testing.T) {
	theory := noisyLatch.learn(t, 2000)
	if got, wrong := sizes(theory), latch.wrong(theory); !slices.Equal(got, []int{2}) || wrong > 0 {
		t.Errorf("elements of %v values, and %v of the true results wrong", got, wrong)
	}
}

func TestTrackerFindsItsPlaceInAnEpisodeUnderWay(t *testing.T) {
	const show, one = 3, 2 // as values
	tracker := NewTracker(latch.learn(t, 2000))
	tracker.Join()
	tracker.Act([]Value{show})
	if f := tracker.Predict(0); f.Probability > 0.7 {
		t.Errorf("a latch never seen is forecast as %+v", f)
	}
	tracker.Deduce([]Value{one})
	tracker.Advance()
	tracker.Act([]Value{show})
	if f := tracker.Predict(0); f.Value != one || f.Probability < 0.95 {
		t.Errorf("a latch just seen to be set is forecast as %+v", f)
	}
}

func TestCancelledSearchKeepsTheTheory(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r := latch.walk(latch.learn(t, 2000), 4000, 3)
	if got := Fit(ctx, r, thorough(r), rand.New(rand.NewPCG(1, 1))); got.Theory != r.Theory {
		t.Errorf("got another theory, with elements of %v values", sizes(got.Theory))
	}
}

func TestSameTheoryOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, s := range map[string]system{"screened outputs": latch.withDice(wide+1, 2), "EM restarts": mood} {
		runtime.GOMAXPROCS(1)
		one := s.learn(t, 1000)
		runtime.GOMAXPROCS(8)
		if eight := s.learn(t, 1000); len(one.Elements) == 0 || !reflect.DeepEqual(one, eight) {
			t.Errorf("%s: the theories differ or are trivial, with elements of %v and %v values", name, sizes(one), sizes(eight))
		}
	}
}
