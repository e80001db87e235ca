package active

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/piaget/piaget/world/mealy"
)

// A system is a machine that a learner is run on.
type system struct {
	mealy.Machine
	actions []string
	state   int
}

func newSystem(t *testing.T, states, actions, outputs int, seed uint64) *system {
	m, err := mealy.Random(states, actions, outputs, seed)
	if err != nil {
		t.Fatal(err)
	}
	return &system{Machine: m, actions: m.Actions()}
}

// step carries out a learner's next action.
func (s *system) step(t *testing.T, q *Learner) {
	action := q.Next()
	if action == Reset {
		q.Begin()
		s.state = s.Start
		return
	}
	transition := s.States[s.state][s.actions[action]]
	output, _ := strconv.Atoi(transition.Output[1:])
	if err := q.See(Step{Action: action, Output: output}); err != nil {
		t.Fatal(err)
	}
	s.state = transition.Next
}

func (s *system) isHeldBy(q *Learner) bool {
	held := mealy.Machine{States: make([]mealy.State, q.states())}
	for state := range held.States {
		held.States[state] = mealy.State{}
	}
	for t := range q.Transitions() {
		held.States[t.State][s.actions[t.Action]] = mealy.Transition{Output: "o" + strconv.Itoa(t.Output), Next: t.Next}
	}
	return mealy.Distinguish(s.Machine, held) == nil
}

func begin(actions int, resets bool, seed uint64) *Learner {
	q := New(actions, resets, rand.New(rand.NewPCG(seed, 1)))
	q.Begin()
	return q
}

func TestMachineGivesEveryStepThroughout(t *testing.T) {
	for seed := range uint64(6) {
		s, q := newSystem(t, 6, 3, 2, seed), begin(3, seed%2 == 0, seed)
		for step := range 150 {
			s.step(t, q)
			for _, episode := range q.episodes {
				if n, _ := q.given(episode.events, &q.events); n < len(episode.events) {
					t.Fatalf("seed %d: after step %d the machine gives %d steps of an episode of %d", seed, step, n, len(episode.events))
				}
			}
		}
	}
}

func TestLSharpHoldsOnlyTrueStatesAndFindsThemAll(t *testing.T) {
	for seed := range uint64(3) {
		s, q := newSystem(t, 30, 3, 2, seed), begin(3, true, seed)
		if err := q.startLSharp(); err != nil {
			t.Fatal(err)
		}
		for steps := 0; !s.isHeldBy(q); steps++ {
			if s.step(t, q); q.inLSharp() && q.states() > len(s.States) || steps > 20000 {
				t.Fatalf("seed %d: %d states after %d steps", seed, q.states(), steps)
			}
		}
	}
}

// L# with adaptive distinguishing sequences takes about 33 steps for each transition of such a machine.
func TestLargeRandomMachineTakesFewStepsForEachTransition(t *testing.T) {
	const states, actions, perTransition = 400, 5, 22
	s, q := newSystem(t, states, actions, 3, 1), begin(actions, true, 1)
	for range states * actions * perTransition {
		s.step(t, q)
	}
	if !s.isHeldBy(q) || q.states() != states {
		t.Errorf("the machine is not found: %d states", q.states())
	}
}

func TestChartsTestsAreShortest(t *testing.T) {
	s, q := newSystem(t, 8, 2, 2, 1), begin(2, true, 1)
	for range 1000 {
		s.step(t, q)
	}
	if q.refresh(); !s.isHeldBy(q) || q.states() != len(s.States) {
		t.Fatal("the machine is not found")
	}
	var want, got []int
	for a := range s.States {
		for b := range a {
			want = append(want, len(mealy.Distinguish(mealy.Machine{Start: a, States: s.States}, mealy.Machine{Start: b, States: s.States})))
			got = append(got, int(q.planner.testLength(int16(a), int16(b))))
		}
	}
	if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("the tests have lengths %v, want %v", got, want)
	}
}

func TestContradictionIsReported(t *testing.T) {
	q := begin(1, true, 1)
	if err := q.See(Step{Output: 0}); err != nil {
		t.Fatal(err)
	}
	q.Begin()
	if err := q.See(Step{Output: 1}); !errors.Is(err, ErrContradicted) {
		t.Errorf("got %v", err)
	}
}
