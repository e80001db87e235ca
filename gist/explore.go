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

// explore decides how to spend a trial that starts in a state. It returns a nil explorer to follow the
// gist, and the experiment if it is one.
func (l *learner) explore(start int, rng *rand.Rand) (explorer, *experiment) {
	const mending = 0.25 // the share of the search for the goal that goes to mending
	_, goal := l.occupancy(l.startingAt(start))
	state := l.states[start]
	switch {
	case l.Paper && (l.settled() || rng.IntN(4) == 0):
		return nil, nil
	case l.Paper:
		return l.atRandom(rng), nil
	case l.settled(), state.Leaf.Inherited && l.tries[start][state.Leaf.Controller] == 0:
		return nil, nil
	case l.Proven != nil && l.Streak < proof, l.Proven == nil && goal > 0.3 && l.Streak >= 0:
		return nil, nil
	case l.Proven != nil && l.isFalseStart(start) && rng.IntN(4) > 0:
		return l.exploreFailing(start, rng), nil
	case l.Proven == nil && (l.seeks() || l.Trials < l.wandering() || rng.IntN(4) == 0):
		switch way := rng.IntN(8); {
		case len(l.states) == 1:
		case l.seeks() && rng.Float64() < mending:
			return l.exploreFailing(start, rng), nil
		case way == 0:
			return nil, nil
		case way < 4:
			return l.overrun(rng), nil
		case way < 6:
			if seek := l.seekUntried(start); seek != nil {
				return seek, nil
			}
		}
		return l.wander(rng), nil
	}
	e := l.designExperiment(start, rng)
	if e == nil || rng.IntN(12) == 0 {
		return nil, nil
	}
	other := l.choose(e.to, rng)
	if e.to != e.from && rng.IntN(3) > 0 {
		other = l.choose(e.to, nil)
	}
	return func(now moment) choice {
		copy(now.trial.row(now.tick)[len(l.Sensors):], other.parameters)
		surprised := e.window != nil && e.window.surprise && l.changes.changes(now.trial, now.tick, 3*abrupt) > 0
		if e.runs(now, surprised, l.setback(now)) {
			return other
		}
		return l.follow(now)
	}, e
}

// setback reports whether a trial's progress has just turned into loss.
func (l *learner) setback(now moment) bool {
	worth := func(ago int) float64 { return l.worth(now.trial.row(max(now.tick-ago, 0))) }
	return locate(l.Root, now.trial.row(max(now.tick-2, 0))) == now.state && worth(0) < worth(1) && worth(1) > worth(2)
}

// wandering is the number of trials spent looking around where there is no goal to say when to stop.
func (l *learner) wandering() int { return 10 * len(l.Controllers) }

func (l *learner) choose(c int, rng *rand.Rand) choice {
	return choice{c, l.Controllers[c].parameters(len(l.Effectors), rng)}
}

// follow does as the gist says.
func (l *learner) follow(now moment) choice { return l.choose(now.state.Leaf.Controller, nil) }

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
// something unusual happens or a random time has passed. Once a trial has been won, it often replays
// the controllers that ended it.
func (l *learner) wander(rng *rand.Rand) explorer {
	script := l.replay(rng)
	var current choice
	var until, since int
	var startle float64
	return func(now moment) choice {
		startled := now.tick > since+2 && l.changes.changes(now.trial, now.tick, startle) > 0
		if now.tick < until && !startled && (now.reason != NewState || rng.IntN(2) == 0) {
			return current
		}
		since = now.tick
		startle = abrupt * math.Pow(10, rng.Float64())
		horizon := float64(max(l.Horizon, l.Limit/10))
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

// replay returns the last few stints of a won trial, or none.
func (l *learner) replay(rng *rand.Rand) (script []stint) {
	won := slices.DeleteFunc(slices.Clone(l.Memory), func(t *trial) bool { return t.end != reachedGoal })
	if len(won) == 0 || rng.IntN(5) == 0 {
		return nil
	}
	for _, c := range won[rng.IntN(len(won))].controllers {
		if len(script) == 0 || script[len(script)-1].controller != int(c) {
			script = append(script, stint{controller: int(c)})
		}
		script[len(script)-1].ticks++
	}
	return script[max(len(script)-2-rng.IntN(2)*rng.IntN(4), 0):]
}

// atRandom is the paper's exploration. At each decision region it either does as the gist says or
// draws a controller from A(s), the few that the state is limited to in this trial.
func (l *learner) atRandom(rng *rand.Rand) explorer {
	const few, exploring, restless = 3, 0.5, 0.02
	allowed := make([][]int, len(l.states))
	for s, state := range l.states {
		others := slices.DeleteFunc(stream(l.seed, choiceStream, s+len(l.states)<<16).Perm(len(l.Controllers)), func(c int) bool { return c == state.Leaf.Controller })
		allowed[s] = append(others[:min(few-1, len(others))], state.Leaf.Controller)
	}
	var current choice
	var since int
	return func(now moment) choice {
		newState := now.tick > since+2 && l.changes.changes(now.trial, now.tick, abrupt) >= several
		if now.reason != Running || newState || rng.Float64() < restless {
			since = now.tick
			current = l.follow(now)
			if rng.Float64() < exploring {
				from := allowed[now.state.Leaf.index]
				current = l.choose(from[rng.IntN(len(from))], rng)
			}
		}
		return current
	}
}
