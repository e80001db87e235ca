package policysearch

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/internal/regress"
)

// A circuit works out several relations at once, and each product that they share only once. Their features
// are the columns of a move's row.
type circuit struct {
	// factors are in the order of their shapes, so that a processor foresees which comes next.
	factors   []regress.Factor
	piecewise int // of the first factors
	// A value is 1, then each factor, then each product of two earlier values.
	products [][2]int32
	sums     [][]weighted
	values   []float64
}

type weighted struct {
	value  int32
	weight float64
}

func newCircuit(relations ...regress.Relation) *circuit {
	c := &circuit{}
	factors := map[regress.Factor]int32{}
	for _, r := range relations {
		for _, term := range r.Terms {
			for _, f := range term.Product {
				if factors[f] == 0 {
					c.factors = append(c.factors, f)
					factors[f] = int32(len(c.factors))
				}
			}
		}
	}
	slices.SortStableFunc(c.factors, func(a, b regress.Factor) int { return cmp.Compare(a.Shape, b.Shape) })
	for i, f := range c.factors {
		factors[f] = int32(1 + i)
		if f.Shape < regress.Reciprocal {
			c.piecewise++
		}
	}
	products := map[[2]int32]int32{}
	for _, r := range relations {
		sum := []weighted{{0, r.Constant}}
		for _, term := range r.Terms {
			place := factors[term.Product[0]]
			for _, f := range term.Product[1:] {
				pair := [2]int32{place, factors[f]}
				if products[pair] == 0 {
					c.products = append(c.products, pair)
					products[pair] = int32(len(c.factors) + len(c.products))
				}
				place = products[pair]
			}
			sum = append(sum, weighted{place, term.Weight})
		}
		c.sums = append(c.sums, sum)
	}
	c.values = make([]float64, 1+len(c.factors)+len(c.products))
	c.values[0] = 1
	return c
}

// set gives the circuit a row of features.
func (c *circuit) set(row []float64) {
	values := c.values
	for i := range c.factors[:c.piecewise] {
		f := &c.factors[i]
		values[1+i] = f.Piecewise(row[f.Column])
	}
	for i := c.piecewise; i < len(c.factors); i++ {
		f := &c.factors[i]
		values[1+i] = f.Of(row[f.Column])
	}
	products := values[1+len(c.factors):]
	for i, p := range c.products {
		products[i] = values[p[0]] * values[p[1]]
	}
}

// get returns the value of one relation.
func (c *circuit) get(relation int) (sum float64) {
	for _, w := range c.sums[relation] {
		sum += w.weight * c.values[w.value]
	}
	return sum
}

// work is about the number of multiplications for a row.
func (c *circuit) work() int {
	const curveWork = 16
	work := 2*c.piecewise + curveWork*(len(c.factors)-c.piecewise) + len(c.products)
	for _, sum := range c.sums {
		work += len(sum)
	}
	return work
}
