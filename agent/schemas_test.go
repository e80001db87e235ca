package agent_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/mealy"
)

// learned lets the schemas agent act, and returns its model as a file would give it back.
func learned(t *testing.T, w world.World, task piaget.Task, steps int, seed uint64) *piaget.Model {
	t.Helper()
	learner, err := piaget.NewLearner(w.Spec().Layout(), piaget.Options{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return learnedBy(t, learner, w, task, steps, seed)
}

func learnedBy(t *testing.T, learner *piaget.Learner, w world.World, task piaget.Task, steps int, seed uint64) *piaget.Model {
	t.Helper()
	options := agent.Options{Steps: steps, Seed: seed}
	var err error
	if options.Policy, err = agent.Schemas(t.Context(), w.Spec(), learner, task, seed); err != nil {
		t.Fatal(err)
	}
	if tally, err := agent.Run(t.Context(), w, learner, options); err != nil || tally.Steps != steps {
		t.Fatalf("ran %+v, %v", tally, err)
	}
	path := filepath.Join(t.TempDir(), "model.json")
	if err := learner.Model(t.Context()).Save(path); err != nil {
		t.Fatal(err)
	}
	model, err := piaget.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func played(t *testing.T, w world.World, model *piaget.Model, task piaget.Task, episodes int) (agent.Score, string) {
	t.Helper()
	plan, err := agent.NewPlan(model, w.Spec(), task)
	if err != nil {
		t.Fatal(err)
	}
	_, score, err := agent.Play(t.Context(), w, task, agent.Options{Episodes: episodes, Seed: 99, Policy: plan})
	if err != nil {
		t.Fatal(err)
	}
	return score, plan.String()
}

// shortest returns the fewest steps from a grid's start to its goal, or -1.
func shortest(rows []string) int {
	steps, queue := map[[2]int]int{{}: 0}, [][2]int{{}}
	for ; len(queue) > 0; queue = queue[1:] {
		if at := queue[0]; rows[at[0]][at[1]] == 'G' {
			return steps[at]
		}
		for _, h := range headings {
			next := [2]int{queue[0][0] + h[0], queue[0][1] + h[1]}
			if _, met := steps[next]; !met && min(next[0], next[1]) >= 0 && next[0] < len(rows) && next[1] < len(rows[0]) && strings.ContainsRune(".G", rune(rows[next[0]][next[1]])) {
				steps[next], queue = steps[queue[0]]+1, append(queue, next)
			}
		}
	}
	return -1
}

func TestFindsTheShortestWayOnRandomMaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for maps := 0; maps < 12 && (maps < 2 || !testing.Short()); {
		rows, width := make([]string, 3+rng.IntN(4)), 3+rng.IntN(5)
		cells := make([]byte, len(rows)*width)
		for i := range cells {
			cells[i] = ".......##C"[rng.IntN(10)]
		}
		cells[0], cells[1+rng.IntN(len(cells)-1)] = 'S', 'G'
		for i := range rows {
			rows[i] = string(cells[i*width:][:width])
		}
		if want := shortest(rows); want > 0 {
			maps++
			w := &grid{rows: rows, step: -1}
			if score, policy := played(t, w, learned(t, w, piaget.Task{}, 8*len(cells), 1), piaget.Task{}, 1); score.Return != -float64(want) {
				t.Errorf("%q: got %v, want %d by\n%s", rows, score.Return, -want, policy)
			}
		}
	}
}

func TestCourierNeedsFewerStepsThanItHasChoices(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	w := &courier{rows: []string{"A .|. B", ". . . .", ".|. .|.", "C|. . D"}}
	model := learned(t, w, piaget.Task{}, 900, 1) // of 256 states by 6 actions
	if score, policy := played(t, w, model, piaget.Task{}, 200); score.Return < 10 || strings.Count(policy, "\n") > 30 {
		t.Errorf("got %+v by\n%s", score, policy)
	}
	if e := model.Explain(); len(e.Hidden) > 0 || !strings.Contains(e.String(), "terminated = true") {
		t.Errorf("want no hidden state, and a rule for the rare end, in\n%s", e)
	}
	// No relearning, although the reward was always against this.
	other := piaget.Task{Goal: `parcel == "*" and row == 1 and column == 2`}
	if score, policy := played(t, w, model, other, 50); score.Won != 1 || score.Actions > 9 {
		t.Errorf("got %+v by\n%s", score, policy)
	}
}

// The best policy never risks a hole here, which it can only know if the row and column slip together.
func TestSlipperyGrid(t *testing.T) {
	if testing.Short() {
		t.Skip("searches for hidden state")
	}
	w := &grid{rows: []string{"S....", "..H..", ".....", "H...G"}, slippery: true}
	model := learned(t, w, piaget.Task{}, 1000, 1)
	if score, policy := played(t, w, model, piaget.Task{}, 200); score.Return < 0.99 || len(model.Explain().Hidden) > 0 {
		t.Errorf("got %+v by\n%s\n%s", score, policy, model.Explain())
	}
}

func TestOldMapDoesNotMisleadOnANewOne(t *testing.T) {
	old := &grid{rows: []string{"S.H", ".H.", "..G"}}
	learner, err := learned(t, old, piaget.Task{}, 100, 1).Transfer(t.Context(), old.Spec().Layout(), piaget.Options{})
	if err != nil {
		t.Fatal(err)
	}
	w := &grid{rows: []string{"S...", "HH..", "..H.", "G..."}}
	if score, policy := played(t, w, learnedBy(t, learner, w, piaget.Task{}, 250, 1), piaget.Task{}, 1); score.Return != 1 || score.Actions != 9 {
		t.Errorf("got %+v by\n%s", score, policy)
	}
}

// An altered world has its outcomes changed on the way out.
type altered struct {
	world.World
	alter func(*world.Outcome)
}

func (a altered) Step(action []string) (world.Outcome, error) {
	outcome, err := a.World.Step(action)
	a.alter(&outcome)
	return outcome, err
}

func TestNoisyRewards(t *testing.T) {
	rng, plain := rand.New(rand.NewPCG(3, 4)), &grid{rows: []string{".....", "SCCCG"}, step: -1}
	noisy := altered{plain, func(o *world.Outcome) { o.Reward += rng.NormFloat64() / 2 }}
	if score, policy := played(t, plain, learned(t, noisy, piaget.Task{}, 300, 1), piaget.Task{}, 1); score.Return != -6 {
		t.Errorf("got %+v by\n%s", score, policy)
	}
}

func TestLongCorridorIsNoMeasurement(t *testing.T) {
	w := &grid{rows: []string{"S" + strings.Repeat(".", 58) + "G"}}
	if score, policy := played(t, w, learned(t, w, piaget.Task{}, 300, 1), piaget.Task{}, 1); score.Actions != 59 || !strings.Contains(policy, "always  -> right") {
		t.Errorf("got %+v by\n%s", score, policy)
	}
}

func TestGoalBehindHiddenState(t *testing.T) {
	const code = "abb"
	var lock mealy.Machine
	for at := range len(code) + 1 {
		state := mealy.State{"a": {Output: "click"}, "b": {Output: "click"}, "pull": {Output: "shut"}}
		if at < len(code) {
			state[code[at:at+1]] = mealy.Transition{Output: "click", Next: at + 1}
		} else {
			state["pull"] = mealy.Transition{Output: "open"}
		}
		lock.States = append(lock.States, state)
	}
	w, err := lock.World(world.Description{})
	if err != nil {
		t.Fatal(err)
	}
	model := learned(t, w, piaget.Task{Goal: `output == "open"`}, 3000, 1)
	if score, policy := played(t, w, model, model.Task(), 1); score.Won != 1 || score.Actions != 4 {
		t.Errorf("got %+v by\n%s", score, policy)
	}
}
