package gist

// This file reads a goal into rewards, where none is stated.

import (
	"math"
	"slices"
)

// inferGoal marks the remembered trials that ended well as having reached the goal, and reports whether that
// changed anything. To end well is to end without a penalty, and with a reward not far below the best.
func (k *knowledge) inferGoal() (changed bool) {
	best := math.Inf(-1)
	for _, t := range k.Memory {
		if t.end != timedOut {
			best = max(best, t.rewards[t.ticks()-1])
		}
	}
	if !k.seeks() {
		k.Cost = k.inferCost(best)
		changed = k.seeks()
	}
	for i, t := range k.Memory {
		end, last := terminated, t.rewards[t.ticks()-1]
		if k.seeks() && last > -2*k.Cost && last >= best-max(math.Abs(best)/2, k.Cost) {
			end = reachedGoal
		}
		if t.end != timedOut && t.end != end {
			relabelled := *t
			relabelled.end = end
			k.Memory[i] = &relabelled
			changed = true
		}
	}
	return changed
}

// inferCost returns what most ticks cost, or 0 if the task is not to end trials soon. A trial's last tick says
// nothing of that. If all ticks are free and the best ending pays, they get a cost too small to outweigh it.
func (k *knowledge) inferCost(best float64) float64 {
	costs, free := []float64(nil), true
	ticks := 0
	for _, t := range k.Memory {
		ticks += t.ticks() - 1
		for _, reward := range t.rewards[:t.ticks()-1] {
			free = free && reward == 0
			if reward < 0 {
				costs = append(costs, -reward)
			}
		}
	}
	switch {
	case 2*len(costs) > ticks:
		slices.Sort(costs)
		return costs[len(costs)-1-ticks/2]
	case free && best > 0:
		return best * (1 - k.discount())
	}
	return 0
}

// mayMissGoal reports whether it is too early to rule out an ending that is better than any seen.
func (l *learner) mayMissGoal() bool { return l.Goal == "" && l.Trials < 6*l.wandering() }
