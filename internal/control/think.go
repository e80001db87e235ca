package control

import (
	"math/rand/v2"
	"slices"
)

const (
	// usualEffort is the work of a search for a plan: about a third of a second.
	usualEffort = 600_000_000
	// A search climbs on some scenes, and what it finds is judged on many others.
	climbingScenes  = 16
	judgingScenes   = 64
	exploringScenes = 3
	// mostPlans is the number that are kept in the running.
	mostPlans = 5
)

// A plan is a policy that is in the running.
type plan struct {
	*policy
	// imagined is its mean worth in the latest dynamics, net of its size.
	imagined float64
}

// A mind is what has been made of a memory. Thinking returns a new one, and leaves the old as it was.
type mind struct {
	dynamics *dynamics // or nil
	plans    []plan
	// steps is the memory's count when it last thought.
	steps int
	// stake is the scale of what there is to gain.
	stake float64
	// clueless says that no policy was imagined to do better than any other.
	clueless bool
}

// Separate streams keep the kinds of thought apart under one seed.
const (
	thinkStream = iota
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
		imagination: newImagination(d, l.goal, l.options.Discount, l.memory.horizon(l.options.Limit), rng),
		varier:      varier{sensors: d.sensors(), actions: len(l.memory.actions), rng: rng},
	}
	for _, sensor := range l.memory.spec.Sensors {
		s.symbols = append(s.symbols, !sensor.Number)
	}
	s.measure = s.promise
	return s
}

// think returns the mind brought up to date. Relations and plans both grow from round to round, so it
// takes several if most of the steps were remembered and not thought over as they came.
func (l *Learner) think() mind {
	const manySteps, catchingUp = 500, 4
	m, rng, rounds := l.mind, l.stream(thinkStream), 1
	if m.dynamics == nil && l.memory.steps > manySteps {
		rounds = catchingUp
	}
	for range rounds {
		m = l.rethink(m, rng)
	}
	return m
}

// rethink learns the dynamics anew, and searches them for a better plan.
func (l *Learner) rethink(old mind, rng *rand.Rand) mind {
	m := mind{dynamics: learnDynamics(&l.memory, old.dynamics, rng), plans: slices.Clone(old.plans), steps: l.memory.steps, clueless: true}
	if m.dynamics == nil {
		return m
	}
	s := l.newSearch(m.dynamics, rng)
	if m.clueless = s.isFlat(); m.clueless {
		return m
	}
	best, score := s.findPlan(m.plans, l.effort)
	if !slices.ContainsFunc(m.plans, func(p plan) bool { return best.equals(p.policy) }) {
		m.plans = append(m.plans, plan{policy: best})
	}
	s.measure = func(p *policy, sc scene) float64 { return s.worth(p, sc, s.horizon) }
	scenes := s.scenes(judgingScenes, rng)
	worths := []float64{s.score(&policy{}, scenes).mean()}
	for i, p := range m.plans {
		worths = append(worths, s.score(p.policy, scenes).mean())
		m.plans[i].imagined = worths[1+i] - s.price(score)*float64(p.size())
	}
	m.stake, m.clueless = s.stake(score), slices.Min(worths) == slices.Max(worths) && (l.goal != nil || score == s.usual)
	m.plans = l.judge(m, 0)
	m.plans = m.plans[:min(len(m.plans), mostPlans)]
	return m
}

// findPlan returns a tidy policy and its score. It starts afresh before it lets the best of the known
// plans in, or the first kind that worked would be the only one ever refined.
func (s *search) findPlan(known []plan, effort int) (*policy, float64) {
	scenes := s.scenes(climbingScenes, s.rng)
	finalists := []*policy{s.run(scenes, effort*2/3).policy}
	for _, p := range known[:min(len(known), 2)] {
		finalists = append(finalists, p.policy)
	}
	found := s.improve(finalists, scenes, effort/3)
	scenes = s.scenes(judgingScenes, s.rng)
	for i, c := range found {
		found[i] = s.score(c.policy, scenes)
	}
	best := s.rank(found)[0]
	s.measureLuck(best, scenes)
	return s.tidy(best, scenes), best.mean()
}

// isFlat reports whether every step earns the same and none ends a trial, so that there is nothing to search for.
func (im *imagination) isFlat() bool {
	return im.goal == nil && im.reward.terms == nil && im.ends.terms == nil
}

// explorer returns the policy that is imagined to see the most that is new in so many ticks, or nil if
// there are no dynamics yet.
func (l *Learner) explorer(ticks int) *policy {
	if l.mind.dynamics == nil {
		return nil
	}
	rng := l.stream(exploreStream)
	d := *l.mind.dynamics
	d.visits = newVisits(d.sensors(), l.memory.moves())
	s := l.newSearch(&d, rng)
	s.goal, s.horizon = nil, min(ticks, s.horizon)
	s.measure = s.novelty(s.horizon)
	return s.run(s.scenes(exploringScenes, rng), l.effort/15).policy
}
