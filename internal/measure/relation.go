package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

// A Relation gives a measurement as a constant plus a few terms, with how far off that can be.
type Relation struct {
	regress.Relation
	// Support is the number of rows that it was fitted to, and Spread the root mean square of its errors
	// but for wild ones.
	Support int     `json:"support"`
	Spread  float64 `json:"spread"`
	// 95% of its errors lie from Low to High.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Under and Over are an invariant's envelope. So many of its rows were Exceptions, beyond its usual limits.
	Under      Tail `json:"under,omitzero"`
	Over       Tail `json:"over,omitzero"`
	Exceptions int  `json:"exceptions,omitempty"`
	// Deviation is the unit of its charts: the root mean square of its normal errors, however lopsided.
	Deviation float64 `json:"deviation,omitempty"`
	// Wander is how far beyond their range its errors may normally go. It is 0 if they are stationary.
	Wander float64 `json:"wander,omitempty"`
}

// A problem is a measurement to be explained, and what may be used for that.
type problem struct {
	*study
	column int
	// targets are what terms may explain: the measurement's Value, its Change, or either.
	targets []feature.Kind
	terms   []feature.Feature
	most    int // terms in a relation
	// symbols may divide the rows, and so may thresholds if they are allowed.
	symbols    []feature.Feature
	thresholds bool

	errors map[*Relation][]float64 // a sample of each leaf's
}

var (
	itsValue  = []feature.Kind{feature.Value}
	itsChange = []feature.Kind{feature.Change}
	either    = []feature.Kind{feature.Value, feature.Change}
)

func (p *problem) previous() feature.Feature { return feature.Feature{Column: p.column, Lag: 1} }

