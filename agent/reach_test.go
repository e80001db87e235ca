package agent_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
)

// A scripted world has sensors s0, s1 and so on. Its start returns how an episode answers each action, the first
// of which is -1 for the reset.
type scripted struct {
	actions, sensors, limit int
	start                   func(rng *rand.Rand) func(action int) (sensors []int, reward float64, end bool)

	answer func(action int) ([]int, float64, bool)
	steps  int
}

func (s *scripted) Spec() world.Spec {
	spec := world.Spec{Effectors: []world.Effector{{Name: world.Action}}, Reward: true, Terminates: true}
	for action := range s.actions {
		spec.Effectors[0].Values = append(spec.Effectors[0].Values, strconv.Itoa(action))
	}
	for i := range s.sensors {
		spec.Sensors = append(spec.Sensors, world.Sensor{Name: fmt.Sprint("s", i)})
	}
	return spec
}

func (s *scripted) Reset(seed uint64) (world.Outcome, error) {
	s.answer, s.steps = s.start(rand.New(rand.NewPCG(seed, 3))), -1
	o, err := s.Step([]string{"-1"})
	return world.Outcome{Sensors: o.Sensors}, err
}

func (s *scripted) Step(action []string) (world.Outcome, error) {
	sensors, reward, end := s.answer(int(world.Number(action[0])))
	s.steps++
	return world.Outcome{Sensors: strings.Fields(strings.Trim(fmt.Sprint(sensors), "[]")), Reward: reward, Terminated: end, Truncated: s.steps == s.limit}, nil
}

func frozenScore(t *testing.T, w world.World, model *piaget.Model, task piaget.Task) agent.Score {
	t.Helper()
	return resultOf(t, w, agent.Config{Task: task, From: model, Frozen: true}, agent.Options{Episodes: 40, Seed: 99}).Played
}

// coinCorridor pays for stepping off its end while the first of 20 coins shows 1, and charges for it otherwise.
func coinCorridor() *scripted {
	return &scripted{actions: 2, sensors: 21, limit: 40, start: func(rng *rand.Rand) func(int) ([]int, float64, bool) {
		sensors := make([]int, 21)
		return func(action int) (_ []int, reward float64, end bool) {
			sensors[0] = max(sensors[0]+2*action-1, 0)
			if sensors[0] == 4 {
				reward, end = float64(2*sensors[1]-1), true
			}
			for i := range sensors[1:] {
				sensors[1+i] = rng.IntN(2)
			}
			return sensors, reward, end
		}
	}}
}

func TestCoinsAreSummedOutUnlessTheyMatter(t *testing.T) {
	w := coinCorridor()
	r := resultOf(t, w, agent.Config{}, agent.Options{Steps: 1000})
	if score := frozenScore(t, w, withoutSteps(t, r.Model), piaget.Task{}); score.Return != 1 || strings.Count(r.Plan.String(), "\n") > 5 {
		t.Errorf("got %+v by\n%s", score, r.Plan)
	}
	if score := frozenScore(t, w, r.Model, piaget.Task{Goal: `s0 == "2" and s9 == "1"`}); score.Won < 0.95 {
		t.Errorf("for a goal on a coin that was left out, got %+v", score)
	}
}

func TestARewardThatShrinksWithTimeCallsForNoClock(t *testing.T) {
	w := &gauged{World: &grid{rows: []string{"S...", "....", "...G"}, limit: 100}, gauge: func(tick int, o *world.Outcome) float64 {
		o.Reward *= 1 - float64(tick)/128
		return 0
	}}
	for seed := range uint64(3) {
		r := resultOf(t, w, agent.Config{}, agent.Options{Steps: 900, Seed: seed})
		if score := frozenScore(t, w, r.Model, piaget.Task{}); score.Actions != 5 || len(r.Model.Explain().Hidden) > 0 {
			t.Errorf("got %+v by\n%s", score, r.Model.Explain())
		}
	}
}

