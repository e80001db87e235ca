package automaton

// Repair of a large machine that is right but for a few transitions, as after a change to the system. Hill climbing would
// weigh every redirection. Here only the transitions that soon lead to surprises are tried, each on a few of its visits.

import (
	"cmp"
	"context"
	"slices"
)

// repaired returns the machine after the redirections that save bits, among those of its most suspect transitions.
func (m *machine) repaired(ctx context.Context) *machine {
	best := m.redirectedSuspects(ctx)
	if m.circumstantial { // in rare circumstances, such as a new era, the machine is mostly guesswork
		if plain := m.withoutCircumstances().redirectedSuspects(ctx); plain.bits < best.bits {
			return plain
		}
	}
	return best
}

// withoutCircumstances returns the machine in which each action does in a state what it most often did there.
func (m *machine) withoutCircumstances() *machine {
	busiest := make([]int, m.states*m.actions) // cells, by state and then action
	for state, event := range m.transitions {
		cell, most := state*m.events+event, &busiest[state*m.actions+int(m.action[event])]
		if m.visits[cell] > m.visits[*most] {
			*most = cell
		}
	}
	plain := m.changed()
	for state, event := range m.transitions {
		plain.next[state*m.events+event] = m.next[busiest[state*m.actions+int(m.action[event])]]
	}
	return plain.evaluate().trim()
}

func (m *machine) redirectedSuspects(ctx context.Context) *machine {
	const mostRounds = 8
	for range mostRounds {
		better, usual := m, m.usualEmissions()
		for _, s := range m.suspects(usual) {
			if ctx.Err() != nil {
				break
			}
			mv := move{kind: redirect, from: s.cell, to: m.bestTarget(s, usual)}
			if tried := mv.apply(better); tried != nil && tried.evaluate().bits < better.bits-1 {
				better = tried
			}
		}
		if better == m {
			break
		}
		m = better.trim()
	}
	return m
}

// usualEmissions returns the commonest by state and then context, or noEmission where the two never met.
func (m *machine) usualEmissions() []int32 {
	usual := make([]int32, m.states*len(m.contexts))
	for state := range m.states {
		emitted := m.emitted[state*len(m.emissions):]
		for c, given := range m.contexts {
			most := int32(0)
			for _, e := range given.emissions {
				if emitted[e] > most {
					usual[state*len(m.contexts)+c], most = e, emitted[e]
				}
			}
		}
	}
	return usual
}

// agreement is 1 if a tick shows what a state usually does, -1 if it shows something else, and 0 if either is unknown.
func (m *machine) agreement(usual []int32, state Value, tick int) int {
	e := m.emission[m.ticks[tick]]
	if e == noEmission {
		return 0
	}
	switch usual[int(state)*len(m.contexts)+int(m.emissions[e].context)] {
	case noEmission:
		return 0
	case e:
		return 1
	}
	return -1
}

func (m *machine) cell(state Value, tick int) int {
	return int(state)*m.events + int(m.event[m.ticks[tick]])
}

// A suspect is a transition, with the number of surprises that it led up to and the ticks that follow some of its visits.
type suspect struct {
	cell, blame int
	sequels     [][2]int
}

// suspects returns the transitions that most often come just before the first of a series of surprises.
func (m *machine) suspects(usual []int32) []suspect {
	const most, leastBlame, mostSequels = 32, 2, 16
	reach := 8 * m.channels // ticks in which a wrong transition shows
	path, blame := m.path(), make([]int, len(m.next))
	for from, to := range m.runs {
		for tick, calm := from, from; tick < to; tick++ {
			if m.agreement(usual, path[tick], tick) >= 0 {
				continue
			}
			if tick >= calm {
				for earlier := max(tick-reach, from); earlier < tick; earlier++ {
					blame[m.cell(path[earlier], earlier)]++
				}
			}
			calm = tick + reach
		}
	}
	var suspects []suspect
	for cell, n := range blame {
		if n >= leastBlame && cell%m.events != wait {
			suspects = append(suspects, suspect{cell: cell, blame: n})
		}
	}
	guilt := func(s suspect) float64 { return float64(s.blame) * float64(s.blame) / float64(m.visits[s.cell]) }
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(guilt(b), guilt(a)) })
	suspects = suspects[:min(len(suspects), most)]
	byCell := make([]*suspect, len(m.next))
	for i, s := range suspects {
		byCell[s.cell] = &suspects[i]
	}
	for from, to := range m.runs {
		for tick := from; tick < to; tick++ {
			if s := byCell[m.cell(path[tick], tick)]; s != nil {
				s.sequels = append(s.sequels, [2]int{tick + 1, min(tick+1+reach, to)})
			}
		}
	}
	for i, s := range suspects { // the latest, which are those after a change
		suspects[i].sequels = s.sequels[max(len(s.sequels)-mostSequels, 0):]
	}
	return suspects
}

// bestTarget returns the state that agrees best with a suspect's sequels. Its present one stays unless another is clearly better.
func (m *machine) bestTarget(s suspect, usual []int32) int {
	const clearly = 8 // results
	fit := func(target int) (total int) {
		for _, sequel := range s.sequels {
			state := Value(target)
			for tick := sequel[0]; tick < sequel[1]; tick++ {
				total += m.agreement(usual, state, tick)
				state = m.next[m.cell(state, tick)]
			}
		}
		return total
	}
	best := int(m.next[s.cell])
	most := fit(best) + clearly
	for target := origin + 1; target < m.states; target++ {
		if total := fit(target); total > most {
			best, most = target, total
		}
	}
	return best
}