// rows returns those that the problem is about.
func (p *problem) rows() []int32 {
	values, change := p.Values[p.column], slices.Contains(p.targets, feature.Change)
	rows := make([]int32, 0, p.Len())
	for row, depth := range p.Depth {
		if known(values[row]) && (!change || depth > 0 && known(values[row-1])) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// termGain is the bits that a term has to save on each row.
const termGain = 0.1

// relate returns the best relation for some rows. Its form goes by a sample of them.
func (p *problem) relate(rows []int32) *fit {
	const sampled, rowsForTerm = 512, 16
	few, target := sample(rows, sampled), feature.Feature{Kind: p.targets[0], Column: p.column}
	task := regress.Task{Target: p.Read(target, few, nil), Most: min(p.most, len(few)/rowsForTerm), Grain: p.Columns[p.column].Grain, Gain: termGain}
	if change := (feature.Feature{Kind: feature.Change, Column: p.column}); len(p.targets) > 1 {
		if changes := p.Read(change, few, nil); 2*stat.Variance(changes, nil) < stat.Variance(task.Target, nil) {
			target, task.Target = change, changes
		}
	}
	if task.Most == 0 || slices.Min(task.Target) == slices.Max(task.Target) {
		return p.fit(rows, target, nil)
	}
	p.space = slices.Grow(p.space[:0], len(p.terms)*len(few))
	for i, g := range p.terms {
		task.Terms = append(task.Terms, filled(p.Read(g, few, p.space[i*len(few):i*len(few)])))
	}
	chosen := p.interacting(task, few, p.choose(task, few))
	related := p.fit(rows, target, chosen)
	if p.spurious(related) {
		chosen = plainly(lists.Pick(p.terms, regress.Fit(p.without(task, p.foreignLevel)).Terms))
		related = p.fit(rows, target, chosen)
	}
	// Least squares bends to a minority of far values, where a constant may fit all the others.
	if len(chosen) > 0 && related.Support > 0 {
		if plain := p.fit(few, target, nil); mdl.Errors(plain.errors, task.Grain)/float64(plain.Support) < p.bits(related)/float64(related.Support)-termGain {
			return p.fit(rows, target, nil)
		}
	}
	return related
}

// choose returns the best of a task's terms, which are the problem's at some rows, other than mere trends.
func (p *problem) choose(task regress.Task, rows []int32) []feature.Feature {
	const tries = 3
	for range tries {
		chosen := regress.Fit(task).Terms
		trends := p.mereTrends(task, rows, chosen)
		if trends == nil {
			return lists.Pick(p.terms, chosen)
		}
		task = p.without(task, func(g feature.Feature) bool { return slices.Contains(trends, g) })
	}
	return lists.Pick(p.terms, regress.Fit(p.without(task, p.foreignLevel)).Terms)
}

// without returns a task in which some of the problem's terms say nothing.
func (p *problem) without(task regress.Task, barred func(feature.Feature) bool) regress.Task {
	task.Terms = slices.Clone(task.Terms)
	zeros := make([]float64, len(task.Target))
	for i, g := range p.terms {
		if barred(g) {
			task.Terms[i] = zeros
		}
	}
	return task
}

// filled puts the mean of the known values in place of the missing, unless most are missing.
func filled(values []float64) []float64 {
	sum, n := 0.0, 0
	for _, x := range values {
		if known(x) {
			sum, n = sum+x, n+1
		}
	}
	if 2*n < len(values) {
		clear(values)
	} else if n < len(values) {
		for i, x := range values {
			if !known(x) {
				values[i] = sum / float64(n)
			}
		}
	}
	return values
}

// A fit is a relation with its errors, at those of its rows where its terms are known.
type fit struct {
	Relation
	target feature.Feature
	rows   []int32
	errors []float64
}

// fit returns the best relation with given terms for some rows. A few wild values do not bend it.
func (p *problem) fit(rows []int32, target feature.Feature, terms []regress.Product) *fit {
	task := regress.Task{Most: len(terms), Grain: p.Columns[p.column].Grain, Gain: termGain}
	for _, term := range terms {
		values := term.Read(p.Series, rows)
		if slices.ContainsFunc(values, math.IsNaN) {
			return p.fit(filter(rows, func(row int) bool { return known(term.At(p.Series, row)) }), target, terms)
		}
		task.Terms = append(task.Terms, values)
	}
	task.Target = p.Read(target, rows, nil)
	f := &fit{Relation: Relation{Support: len(rows)}, target: target, rows: rows}
	if len(rows) == 0 {
		return f
	}
	solved := regress.Solve(task)
	if trimmed, ok := withoutOutliers(task, solved); ok {
		solved = regress.Fit(trimmed)
	}

	// Each number keeps only the digits that matter, so that the relation is printed as it is used.
	// Two standard errors of a few rows' fit are more than a small share of its spread.
	precision := max(solved.Spread*min(2/math.Sqrt(float64(len(rows))), 0.1), max(solved.Spread, p.Columns[p.column].Grain)/32)
	f.Spread = solved.Spread
	if target.Kind == feature.Change {
		f.Terms = []regress.Term{{Product: regress.Plain(p.previous()), Weight: 1}}
	}
	for i, term := range solved.Terms {
		mean, spread := stat.MeanStdDev(task.Terms[term], nil)
		weight := numeric.Nearby(solved.Weights[i], precision/spread)
		solved.Constant, solved.Weights[i] = solved.Constant+(solved.Weights[i]-weight)*mean, weight
		if target.Kind == feature.Change && terms[term].Is(p.previous()) {
			f.Terms[0].Weight = numeric.Round(1+weight, 1e-12)
		} else {
			f.Terms = append(f.Terms, regress.Term{Product: terms[term], Weight: weight})
		}
	}
	f.Terms = slices.DeleteFunc(f.Terms, func(t regress.Term) bool { return t.Weight == 0 })
	solved.Constant = numeric.Nearby(solved.Constant, precision)
	f.Constant, f.errors = solved.Constant, task.Errors(solved)
	return f
}

// withoutOutliers returns a task without the rows at which a relation is far more wrong than at most, if there are any.
func withoutOutliers(task regress.Task, r regress.Solution) (regress.Task, bool) {
	errors := task.Errors(r)
	if len(errors) == 0 {
		return task, false
	}
	sorted := slices.Sorted(slices.Values(sample(errors, 128)))
	low, high := quantile(sorted, 0.25), quantile(sorted, 0.75)
	reach := 4 * max(high-low, task.Grain)
	low, high = low-reach, high+reach
	if floats.Min(errors) >= low && floats.Max(errors) <= high {
		return task, false
	}
	without := func(values []float64) []float64 {
		kept := make([]float64, 0, len(values))
		for row, x := range values {
			if errors[row] >= low && errors[row] <= high {
				kept = append(kept, x)
			}
		}
		return kept
	}
	task.Target, task.Terms = without(task.Target), slices.Clone(task.Terms)
	for i, values := range task.Terms {
		task.Terms[i] = without(values)
	}
	return task, true
}
