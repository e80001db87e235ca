package policysearch

// The dynamics in the world's own names, to be saved with a plan.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/equation"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/world"
)

// system returns the equations of dynamics that were fitted to the memory.
func (m *memory) system(d *dynamics) *equation.System {
	moves := m.moves()
	system := &equation.System{Columns: m.columns(d)}
	add := func(e equation.Equation, r regress.Relation) {
		e.Relation = d.lagged(largestFirst(r, d.scales, moves))
		if !overflowed(e) {
			system.Equations = append(system.Equations, e)
		}
	}
	for f, s := range d.sensors() {
		for i, level := range s.levels {
			add(equation.Equation{Gives: equation.Chance, Column: f, Level: level}, d.changes[f][i])
		}
		if s.levels == nil {
			free := lists.Keep(moves, func(v *move) bool { return !s.atWall(v.after[f]) })
			low, high := errorBounds(d.changes[f][0], free, func(v *move) float64 { return s.change(v.before[f], v.after[f]) })
			add(equation.Equation{Gives: equation.Change, Column: f, Low: low, High: high}, d.changes[f][0])
		}
	}
	if m.spec.Reward {
		going := lists.Keep(moves, func(v *move) bool { return !v.ends })
		low, high := errorBounds(d.reward, going, func(v *move) float64 { return v.reward })
		add(equation.Equation{Gives: equation.Reward, Low: low, High: high}, d.reward)
	}
	if d.lasts != nil {
		add(equation.Equation{Gives: equation.End}, d.ends)
	}
	return system
}

// overflowed reports whether a sensor's values were too large for an equation to be fitted. A file cannot hold it.
func overflowed(e equation.Equation) bool {
	sum := e.Constant + e.Low + e.High
	for _, term := range e.Terms {
		sum += term.Weight
		for _, f := range term.Product {
			sum += f.Knot
		}
	}
	return !numeric.Finite(sum * sum)
}

// columns describes the sensors, the traces and the action, in the order of a move's row.
func (m *memory) columns(d *dynamics) (columns []equation.Column) {
	for f, s := range d.sensors() {
		c := equation.Column{
			Name: m.spec.Sensors[f].Name, Sensor: true, Symbols: slices.Clone(m.symbols[f]), Low: s.low, High: s.high, Wraps: s.wraps,
		}
		if numeric.Finite(d.processNoise[f] + d.measurementNoise[f]) {
			c.ProcessNoise, c.MeasurementNoise = d.processNoise[f], d.measurementNoise[f]
		}
		if s.levels == nil {
			c.Stops = lists.Keep([]float64{s.low, s.high}, s.atWall)
		}
		columns = append(columns, c)
	}
	action := equation.Column{Name: world.Action, High: float64(len(m.actions) - 1)}
	if len(m.spec.Effectors) == 1 {
		action.Name = m.spec.Effectors[0].Name
	}
	for _, values := range m.actions {
		action.Symbols = append(action.Symbols, strings.Join(values, ","))
	}
	for i := range m.traces() {
		name := action.Name + " was " + action.Symbols[i/len(fades)]
		if fade := fades[i%len(fades)]; fade < 1 {
			name = fmt.Sprintf("share of about %.0f steps in which %s", 1/fade, name)
		}
		columns = append(columns, equation.Column{Name: name, High: 1})
	}
	return append(columns, action)
}

// lagged rewrites a relation over a move's row, which has each sensor twice, as one over the columns.
func (d *dynamics) lagged(r regress.Relation) regress.Relation {
	after := len(d.givens())
	rewritten := regress.Relation{Constant: r.Constant}
	for _, term := range r.Terms {
		term.Product = slices.Clone(term.Product)
		for i, f := range term.Product {
			if f.Column < len(d.sensors()) {
				term.Product[i].Feature = f.Earlier()
			} else if f.Column >= after {
				term.Product[i].Feature = feature.Feature{Column: f.Column - after}
			}
		}
		rewritten.Terms = append(rewritten.Terms, term)
	}
	return rewritten
}

// largestFirst orders a relation's terms by how much each usually varies over the latest of some moves.
// Those for a rare collision come last, however large.
func largestFirst(r regress.Relation, scales []scale, moves []*move) regress.Relation {
	s := newSample(moves[max(len(moves)-sampleRows, 0):], scales)
	var terms []scored[regress.Term]
	for _, term := range r.Terms {
		values := s.column(term.Product, s.rows)
		floats.AddConst(-stat.Mean(values, nil), values)
		terms = append(terms, scored[regress.Term]{term, math.Abs(term.Weight) * sizeAt(values, 0.75)})
	}
	return regress.Relation{Constant: r.Constant, Terms: ranked(terms)}
}

// errorBounds returns those that hold 95% of a relation's errors.
func errorBounds(r regress.Relation, moves []*move, target func(*move) float64) (low, high float64) {
	if len(moves) == 0 {
		return 0, 0
	}
	c := newCircuit(r)
	errors := each(moves, func(v *move) float64 {
		c.set(v.row)
		return target(v) - c.get(0)
	})
	slices.Sort(errors)
	return stat.Quantile(0.025, stat.Empirical, errors, nil), stat.Quantile(0.975, stat.Empirical, errors, nil)
}
