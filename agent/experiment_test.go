package agent

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

// experiment returns the model after so many steps of experiments, which go on from a model unless that is nil.
func experiment(t testing.TB, w world.World, from *piaget.Model, steps int, seed uint64) *piaget.Model {
	learner := must(piaget.NewLearner(w.Spec().Layout(), piaget.Options{Seed: seed}))
	if from != nil {
		learner = must(from.Learner(piaget.Options{Seed: seed}))
	}
	must(Run(t.Context(), w, learner, Options{Steps: steps, Seed: seed, Policy: Experiment(w.Spec(), learner, seed)}))
	return learner.Model(t.Context())
}

func wander(t testing.TB, w world.World, steps int, seed uint64) *piaget.Model {
	learner := must(piaget.NewLearner(w.Spec().Layout(), piaget.Options{Seed: seed}))
	must(Run(t.Context(), w, learner, Options{Steps: steps, Seed: seed}))
	return learner.Model(t.Context())
}

func isExact(model *piaget.Model, truth mealy.Machine) bool {
	learned, err := model.Mealy()
	return err == nil && mealy.Distinguish(truth, learned) == nil
}

// mistakes counts a model's wrong predictions in 20,000 fresh random steps.
func mistakes(t testing.TB, model *piaget.Model, w world.World) (n int) {
	tracker := model.Tracker()
	for _, step := range must(Walk(t.Context(), w, Options{Steps: 20000, Seed: 999})) {
		for j, p := range must(tracker.Predict(step.Episode, step.Inputs...)) {
			if step.Inputs[0] != "" && p.Value != step.Outputs[j] {
				n++
			}
		}
		must(0, tracker.Observe(step))
	}
	return n
}

func TestExperimentsFindRandomMachines(t *testing.T) {
	for seed := range uint64(6) {
		states, actions := 2+2*int(seed), 2+int(seed%3)
		truth := must(mealy.Random(states, actions, 3, seed))
		if steps := 30 * states * actions; !isExact(experiment(t, machineWorld(truth), nil, steps, seed), truth) {
			t.Errorf("%d states and %d actions are not found in %d steps", states, actions, steps)
		}
	}
}

// A test often ends on an error that no step has followed, and the model has to guess as the agent does.
func TestModelIsExactAsSoonAsTheAgentsMachine(t *testing.T) {
	const digits = 5
	truth, closed := lock(digits, 5), mealy.State{}
	for _, state := range truth.States {
		for key, transition := range state {
			closed[key] = mealy.Transition{Output: "closed", Next: digits}
			if transition.Output == "buzz" {
				state[key] = mealy.Transition{Output: "error", Next: digits}
			}
		}
	}
	truth.States = append(truth.States, closed)
	for seed := range uint64(6) {
		if saved, held := stepsToExact(t, truth, 1000, seed); saved > held+2*(digits+2) || saved == 1000 {
			t.Errorf("seed %d: the model is exact after %d steps, and the machine after %d", seed, saved, held)
		}
	}
}

func TestExperimentsOpenALockThatChanceDoesNot(t *testing.T) {
	truth := lock(9, 4)
	if isExact(wander(t, machineWorld(truth), 2000, 1), truth) {
		t.Fatal("the lock is too easy to show anything")
	}
	for name, w := range map[string]world.World{"sound": machineWorld(truth), "noisy": &faulty{World: machineWorld(truth), share: 0.01}} {
		if !isExact(experiment(t, w, nil, 2000, 1), truth) {
			t.Errorf("the %s lock is not found", name)
		}
	}
	if !opens(experiment(t, endless{machineWorld(truth)}, nil, 2000, 1), 9) {
		t.Error("the lock is not found without resets")
	}
}

// opens reports whether a model expects a lock with four keys to open at its code's last digit, after a wrong one.
func opens(model *piaget.Model, digits int) bool {
	tracker, outputs := model.Tracker(), []string(nil)
	for place := -1; place < digits; place++ {
		key := fmt.Sprint("key", place*place%4)
		outputs = nil
		for _, p := range must(tracker.Predict("", key)) {
			outputs = append(outputs, p.Value)
		}
		must(0, tracker.Observe(piaget.Step{Inputs: []string{key}, Outputs: outputs}))
	}
	return outputs[0] == "open" && !slices.Contains(outputs, "false")
}

