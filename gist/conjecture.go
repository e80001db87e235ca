package gist

// This file tries whole gists of one or two controllers while none is known to work, or while the one that does
// goes round in a loop, of which the transitions tell little.
//
// Splitting by entropy needs arcs that differ in where they lead. Where the goal lies behind many changes of
// controller, as when a swing is pumped, every arc leads nowhere. So Jean also guesses a split with its two
// controllers, and lets real trials judge it.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/lists"
)

// A conjecture is such a gist, which is being tried in place of the learner's own.
type conjecture struct {
	regions      *region
	wins, losses int
	returns      []float64
}

// conjecture draws one that is new and not yet refuted, or returns nil if it finds none.
func (l *learner) conjecture(rng *rand.Rand) *conjecture {
	const draws = 4
	for range draws {
		regions := l.guess(rng)
		if regions == nil || agree(regions, l.Root) {
			return nil
		}
		if !l.refuted(regions) {
			return &conjecture{regions: regions}
		}
	}
	return nil
}

// refuted reports whether most of the remembered trials that some regions would have made were lost.
func (l *learner) refuted(regions *region) bool {
	made := lists.Keep(l.Memory, func(t *trial) bool { return !differs(regions, t) })
	lost := lists.Keep(made, func(t *trial) bool { return t.end != reachedGoal })
	return 2*len(lost) > len(made)
}

// guess returns the regions of a conjecture, or nil if there is nothing to go by.
func (l *learner) guess(rng *rand.Rand) (regions *region) {
	won := lists.Keep(l.Memory, func(t *trial) bool { return t.end == reachedGoal })
	switch way := rng.IntN(6); {
	case len(won) > 0 && way == 0: // perhaps the controller that ended a trial needs no other
		t := won[rng.IntN(len(won))]
		regions = either(nil, int(t.controllers[t.ticks()-1]), 0)
	case len(won) > 0 && (way == 1 || way < 4 && l.Proven == nil):
		regions = l.imitate(won[rng.IntN(len(won))], rng)
	default:
		regions = l.guessFeedback(rng)
	}
	return regions
}

// either returns the regions that run one controller within some bounds, and another elsewhere.
func either(bounds []side, within, elsewhere int) *region {
	root := &region{Leaf: leaf{Controller: elsewhere}}
	state := root
	for _, b := range bounds {
		state = divide(state, b)
	}
	state.Leaf.Controller = within
	return root
}

// imitate runs the last controller of a won trial wherever that has reached the goal, and elsewhere the
// one that ran before it, or any other.
func (l *learner) imitate(won *trial, rng *rand.Rand) *region {
	stints := stintsOf(won)
	last := stints[len(stints)-1]
	if len(stints) < 2 {
		return nil
	}
	var results []result
	for _, t := range l.Memory {
		tick := 0
		for _, s := range stintsOf(t) {
			reached := tick+s.ticks == t.ticks() && t.end == reachedGoal
			if s.controller == last.controller && (reached || s.ticks >= last.ticks) {
				results = append(results, result{Rows: []packed{t.row(tick)}, Gain: 1, Harmful: !reached})
			}
			tick += s.ticks
		}
	}
	steady := make([]bool, l.width())
	for f := range steady {
		steady[f] = won.steady(f)
	}
	bounds, _ := l.bestRegion(results, func(f int) bool { return steady[f] })
	bounds = lists.Keep(bounds, func(b side) bool { return b.Feature < len(l.Sensors) })
	before := stints[len(stints)-2].controller
	if rng.IntN(2) == 0 {
		before = rng.IntN(len(l.Controllers))
	}
	if len(bounds) == 0 || before == last.controller {
		return nil
	}
	return either(bounds, last.controller, before)
}

// steady reports whether a feature has mostly moved one way while a trial went on, so that it may measure progress.
func (t *trial) steady(f int) bool {
	rises, falls := 0, 0
	for tick := range t.ticks() {
		if change := t.row(tick + 1)[f] - t.row(tick)[f]; change > 0 {
			rises++
		} else if change < 0 {
			falls++
		}
	}
	return 4*max(rises-2*falls, falls-2*rises) > t.ticks()
}

