package policysearch

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/piaget/piaget/world"
)

// A plant is a small numeric world. Its sensors show the first of its variables.
type plant struct {
	sensors, actions []string
	limit            int // or 0
	start            func(*rand.Rand) []float64
	step             func(x []float64, action int, rng *rand.Rand) (reward float64, ends bool)
	measurementNoise float64

	x     []float64
	rng   *rand.Rand
	ticks int
}

func (p *plant) Spec() world.Spec {
	spec := world.Spec{Effectors: []world.Effector{{Name: world.Action, Values: p.actions}}, Reward: true, Terminates: true}
	for _, name := range p.sensors {
		spec.Sensors = append(spec.Sensors, world.Sensor{Name: name, Number: true})
	}
	return spec
}

func (p *plant) Reset(seed uint64) (world.Outcome, error) {
	p.rng, p.ticks = rand.New(rand.NewPCG(seed, 0)), 0
	p.x = p.start(p.rng)
	return world.Outcome{Sensors: p.show()}, nil
}

func (p *plant) Step(action []string) (world.Outcome, error) {
	reward, ends := p.step(p.x, slices.Index(p.actions, action[0]), p.rng)
	p.ticks++
	return world.Outcome{Sensors: p.show(), Reward: reward, Terminated: ends, Truncated: p.ticks == p.limit}, nil
}

func (p *plant) show() (values []string) {
	for _, x := range p.x[:len(p.sensors)] {
		values = append(values, strconv.FormatFloat(x+p.measurementNoise*p.rng.NormFloat64(), 'g', -1, 64))
	}
	return values
}

// swing must be pumped several times before it is high enough, and shows nothing of that until then.
func swing() *plant {
	return &plant{
		sensors: []string{"angle", "spin"}, actions: []string{"back", "rest", "forth"}, limit: 150,
		start: func(rng *rand.Rand) []float64 { return []float64{0.2*rng.Float64() - 0.1, 0} },
		step: func(x []float64, action int, _ *rand.Rand) (float64, bool) {
			x[1] += 0.03*float64(action-1) - 0.15*math.Sin(x[0])
			x[0] += 0.2 * x[1]
			return -1, x[0] > 1.8
		},
	}
}

// broom falls unless it is balanced. Its sensors have units and offsets far apart.
func broom() *plant {
	const upright, unit = 90000, 1000
	return &plant{
		sensors: []string{"spin", "tilt"}, actions: []string{"left", "right"}, limit: 200,
		start: func(rng *rand.Rand) []float64 { return []float64{0, upright + unit*(0.1*rng.Float64()-0.05)} },
		step: func(x []float64, action int, rng *rand.Rand) (float64, bool) {
			x[0] += 1e-4 * (0.3*(x[1]-upright)/unit + 0.1*float64(2*action-1) + 0.02*rng.NormFloat64())
			x[1] += unit * 0.05 * x[0] / 1e-4
			return 1, math.Abs(x[1]-upright) > 0.25*unit
		},
	}
}

// room pays for being near 21 degrees. Its heater stays warm for a while, which no sensor shows.
func room() *plant {
	return &plant{
		sensors: []string{"temperature"}, actions: []string{"off", "on"}, limit: 150, measurementNoise: 0.03,
		start: func(rng *rand.Rand) []float64 { return []float64{17 + 2*rng.Float64(), 0} },
		step: func(x []float64, action int, _ *rand.Rand) (float64, bool) {
			x[1] += 0.3 * (float64(action) - x[1])
			x[0] += 0.02*(10-x[0]) + 0.5*x[1]
			if math.Abs(x[0]-21) < 0.5 {
				return 1, false
			}
			return 0, false
		},
	}
}

// wheel shows its angle from 0 to 360 degrees.
func wheel() *plant {
	return &plant{
		sensors: []string{"angle"}, actions: []string{"back", "forth"}, limit: 100,
		start: func(rng *rand.Rand) []float64 { return []float64{340 + 10*rng.Float64()} },
		step: func(x []float64, action int, _ *rand.Rand) (float64, bool) {
			x[0] = math.Mod(x[0]+360+17*float64(action)-4, 360)
			return 0, false
		},
	}
}

// tank cannot fall below empty, and never ends an episode.
func tank() *plant {
	return &plant{
		sensors: []string{"level"}, actions: []string{"drain", "fill"},
		start: func(rng *rand.Rand) []float64 { return []float64{2 * rng.Float64()} },
		step: func(x []float64, action int, rng *rand.Rand) (float64, bool) {
			x[0] = max(x[0]+0.5*float64(action)-0.2-0.02*x[0]+0.01*rng.NormFloat64(), 0)
			return -math.Abs(x[0] - 6), false
		},
	}
}

// A puck is to be brought to rest at 0 by a force of any size, which costs. No sensor shows its speed.
type puck struct {
	x, speed float64
	ticks    int
}

func newPuck() *puck { return &puck{} }

func (*puck) Spec() world.Spec {
	return world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Low: -1, High: 1}}, Sensors: []world.Sensor{{Name: "x", Number: true}},
		Reward: true, Terminates: true,
	}
}

func (p *puck) Reset(seed uint64) (world.Outcome, error) {
	*p = puck{x: 2*rand.New(rand.NewPCG(seed, 0)).Float64() - 1}
	return world.Outcome{Sensors: []string{fmt.Sprint(p.x)}}, nil
}

