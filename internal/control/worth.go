package control

// This file scores a policy in a scene. An end is not drawn: what follows counts by the chance of
// getting that far, which is smoother to climb.

import "slices"

// hopeless is the chance of still going on below which a trial is not followed further.
const hopeless = 0.01

// worth returns what a policy is expected to earn in so many ticks.
func (im *imagination) worth(p *policy, s scene, ticks int) float64 {
	if im.goal == nil {
		return im.earnings(p, s, ticks)
	}
	worth, _ := im.approach(p, s, ticks)
	return worth
}

// promise is the measure that the search for a plan climbs: worth and, toward a goal, how near it comes.
func (im *imagination) promise(p *policy, s scene) float64 {
	if im.goal == nil {
		return im.earnings(p, s, im.horizon)
	}
	worth, nearness := im.approach(p, s, im.horizon)
	return worth - (1-nearness)*float64(im.horizon)
}

func (im *imagination) earnings(p *policy, s scene, ticks int) (sum float64) {
	im.begin(s)
	for tick, going := 0, 1.0; tick < ticks && going > hopeless; tick++ {
		ends := im.step(p.act(im.seen))
		if sum += going * (1 - ends) * clamp(im.outcome.get(usualReward), im.least, im.most); ends > 0 {
			sum += going * ends * im.lastReward(im.actual)
			im.work += 4 * len(im.lasts) * len(im.actual)
		}
		going *= (1 - ends) * im.discount
	}
	return sum
}

// approach charges 1 for each tick until the goal, and all the ticks for a trial that fails.
func (im *imagination) approach(p *policy, s scene, ticks int) (worth, nearness float64) {
	im.begin(s)
	going, ends := 1.0, 0.0
	for tick := 0; tick <= ticks && going > hopeless; tick++ {
		if im.goal.metBy(im.seen) { // even if the episode ends here
			return going*float64(ticks-tick) - float64(ticks), max(nearness, going)
		}
		nearness, going = max(nearness, going*im.beacons.nearness(im.seen)), going*(1-ends)
		ends = im.step(p.act(im.seen))
	}
	return -float64(ticks), nearness
}

// novelty returns a measure of a policy: how many cells it comes to, each counting more the less it
// has been visited.
func (im *imagination) novelty(ticks int) func(*policy, scene) float64 {
	var cells []int
	latest, trial := make([]int, len(im.visits.counts)), 0
	return func(p *policy, s scene) (novelty float64) {
		im.begin(s)
		trial++
		going := 1.0
		for tick := 0; tick < ticks && going > hopeless; tick++ {
			ends := im.step(p.act(im.seen))
			cells = im.visits.cells(cells, im.actual)
			for _, cell := range cells {
				if latest[cell] != trial {
					latest[cell], novelty = trial, novelty+going/(1+im.visits.counts[cell])
				}
			}
			going *= 1 - ends
		}
		return novelty
	}
}

// course returns the states that a policy passes through in some scenes.
func (im *imagination) course(p *policy, scenes []scene) (states []state) {
	for _, s := range scenes {
		im.begin(s)
		for tick, going := 0, 1.0; tick < im.horizon && going > 0.5 && (tick == 0 || !im.goal.metBy(im.seen)); tick++ {
			states = append(states, slices.Clone(im.seen))
			going *= 1 - im.step(p.act(im.seen))
		}
	}
	return states
}
