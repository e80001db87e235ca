package measure

// The search for a loop that drives a measurement. It is offered as an invariant, and stands if it costs no
// more bits than the best relation of any terms.

import (
	"cmp"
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

// A tuning is a loop as fitted to some rows.
type tuning struct {
	Loop
	// bits is the cost of a row's error, and spread its usual size.
	bits, spread float64
}

// leastExplained is the share of the variance of an output's changes that a loop has to account for.
const leastExplained = 0.8

// fullest returns a problem's invariant, which is a loop if the measurement's change may be told and is a controller's.
func (p *problem) fullest() Law {
	if len(p.targets) > 1 {
		if law, ok := p.loop(); ok {
			return law
		}
	}
	return p.invariant()
}

// loop returns the invariant of the loop whose output is the problem's measurement, if there is one.
func (p *problem) loop() (law Law, ok bool) {
	const fewest, screened, fitted = 64, 512, 1 << 15
	var limited Loop
	p.saturation(&limited, func(int) bool { return true })
	rows := p.regulating(limited.unsaturated(p.column))
	if len(rows) < fewest {
		return law, false
	}
	var best *tuning
	few := sample(rows, screened)
	for _, l := range p.pairings(limited, few) {
		best = shorter(best, p.refined(l, few))
	}
	if best == nil {
		return law, false
	}
	rows = rows[max(len(rows)-fitted, 0):]
	best = p.refined(best.Loop, rows)
	if best == nil || !p.holdsThroughout(best, rows) || !p.integrates(best, rows) || p.leaks(best, rows) {
		return law, false
	}
	if rival := p.relate(rows); rival.Support > 0 && mdl.Errors(rival.errors, p.Columns[p.column].Grain)/float64(rival.Support) < best.bits-termGain {
		return law, false
	}
	l := &best.Loop
	relation := &Relation{Relation: l.relation(p.column), Support: l.Support, Spread: best.spread}
	p.saturation(l, func(row int) bool { return p.departs(relation, row) })
	l.Form = p.formOf(l, relation)
	t := &Tree[Relation]{Leaf: relation}
	for _, test := range slices.Backward(l.unsaturated(p.column)) {
		t = &Tree[Relation]{Test: &test, Yes: t, No: &Tree[Relation]{Leaf: &Relation{Relation: regress.Relation{Constant: test.Threshold}}}}
	}
	law = p.enveloped(t)
	law.Loop = l
	return law, true
}

// limit returns one of the output's extremes if it is there at some rows that count, and otherwise nil.
func (p *problem) limit(extreme float64, counts func(row int) bool) *float64 {
	const fewest = 2
	if len(p.Where(func(row int) bool { return p.Values[p.column][row] == extreme && counts(row) })) < fewest {
		return nil
	}
	return &extreme
}

// saturation gives a loop the output's extremes as its limits, where it is at them at some rows that count.
func (p *problem) saturation(l *Loop, counts func(row int) bool) {
	l.Low, l.High = p.limit(p.Columns[p.column].Low, counts), p.limit(p.Columns[p.column].High, counts)
}

// departs reports whether the output at a row is clearly not what a relation gives.
func (p *problem) departs(r *Relation, row int) bool {
	const clearly = 5 // usual errors
	return math.Abs(p.Values[p.column][row]-r.At(p.Series, row)) > clearly*r.scale(p.Columns[p.column].Grain)
}

// regulating returns the rows that pass some tests, but for those at which the output is held, as it is by hand.
func (p *problem) regulating(tests []feature.Test) (rows []int32) {
	const held = 8 // rows
	values := p.Values[p.column]
	for from, to := 0, 0; from < len(values); from = to {
		for to++; to < len(values) && values[to] == values[from]; {
			to++
		}
		for row := from; row < to && to-from < held; row++ {
			if p.Depth[row] > 0 && known(values[row]-values[row-1]) && p.Passes(row, tests) {
				rows = append(rows, int32(row))
			}
		}
	}
	return rows
}

// pairings returns the loops that are worth fitting: with the few measurements that move most like the output,
// each with a constant set point, and with the column that keeps nearest to it.
func (p *problem) pairings(l Loop, rows []int32) (loops []Loop) {
	const tried = 3
	changes := func(column, lag int) []float64 {
		values := filled(p.Read(feature.Feature{Kind: feature.Change, Column: column, Lag: lag}, rows, nil))
		for i, x := range values {
			values[i] = math.Copysign(math.Sqrt(math.Abs(x)), x) // so that no leap decides
		}
		return values
	}
	type pairing struct {
		column, lag int
		likeness    float64
	}
	var pairs []pairing
	own := changes(p.column, 0)
	for c, column := range p.near(p.column) {
		for lag := 0; lag < 2 && c != p.column && column.Measured(); lag++ {
			if likeness := math.Abs(stat.Correlation(own, changes(c, lag), nil)); likeness > 0.1 {
				pairs = append(pairs, pairing{c, lag, likeness})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pairing) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, pair := range pairs[:min(len(pairs), tried)] {
		l.Measurement, l.Lag, l.SetPoint = pair.column, pair.lag, -1
		loops = append(loops, l)
		for _, c := range p.nearest(pair.column, rows) {
			paired := l
			paired.SetPoint = c
			if p.leads(pair.column, c, rows) {
				paired.SetPoint, paired.Measurement = pair.column, c
			}
			loops = append(loops, paired)
		}
	}
	return loops
}

// nearest returns the two columns, other than the output, whose values lie nearest to a measurement's, within its range.
func (p *problem) nearest(measurement int, rows []int32) (columns []int) {
	distances := map[int]float64{}
	for c, column := range p.near(p.column) {
		if c == p.column || c == measurement || !column.Ordered || len(column.Values) == 1 {
			continue
		}
		errors := p.Read(feature.Feature{Column: c}, rows, nil)
		floats.Sub(errors, p.Read(feature.Feature{Column: measurement}, rows, nil))
		distances[c] = floats.Norm(filled(errors), 1) / float64(len(rows))
		if distances[c] < p.Columns[measurement].Range/2 {
			columns = append(columns, c)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	return columns[:min(len(columns), 2)]
}

// leads reports whether, of two columns that keep together, the first is the set point, which their difference alone
// does not tell. It is if it is given or mostly still, or else if it is the other that moves to close the gap.
func (p *problem) leads(a, b int, rows []int32) bool {
	const later = 4 // rows
	if p.Columns[a].Role != p.Columns[b].Role {
		return p.Columns[a].Role == feature.Given
	}
	x, y := p.Values[a], p.Values[b]
	still, closing := 0, 0.0
	for _, row := range filter(rows, func(row int) bool { return p.Depth[row] > 2*later }) {
		still += numeric.Count(x[row] == x[row-1]) - numeric.Count(y[row] == y[row-1])
		// The gap is read before the moves begin, since noise in it would seem to close by itself.
		if moves := (x[row-later-1] - y[row-later-1]) * (y[row] - y[row-later] + x[row] - x[row-later]); known(moves) {
			closing += moves
		}
	}
	if 4*max(still, -still) > len(rows) {
		return still > 0
	}
	return closing > 0
}

func shorter(a, b *tuning) *tuning {
	if a == nil || b != nil && b.bits < a.bits {
		return b
	}
	return a
}

// refined returns the best variant of a loop for some rows, or nil. In a tie, parts act on the error.
func (p *problem) refined(l Loop, rows []int32) *tuning {
	l.Integrates, l.P, l.D = false, Gain{}, Gain{}
	best := p.tune(l, rows)
	for _, vary := range []func(*Loop){
		func(l *Loop) { l.Integrates = p.Clock.Irregular() },
		func(l *Loop) { l.D.OnMeasurement = l.SetPoint >= 0 },
		func(l *Loop) { l.P.OnMeasurement, l.D.OnMeasurement = l.SetPoint >= 0, l.SetPoint >= 0 },
	} {
		variant := l
		vary(&variant)
		if variant == l {
			continue
		}
		if t := p.tune(variant, rows); t != nil && (best == nil || (best.bits-t.bits)*float64(len(rows)) > testBits) {
			best, l = t, variant
		}
	}
	return best
}

// task returns that of a loop's parts at those of some rows where they are known, with those rows.
func (p *problem) task(l *Loop, rows []int32) (regress.Task, []int32) {
	parts := l.parts()
	rows = filter(rows, func(row int) bool { return known(parts[1].At(p.Series, row) + parts[2].At(p.Series, row)) })
	task := regress.Task{Target: p.Read(feature.Feature{Kind: feature.Change, Column: p.column}, rows, nil), Grain: p.Columns[p.column].Grain}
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

// tune returns a loop with the gains that fit some rows, or nil if they are no controller's or say too little.
func (p *problem) tune(l Loop, rows []int32) *tuning {
	const fewest, clearly = 32, 5 // rows, standard errors
	if l.SetPoint < 0 {
		l.Target = median(p.Read(feature.Feature{Column: l.Measurement}, sample(rows, 256), nil))
	}
	task, rows := p.task(&l, rows)
	if len(rows) < fewest {
		return nil
	}
	solved, kept := solveRobustly(task)
	if !(solved.Spread*solved.Spread <= (1-leastExplained)*stat.Variance(kept.Target, nil)) { // as for most columns
		return nil
	}
	two := task
	two.Terms = task.Terms[:2]
	// The derivative part is there if it saves bits as any term must, and pulls the same way as the others.
	if pi, keptByPI := solveRobustly(two); len(solved.Terms) < 3 || solved.Weights[2]*solved.Weights[0] < 0 || math.Log2(max(pi.Spread, task.Grain/8)/max(solved.Spread, task.Grain/8)) < termGain {
		task, solved, kept = two, pi, keptByPI
	}
	if len(solved.Terms) < len(task.Terms) || solved.Weights[0]*solved.Weights[1] <= 0 {
		return nil
	}
	t := &tuning{Loop: l, spread: solved.Spread, bits: mdl.Errors(task.Errors(solved), task.Grain) / float64(len(rows))}
	t.Support, t.Explained = len(rows), 1-solved.Spread*solved.Spread/stat.Variance(kept.Target, nil)
	t.D.Value, t.D.Doubt = 0, 0
	// A standard error goes by how much of a part the others do not tell.
	noise := max(solved.Spread, task.Grain/4) / math.Sqrt(float64(len(kept.Target)))
	for i, weight := range solved.Weights {
		doubt := noise / regress.Solve(regress.Task{Target: kept.Terms[i], Terms: slices.Delete(slices.Clone(kept.Terms), i, i+1)}).Spread
		if !(math.Abs(weight) > clearly*doubt) {
			return nil
		}
		g := t.gains()[i]
		g.Value, g.Doubt = numeric.Nearby(weight, max(2*doubt, math.Abs(weight)/5000)), numeric.Nearby(2*doubt, doubt/4)
	}
	// What is left as a constant is the distance to the true set point.
	offset := solved.Constant / solved.Weights[1]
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

// holdsThroughout reports whether the first and the last of some rows have about the same gains. A loop that was retuned
// among them would be given a mean that it never had.
func (p *problem) holdsThroughout(t *tuning, rows []int32) bool {
	const near = 0.15
	return !slices.ContainsFunc([][]int32{rows[:len(rows)/3], rows[2*len(rows)/3:]}, func(rows []int32) bool {
		task, _ := p.task(&t.Loop, rows)
		task.Terms = task.Terms[:2+numeric.Count(t.D.Value != 0)]
		solved, _ := solveRobustly(task)
		return len(solved.Terms) < len(task.Terms) || slices.ContainsFunc([]int{0, 1}, func(i int) bool {
			g := t.gains()[i]
			return math.Abs(solved.Weights[i]-g.Value) > near*math.Abs(g.Value)+3*g.Doubt
		})
	})
}

// integrates reports whether the integral part tells over long spans, where a true one adds up and any other drifts off.
// Two readings that merely rise and fall together have a proportional part too.
func (p *problem) integrates(t *tuning, rows []int32) bool {
	const span, clearly = 24, 2 // rows, times the error
	task, _ := p.task(&t.Loop, rows)
	var with, without []float64
	for from := 0; from+span <= len(task.Target); from += span {
		sum := func(values []float64) float64 { return floats.Sum(values[from : from+span]) }
		left := sum(task.Target) - t.P.Value*sum(task.Terms[0]) - t.D.Value*sum(task.Terms[2])
		with, without = append(with, math.Abs(left-t.I.Value*sum(task.Terms[1]))), append(without, math.Abs(left))
	}
	return clearly*median(with) < median(without)
}

// leaks reports whether the output's own level says more of its change, as that of a lagging process does. An integral's does not.
func (p *problem) leaks(t *tuning, rows []int32) bool {
	task, rows := p.task(&t.Loop, rows)
	without, _ := solveRobustly(task)
	task.Terms = append(task.Terms, p.Read(p.previous(), rows, nil))
	with, _ := solveRobustly(task)
	return math.Log2(without.Spread/max(with.Spread, task.Grain/4)) > termGain/2
}

// formOf tells a loop's form by whether its relation holds where the output leaves a limit, or returns "".
func (p *problem) formOf(l *Loop, r *Relation) Form {
	const fewest = 3
	tests := l.unsaturated(p.column)
	now, before := tests[:len(tests)/2], tests[len(tests)/2:]
	leaving := p.Where(func(row int) bool { return p.Passes(row, now) && !p.Passes(row, before) && known(r.At(p.Series, row)) })
	held := lists.Keep(leaving, func(row int32) bool { return !p.departs(r, int(row)) })
	switch {
	case len(leaving) < fewest:
		return ""
	case 10*len(held) >= 9*len(leaving):
		return Velocity
	}
	return Position
}

// withTerm adds a term to some others, or to the weight of its like among them.
func withTerm(terms []regress.Term, term regress.Term) []regress.Term {
	if i := slices.IndexFunc(terms, func(t regress.Term) bool { return slices.Equal(t.Product, term.Product) }); i >= 0 {
		terms[i].Weight = numeric.Round(terms[i].Weight+term.Weight, 1e-12*math.Abs(terms[i].Weight))
	} else if term.Weight != 0 {
		terms = append(terms, term)
	}
	return terms
}
