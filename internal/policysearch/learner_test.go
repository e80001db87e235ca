package policysearch

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// drive acts on a world as package agent does, and returns the steps.
func drive(w world.World, steps int, act func() []string, see func(experience.Step) (reset bool)) (all []experience.Step) {
	for reset := true; len(all) < steps; {
		var step experience.Step
		if reset {
			step = experience.Step{Inputs: []string{""}, Outputs: append(must(w.Reset(uint64(len(all)))).Sensors, "", "")}
		} else {
			step.Inputs = act()
			o := must(w.Step(step.Inputs))
			step.Outputs = append(o.Sensors, strconv.FormatFloat(o.Reward, 'g', -1, 64), strconv.FormatBool(o.Terminated))
			step.Last = o.Terminated || o.Truncated
		}
		reset = see(step) || step.Last
		step.Last = reset
		all = append(all, step)
	}
	return all
}

func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}

// learn returns a gist, and the steps that went into it.
func learn(t *testing.T, w world.World, steps int, options Options) (*gist.Gist, []experience.Step) {
	slow(t)
	l := must(New(w.Spec(), options))
	l.effort /= 2
	all := drive(w, steps, l.Act, l.See)
	return must(l.Gist()), all
}

// script scores a policy that was written with the plant's equations at hand.
func script(t *testing.T, w world.World, options gist.Options, sum gist.Sum, threshold float64, below, above string) gist.Score {
	p := &gist.Policy{Sum: sum, Threshold: threshold, Pass: &gist.Policy{Action: []string{below}}, Fail: &gist.Policy{Action: []string{above}}}
	return test(t, w, must(gist.Compose(w.Spec(), options, p)))
}

func test(t *testing.T, w world.World, g *gist.Gist) gist.Score {
	return must(g.Test(t.Context(), w, 40, 99))
}

func only(sensor string) gist.Sum { return gist.Sum{{Sensor: sensor, Weight: 1}} }

func TestExploresToARewardAndThenPlansForNewGoalsWithoutSteps(t *testing.T) {
	w := swing()
	g, steps := learn(t, w, 800, Options{})
	if got, want := test(t, w, g), script(t, w, gist.Options{}, only("spin"), 0, "back", "forth"); got.Reward < want.Reward || want.Ticks == 150 {
		t.Errorf("earned %v, and pumping with the swing earns %v\n%s", got.Reward, want.Reward, g)
	}

	l := must(New(w.Spec(), Options{Goal: "angle < -1 and abs(spin) < 0.1", From: g}))
	for _, step := range steps {
		l.Remember(step)
	}
	if g = must(l.Gist()); test(t, w, g).Won < 0.95 {
		t.Errorf("%+v\n%s", test(t, w, g), g)
	}
}

func TestBalancesByAWeightedSumInAnyUnits(t *testing.T) {
	g, _ := learn(t, broom(), 600, Options{})
	if d := g.Describe(); test(t, broom(), g).Reward < 195 || len(d.States) != 2 || len(d.States[0].Bounds[0].Sum) != 2 {
		t.Errorf("%+v\n%s", test(t, broom(), g), g)
	}
}

func TestHoldsARoomInItsBandThroughAHiddenLag(t *testing.T) {
	g, _ := learn(t, room(), 1000, Options{})
	if got, want := test(t, room(), g), script(t, room(), gist.Options{}, only("temperature"), 21, "on", "off"); got.Reward < 0.97*want.Reward {
		t.Errorf("earned %v, and a thermostat at 21 earns %v\n%s", got.Reward, want.Reward, g)
	}
}

func TestAskingForTheGistChangesNothing(t *testing.T) {
	slow(t)
	run := func(ask int) []experience.Step {
		l := hasty(room().Spec(), Options{Seed: 1})
		return drive(room(), 450, l.Act, func(step experience.Step) bool {
			if ask--; ask == 0 {
				must(l.Gist())
			}
			return l.See(step)
		})
	}
	if !reflect.DeepEqual(run(0), run(160)) {
		t.Error("it acted differently")
	}
}

// hasty returns a learner that searches very little.
func hasty(spec world.Spec, options Options) *Learner {
	l := must(New(spec, options))
	l.effort /= 200
	return l
}

