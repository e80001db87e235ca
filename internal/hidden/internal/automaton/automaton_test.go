package automaton

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
)

// walk returns the problem of a machine's results under random events, with its true states.
func walk(rows, length, events, results int, step func(state, event int) (after, result int)) (*Problem, []Value) {
	rng := rand.New(rand.NewPCG(2, 3))
	p := &Problem{Channels: []Channel{{Code: mdl.NewCode(results, mdl.NoiseModel{Noise: 1e-4})}}, Most: 100, Modest: 100}
	var states []Value
	for row, state := 0, 0; row < rows; row++ {
		if row%length == 0 {
			p.Runs = append(p.Runs, experience.Run{From: row, To: min(row+length, rows), Starts: true})
			state = 0
		}
		event := rng.IntN(events)
		after, result := step(state, event)
		p.Events = append(p.Events, int32(event))
		states = append(states, Value(state+1))
		state = after
		p.Channels[0].Results = append(p.Channels[0].Results, Value(result+1))
	}
	p.Actions, p.Channels[0].Contexts = p.Events, p.Events
	return p, states
}

// alike reports whether two paths differ only in their numbering.
func alike(a, b []Value) bool {
	var pairs Pairs
	for i := range a {
		pairs.Number(int32(a[i]), int32(b[i]))
	}
	distinct := func(path []Value) int { return len(slices.Compact(slices.Sorted(slices.Values(path)))) }
	return pairs.Len() == distinct(a) && pairs.Len() == distinct(b)
}

func TestLearnDFAFindsTheTrueStates(t *testing.T) {
	for name, step := range map[string]func(state, event int) (int, int){
		"latch":   func(s, e int) (int, int) { return []int{0, 1, s}[e], s },
		"counter": func(s, e int) (int, int) { return (s + min(e, 1)) % 7, s / 6 },
		"jumble":  func(s, e int) (int, int) { return (s*s*(e+1) + 3*s + e + 1) % 11, (s + e) % 3 },
	} {
		p, states := walk(6000, 30, 3, 3, step)
		if got := LearnDFA(t.Context(), p, 24, rand.New(rand.NewPCG(1, 1))); got == nil || !alike(got, states) {
			t.Errorf("%s: got other states", name)
		}
	}
}

func TestLocalSearchMergesTwinStates(t *testing.T) {
	p, states := walk(2000, 20, 3, 2, func(s, e int) (int, int) { return []int{0, 1, s & 1}[e] | (s&2 ^ 2), s & 1 })
	p.Start, p.Focus = states, -1
	if got := LearnDFA(t.Context(), p, 0, nil); slices.Max(states) != 4 || slices.Max(got) != 2 {
		t.Errorf("%d states became %d", slices.Max(states), slices.Max(got))
	}
}

func TestFactorSeparatesTwoLatches(t *testing.T) {
	p, states := walk(2000, 50, 4, 4, func(s, e int) (int, int) { return []int{s &^ 1, s | 1, s &^ 2, s | 2}[e], s })
	p.Start = states
	low, high := slices.Clone(states), slices.Clone(states)
	for i, s := range states {
		low[i] = (s - 1) & 1
		high[i] = (s - 1) & 2
	}
	first, second := Factor(p, rand.New(rand.NewPCG(1, 1)))
	if first == nil || !(alike(first, low) && alike(second, high) || alike(first, high) && alike(second, low)) {
		t.Error("the factors are not the latches")
	}
}

func TestHMMMatchesASumOverAllPaths(t *testing.T) {
	p, _ := walk(9, 9, 2, 2, func(s, e int) (int, int) { return 1 - s, s })
	trace, rng := newTrace(p), rand.New(rand.NewPCG(5, 5))
	h := trace.hmm(2, trace.eventful())
	h.randomise(rng, 1)

	total := 0.0
	entropy := 0.0
	firstHeld := 0.0
	weights := make([]float64, 1<<len(h.keys))
	for path := range weights {
		weights[path] = 0.5
		for tick, key := range h.keys {
			value, s := path>>tick&1, h.observations[h.observed[tick]]
			weights[path] *= h.emissions[s.context].p[value*h.emissions[s.context].width+int(s.result)]
			if tick+1 < len(h.keys) {
				weights[path] *= h.transitions[key].p[value*2+path>>(tick+1)&1]
			}
		}
		total += weights[path]
	}
	for path := 0; path < len(weights); path += 2 { // the value at a run's head is of no account
		if share := (weights[path] + weights[path+1]) / total; share > 0 {
			entropy -= share * math.Log2(share)
			firstHeld += share * float64(path>>1&1)
		}
	}
	if got := h.eStep(); math.Abs(got+math.Log2(total)) > 1e-9 {
		t.Errorf("the results take %v bits, want %v", got, -math.Log2(total))
	}
	if got := h.transitions[h.keys[0]].counted(0, 1); math.Abs(got-firstHeld) > 1e-9 {
		t.Errorf("the first value is deduced with probability %v, want %v", got, firstHeld)
	}
	const draws = 4000
	mean := 0.0
	for range draws {
		_, bitsBack := h.samplePath(rng)
		mean += bitsBack / draws
	}
	if math.Abs(mean-entropy) > 0.15 {
		t.Errorf("draws hold %v bits to refund, want %v", mean, entropy)
	}
}
