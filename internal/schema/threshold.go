package schema

// A decision stump: one sorted sweep for each numeric feature finds the threshold that best tells results
// apart. It is the search of Jean's Experimental State Splitting (section 4.1 of that paper), at the prices
// of the schema trees.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/tree"
)

// A Measure is a feature that can be cut in two. NaN is a missing value.
type Measure struct {
	// Rows is nil for a feature that may not be read.
	Rows []float64
	// Symbols says that the numbers stand for symbols, and have no order.
	Symbols bool
	// Thresholds, if not nil, are the only ones that may be used, in ascending order.
	Thresholds []float64
}

// A Cut divides rows into those that pass a test and those that do not. A missing value never passes.
type Cut struct {
	Feature int `json:"feature"`
	// A number passes if it is below Threshold, and a symbol if it equals it.
	Threshold float64 `json:"threshold"`
	Symbol    bool    `json:"symbol,omitempty"`
	// Below and Above are the nearest numbers met on either side: the threshold could lie anywhere between.
	Below float64 `json:"below"`
	Above float64 `json:"above"`
}

// Passes reports whether a value of the cut's feature passes its test.
func (c Cut) Passes(x float64) bool {
	if c.Symbol {
		return x == c.Threshold
	}
	return x < c.Threshold
}

// A CutTask is a variable to be predicted by one cut.
type CutTask struct {
	Target     Variable
	Rows       []int32
	Features   []Measure
	NoiseModel mdl.NoiseModel
	// Purest selects the score printed in the Jean paper: the entropy of the whole less that of the
	// purer side, however few rows that has. Many cuts tie on that, and the least entropy over both sides decides.
	Purest bool
}

// BestCut returns the cut that best tells the results apart, and its score: the bits that it saves,
// which are negative if it does not pay for itself. It reports false if the results are all the same
// or no feature varies. Among equal cuts a threshold is preferred to a symbol, since it can be refined.
func BestCut(task CutTask) (cut Cut, score float64, ok bool) {
	s := cutSearch{CutTask: task, code: mdl.NewCode(task.Target.Size, task.NoiseModel), least: math.Inf(1)}
	s.all = make([]int, task.Target.Size+1)
	s.passing = make([]int, task.Target.Size+1)
	for _, row := range task.Rows {
		s.all[task.Target.Rows[row]]++
	}
	if slices.Max(s.all) == len(task.Rows) {
		return Cut{}, 0, false
	}
	whole, readable := s.cost(func(v int) int { return s.all[v] }), 0
	for _, symbols := range []bool{false, true} {
		for f, feature := range task.Features {
			if feature.Rows != nil && feature.Symbols == symbols && s.scan(f) {
				readable++
			}
		}
	}
	score = whole - s.least
	if !task.Purest {
		score -= 1 + mdl.Choice(readable) + mdl.Choice(s.places)
	}
	return s.best, score, readable > 0
}

type cutSearch struct {
	CutTask
	code         *mdl.Code
	all, passing []int // by result
	points       []tree.Point[Value]

	best   Cut
	least  float64 // its cost
	places int     // at which its feature could have been cut
}

// scan tries every cut of a feature, and reports whether there is one.
func (s *cutSearch) scan(f int) bool {
	feature := s.Features[f]
	s.points = s.points[:0]
	for _, row := range s.Rows {
		if x := feature.Rows[row]; !math.IsNaN(x) {
			s.points = append(s.points, tree.Point[Value]{X: x, Y: s.Target.Rows[row]})
		}
	}
	tree.Sort(s.points)
	clear(s.passing)
	search := s.bestThreshold
	if feature.Symbols {
		search = s.bestSymbol
	}
	cut, cost, places := search(f)
	if cost < s.least {
		s.best = cut
		s.least = cost
		s.places = places
	}
	return places > 0
}

// rounding is the difference in cost below which the earlier of two cuts stands.
const rounding = 1e-9

// bestThreshold returns the cut of a number that costs least, if that is less than any so far, and how many there are.
func (s *cutSearch) bestThreshold(f int) (cut Cut, cost float64, places int) {
	cutAt := func(lower int) (Cut, bool) {
		return between(f, s.points[lower-1].X, s.points[lower].X, s.Features[f].Thresholds)
	}
	lower, score := tree.Sweep[Value]{
		Add: func(p tree.Point[Value]) { s.passing[p.Y]++ },
		Score: func(lower int) float64 {
			if _, allowed := cutAt(lower); !allowed {
				return tree.Barred
			}
			places++
			return -s.costApart()
		},
		Floor: -s.least, Tie: rounding,
	}.Best(s.points)
	if lower > 0 {
		cut, _ = cutAt(lower)
	}
	return cut, -score, places
}

// bestSymbol is bestThreshold for a feature of symbols, each of which is set against all the others.
func (s *cutSearch) bestSymbol(f int) (cut Cut, cost float64, places int) {
	cost = s.least
	for from, to := 0, 0; from < len(s.points); from = to {
		x := s.points[from].X
		clear(s.passing)
		for ; to < len(s.points) && s.points[to].X == x; to++ {
			s.passing[s.points[to].Y]++
		}
		if to-from == len(s.Rows) {
			break
		}
		places++
		if here := s.costApart(); here < cost-rounding {
			cut, cost = Cut{f, x, true, x, x}, here
		}
	}
	return cut, cost, places
}

// between returns a cut that separates two neighbouring numbers, if one is allowed.
func between(feature int, below, above float64, allowed []float64) (Cut, bool) {
	cut := Cut{Feature: feature, Threshold: max(below/2+above/2, math.Nextafter(below, above)), Below: below, Above: above}
	if allowed == nil {
		return cut, true
	}
	i, _ := slices.BinarySearch(allowed, math.Nextafter(below, above))
	if i == len(allowed) || allowed[i] > above {
		return cut, false
	}
	cut.Threshold = allowed[i]
	return cut, true
}

func (s *cutSearch) costApart() float64 {
	passing := s.cost(func(v int) int { return s.passing[v] })
	failing := s.cost(func(v int) int { return s.all[v] - s.passing[v] })
	if s.Purest {
		const tieBreak = 1e-6
		passed := 0
		for _, n := range s.passing {
			passed += n
		}
		share := float64(passed) / float64(len(s.Rows))
		return min(passing, failing) + tieBreak*(share*passing+(1-share)*failing)
	}
	return passing + failing
}

// cost returns the bits of a decider for some counts of the results, or under Purest their entropy.
func (s *cutSearch) cost(count func(result int) int) float64 {
	n := 0
	kinds := 0
	commonest := 0
	sum := 0.0
	for v := range s.all {
		c := count(v)
		n += c
		kinds += min(c, 1)
		commonest = max(commonest, c)
		if !s.Purest {
			sum += s.code.Spread(c)
		} else if c > 0 {
			sum += float64(c) * math.Log2(float64(c))
		}
	}
	if s.Purest {
		return math.Log2(float64(n)) - sum/float64(n)
	}
	leaf, _ := s.code.Leaf(n, kinds, commonest, 0, sum)
	return leaf
}
