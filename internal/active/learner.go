// Package active is active automata learning: it finds a deterministic system's Mealy machine by
// experiment, with or without resets.
//
// Its hypothesis is the machine of minimum description length (MDL) that it can find for all the steps so
// far (revise.go, prior.go), and it tests that by fault-based conformance testing (faults.go, plan.go).
// If repairs pile up it goes over to L# (lsharp.go), which scales to thousands of states.
// Actions and outputs are numbers to it, and a cell is an entry of the transition table.
// docs/experimenting.md describes the method.
package active

import (
	"errors"
	"math"
	"math/rand/v2"
)

// Reset is the action that starts a new episode.
const Reset = -1

// After either of these a learner is of no further use.
var (
	ErrContradicted = errors.New("the same actions after a reset gave different outputs")
	ErrTooLarge     = errors.New("no machine of a manageable size gives the steps")
)

// A Step is an action with its output, which may be one that ends the episode.
type Step struct {
	Action, Output int
	Ends           bool
}

// A Learner learns one system.
type Learner struct {
	hypothesis
	shortening    *shortening // of the last surprise, which has yet to be repaired; or nil
	nodes         int         // of the tree, when the episode began
	lsharp        *lsharp     // nil until the L# phase
	sinceSurprise int         // the steps since the last surprise

	planner planner
	walk    walk
	plan    []int
	from    int // the cell of the latest step
	fills   int // of cells, since the possible faults were found
	// The planner's possible faults may be about a machine with fewer cells filled in, or about another one.
	stale, revised bool
}

// New returns a learner for a system with so many actions. It has yet to [Learner.Begin].
func New(actions int, resets bool, rng *rand.Rand) *Learner {
	l := &Learner{hypothesis: newHypothesis(actions, resets, rng), stale: true}
	l.planner = planner{faults: faults{tested: new([testedSlots]float32)}, rng: rng}
	return l
}

// mostKept is the number of steps after which only episodes that matter are kept.
const mostKept = 1 << 22

// Begin starts an episode.
func (l *Learner) Begin() {
	var last []event
	if len(l.episodes) > 0 { // the machine gave these steps, so whatever they contradict speaks against it too
		_ = l.retain(len(l.episodes)-1, 0)
		last = l.latest().events
	}
	if l.inLSharp() {
		l.lsharp.begin(last)
	}
	if l.steps > mostKept && l.latest().matter == 0 && l.sinceSurprise > len(l.latest().events) {
		l.episodes = l.episodes[:len(l.episodes)-1]
		l.tree.truncate(l.nodes)
	}
	l.nodes = len(l.tree)
	if len(l.plan) > 0 && l.plan[0] == Reset {
		l.plan = l.plan[1:]
	} else {
		l.plan = nil
	}
	l.episodes = append(l.episodes, episode{})
	l.from = unknown
	l.walk.copy(&walk{})
}

// Cut says that the system has cut the episode short, as it is then expected to cut others.
func (l *Learner) Cut() {
	if n := len(l.latest().events); l.horizon == math.MaxInt || n > l.horizon {
		l.horizon = max(n, 1)
	}
}

// See gives the learner a step.
func (l *Learner) See(step Step) error {
	if !l.inLSharp() {
		l.refresh()
	}
	e, latest := l.events.number(step), l.latest()
	latest.events = append(latest.events, e)
	l.steps++
	l.sinceSurprise++
	if len(l.events.action) > mostEvents || l.work > mostWork && !l.resets {
		return ErrTooLarge
	}
	if l.inLSharp() {
		return l.prove(e)
	}
	if l.from != unknown && l.cells[l.from].next == unknown {
		l.cells[l.from].next = l.walk.state
		l.filled()
	}
	c := l.at(l.walk.state, step.Action)
	if known := l.cells[c].event; known != e && known != unknown {
		return l.surprised()
	}
	l.follow(c, e)
	if l.shortening != nil && len(l.plan) == 0 {
		return l.shorten()
	}
	return nil
}

// surprised deals with a latest step that the machine does not give.
func (l *Learner) surprised() error {
	const long = 100 // steps, after which the machine is too good to spoil by a wrong repair
	lull := l.sinceSurprise
	l.sinceSurprise = 0
	if l.resets && l.shortening == nil && lull > long {
		l.latest().matter = min(l.latest().matter, len(l.latest().events)-1)
		l.shortening = &shortening{path: l.path(l.latest().events, &l.events), length: 2}
		return l.shorten()
	}
	return l.repair()
}

// shorten plans a shorter way to the last surprise, or else has that repaired.
func (l *Learner) shorten() error {
	if l.plan = l.shortening.next(l.machine); l.plan != nil {
		return nil
	}
	return l.repair()
}

// repair revises the machine after a surprise.
func (l *Learner) repair() error {
	const few = 100 // steps, which the search can sort out however long the episodes
	l.shortening = nil
	l.stale = true
	l.revised = true
	l.plan = nil
	// What follows would be seen through a repair that nothing has tested yet.
	if l.resets && l.steps > few {
		l.plan = []int{Reset}
	}
	return l.amend()
}

// amend makes the machine give every episode, or goes over to L#.
func (l *Learner) amend() error {
	if err := l.reconcile(); !errors.Is(err, errOutgrown) {
		return err
	}
	return l.startLSharp()
}

