package agent_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
)

// A gauged world has one more sensor of numbers. Its gauge is told the episode's ticks, and may alter the outcome.
type gauged struct {
	world.World
	gauge func(tick int, o *world.Outcome) float64
	tick  int
}

func (g *gauged) Spec() world.Spec {
	spec := g.World.Spec()
	spec.Sensors = append(spec.Sensors, world.Sensor{Name: "gauge", Number: true})
	return spec
}

func (g *gauged) Reset(seed uint64) (world.Outcome, error) {
	g.tick = 0
	return g.read(g.World.Reset(seed))
}

func (g *gauged) Step(action []string) (world.Outcome, error) {
	g.tick++
	return g.read(g.World.Step(action))
}

func (g *gauged) read(o world.Outcome, err error) (world.Outcome, error) {
	x := g.gauge(g.tick, &o)
	o.Sensors = append(o.Sensors, fmt.Sprint(x))
	return o, err
}

// planned lets a planner act, and returns the agent that it ends with.
func planned(t *testing.T, w world.World, task piaget.Task, steps int) (agent.Kind, *piaget.Model) {
	t.Helper()
	learner, err := piaget.NewLearner(w.Spec().Layout(), piaget.Options{})
	if err != nil {
		t.Fatal(err)
	}
	searcher, err := agent.Control(w.Spec(), nil, task, 1)
	if err != nil {
		t.Fatal(err)
	}
	planner, err := agent.NewPlanner(t.Context(), w.Spec(), learner, searcher, task, 1)
	if err != nil {
		t.Fatal(err)
	}
	if tally, err := agent.Run(t.Context(), w, learner, agent.Options{Steps: steps, Policy: planner}); err != nil || tally.Steps != steps {
		t.Fatalf("ran %+v, %v", tally, err)
	}
	model := learner.Model(t.Context())
	return planner.Kind(), model
}

func TestIdleMeasurementsAreLeftOut(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, gauge := range map[string]func(int, *world.Outcome) float64{
		"thermometer": func(int, *world.Outcome) float64 { return 20 + rng.NormFloat64() },
		"battery":     func(tick int, _ *world.Outcome) float64 { return 1 - float64(tick)/200 },
		"noisy rewards": func(tick int, o *world.Outcome) float64 {
			o.Reward *= 1 + rng.NormFloat64()/10
			return rng.Float64()
		},
		"halves": func(_ int, o *world.Outcome) float64 {
			o.Sensors[1] = fmt.Sprint(world.Number(o.Sensors[1]) / 2)
			return 0.5
		},
	} {
		w := &gauged{World: &grid{rows: []string{"S.#...", ".##.#.", "....#G"}, step: -1, limit: 100}, gauge: gauge}
		kind, model := planned(t, w, piaget.Task{}, 400)
		frozen, _, err := agent.Config{From: model, Frozen: true}.Resolve(w)
		if kind != agent.SchemasAgent || frozen.Kind != agent.SchemasAgent || err != nil {
			t.Errorf("%s: chose %q, and frozen %q, %v", name, kind, frozen.Kind, err)
		} else if score, policy := played(t, w, model, piaget.Task{}, 1); score.Actions != 11 || strings.Contains(policy, "gauge") {
			t.Errorf("%s: got %+v by\n%s", name, score, policy)
		}
	}
}

func TestMeasurementsThatMatterCallForControl(t *testing.T) {
	level := 0.0
	rng := rand.New(rand.NewPCG(1, 2))
	drift := func(int, *world.Outcome) float64 { return rng.Float64() }
	for name, c := range map[string]struct {
		rows, goal string
		steps      int
		gauge      func(int, *world.Outcome) float64
	}{
		"nothing else":      {"S", "", 40, drift},
		"named by the goal": {"S..", "gauge > 100", 40, drift},
		"nothing to gain":   {"S..", "", 257, drift},
		"late, and paid for": {"S.", "", 128, func(tick int, o *world.Outcome) float64 {
			if level += math.Pi; level < 60 {
				return 0
			}
			o.Reward *= level
			return level
		}},
	} {
		w := &gauged{World: &grid{rows: []string{c.rows}, step: -1}, gauge: c.gauge}
		if kind, _ := planned(t, w, piaget.Task{Goal: c.goal}, c.steps); kind != agent.ControlAgent {
			t.Errorf("%s: chose %q", name, kind)
		}
	}
}

func TestWholeMeasurementsAreToldFromPlaces(t *testing.T) {
	for shown, want := range map[string]agent.Kind{
		"400 412 407 421 415 409 423 437": agent.ControlAgent,
		"400 401 421 420 400 401 402 422": agent.SchemasAgent,
		"0 12 25 25 39 36 50 61":          agent.ControlAgent,
		"1 6 3 4 2 6 1 5":                 agent.SchemasAgent,
	} {
		values := strings.Fields(shown)
		w := &gauged{World: &grid{rows: []string{"S"}}, gauge: func(int, *world.Outcome) (x float64) {
			x, values = world.Number(values[0]), values[1:]
			return x
		}}
		if kind, _ := planned(t, w, piaget.Task{}, len(values)); kind != want {
			t.Errorf("%s: chose %q", shown, kind)
		}
	}
}

// dials is a world that only has a spec.
type dials struct {
	world.World
	effectors []world.Effector
}

func (d dials) Spec() world.Spec { return world.Spec{Effectors: d.effectors} }

func TestNotchesAreFewAndEven(t *testing.T) {
	for count, want := range map[int]string{1: "-0.1 0 0.1 0.2 0.3", 2: "-0.1 0 0.1 0.2 0.3", 3: "-0.1 0.1 0.3", 8: ""} {
		w := dials{effectors: slices.Repeat([]world.Effector{{Low: -0.1, High: 0.3}}, count)}
		if got := strings.Join(agent.Notched(w, nil).Spec().Effectors[0].Values, " "); got != want {
			t.Errorf("%d effectors: got %q, want %q", count, got, want)
		}
	}
}

// dialled is a world with one effector that takes a number, and one sensor. It only has a spec.
type dialled struct {
	world.World
	sensor world.Sensor
}

func (d dialled) Spec() world.Spec {
	return world.Spec{Effectors: []world.Effector{{Name: world.Action, High: 1}}, Sensors: []world.Sensor{d.sensor}, Reward: true}
}

func TestOnlyTheSchemasAgentNotchesANumber(t *testing.T) {
	for want, sensor := range map[agent.Kind]world.Sensor{agent.ControlAgent: {Name: "x", Number: true}, agent.SchemasAgent: {Name: "x"}} {
		c, w, err := agent.Config{}.Resolve(dialled{sensor: sensor})
		if err != nil || c.Kind != want || w.Spec().Effectors[0].IsNumber() != (want == agent.ControlAgent) {
			t.Errorf("%+v: chose %q for %+v, %v", sensor, c.Kind, w.Spec().Effectors, err)
		}
	}
}