func (p *puck) Step(action []string) (world.Outcome, error) {
	force := world.Number(action[0])
	p.speed += 0.05 * force
	p.x += p.speed
	p.ticks++
	return world.Outcome{Sensors: []string{fmt.Sprint(p.x)}, Reward: -p.x*p.x - force*force, Truncated: p.ticks == 40}, nil
}

// A fork pays for taking the way that a lamp showed, once the walker has come far enough. Unless the lamp stays
// lit, it shows only at the start, and is then blank.
type fork struct {
	stays      bool
	blank, way string
	walked     float64
	rng        *rand.Rand
	ticks      int
}

func newFork(stays bool) *fork { return &fork{stays: stays, blank: "dark"} }

func (*fork) Spec() world.Spec {
	return world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: []string{"walk", "up", "down"}}},
		Sensors:   []world.Sensor{{Name: "walked", Number: true}, {Name: "lamp"}}, Reward: true, Terminates: true,
	}
}

func (f *fork) Reset(seed uint64) (world.Outcome, error) {
	f.rng, f.ticks = rand.New(rand.NewPCG(seed, 0)), 0
	f.way, f.walked = oneOf([]string{"up", "down"}, f.rng), f.rng.Float64()
	return world.Outcome{Sensors: []string{fmt.Sprint(f.walked), f.way}}, nil
}

func (f *fork) Step(action []string) (world.Outcome, error) {
	f.ticks++
	o := world.Outcome{Terminated: action[0] != "walk", Truncated: f.ticks == 12}
	switch {
	case action[0] == "walk":
		f.walked += 8 + 4*f.rng.Float64()
	case action[0] == f.way && f.walked > 15:
		o.Reward = 5
	default:
		o.Reward = -5
	}
	o.Sensors = []string{fmt.Sprint(f.walked), f.blank}
	if f.stays {
		o.Sensors[1] = f.way
	}
	return o, nil
}

// A rover is paid for staying near 0. Each click reverses its controls, and no sensor shows which way they are.
type rover struct {
	x, gear float64
	ticks   int
	rng     *rand.Rand
}

func (*rover) Spec() world.Spec {
	return world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: []string{"left", "right"}}},
		Sensors:   []world.Sensor{{Name: "x", Number: true}, {Name: "sound"}}, Reward: true, Terminates: true,
	}
}

func (r *rover) Reset(seed uint64) (world.Outcome, error) {
	*r = rover{gear: 1, rng: rand.New(rand.NewPCG(seed, 0))}
	r.x = 4*r.rng.Float64() - 2
	return world.Outcome{Sensors: []string{fmt.Sprint(r.x), "quiet"}}, nil
}

func (r *rover) Step(action []string) (world.Outcome, error) {
	push, sound := 0.2, "quiet"
	if action[0] == "left" {
		push = -push
	}
	r.x += r.gear*push + 0.02*r.rng.NormFloat64()
	if r.rng.IntN(5) == 0 {
		r.gear, sound = -r.gear, "click"
	}
	r.ticks++
	return world.Outcome{Sensors: []string{fmt.Sprint(r.x), sound}, Reward: -r.x * r.x, Truncated: r.ticks == 40}, nil
}

// probe is paid for coming lower and slower, and then for resting 20 ticks on the ground, where it rattles at random.
// It breaks if it comes down fast.
func probe() *plant {
	potential := func(x []float64) float64 { return -100*x[0] - 50*math.Abs(x[1]) }
	return &plant{
		sensors: []string{"height", "speed", "foot"}, actions: []string{"burn", "coast"}, limit: 150,
		start: func(rng *rand.Rand) []float64 { return []float64{0.8 + 0.2*rng.Float64(), 0, 0, 0} },
		step: func(x []float64, action int, rng *rand.Rand) (float64, bool) {
			before, burn := potential(x), float64(1-action)
			if x[2] == 1 {
				x[1] = 0.2 * rng.NormFloat64()
				x[3] = (x[3] + 1) * (1 - burn)
			} else {
				x[1] += 0.2*burn - 0.1
				x[0] += 0.05 * x[1]
			}
			switch {
			case x[3] == 20:
				return 100, true
			case x[2] == 0 && x[0] < 0 && x[1] < -0.6:
				x[1], x[2] = rng.NormFloat64(), 1
				return -100, true
			case x[0] < 0:
				x[2] = 1
			}
			return potential(x) - before - 0.3*burn, false
		},
	}
}

// rotor shows its angle in radians, and as a cosine and a sine.
func rotor() *plant {
	return &plant{
		sensors: []string{"angle", "spin", "cosine", "sine"}, actions: []string{"back", "forth"}, limit: 100,
		start: func(rng *rand.Rand) []float64 {
			angle := 6 * rng.Float64()
			return []float64{angle, 0, math.Cos(angle), math.Sin(angle)}
		},
		step: func(x []float64, action int, _ *rand.Rand) (float64, bool) {
			x[1] += 0.2*float64(action) - 0.1 - 0.3*math.Sin(x[0])
			x[0] += 0.1 * x[1]
			x[3], x[2] = math.Sincos(x[0])
			return 0, false
		},
	}
}
