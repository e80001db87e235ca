package policysearch

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLandsSoftlyAndThenHoldsWhatRealTrialsFavour(t *testing.T) {
	slow(t)
	w := probe()
	l := hasty(w.Spec(), Options{})
	l.effort *= 8
	drive(w, 2500, l.Act, l.See)
	g := must(l.Gist())
	if first := g.Describe().States[0]; first.When() != "foot 0.5 or more" || first.Controller != "coast" || test(t, w, g).Reward < 160 {
		t.Errorf("%+v\n%s", test(t, w, g), g)
	}
}

func TestASwitchThatLeavesTheMotionForeseeableIsNoContact(t *testing.T) {
	laden := probe()
	laden.step = func(x []float64, action int, _ *rand.Rand) (float64, bool) {
		x[1] += (0.1 - 0.2*float64(action)) * (1 - x[2]/2)
		x[0] += 0.05 * x[1]
		if x[0] < 0 {
			x[2] = 1
		}
		return 0, false
	}
	for want, w := range []*plant{laden, probe()} {
		l := wander(w, 6000)
		if got := findContact(l.plannerState.space, l.stream(0)); len(got) != want {
			t.Errorf("found %v, want %d", got, want)
		}
	}
}

func TestErrorsInARewardForProgressDoNotAddUp(t *testing.T) {
	w := probe()
	potential := func(x []float64) float64 { return -100 * math.Hypot(x[0], x[1]) }
	w.step = func(x []float64, action int, _ *rand.Rand) (float64, bool) {
		before := potential(x)
		x[1] += 0.1 - 0.2*float64(action) - 0.1*x[1]
		x[0] += 0.05 * x[1]
		return potential(x) - before - 0.3*float64(1-action), false
	}
	sim := simulate(wander(w, 900), 2)
	sim.begin(scenario{start: state{0.9, 0, 0}})
	sum := 0.0
	for tick := range 400 {
		sim.step(action{float64(tick % 2)})
		sum += sim.earned
	}
	if want := potential(sim.actual) + 90 - 0.3*200; math.Abs(sum-want) > 10 {
		t.Errorf("hovering is foreseen to earn %v, and earns %v", sum, want)
	}
}

func TestARolloutKeepsToTheCircleOfAnAngle(t *testing.T) {
	w := rotor()
	sim := simulate(wander(w, 900), 2)
	must(w.Reset(7))
	sim.begin(scenario{start: w.x})
	for range 30 {
		sim.step(action{1})
		must(w.Step([]string{"forth"}))
	}
	if x := sim.actual; math.Abs(math.Hypot(x[2], x[3])-1) > 1e-9 || math.Abs(x[0]-w.x[0]) > 0.05 || math.Abs(x[2]-w.x[2]) > 0.05 {
		t.Errorf("foresaw %v, and it is %v", x, w.x)
	}
}

func TestAPlanSaysWhatRealTrialsDidAfterAContact(t *testing.T) {
	l := must(New(probe().Spec(), Options{}))
	x := stateSpace{memory: &l.memory, contact: contact{{sensor: 2, usual: 0, other: 1}}}
	const burn, coast = 0, 1
	for i, choice := range []float64{coast, burn, coast} {
		e := l.memory.begin(state{1, 0, 0}, true)
		for range 2 * soon {
			e.states = append(e.states, state{0, 0, 1})
			e.actions = append(e.actions, action{choice})
			e.rewards = append(e.rewards, float64(i))
		}
		e.ended = i == 0
	}
	plan := must(l.compose(x.export(x.holding(coast, x.actions.rest(burn))))).WithContact(x.afterContact(coast)).String()
	for _, want := range []string{"coast  -> held after a contact", "2 real trials kept to the plan and earned 23 on average; the world ended 1."} {
		if !strings.Contains(plan, want) {
			t.Errorf("lacks %q:\n%s", want, plan)
		}
	}
}

func TestASwitchThatIsLeftAtOnceIsNoContact(t *testing.T) {
	for lift, want := range map[int]int{2: 0, 2 * soon: 1} {
		l := must(New(probe().Spec(), Options{}))
		for range 3 {
			e := l.memory.begin(state{1, 0, 0}, true)
			for tick := range 4 * soon {
				e.states = append(e.states, state{1, 0, float64(min(tick/lift, 1))})
				e.actions = append(e.actions, action{0})
				e.rewards = append(e.rewards, 0)
			}
		}
		x := stateSpace{memory: &l.memory}
		d := &dynamics{stateSpace: x, scales: measureScales(x, x.moves())}
		d.findStarts(x.moves())
		if got := d.lastingSwitches(); len(got) != want {
			t.Errorf("a switch that closes after %d ticks gives %v", lift, got)
		}
	}
}
