package gist

// This file reads the remembered trials as the finite state machine of section 3 of the paper,
// estimates its transitions, and solves it as a semi-Markov decision process.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/piaget/piaget/plan"
)

// epsilon is the share of a state's worth below which an improvement is not pursued.
const epsilon = 0.005

// A machine is the memory as seen through the present states.
type machine struct {
	*knowledge
	states []*region
	arcs   []*arc

	tallies []tally
	tries   [][]int   // by state and controller
	starts  []float64 // by state: its share of the trials' starts
	// Being at a row in a state is worth the state's value plus its progress line at that row.
	// Its winning value is the same for a trial that is won, which a rare loss does not blur.
	values, winning []float64
	progress        []line
	// visits holds how often the policy comes to each state from each, and wins its chance of the goal from each.
	visits *mat.Dense
	wins   []float64
	// shortOf holds the side of a state on which the policy has not yet come there: see arrivesEarly.
	shortOf map[*region]side
	// studied holds the findings of the arms, by their two controllers.
	studied map[[2]int][]finding
}

// A tally sums the arcs of one link.
type tally struct {
	link
	n, reward, ticks float64
}

// newMachine cuts the memory into arcs.
func newMachine(k *knowledge) *machine {
	m := &machine{knowledge: k, states: numberStates(k.Root), studied: map[[2]int][]finding{}}
	for _, t := range k.Memory {
		m.arcs = append(m.arcs, k.cutIntoArcs(t)...)
	}
	m.estimate()
	return m
}

func (m *machine) policy() []int {
	policy := make([]int, len(m.states))
	for s, state := range m.states {
		policy[s] = state.Leaf.Controller
	}
	return policy
}

// estimate values the policy twice: roughly, to see what progress within each state is worth, and
// then with that taken out of the arcs, so that where they happened to start no longer counts.
func (m *machine) estimate() {
	m.progress = make([]line, len(m.states))
	m.count()
	m.values = m.evaluate(m.policy())
	m.findVisits()
	for s := range m.states {
		m.progress[s] = m.findProgress(s)
	}
	m.count()
	m.values = m.evaluate(m.policy())
	m.winning = m.values
	if m.seeks() {
		won := *m
		won.tallies = slices.DeleteFunc(slices.Clone(m.tallies), func(t tally) bool { return !t.won })
		m.winning = won.evaluate(m.policy())
	}
	m.findArrivals()
}

func (m *machine) count() {
	m.tallies = nil
	m.starts = make([]float64, len(m.states))
	m.tries = make([][]int, len(m.states))
	for s := range m.tries {
		m.tries[s] = make([]int, len(m.Controllers))
	}
	index := map[link]int{}
	for _, a := range m.arcs {
		if a.from == 0 {
			m.starts[a.state] += 1 / float64(len(m.Memory))
		}
		if a.next == interrupted {
			continue
		}
		i, known := index[a.link]
		if !known {
			i = len(m.tallies)
			index[a.link] = len(m.tallies)
			m.tallies = append(m.tallies, tally{link: a.link})
		}
		t := &m.tallies[i]
		t.n++
		t.ticks += float64(a.to - a.from)
		t.reward += a.reward - m.progress[a.state].at(a.first())
		if next := a.successor(); next != plan.End {
			t.reward += a.delay * m.progress[next].at(a.last())
		}
		if a.next != timedOut || a.after != offPolicy || 2*(a.to-a.from) > m.Horizon {
			m.tries[a.state][a.controller]++
		}
	}
}

// successor is the state that the planner expects after a link. Where the clock or another controller
// cut in, the world would have gone on as it was.
func (l link) successor() int {
	switch l.next {
	case timedOut, interrupted:
		return l.state
	case reachedGoal, terminated:
		return plan.End
	}
	return l.next
}

// weight is how much a tally says about a policy. Those off the policy count only for want of others.
func (m *machine) weight(t tally, policy []int) float64 {
	const offCourseShare = 0.01
	if t.onPolicy(policy) {
		return t.n
	}
	return offCourseShare * t.n
}

