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
	ending  string // the output that ends an episode, if any
	limit   int    // the steps after which an episode is cut short, or 0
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
	if err := s.try(q); err != nil {
		t.Fatal(err)
	}
}

func (s *system) try(q *Learner) error {
	action := q.Next()
	if action == Reset {
		q.Begin()
		s.state = s.Start
		return nil
	}
	transition := s.States[s.state][s.actions[action]]
	output, _ := strconv.Atoi(transition.Output[1:])
	ends := transition.Output == s.ending
	if err := q.See(Step{action, output, ends}); err != nil {
		return err
	}
	s.state = transition.Next
	cut := !ends && len(q.latest().events) == s.limit
	if cut {
		q.Cut()
	}
	if ends || cut {
		q.Begin()
		s.state = s.Start
	}
	return nil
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

func TestLSharpLivesWithEpisodesThatEnd(t *testing.T) {
	for seed := range uint64(8) {
		s, q := newSystem(t, 20, 3, 6, seed), begin(3, true, seed)
		if seed%2 == 0 {
			s.limit = 12 + int(seed)
		} else {
			s.ending = "o0"
		}
		if err := q.startLSharp(); err != nil {
			t.Fatal(err)
		}
		for range 6000 {
			s.step(t, q)
		}
		wrong := 0
		for _, episode := range q.episodes {
			if n, _ := q.given(episode.events, &q.events); n < len(episode.events) {
				wrong++
			}
		}
		if wrong > 0 || q.states() > len(s.States) || q.SinceSurprise() < 1000 {
			t.Errorf("seed %d: %d states, %d episodes against them, and a surprise %d steps ago", seed, q.states(), wrong, q.SinceSurprise())
		}
	}
}

func TestLSharpGivesUpWhereEpisodesAreTooShort(t *testing.T) {
	s, q := newSystem(t, 20, 3, 6, 2), begin(3, true, 2)
	s.limit = 5
	err := q.startLSharp()
	for steps := 0; err == nil && steps < 6000; steps++ {
		err = s.try(q)
	}
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestTruncatedTreeIsAsItWas(t *testing.T) {
	q := begin(2, true, 1)
	a, b := q.events.number(Step{Action: 0}), q.events.number(Step{Action: 1})
	q.tree.extend(0, a, &q.events)
	want := slices.Clone(q.tree)
	n, _ := q.tree.extend(0, b, &q.events)
	q.tree.extend(n, a, &q.events)
	q.tree.truncate(len(want))
	if !slices.Equal(q.tree, want) {
		t.Errorf("got %v, want %v", q.tree, want)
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
