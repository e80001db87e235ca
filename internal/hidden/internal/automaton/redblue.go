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

	"github.com/piaget/piaget/internal/mdl"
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

// A verdict is the likeliest fate of a blue node.
type verdict struct {
	into   int32   // a red node, or promoted
	margin float64 // its log odds against all others
	jitter float64 // makes each pass guess in another order
	// The node's steps and the merger's decisions then. A verdict is kept until either has grown much.
	steps     int32
	decisions int
}

const promoted = -1

// A blueNode is an edge that leaves a red node, and has yet to be decided.
type blueNode struct{ from, edge int32 }

// mergePrefixes returns a machine made by merging prefixes, or nil if equal prefixes often have different
// results, or the steps are too few for so many states.
//
// One wrong merge breeds many needless states, but leaves most of the machine right. So it goes in passes, each
// advised by the sound part of the best machine so far, until so many in a row have gained nothing. Only passes
// that had to guess are repeated.
func (t *trace) mergePrefixes(ctx context.Context, earlier *machine, patience int, rng *rand.Rand) (best *machine) {
	const effortPerNode, leastEffort, stepsPerCell = 16, 1 << 18, 4
	tree := t.prefixTree()
	if tree == nil || tree.noise() > 2*mdl.MostNoise {
		return nil
	}
	most := min(t.problem.Most, len(t.rows)/t.firstStart/stepsPerCell)
	liveness, effort := tree.markLive(), 3*patience*(effortPerNode*len(tree.nodes)+leastEffort)
	for failed := 0; failed < patience && effort > 0 && ctx.Err() == nil; failed++ {
		m := &merger{
			prefixTree: tree.clone(), liveness: liveness, advice: tree.advice(earlier), miss: 1 - math.Log2(tree.noise()),
			mostFresh: []float64{0.1, 0.3}[rng.IntN(2)], fresh: 0.5, loops: 0.1, verdicts: map[int32]verdict{}, effort: effort, rng: rng,
		}
		complete := m.run(ctx, most)
		effort, earlier = m.effort, m.machine()
		if !complete {
			continue
		}
		found := earlier
		if !found.large() {
			found = found.localSearch(ctx)
		}
		if best != nil && found.lags(best) {
			break
		}
		if best == nil || found.bits < best.bits-1 {
			best, failed = found, -1
			most = min(most, max(2*best.states, smallStates))
		}
		if m.guesses == 0 {
			break
		}
		if best.states > 2 {
			earlier = best
		}
	}
	return best
}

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

// judge tries a blue node against every red one.
func (m *merger) judge(b blueNode) verdict {
	const (
		mostJoined = 1 << 12 // pairs of nodes in a trial
		mostDoubt  = 8       // bits
		// Past so many bits, more agreement says little: two states that soon lead to the same ones have it too.
		convincing = 48
		jitter     = 3
	)
	best, most, others := int32(promoted), math.Log2(m.fresh), math.Inf(-1)
	advised := m.advice.fate(b.edge)
	if advised == promoted {
		most = mdl.Advised
	}
	for state, red := range m.red {
		if !m.screen(red, b.edge) {
			continue
		}
		e := m.fold(red, b.edge, mostJoined, true)
		m.rollBack()
		if e.hopeless() || e.doubt() > mostDoubt {
			continue
		}
		prior := (1 - m.loops) * m.entered[state] / float64(m.decisions)
		if red == b.from {
			prior += m.loops
		}
		if e.bits > convincing {
			e.bits = convincing * (1 + math.Log(e.bits/convincing)/4)
		}
		odds := math.Log2((1-m.fresh)*prior) + e.bits - e.doubt()
		if red == advised {
			odds = mdl.Advised + e.bits - e.doubt()
		}
		if odds > most {
			best, most, odds = red, odds, most
		}
		others = logSum(others, odds)
	}
	v := verdict{best, most - others, jitter * m.rng.NormFloat64(), m.nodes[b.edge].steps, m.decisions}
	m.verdicts[b.edge] = v
	return v
}

// logSum adds two numbers that are given by their binary logarithms.
func logSum(a, b float64) float64 { return max(a, b) + math.Log2(1+math.Exp2(-math.Abs(a-b))) }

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

// machine returns the red nodes as a machine.
func (m *merger) machine() *machine {
	found := m.idle(len(m.red) + 1)
	for i, red := range m.red {
		for edge := m.nodes[red].child; edge != 0; edge = m.nodes[edge].sibling {
			if n := m.nodes[edge]; n.event != m.ask && m.nodes[n.to].state > 0 {
				found.next[(i+1)*m.events+int(n.event)+1] = Value(m.nodes[n.to].state)
			}
		}
	}
	m.placeStarts(found)
	return found.evaluate().trim()
}

// placeStarts lets each run that joins an episode under way begin in the state that goes on to give its results for longest.
func (m *merger) placeStarts(found *machine) {
	const longest = 64 // rows
	for _, run := range m.problem.Runs {
		if run.Starts {
			continue
		}
		start, furthest := &found.next[origin*m.events+int(m.event[m.ticks[m.rows[run.From]-1]])], 0
		for state, red := range m.red {
			if row := m.follow(red, run.From, min(run.To, run.From+longest)); row > furthest {
				*start, furthest = Value(state+1), row
			}
		}
	}
}

// follow returns the first of some rows whose results are not those that the tree has from a node on.
func (p *prefixTree) follow(node int32, from, to int) int {
	for row := from; row < to; row++ {
		edge := p.edge(node, p.problem.Events[row])
		if edge == 0 {
			return row
		}
		node = p.nodes[edge].to
		holder := edge
		if p.moore {
			holder = p.edge(node, p.ask)
		}
		for channel := range p.channels {
			known, seen := p.votes[int(holder)*p.channels+channel].label, p.labelAt(row, channel)
			if known != seen && known != 0 && seen != 0 {
				return row
			}
		}
	}
	return to
}