// problem returns the decision problem with the moves that a filter allows, as a policy would meet them.
func (m *machine) problem(policy []int, allow func(move) bool) plan.Problem {
	p := plan.Problem{Discount: m.discount(), Outcomes: make([][][]plan.Outcome, len(m.states))}
	for s := range p.Outcomes {
		p.Outcomes[s] = make([][]plan.Outcome, len(m.Controllers))
	}
	for _, t := range m.tallies {
		if outcomes := &p.Outcomes[t.state][t.controller]; allow(t.move) {
			*outcomes = append(*outcomes, plan.Outcome{Weight: m.weight(t, policy), Reward: t.reward / t.n, Duration: t.ticks / t.n, Next: t.successor()})
			if m.Proven == nil && m.seeks() && !t.won && t.next >= 0 {
				// The move may have done hidden harm, so it takes half the blame for the lost trial.
				*outcomes = append(*outcomes, plan.Outcome{Weight: m.weight(t, policy), Reward: m.worstValue(), Duration: 1, Next: plan.End})
			}
		}
	}
	return p
}

// solve solves a problem that is sound by construction.
func solve(p plan.Problem) plan.Solution {
	solution, err := p.Solve()
	if err != nil {
		panic("gist: " + err.Error())
	}
	return solution
}

// evaluate returns each state's worth under a policy. A move that was never made leads nowhere.
func (m *machine) evaluate(policy []int) []float64 {
	p := m.problem(policy, func(v move) bool { return policy[v.state] == v.controller })
	for s, c := range policy {
		if p.Outcomes[s][c] == nil {
			p.Outcomes[s][c] = []plan.Outcome{{Weight: 1, Reward: m.worstValue(), Duration: 1, Next: plan.End}}
		}
	}
	return solve(p).Values
}

// worth is that of being at a row of features under the policy, if all goes well.
func (m *machine) worth(row []float64) float64 {
	s := locate(m.Root, row).Leaf.index
	return m.winning[s] + m.progress[s].at(row)
}

// improve is policy iteration, one state at a time, since a change also changes which arcs are on
// policy. A challenger must win by more, the less it has been tried. It changes only the
// states that are open, and reports whether it did.
func (m *machine) improve(open func(state int) bool) (changed bool) {
	policy := m.policy()
	for range m.states {
		best := move{}
		values := []float64(nil)
		most := 0.0
		for s, incumbent := range policy {
			if !open(s) {
				continue
			}
			for c, tries := range m.tries[s] {
				if c == incumbent || tries == 0 || m.tries[s][incumbent] == 0 && m.states[s].Leaf.Inherited {
					continue
				}
				policy[s] = c
				evidence := m.evidence(s, policy)
				challenged, margin := m.evaluate(policy), 4*epsilon+0.3/max(evidence, 0.5)
				if gain := challenged[s] - m.values[s]; gain > margin*math.Abs(m.values[s]) && gain > most {
					best = move{s, c}
					values = challenged
					most = gain
				}
			}
			policy[s] = incumbent
		}
		if values == nil {
			break
		}
		policy[best.state] = best.controller
		m.states[best.state].Leaf.Controller = best.controller
		m.values = values
		changed = true
	}
	if changed {
		clear(m.studied)
		m.estimate()
	}
	return changed
}

// evidence is the weight of the arcs behind a policy's move in a state.
func (m *machine) evidence(s int, policy []int) (weight float64) {
	for _, t := range m.tallies {
		if t.move == (move{s, policy[s]}) {
			weight += m.weight(t, policy)
		}
	}
	return weight
}

// An Arc says where a state's controller leads.
type Arc struct {
	// To is a state's index, or one of [Goal], [End] and [Timeout].
	To          int     `json:"to"`
	Probability float64 `json:"probability"`
	// Ticks is the mean time that it takes.
	Ticks float64 `json:"ticks"`
}

// An [Arc] may lead out of the gist.
const (
	Goal    = reachedGoal
	End     = terminated // the world ends the trial
	Timeout = timedOut
)

// arcsFrom returns where the policy is likely to lead from a state.
func (m *machine) arcsFrom(s int) []Arc {
	policy := m.policy()
	arcs, total := make([]Arc, endings+len(m.states)), m.evidence(s, policy)
	for _, t := range m.tallies {
		if t.move == (move{s, policy[s]}) {
			to, share := t.next, m.weight(t, policy)/total
			if to == interrupted {
				to = s
			}
			a := &arcs[endings+to]
			a.To = to
			a.Probability += share
			a.Ticks += (t.ticks/t.n - a.Ticks) * share / a.Probability
		}
	}
	return likelyArcs(arcs)
}

