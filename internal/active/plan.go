package active

import (
	"math/rand/v2"
	"slices"
)

// A planner generates tests by random search, for the most weight of faults settled in each step. It tries
// them out on the graph: go to a cell, or as the best plan so far does, then wander a little and separate states.
type planner struct {
	faults
	rng     *rand.Rand
	longest int       // episode
	targets []float32 // by cell: how much there is to gain there and at those before it

	walk        walk
	tried, best []int
	gain, rate  float32 // of the plan being tried, and for each step of the best
}

// plan returns the best that it finds in so many tries.
func (p *planner) plan(from *walk, tries int) []int {
	const slight = 0.02 // of what a step has lately gained: a suspect that is not worth carrying
	p.aim(from.state)
	p.best, p.rate = p.best[:0], 0
	for try := range tries {
		p.walk.copy(from)
		p.tried, p.gain = p.tried[:0], 0
		if 2*try >= tries && len(p.best) > 0 {
			for _, action := range p.best[:1+p.rng.IntN(len(p.best))] {
				p.take(action)
			}
		} else if p.rng.IntN(4) > 0 {
			p.visit()
		}
		p.explore()
		p.separate()
		p.undo()
	}
	p.floor += (slight*p.rate - p.floor) / 8
	if len(p.best) == 0 {
		return p.idle(from)
	}
	return slices.Clone(p.best)
}

// idle returns something to do where no plan gains anything.
func (p *planner) idle(from *walk) []int {
	const steps = 16
	var actions []int
	if from.steps > 0 && p.resets && (from.steps+steps > p.longest || p.rng.IntN(2) == 0) {
		actions = append(actions, Reset)
	}
	for range steps {
		actions = append(actions, p.rng.IntN(p.actions))
	}
	return actions
}

// aim weighs the cells as places to go to.
func (p *planner) aim(from int16) {
	const untested = 0.3 // a rough share of a cell's suspects
	p.targets = p.targets[:0]
	total := float32(0)
	for c := range p.cells {
		if steps := p.distance(from, p.owner(c)); steps != never {
			total += (p.open(c) + untested*p.traits[c].makes) / (float32(steps) + 2)
		}
		p.targets = append(p.targets, total)
	}
}

// take adds an action to the plan. If the episode is as long as it may be, it adds a reset instead and reports false.
func (p *planner) take(action int) bool {
	const overhead = 1.3 // steps, so that a short plan does not always win
	cut := p.walk.steps >= p.longest
	if cut {
		action = Reset
	}
	cells, suspects := p.step(&p.walk, action, true)
	p.tried = append(p.tried, action)
	p.gain = p.gain + cells + suspects
	if rate := p.gain / (float32(len(p.tried)) + overhead); rate > p.rate {
		p.best = append(p.best[:0], p.tried...)
		p.rate = rate
	}
	return !cut
}

// visit goes to a cell that may be faulty, at times by way of a reset, and takes it.
func (p *planner) visit() {
	c, _ := slices.BinarySearch(p.targets, (1-p.rng.Float32())*p.targets[len(p.targets)-1])
	if p.resets && p.walk.steps > 0 && p.rng.IntN(5) == 0 {
		p.take(Reset)
	}
	for p.walk.state != p.owner(c) {
		if !p.take(p.toward(p.walk.state, p.owner(c), p.rng)) {
			return
		}
	}
	p.take(c % p.actions)
}

// wander takes an action at random, and rather one that is untried or unusual.
func (p *planner) wander() {
	best, most := 0, float32(-1)
	for range 2 {
		action := p.rng.IntN(p.actions)
		c := p.at(p.walk.state, action)
		if weight := p.rng.Float32() * (p.untried[c] + p.traits[c].makes); weight > most {
			best, most = action, weight
		}
	}
	p.take(best)
}

// explore goes on for a few moves. At times it dwells before each.
func (p *planner) explore() {
	const dwelling = 0.35
	dwells := p.rng.Float64() < dwelling
	for range 1 + p.rng.IntN(3) {
		switch {
		case dwells:
			p.dwell()
			p.move()
		case p.rng.IntN(5) < 2:
			p.separate()
		default:
			p.wander()
		}
	}
}

// dwell takes some of the actions that stay in the present state. One test then serves them all.
func (p *planner) dwell() {
	share := p.rng.Float64()
	for _, action := range p.rng.Perm(p.actions) {
		if p.traits[p.at(p.walk.state, action)].stays && p.rng.Float64() < share {
			p.take(action)
		}
	}
}

// move takes an action that leaves the present state, and rather one that keeps or shows a difference.
func (p *planner) move() {
	const showing = 0.1
	best, most := 0, float32(-1)
	for action := range p.actions {
		t := &p.traits[p.at(p.walk.state, action)]
		if weight := p.rng.Float32() * (t.keeps + showing*t.shows); weight > most && !t.stays {
			best, most = action, weight
		}
	}
	p.take(best)
}

// separate runs a shortest test against an alternative or, failing that, one that tells the present state from any other.
func (p *planner) separate() {
	a := p.walk.state
	b := int16(p.rng.IntN(p.states()))
	most := float32(0)
	due := unknown
	for _, s := range p.walk.probes {
		if weight := s.weight * (s.left - s.astray); weight > most {
			weight *= p.rng.Float32()
			if weight > most {
				a = s.mine
				b = s.their
				due = s.due
				most = weight
			}
		}
	}
	if due != unknown && !p.take(due) {
		return
	}
	for p.testLength(a, b) != never {
		action := p.separating(a, b, p.rng)
		x, y := p.row(a)[action], p.row(b)[action]
		a, b = x.next, y.next
		if !p.take(action) || x.event != y.event {
			return
		}
	}
}
