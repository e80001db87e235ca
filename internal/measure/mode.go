package measure

// Two-regime switching regression, started from a threshold by Otsu's method.
// A mode is a hidden switch that shows only in how a measurement behaves: a pump that no column
// reports makes a level rise, and then fall again.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/tree"
)

// A Mode is a status that is deduced from a measurement. It is 1 while that is lower, or rises
// less, and otherwise 2.
type Mode struct {
	// Column is the mode's own, and Measurement the one that shows it.
	Column      int `json:"column"`
	Measurement int `json:"measurement"`
	// Change says that it shows in the measurement's change, and not in its value.
	Change bool `json:"change,omitempty"`
	// Usual is the median of that under each of the mode's values.
	Usual [2]float64 `json:"usual"`
	// Relations holds one for each value of the mode. That of a value not met in a context has no support.
	Relations *Tree[[2]Relation] `json:"relations"`
}

// deduce returns the mode's value at a row: the one whose relation fits clearly better, or else NaN.
func (m *Mode) deduce(s *feature.Series, row int, grain float64) float64 {
	const clearly = 3 // nats
	relations := leafAt(m.Relations, s, row)
	if relations == nil {
		return missing
	}
	costs := [2]float64{math.Inf(1), math.Inf(1)}
	for i := range relations {
		if r := &relations[i]; r.Support > 0 {
			z := (s.Values[m.Measurement][row] - r.At(s, row)) / r.scale(grain)
			costs[i] = math.Log(r.scale(grain)) + z*z/2
		}
	}
	switch lead := costs[1] - costs[0]; {
	case lead > clearly:
		return 1
	case lead < -clearly:
		return 2
	}
	return missing
}

func (l *Laws) isMode(column int) bool { return l.Mode(column) != nil }

// findModes adds a column for each mode that it finds.
func (st *study) findModes(most int) {
	most = min(most, 8)
	for _, targets := range [][]feature.Kind{itsValue, itsChange} {
		clustered := inParallel(st, len(st.Columns), func(own *study, c int) bool {
			column := own.Columns[c]
			return column.Role == feature.Result && column.Measured() && len(own.Modes) < most && own.modeProblem(c, targets).contexts() != nil
		})
		for c, promising := range clustered {
			if promising && len(st.Modes) < most {
				st.addMode(st.modeProblem(c, targets))
			}
		}
	}
}

func (st *study) modeProblem(column int, targets []feature.Kind) *problem {
	return &problem{study: st, column: column, targets: targets, symbols: st.symbols(column, true)}
}

// contexts returns those in which a sample of the measurement falls into two clusters, or as is usual nil.
func (p *problem) contexts() *Tree[Relation] {
	if p.ctx.Err() != nil {
		return nil
	}
	few := sample(p.rows(), 1<<12)
	contexts, _ := p.grow(p.relate(few), few, deepest)
	if p.clusters(contexts, feature.Feature{Kind: p.targets[0], Column: p.column}, few) == nil {
		return nil
	}
	return contexts
}

// addMode adds a mode if a measurement, in some context, keeps to one of two levels or rates for
// rows on end.
func (st *study) addMode(p *problem) {
	rows, target := p.rows(), feature.Feature{Kind: p.targets[0], Column: p.column}
	contexts := p.contexts() // a mode found meanwhile may account for the clusters
	if contexts == nil {
		return
	}
	values := p.clusters(contexts, target, rows)
	if values == nil {
		return
	}

	m := Mode{Column: len(st.Columns), Measurement: p.column, Change: target.Kind == feature.Change}
	st.Values = append(st.Values, values)
	for c, column := range st.near(p.column) {
		if column.Amount() && column.Role == feature.Given {
			p.terms = append(p.terms, feature.Feature{Column: c})
		} else if c == p.column && m.Change {
			p.terms = append(p.terms, p.previous())
		}
	}
	p.most = 2
	for range 2 {
		m.Relations = p.byMode(contexts, rows, values)
		for row := range values {
			values[row] = m.deduce(st.Series, row, st.Columns[p.column].Grain)
		}
	}
	if st.lasting(&m, target, rows) {
		st.Columns, st.Modes = append(st.Columns, feature.Column{Role: feature.Result, Values: []float64{1, 2}}), append(st.Modes, m)
	}
	st.Values = st.Values[:len(st.Columns)]
}

