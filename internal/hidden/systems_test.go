package hidden

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
)

// A system has one input. Its actions, states and results count from 0.
type system struct {
	actions int
	results []int // the number of each output's values
	step    func(state, action int, rng *rand.Rand) (next int, results []int)
}

// latch is set by action 0, cleared by action 1 and shown by action 2.
var latch = system{3, []int{2}, func(state, action int, _ *rand.Rand) (int, []int) {
	return []int{1, 0, state}[action], []int{state * (action / 2)}
}}

// noisyLatch has one result in 200 recorded wrongly.
var noisyLatch = system{latch.actions, latch.results, func(state, action int, rng *rand.Rand) (int, []int) {
	state, results := latch.step(state, action, rng)
	if rng.IntN(200) == 0 {
		results[0] = 1 - results[0]
	}
	return state, results
}}

// twoLatches has three actions for each.
var twoLatches = system{6, []int{2}, func(state, action int, rng *rand.Rand) (int, []int) {
	bit := action / 3
	next, results := latch.step(state>>bit&1, action%3, rng)
	return state&^(1<<bit) | next<<bit, results
}}

// bothLatches shows only whether the two are set together.
var bothLatches = system{6, []int{2}, func(state, action int, rng *rand.Rand) (int, []int) {
	next, _ := twoLatches.step(state, action, rng)
	return next, []int{state / 3 * (action % 3 / 2)}
}}

// mood switches by chance, and shows through noise.
var mood = system{1, []int{2}, func(state, _ int, rng *rand.Rand) (int, []int) {
	if rng.IntN(40) == 0 {
		state = 1 - state
	}
	return state, []int{[]int{1 - state, state}[min(rng.IntN(5), 1)]}
}}

// door is a log of events: it opens and shuts in turn, with other events between.
var door = system{1, []int{3}, func(open, _ int, rng *rand.Rand) (int, []int) {
	if rng.IntN(2) == 0 {
		return open, []int{2}
	}
	return 1 - open, []int{open}
}}

// delay shows the action of so many steps ago.
func delay(steps int) system {
	return system{2, []int{2}, func(state, action int, _ *rand.Rand) (int, []int) {
		return (2*state + action) % (1 << steps), []int{state >> (steps - 1)}
	}}
}

// ring goes round so many cells, fails at a share of its moves, and shows only whether it is at the first.
func ring(cells int, slip float64) system {
	return system{2, []int{2}, func(cell, action int, rng *rand.Rand) (int, []int) {
		if rng.Float64() >= slip {
			cell = (cell + cells + 2*action - 1) % cells
		}
		return cell, []int{min(cell, 1)}
	}}
}

// withDice returns the system with further outputs that are pure chance.
func (s system) withDice(dice, faces int) system {
	sizes := slices.Concat(s.results, slices.Repeat([]int{faces}, dice))
	return system{s.actions, sizes, func(state, action int, rng *rand.Rand) (int, []int) {
		state, results := s.step(state, action, rng)
		for range dice {
			results = append(results, rng.IntN(faces))
		}
		return state, results
	}}
}

// walk returns random steps in episodes of 50, as a theory reads them. A nil theory is a blank one.
func (s system) walk(theory *Theory, steps int, seed uint64) *Decoding {
	rng := rand.New(rand.NewPCG(seed, 0))
	columns := make([][]Value, 1+len(s.results))
	var runs []experience.Run
	for from := 0; from < steps; from += 50 {
		run := experience.Run{From: from, To: min(from+50, steps), Starts: true}
		runs = append(runs, run)
		state := 0
		for range run.To - run.From {
			action := rng.IntN(s.actions)
			next, results := s.step(state, action, rng)
			for c, v := range append([]int{action}, results...) {
				columns[c] = append(columns[c], Value(v+1))
			}
			state = next
		}
	}
	if theory == nil {
		theory = NewTheory(Frame{Inputs: 1, Outputs: len(s.results)})
	}
	table := experience.NewTable(columns, runs)
	for row := range table.Stamps {
		table.Stamps[row].Number = row + 1
	}
	return Decode(theory, table, append([]int{s.actions}, s.results...), nil)
}

func thorough(r *Decoding) Settings {
	return Settings{MaxElements: 16, Thorough: true, Learned: r.Table.Len()}
}

func (s system) learn(t *testing.T, steps int) *Theory {
	r := s.walk(nil, steps, 1)
	return Fit(t.Context(), r, thorough(r), rand.New(rand.NewPCG(1, 1))).Theory
}

// wrong returns the share of fresh steps at which a theory mispredicts the first output.
func (s system) wrong(theory *Theory) float64 {
	const steps = 5000
	r, wrong := s.walk(theory, steps, 2), 0.0
	Decode(theory, r.Table, r.sizes, func(row int, t *Tracker) {
		if t.Predict(0).Value != r.Table.Columns[1][row] {
			wrong++
		}
	})
	return wrong / steps
}

func sizes(theory *Theory) (sizes []int) {
	for _, e := range theory.Elements {
		sizes = append(sizes, e.Size())
	}
	return sizes
}
