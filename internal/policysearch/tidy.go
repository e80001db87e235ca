package policysearch

// This file makes a policy as easy to read as it can be at next to no loss.

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// tidy drops what does not earn its place in some scenarios, and then rounds every number.
func (s *search) tidy(c *climber, scenarios []scenario) *policy {
	price := s.price(c.mean())
	try := func(at int, change func(*policy)) bool {
		p := editable(c.policy)
		change(p.Splits()[at])
		if same(p, c.policy) {
			return true
		}
		const slack = 0.5 // of the price, for a rounder number
		better := s.race(p, c, scenarios, price*min(float64(size(p)-size(c.policy)), -slack))
		c = cmp.Or(better, c)
		return better != nil
	}
	for at := len(c.policy.Splits()) - 1; at >= 0; at-- {
		if try(at, func(p *policy) { *p = *p.Yes }) || try(at, func(p *policy) { *p = *p.No }) {
			continue
		}
		for i := len(c.policy.Splits()[at].Test.sum) - 1; i >= 0 && len(c.policy.Splits()[at].Test.sum) > 1; i-- {
			try(at, func(p *policy) { p.Test.drop(i, s.sensors[p.Test.sum[i].sensor].mean) })
		}
	}
	c = &climber{policy: editable(c.policy), scores: c.scores}
	s.normalise(c.policy)
	for at, node := range c.policy.Splits() {
		for i := 1; i < len(node.Test.sum); i++ {
			sensor := s.sensors[node.Test.sum[i].sensor]
			shorten(node.Test.sum[i].weight, math.Abs(node.Test.sum[i].weight), func(weight float64) bool {
				return weight != 0 && try(at, func(p *policy) { p.Test.reweigh(i, weight, sensor.origin()) })
			})
		}
		if !node.Test.symbol {
			shorten(c.policy.Splits()[at].Test.threshold, s.spread(node.Test), func(threshold float64) bool {
				return try(at, func(p *policy) { p.Test.threshold = threshold })
			})
		}
	}
	return c.policy
}

// normalise puts the sensor that matters most first in each test, with a weight of 1.
func (v *mutator) normalise(p *policy) {
	matters := func(t part) float64 { return math.Abs(t.weight) * v.sensors[t.sensor].spread }
	for _, node := range p.Splits() {
		slices.SortStableFunc(node.Test.sum, func(a, b part) int { return cmp.Compare(matters(b), matters(a)) })
		unit := node.Test.sum[0].weight
		for i := range node.Test.sum {
			node.Test.sum[i].weight /= unit
		}
		node.Test.threshold /= unit
		if unit < 0 {
			node.Yes, node.No = node.No, node.Yes
		}
	}
}

// shorten offers a number with ever more digits, from the size of a spread down, until one is taken.
func shorten(x, spread float64, taken func(float64) bool) {
	const mostDigits = 6
	if spread == 0 {
		return
	}
	first, last := int(math.Floor(math.Log10(spread))), math.NaN()
	for place := first; place > first-mostDigits; place-- {
		// Reading it from text gives the number that prints shortest, which multiplying may not.
		digits := strconv.FormatFloat(math.Round(x/math.Pow10(place))+0, 'f', 0, 64)
		rounded, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(place), 64)
		if rounded != last && taken(rounded) {
			return
		}
		last = rounded
	}
}