func TestExperimentsGoOnFromAModel(t *testing.T) {
	truth := lock(16, 4)
	w := machineWorld(truth)
	for name, model := range map[string]*piaget.Model{"experiments": experiment(t, w, nil, 200, 1), "a walk": wander(t, w, 2000, 1)} {
		const steps = 200
		if isExact(model, truth) || isExact(experiment(t, w, nil, steps, 2), truth) {
			t.Fatal("the lock is too easy to show anything")
		}
		for seed := range uint64(6) {
			model = experiment(t, w, model, steps, 2+seed)
		}
		if !isExact(model, truth) {
			t.Errorf("short runs that go on from %s do not add up", name)
		}
	}
}

func TestExperimentsFindALargeMachineInSeveralRuns(t *testing.T) {
	truth := must(mealy.Random(200, 4, 4, 1))
	w := machineWorld(truth)
	var model *piaget.Model
	for run, steps := range []int{3000, 4000, 11000} {
		model = experiment(t, w, model, steps, uint64(run))
		if exact := isExact(model, truth); exact != (run == 2) {
			t.Fatalf("after run %d the model is exact: %v", run, exact)
		}
	}
}

func TestExperimentsFollowAChangedWorld(t *testing.T) {
	before, after := must(mealy.Random(5, 3, 3, 1)), must(mealy.Random(6, 3, 3, 2))
	if !isExact(experiment(t, machineWorld(after), experiment(t, machineWorld(before), nil, 500, 1), 3000, 2), after) {
		t.Error("the new machine is not found")
	}
}

// The steps that memory lets go of leave stretches that begin in the midst of an episode.
func TestExperimentsOutlastTheMemory(t *testing.T) {
	w := endless{machineWorld(builtin.HyperFlip())}
	learner := must(piaget.NewLearner(w.Spec().Layout(), piaget.Options{Memory: 4096}))
	must(Run(t.Context(), w, learner, Options{Steps: 10000, Policy: Experiment(w.Spec(), learner, 1)}))
	if n := mistakes(t, learner.Model(t.Context()), w); n > 0 {
		t.Errorf("%d wrong predictions", n)
	}
}

func TestExperimentsKeepPartsApart(t *testing.T) {
	w := &flips{count: 6}
	model := experiment(t, w, nil, 3000, 1)
	if n, elements := mistakes(t, model, w), model.Explain().Hidden; n > 0 || len(elements) != w.count {
		t.Errorf("%d wrong predictions, with %d hidden elements", n, len(elements))
	}
}

func TestExperimentsMakeUpNoStatesForChance(t *testing.T) {
	coin := &faulty{World: machineWorld(must(mealy.Random(1, 8, 2, 1))), share: 0.3}
	for name, w := range map[string]world.World{"with resets": coin, "without": endless{coin}} {
		if elements := experiment(t, w, nil, 600, 1).Explain().Hidden; len(elements) > 0 {
			t.Errorf("%s, %d hidden elements", name, len(elements))
		}
	}
}

// A limited world ends its episodes when the lock opens, and cuts them short after so many steps.
type limited struct {
	world.World
	limit, steps int
}

func (l *limited) Spec() world.Spec {
	spec := l.World.Spec()
	spec.Terminates = true
	return spec
}

func (l *limited) Reset(seed uint64) (world.Outcome, error) {
	l.steps = 0
	return l.World.Reset(seed)
}

func (l *limited) Step(action []string) (world.Outcome, error) {
	outcome, err := l.World.Step(action)
	l.steps++
	outcome.Terminated, outcome.Truncated = outcome.Sensors[0] == "open", l.steps == l.limit
	return outcome, err
}

func TestExperimentsLiveWithEpisodesThatEnd(t *testing.T) {
	if !opens(experiment(t, &limited{World: machineWorld(lock(7, 4)), limit: 9}, nil, 1500, 1), 7) {
		t.Error("the code is not expected to open the lock and end the episode")
	}
}

func TestSeedDecidesTheExperiments(t *testing.T) {
	w := must(builtin.Open("hyper-flip"))
	saved := func(seed uint64) []byte {
		var text bytes.Buffer
		must(0, experiment(t, w, nil, 300, seed).Write(&text))
		return text.Bytes()
	}
	if !bytes.Equal(saved(1), saved(1)) || bytes.Equal(saved(1), saved(2)) {
		t.Error("the same seed must give the same model, and another seed other steps")
	}
}

// A run may end on a reset at which nothing is seen.
func TestEmptyEpisodeLeavesTheMachineAsItIs(t *testing.T) {
	truth := lock(3, 2)
	learner := must(experiment(t, machineWorld(truth), nil, 300, 1).Learner(piaget.Options{}))
	must(0, learner.Observe(t.Context(), piaget.Step{Inputs: []string{""}, Outputs: []string{""}, Last: true}))
	if !isExact(learner.Model(t.Context()), truth) {
		t.Error("the machine is no longer exact")
	}
}
