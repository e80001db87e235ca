package policysearch

// Stochastic hill climbing over policy trees, from several starts, with successive halving (Jamieson and
// Talwalkar 2016): the worse half of the climbers is dropped at each stage. Each mutation is raced against
// its parent (Maron and Moore 1994), on the same scenarios.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	climbers = 8
	// readability is the share of what is at stake that each unit of a policy's size must earn.
	readability = 0.003
)

// A search looks for the policy that does best by some objective.
type search struct {
	*simulator
	mutator   mutator
	rng       *rand.Rand
	objective func(*policy, scenario) float64
	// usual is the score of a policy drawn at random, and standardError that of a good one's mean.
	usual, standardError float64
}

// A climber is a policy with its score in each of the search's scenarios.
type climber struct {
	policy     *policy
	scores     []float64
	trajectory []state // or nil until it is needed
}

func (s *search) score(p *policy, scenarios []scenario) *climber {
	c := &climber{policy: p}
	for _, scenario := range scenarios {
		c.scores = append(c.scores, s.objective(p, scenario))
	}
	return c
}

func (c *climber) mean() float64 { return stat.Mean(c.scores, nil) }

// stake is a score's lead over a random policy or, if that is less, as where costs near zero, its own size.
func (s *search) stake(score float64) float64 { return min(math.Abs(score), math.Abs(score-s.usual)) }

// price is what a unit of size costs a policy with some score: a share of the stake, and of what it
// could gain by chance alone.
func (s *search) price(score float64) float64 {
	const rounding = 1e-9
	return readability*s.stake(score) + s.standardError/3 + rounding*math.Abs(score)
}

// measureStandardError plays a climber's scenarios again with other draws.
func (s *search) measureStandardError(c *climber, scenarios []scenario) {
	squares := 0.0
	for i, scenario := range scenarios {
		scenario.noiseAt = s.rng.IntN(draws)
		squares += math.Pow(s.objective(c.policy, scenario)-c.scores[i], 2) / 2
	}
	s.standardError = math.Sqrt(squares) / float64(len(scenarios))
}

// rank orders climbers from the best, net of their size.
func (s *search) rank(all []*climber) []*climber {
	best := math.Inf(-1)
	for _, c := range all {
		best = max(best, c.mean())
	}
	var net []scored[*climber]
	for _, c := range all {
		net = append(net, scored[*climber]{c, c.mean() - s.price(best)*float64(size(c.policy))})
	}
	return ranked(net)
}

// run spends so much work on some scenarios, from scratch, and returns the best climber.
func (s *search) run(scenarios []scenario, work int) *climber {
	const stages = 4 // the opening, and one for each halving
	all := s.opening(scenarios, work/stages)[:climbers]
	for {
		best := s.improve(all, scenarios, work/stages)
		if len(all) == 2 {
			return best[0]
		}
		all = all[:len(all)/2]
		for i := range all {
			all[i] = best[i].policy
		}
	}
}

// improve shares some work among policies, and returns what became of them, from the best.
func (s *search) improve(policies []*policy, scenarios []scenario, work int) []*climber {
	var all []*climber
	for _, p := range policies {
		all = append(all, s.score(p, scenarios))
	}
	s.measureStandardError(s.rank(all)[0], scenarios)
	for i, c := range all {
		all[i] = s.climb(c, scenarios, work/len(all))
	}
	return s.rank(all)
}

// opening tries random policies with one or two tests, and returns them from the best, each kind once.
func (s *search) opening(scenarios []scenario, work int) []*policy {
	scenarios = scenarios[:2]
	var leaves []*policy
	var trajectory []state
	for range climbers {
		leaves = append(leaves, s.mutator.leaf())
		trajectory = append(trajectory, s.trajectory(leaves[len(leaves)-1], scenarios[:1])...)
	}
	var tried []*climber
	var scores []float64
	for until := s.work + work; len(tried) == 0 || s.work < until; s.work += changeWork {
		p := s.mutator.leaf()
		s.mutator.except(p, oneOf(trajectory, s.rng))
		if s.rng.IntN(2) == 0 {
			p = s.mutator.mutate(p, trajectory)
		}
		tried = append(tried, s.score(p, scenarios))
		scores = append(scores, tried[len(tried)-1].mean())
	}
	slices.Sort(scores)
	s.usual = scores[len(scores)/2]

	var best []*policy
	for _, c := range s.rank(tried) {
		if len(best) < climbers && !slices.ContainsFunc(best, func(p *policy) bool { return alike(p, c.policy) }) {
			best = append(best, c.policy)
		}
	}
	return append(best, leaves...)
}

// changeWork is the work of making a policy, apart from trying it.
const changeWork = 3000

func (s *search) climb(c *climber, scenarios []scenario, work int) *climber {
	for until := s.work + work; s.work < until; s.work += changeWork {
		if c.trajectory == nil {
			c.trajectory = s.trajectory(c.policy, []scenario{oneOf(scenarios, s.rng), oneOf(scenarios, s.rng)})
		}
		p := s.mutator.mutate(c.policy, c.trajectory)
		if size(p) >= size(c.policy) && s.actAlike(p, c.policy, c.trajectory) {
			continue
		}
		if better := s.race(p, c, scenarios, s.price(c.mean())*float64(size(p)-size(c.policy))); better != nil {
			c = better
		}
	}
	return c
}

func (s *search) actAlike(p, other *policy, states []state) bool {
	a, b := make(action, s.actions.width()), make(action, s.actions.width())
	return !slices.ContainsFunc(states, func(x state) bool { return !s.actions.same(s.actions.act(p, x, a), s.actions.act(other, x, b)) })
}

// race returns a policy as a climber if it beats another by a handicap. Most do far worse, so it gives
// up as soon as that is plain.
func (s *search) race(p *policy, incumbent *climber, scenarios []scenario, handicap float64) *climber {
	scores := make([]float64, len(scenarios))
	tolerance := stat.PopStdDev(incumbent.scores, nil) + math.Abs(handicap)
	lead, first := 0.0, s.rng.IntN(len(scenarios))
	for done := 1; done <= len(scenarios); done++ {
		i := (first + done) % len(scenarios)
		scores[i] = s.objective(p, scenarios[i])
		lead += scores[i] - incumbent.scores[i] - handicap
		if left := float64(len(scenarios)-done) / float64(len(scenarios)); lead <= -tolerance*left {
			return nil
		}
	}
	return &climber{policy: p, scores: scores}
}
