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
	for range episodes {
		p.Runs = append(p.Runs, experience.Run{From: len(states), To: len(states) + steps, Starts: true})
		state, result := 0, -1
		for range steps {
			action := rng.IntN(2)
			states = append(states, state)
			p.Observed = append(p.Observed, Value(result+2))
			state, result = step(state, action, rng)
			p.Actions = append(p.Actions, int32(action))
			p.Results = append(p.Results, int32(result))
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
		path, bitsBack := Fit(t.Context(), p, rand.New(rand.NewPCG(seed, 1)))
		if path == nil || slices.Max(path) != cells || bitsBack <= 0 {
			t.Fatalf("seed %d: got %d rows and %v bits back; want %d states, some drawn", seed, len(path), bitsBack, cells)
		}
		var together [cells + 1][cells]int
		for row, v := range path {
			together[v][truth[row]]++
		}
		right := 0
		for _, counts := range together {
			right += slices.Max(counts[:])
		}
		if share := float64(right) / float64(len(path)); share < 0.75 {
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
			if path, _ := Fit(t.Context(), p, rand.New(rand.NewPCG(seed, 1))); path != nil {
				t.Errorf("%s, seed %d: found %d states", name, seed, slices.Max(path))
			}
		}
	}
}

func TestForwardSumsOverAllPaths(t *testing.T) {
	p, _ := walk(20, 1, ring)
	all := newSample(p)
	m := all.fromPath(all, p.Observed).smoothed(exploring).split(0.5, rand.New(rand.NewPCG(1, 1)))
	var sum func(state int32, symbols []int32) float64
	sum = func(state int32, symbols []int32) (total float64) {
		if len(symbols) == 0 {
			return 1
		}
		for _, a := range m.arcs[symbols[0]] {
			if a.from == state {
				total += a.p * sum(a.to, symbols[1:])
			}
		}
		return total
	}
	stretch := all.stretches[0][:7]
	if got, want := m.eStep(stretch, nil), -math.Log2(sum(origin, stretch)); math.Abs(got-want) > 1e-4 {
		t.Errorf("the stretch takes %v bits, want %v", got, want)
	}
	uses := 0.0
	for a := range m.all {
		uses += a.uses
	}
	if math.Abs(uses-float64(len(stretch))) > 1e-3 {
		t.Errorf("%d ticks used %v arcs", len(stretch), uses)
	}
}
