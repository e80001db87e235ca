package policysearch

import (
	"cmp"
	"math"
	"slices"
)

// A shape is a way in which a feature can enter a product.
type shape uint8

const (
	none       shape = iota
	plain            // how far it is from the knot, which is its origin
	absolute         // how far it is from the knot, to either side
	hingeAbove       // how far it is above the knot, or 0
	hingeBelow       // how far it is below the knot, or 0
	below            // 1 if it is below the knot
	equal            // 1 if it is at the knot
)

// A factor is one feature in some shape.
type factor struct {
	shape   shape
	feature int
	knot    float64
}

func (f factor) of(x float64) float64 {
	switch {
	case f.shape == plain, f.shape == hingeAbove && x > f.knot:
		return x - f.knot
	case f.shape == absolute:
		return math.Abs(x - f.knot)
	case f.shape == hingeBelow && x < f.knot:
		return f.knot - x
	case f.shape == below && x < f.knot, f.shape == equal && x == f.knot:
		return 1
	}
	return 0
}

// A term is a product of factors, in a fixed order with the unused places last. The zero term is 1.
type term [5]factor

func (t term) degree() int {
	n := 0
	for n < len(t) && t[n].shape != none {
		n++
	}
	return n
}

// times returns the term with one more factor, for which it must have room.
func (t term) times(f factor) term {
	n := t.degree()
	t[n] = f
	slices.SortFunc(t[:n+1], func(a, b factor) int {
		return cmp.Or(a.feature-b.feature, int(a.shape)-int(b.shape), cmp.Compare(a.knot, b.knot))
	})
	return t
}

// without returns the term less one of its factors.
func (t term) without(i int) term {
	copy(t[i:], t[i+1:])
	t[len(t)-1] = factor{}
	return t
}

// A relation is a constant plus a weighted sum of terms.
type relation struct {
	constant float64
	terms    []term
	weights  []float64
}

// A circuit works out several relations at once, and each product that they share only once.
type circuit struct {
	factors []factor
	// A value is 1, then each factor, then each product of two earlier values.
	products [][2]int32
	sums     [][]weighted
	values   []float64
}

type weighted struct {
	value  int32
	weight float64
}

func newCircuit(relations ...relation) *circuit {
	c, places := &circuit{}, map[term]int32{{}: 0}
	for _, r := range relations {
		for _, t := range r.terms {
			for _, f := range t[:t.degree()] {
				if _, known := places[term{f}]; !known {
					c.factors = append(c.factors, f)
					places[term{f}] = int32(len(places))
				}
			}
		}
	}
	var place func(t term) int32
	place = func(t term) int32 {
		if _, known := places[t]; !known {
			last := t.degree() - 1
			product := [2]int32{place(t.without(last)), places[term{t[last]}]}
			c.products = append(c.products, product)
			places[t] = int32(len(places))
		}
		return places[t]
	}
	for _, r := range relations {
		sum := []weighted{{0, r.constant}}
		for i, t := range r.terms {
			sum = append(sum, weighted{place(t), r.weights[i]})
		}
		c.sums = append(c.sums, sum)
	}
	c.values = make([]float64, len(places))
	c.values[0] = 1
	return c
}

// set gives the circuit a row of features.
func (c *circuit) set(row []float64) {
	values := c.values
	for i, f := range c.factors {
		values[1+i] = f.of(row[f.feature])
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
	work := 2*len(c.factors) + len(c.products)
	for _, sum := range c.sums {
		work += len(sum)
	}
	return work
}
