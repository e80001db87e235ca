package mdl

import (
	"math"
	"sync"
)

// A NoiseModel says how readily results are put down to noise or to chance.
type NoiseModel struct {
	// Noise is the share of results that break a true rule. At 0 no rule has an exception.
	Noise float64
	// Chance is the price of calling a result unpredictable.
	Chance float64
}

// A Code prices the results of one column.
type Code struct {
	NoiseModel
	// Name, Hit and Miss are the costs of naming a value, of a result that follows its rule, and of
	// one that does not.
	Name, Hit, Miss float64

	any, other    float64 // naming any value, and any but the one expected
	spread, total *rising // each value starts with an equal share of one result
}

// NewCode returns the code for a column of so many values.
func NewCode(values int, noise NoiseModel) *Code {
	return &Code{
		NoiseModel: noise,
		Name:       Choice(values + 1),
		Hit:        -math.Log2(1 - noise.Noise),
		Miss:       -math.Log2(noise.Noise) + Choice(values-1),
		any:        Choice(values),
		other:      Choice(values - 1),
		spread:     risingFrom(max(values, 2)),
		total:      risingFrom(1),
	}
}

// Rule is the cost of n results under a rule that the given number of them follow.
func (c *Code) Rule(n, following int) float64 {
	cost := float64(following) * c.Hit
	if following < n {
		cost += float64(n-following) * c.Miss
	}
	return cost
}

// Spread is the term of a value seen count times. [Code.Dirichlet] takes the sum over all values.
func (c *Code) Spread(count int) float64 { return c.spread.of(count) }

// Dirichlet is the cost of n results drawn by chance: their marginal likelihood under a symmetric
// Dirichlet prior that weighs as much as one result.
func (c *Code) Dirichlet(n int, spread float64) float64 { return c.total.of(n) - spread }

// diverse is like Dirichlet, with a heavier prior that expects as many kinds as there are. Without it the
// values of a long tail are so dear that any division of them seems to pay.
func (c *Code) diverse(n, kinds int, spread float64) float64 {
	const few = 12
	if kinds <= few {
		return math.Inf(1)
	}
	k := float64(kinds)
	weight := k / math.Log1p(float64(n)/k) // of the prior, in results
	return otherPrior + Rising(weight, n) - k*math.Log2(weight) - spread
}

// Leaf is the cost of n results of so many kinds under the shorter of two models, that model included:
// chance, or a rule that expects their commonest value or no change. Results that all agree make a rule.
func (c *Code) Leaf(n, kinds, commonest, unchanged int, spread float64) (cost float64, sure bool) {
	rule := c.Rule(n, max(commonest, unchanged))
	if exceptions := n - commonest; exceptions > 1 && c.Noise > 0 { // noise may favour a few values, such as a time-out
		favoured := c.Dirichlet(exceptions, spread-c.Spread(commonest)) - float64(exceptions)*c.other
		rule = min(rule, 1+c.Rule(n, commonest)+favoured)
	}
	// Learning the odds is dear where there are many values and all come up alike.
	even := otherPrior + float64(n)*c.any
	rule, chance := c.Name+rule, c.Chance+min(c.Dirichlet(n, spread), c.diverse(n, kinds, spread), even)
	following := max(commonest, unchanged)
	return 1 + min(rule, chance), following == n || rule <= chance || rule <= chance+nearMiss && 10*following >= 9*n
}

// A rising gives [Rising] for one first factor, from a table where n is small.
type rising struct {
	first float64
	small [512]float64
}

var risings sync.Map // by the inverse of the first factor

func risingFrom(inverse int) *rising {
	if r, ok := risings.Load(inverse); ok {
		return r.(*rising)
	}
	r := &rising{first: 1 / float64(inverse)}
	for n := 1; n < len(r.small); n++ {
		r.small[n] = r.small[n-1] + math.Log2(r.first+float64(n-1))
	}
	risings.Store(inverse, r)
	return r
}

func (r *rising) of(n int) float64 {
	if n < len(r.small) {
		return r.small[n]
	}
	return Rising(r.first, n)
}
