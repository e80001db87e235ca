package automaton

// Evidence-driven state merging in the red-blue framework (Lang, Pearlmutter and Price, 1998). Red nodes are
// states, and blue ones their children. Each blue node is merged into a red one, or becomes red. Here that goes
// by posterior odds, which allow for noise, and a node whose case is unclear waits for more steps to be folded
// into it. It reaches machines whose states have no simple meaning, if many stretches start alike.

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
)

// A merger is a prefix tree on its way to being a machine.
type merger struct {
	*prefixTree
	liveness *liveness
	miss     float64 // the bits of a result that is noise
	red      []int32 // by state less 1
	// entered counts the edges into each state. With the running shares of the decisions that made a new state and a loop, it is the prior.
	entered      []float64
	decisions    int
	fresh, loops float64
	// mostFresh keeps the first share low. Otherwise each needless state would make the next likelier.
	mostFresh float64
	verdicts  map[int32]verdict // by blue node
	advice    *advice
	rng       *rand.Rand
	guesses   int // decisions that were unclear
	effort    int // left, in edges compared

	pending [][2]int32 // scratch space for fold
}

// A blueNode is an edge that leaves a red node, and has yet to be decided.
type blueNode struct{ from, edge int32 }

// run decides all blue nodes, and reports whether it could do so within its effort and so many states.
func (m *merger) run(ctx context.Context, most int) bool {
	m.promote(0)
	for blues := m.blues(); len(blues) > 0; blues = m.blues() {
		if m.effort < 0 && m.mostlyFolded() {
			m.effort = len(blues) * len(m.red) // what is left is thin, and cannot undo the rest
		}
		if len(m.red) > most || m.effort < 0 || ctx.Err() != nil {
			return false
		}
		m.effort -= len(blues)
		if !m.decideClear(blues) {
			m.decideLikeliest(blues)
		}
	}
	return true
}

// mostlyFolded reports whether most steps leave a red node.
func (m *merger) mostlyFolded() bool {
	steps := 0
	for _, edge := range m.edges {
		if m.nodes[edge].event != m.ask {
			steps += int(m.nodes[edge].steps)
		}
	}
	return 2*steps > m.steps
}

// blues returns the blue nodes from which any step was taken, the best known first.
func (m *merger) blues() (blues []blueNode) {
	for _, red := range m.red {
		for edge := m.nodes[red].child; edge != 0; edge = m.nodes[edge].sibling {
			if n := &m.nodes[edge]; n.to == edge && n.state == 0 && n.child != 0 {
				blues = append(blues, blueNode{red, edge})
			}
		}
	}
	// A node that has led to nothing live may yet, once the others are folded.
	if slices.ContainsFunc(blues, func(b blueNode) bool { return m.nodes[b.edge].live > 0 }) {
		blues = slices.DeleteFunc(blues, func(b blueNode) bool { return m.nodes[b.edge].live == 0 })
	}
	slices.SortFunc(blues, func(a, b blueNode) int { return cmp.Or(int(m.weight(b)-m.weight(a)), int(a.edge-b.edge)) })
	return blues
}

func (m *merger) weight(b blueNode) int32 { return cmp.Or(m.nodes[b.edge].live, m.nodes[b.edge].steps) }

// decideClear settles those of the best known blue nodes whose case is clear, and reports whether there were any.
func (m *merger) decideClear(blues []blueNode) bool {
	const clear = 12 // bits
	first := int32(0)
	for _, b := range blues {
		if 2*m.weight(b) < first || m.effort < 0 {
			break
		}
		v, ok := m.verdicts[b.edge]
		if ok && 4*m.nodes[b.edge].steps < 5*v.steps && 4*m.decisions < 5*v.decisions {
			continue
		}
		effort := m.effort
		if v = m.judge(b); v.margin >= clear {
			first = cmp.Or(first, m.weight(b))
			m.decide(b, v.into)
			m.effort = effort // only what may be in vain counts
		}
	}
	return first > 0
}

// decideLikeliest settles the few blue nodes whose case is least unclear.
func (m *merger) decideLikeliest(blues []blueNode) {
	const share, perDoubling, promoting = 32, 4, 4
	// A well-known node brings most steps along, and a promotion brings none together.
	score := func(b blueNode) float64 {
		v := m.verdicts[b.edge]
		return v.margin + v.jitter + perDoubling*math.Log2(float64(m.weight(b))) - promoting*float64(numeric.Count(v.into == promoted))
	}
	slices.SortStableFunc(blues, func(a, b blueNode) int { return cmp.Compare(score(b), score(a)) })
	for _, b := range blues[:1+len(blues)/share] {
		m.guesses++
		m.decide(b, m.judge(b).into)
	}
}

func (m *merger) decide(b blueNode, into int32) {
	const memory, mostLoops = 64, 0.5 // the first in decisions
	delete(m.verdicts, b.edge)
	toward := func(share *float64, happened bool, most float64) {
		const least = 0.01
		*share += (least + most*float64(numeric.Count(happened)) - *share) / float64(min(m.decisions+2, memory))
	}
	toward(&m.fresh, into == promoted, m.mostFresh)
	if into == promoted {
		m.promote(b.edge)
		return
	}
	toward(&m.loops, into == b.from, mostLoops)
	m.fold(into, b.edge, math.MaxInt, false)
	m.commit()
	m.entered[m.nodes[into].state-1]++
	m.decisions++
}

func (m *merger) promote(node int32) {
	m.red, m.entered = append(m.red, node), append(m.entered, 1)
	m.advice.promoted(node)
	m.redden(node, int32(len(m.red)))
	m.decisions++
}
