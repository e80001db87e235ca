package automaton

// What an earlier machine says of a prefix tree. It only shifts the prior odds of a merge, so the steps can overrule it.

// Advice tells where the sound states of an earlier machine have put the nodes of a tree. A nil one says nothing.
type advice struct {
	states []Value // by node, or the origin where there is no advice
	red    []int32 // by such a state: the red node that stands for it, or promoted if there is none yet
}

// unadvised is the fate of a node on which there is no advice.
const unadvised = -2

func (p *prefixTree) advice(m *machine) *advice {
	if m == nil {
		return nil
	}
	a := &advice{states: make([]Value, len(p.nodes)), red: make([]int32, m.states)}
	a.states[0] = m.next[origin*m.events+m.firstStart]
	for node := range p.nodes { // a parent comes before its children
		for edge := p.nodes[node].child; edge != 0; edge = p.nodes[edge].sibling {
			if event := p.nodes[edge].event; event != p.ask {
				a.states[edge] = m.next[int(a.states[node])*m.events+int(event)+1]
			}
		}
	}
	sound := m.sound()
	for node, state := range a.states {
		if !sound[state] {
			a.states[node] = origin
		}
	}
	for state := range a.red {
		a.red[state] = promoted
	}
	return a
}

// sound reports which states are probably the system's own. After a wrong merge, a state's children are mixtures
// that nothing else leads to. So a state is sound if several ways lead to it, and to most of its children.
func (m *machine) sound() []bool {
	entering, busiest := make([]int32, m.states), make([]int32, m.states)
	for state, event := range m.transitions {
		cell := state*m.events + event
		if after := m.next[cell]; int(after) != state {
			entering[after] += m.visits[cell]
			busiest[after] = max(busiest[after], m.visits[cell])
		}
	}
	confluent := func(state int) bool { return 10*int(busiest[state]) < 9*int(entering[state]) }
	balance := make([]int32, m.states)
	for state, event := range m.transitions {
		cell := state*m.events + event
		if confluent(int(m.next[cell])) {
			balance[state] += m.visits[cell]
		} else {
			balance[state] -= m.visits[cell]
		}
	}
	sound := make([]bool, m.states)
	for state := 1; state < m.states; state++ {
		sound[state] = confluent(state) && balance[state] > 0
	}
	return sound
}

// fate returns the red node that a blue one should be merged into, or promoted, or unadvised.
func (a *advice) fate(blue int32) int32 {
	if a == nil || a.states[blue] == origin {
		return unadvised
	}
	return a.red[a.states[blue]]
}

// promoted notes that a node has become red.
func (a *advice) promoted(node int32) {
	if a.fate(node) == promoted {
		a.red[a.states[node]] = node
	}
}