// odd is a tank with one more sensor, which shows whatever it likes.
type odd struct {
	*plant
	number bool
	shows  func(*plant) string
}

func (o odd) Spec() world.Spec {
	spec := o.plant.Spec()
	spec.Sensors = append(spec.Sensors, world.Sensor{Name: "odd", Number: o.number})
	return spec
}

func (o odd) add(outcome world.Outcome, err error) (world.Outcome, error) {
	outcome.Sensors = append(outcome.Sensors, o.shows(o.plant))
	return outcome, err
}

func (o odd) Reset(seed uint64) (world.Outcome, error)    { return o.add(o.plant.Reset(seed)) }
func (o odd) Step(action []string) (world.Outcome, error) { return o.add(o.plant.Step(action)) }

func TestAnOddSensorDoesNoHarm(t *testing.T) {
	slow(t)
	among := func(values ...string) func(*plant) string {
		return func(p *plant) string { return oneOf(values, p.rng) }
	}
	for name, w := range map[string]odd{
		"constant":          {tank(), true, among("3")},
		"always missing":    {tank(), true, among("")},
		"sometimes missing": {tank(), true, among("", "1", "2.5", "7", "NaN", "4", "5")},
		"enormous":          {tank(), true, among("1e308", "-1e308", "3e200", "0")},
		"minute":            {tank(), true, among("1e-320", "2e-310", "1e-200")},
		"no symbol":         {tank(), false, among("")},
		"endless symbols":   {tank(), false, func(p *plant) string { return fmt.Sprint("tick ", p.ticks) }},
		"a lamp":            {tank(), false, func(p *plant) string { return fmt.Sprint(p.x[0] > 3) }},
	} {
		l := hasty(w.Spec(), Options{Limit: 80})
		l.effort *= 5
		drive(w, 500, l.Act, l.See)
		var g gist.Gist
		if err := json.Unmarshal(must(json.Marshal(must(l.Gist()))), &g); err != nil {
			t.Fatal(name, err)
		}
		if shown := explain.Dynamics(g.PlannedOn()); shown[0].Column != "level" || strings.Contains(fmt.Sprint(shown), "NaN") || second(json.Marshal(shown)) != nil {
			t.Errorf("%s: the dynamics are %v", name, shown)
		}
		if got, want := test(t, w, &g), script(t, w, gist.Options{Limit: 80}, only("level"), 6, "fill", "drain"); got.Reward < 1.2*want.Reward {
			t.Errorf("%s: earned %v, and could have %v\n%s", name, got.Reward, want.Reward, &g)
		}
	}
}

func TestHandsOutAGistAfterAnyNumberOfSteps(t *testing.T) {
	instant := tank()
	instant.step = func(x []float64, action int, _ *rand.Rand) (float64, bool) { return float64(action), true }
	for _, steps := range []int{0, 1, 2, 20, 60} {
		for _, goal := range []string{"", "level >= 0", "level < -5"} {
			for _, w := range []*plant{tank(), instant} {
				l := hasty(w.Spec(), Options{Goal: goal, Limit: 10})
				l.Remember(experience.Step{Last: true})
				drive(w, steps, l.Act, l.See)
				if g := must(l.Gist()); w == instant && goal == "" && steps == 60 && test(t, w, g).Reward != 1 {
					t.Errorf("missed the better of two actions:\n%s", g)
				}
			}
		}
	}
}

// wander returns a learner that remembers random actions, each kept up for a few ticks.
func wander(w world.World, steps int) *Learner {
	l, rng := must(New(w.Spec(), Options{})), rand.New(rand.NewPCG(1, 2))
	action := l.memory.actions.choices[0]
	drive(w, steps, func() []string {
		if rng.IntN(6) == 0 {
			action = oneOf(l.memory.actions.choices, rng)
		}
		return action
	}, func(step experience.Step) bool {
		l.Remember(step)
		return false
	})
	return l
}

// atRandom returns a learner that remembers random actions.
func atRandom(w world.World, steps int) *Learner {
	rng := rand.New(rand.NewPCG(1, 2))
	return remembering(w, drive(w, steps, func() []string { return w.Spec().RandomAction(rng) }, func(experience.Step) bool { return false }))
}

func remembering(w world.World, steps []experience.Step) *Learner {
	l := must(New(w.Spec(), Options{}))
	for _, step := range steps {
		l.Remember(step)
	}
	return l
}

