package plan

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

const ample = 1e9

func solve(t *testing.T, v POMDP) ValueFunction {
	t.Helper()
	s, err := v.Solve(t.Context(), ample)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// search returns the best return within so many steps, from unnormalised odds, by trying everything.
func search(v POMDP, odds []float64, steps int) float64 {
	if steps == 0 {
		return 0
	}
	best := math.Inf(-1)
	for action := range v.Results[0] {
		value, next := 0.0, [2][]float64{make([]float64, len(odds)), make([]float64, len(odds))}
		for state, p := range odds {
			for _, r := range v.Results[state][action] {
				if value += p * r.Probability * r.Reward; r.Next != End {
					next[r.Observation][r.Next] += p * r.Probability
				}
			}
		}
		best = max(best, value+v.Discount*(search(v, next[0], steps-1)+search(v, next[1], steps-1)))
	}
	return best
}

func TestValueFunctionsAgreeWithExhaustiveSearch(t *testing.T) {
	const states, depth, discount = 3, 7, 0.4
	beyond := math.Pow(discount, depth) / (1 - discount)
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		v := POMDP{Discount: discount, Starts: []Result{{Probability: 0.5}, {Probability: 0.5, Next: 1}}, Results: make([][][]Result, states)}
		for state := range states {
			for range 2 {
				var results []Result
				for _, p := range []float64{0.6, 0.3, 0.1} {
					results = append(results, Result{p, rng.Float64(), rng.IntN(2), rng.IntN(states+1) + End})
				}
				v.Results[state] = append(v.Results[state], results)
			}
		}
		got, least := v.Value(solve(t, v)), search(v, []float64{0.5, 0.5, 0}, depth)
		if got < least-1e-3 || got > least+beyond {
			t.Errorf("seed %d: got %.4f, want %.4f to %.4f", seed, got, least, least+beyond)
		}
	}
}

// doors has a prize behind one of two, and a penalty behind the other. A knock tells which, or misleads.
func doors(truth float64) POMDP {
	v := POMDP{Discount: 0.9, Starts: []Result{{Probability: 0.5}, {Probability: 0.5, Next: 1}}}
	for prize := range 2 {
		actions := [][]Result{{{1, -30, 0, End}}, {{1, -30, 0, End}}, {{truth, 0, prize, prize}, {1 - truth, 0, 1 - prize, prize}}}
		actions[prize][0].Reward = 10
		v.Results = append(v.Results, actions)
	}
	return v
}

func TestAPolicyTestsUntilItIsSureEnough(t *testing.T) {
	// It is best to knock until one door leads by two, which takes pairs of knocks.
	const truth, knock = 0.86, 2
	v := doors(truth)
	pair := v.Discount * v.Discount
	want := pair * (10*truth*truth - 30*(1-truth)*(1-truth)) / (1 - pair*2*truth*(1-truth))
	s := solve(t, v)
	if got := v.Value(s); math.Abs(got-want) > 1e-3 {
		t.Errorf("the value function is worth %v, want %v", got, want)
	}
	b := v.Begin(0)
	for _, want := range []int{knock, knock, 1} {
		if got, _ := s.Choose(b); got != want {
			t.Errorf("under %v it takes action %d, want %d", b, got, want)
		}
		b = v.After(b, knock, 1)
	}
	if b := v.After(b, knock, 7); b != nil {
		t.Errorf("an impossible observation leads to %v", b)
	}
	if graph, worth := v.PolicyGraph(s, 10); len(graph) != 1+5 || math.Abs(worth-want) > 1e-3 {
		t.Errorf("the graph %v is worth %v; want five nodes, worth %v", graph, worth, want)
	}
	if graph, worth := v.PolicyGraph(s, 2); len(graph) > 1+2 || worth > want-1 {
		t.Errorf("in two nodes, the graph %v claims %v", graph, worth)
	}
}

func TestAPolicyGoesOutOfItsWayForAClue(t *testing.T) {
	// A corridor starts in its middle. The clue is at one end, and the doors are at the other.
	const cells, start = 13, 6
	v := POMDP{Discount: 0.98, Starts: []Result{{Probability: 0.5, Next: 2 * start}, {Probability: 0.5, Next: 2*start + 1}}}
	for state := range 2 * cells {
		cell, prize := state/2, state%2
		move := func(to int) []Result {
			if to <= 0 {
				return []Result{{1, 0, 1 + prize, prize}}
			}
			return []Result{{1, 0, 0, 2*min(to, cells-1) + prize}}
		}
		actions := [][]Result{move(cell), move(cell), move(cell - 1), move(cell + 1)}
		if cell == cells-1 {
			actions[prize], actions[1-prize] = []Result{{1, 1, 0, End}}, []Result{{1, -1, 0, End}}
		}
		v.Results = append(v.Results, actions)
	}
	if got, want := v.Value(solve(t, v)), math.Pow(v.Discount, start+cells-1); math.Abs(got-want) > 1e-3 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadPOMDPs(t *testing.T) {
	for want, spoil := range map[string]func(*POMDP){
		"discount":         func(v *POMDP) { v.Discount = 1 },
		"add up to 0.5":    func(v *POMDP) { v.Starts = v.Starts[:1] },
		"the same actions": func(v *POMDP) { v.Results[1] = v.Results[1][:1] },
		"that exists":      func(v *POMDP) { v.Results[0][0][0].Next = 2 },
	} {
		v := doors(0.8)
		spoil(&v)
		if _, err := v.Solve(t.Context(), ample); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
