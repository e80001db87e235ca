package control

// This file searches for a policy inside the imagination. Several climbers each keep the random changes
// that do better, and the worse half of them is dropped at each stage.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	climbers = 8
	// readability is the share of what is at stake that each unit of a policy's size must earn.
	readability = 0.003
)

// A search looks for the policy that does best by some measure.
type search struct {
	*imagination
	varier
	measure func(*policy, scene) float64
	// usual is the score of a policy drawn at random, and luck how far chance moves the mean of a good one.
	usual, luck float64
}

// A climber is a policy with its score in each of the search's scenes.
type climber struct {
	*policy
	scores []float64
	course []state // or nil until it is needed
}

func (s *search) score(p *policy, scenes []scene) *climber {
	c := &climber{policy: p}
	for _, scene := range scenes {
		c.scores = append(c.scores, s.measure(p, scene))
	}
	return c
}

func (c *climber) mean() float64 { return stat.Mean(c.scores, nil) }

// stake is a score's lead over a random policy or, if that is less, as where costs near zero, its own size.
func (s *search) stake(score float64) float64 { return min(math.Abs(score), math.Abs(score-s.usual)) }

// price is what a unit of size costs a policy with some score: a share of the stake, and of what it
// could gain by luck alone.
func (s *search) price(score float64) float64 {
	const rounding = 1e-9
	return readability*s.stake(score) + s.luck/3 + rounding*math.Abs(score)
}

// measureLuck plays a climber's scenes again with other draws.
func (s *search) measureLuck(c *climber, scenes []scene) {
	squares := 0.0
	for i, scene := range scenes {
		scene.luck = s.rng.IntN(draws)
		squares += math.Pow(s.measure(c.policy, scene)-c.scores[i], 2) / 2
	}
	s.luck = math.Sqrt(squares) / float64(len(scenes))
}

// rank orders climbers from the best, net of their size.
func (s *search) rank(all []*climber) []*climber {
	best := math.Inf(-1)
	for _, c := range all {
		best = max(best, c.mean())
	}
	var net []scored[*climber]
	for _, c := range all {
		net = append(net, scored[*climber]{c, c.mean() - s.price(best)*float64(c.size())})
	}
	return ranked(net)
}

// run spends so much work on some scenes, from scratch, and returns the best climber.
func (s *search) run(scenes []scene, work int) *climber {
	const stages = 4 // the opening, and one for each halving
	all := s.opening(scenes, work/stages)[:climbers]
	for {
		best := s.improve(all, scenes, work/stages)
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
func (s *search) improve(policies []*policy, scenes []scene, work int) []*climber {
	var all []*climber
	for _, p := range policies {
		all = append(all, s.score(p, scenes))
	}
	s.measureLuck(s.rank(all)[0], scenes)
	for i, c := range all {
		all[i] = s.climb(c, scenes, work/len(all))
	}
	return s.rank(all)
}

// opening tries random policies with one or two tests, and returns them from the best, each kind once.
func (s *search) opening(scenes []scene, work int) []*policy {
	scenes = scenes[:2]
	var leaves []*policy
	var course []state
	for range climbers {
		leaves = append(leaves, &policy{action: s.rng.IntN(s.actions)})
		course = append(course, s.course(leaves[len(leaves)-1], scenes[:1])...)
	}
	var tried []*climber
	var scores []float64
	for until := s.work + work; len(tried) == 0 || s.work < until; s.work += changeWork {
		p := &policy{action: s.rng.IntN(s.actions)}
		s.except(p, oneOf(course, s.rng))
		if s.rng.IntN(2) == 0 {
			p = s.vary(p, course)
		}
		tried = append(tried, s.score(p, scenes))
		scores = append(scores, tried[len(tried)-1].mean())
	}
	slices.Sort(scores)
	s.usual = scores[len(scores)/2]

	var best []*policy
	for _, c := range s.rank(tried) {
		alike := func(p *policy) bool {
			return slices.EqualFunc(p.nodes(), c.nodes(), func(a, b *policy) bool {
				return a.action == b.action && slices.EqualFunc(a.sum, b.sum, func(a, b part) bool { return a.sensor == b.sensor })
			})
		}
		if len(best) < climbers && !slices.ContainsFunc(best, alike) {
			best = append(best, c.policy)
		}
	}
	return append(best, leaves...)
}

// changeWork is the work of making a policy, apart from trying it.
const changeWork = 3000

func (s *search) climb(c *climber, scenes []scene, work int) *climber {
	for until := s.work + work; s.work < until; s.work += changeWork {
		if c.course == nil {
			c.course = s.course(c.policy, []scene{oneOf(scenes, s.rng), oneOf(scenes, s.rng)})
		}
		p := s.vary(c.policy, c.course)
		if p.size() >= c.size() && !slices.ContainsFunc(c.course, func(x state) bool { return p.act(x) != c.act(x) }) {
			continue
		}
		if better := s.race(p, c, scenes, s.price(c.mean())*float64(p.size()-c.size())); better != nil {
			c = better
		}
	}
	return c
}

// race returns a policy as a climber if it beats another by a handicap. Most do far worse, so it gives
// up as soon as that is plain.
func (s *search) race(p *policy, rival *climber, scenes []scene, handicap float64) *climber {
	scores := make([]float64, len(scenes))
	doubt := stat.PopStdDev(rival.scores, nil) + math.Abs(handicap)
	lead, first := 0.0, s.rng.IntN(len(scenes))
	for done := 1; done <= len(scenes); done++ {
		i := (first + done) % len(scenes)
		scores[i] = s.measure(p, scenes[i])
		lead += scores[i] - rival.scores[i] - handicap
		if left := float64(len(scenes)-done) / float64(len(scenes)); lead <= -doubt*left {
			return nil
		}
	}
	return &climber{policy: p, scores: scores}
}
