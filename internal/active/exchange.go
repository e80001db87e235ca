package active

// What a learner can start from, and what it has found.

import "iter"

// A Transition is a step that a state gives, with the state that it leads to.
type Transition struct {
	Step
	State, Next int
}

// Transitions yields the machine that gives every step so far, but for the actions that it has
// never seen taken in some state. It starts in state 0.
func (l *Learner) Transitions() iter.Seq[Transition] {
	return func(yield func(Transition) bool) {
		for c, cell := range l.cells {
			if cell.event == unknown {
				continue
			}
			next := max(cell.next, 0)
			if !l.inLSharp() {
				next = l.prior.guess(l.machine, c)
			}
			if !yield(Transition{l.events.step(cell.event), int(l.owner(c)), int(next)}) {
				return
			}
		}
	}
}

// Recall gives a new learner some earlier episodes, and a machine that gives most of them: each state's next
// state by action, starting in state 0. Without one, or with a large one, it goes straight to L#.
func (l *Learner) Recall(episodes [][]Step, next [][]int) error {
	for _, steps := range episodes {
		var recalled episode
		for _, step := range steps {
			recalled.events = append(recalled.events, l.events.number(step))
			if len(l.events.action) > mostEvents {
				return ErrTooLarge
			}
		}
		l.episodes = append(l.episodes, recalled)
		l.steps += len(steps)
	}
	if len(next) == 0 || len(next) > mostStates || len(next)*l.actions > mostCells {
		return l.startLSharp()
	}
	m := machine{actions: l.actions}
	for _, row := range next {
		state := m.grow(unknown)
		for action, to := range row {
			m.row(state)[action].next = int16(to)
		}
	}
	// The machine is tried on what it gives of the episodes, before the rest gets to revise it.
	l.machine = m.from(0)
	l.prior, _ = newPrior(l.machine, &l.events)
	all, given := l.episodes, []episode(nil)
	for i := range all {
		n := l.absorb(&all[i])
		given = append(given, episode{all[i].events[:n], all[i].matter})
	}
	l.episodes = given
	l.review(true, true)
	l.episodes, l.stale = all, true
	for i, episode := range given {
		if err := l.retain(i, episode.matter); err != nil {
			return err
		}
	}
	return l.amend()
}
