package plan

// Point-based value iteration (PBVI; Pineau, Gordon and Thrun 2003). The value function is a set of alpha
// vectors, and is backed up only at the beliefs that come up in rollouts, from each one's end to its start.
// Some rollouts follow the policy of the underlying MDP (FSVI; Shani, Brafman and Shimony 2007), which
// leads to far rewards; the others follow the value function. Both stray toward seldom visited beliefs,
// which finds the actions that only gather information.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A ValueFunction is a lower bound on the return under any belief, and says which action attains it.
type ValueFunction struct{ vectors []*alphaVector }

// An alphaVector is the value in each state of a policy that begins with an action.
type alphaVector struct {
	action int
	values []float64 // by state
	used   int       // the last round in which it was the best for some belief
}

// Choose returns the best action under a belief, and a return that can be expected at least.
func (s ValueFunction) Choose(b Belief) (action int, value float64) {
	c, value := s.best(b)
	return c.action, value
}

func (s ValueFunction) best(b Belief) (best *alphaVector, most float64) {
	for _, c := range s.vectors {
		if value := b.mean(c.values); best == nil || value > most {
			best, most = c, value
		}
	}
	return best, most
}

// Value returns the return that the value function can expect at least, from the start of an episode.
func (m POMDP) Value(s ValueFunction) float64 {
	sum := 0.0
	for _, branch := range m.opening() {
		_, value := s.best(branch.belief)
		sum += branch.probability * value
	}
	return sum
}

// Solve returns a value function that is near the best. It stops when that no longer improves, or after
// so much effort, of which a thousand million take a second or two. Once ctx is done a tenth of that is
// the limit, since the value function that it starts from repeats one action for ever.
func (m POMDP) Solve(ctx context.Context, effort int) (ValueFunction, error) {
	const (
		patience  = 12   // rounds without a gain
		memory    = 3    // rounds for which an unused vector is kept
		tolerance = 1e-4 // of the value
	)
	if err := m.validate(); err != nil {
		return ValueFunction{}, err
	}
	s, err := newSolver(m)
	if err != nil {
		return ValueFunction{}, err
	}
	for idle, before := 0, m.Value(s.ValueFunction); idle < patience+s.round/4; s.round++ {
		for _, guided := range [...]bool{true, false, false, true, false, false, false, false} {
			if s.work > effort || s.work > effort/10 && ctx.Err() != nil {
				return s.ValueFunction, nil
			}
			for _, b := range slices.Backward(s.rollout(guided)) {
				s.backup(b)
			}
		}
		for _, b := range s.points {
			s.lookup(b)
		}
		s.vectors = slices.DeleteFunc(s.vectors, func(c *alphaVector) bool { return c.used < s.round-memory })
		idle++
		if m.Value(s.ValueFunction) > before+tolerance*math.Abs(before)+s.least {
			idle = 0
			before = m.Value(s.ValueFunction)
		}
	}
	return s.ValueFunction, nil
}

// branchWork is the work of sorting one result, where weighing one state in one vector is 1.
const branchWork = 64

type solver struct {
	POMDP
	ValueFunction
	rng         *rand.Rand
	guide       []int          // by state: the best action, if the state showed
	rewards     [][]float64    // by action, then state
	least       float64        // gain that is worth a new vector
	points      []Belief       // at which vectors were made
	visits      map[uint64]int // by kind of belief
	round, work int
}

func newSolver(m POMDP) (*solver, error) {
	s := &solver{POMDP: m, rng: rand.New(rand.NewPCG(0, 0)), visits: map[uint64]int{}}
	seen, err := m.mdp(every).Solve()
	if err != nil {
		return nil, err
	}
	s.guide = seen.Policy
	s.least = 1e-5 * max(slices.Max(seen.Values), -slices.Min(seen.Values), 1e-9)
	for action := range m.Results[0] {
		// Always taking one action is the blind policy, whose values are the first lower bound.
		blind, err := m.mdp(action).Solve()
		if err != nil {
			return nil, err
		}
		rewards := make([]float64, len(m.Results))
		for state, actions := range m.Results {
			for _, r := range actions[action] {
				rewards[state] += r.Probability * r.Reward
			}
		}
		s.vectors = append(s.vectors, &alphaVector{action: action, values: blind.Values})
		s.rewards = append(s.rewards, rewards)
	}
	return s, nil
}

const every = -1