// clusters returns, by row, the cluster that a reading falls into in its context, or nil if there are no two.
func (p *problem) clusters(contexts *Tree[Relation], target feature.Feature, rows []int32) []float64 {
	values := slices.Repeat([]float64{missing}, p.Len())
	var counts [3]int
	for tests := range tree.Leaves(contexts) {
		rows := p.Passing(rows, tests...)
		readings := p.Read(target, rows, nil)
		if threshold, ok := otsuThreshold(readings, p.Columns[p.column].Grain); ok {
			for i, x := range readings {
				values[rows[i]] = 1
				if x > threshold {
					values[rows[i]] = 2
				}
				counts[int(values[rows[i]])]++
			}
		}
	}
	if min(counts[1], counts[2]) < 4*fewestRows {
		return nil
	}
	for _, row := range rows { // where there is only one way to behave, it is the usual one
		if !known(values[row]) {
			values[row] = float64(slices.Index(counts[:], max(counts[1], counts[2])))
		}
	}
	return values
}

// lasting reports whether a mode switches cleanly, and then stays. It fills in its usual readings.
func (st *study) lasting(m *Mode, target feature.Feature, rows []int32) bool {
	const shortestStay, fewestSwitches = 4, 4
	values, held := st.Values[m.Column], len(rows)
	for i := range m.Usual {
		rows := filter(rows, func(row int) bool { return values[row] == float64(i+1) })
		m.Usual[i], held = median(st.Read(target, rows, nil)), min(held, len(rows))
	}
	switches := st.Where(func(row int) bool {
		return math.Abs(st.At(feature.Feature{Kind: feature.Change, Column: m.Column}, row)) > 0
	})
	jumps := filter(switches, func(row int) bool { // a measurement that only lingers at two levels has no mode
		return math.Abs(st.At(target, row)-st.At(target.Earlier(), row)) > (m.Usual[1]-m.Usual[0])/3
	})
	return len(jumps) >= max(fewestSwitches, len(switches)/2) && 2*held >= shortestStay*len(switches)
}

// byMode fits each context's relation for each value of a mode.
func (p *problem) byMode(contexts *Tree[Relation], rows []int32, values []float64) *Tree[[2]Relation] {
	if test := contexts.Test; test != nil {
		return &Tree[[2]Relation]{Test: test, Yes: p.byMode(contexts.Yes, p.Passing(rows, *test), values), No: p.byMode(contexts.No, p.Passing(rows, test.Not()), values)}
	}
	var relations [2]Relation
	for i := range relations {
		if rows := filter(rows, func(row int) bool { return values[row] == float64(i+1) }); len(rows) >= fewestRows/2 {
			relations[i] = p.relate(rows).Relation
		}
	}
	return &Tree[[2]Relation]{Leaf: &relations}
}

// otsuThreshold returns a threshold between two clusters of values, if there are two with few values between.
// Rounding alone makes none.
func otsuThreshold(values []float64, grain float64) (threshold float64, ok bool) {
	sorted := slices.Sorted(slices.Values(sample(values, 1<<12)))
	n, mean := len(sorted), stat.Mean(sorted, nil)
	points := make([]tree.Point[float64], n)
	for i, x := range sorted {
		points[i] = tree.Point[float64]{X: x, Y: x - mean}
	}
	lower := tree.Jump(points)
	smaller := min(lower, n-lower)
	if smaller < max(fewestRows, n/50) {
		return 0, false
	}
	low, lowSpread := stat.MeanStdDev(sorted[:lower], nil)
	high, highSpread := stat.MeanStdDev(sorted[lower:], nil)
	threshold = (low + high) / 2
	from, _ := slices.BinarySearch(sorted, threshold-(high-low)/8)
	to, _ := slices.BinarySearch(sorted, threshold+(high-low)/8)
	return threshold, 6*(to-from) < smaller && high-low > 2*(lowSpread+highSpread+grain)
}
