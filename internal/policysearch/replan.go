package policysearch

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// usualEffort is the work of hill climbing in a search for a plan: about a third of a second.
	usualEffort = 600_000_000
	// Where a rollout takes more than the usual work, a search takes as many times more, up to that for the longest.
	usualRollout, longestRollout = 60_000, 480_000
	// A search climbs on some scenarios, and what it finds is judged on many others.
	climbingScenarios  = 16
	judgingScenarios   = 64
	exploringScenarios = 3
	// muchGain is a share of the stake.
	muchGain = 0.05
	// For so many steps it explores rather than try a plan that always does the same.
	restlessSteps = 4000
	// Hidden elements are sought from this step on, whenever the steps have grown by half.
	firstInquiry = 256
	// mostPlans is the number that are kept in the running.
	mostPlans = 5
)

// A plan is a policy that is in the running.
type plan struct {
	policy *policy
	// simulated is its mean worth in the latest dynamics, net of its size.
	simulated float64
}

// A plannerState is the dynamics and plans that were fitted to a memory. Replanning returns a new one.
type plannerState struct {
	space    stateSpace
	dynamics *dynamics // or nil
	plans    []plan
	// steps is the memory's count at the time.
	steps int
	// asked is that count when the solver was last asked.
	asked int
	// stake is the scale of what there is to gain.
	stake float64
	// flat says that no policy was simulated to do better than one that always does the same.
	flat bool
	// gaining says that the latest search found a plan far better than those known before.
	gaining bool
}

// Separate streams keep the uses of chance apart under one seed.
const (
	replanStream = iota
	exploreStream
	judgeStream
	actStream
)

func (l *Learner) stream(kind int) *rand.Rand {
	const scramble = 0x9e3779b97f4a7c15
	return rand.New(rand.NewPCG(l.options.Seed, uint64(l.memory.steps<<2|kind)*scramble))
}

func (l *Learner) newSearch(d *dynamics, rng *rand.Rand) *search {
	s := &search{
		simulator: newSimulator(d, l.goal, l.options.Discount, l.horizon(d.evidence != nil), rng),
		mutator:   mutator{features: d.features(), symbols: d.areSymbols(), actions: &l.memory.actions, rng: rng},
		rng:       rng,
	}
	s.objective = s.shapedWorth
	return s
}

func (l *Learner) horizon(offline bool) int {
	if offline {
		return l.memory.horizon(offlineHorizon, l.options.Limit)
	}
	return l.memory.horizon(shortestHorizon, l.options.Limit)
}

// replan returns the planner's state brought up to date. Relations and plans both grow from round to round,
// so it takes several if most of the steps were remembered, and not planned on as they came. Offline, no real
// trial will follow, and the plans stay where there is evidence.
func (l *Learner) replan(offline bool) plannerState {
	const manySteps, catchingUp = 500, 4
	m := l.plannerState
	rng := l.stream(replanStream)
	rounds := 1
	if m.dynamics == nil && l.memory.steps > manySteps {
		rounds = catchingUp
	}
	for range rounds {
		m = l.replanOnce(m, offline, rng)
	}
	return m
}

// replanOnce learns the dynamics anew, and searches them for a better plan.
func (l *Learner) replanOnce(old plannerState, offline bool, rng *rand.Rand) plannerState {
	m := plannerState{space: old.space, plans: slices.Clone(old.plans), steps: l.memory.steps, asked: old.asked, flat: true}
	m.space.inquires = l.memory.solver != nil && m.steps >= max(firstInquiry, old.asked*3/2)
	if m.space.inquires {
		m.asked = m.steps
	}
	if l.goal == nil { // which may lie beyond a contact
		m.space.contact = findContact(m.space, rng)
	}
	m.dynamics = learnDynamics(m.space, old.dynamics, rng)
	if m.dynamics == nil {
		return m
	}
	m.space = m.dynamics.stateSpace
	if offline {
		m.dynamics.evidence = newEvidence(m.dynamics, m.space.moves(), l.horizon(offline))
	}
	s := l.newSearch(m.dynamics, rng)
	m.flat = s.isFlat()
	if m.flat {
		return m
	}
	best, score := s.findPlan(m.plans, l.effort)
	if !slices.ContainsFunc(m.plans, func(p plan) bool { return same(best, p.policy) }) {
		m.plans = append(m.plans, plan{policy: best})
	}
	m.flat = m.steps < restlessSteps && !s.beatsRest(best, score)
	s.objective = func(p *policy, sc scenario) float64 { return s.worth(p, sc, s.horizon) }
	scenarios := s.scenarios(judgingScenarios, rng)
	worths := []float64{s.score(s.actions.rest(0), scenarios).mean()}
	for i, p := range m.plans {
		worths = append(worths, s.score(p.policy, scenarios).mean())
		m.plans[i].simulated = worths[1+i] - s.price(score)*float64(size(p.policy))
	}
	m.stake = s.stake(score)
	m.gaining = len(m.plans) > len(old.plans) && worths[len(worths)-1]-slices.Max(worths[:len(worths)-1]) > muchGain*m.stake
	m.flat = m.flat || slices.Min(worths) == slices.Max(worths)
	m.plans = l.rankPlans(m, 0)
	m.plans = m.plans[:min(len(m.plans), mostPlans)]
	return m
}