// mdp returns the underlying MDP, in which the state shows, with one action or every one.
func (m POMDP) mdp(only int) Problem {
	p := Problem{Discount: m.Discount, Outcomes: make([][][]Outcome, len(m.Results))}
	for state, actions := range m.Results {
		p.Outcomes[state] = make([][]Outcome, len(actions))
		for action, results := range actions {
			for _, r := range results {
				if only == every || only == action {
					p.Outcomes[state][action] = append(p.Outcomes[state][action], Outcome{Weight: r.Probability, Reward: r.Reward, Duration: 1, Next: r.Next})
				}
			}
		}
	}
	return p
}

// rollout returns the beliefs along an episode.
func (s *solver) rollout(guided bool) []Belief {
	const longest = 100
	steps, epsilon := min(int(2/(1-s.Discount))+1, longest), s.rng.Float64()/4
	prelude := int(math.Pow(float64(steps), s.rng.Float64())) - 1
	var beliefs []Belief
	for e := s.begin(s.rng); e.belief != nil && len(beliefs) < steps; {
		beliefs = append(beliefs, e.belief)
		s.visits[e.belief.bucket()]++
		action := s.guide[e.state]
		if len(beliefs) <= prelude || s.rng.Float64() < epsilon {
			action = s.novel(e.belief)
		} else if !guided {
			c, _ := s.lookup(e.belief)
			action = c.action
		}
		e = s.advance(e, action, s.rng)
	}
	return beliefs
}

// novel returns the action that leads to the beliefs least often met.
func (s *solver) novel(b Belief) int {
	best, most := 0, 0.0
	for _, action := range s.rng.Perm(len(s.rewards)) {
		novelty := 0.0
		for _, branch := range s.branches(b, action) {
			s.work += branchWork * len(b)
			novelty += branch.probability / float64(1+s.visits[branch.belief.bucket()])
		}
		if novelty > most {
			best, most = action, novelty
		}
	}
	return best
}

// bucket is the same for beliefs that are much alike, and seldom for others.
func (b Belief) bucket() (hash uint64) {
	for _, share := range b {
		if eighths := uint64(8*share.Probability + 0.5); eighths > 0 {
			hash = (hash ^ uint64(share.State)<<4 ^ eighths) * 0x9E3779B97F4A7C15
		}
	}
	return hash
}

// lookup returns the best vector for a belief, and notes its use.
func (s *solver) lookup(b Belief) (*alphaVector, float64) {
	const overhead = 2
	c, value := s.best(b)
	c.used = s.round
	s.work += (len(b) + overhead) * len(s.vectors)
	return c, value
}

// backup is the point-based Bellman backup. It adds the vector that is best at a belief, if that is a gain.
func (s *solver) backup(b Belief) {
	known, most := s.lookup(b)
	most += s.least
	var best int
	var successors map[int]*alphaVector // by observation
	for action, rewards := range s.rewards {
		value, next := b.mean(rewards), map[int]*alphaVector{}
		for _, branch := range s.branches(b, action) {
			c, worth := s.lookup(branch.belief)
			value += s.Discount * branch.probability * worth
			next[branch.observation] = c
		}
		s.work += branchWork * len(b) * len(s.Results[b[0].State][action])
		if value > most {
			best = action
			most = value
			successors = next
		}
	}
	if successors == nil {
		return
	}
	made := &alphaVector{action: best, values: slices.Clone(s.rewards[best]), used: s.round}
	for state, actions := range s.Results {
		for _, r := range actions[best] {
			if r.Next == End {
				continue
			}
			successor, foreseen := successors[r.Observation]
			if !foreseen {
				successor = known
			}
			made.values[state] += s.Discount * r.Probability * successor.values[r.Next]
		}
		s.work += 8 * len(actions[best])
	}
	before := len(s.vectors)
	s.vectors = append(slices.DeleteFunc(s.vectors, made.dominates), made)
	if len(s.vectors) > before {
		s.remember(b)
	}
}

// remember keeps a belief among a limited number, whose best vectors are not dropped.
func (s *solver) remember(b Belief) {
	const most = 1024
	if len(s.points) < most {
		s.points = append(s.points, b)
	} else {
		s.points[s.rng.IntN(most)] = b
	}
}

func (c *alphaVector) dominates(other *alphaVector) bool {
	for state, value := range other.values {
		if value > c.values[state] {
			return false
		}
	}
	return true
}
