package measure

// A quick look at which tests are worth the fitting of relations on either side.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/internal/tree"
)

// promising returns a few tests whose sides differ most: in a fit's errors, and in the measurement
// itself, since a term may be standing in for a status.
func (p *problem) promising(f *fit) (tests []feature.Test) {
	const sampled = 1 << 11
	rows, errors := sample(f.rows, sampled), sample(f.errors, sampled)
	ratings := [][]candidate{p.contrasts(rows, errors), p.breakpoints(f)}
	if len(f.Terms) > 0 {
		ratings = append(ratings, p.contrasts(rows, p.Read(f.target, rows, nil)))
	}
	for _, list := range ratings {
		list = slices.DeleteFunc(list, func(c candidate) bool { return !(c.saved > 8) })
		if len(list) > 0 {
			best := slices.MaxFunc(list, func(a, b candidate) int { return cmp.Compare(a.saved, b.saved) })
			tests = lists.Including(tests, best.Test)
		}
	}
	return tests
}

// contrasts rates each test of a symbol by what it says of some values: of where each lies among
// them all, and of whether it is wild.
func (p *problem) contrasts(rows []int32, values []float64) (found []candidate) {
	sorted := slices.Sorted(slices.Values(sample(values, 128)))
	var bounds []float64
	for _, share := range []float64{0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95} {
		bounds = append(bounds, quantile(sorted, share))
	}
	width := bounds[len(bounds)-1] - bounds[0]
	bounds = append(bounds, bounds[0]-width, bounds[len(bounds)-1]+width, math.Nextafter(bounds[3], math.Inf(-1)))
	slices.Sort(bounds)
	const classes = 11
	class := make([]uint8, len(values))
	for i, x := range values {
		for _, bound := range bounds {
			if x > bound {
				class[i]++
			}
		}
	}
	var symbols []float64
	for _, g := range p.symbols {
		symbols = p.Read(g, rows, symbols)
		choices := p.choices(g)
		if len(choices) == 2 {
			choices = []float64{max(choices[0], choices[1])}
		}
		for _, v := range choices {
			var passing, all [classes]int
			for i, x := range symbols {
				if x == v {
					passing[class[i]]++
				}
				if known(x) {
					all[class[i]]++
				}
			}
			c := candidate{Test: feature.Test{Feature: g, Op: feature.Is, Threshold: v}}
			passed := 0
			n := 0
			for i := range all {
				c.saved = c.saved - eventBits(passing[i], all[i])
				passed = passed + passing[i]
				n = n + all[i]
			}
			c.saved += eventBits(passed, n)
			found = append(found, c)
		}
	}
	return found
}

// breakpoints rates thresholds on the fit's terms, on the measurement's last value, and on a few other amounts.
func (p *problem) breakpoints(f *fit) (found []candidate) {
	const few = 8
	others := 0
	for _, g := range p.terms {
		used := g == p.previous() || slices.ContainsFunc(f.Terms, func(t regress.Term) bool { return t.Is(g) })
		if !p.thresholds || g.Kind != feature.Value {
			continue
		}
		if !used && (p.Columns[g.Column].Role == feature.Given || len(p.terms) <= 3*few) && others < few {
			used, others = true, others+1
		}
		if used {
			found = append(found, p.breakpoint(g, f))
		}
	}
	return found
}

// breakpoint returns the threshold on either side of which a fit's errors best follow a line of their own.
func (p *problem) breakpoint(g feature.Feature, f *fit) candidate {
	const sampled = 512
	var points []tree.Point[float64]
	errors := sample(f.errors, sampled)
	for i, x := range p.Read(g, sample(f.rows, sampled), nil) {
		if known(x) {
			points = append(points, tree.Point[float64]{X: x, Y: errors[i]})
		}
	}
	tree.Sort(points)
	var passed, all moments
	for _, point := range points {
		all.add(point.X-points[0].X, point.Y)
	}
	repeats := func(i int) bool { return i > 0 && (i == len(points) || points[i-1].X == points[i].X) }
	lower, saved := tree.Sweep[float64]{
		Add: func(point tree.Point[float64]) { passed.add(point.X-points[0].X, point.Y) },
		Score: func(i int) float64 {
			if i%4 != 0 && !repeats(i-1) && !repeats(i+1) { // among close values a few cuts will do
				return tree.Barred
			}
			return p.apart(passed, all.less(passed))
		},
	}.Best(points)
	if lower == 0 {
		return candidate{}
	}
	return candidate{feature.Test{Feature: g, Op: feature.AtLeast, Threshold: points[lower].X}, saved}
}

// moments are the sums from which a line through points is fitted.
type moments struct{ n, x, y, xx, xy, yy float64 }

func (m *moments) add(x, y float64) {
	*m = moments{m.n + 1, m.x + x, m.y + y, m.xx + x*x, m.xy + x*y, m.yy + y*y}
}

func (m moments) less(o moments) moments {
	return moments{m.n - o.n, m.x - o.x, m.y - o.y, m.xx - o.xx, m.xy - o.xy, m.yy - o.yy}
}

// spread is the root mean square of the points' distances from their line.
func (m moments) spread() float64 {
	xx := m.xx - m.x*m.x/m.n
	xy := m.xy - m.x*m.y/m.n
	yy := m.yy - m.y*m.y/m.n
	if xx > 1e-9*m.xx {
		yy -= xy * xy / xx
	}
	return math.Sqrt(max(yy, 0) / m.n)
}

// apart is the bits saved on errors by giving each side its own line and spread.
func (p *problem) apart(a, b moments) float64 {
	if min(a.n, b.n) < fewestRows {
		return 0
	}
	grain, both := p.Columns[p.column].Grain, moments{n: a.n + b.n, y: a.y + b.y, yy: a.yy + b.yy}
	return mdl.Residuals(int(both.n), both.spread(), grain) - mdl.Residuals(int(a.n), a.spread(), grain) - mdl.Residuals(int(b.n), b.spread(), grain)
}
