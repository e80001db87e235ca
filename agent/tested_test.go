package agent

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/conform/conformtest"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

// judged returns what the agent of `piaget run` hands over, and its steps.
func judged(t *testing.T, w world.World, from *piaget.Model, limit int) (Result, []piaget.Step) {
	var steps []piaget.Step
	a := must(New(t.Context(), w, Config{From: from}))
	must(a.Run(t.Context(), Options{Steps: limit, Record: func(step piaget.Step) error {
		steps = append(steps, step)
		return nil
	}}))
	return must(a.Result(t.Context())), steps
}

// The claim is that no other machine of that size gives the run's steps.
func TestNoMutantWithinTheClaimGivesTheRunsSteps(t *testing.T) {
	for seed := range uint64(3) {
		truth := must(mealy.Random(3+2*int(seed), 3, 2, seed))
		r, steps := judged(t, machineWorld(truth), nil, 0)
		tested := r.Model.Tested()
		extra := tested.CompleteUpTo - len(truth.States)
		if !tested.Settled || !isExact(r.Model, truth) || tested.States != len(truth.States) || extra < 1 || r.Scores[0].Wrong > 0 {
			t.Fatalf("seed %d: %+v, with scores %v", seed, tested, r.Scores)
		}
		rng := rand.New(rand.NewPCG(seed, 0))
		for range 1000 {
			if mutant := conformtest.Mutant(truth, extra, rng); gives(mutant, steps) && mealy.Distinguish(truth, mutant) != nil {
				t.Fatalf("seed %d: a mutant of %d states gives every step", seed, len(mutant.States))
			}
		}
	}
}

func gives(m mealy.Machine, steps []piaget.Step) bool {
	state := m.Start
	for _, step := range steps {
		t := m.States[state][step.Inputs[0]]
		if isReset(step) {
			t.Next = m.Start
		} else if t.Output != step.Outputs[0] {
			return false
		}
		state = t.Next
	}
	return true
}

func TestRunCutShortNamesWhatItNeverTriedAndCanGoOn(t *testing.T) {
	truth := must(mealy.Random(8, 6, 4, 1))
	w := machineWorld(truth)
	r, steps := judged(t, w, nil, 12)
	tested := r.Model.Tested()
	if tested.Settled || tested.Reason != rule.CutShort || tested.CompleteUpTo > 0 || len(tested.Untried) == 0 {
		t.Fatalf("%+v", tested)
	}
	for _, u := range tested.Untried {
		for i, step := range steps[1:] {
			if len(u.After) == 0 && isReset(steps[i]) && slices.Contains(u.Actions, step.Inputs[0]) {
				t.Errorf("%s was tried after a reset", step.Inputs[0])
			}
		}
	}
	r, _ = judged(t, w, r.Model, 0)
	if tested = r.Model.Tested(); !tested.Settled || tested.Untried != nil || !isExact(r.Model, truth) {
		t.Errorf("after going on: %+v", tested)
	}
}

func TestNothingIsClaimedThatWasNotTested(t *testing.T) {
	truth := lock(3, 3)
	for name, c := range map[string]struct {
		world    world.World
		complete bool
	}{
		"no resets":         {endless{machineWorld(truth)}, false},
		"short episodes":    {withLimit(machineWorld(truth), 3), false},
		"episodes that end": {&limited{World: machineWorld(truth)}, true},
	} {
		r, _ := judged(t, c.world, nil, 0)
		if tested := r.Model.Tested(); !tested.Settled || (tested.CompleteUpTo > 0) != c.complete {
			t.Errorf("%s: %+v", name, tested)
		}
	}
	a := must(New(t.Context(), machineWorld(must(mealy.Random(4, 2, 2, 1))), Config{Learning: piaget.Options{MaxHidden: -1}}))
	must(a.Run(t.Context(), Options{}))
	if tested := must(a.Result(t.Context())).Model.Tested(); tested.Reason != rule.RulesDiffer || tested.CompleteUpTo > 0 {
		t.Errorf("without hidden elements: %+v", tested)
	}
}

// A leaky world is reset only the first time.
type leaky struct {
	world.World
	begun bool
}

func (l *leaky) Reset(seed uint64) (world.Outcome, error) {
	if l.begun {
		return world.Outcome{Sensors: []string{""}}, nil
	}
	l.begun = true
	return l.World.Reset(seed)
}

