// Package arena turns the rules of a task on a plane into a world. It adds what all such worlds
// share: the clock, the score, and the variations in scale, units and irrelevant sensors.
package arena

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/internal/setting"
)

// Source is the paper that the arenas come from.
const Source = "The paper on Jean and Experimental State Splitting"

// Settings are the variations of an arena.
type Settings struct {
	Scenario string
	// Ranges multiplies every length, and Speeds every speed.
	Ranges, Speeds float64
	// Units is metric or imperial.
	Units string
	// Irrelevant is the number of added sensors that have nothing to do with the task.
	Irrelevant int
}

// Parse reads a list of settings. The first scenario is the default.
func Parse(list string, scenarios ...string) (Settings, error) {
	const factor = "a factor from 0.1 to 10"
	s := Settings{Scenario: scenarios[0], Ranges: 1, Speeds: 1, Units: metric}
	err := setting.Parse(list, []setting.Setting{
		{Name: "scenario", Value: &s.Scenario},
		{Name: "ranges", Value: &s.Ranges, Kind: factor},
		{Name: "speeds", Value: &s.Speeds, Kind: factor},
		{Name: "units", Value: &s.Units},
		{Name: "irrelevant", Value: &s.Irrelevant, Kind: "a whole number"},
	})
	switch {
	case err != nil:
	case !slices.Contains(scenarios, s.Scenario):
		err = fmt.Errorf("scenario must be one of %s, not %q", strings.Join(scenarios, ", "), s.Scenario)
	case !(s.Ranges >= 0.1 && s.Ranges <= 10):
		err = fmt.Errorf("ranges must be %s, not %v", factor, s.Ranges)
	case !(s.Speeds >= 0.1 && s.Speeds <= 10):
		err = fmt.Errorf("speeds must be %s, not %v", factor, s.Speeds)
	case s.Units != metric && s.Units != imperial:
		err = fmt.Errorf("units must be %s or %s, not %q", metric, imperial, s.Units)
	case s.Irrelevant < 0 || s.Irrelevant > 1000:
		err = fmt.Errorf("irrelevant must be from 0 to 1000, not %d", s.Irrelevant)
	}
	return s, err
}

// Rules are the course of a task.
type Rules interface {
	// Start sets up a trial, whose chance all comes from rng.
	Start(rng *rand.Rand)
	// Tick takes a valid action, and reports whether that decides the trial.
	Tick(action []string) (won, lost bool)
	// Show puts the sensors on a panel, always the same ones in the same order.
	Show(*Panel)
}

// Separate streams let a seed give the same trial with and without irrelevant sensors.
const (
	rulesStream = 0x72756c6573
	noiseStream = 0x6e6f697365
)

type arena struct {
	spec         world.Spec
	rules        Rules
	imperial     bool
	noise        noise
	limit, ticks int
	running      bool
}

// New returns the world of some rules, in which a trial lasts at most limit ticks. It fills in the
// spec's sensors and rewards.
func New(spec world.Spec, rules Rules, limit int, s Settings) world.World {
	a := &arena{spec: spec, rules: rules, imperial: s.Units == imperial, limit: limit}
	a.noise.levels = make([]float64, s.Irrelevant)
	a.start(0)
	a.spec.Sensors = a.show(&Panel{describing: true}).sensors
	a.spec.Reward, a.spec.Terminates = true, true
	a.spec.Description.Rewards = fmt.Sprintf("-1 a tick. A trial ends after %d ticks, and one that is not won totals -%[1]d.", limit)
	return a
}

func (a *arena) Spec() world.Spec { return a.spec }

func (a *arena) Reset(seed uint64) (world.Outcome, error) {
	a.start(seed)
	a.ticks, a.running = 0, true
	return world.Outcome{Sensors: a.show(&Panel{}).values()}, nil
}

func (a *arena) Step(action []string) (world.Outcome, error) {
	if _, err := a.spec.Indices(action); err != nil {
		return world.Outcome{}, err
	}
	if !a.running {
		return world.Outcome{}, errors.New("no trial is under way; reset the world first")
	}
	won, lost := a.rules.Tick(action)
	a.noise.tick()
	a.ticks++
	o := world.Outcome{Sensors: a.show(&Panel{}).values(), Reward: -1, Terminated: won || lost}
	if lost {
		o.Reward -= float64(a.limit - a.ticks)
	}
	o.Truncated = !o.Terminated && a.ticks == a.limit
	a.running = !o.Terminated && !o.Truncated
	return o, nil
}

func (a *arena) start(seed uint64) {
	a.rules.Start(rand.New(rand.NewPCG(seed, rulesStream)))
	a.noise.start(rand.New(rand.NewPCG(seed, noiseStream)))
}

func (a *arena) show(p *Panel) *Panel {
	p.imperial = a.imperial
	p.text, p.ends = make([]byte, 0, 8*len(a.spec.Sensors)), make([]int, 0, len(a.spec.Sensors))
	a.rules.Show(p)
	a.noise.show(p)
	return p
}
