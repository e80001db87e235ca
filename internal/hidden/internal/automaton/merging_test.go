package automaton

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
)

// jumble returns a random machine with three results, in which event 0 goes round all the states.
func jumble(states, events int, seed uint64) func(state, event int) (int, int) {
	rng, cells := rand.New(rand.NewPCG(seed, 1)), make([][2]int, states*events)
	for cell := range cells {
		cells[cell] = [2]int{rng.IntN(states), rng.IntN(3)}
		if cell%events == 0 {
			cells[cell][0] = (cell/events + 1) % states
		}
	}
	return func(state, event int) (int, int) { return cells[state*events+event][0], cells[state*events+event][1] }
}

func merged(t *testing.T, p *Problem) []Value {
	t.Helper()
	p.Focus, p.Most = -1, 1000
	trace := newTrace(p)
	m := trace.mergePrefixes(t.Context(), nil, 4, rand.New(rand.NewPCG(1, 1)))
	if m == nil {
		return nil
	}
	return trace.gather(m.path())
}

func TestMergingFindsALargeMachine(t *testing.T) {
	for _, wrong := range []int{0, 1, 3, 10, 1000} { // results
		p, states := walk(100_000, 30, 4, 3, jumble(200, 4, 1))
		rng, results := rand.New(rand.NewPCG(5, 5)), p.Channels[0].Results
		for range wrong {
			row := rng.IntN(len(results))
			results[row] = results[row]%3 + 1
		}
		if got := merged(t, p); got == nil || !alike(got, states) {
			t.Errorf("with %d wrong results: got %d states", wrong, slices.Max(append(got, 0)))
		}
	}
}

func TestMergingPlacesRunsWhoseStartIsForgotten(t *testing.T) {
	p, states := walk(100_000, 40, 4, 3, jumble(200, 4, 2))
	for i, run := range p.Runs[:50] {
		p.Runs[i].To = run.From + 10
		p.Runs = append(p.Runs, experience.Run{From: run.From + 10, To: run.To})
	}
	slices.SortFunc(p.Runs, func(a, b experience.Run) int { return a.From - b.From })
	got := merged(t, p)
	if got == nil {
		t.Fatal("got no machine")
	}
	for _, run := range p.Runs {
		if !run.Starts { // several states may give its first rows, and come to the same one
			copy(got[run.From:run.From+5], slices.Repeat(got[:1], 5))
			copy(states[run.From:run.From+5], slices.Repeat(states[:1], 5))
		}
	}
	if !alike(got, states) {
		t.Error("got other states")
	}
}

func TestMergingDeclinesChance(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	p, _ := walk(20_000, 20, 2, 2, func(int, int) (int, int) { return 0, rng.IntN(2) })
	if merged(t, p) != nil {
		t.Error("got a machine for coin flips")
	}
}

func TestATrialLeavesThePrefixTreeAsItWas(t *testing.T) {
	p, _ := walk(3000, 12, 3, 3, jumble(9, 3, 3))
	m := &merger{prefixTree: newTrace(p).prefixTree(), miss: 10}
	m.promote(0)
	nodes, votes, edges := slices.Clone(m.nodes), slices.Clone(m.votes), slices.Clone(m.edges)
	for _, blue := range m.blues() {
		if e := m.fold(0, blue.edge, math.MaxInt, false); e.compared == 0 || slices.Equal(nodes, m.nodes) {
			t.Fatal("nothing was folded")
		}
		m.rollBack()
		if !slices.Equal(nodes, m.nodes) || !slices.Equal(votes, m.votes) || !slices.Equal(edges, m.edges) {
			t.Fatalf("the tree differs after a trial of edge %d", blue.edge)
		}
	}
}

func TestFactorDividesALargeMachine(t *testing.T) {
	left, right := jumble(20, 2, 4), jumble(15, 2, 5)
	p, states := walk(200_000, 200, 4, 3, func(state, event int) (int, int) {
		if event < 2 {
			after, result := left(state/15, event)
			return after*15 + state%15, result
		}
		after, result := right(state%15, event-2)
		return state - state%15 + after, result
	})
	p.Start, p.Focus = states, -1
	first, second := Factor(p, rand.New(rand.NewPCG(1, 1)))
	quotients, remainders := make([]Value, len(states)), make([]Value, len(states))
	for row, state := range states {
		quotients[row], remainders[row] = (state-1)/15, (state-1)%15
	}
	if first == nil || !(alike(first, quotients) && alike(second, remainders) || alike(first, remainders) && alike(second, quotients)) {
		t.Error("got other parts")
	}
}

func TestRepairFollowsAChangeToALargeMachine(t *testing.T) {
	before := jumble(200, 4, 1)
	changed := map[[2]int]int{{0, 1}: 77, {1, 2}: 5, {90, 3}: 160}
	p, states := walk(30_000, 30, 4, 3, func(state, event int) (int, int) {
		after, result := before(state, event)
		if to, ok := changed[[2]int{state, event}]; ok {
			after = to
		}
		return after, result
	})
	_, old := walk(30_000, 30, 4, 3, before)
	p.Focus = -1
	trace := newTrace(p)
	m := trace.fromPath(trace.spread(old))
	if !m.large() || alike(old, states) {
		t.Fatal("there is nothing to repair")
	}
	if !alike(trace.gather(m.repaired(t.Context()).path()), states) {
		t.Error("got other states")
	}
}
