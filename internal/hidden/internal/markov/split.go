package markov

// Splitting states in two: where the way in says something about the way out, or else at random.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/par"
)

// A passage is a way through a state, by the indices of two arcs, with how often a path took it.
type passage struct {
	in, out int32
	n       float64
}

// passages returns those of a path drawn from the posterior, by state.
func (m *model) passages(rng *rand.Rand) [][]passage {
	passages, places := make([][]passage, m.states), map[[2]int32]int{}
	for _, stretch := range m.stretches {
		out := noArc
		m.drawPath(stretch, rng, func(_ int, _ int32, in int) {
			if in != noArc && out != noArc {
				key, through := [2]int32{int32(in), int32(out)}, &passages[m.arcs[in].to]
				at, ok := places[key]
				if !ok {
					at = len(*through)
					places[key] = at
					*through = append(*through, passage{in: key[0], out: key[1]})
				}
				(*through)[at].n++
			}
			out = in
		})
	}
	return passages
}

// A division shares out the arcs of a state between it and a twin.
type division struct {
	state int32
	gain  float64 // in nats, beyond what chance would give
	// in and out hold the twin's share of each arc, by its index.
	in, out map[int32]float64
}

// divide fits a latent class model of two classes to a state's passages by EM: the way in picks a class, and
// the class with the action picks the way out.
func (m *model) divide(state int32, passages []passage, rng *rand.Rand) division {
	const rounds, faint, byChance = 30, 0.05, 0.6
	var ins, outs, actions numbering
	type cell struct {
		in, out, action int
		n               float64
	}
	cells := make([]cell, len(passages))
	for i, p := range passages {
		cells[i] = cell{ins.of(p.in), outs.of(p.out), actions.of(int32(m.symbols[m.arcs[p.out].symbol].action)), p.n}
	}
	if len(ins.keys) < 2 || len(outs.keys) <= len(actions.keys) {
		return division{}
	}
	type pair = [2]float64
	entering, leaving, acting := make([]pair, len(ins.keys)), make([]pair, len(outs.keys)), make([]pair, len(actions.keys))
	twins := make([]float64, len(cells)) // each cell's share
	// round returns the log-likelihood of the ways out under the parameters that the shares give, and renews those.
	round := func() (nats float64) {
		clear(entering)
		clear(leaving)
		clear(acting)
		for i, c := range cells {
			for class, n := range (pair{c.n * (1 - twins[i]), c.n * twins[i]}) {
				entering[c.in][class] += n
				leaving[c.out][class] += n
				acting[c.action][class] += n
			}
		}
		for i, c := range cells {
			var p pair
			for class := range p {
				p[class] = entering[c.in][class] * leaving[c.out][class] / (acting[c.action][class] + 1e-9)
			}
			twins[i] = p[1] / (p[0] + p[1])
			nats += c.n * math.Log((p[0]+p[1])/(entering[c.in][0]+entering[c.in][1]))
		}
		return nats
	}
	whole := round()
	leanings := make([]float64, len(ins.keys))
	for i := range leanings {
		leanings[i] = 0.1 + 0.8*rng.Float64()
	}
	for i, c := range cells {
		twins[i] = leanings[c.in]
	}
	d := division{state: state, in: map[int32]float64{}, out: map[int32]float64{}}
	for range rounds {
		d.gain = round() - whole
	}
	// Where the two are independent, the gain is about half the largest eigenvalue of a Wishart matrix.
	edge := math.Sqrt(float64(len(ins.keys)-1)) + math.Sqrt(float64(len(outs.keys)-len(actions.keys)))
	d.gain -= byChance * edge * edge
	share := func(p pair) float64 { return faint + (1-2*faint)*p[1]/(p[0]+p[1]) }
	for i, index := range ins.keys {
		d.in[index] = share(entering[i])
	}
	for i, index := range outs.keys {
		d.out[index] = share(leaving[i])
	}
	return d
}

// A numbering numbers keys from 0 in order of appearance.
type numbering struct {
	keys    []int32
	numbers map[int32]int
}

func (n *numbering) of(key int32) int {
	number, ok := n.numbers[key]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[int32]int{}
		}
		number = len(n.keys)
		n.numbers[key] = number
		n.keys = append(n.keys, key)
	}
	return number
}

// split returns the model with a twin for each state whose way in says enough about the way out.
func (m *model) split(rng *rand.Rand) *model {
	const least, passageWork = 8, 200 // nats, and arcs
	passages, seed := m.passages(rng), rng.Uint64()
	divisions := par.Map(m.states, func(state int) division {
		return m.divide(int32(state), passages[state], rand.New(rand.NewPCG(seed, uint64(state))))
	})
	for _, through := range passages {
		m.work += passageWork * len(through)
	}
	divisions = slices.DeleteFunc(divisions, func(d division) bool { return d.gain < least })
	slices.SortStableFunc(divisions, func(a, b division) int { return cmp.Compare(b.gain, a.gain) })
	divisions = divisions[:min(len(divisions), m.room())]
	var states []int32
	of := make([]division, m.states)
	for _, d := range divisions {
		states = append(states, d.state)
		of[d.state] = d
	}
	share := func(shares map[int32]float64, arc, twin int) float64 {
		s, ok := shares[int32(arc)]
		if !ok {
			s = 0.5
		}
		return [...]float64{1 - s, s}[twin]
	}
	return m.withTwins(states, func(arc, fromTwin, toTwin int) float64 {
		a := &m.arcs[arc]
		return share(of[a.from].out, arc, fromTwin) * share(of[a.to].in, arc, toTwin)
	})
}

// splitAtRandom returns the model with a twin for as many states as there is room for, and the parameters jittered.
// Stickiness is the probability that a twin leads to a twin: near 1, being a twin is a memory that lasts.
func (m *model) splitAtRandom(stickiness float64, rng *rand.Rand) *model {
	const jitter = 0.7
	var states []int32
	for _, i := range rng.Perm(m.states - 1)[:min(m.states-1, m.room())] {
		states = append(states, int32(origin+1+i))
	}
	return m.withTwins(states, func(arc, fromTwin, toTwin int) float64 {
		weight := [...]float64{stickiness, 1 - stickiness}[fromTwin^toTwin]
		if m.arcs[arc].from == origin {
			weight = 1
		}
		return weight * math.Exp(rng.NormFloat64()*jitter)
	})
}

// room returns how many more states the model may have.
func (m *model) room() int {
	return max(min(MostStates+1, mostCells/len(m.symbols))-m.states, 0)
}

// withTwins returns the model with a twin for some states. Each arc's count is shared by weight among
// its copies, which are from a state (0) or its twin (1), and likewise to one.
func (m *model) withTwins(states []int32, weight func(arc, fromTwin, toTwin int) float64) *model {
	forms := make([][]int32, m.states)
	for state := range forms {
		forms[state] = []int32{int32(state)}
	}
	for i, state := range states {
		forms[state] = append(forms[state], int32(m.states+i))
	}
	var arcs []arc
	for index, a := range m.arcs {
		first, sum := len(arcs), 0.0
		for i, from := range forms[a.from] {
			for j, to := range forms[a.to] {
				w := weight(index, i, j)
				arcs = append(arcs, arc{way: way{a.symbol, from, to}, count: w})
				sum += w
			}
		}
		for i := first; i < len(arcs); i++ {
			arcs[i].count *= a.count / sum
		}
	}
	return m.newModel(m.states+len(states), arcs)
}
