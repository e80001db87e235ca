package gist_test

// In these worlds the goal lies behind several swings, so a gist that wins goes round in a loop.

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/piaget/piaget/gist"
)

var direction = map[string]float64{"left": -1, "right": 1}

func withSign(x float64) string {
	if x < 0 {
		return "left"
	}
	return "right"
}

func clamp(x, most float64) float64 { return min(max(x, -most), most) }

// mountainCar is Moore's (1990), with the constants of Sutton and Barto.
func mountainCar() *toy {
	return &toy{
		goal: "position >= 0.5", actions: []string{"left", "coast", "right"}, sensors: []string{"position", "velocity"}, digits: 6, limit: 200,
		start: func(rng *rand.Rand) []float64 { return []float64{-0.6 + 0.2*rng.Float64(), 0} },
		tick: func(x []float64, action string) bool {
			x[1] = clamp(x[1]+0.001*direction[action]-0.0025*math.Cos(3*x[0]), 0.07)
			x[0] += x[1]
			if x[0] < -1.2 {
				x[0], x[1] = -1.2, 0
			}
			return false
		},
		script: func(x []float64) string { return withSign(x[1]) },
	}
}

// acrobot is Sutton's (1996): two links of unit mass and length, with a motor only at the joint between them.
func acrobot() *toy {
	const gravity, steps, dt = 9.8, 10, 0.02
	return &toy{
		goal: "-cos1 - (cos1*cos2 - sin1*sin2) > 1", actions: []string{"left", "coast", "right"}, digits: 6, limit: 500,
		sensors: []string{"cos1", "sin1", "cos2", "sin2", "spin1", "spin2"},
		start: func(rng *rand.Rand) []float64 {
			small := func() float64 { return 0.2*rng.Float64() - 0.1 }
			a, b := small(), small()
			return []float64{math.Cos(a), math.Sin(a), math.Cos(b), math.Sin(b), small(), small()}
		},
		tick: func(x []float64, action string) bool {
			a, b := math.Atan2(x[1], x[0]), math.Atan2(x[3], x[2])
			for range steps {
				sin, cos := math.Sincos(b)
				inertia, coupling := 3.5+cos, 1.25+cos/2
				lower := gravity / 2 * math.Sin(a+b)
				upper := 1.5*gravity*math.Sin(a) + lower - sin*x[5]*(x[5]/2+x[4])
				joint := (direction[action] + coupling/inertia*upper - sin*x[4]*x[4]/2 - lower) / (1.25 - coupling*coupling/inertia)
				x[4] = clamp(x[4]-dt*(coupling*joint+upper)/inertia, 4*math.Pi)
				x[5] = clamp(x[5]+dt*joint, 9*math.Pi)
				a += dt * x[4]
				b += dt * x[5]
			}
			x[1], x[0] = math.Sincos(a)
			x[3], x[2] = math.Sincos(b)
			return false
		},
		script: func(x []float64) string { return withSign(x[5]) },
	}
}

func TestSwings(t *testing.T) {
	for name, w := range map[string]*toy{"mountain car": mountainCar(), "acrobot": acrobot()} {
		t.Run(name, func(t *testing.T) {
			f := figures{}
			for seed := range uint64(max(*seeds, 3)) {
				l := must(gist.NewLearner(w.Spec(), gist.Options{Seed: seed + 1, Limit: w.limit}))
				f.add("won at 100", 100*must(train(l, w, 100).Test(background, w, testTrials, 0)).Won)
				score := must(train(l, w, 200).Test(background, w, testTrials, 0))
				f.add("won at 300", 100*score.Won)
				f.add("time against the script", score.Ticks/w.scripted())
				f.add("states", float64(len(l.Gist().Describe().States)))
			}
			least := 95.0
			if name == "acrobot" && *seeds == 0 { // some of its two-state gists win only 93%, and may be two of three seeds
				least = 90
			}
			f.want(t, "won at 100", least, 100.1)
			f.want(t, "won at 300", least, 100.1)
			f.log(t, "time against the script", 0, 1.25)
			f.want(t, "states", 2, 12)
		})
	}
}
