package world

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
)

var robot = Spec{
	Effectors: []Effector{{Name: "move", Values: []string{"to", "away"}}, {Name: "speed", Values: []string{"slow", "brisk", "fast"}}},
	Sensors:   []Sensor{{Name: "distance", Number: true}, {Name: "seen"}},
}

func TestLayout(t *testing.T) {
	want := experience.Layout{
		Inputs:  []string{"move", "speed"},
		Outputs: []string{"distance", "seen"},
		Episode: "episode",
		Numbers: []string{"distance"},
	}
	if got := robot.Layout(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}

	withGoal := robot
	withGoal.Reward, withGoal.Terminates = true, true
	want.Outputs = []string{"distance", "seen", "reward", "terminated"}
	want.Numbers = []string{"distance", "reward"}
	if got := withGoal.Layout(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestIndices(t *testing.T) {
	if got, err := robot.Indices([]string{"away", "fast"}); err != nil || !slices.Equal(got, []int{1, 2}) {
		t.Errorf("got %v, %v; want [1 2]", got, err)
	}
	const want = `unknown speed "warp"; use one of: slow, brisk, fast`
	if _, err := robot.Indices([]string{"to", "warp"}); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestRandomActionIsUniform(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	counts := map[[2]string]int{}
	for range 6000 {
		counts[[2]string(robot.RandomAction(rng))]++
	}
	for action, n := range counts {
		if n < 900 || n > 1100 {
			t.Errorf("%v was drawn %d times, want about 1000", action, n)
		}
	}
}