func TestLeakIsShownByASequence(t *testing.T) {
	cycles := 0
	for seed := range uint64(4) {
		w := &leaky{World: machineWorld(must(mealy.Random(3+int(seed), 3, 3, seed)))}
		r, _ := judged(t, w, nil, 0)
		tested := r.Model.Tested()
		if tested.Reason != rule.LeakingReset || len(r.Model.Explain().Hidden) > 0 {
			t.Fatalf("seed %d: %+v, with %d hidden elements", seed, tested, len(r.Model.Explain().Hidden))
		}
		if tested.Cycle != nil {
			if cycles++; cycles > 1 {
				t.Fatalf("seed %d: a prelude should show most such leaks: %v", seed, tested)
			}
			continue
		}
		const warming = 4 // trials
		for trial := range warming + 2 {
			answer := tested.Answers[trial%2]
			var last world.Outcome
			for _, action := range append(slices.Concat(answer.Before...), tested.Conflict...) {
				last = must(w.Step([]string{action}))
			}
			if trial >= warming && last.Sensors[0] != answer.Output {
				t.Errorf("seed %d: %v and then %v give %s, not %s", seed, answer.Before, tested.Conflict, last.Sensors[0], answer.Output)
			}
		}
	}
}

// A rationed world refuses everything in each third episode.
type rationed struct {
	world.World
	episodes int
}

func (r *rationed) Reset(seed uint64) (world.Outcome, error) {
	r.episodes++
	return r.World.Reset(seed)
}

func (r *rationed) Step(action []string) (world.Outcome, error) {
	if r.episodes%3 == 0 {
		return world.Outcome{Sensors: []string{"busy"}}, nil
	}
	return r.World.Step(action)
}

func TestLeakThatCountsEpisodesIsShownByACycle(t *testing.T) {
	r, _ := judged(t, &rationed{World: machineWorld(lock(2, 2))}, nil, 0)
	if tested := r.Model.Tested(); tested.Reason != rule.LeakingReset || len(tested.Cycle) != 3 || !slices.Contains(tested.Cycle, "busy") {
		t.Error(tested)
	}
}

func TestFlakyAnswersAreShownAndAddNoElement(t *testing.T) {
	for _, share := range []float64{0.005, 0.2} {
		r, _ := judged(t, &faulty{World: must(builtin.Open("../examples/login.dot")), share: share}, nil, 2000)
		tested := r.Model.Tested()
		if tested.Settled || tested.Conflict == nil || tested.Reason == rule.LeakingReset || tested.Answers[0].Output == tested.Answers[1].Output {
			t.Errorf("share %v: %+v", share, tested)
		}
		if hidden := r.Model.Explain().Hidden; len(hidden) != 1 || len(hidden[0].Values) != 2 {
			t.Errorf("share %v: the hidden elements are %v, want only the session", share, hidden)
		}
	}
}

func TestConformanceGivesAShortestFailure(t *testing.T) {
	truth := must(mealy.Random(7, 3, 2, 1))
	r, _ := judged(t, machineWorld(truth), nil, 0)
	rng := rand.New(rand.NewPCG(1, 0))
	for i := range 40 {
		mutant := conformtest.Mutant(truth, i%3, rng)
		want, got := mealy.Distinguish(truth, mutant), must(Conform(t.Context(), machineWorld(mutant), r.Model, Options{}))
		if want == nil && (!got.Conforms || got.CompleteUpTo <= len(truth.States)) {
			t.Errorf("an equivalent machine: %+v", got)
		} else if want != nil && (got.Conforms || len(got.Failure.Actions) != len(want) || got.Failure.Failed < got.Failure.Times) {
			t.Errorf("got %v, want a failure as short as %v", got, want)
		}
	}
	if f := must(Conform(t.Context(), &faulty{World: machineWorld(truth), share: 0.01}, r.Model, Options{})).Failure; f == nil || f.Failed == f.Times {
		t.Errorf("a flaky system: %+v", f)
	}
	if f := must(Conform(t.Context(), &leaky{World: machineWorld(truth)}, r.Model, Options{})).Failure; f == nil || f.Failed == f.Times {
		t.Errorf("a leaking reset: %+v", f)
	}
	if got := must(Conform(t.Context(), machineWorld(truth), r.Model, Options{Steps: 20})); got.Steps > 20 || got.CompleteUpTo > 0 {
		t.Errorf("in 20 steps: %+v", got)
	}
}

func TestConformanceHoldsAWorldToItsEndings(t *testing.T) {
	plain, ending := machineWorld(lock(3, 3)), &limited{World: machineWorld(lock(3, 3))}
	for _, learned := range []world.World{plain, ending} {
		r, _ := judged(t, learned, nil, 0)
		for _, w := range []world.World{plain, ending} {
			got := must(Conform(t.Context(), w, r.Model, Options{}))
			if got.Conforms != (w == learned) || got.Conforms && got.CompleteUpTo == 0 {
				t.Errorf("%T against a model of %T: %v", w, learned, got)
			}
		}
	}
}

func TestExperimentsNameIdsAsTheReasonToGiveUp(t *testing.T) {
	spec := machineWorld(lock(2, 2)).Spec()
	spec.Effectors = append(spec.Effectors, world.Ids("key", "id"))
	learner := must(piaget.NewLearner(spec.Layout(), piaget.Options{}))
	if got := Experiment(spec, learner, 1).(*experimenter).gaveUp; got != rule.TakesIds {
		t.Error(got)
	}
}
