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
	try := func(change func(*policy)) bool {
		p := editable(c.policy)
		change(p)
		if same(p, c.policy) {
			return true
		}
		const slack = 0.5 // of the price, for a rounder number
		better := s.race(p, c, scenarios, price*min(float64(size(p)-size(c.policy)), -slack))
		c = cmp.Or(better, c)
		return better != nil
	}
	for at := len(c.policy.Splits()) - 1; at >= 0; at-- {
		keep := func(passes bool) bool {
			return try(func(p *policy) { *p.Splits()[at] = *p.Splits()[at].Branch(passes) })
		}
		if !keep(true) {
			keep(false)
		}
	}
	features, tests := s.features(), len(c.policy.Splits())
	for at, t := range sums(c.policy) {
		for i, part := range slices.Backward(t.sum) {
			if at >= tests || len(sums(c.policy)[at].sum) > 1 {
				try(func(p *policy) { sums(p)[at].drop(i, features[part.feature].mean) })
			}
		}
	}
	c = &climber{policy: editable(c.policy), scores: c.scores}
	s.mutator.normalise(c.policy)
	for at, t := range sums(c.policy) {
		for i, part := range t.sum {
			shorten(part.weight, math.Abs(part.weight), func(weight float64) bool {
				return weight != 0 && try(func(p *policy) { sums(p)[at].reweigh(i, weight, features[part.feature].origin()) })
			})
		}
		spread := s.mutator.spread(t)
		if at >= tests {
			spread = max(spread, s.actions.numbers[(at-tests)%len(s.actions.numbers)].width())
		}
		if !t.symbol {
			shorten(sums(c.policy)[at].threshold, spread, func(threshold float64) bool {
				return try(func(p *policy) { sums(p)[at].threshold = threshold })
			})
		}
	}
	p := editable(c.policy)
	s.mutator.limit(p)
	return p
}

// normalise puts the feature that matters most first in each sum, and gives it a weight of 1 in a test.
func (v *mutator) normalise(p *policy) {
	matters := func(t part) float64 { return math.Abs(t.weight) * v.features[t.feature].spread }
	for _, t := range sums(p) {
		slices.SortStableFunc(t.sum, func(a, b part) int { return cmp.Compare(matters(b), matters(a)) })
	}
	for _, node := range p.Splits() {
		unit := node.Test.sum[0].weight
		node.Test.scale(1 / unit)
		node.Test.sum[0].weight = 1
		if unit < 0 {
			node.Yes, node.No = node.No, node.Yes
		}
	}
}

// limit brings each law that is a constant within its effector's range.
func (v *mutator) limit(p *policy) {
	for _, node := range p.Nodes() {
		for i, law := range node.Leaf.laws {
			if e := v.actions.numbers[i]; len(law.sum) == 0 {
				law.threshold = -clamp(-law.threshold, e.Low, e.High)
			}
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