// findPlan returns a tidy policy and its score. It starts afresh before it lets the best of the known
// plans in, or the first kind that worked would be the only one ever refined.
func (s *search) findPlan(known []plan, effort int) (*policy, float64) {
	scenarios := s.scenarios(climbingScenarios, s.rng)
	finalists := []*policy{s.run(scenarios, effort*2/3).policy}
	for _, p := range known[:min(len(known), 2)] {
		finalists = append(finalists, p.policy)
	}
	for _, p := range finalists[:min(len(finalists), 2)] {
		finalists = append(finalists, s.evolve(p, effort))
	}
	finalists = s.shortlist(finalists, 3)
	longer := min(max(s.rolloutWork(finalists[0])/usualRollout, 1), longestRollout/usualRollout)
	found := s.improve(finalists, scenarios, longer*effort/3)
	scenarios = s.scenarios(judgingScenarios, s.rng)
	for i, c := range found {
		found[i] = s.score(c.policy, scenarios)
	}
	best := s.rank(found)[0]
	s.measureStandardError(best, scenarios)
	return s.tidy(best, scenarios), best.mean()
}

// shortlist returns so many of the best of some policies.
func (s *search) shortlist(policies []*policy, most int) (best []*policy) {
	scenarios := s.scenarios(judgingScenarios, s.rng)
	var all []*climber
	for _, p := range policies {
		all = append(all, s.score(p, scenarios))
	}
	s.standardError = 0 // these scenarios chose none of them
	for _, c := range s.rank(all)[:min(most, len(all))] {
		best = append(best, c.policy)
	}
	return best
}

// rolloutWork returns the mean work of scoring a policy in one scenario.
func (s *search) rolloutWork(p *policy) int {
	const scenarios = 4
	from := s.work
	s.score(p, s.scenarios(scenarios, s.rng))
	return (s.work - from) / scenarios
}

// beatsRest reports whether a plan with some score reads the sensors to any gain. Where every effort costs and
// no prize has been seen, the best plan is to rest, and trying it would show nothing.
func (s *search) beatsRest(p *policy, score float64) bool {
	const little = 0.02 // of the lead over a random policy
	scenarios := s.scenarios(climbingScenarios, s.rng)
	lead := s.score(p, scenarios).mean() - s.score(s.actions.rest(0), scenarios).mean()
	return size(p) > 0 && lead > little*math.Abs(score-s.usual)
}

// isFlat reports whether every step earns the same and none ends a trial, so that there is nothing to search for.
func (sim *simulator) isFlat() bool {
	return sim.goal == nil && sim.reward.Terms == nil && sim.endings == nil && sim.evidence == nil
}

// explorer returns the policy that is simulated to see the most that is new in so many ticks, or nil if
// there are no dynamics yet. It begins as trials do, unless it is given the sensors' values.
func (l *Learner) explorer(ticks int, from state) *policy {
	if l.plannerState.dynamics == nil {
		return nil
	}
	rng := l.stream(exploreStream)
	d := *l.plannerState.dynamics
	d.visits = newVisits(d.sensors(), d.moves())
	if from != nil {
		d.starts = []state{d.complete(from)}
	}
	s := l.newSearch(&d, rng)
	s.goal = nil
	s.horizon = min(ticks, s.horizon)
	s.objective = s.novelty(s.horizon)
	return s.run(s.scenarios(exploringScenarios, rng), l.effort/15).policy
}
