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

// fullest returns a problem's invariant, which is a loop if the measurement's change may be told and is a controller's.
func (p *problem) fullest() Law {
	if len(p.targets) > 1 {
		if law, ok := p.loop(); ok {
			return law
		}
	}
	return p.law()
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
		if p.resembles(&l, few) {
			best = shorter(best, p.refined(l, few, float64(len(few))/float64(min(len(rows), fitted))))
		}
	}
	if best == nil {
		return law, false
	}
	rows = rows[max(len(rows)-fitted, 0):]
	best = p.refined(best.Loop, rows, 1)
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
	return Law{Column: p.column, Tree: t, Loop: l}, true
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

// resembles is a quick test of whether a loop's parts say much of the output at some rows. Most pairings fail it.
func (p *problem) resembles(l *Loop, rows []int32) bool {
	const sampled, least = 96, 0.5
	task, _ := p.task(l, sample(rows, sampled))
	return len(task.Target) > sampled/4 && explainedBy(solveRobustly(task)) >= least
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

// leaks reports whether the output's own level says more of its change, beside what the integral part says. That of
// a lagging process does, and so does that of a loop's measurement, if it is taken for the output.
func (p *problem) leaks(t *tuning, rows []int32) bool {
	const share = 0.1
	task, rows := p.task(&t.Loop, rows)
	variance := func(terms ...[]float64) float64 {
		solved, _ := solveRobustly(regress.Task{Target: task.Target, Terms: terms, Grain: task.Grain})
		return solved.Spread * solved.Spread
	}
	levels := [][]float64{p.Read(p.previous(), rows, nil)}
	if t.SetPoint >= 0 {
		levels = append(levels, p.Read(feature.Feature{Column: t.SetPoint, Lag: t.Lag}, rows, nil))
	}
	loop := variance(task.Terms...)
	leaky := variance(slices.Concat(task.Terms, levels)...)
	return loop-leaky > share*(variance(task.Terms[0], task.Terms[2])-loop) || math.Log2(loop/max(leaky, task.Grain*task.Grain/6)) > termGain
}

// formOf tells a loop's form by whether its relation holds where the output leaves a limit, or returns "".
func (p *problem) formOf(l *Loop, r *Relation) Form {
	const fewest = 3
	tests := l.unsaturated(p.column)
	now, before := tests[:len(tests)/2], tests[len(tests)/2:]
	leaving := p.Where(func(row int) bool { return p.Passes(row, now) && !p.Passes(row, before) && known(r.At(p.Series, row)) })
	held := lists.Keep(leaving, func(row int32) bool { return !p.departs(r, int(row)) })
	switch {
	case len(leaving) < fewest || l.Filter > 0:
		return ""
	case 10*len(held) >= 9*len(leaving):
		return Velocity
	}
	return Position
}
