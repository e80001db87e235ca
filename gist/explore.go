package gist

// This file chooses the controllers of a training trial.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/plan"
)

// A choice is a controller with its parameters.
type choice struct {
	controller int
	parameters []float64
}

// A moment is a tick of a trial, before its action.
type moment struct {
	trial  *trial
	tick   int
	state  *region
	reason Reason
}

// An explorer chooses what to do at each moment of one trial.
type explorer func(moment) choice

// explore decides how to spend a trial that starts in a state, and how to learn from it.
func (l *learner) explore(start int, rng *rand.Rand) (explorer, func(*trial)) {
	_, goal := l.occupancy(l.startingAt(start))
	state := l.states[start]
	switch {
	case l.Paper:
		return l.gather(rng), l.learnAsPublished
	case l.rival != nil:
		return l.followRival, l.learn
	case l.settled(), state.Leaf.Inherited && l.tries[start][state.Leaf.Controller] == 0,
		l.Proven != nil && l.Streak < proof && (!l.onTrial() || l.testsChange(start)),
		l.Proven == nil && l.Streak >= 0 && rng.Float64() < l.trust(goal):
		return l.follow, l.learn
	case l.mayMissGoal() && rng.IntN(2*len(l.states)) == 0:
		return l.wander(nil, rng), l.learn
	case l.Proven != nil && l.isFalseStart(start) && rng.IntN(4) > 0:
		return l.exploreFailing(start, rng), l.learn
	case l.Proven == nil && (l.seeks() || l.Trials < l.wandering() || !l.rewarded() || rng.IntN(4) == 0):
		return l.search(start, rng), l.learn
	case l.Proven != nil && !l.onTrial() && l.loops(start) && rng.IntN(2) == 0:
		l.rival = l.conjecture(rng)
		if l.rival != nil {
			return l.followRival, l.learn
		}
	case l.auditing() && rng.IntN(2) == 0:
		return l.auditNext(start)
	case rng.Float64() < l.watchfulness(goal):
		return l.follow, l.learn
	}
	e := l.designExperiment(start, rng)
	return l.conduct(e), func(t *trial) { l.learnFrom(e, t) }
}

// search chooses one of several ways to look for the goal.
func (l *learner) search(start int, rng *rand.Rand) explorer {
	const mending = 0.25 // the share of those that are no conjectures
	guessing := 0.3
	if l.Trials > l.wandering() && !slices.ContainsFunc(l.Memory, func(t *trial) bool { return t.end == reachedGoal }) {
		guessing = 0.6
	}
	if l.seeks() && len(l.Memory) > 0 && rng.Float64() < guessing {
		l.rival = l.conjecture(rng)
	}
	switch way := rng.IntN(8); {
	case l.rival != nil:
		return l.followRival
	case len(l.states) == 1:
	case l.seeks() && rng.Float64() < mending:
		return l.exploreFailing(start, rng)
	case way == 0:
		return l.follow
	case way < 4:
		return l.overrun(rng)
	case way < 6:
		if seek := l.seekUntried(start); seek != nil {
			return seek
		}
	}
	return l.wander(l.replay(rng), rng)
}

// watchfulness is the chance of following a proven gist in place of an experiment. It rises with the gist's
// losses, since only its own trials show where they come from.
func (l *learner) watchfulness(goal float64) float64 {
	const least, most = 0.08, 0.5
	if !l.seeks() {
		return least
	}
	return min(max(4*(1-goal), least), most)
}

// trust is the chance of following a gist that is not proven and has not just lost, by its odds of the goal.
func (l *learner) trust(goal float64) float64 {
	switch {
	case l.Streak >= proof: // it has won only from some of its starts
		return goal / 2
	case l.Streak > 0, goal > 0.3:
		return 1
	}
	return 0
}

// wandering is the number of trials spent looking around where there is no goal to say when to stop.
func (l *learner) wandering() int { return 10 * len(l.Controllers) }

// rewarded reports whether any remembered tick has paid something.
func (l *learner) rewarded() bool {
	return slices.ContainsFunc(l.Memory, func(t *trial) bool { return slices.Max(t.rewards) > 0 })
}

func (l *learner) choose(c int, rng *rand.Rand) choice {
	return choice{c, l.Controllers[c].parameters(len(l.Effectors), rng)}
}

// follow does as the gist says.
func (l *learner) follow(now moment) choice { return l.choose(now.state.Leaf.Controller, nil) }

// followRival does as the conjecture says.
func (l *learner) followRival(now moment) choice {
	return l.choose(locate(l.rival.regions, now.trial.row(now.tick)).Leaf.Controller, nil)
}

