package measure

// Fitting a loop's gains, by least squares without wild rows.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

// A tuning is a loop as fitted to some rows.
type tuning struct {
	Loop
	// bits is the cost of a row's error, and spread its usual size.
	bits, spread float64
}

// leastExplained is the share of the variance of an output's changes that a loop has to account for.
const leastExplained = 0.8

func shorter(a, b *tuning) *tuning {
	if a == nil || b != nil && b.bits < a.bits {
		return b
	}
	return a
}

// refined returns the best variant of a loop for some rows, or nil. In a tie, parts act on the error.
func (p *problem) refined(l Loop, rows []int32, share float64) *tuning {
	l = Loop{Measurement: l.Measurement, SetPoint: l.SetPoint, Lag: l.Lag, Low: l.Low, High: l.High}
	best, filter := p.tune(l, rows, share), p.filterOf(&l, rows)
	tried := []Loop{l}
	for _, vary := range []func(*Loop){
		func(l *Loop) { l.Integrates = p.Clock.Irregular() },
		func(l *Loop) { l.D.OnMeasurement = l.SetPoint >= 0 },
		func(l *Loop) { l.Filter, l.D.OnMeasurement = filter, false },
		func(l *Loop) { l.Filter, l.D.OnMeasurement = filter, l.SetPoint >= 0 },
		func(l *Loop) { l.P.OnMeasurement, l.D.OnMeasurement = l.SetPoint >= 0, l.SetPoint >= 0 },
	} {
		variant := l
		vary(&variant)
		if slices.Contains(tried, variant) {
			continue
		}
		tried = append(tried, variant)
		if t := p.tune(variant, rows, share); t != nil && (best == nil || (best.bits-t.bits)*float64(len(rows)) > testBits) {
			best, l = t, variant
		}
	}
	return best
}

// filterOf returns the share of its last change that the output keeps, beyond what a loop's parts give, or 0.
func (p *problem) filterOf(l *Loop, rows []int32) float64 {
	task, rows := p.task(l, rows)
	change := func(column, lag int) []float64 {
		return filled(p.Read(feature.Feature{Kind: feature.Change, Column: column, Lag: lag}, rows, nil))
	}
	task.Terms = slices.Insert(task.Terms, 0, change(p.column, 1))
	if l.SetPoint >= 0 {
		task.Terms = append(task.Terms, change(l.SetPoint, l.Lag), change(l.SetPoint, l.Lag+1))
	}
	solved, _ := solveRobustly(task)
	if len(solved.Terms) == 0 || solved.Terms[0] != 0 || solved.Weights[0] < 0.02 || solved.Weights[0] > 0.98 {
		return 0
	}
	return numeric.Nearby(solved.Weights[0], 5e-4)
}

// task returns that of a loop's parts at those of some rows where they are known, with those rows.
func (p *problem) task(l *Loop, rows []int32) (regress.Task, []int32) {
	parts := l.parts()
	rows = filter(rows, func(row int) bool { return known(parts[1].At(p.Series, row) + parts[2].At(p.Series, row)) })
	task := regress.Task{Target: p.Read(feature.Feature{Kind: feature.Change, Column: p.column}, rows, nil), Grain: p.Columns[p.column].Grain}
	floats.AddScaled(task.Target, -l.Filter, filled(p.Read(feature.Feature{Kind: feature.Change, Column: p.column, Lag: 1}, rows, nil)))
	for _, part := range parts {
		values := make([]float64, len(rows))
		for i, row := range rows {
			values[i] = part.At(p.Series, int(row))
		}
		task.Terms = append(task.Terms, filled(values))
	}
	return task, rows
}

// solveRobustly returns the solution with all of a task's terms, and the task without the rows that it does not fit.
func solveRobustly(task regress.Task) (regress.Solution, regress.Task) {
	const rounds = 4
	solved, kept := regress.Solve(task), task
	for range rounds {
		trimmed, ok := withoutOutliers(task, solved)
		if !ok {
			break
		}
		solved, kept = regress.Solve(trimmed), trimmed
	}
	return solved, kept
}

// explainedBy returns the share of the variance of a task's changes that a solution explains, of what is not their rounding.
func explainedBy(solved regress.Solution, task regress.Task) float64 {
	rounding := min(task.Grain*task.Grain/6, solved.Spread*solved.Spread)
	return 1 - (solved.Spread*solved.Spread-rounding)/(stat.Variance(task.Target, nil)-rounding)
}

// tune returns a loop with the gains that fit some rows, or nil if they are no controller's or say too little.
// The rows may be only a share of those that will have to show each gain clearly.
func (p *problem) tune(l Loop, rows []int32, share float64) *tuning {
	const fewest, clearly = 32, 5 // rows, standard errors
	const briefest = 0.1          // rows of derivative time, which is what a controller that is faster than its log seems to have
	if l.SetPoint < 0 {
		l.Target = median(p.Read(feature.Feature{Column: l.Measurement}, sample(rows, 256), nil))
	}
	task, rows := p.task(&l, rows)
	if len(rows) < fewest {
		return nil
	}
	solved, kept := solveRobustly(task)
	if !(explainedBy(solved, kept) >= leastExplained) { // as for most columns
		return nil
	}
	two := task
	two.Terms = task.Terms[:2]
	// The derivative part is there if it saves bits as any term must, and pulls the same way as the others.
	if pi, keptByPI := solveRobustly(two); len(solved.Terms) < 3 || solved.Weights[2]/solved.Weights[0] < briefest || math.Log2(max(pi.Spread, task.Grain/8)/max(solved.Spread, task.Grain/8)) < termGain {
		task, solved, kept = two, pi, keptByPI
	}
	if len(solved.Terms) < len(task.Terms) || l.Filter > 0 && len(task.Terms) < 3 || solved.Weights[0]*solved.Weights[1] <= 0 {
		return nil
	}
	t := &tuning{Loop: l, spread: solved.Spread, bits: mdl.Errors(task.Errors(solved), task.Grain) / float64(len(rows))}
	t.Support, t.Explained = len(rows), explainedBy(solved, kept)
	t.D.Value, t.D.Doubt = 0, 0
	// A standard error goes by how much of a part the others do not tell.
	noise := max(solved.Spread, task.Grain/4) / math.Sqrt(float64(len(kept.Target)))
	for i, weight := range solved.Weights {
		doubt := noise / regress.Solve(regress.Task{Target: kept.Terms[i], Terms: slices.Delete(slices.Clone(kept.Terms), i, i+1)}).Spread
		if !(math.Abs(weight) > clearly*doubt*math.Sqrt(share)) {
			return nil
		}
		g := t.gains()[i]
		g.Value, g.Doubt = numeric.Nearby(weight, max(2*doubt, math.Abs(weight)/5000)), numeric.Nearby(2*doubt, doubt/4)
	}
	// What is left as a constant is the distance to the true set point.
	offset := solved.Constant / solved.Weights[1] / (1 - l.Filter)
	if l.Integrates {
		offset /= p.Clock.Step
	}
	errors := stat.StdDev(p.Read(feature.Feature{Column: l.Measurement}, rows, nil), nil)
	if l.SetPoint < 0 {
		t.Target = numeric.Nearby(l.Target+offset, max(2*noise/math.Abs(solved.Weights[1]), errors/100))
	}
	if !(t.Explained >= leastExplained) || math.Abs(offset) > errors {
		return nil
	}
	return t
}