// signedHall has a sign at its near end, which tells the door that pays about 1 at its far end. An episode starts anywhere
// in it. Each view is spread over 30 sensors.
func signedHall() *scripted {
	return &scripted{actions: 4, sensors: 30, limit: 30, start: func(rng *rand.Rand) func(int) ([]int, float64, bool) {
		sign, at := rng.IntN(2), rng.IntN(4)
		return func(action int) (sensors []int, reward float64, end bool) {
			switch {
			case action == 0 || action == 1:
				at = min(max(at+2*action-1, 0), 4)
			case action > 1 && at == 4:
				reward, end = float64((action+sign)%2)*(1+rng.Float64()/100), true
			}
			view := at + 1
			if at == 0 {
				view = -sign
			}
			cells := rand.New(rand.NewPCG(uint64(view), 4))
			for range 30 {
				sensors = append(sensors, cells.IntN(3))
			}
			return sensors, reward, end
		}
	}}
}

func TestSensorsThatChangeTogetherAreTabulatedWithALatch(t *testing.T) {
	w := signedHall()
	r := resultOf(t, w, agent.Config{}, agent.Options{Steps: 1500})
	if score := frozenScore(t, w, withoutSteps(t, r.Model), piaget.Task{}); score.Return < 1 || score.Actions > 7 || len(r.Model.Explain().Hidden) != 1 {
		t.Errorf("got %+v by\n%s", score, r.Model.Explain())
	}
	file := fileOf(t, r.Model)
	for from, to := range map[string]string{
		`"sensors":[0,`:    `"sensors":[99,`,
		`"elements":[0`:    `"elements":[1`,
		`"views":[[`:       `"views":[[],[`,
		`"transitions":[{`: `"transitions":[{"from":-1,"n":1},{`,
		`"joint":{`:        `"joint":{"idle":[99],`,
	} {
		if _, err := piaget.Parse("model", []byte(strings.Replace(file, from, to, 1))); err == nil || !strings.Contains(err.Error(), "its policy does not fit") {
			t.Errorf("with %s, got %v", to, err)
		}
	}
}

// quiz shows random symbols, and pays for the answer to a question about those so far.
func quiz(actions, symbols, length int, answer func(seen []int) int) *scripted {
	return &scripted{actions: actions, sensors: 1, limit: length, start: func(rng *rand.Rand) func(int) ([]int, float64, bool) {
		var seen []int
		return func(action int) (_ []int, reward float64, _ bool) {
			if action >= 0 && action == answer(seen) {
				reward = 1
			}
			seen = append(seen, rng.IntN(symbols))
			return seen[len(seen)-1:], reward, false
		}
	}}
}

func TestDelaysAndCountsArePlannedOnWithoutTheirCombinations(t *testing.T) {
	if testing.Short() {
		t.Skip("searches for hidden state")
	}
	for name, c := range map[string]struct {
		world *scripted
		best  float64
	}{
		"delay": {quiz(3, 3, 40, func(seen []int) int {
			if len(seen) < 16 {
				return -1
			}
			return seen[len(seen)-16]
		}), 25},
		"count": {quiz(13, 2, 12, func(seen []int) int { return strings.Count(fmt.Sprint(seen), "1") }), 12},
	} {
		r := resultOf(t, c.world, agent.Config{}, agent.Options{Steps: 3000})
		if score := frozenScore(t, c.world, withoutSteps(t, r.Model), piaget.Task{}); score.Return < 0.98*c.best || !r.Model.Policy().Myopic {
			t.Errorf("%s: got %+v by\n%s", name, score, r.Model.Explain())
		}
	}
}

func TestAPolicyStatesWhatItEarnedWhereThatIsNotWhatTheRulesExpect(t *testing.T) {
	for prize, steps := 1.0, 0; prize > 0.2; prize, steps = prize/2, 0 {
		w := altered{&grid{rows: []string{"S..G"}, limit: 30}, func(o *world.Outcome) {
			if steps++; steps > 600 {
				o.Reward *= prize
			}
		}}
		p := withoutSteps(t, resultOf(t, w, agent.Config{}, agent.Options{Steps: 1000}).Model).Policy()
		want := prize * 0.99 * 0.99
		if p.Trials == nil || math.Abs(p.Worth-want) > 1e-3 || math.Abs(p.Trials.Earned-want) > 1e-9 || !strings.Contains(p.String(), fmt.Sprintf("earned %.4g", want)) {
			t.Errorf("want the worth %v, got %v of\n%s", want, p.Worth, p)
		}
	}
}