func simulate(l *Learner, rounds int) *simulator {
	d := learnDynamics(l.plannerState.space, nil, l.stream(replanStream))
	for range rounds - 1 {
		d = learnDynamics(d.stateSpace, d, l.stream(replanStream))
	}
	return l.newSearch(d, l.stream(replanStream)).simulator
}

func TestDynamicsForeseeALongRun(t *testing.T) {
	for name, w := range map[string]*plant{"swing": swing(), "broom": broom(), "room": room(), "tank": tank(), "wheel": wheel()} {
		sim := simulate(wander(w, 900), 2)
		clear(sim.processNoise)
		must(w.Reset(7))
		sim.begin(scenario{start: w.x[:len(w.sensors)]})
		for tick := range 8 {
			action := tick / 2 % 2 * (len(w.actions) - 1)
			sim.step([]float64{float64(action)})
			must(w.Step([]string{w.actions[action]}))
		}
		for f, s := range sim.sensors() {
			if math.Abs(sim.actual[f]-w.x[f]) > 0.04*s.width() {
				t.Errorf("%s: foresaw %s at %v, and it is %v", name, w.sensors[f], sim.actual[f], w.x[f])
			}
		}
	}
}

func TestTellsASensorsErrorFromTheWorldsChance(t *testing.T) {
	slow(t)
	if sim := simulate(wander(room(), 1500), 3); math.Abs(sim.measurementNoise[0]-0.03) > 0.005 || sim.processNoise[0] > 0.015 {
		t.Errorf("the room has measurement noise %v and process noise %v", sim.measurementNoise, sim.processNoise)
	}
	if sim := simulate(wander(tank(), 1500), 2); math.Abs(sim.processNoise[0]-0.01) > 0.002 || sim.measurementNoise[0] > 0.004 || !sim.scales[0].floor || sim.scales[0].ceiling {
		t.Errorf("the tank has measurement noise %v, process noise %v and scale %+v", sim.measurementNoise, sim.processNoise, sim.scales[0])
	}
}

func TestLearnsWhereEpisodesEnd(t *testing.T) {
	sim := simulate(wander(broom(), 900), 1)
	for tilt, want := range map[float64]bool{89700: true, 89800: false, 90000: false, 90200: false, 90300: true} {
		sim.begin(scenario{start: state{(tilt - 90000) * 2e-7, tilt - (tilt-90000)/10}})
		if ends := sim.step(action{0}); ends > 0.5 != want {
			t.Errorf("at tilt %v the chance of an end is %v", sim.actual[1], ends)
		}
	}
}

func TestTheSearchAndTheGistActAlike(t *testing.T) {
	for _, w := range []world.World{swing(), newPuck(), newFork(false)} {
		l := atRandom(w, 900)
		s := l.newSearch(simulate(l, 1).dynamics, l.stream(0))
		p := s.actions.rest(0)
		for range 60 {
			p = s.mutator.mutate(p, s.trajectory(p, s.scenarios(2, s.rng)))
			g := must(l.compose(s.export(p)))
			follower := must(g.Follow(l.memory.spec))
			trajectory := s.trajectory(p, s.scenarios(1, s.rng))
			for _, x := range trajectory[:min(len(trajectory), 50)] {
				want := s.actions.act(p, x, make(action, s.actions.width()))
				if got := must(follower.Decide(l.memory.spell(x))).Action; !slices.Equal(s.actions.read(got), want) {
					t.Fatalf("at %v the gist does %v, and the policy %v\n%s", x, got, want, g)
				}
			}
			if back, space := l.memory.adopt(g.Policy()); !reflect.DeepEqual(space.export(back), s.export(p)) {
				t.Fatalf("came back changed:\n%s", g)
			}
		}
	}
}

func TestRefusesWhatItCannotPlanFor(t *testing.T) {
	blind, aimless := swing().Spec(), swing().Spec()
	blind.Sensors, aimless.Reward = nil, false
	for want, err := range map[string]error{
		"no sensor":           second(New(blind, Options{})),
		"a goal or a reward":  second(New(aimless, Options{})),
		"condition on angle,": second(New(swing().Spec(), Options{Goal: "height > 1"})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func second[T any](_ T, err error) error { return err }
