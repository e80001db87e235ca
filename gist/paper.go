package gist

// This file is Experimental State Splitting as published, in the version that the paper's experiments use
// (sections 4.1 and 5). docs/jean.md lists what we chose where the text is silent.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/plan"
)

// tau is the number of trials for which experience is gathered in each turn of the loop.
const tau = 20

// An execution is one run of a controller, from a decision region to the next.
type execution struct {
	move
	start  []float64
	ticks  int
	reward float64
	next   int  // a state, or reachedGoal
	lost   bool // the trial ended there
}

// learnAsPublished takes in a trial. After every tau of them it makes one turn of the loop, unless the policy is epsilon-optimal.
func (l *learner) learnAsPublished(t *trial) {
	t = l.remember(t)
	l.spans.add(t)
	if l.Trials%tau != 0 {
		return
	}
	if l.reachesGoal() {
		l.Quiet += tau
		l.describe()
		return
	}
	l.Quiet = 0
	split := l.splitAsPrinted()
	l.solveAsPublished()
	l.describe()
	if split { // section 5: the states and the policy stay, and the transition probabilities go
		l.Memory = nil
		l.machine = newMachine(l.knowledge)
	}
}

func (l *learner) describe() {
	l.machine = newMachine(l.knowledge)
	l.describeSchemas()
}

// reachesGoal reports whether the policy is epsilon-optimal: it won all but that share of its latest trials.
func (l *learner) reachesGoal() bool {
	const epsilon = 0.1
	followed := lists.Keep(l.Memory[max(len(l.Memory)-tau, 0):], func(t *trial) bool { return !differs(l.Root, t) })
	lost := lists.Keep(followed, func(t *trial) bool { return t.end != reachedGoal })
	return len(followed) > 0 && float64(len(lost)) <= epsilon*float64(len(followed))
}

// gather chooses the controllers of a trial. Every other one follows the policy. The rest draw from A(s) at each
// decision region, and between those a controller is never interrupted.
func (l *learner) gather(rng *rand.Rand) explorer {
	if l.settled() || l.Trials%2 == 1 {
		return l.follow
	}
	var current choice
	var since int
	return func(now moment) choice {
		// The bounds are those of the map of the state's own controller.
		decides := now.reason != Running && (now.reason != OutOfBounds || current.controller == now.state.Leaf.Controller)
		if !decides && !l.spans.marksEnd(now.trial, since, now.tick) {
			return current
		}
		since = now.tick
		allowed := l.allowed(now.state)
		current = l.choose(allowed[rng.IntN(len(allowed))], rng)
		return current
	}
}

// allowed returns A(s): the state's own controller, and a few others that are drawn anew in each turn of the loop.
func (l *learner) allowed(state *region) []int {
	const few = 4
	others := stream(l.seed, allowedStream, l.Trials/tau<<16+state.Leaf.index).Perm(len(l.Controllers))
	others = slices.DeleteFunc(others, func(c int) bool { return c == state.Leaf.Controller })
	return append(others[:min(few-1, len(others))], state.Leaf.Controller)
}

// executions cuts the remembered trials at their decision regions.
func (l *learner) executions() (all []execution) {
	numberStates(l.Root)
	for _, t := range l.Memory {
		for tick := 0; tick < t.ticks(); {
			from := tick
			e := execution{move: move{locate(l.Root, t.row(from)).Leaf.index, int(t.controllers[from])}, start: t.row(from)}
			for ended := false; !ended; {
				e.reward += t.rewards[tick]
				tick++
				e.next = locate(l.Root, t.row(tick)).Leaf.index
				ended = tick == t.ticks() || e.next != e.state || int(t.controllers[tick]) != e.controller || l.spans.marksEnd(t, from, tick)
			}
			e.ticks = tick - from
			if tick == t.ticks() && t.end == reachedGoal {
				e.next = reachedGoal
			}
			e.lost = tick == t.ticks() && t.end != reachedGoal
			all = append(all, e)
		}
	}
	return all
}