// A route is a policy that takes the same actions in each episode.
type route struct {
	actions []string
	next    int
}

func (r *route) See(step piaget.Step) bool {
	if step.Inputs[0] == "" {
		r.next = 0
	}
	return false
}

func (r *route) Act() []string {
	r.next++
	return r.actions[r.next-1 : r.next]
}

func TestAPlanFromALogKeepsToItsEvidence(t *testing.T) {
	w := &grid{rows: []string{".....", ".....", "SHHHG"}}
	learner, err := piaget.NewLearner(w.Spec().Layout(), piaget.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expert := &route{actions: strings.Fields("up up right right right right down down")}
	if _, err := agent.Run(t.Context(), w, learner, agent.Options{Episodes: 20, Policy: expert}); err != nil {
		t.Fatal(err)
	}
	model := learner.Model(t.Context())
	if score, policy := played(t, w, model, piaget.Task{}, 1); score.Return != 1 || !strings.Contains(policy, "evidence for its action in every state") {
		t.Errorf("got %+v by\n%s", score, policy)
	}
	if score, policy := played(t, w, model, piaget.Task{Goal: "row == 1 and column == 1"}, 1); score.Won != 1 || !strings.Contains(policy, "in 3 of the 4 states") {
		t.Errorf("off the log's way, got %+v by\n%s", score, policy)
	}
}

func TestAPlanFromALogThatShowsNothingAfterItsEnds(t *testing.T) {
	for _, step := range []float64{0, -1} {
		w := &grid{rows: []string{"S..#....", ".#.#.##.", ".#...#..", ".####.#.", "......#G"}, step: step, limit: 100}
		learner, err := piaget.NewLearner(w.Spec().Layout(), piaget.Options{})
		if err != nil {
			t.Fatal(err)
		}
		expert := &route{actions: strings.Fields("right right down down right right up up right right right down down down down")}
		steps, err := agent.Walk(t.Context(), w, agent.Options{Episodes: 20, Policy: expert})
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range steps {
			if s.Last {
				clear(s.Outputs[:2])
			}
			if err := learner.Observe(t.Context(), s); err != nil {
				t.Fatal(err)
			}
		}
		if score, policy := played(t, w, learner.Model(t.Context()), piaget.Task{}, 1); score.Actions != 15 {
			t.Errorf("with steps that earn %v, got %+v by\n%s", step, score, policy)
		}
	}
}

func TestAFrozenPlanGoesRoundWhereARuleFails(t *testing.T) {
	model := resultOf(t, &grid{rows: []string{"S..G", "...."}, step: -1}, agent.Config{}, agent.Options{Steps: 200}).Model
	if score, policy := played(t, &grid{rows: []string{"S.#G", "...."}, step: -1}, model, piaget.Task{}, 2); score.Actions != 6 {
		t.Errorf("want one bump and the way round, got %+v by\n%s", score, policy)
	}
}

func TestTrialsSayWhatATimeLimitEnded(t *testing.T) {
	for limit, want := range map[int]string{
		10: "In 8 trials it earned 9.562 ± 0, at a discount of 0.99. A time limit ended 8. Without one, the rules expect 100.\n",
		60: "In 1 trial it earned 45.28, at a discount of 0.99. A time limit ended 1. Without one, the rules expect 100.\n",
	} {
		w := &scripted{actions: 2, sensors: 1, limit: limit, start: func(*rand.Rand) func(int) ([]int, float64, bool) {
			return func(action int) ([]int, float64, bool) { return []int{0}, float64(action), false }
		}}
		if got := resultOf(t, w, agent.Config{}, agent.Options{Steps: 1000}).Model.Policy().String(); !strings.HasSuffix(got, want) {
			t.Errorf("with a limit of %d, got\n%s", limit, got)
		}
	}
}
