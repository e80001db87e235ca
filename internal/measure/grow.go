package measure

// Model trees (Quinlan, 1992), with a linear relation in each leaf. They grow as schema trees do: a context is divided for as long as that saves bits.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/internal/tree"
)

const (
	deepest    = 4
	fewestRows = 12 // in a leaf
)

// solve returns a problem's tree.
func (p *problem) solve() *Tree[Relation] {
	rows := p.rows()
	whole := p.relate(rows)
	grown, cost := p.grow(whole, rows, deepest)

	// That a measurement goes on as it was going is often an echo of a status, and hides it from the search.
	momentum := feature.Feature{Kind: feature.Change, Column: p.column, Lag: 1}
	if slices.ContainsFunc(whole.Terms, func(t regress.Term) bool { return t.Is(momentum) && t.Weight > 0.8 }) {
		plain := *p // it shares the errors
		plain.terms = slices.DeleteFunc(slices.Clone(p.terms), func(g feature.Feature) bool { return g == momentum })
		const preference = 0.2 // bits a row
		if other, otherCost := plain.grow(plain.relate(rows), rows, deepest); otherCost < cost+preference*float64(len(rows)) {
			return other
		}
	}
	return grown
}

// grow returns the tree for some rows and its bits, given their best relation.
func (p *problem) grow(whole *fit, rows []int32, depth int) (*Tree[Relation], float64) {
	var best *division
	if depth > 0 && p.ctx.Err() == nil && whole.Support > 0 && floats.Max(whole.errors)-floats.Min(whole.errors) > p.Columns[p.column].Grain/2 {
		for _, test := range p.promising(whole) {
			if d := p.divide(whole, rows, test); d != nil && (best == nil || d.saved > best.saved) {
				best = d
			}
		}
	}
	if best == nil {
		return &Tree[Relation]{Leaf: p.leaf(whole)}, p.bits(whole)
	}
	yes, yesBits := p.grow(best.fits[0], best.rows[0], depth-1)
	no, noBits := p.grow(best.fits[1], best.rows[1], depth-1)
	return &Tree[Relation]{Test: &best.test, Yes: yes, No: no}, yesBits + noBits + best.price()
}

// leaf returns a fit's relation, and keeps a sample of its errors.
func (p *problem) leaf(f *fit) *Relation {
	r := new(f.Relation)
	if p.errors == nil {
		p.errors = map[*Relation][]float64{}
	}
	p.errors[r] = sample(f.errors, 1<<13)
	return r
}

func (p *problem) bits(f *fit) float64 {
	return mdl.Errors(f.errors, p.Columns[p.column].Grain) + float64(len(f.Terms)+2)*mdl.Choice(f.Support)
}

// A division is rows on either side of a test, each with their relation.
type division struct {
	test  feature.Test
	rows  [2][]int32
	fits  [2]*fit
	saved float64
}

// divide returns the division by a test, or nil if that is not worth a reader's while.
func (p *problem) divide(whole *fit, rows []int32, test feature.Test) *division {
	d := p.dividedBy(whole, rows, test)
	if d != nil && test.Compares() && d.saved > -d.price()/2 {
		d = p.dividedBy(whole, rows, p.sharpened(d, rows))
	}
	// Any division of a series that wanders finds it higher on one side, and says nothing of its future.
	if d == nil || d.saved <= 0 || !stationary(d.fits[0].errors) && !stationary(d.fits[1].errors) && !stationary(whole.errors) {
		return nil
	}
	return d
}

// price is what a division has to save. With enough rows any would pay for its own description, so it
// also has to say something of each row that it sets apart, and a threshold more than a symbol.
func (d *division) price() float64 {
	const naming = 16
	apart := float64(min(d.fits[0].Support, d.fits[1].Support))
	if d.test.Compares() {
		return naming + apart
	}
	return naming + 0.3*apart
}

func (p *problem) dividedBy(whole *fit, rows []int32, test feature.Test) *division {
	d := &division{test: test}
	for i, x := range p.Read(test.Feature, rows, nil) {
		if test.Passes(x) {
			d.rows[0] = append(d.rows[0], rows[i])
		} else if known(x) {
			d.rows[1] = append(d.rows[1], rows[i])
		}
	}
	for side, rows := range d.rows {
		d.fits[side] = p.relate(rows)
		if d.fits[side].Support < fewestRows {
			return nil
		}
	}
	share := float64(d.fits[0].Support+d.fits[1].Support) / float64(whole.Support) // missing values may have cost some rows
	d.saved = share*p.bits(whole) - p.bits(d.fits[0]) - p.bits(d.fits[1]) - d.price()
	if share < 0.8 {
		return nil
	}
	return d
}

// sharpened moves a division's threshold to where one of its relations starts to fit better than the other.
func (p *problem) sharpened(d *division, rows []int32) feature.Test {
	var points []tree.Point[float64]
	spread := sortedKnown(p.Read(d.test.Feature, sample(rows, 256), nil))
	at, _ := slices.BinarySearch(spread, d.test.Threshold)
	const reach = 16 // of those, which is far more than the threshold can be off
	low, high := spread[max(at-reach, 0)], spread[min(at+reach, len(spread)-1)]
	for _, row := range filter(rows, func(row int) bool { x := p.At(d.test.Feature, row); return x >= low && x <= high }) {
		if lead := p.misfit(&d.fits[0].Relation, int(row)) - p.misfit(&d.fits[1].Relation, int(row)); known(lead) {
			points = append(points, tree.Point[float64]{X: p.At(d.test.Feature, int(row)), Y: lead})
		}
	}
	tree.Sort(points)
	lead := 0.0
	best, _ := tree.Sweep[float64]{
		Add:   func(point tree.Point[float64]) { lead += point.Y },
		Score: func(int) float64 { return lead },
		Floor: tree.Barred,
	}.Best(points)
	if best == 0 {
		return d.test
	}
	const doubtful = 4 // rows on either side
	test := above(d.test.Feature, points[best-1].X, points[best].X)
	test.Margin = (points[min(best+doubtful, len(points)-1)].X - points[max(best-1-doubtful, 0)].X) / 2
	return test
}

// misfit is the cost of a row under a relation, in nats and up to a constant.
func (p *problem) misfit(r *Relation, row int) float64 {
	return r.misfit(p.Values[p.column][row]-r.At(p.Series, row), p.Columns[p.column].Grain)
}

// scale is the size of a usual error, where values are rounded to a grain.
func (r *Relation) scale(grain float64) float64 { return max(r.Spread, grain/4) }

// misfit is the cost of an error. It grows slowly far out, so that no one row decides much.
func (r *Relation) misfit(err, grain float64) float64 {
	const freedom = 8 // of Student's distribution
	spread := r.scale(grain)
	return math.Log(spread) + (freedom+1)/2.0*math.Log1p(err*err/(spread*spread*freedom))
}