// startLSharp starts the machine anew, from what the steps prove. That takes resets.
func (l *Learner) startLSharp() (err error) {
	if !l.resets {
		return ErrTooLarge
	}
	l.plan = nil
	l.lsharp, err = newLSharp(&l.hypothesis)
	return err
}

func (l *Learner) inLSharp() bool { return l.lsharp != nil }

// prove takes a step in the L# phase.
func (l *Learner) prove(e event) error {
	expected, err := l.lsharp.see(e)
	if !expected || !l.lsharp.checked {
		l.sinceSurprise = 0
	}
	if expected && len(l.plan) > 0 {
		l.follow(l.at(l.walk.state, l.events.action[e]), e)
		return err
	}
	l.stale, l.plan = true, nil
	if l.sinceSurprise == 0 || l.steps < mostKept {
		l.latest().matter = len(l.latest().events)
	}
	return err
}

// follow takes a step that is no surprise, though it may be the first to meet its cell.
func (l *Learner) follow(c int, e event) {
	const few = 2048 // steps, all of which the search can afford to retain
	l.from, l.plan = c, l.plan[min(1, len(l.plan)):]
	if l.cells[c].event == unknown {
		l.cells[c].event, l.planner.cells[c].event = e, e
		l.stale = l.stale || l.events.ends[e]
		l.filled()
	}
	settled, _ := l.planner.step(&l.walk, l.events.action[e], true)
	l.planner.keep()
	if settled > 0 || l.steps < few {
		l.latest().matter = len(l.latest().events)
	}
	if l.stale {
		l.plan = nil
	}
}

// filled notes that the latest step has filled a gap in the machine.
func (l *Learner) filled() {
	const perFill = 256 // cells: a large machine's possible faults are not found anew for each
	l.latest().matter = len(l.latest().events)
	l.fills++
	l.stale = l.stale || l.fills > len(l.cells)/perFill
}

// Next returns the action to take, or [Reset].
func (l *Learner) Next() int {
	const mostTries, leastTries, fading = 64, 8, 2000 // fewer plans are tried as surprises get rare
	if l.inLSharp() {
		if action, ok := l.lsharp.next(); ok {
			return action
		}
	}
	if len(l.plan) == 0 {
		l.refresh()
		l.planner.longest = l.horizon
		if l.resets {
			l.planner.longest = min(l.horizon, 64+2*l.states())
		}
		tries := mostTries * fading / (fading + l.sinceSurprise)
		if l.inLSharp() {
			tries /= 2
		}
		l.planner.work = 0
		l.plan = l.planner.plan(&l.walk, max(tries, leastTries))
		if l.sinceSurprise < mostTries {
			l.work += l.planner.work / 2
		}
	}
	return l.plan[0]
}

// Settled reports whether the machine has met no surprise for a fair part of all the steps.
func (l *Learner) Settled() bool { return l.sinceSurprise > 16+l.steps/8 }

// SinceSurprise returns the number of actions since the machine was last found wrong.
func (l *Learner) SinceSurprise() int { return l.sinceSurprise }

// Proves reports whether each of the machine's states has been told from all the others.
func (l *Learner) Proves() bool { return l.inLSharp() }

// States returns the number of the machine's states.
func (l *Learner) States() int { return l.states() }

// refresh brings the possible faults up to date.
func (l *Learner) refresh() {
	if l.stale {
		const few = 4096 // steps, whose suspects are quick to test again
		l.review(l.revised && l.steps < few, false)
	}
}

// review finds the faults that are still possible, by taking the steps that matter through it again, or all
// steps. The suspects of earlier episodes are tested only if asked.
func (l *Learner) review(suspects, all bool) {
	// Going on from where a test ends saves steps, and starting each from a reset makes its result easier to
	// place. So the longer a learner has taken, the less it trusts a way that is not the shortest.
	const leastSlip, mostSlip, patience = 0.1, 0.8, 7000
	d := &l.planner.faults
	if taken := float32(l.steps) / patience; l.inLSharp() {
		d.slip = 1
	} else if l.resets {
		d.slip = min(max(taken*taken, leastSlip), mostSlip)
	}
	d.swaps = !l.inLSharp() // the L# phase finds its faults by halving
	l.prior, _ = newPrior(l.machine, &l.events)
	d.renew(l.machine, l.prior, l.resets)
	d.work = 0
	for i := range l.episodes {
		episode := &l.episodes[i]
		events, latest := episode.events, episode == l.latest()
		if !all && !latest {
			events = events[:episode.matter]
		}
		if l.inLSharp() && !latest {
			n, _ := l.given(events, &l.events)
			events = events[:n]
		}
		l.walk.copy(&walk{})
		l.from = unknown
		for n, e := range events {
			if !suspects && !latest && l.walk.spent() {
				break
			}
			l.from = l.at(l.walk.state, l.events.action[e])
			if settled, _ := d.step(&l.walk, l.events.action[e], suspects || latest && l.resets); settled > 0 && all {
				episode.matter = max(episode.matter, n+1)
			}
		}
		d.keep()
	}
	l.work += d.work/2 + 2*len(l.cells)*l.states()
	l.stale = false
	l.revised = false
	l.fills = 0
}
