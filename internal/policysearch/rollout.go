package policysearch

// Rollouts, which score a policy in a scenario. An end is not drawn: what follows is weighted by the chance
// of getting that far, which is smoother to climb.

import "slices"

// negligible is the chance of still going on below which a trial is not followed further.
const negligible = 0.01

// worth returns what a policy is expected to earn in so many ticks.
func (sim *simulator) worth(p *policy, s scenario, ticks int) float64 {
	if sim.goal == nil {
		return sim.discountedReturn(p, s, ticks)
	}
	worth, _ := sim.approach(p, s, ticks)
	return worth
}

// shapedWorth is what the search for a plan climbs: worth and, as reward shaping toward a goal, how near it comes.
func (sim *simulator) shapedWorth(p *policy, s scenario) float64 {
	if sim.goal == nil {
		return sim.discountedReturn(p, s, sim.horizon)
	}
	worth, nearness := sim.approach(p, s, sim.horizon)
	return worth - (1-nearness)*float64(sim.horizon)
}

func (sim *simulator) discountedReturn(p *policy, s scenario, ticks int) (sum float64) {
	sim.begin(s)
	for tick, going := 0, 1.0; tick < ticks && going > negligible; tick++ {
		ends := sim.follow(p)
		sum += going * sim.earned
		going *= (1 - ends) * sim.discount
	}
	return sum
}

// approach charges 1 for each tick until the goal, and all the ticks for a trial that fails.
func (sim *simulator) approach(p *policy, s scenario, ticks int) (worth, nearness float64) {
	sim.begin(s)
	going, ends := 1.0, 0.0
	for tick := 0; tick <= ticks && going > negligible; tick++ {
		if sim.goal.metBy(sim.seen) { // even if the episode ends here
			return going*float64(ticks-tick) - float64(ticks), max(nearness, going)
		}
		nearness = max(nearness, going*sim.beacons.nearness(sim.seen))
		going *= 1 - ends
		ends = sim.follow(p)
	}
	return -float64(ticks), nearness
}

// novelty returns a count-based objective: how many cells it comes to, each counting more the less it
// has been visited.
func (sim *simulator) novelty(ticks int) func(*policy, scenario) float64 {
	var cells []int
	latest, trial := make([]int, len(sim.visits.counts)), 0
	return func(p *policy, s scenario) (novelty float64) {
		sim.begin(s)
		trial++
		going := 1.0
		for tick := 0; tick < ticks && going > negligible; tick++ {
			ends := sim.follow(p)
			cells = sim.visits.cells(cells, sim.actual)
			for _, cell := range cells {
				if latest[cell] != trial {
					latest[cell] = trial
					novelty += going / (1 + sim.visits.counts[cell])
				}
			}
			going *= 1 - ends
		}
		return novelty
	}
}

// trajectory returns the states that a policy passes through in some scenarios.
func (sim *simulator) trajectory(p *policy, scenarios []scenario) (states []state) {
	for _, s := range scenarios {
		sim.begin(s)
		for tick, going := 0, 1.0; tick < sim.horizon && going > 0.5 && (tick == 0 || !sim.goal.metBy(sim.seen)); tick++ {
			states = append(states, slices.Clone(sim.seen))
			going *= 1 - sim.follow(p)
		}
	}
	return states
}
