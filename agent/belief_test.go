package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/pomdp"
)

// learnPlan learns a world, and returns the plan that comes of it.
func learnPlan(t *testing.T, w world.World, task piaget.Task, steps int, seed uint64) Plan {
	learner := must(piaget.NewLearner(w.Spec().Layout(), piaget.Options{Seed: seed}))
	policy := must(Schemas(t.Context(), w.Spec(), learner, task, seed))
	must(Run(t.Context(), w, learner, Options{Steps: steps, Seed: seed, Policy: policy}))
	return must(NewPlan(learner.Model(t.Context()), w.Spec(), task))
}

func TestPressesBeforePaying(t *testing.T) {
	w := must(builtin.Open("drink-machine"))
	p := learnPlan(t, w, piaget.Task{}, 700, 1)
	steps := must(Walk(t.Context(), w, Options{Episodes: 50, Seed: 2, Policy: &brief{Policy: p}}))
	coins := 0
	for i, step := range steps[:len(steps)-1] {
		if step.Inputs[0] == "insert" && !step.Last {
			if coins++; steps[i+1].Outputs[1] != "yes" {
				t.Fatalf("the coin of step %d gave no can, under\n%s", i+1, p)
			}
		}
	}
	if coins < len(steps)/4 {
		t.Errorf("it paid only %d times in %d steps, under\n%s", coins, len(steps), p)
	}
}

// brief ends each episode after 20 actions.
type brief struct {
	Policy
	steps int
}

func (b *brief) See(step piaget.Step) bool {
	b.Policy.See(step)
	b.steps++
	return b.steps%21 == 0
}

// ledge is a slippery row of five cells that look alike, but for the second. Only digging at the fourth pays.
// The others are mistaken for the second at a share of steps.
func ledge(noise float64) *pomdp.Process {
	text := "discount: 0.9 states: 5 actions: left right dig observations: rock moss\n" +
		fmt.Sprintf("T: dig uniform O: * : * %v %v O: * : 1 0.1 0.9 R: dig : * : * : * -3 R: dig : 3 : * : * 10\n", 1-noise, noise)
	for cell := range 5 {
		for action, to := range []int{max(cell-1, 0), min(cell+1, 4)} {
			text += fmt.Sprintf("T: %d : %d : %[2]d 0.1 T: %[1]d : %[2]d : %d %v\n", action, cell, to, map[bool]float64{false: 0.9, true: 1}[to == cell])
		}
	}
	return must(pomdp.Parse("ledge", strings.NewReader(text)))
}

// greeted shows something at a reset, which gives no sign that its state is hidden.
type greeted struct{ world.World }

func (g greeted) Reset(seed uint64) (world.Outcome, error) {
	_, err := g.World.Reset(seed)
	return world.Outcome{Sensors: []string{"hello"}}, err
}

func TestComesNearThePlanOfOneWhoKnowsTheWorld(t *testing.T) {
	if testing.Short() {
		t.Skip("it learns from many steps")
	}
	const target = 0.9 // of the best value
	clean, noisy := ledge(0), ledge(0.05)
	for _, c := range []struct {
		name    string
		process *pomdp.Process
		world   world.World
		steps   int
		least   float64
	}{
		{"noisy", noisy, noisy.World(""), 20000, target},
		{"greeted", clean, greeted{clean.World("")}, 15000, target},
		// This one misses the target on three of the seeds 1 to 6, where it reaches 0.83 to 0.96.
		{"noisy and greeted", noisy, greeted{noisy.World("")}, 20000, 0.8},
	} {
		truth := veil(c.process)
		best := truth.Value(must(truth.Solve(t.Context(), 1e8)))
		p := learnPlan(t, c.world, piaget.Task{}, c.steps, 1)
		_, score, err := Play(t.Context(), c.world, piaget.Task{}, Options{Episodes: 500, Seed: 2, Policy: p})
		if err != nil || score.Discounted < c.least*best {
			t.Errorf("%s: it scores %.2f of a possible %.2f (%v), under\n%s", c.name, score.Discounted, best, err, p)
		}
	}
}

// taxed adds a cost to every prize from some step on.
type taxed struct {
	world.World
	free int // steps
}

func (w *taxed) Step(action []string) (world.Outcome, error) {
	o, err := w.World.Step(action)
	if w.free--; w.free < 0 && o.Reward > 0 {
		o.Reward -= 100
	}
	return o, err
}

func TestAPlanOverBeliefsThatFallsFarShortGetsASuccessor(t *testing.T) {
	const steps = 10000
	doors := must(pomdp.Parse("doors", strings.NewReader(`discount: 0.9 states: 2 actions: listen left right observations: 2
		T: * uniform T: listen identity O: * uniform O: listen 0.85 0.15 0.15 0.85
		R: * : * : * : * -1 R: left : 0 : * : * 10 R: left : 1 : * : * -30 R: right : 0 : * : * -30 R: right : 1 : * : * 10`)))
	for free, succeeded := range map[int]bool{steps: false, steps * 87 / 100: true} {
		a := must(New(t.Context(), &taxed{doors.World(""), free}, Config{})).(*modelAgent)
		must(a.Run(t.Context(), Options{Steps: steps}))
		first, last := a.race.contenders[0], a.race.contenders[len(a.race.contenders)-1]
		if got := last != first && last.policy().Graph != nil && last.policy().Worth < first.policy().Worth; got != succeeded {
			t.Errorf("taxed after %d steps, the first plan is\n%s\nand the last\n%s", free, first, last)
		}
	}
}

// veil returns the problem that a process poses to one who knows it.
func veil(p *pomdp.Process) plan.POMDP {
	v := plan.POMDP{Discount: p.Discount, Results: make([][][]plan.Result, len(p.States))}
	for state, share := range p.Start() {
		v.Starts = append(v.Starts, plan.Result{Probability: share, Next: state})
		v.Results[state] = make([][]plan.Result, len(p.Actions))
		for action := range p.Actions {
			for r, share := range p.Results(state, action) {
				v.Results[state][action] = append(v.Results[state][action], plan.Result{Probability: share, Reward: r.Reward, Observation: r.Observation, Next: r.State})
			}
		}
	}
	v.Starts = slices.DeleteFunc(v.Starts, func(r plan.Result) bool { return r.Probability == 0 })
	return v
}