// guessFeedback returns a bang-bang controller on a sensor that the controllers drive: it pushes the sensor
// either away from a threshold or towards it.
func (l *learner) guessFeedback(rng *rand.Rand) *region {
	pushes := make([][]float64, len(l.Sensors))
	odds := make([]float64, len(l.Sensors))
	for f, s := range l.Sensors {
		if s.Number && !l.echoes.isEcho(f) {
			pushes[f] = l.pushes(f)
			odds[f] = math.Pow(slices.Max(pushes[f])-slices.Min(pushes[f]), 2)
		}
	}
	f := draw(odds, rng)
	if f < 0 {
		return nil
	}
	up, down := slices.Index(pushes[f], slices.Max(pushes[f])), slices.Index(pushes[f], slices.Min(pushes[f]))
	if rng.IntN(2) == 0 {
		up, down = down, up
	}
	if rng.IntN(4) == 0 { // a gist's own changes of controller go with the sensors, and may mislead
		up, down = rng.IntN(len(l.Controllers)), rng.IntN(len(l.Controllers))
	}
	value := func() float64 {
		t := l.Memory[rng.IntN(len(l.Memory))]
		return t.row(rng.IntN(t.ticks() + 1))[f]
	}
	above := side{}
	above.Feature = f
	above.Threshold = value()
	const looks = 8
	for range looks * min(rng.IntN(4), 1) {
		if value()*above.Threshold < 0 {
			above.Threshold = 0 // where a sensor has both signs, its sign is the likeliest to matter
		}
	}
	if math.IsNaN(above.Threshold) || up == down {
		return nil
	}
	return either([]side{above}, up, down)
}

// pushes ranks the controllers by which way they bend a sensor's course when they take over from one another.
// Only signs count, or a collision would outweigh the rest; and each pair counts alike, however often it was seen.
func (l *learner) pushes(f int) []float64 {
	pair := func(a *arc) [2]int { return [2]int{int(a.trial.controllers[a.from-1]), a.controller} }
	switches := lists.Keep(l.arcs, func(a *arc) bool { return a.from > 0 && pair(a)[0] != a.controller })
	seen := map[[2]int]float64{}
	for _, a := range switches {
		seen[pair(a)]++
	}
	pushes := make([]float64, len(l.Controllers))
	for _, a := range switches {
		push := float64(cmp.Compare(bend(a.trial, a.from+1, f), 0)) / (seen[pair(a)] + 1)
		pushes[a.controller] += push
		pushes[pair(a)[0]] -= push
	}
	return pushes
}

// weigh counts a trial of the conjecture, which is dropped, goes on, or replaces the gist.
func (l *learner) weigh(t *trial) {
	c := l.rival
	if t.end == reachedGoal {
		c.wins++
	} else {
		c.losses++
	}
	c.returns = append(c.returns, l.earned(t, 0))
	worse, better := l.compare(c)
	if worse || better {
		l.rival = nil
	}
	if better {
		l.Root = c.regions
		l.Streak = proof - 1
		l.Unproven, l.Quiet = 0, 0
		l.changed = l.Trials
		l.machine = newMachine(l.knowledge)
	}
}

// compare holds a conjecture against the gist. One that is not proven it must beat in wins. A proven one it
// must beat in time beyond chance, or match with fewer states.
func (l *learner) compare(c *conjecture) (worse, better bool) {
	const leastRaces, mostRaces = 8, 16
	n := c.wins + c.losses
	if c.losses > min(c.wins, 1) {
		return true, false
	}
	if l.Proven == nil {
		_, goal := l.occupancy(l.starts)
		return false, c.wins >= proof+c.losses && float64(c.wins) > min(goal, reliably)*float64(n+1)
	}
	var own []float64
	for _, t := range l.faithfulTrials() {
		own = append(own, l.earned(t, 0))
	}
	if n < proof || len(own) < leastRaces {
		return len(own) < leastRaces, false
	}
	theirs, deviation := stat.MeanStdDev(c.returns, nil)
	gain, luck := theirs-mean(own), deviation/math.Sqrt(float64(n))
	simpler := len(statesOf(c.regions)) < len(l.states)
	better = n >= leastRaces && gain > 2*luck+tolerance*math.Abs(theirs) || n == mostRaces && simpler && gain > 0
	return !better && (gain < -luck || n == mostRaces), better
}
