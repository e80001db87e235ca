package gist

import (
	"math"
	"slices"
)

// An arc is one execution of a controller within one state: ticks from up to to of a trial.
type arc struct {
	trial    *trial
	from, to int
	link
	// reward is valued at the arc's start, and delay is the discount on what follows its end.
	reward, delay float64
}

func (a *arc) first() []float64 { return a.trial.row(a.from) }
func (a *arc) last() []float64  { return a.trial.row(a.to) }

// A move is a controller in a state.
type move struct{ state, controller int }

// A link is what an arc is to the state machine.
type link struct {
	move
	// next is a state or an ending.
	next int
	// after is the move that led into the state.
	after move
	// won says that its trial reached the goal.
	won bool
}

var (
	// atStart is what the first arc of a trial comes after.
	atStart = move{-1, 0}
	// offPolicy is what an arc comes after if no gist could have made it: it or the one before it
	// started in the middle of a state, or it ran with other parameters than the usual. So is
	// all that follows a return to a state, unless a gist won that way, or one trial's dithering would outweigh many trials.
	offPolicy = move{-2, 0}
)

// onPolicy reports whether a policy could have led to the link in the same way. What a world hides
// often depends on the way in, so only such links say what the policy would meet.
func (l link) onPolicy(policy []int) bool {
	return l.after == atStart || l.after != offPolicy && policy[l.after.state] == l.after.controller
}

// discount makes a tick that lies 20 trials ahead count about a third. That leaves choices within a
// trial to the rewards, and keeps finite the worth of never getting anywhere.
func (k *knowledge) discount() float64 { return 1 - 1/(20*float64(max(k.Horizon, 1))) }

// cutIntoArcs divides a trial wherever the state or the action changes.
func (k *knowledge) cutIntoArcs(t *trial) []*arc {
	var arcs []*arc
	sensors, discount := len(k.Sensors), k.discount()
	after, state := atStart, locate(k.Root, t.row(0)).Leaf.index
	visited := map[int]bool{state: true}
	looped := false
	disturbed := false
	departed := false // from a proven gist
	for tick := 0; tick < t.ticks(); {
		c, parameters := t.controllers[tick], t.row(tick)[sensors:]
		a := &arc{trial: t, from: tick, link: link{move{state, int(c)}, interrupted, after, t.end == reachedGoal}, delay: 1}
		for state == a.state && tick < t.ticks() && t.controllers[tick] == c && slices.Equal(t.row(tick)[sensors:], parameters) {
			a.reward += a.delay * t.rewards[tick]
			a.delay *= discount
			tick++
			state = locate(k.Root, t.row(tick)).Leaf.index
		}
		a.to = tick
		departed = departed || k.Proven != nil && locate(k.Root, a.first()).Leaf.Controller != a.controller
		if tick == t.ticks() {
			a.next = t.end
		} else if state != a.state {
			a.next = state
			if visited[state] && !looped && !disturbed && t.end == timedOut && k.seeks() {
				a.next = timedOut // it went round in circles from here on
			}
			looped = looped || visited[state] && (disturbed || departed || t.end != reachedGoal)
			visited[state] = true
		}
		if a.next == terminated && k.seeks() {
			a.reward = k.worstValue()
		}
		disturbed = disturbed || a.next == interrupted
		if disturbed && a.next != reachedGoal && a.to == t.ticks() && k.seeks() {
			a.after = offPolicy // the time or strength that it lacked may have been spent before
		}
		whole := len(arcs) == 0 || arcs[len(arcs)-1].next != interrupted
		if !k.usual(a) {
			a.after, whole = offPolicy, false
		}
		after = offPolicy
		if whole && a.next != interrupted && !looped && (!disturbed || k.Proven == nil) {
			after = a.move
		}
		arcs = append(arcs, a)
	}
	return arcs
}

// usual reports whether an arc ran with its controller's usual parameters.
func (k *knowledge) usual(a *arc) bool {
	c := k.Controllers[a.controller]
	return !c.hasParameters() || slices.Equal(a.first()[len(k.Sensors):], c.parameters(len(k.Effectors), nil))
}

// worstValue is the worth of never reaching the goal.
func (k *knowledge) worstValue() float64 { return -k.Cost / (1 - k.discount()) }

// A line is a linear function of one feature.
type line struct {
	Feature int     `json:"feature"`
	Slope   float64 `json:"slope"`
	Centre  float64 `json:"centre"`
	Level   float64 `json:"level"`
}

func (l line) at(row []float64) float64 {
	if x := row[l.Feature]; !math.IsNaN(x) {
		return l.Level + l.Slope*(x-l.Centre)
	}
	return l.Level
}

// fitLine returns the least-squares line through some rows' feature and ys, less its level, and the
// share of their variance that it explains.
func fitLine(rows [][]float64, f int, ys []float64) (line, float64) {
	var centre, xx, xy, yy float64
	for _, row := range rows {
		centre += row[f] / float64(len(rows))
	}
	level := mean(ys)
	for i, row := range rows {
		x, y := row[f]-centre, ys[i]-level
		xx += x * x
		xy += x * y
		yy += y * y
	}
	const rounding = 1e-18
	if !(xx > rounding*centre*centre && yy > rounding*level*level) {
		return line{}, 0
	}
	return line{Feature: f, Slope: xy / xx, Centre: centre}, xy * xy / (xx * yy)
}
