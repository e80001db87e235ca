package shape

// A status can be explained by a measurement only at a rate at which both are known. Between the samples
// of the slower one, a held value would put each switch at the wrong moment, and timers would be invented for it.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
)

// mostSlower is how many times slower than the fastest column the steps may be made.
const mostSlower = 15

// slowerLead returns the column that should set the steps in place of the fastest, or -1: the fastest measurement
// if no status would lose a stay by that, or the fastest status if it switches often and no measurement has its rate.
func (g *gatherer) slowerLead(fastest float64) int {
	measurement, status := -1, -1
	periods := make([]float64, len(g.cadences))
	var stays, measured []float64
	for i := range g.cadences {
		c := &g.cadences[i]
		periods[i] = c.period()
		switch {
		case len(c.values) > fewLevels && periods[i] == 0: // it may be known at any time
			periods[i] = fastest
			fallthrough
		case len(c.values) > fewLevels:
			measured = append(measured, periods[i])
			if measurement < 0 || periods[i] < periods[measurement] {
				measurement = i
			}
		case len(c.stays) >= experience.FewestIntervals:
			stays = append(stays, quantile(c.stays, 0.1))
			if status < 0 || periods[i] < periods[status] {
				status = i
			}
		}
	}
	if measurement < 0 || status < 0 {
		return -1
	}
	lead := -1
	paired := slices.ContainsFunc(measured, func(period float64) bool { return experience.OnTime(period, periods[status]) })
	if periods[measurement] > periods[status] && quantile(stays, 0) >= 2*periods[measurement] {
		lead = measurement
	} else if periods[status] > periods[measurement] && !paired && g.cadences[status].switchesOften() {
		lead = status
	}
	if lead < 0 || periods[lead] < 1.5*fastest || periods[lead] > mostSlower*fastest || g.NotHeld(g.header.Names[lead]) {
		return -1
	} else if g.log.Known != nil && !experience.OnTime(g.log.Known.Period, periods[lead]) {
		return -1
	}
	return lead
}

// switchesOften reports whether a status changes at many of its samples, yet keeps its values longer than chance would.
func (c *cadence) switchesOften() bool {
	samples, alike := float64(len(c.intervals)+1), 0.0
	for _, n := range c.values {
		alike += math.Pow(float64(n)/samples, 2)
	}
	switching := float64(len(c.stays)) / samples
	return switching > 0.05 && switching < 0.8*(1-alike)
}
