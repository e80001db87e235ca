package agent

// Model-based exploration in the manner of R-max (Brafman and Tennenholtz 2002): plan a way to what is not
// yet known, and exploit once nothing is. Unlike R-max, what is known is graded: see novelty.go.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
)

// An explorer pursues an objective while it learns. It makes for the most novel action near by, as long
// as there is one, and otherwise does what is best by the rules so far.
type explorer struct {
	objective
	learner *piaget.Learner
	rng     *rand.Rand

	episode []piaget.Step // so far
	resets  int
	action  int // the last taken or, once decided, the next
	decided bool
	// blind is the number of steps left to take at random, after rules that were too much to unfold.
	blind int

	// The rest is of the latest MDP.
	*coverage
	builtFrom    int             // the moves that it was made from
	best         *solution       // for the objective
	overflowed   bool            // its states were too many to list
	epsilon      float64         // the share of random actions, once nothing is novel
	intended     map[int]int     // the action by state, along the best solution
	hopeful      map[int]bool    // the states from which the best solution has a good way
	refuted      map[[2]int]bool // states and actions that turned out as the MDP said they could not
	tour         *solution       // toward novelty, or nil if it is out of date
	tourDiscount float64
}

// resetting stands for a reset among the actions.
const resetting = -1

func newExplorer(m objective, learner *piaget.Learner, seed uint64) *explorer {
	e := &explorer{objective: m, learner: learner, rng: rand.New(rand.NewPCG(seed, policyStream))}
	// Ties go to the first action, which should not be the same for every seed.
	e.actions = slices.Clone(m.actions)
	e.rng.Shuffle(len(e.actions), func(i, j int) { e.actions[i], e.actions[j] = e.actions[j], e.actions[i] })
	return e
}

func (e *explorer) See(step piaget.Step) (reset bool) {
	step.Inputs = slices.Clone(step.Inputs)
	step.Outputs = slices.Clone(step.Outputs)
	if isReset(step) {
		e.episode, e.action = e.episode[:0], resetting
	}
	e.episode = append(e.episode, step)
	e.decided = false
	if e.blind > 0 {
		e.blind--
		return e.rng.IntN(LongestPlay/4) == 0
	}
	if e.coverage != nil && !e.overflowed {
		e.note(step)
	}
	if e.action == resetting {
		e.resets++
	}
	if step.Last || e.stale() {
		return false // the learner has yet to be given this step, so a new MDP has to wait
	}
	e.action = e.decide(!e.spec.SingleReset)
	e.decided = true
	return e.action == resetting
}

// note counts a step, and holds it against the MDP.
func (e *explorer) note(step piaget.Step) {
	from := e.state
	e.follow(step)
	e.add(piaget.Move{From: from, Action: e.action, To: e.state})
	seen, foreseen := e.Observation(step.Outputs), !slices.Contains(e.Parts(e.state), experience.Unseen)
	if e.action != resetting {
		outcomes, _ := e.Outcomes(from, e.standIn(from, e.action))
		foreseen = slices.ContainsFunc(outcomes, func(o piaget.Outcome) bool { return o.Observation == seen })
	}
	if !foreseen {
		e.refuted[[2]int{from, e.action}] = true
	}
	if !foreseen || e.changed || e.action == resetting && e.resetBonus() > 0 {
		e.tour = nil
	}
}

func (e *explorer) Act() []string {
	if e.blind == 0 && e.stale() {
		e.rebuild()
	}
	if e.blind > 0 {
		return e.actions[e.rng.IntN(len(e.actions))]
	}
	if !e.decided || e.action == resetting {
		e.action = e.decide(false)
	}
	return e.actions[e.action]
}

// stale reports whether to unfold the model anew: after a surprise, and as the odds firm up. Both come
// at intervals that grow with the work, so that the time taken grows in step with the run.
func (e *explorer) stale() bool {
	if e.coverage == nil || e.overflowed {
		return true
	}
	since := len(e.moves) - e.builtFrom
	work := e.States() / 200
	if e.tabular { // whose states are wide
		work = e.States() / 20
	}
	return since > e.builtFrom/4 || len(e.refuted) > 0 && since > max(e.builtFrom/100, work)
}

func (e *explorer) rebuild() {
	mdp := newMDP(&e.objective, e.learner.Sketch())
	for _, step := range e.episode {
		mdp.follow(step)
	}
	e.coverage = newCoverage(mdp)
	sofar := e.episodic
	e.episodic = episodic{}
	defer func() { e.episodic = sofar }() // the best solution is for any episode
	e.tour = nil
	e.refuted = map[[2]int]bool{}
	e.intended = map[int]int{}
	e.builtFrom = len(e.moves)
	e.tourDiscount = e.explorationDiscount()
	if !e.replan() {
		return
	}
	e.hopeful = e.best.hopeful()
	if e.best.leadsSomewhere() {
		for _, at := range e.best.reachable(e.origins(), func(at int) []int { return e.best.Policy[at : at+1] }) {
			e.intended[e.best.states[at]] = e.best.Policy[at]
		}
	}
}

// replan reports whether there is a best solution. If not, the next steps are blind.
func (e *explorer) replan() bool {
	best, ok := e.solveWhole(append([]int{e.state}, e.origins()...)...)
	e.overflowed = !ok
	if e.overflowed {
		e.blind = len(e.moves) + 1
		return false
	}
	e.best = best
	// Only steps off the solution can show hidden state, or a change. If it leads nowhere, all are.
	e.epsilon = 1 / math.Sqrt(float64(len(e.moves)+1))
	if !e.best.leadsSomewhere() {
		e.epsilon = 1
	}
	return true
}

func (e *explorer) decide(mayReset bool) int {
	if action, ok := e.followTour(mayReset); ok {
		return action
	}
	// The goal ends an episode only now, so that what lies beyond it gets learned for other goals.
	if mayReset && e.met(e.episode[len(e.episode)-1].Outputs) {
		return resetting
	}
	if _, ok := e.best.covers(e.state); !ok {
		e.replan()
	}
	best := cmp.Or(e.adapt(), e.best)
	if at, ok := best.covers(e.state); ok && !(e.tabular && best.idles(at)) && e.rng.Float64() >= e.epsilon && !e.refuted[[2]int{e.state, best.Policy[at]}] {
		return best.Policy[at]
	}
	if mayReset && e.rng.IntN(longestEpisode) == 0 {
		return resetting
	}
	return e.standIn(e.state, e.rng.IntN(len(e.actions)))
}