// splitAsPrinted makes the split that most reduces the boundary entropy by the printed score, and reports whether there was one.
func (l *learner) splitAsPrinted() bool {
	samples := make([][]sample, len(l.states)*len(l.Controllers))
	for _, e := range l.executions() {
		i := e.state*len(l.Controllers) + e.controller
		samples[i] = append(samples[i], sample{e.start, e.next})
	}
	thresholds := l.spans.thresholds(l.Memory)
	var best schema.Cut
	var at move
	most := 0.0
	for i := range samples {
		if !varies(samples[i]) {
			continue
		}
		task := l.cutTask(samples[i])
		task.Purest = true
		for f := range l.Sensors {
			task.Features[f].Thresholds = thresholds[f]
		}
		if cut, score, ok := schema.BestCut(task); ok && score > most {
			best, most = cut, score
			at = move{i / len(l.Controllers), i % len(l.Controllers)}
		}
	}
	if most > 0 && !l.specialiseAt(at.controller, best) {
		divide(l.states[at.state], side{best, true})
	}
	return most > 0
}

// solveAsPublished finds the plan that is likeliest to reach the goal by the counted transitions, and soonest.
// A state keeps its controller if no way to the goal is known from there. Without a goal, the rewards count.
func (l *learner) solveAsPublished() {
	states := numberStates(l.Root)
	p := plan.Problem{Discount: 1 - 1/float64(l.Horizon+1), Outcomes: make([][][]plan.Outcome, len(states))}
	for s := range p.Outcomes {
		p.Outcomes[s] = make([][]plan.Outcome, len(l.Controllers))
	}
	for _, e := range l.executions() {
		o := plan.Outcome{Weight: 1, Duration: float64(e.ticks), Next: e.next}
		switch {
		case !l.seeks():
			o.Reward = e.reward
		case e.next == reachedGoal:
			o.Reward = math.Pow(p.Discount, o.Duration)
		}
		if e.next == reachedGoal || e.lost {
			o.Next = plan.End
		}
		p.Outcomes[e.state][e.controller] = append(p.Outcomes[e.state][e.controller], o)
	}
	solution := solve(p)
	for s, c := range solution.Policy {
		if c != plan.None && (solution.Values[s] > 0 || !l.seeks()) {
			states[s].Leaf.Controller = c
		}
	}
}

// spans holds the range of each sensor so far. It finds the moments at which several change at once (the paper's Figure 4).
type spans struct {
	sensors []sensor
	ranges  []span
}

func newSpans(sensors []sensor) *spans {
	return &spans{sensors, slices.Repeat([]span{{math.Inf(1), math.Inf(-1)}}, len(sensors))}
}

func (s *spans) add(t *trial) {
	for tick := range t.ticks() + 1 {
		for f, r := range s.ranges {
			if x := t.row(tick)[f]; !math.IsNaN(x) {
				s.ranges[f] = span{min(r.Low, x), max(r.High, x)}
			}
		}
	}
}

// marksChange reports whether several sensors changed at a tick, and more than at the one before.
func (s *spans) marksChange(t *trial, tick int) bool {
	const several = 2
	changed := s.changed(t, tick)
	return changed >= several && (tick == 1 || changed > s.changed(t, tick-1))
}

// changed counts the sensors that changed at a tick: a symbol at all, and a number by a set share of its range.
func (s *spans) changed(t *trial, tick int) (n int) {
	const amount = 0.001
	for f, r := range s.ranges {
		change := math.Abs(t.row(tick)[f] - t.row(tick - 1)[f])
		if change > 0 && (!s.sensors[f].Number || change >= amount*(r.High-r.Low)) {
			n++
		}
	}
	return n
}

// marksEnd reports whether such a change ends an execution. What changes at its first tick is the controller taking hold.
func (s *spans) marksEnd(t *trial, from, tick int) bool {
	return tick > from+1 && s.marksChange(t, tick)
}

// thresholds returns each sensor's values at the moments of change, in order.
func (s *spans) thresholds(memory []*trial) [][]float64 {
	values := slices.Repeat([][]float64{{}}, len(s.ranges))
	for _, t := range memory {
		for tick := 1; tick <= t.ticks(); tick++ {
			if !s.marksChange(t, tick) {
				continue
			}
			for f := range values {
				values[f] = append(values[f], t.row(tick)[f])
			}
		}
	}
	for f := range values {
		slices.Sort(values[f])
	}
	return values
}
