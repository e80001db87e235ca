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
	try := func(test int, change func(*policy)) bool {
		p := c.clone()
		change(p.tests()[test])
		if p.equals(c.policy) {
			return true
		}
		const slack = 0.5 // of the price, for a rounder number
		better := s.race(p, c, scenarios, price*min(float64(p.size()-c.size()), -slack))
		c = cmp.Or(better, c)
		return better != nil
	}
	for test := len(c.tests()) - 1; test >= 0; test-- {
		if try(test, func(p *policy) { *p = *p.pass }) || try(test, func(p *policy) { *p = *p.fail }) {
			continue
		}
		for i := len(c.tests()[test].sum) - 1; i >= 0 && len(c.tests()[test].sum) > 1; i-- {
			try(test, func(p *policy) { p.drop(i, s.sensors[p.sum[i].sensor].mean) })
		}
	}
	c = &climber{policy: c.clone(), scores: c.scores}
	s.normalise(c.policy)
	for test, node := range c.tests() {
		for i := 1; i < len(node.sum); i++ {
			sensor := s.sensors[node.sum[i].sensor]
			shorten(node.sum[i].weight, math.Abs(node.sum[i].weight), func(weight float64) bool {
				return weight != 0 && try(test, func(p *policy) { p.reweigh(i, weight, sensor.origin()) })
			})
		}
		if !node.symbol {
			shorten(c.tests()[test].threshold, s.spread(node), func(threshold float64) bool {
				return try(test, func(p *policy) { p.threshold = threshold })
			})
		}
	}
	return c.policy
}

// normalise puts the sensor that matters most first in each test, with a weight of 1.
func (v *mutator) normalise(p *policy) {
	matters := func(t part) float64 { return math.Abs(t.weight) * v.sensors[t.sensor].spread }
	for _, node := range p.tests() {
		slices.SortStableFunc(node.sum, func(a, b part) int { return cmp.Compare(matters(b), matters(a)) })
		unit := node.sum[0].weight
		for i := range node.sum {
			node.sum[i].weight /= unit
		}
		node.threshold /= unit
		if unit < 0 {
			node.pass, node.fail = node.fail, node.pass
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