// seekUntried plans the quickest way to a move that has never been made, or returns nil if there is none.
func (l *learner) seekUntried(start int) explorer {
	p := l.problem(l.policy(), func(move) bool { return true })
	for s, moves := range p.Outcomes {
		for c, outcomes := range moves {
			for i := range outcomes {
				outcomes[i].Reward = 0
			}
			if l.tries[s][c] == 0 {
				moves[c] = []plan.Outcome{{Weight: 1, Reward: 1, Duration: 1, Next: plan.End}}
			}
		}
	}
	way := solve(p)
	if way.Values[start] < 0.3 {
		return nil
	}
	made, over := -1, false // the state whose untried move has begun, and whether it has been left
	return func(now moment) choice {
		s := now.state.Leaf.index
		over = over || made >= 0 && s != made
		if over || way.Policy[s] == plan.None {
			return l.follow(now)
		}
		if l.tries[s][way.Policy[s]] == 0 {
			made = s
		}
		return l.choose(way.Policy[s], nil)
	}
}

// exploreFailing follows the gist, except in one state on its way whose controller tends to fail. There it runs
// another, the likelier the less that has been tried.
func (l *learner) exploreFailing(start int, rng *rand.Rand) explorer {
	visits, _ := l.occupancy(l.startingAt(start))
	total, policy := 0.0, l.policy()
	swap := move{start, policy[start]}
	for s, incumbent := range policy {
		_, goal := l.occupancy(l.startingAt(s))
		for c := range l.Controllers {
			policy[s] = c
			odds := visits[s] * (1 - goal) / math.Pow(0.5+l.evidence(s, policy), 2)
			total += odds
			if rng.Float64()*total < odds {
				swap = move{s, c}
			}
		}
		policy[s] = incumbent
	}
	return l.swapping(swap)
}

// swapping follows the gist in all but one move.
func (l *learner) swapping(swap move) explorer {
	other := l.choose(swap.controller, nil)
	return func(now moment) choice {
		if now.state.Leaf.index == swap.state {
			return other
		}
		return l.follow(now)
	}
}

// overrun follows the gist, but keeps a controller up for a while beyond its boundary. The next
// one then starts from all over its state, which shows where the boundary should have been.
func (l *learner) overrun(rng *rand.Rand) explorer {
	var current choice
	since, until := 0, -1
	return func(now moment) choice {
		wanted := l.follow(now)
		if now.tick > 0 && wanted.controller != current.controller && until < 0 {
			until = now.tick + rng.IntN(min(now.tick-since, l.Horizon/8)+8)
		}
		if now.tick == 0 || until >= 0 && now.tick >= until {
			current = wanted
			since = now.tick
			until = -1
		}
		return current
	}
}

// wander looks for a way to the goal. It keeps each controller up for long, until the state changes,
// something unusual happens or a random time has passed. It begins with the stints of a script, roughly timed.
func (l *learner) wander(script []stint, rng *rand.Rand) explorer {
	var current choice
	var until, since int
	var startle float64
	horizon := float64(l.Horizon)
	if !slices.ContainsFunc(l.Memory, func(t *trial) bool { return t.end == timedOut }) {
		horizon = max(horizon, float64(l.Limit/10)) // trials may last longer than any has
	}
	return func(now moment) choice {
		startled := now.tick > since+2 && l.changes.changes(now.trial, now.tick, startle) > 0
		if now.tick < until && !startled && (now.reason != NewState || rng.IntN(2) == 0) {
			return current
		}
		since = now.tick
		startle = abrupt * math.Pow(10, rng.Float64())
		switch {
		case len(script) > 0:
			current = l.choose(script[0].controller, rng)
			until = now.tick + 1 + int(float64(script[0].ticks)*(0.5+1.25*rng.Float64()))
			script = script[1:]
			if len(script) == 0 {
				until += 2 * (until - now.tick)
				startle = math.Inf(1)
			} else {
				startle *= 2
			}
		case rng.IntN(3) == 0:
			current = l.choose(rng.IntN(len(l.Controllers)), rng)
			until = now.tick + int(math.Pow(horizon, rng.Float64()))
		default:
			current = l.choose(rng.IntN(len(l.Controllers)), rng)
			until = now.tick + 1 + int(horizon*rng.Float64())
		}
		return current
	}
}

// A stint is a controller that is kept up for some ticks.
type stint struct{ controller, ticks int }

func stintsOf(t *trial) (stints []stint) {
	for _, c := range t.controllers {
		if len(stints) == 0 || stints[len(stints)-1].controller != int(c) {
			stints = append(stints, stint{controller: int(c)})
		}
		stints[len(stints)-1].ticks++
	}
	return stints
}

// replay returns the last few stints of a won trial, now and then with one controller changed, or none.
func (l *learner) replay(rng *rand.Rand) (script []stint) {
	won := slices.DeleteFunc(slices.Clone(l.Memory), func(t *trial) bool { return t.end != reachedGoal })
	if len(won) == 0 || rng.IntN(5) == 0 {
		return nil
	}
	script = stintsOf(won[rng.IntN(len(won))])
	script = script[max(len(script)-2-rng.IntN(2)*rng.IntN(4), 0):]
	if rng.IntN(4) == 0 {
		script[rng.IntN(len(script))].controller = rng.IntN(len(l.Controllers))
	}
	return script
}
