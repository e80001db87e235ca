package automaton

// The posterior odds of each fate of a blue node.

import (
	"math"

	"github.com/piaget/piaget/internal/mdl"
)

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