// likelyArcs puts the likeliest first, and drops the rare. The way out of a long loop is rare too, and stays.
func likelyArcs(arcs []Arc) []Arc {
	const rare = 0.02
	arcs = slices.DeleteFunc(arcs, func(a Arc) bool { return a.Probability < rare/10 || a.Probability < rare && a.To != Goal })
	slices.SortStableFunc(arcs, func(a, b Arc) int { return cmp.Compare(b.Probability, a.Probability) })
	return arcs
}

// findVisits solves the policy's absorbing Markov chain for its fundamental matrix.
func (m *machine) findVisits() {
	const survival = 1 - 1e-4 // of each arc, so that a loop with no way out is visited finitely often
	n := len(m.states)
	chain, toGoal := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	for s := range n {
		arcs, total := m.arcsFrom(s), 0.0
		for _, a := range arcs {
			total += a.Probability
		}
		chain.Set(s, s, 1)
		for _, a := range arcs {
			if a.To >= 0 {
				chain.Set(s, a.To, chain.At(s, a.To)-survival*a.Probability/total)
			} else if a.To == Goal {
				toGoal.SetVec(s, a.Probability/total)
			}
		}
	}
	m.visits = mat.NewDense(n, n, nil)
	if err := m.visits.Inverse(chain); err != nil {
		panic("gist: " + err.Error()) // it is diagonally dominant
	}
	m.wins = make([]float64, n)
	mat.NewVecDense(n, m.wins).MulVec(m.visits, toGoal)
}

// occupancy returns the chance that the policy comes to each state, given where it starts, and that
// it comes to the goal.
func (m *machine) occupancy(starts []float64) (visits []float64, goal float64) {
	const rounding = 1e-9
	visits = make([]float64, len(m.states))
	for from, chance := range starts {
		goal += chance * m.wins[from]
		for s, times := range m.visits.RawRowView(from) {
			if times > rounding {
				visits[s] += chance * times / m.visits.At(s, s)
			}
		}
	}
	return visits, goal
}

// recurs reports whether the policy usually comes back to a state.
func (m *machine) recurs(state int) bool { return m.visits.At(state, state) > 1.5 }

// loops reports whether the policy is likely to come to such a state from another.
func (m *machine) loops(from int) bool {
	for s := range m.states {
		if m.recurs(s) && m.visits.At(from, s) > 1 {
			return true
		}
	}
	return false
}

// anywhere opens every state to improvement.
func anywhere(int) bool { return true }

// isFalseStart reports whether trials start in a state, and the gist often does not get from there to the goal.
func (m *machine) isFalseStart(state int) bool {
	const often = 0.7
	return m.seeks() && m.starts[state] > 0 && m.wins[state] < often
}

// startingAt returns the starts of a trial that is sure to begin in one state.
func (m *machine) startingAt(state int) []float64 {
	starts := make([]float64, len(m.states))
	starts[state] = 1
	return starts
}

// typicalArcs returns the latest executions of a state's controller that ended as most do. It prefers
// those on the policy.
func (m *machine) typicalArcs(s int) []*arc {
	const most = 24
	usual, policy := m.arcsFrom(s), m.policy()
	var on, off []*arc
	for i := len(m.arcs) - 1; i >= 0 && len(on) < most && len(usual) > 0; i-- {
		switch a := m.arcs[i]; {
		case a.move != move{s, policy[s]} || a.next != usual[0].To:
		case a.onPolicy(policy):
			on = append(on, a)
		case len(off) < most:
			off = append(off, a)
		}
	}
	if on == nil {
		return off
	}
	return on
}

// findProgress returns the line, on one sensor, that best tells what is still to be earned along the
// typical executions in a state. It is flat if none tells much.
func (m *machine) findProgress(s int) line {
	const samples, leastExplained = 6, 0.5
	var rows [][]float64
	var worths []float64
	for _, a := range m.typicalArcs(s) {
		if a.next == timedOut || a.next == terminated && m.seeks() {
			break
		}
		worth, every := 0.0, max((a.to-a.from)/samples, 1)
		if a.next >= 0 {
			worth = m.values[a.next]
		}
		for tick, discount := a.to-1, m.discount(); tick >= a.from; tick-- {
			worth = a.trial.rewards[tick] + discount*worth
			if (tick-a.from)%every == 0 {
				rows = append(rows, a.trial.row(tick))
				worths = append(worths, worth)
			}
		}
	}
	best, most := line{}, leastExplained
	for f, sensor := range m.Sensors {
		if l, explained := fitLine(rows, f, worths); sensor.Number && explained > most && len(rows) >= samples {
			best, most = l, explained
		}
	}
	return best
}
