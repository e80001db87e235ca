package markov

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
)

// walk returns random steps of a system, and its true states. The last result is the observed state.
func walk(episodes int, seed uint64, step func(state, action int, rng *rand.Rand) (next, result int)) (p Problem, states []int) {
	const steps = 50
	rng := rand.New(rand.NewPCG(seed, 0))
	p.Thorough = true
	for range episodes {
		p.Runs = append(p.Runs, experience.Run{From: len(states), To: len(states) + steps, Starts: true})
		state, result := 0, -1
		for range steps {
			action := rng.IntN(2)
			states = append(states, state)
			p.Observed = append(p.Observed, Value(result+2))
			state, result = step(state, action, rng)
			p.Actions = append(p.Actions, int32(action+1))
			p.Results = append(p.Results, int32(result+1))
		}
	}
	return p, states
}

const cells = 5

// ring slips one move in ten, and shows only whether it is at its first cell.
func ring(state, action int, rng *rand.Rand) (next, result int) {
	next = state
	if rng.IntN(10) > 0 {
		next = (state + cells + 2*action - 1) % cells
	}
	return next, min(next, 1)
}

func TestFindsTheCellsOfASlipperyRing(t *testing.T) {
	for seed := range uint64(3) {
		p, truth := walk(150, seed, ring)
		fitted := Fit(t.Context(), p, rand.New(rand.NewPCG(seed, 1)))
		path, bitsBack := fitted.States, fitted.BitsBack
		if path == nil || slices.Max(path) != cells || bitsBack <= 0 {
			t.Fatalf("seed %d: got %d rows and %v bits back; want %d states, some drawn", seed, len(path), bitsBack, cells)
		}
		if share := agreement(path, truth); share < 0.75 {
			t.Errorf("seed %d: the states are right at %.2f of the steps", seed, share)
		}
	}
}

func TestFindsNothingWhereNothingIsHidden(t *testing.T) {
	for name, step := range map[string]func(state, action int, rng *rand.Rand) (int, int){
		"noise": func(_, _ int, rng *rand.Rand) (int, int) { return 0, rng.IntN(3) },
		"a ring in plain view": func(state, action int, rng *rand.Rand) (int, int) {
			next, _ := ring(state, action, rng)
			return next, next
		},
	} {
		for seed := range uint64(5) {
			p, _ := walk(10+20*int(seed), seed, step)
			if path := Fit(t.Context(), p, rand.New(rand.NewPCG(seed, 1))).States; path != nil {
				t.Errorf("%s, seed %d: found %d states", name, seed, slices.Max(path))
			}
		}
	}
}

// A room of 120 tiles in three colours is walked at random, with no reset.
func TestFindsEachTileOfALargeRoom(t *testing.T) {
	const height, width, steps = 10, 12, 30000
	rng := rand.New(rand.NewPCG(1, 0))
	colours := make([]int32, height*width)
	for tile := range colours {
		colours[tile] = rng.Int32N(3)
	}
	p, truth := Problem{Runs: []experience.Run{{To: steps, Starts: true}}}, []int(nil)
	for tile := 0; len(truth) < steps; {
		action := rng.IntN(4)
		truth = append(truth, tile)
		p.Observed = append(p.Observed, Value(colours[tile]+1))
		row := min(max(tile/width+[]int{-1, 1, 0, 0}[action], 0), height-1)
		tile = row*width + min(max(tile%width+[]int{0, 0, -1, 1}[action], 0), width-1)
		p.Actions = append(p.Actions, int32(action+1))
		p.Results = append(p.Results, colours[tile]+1)
	}
	path := Fit(t.Context(), p, rng).States
	if share := agreement(path, truth); path == nil || slices.Max(path) > height*width+2 || share < 0.999 {
		t.Errorf("%d states, right at %.4f of the steps", slices.Max(append(path, 0)), share)
	}
}

// agreement returns the share of the rows at which a path's state stands for the true one.
func agreement(path []Value, truth []int) float64 {
	together, most, right := map[[2]int]int{}, map[Value]int{}, 0
	for row, v := range path {
		pair := [2]int{int(v), truth[row]}
		together[pair]++
		if together[pair] > most[v] {
			most[v]++
			right++
		}
	}
	return float64(right) / float64(len(truth))
}

func TestForwardSumsOverAllPaths(t *testing.T) {
	p, _ := walk(20, 1, ring)
	all := newSample(p)
	m := all.fromPath(all, p.Observed).splitAtRandom(0.5, rand.New(rand.NewPCG(1, 1)))
	var sum func(from int32, symbols []int32) float64
	sum = func(from int32, symbols []int32) (total float64) {
		if len(symbols) == 0 {
			return 1
		}
		s := m.symbols[symbols[0]]
		for to := range int32(m.states) {
			p := m.backoff[s.action*m.states+int(from)] * s.share * m.landing[s.result][to]
			for _, a := range m.arcs {
				if a.way == (way{symbols[0], from, to}) {
					p += a.p
				}
			}
			total += p * sum(to, symbols[1:])
		}
		return total
	}
	stretch := all.stretches[0][:7]
	if got, want := m.eStep(stretch), -math.Log2(sum(origin, stretch)); math.Abs(got-want) > 1e-3 {
		t.Errorf("the stretch takes %v bits, want %v", got, want)
	}
	// The expected uses of the arcs are the slope of the log-likelihood in the logarithm of their odds.
	const nudge = 1e-6
	uses, before := 0.0, sum(origin, stretch)
	for i, a := range m.arcs {
		uses += a.uses
		m.arcs[i].p *= 1 + nudge
	}
	if want := math.Log(sum(origin, stretch)/before) / nudge; math.Abs(uses-want) > 1e-3 {
		t.Errorf("the arcs were used %v times, want %v", uses, want)
	}
}
