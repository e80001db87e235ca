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

// system returns the equations.
func (d *dynamics) system() *equation.System {
	moves := lists.Keep(d.moves(), isSeen)
	system := &equation.System{Columns: d.columns()}
	add := func(e equation.Equation, r regress.Relation) {
		e.Relation = d.lagged(largestFirst(r, d.scales, moves))
		if !overflowed(e) {
			system.Equations = append(system.Equations, e)
		}
	}
	for f, s := range d.sensors() {
		for i, change := range d.changes[f] {
			e := equation.Equation{Gives: equation.Change, Column: f}
			if s.levels != nil {
				e.Gives, e.Level = equation.Chance, s.levels[i]
			} else {
				free := lists.Keep(moves, func(v *move) bool { return !d.censored(v, f) })
				e.Low, e.High = errorBounds(change.Relation, free, s.changeOf(f))
			}
			add(e, change.Relation)
		}
	}
	if d.spec.Reward {
		going := lists.Keep(moves, func(v *move) bool { return !v.ends })
		low, high := errorBounds(d.reward.Relation, going, rewardOf)
		add(equation.Equation{Gives: equation.Reward, Low: low, High: high}, d.reward.Relation)
	}
	for _, e := range d.endings {
		end := equation.Equation{Gives: equation.End}
		if len(d.endings) > 1 {
			end.Earns = []float64{e.reward.least, e.reward.most}
		}
		add(end, e.odds.Relation)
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

// columns describes the state's features, the traces and the action's parts, in the order of a move's row.
func (d *dynamics) columns() (columns []equation.Column) {
	for f, s := range d.features() {
		c := equation.Column{Name: d.name(f), Sensor: true, Symbols: slices.Clone(d.symbolsOf(f)), Low: s.low, High: s.high, Wraps: s.wraps}
		if f < len(d.spec.Sensors) && numeric.Finite(d.processNoise[f]+d.measurementNoise[f]) {
			c.ProcessNoise, c.MeasurementNoise = d.processNoise[f], d.measurementNoise[f]
		}
		if s.levels == nil {
			c.Stops = lists.Keep([]float64{s.low, s.high}, s.atWall)
		}
		columns = append(columns, c)
	}
	choice := d.choiceColumn()
	var names []string
	for _, symbol := range choice.Symbols[:d.actions.tracedChoices()] {
		names = append(names, traceNames(choice.Name+" was "+symbol, "share of about %.0f steps in which %s", choice.Name+" was "+symbol)...)
	}
	for _, e := range d.actions.numbers {
		names = append(names, traceNames("previous "+e.Name, "mean over about %.0f steps of %s", e.Name)...)
	}
	for i, name := range names {
		s := d.scales[d.width()+i]
		columns = append(columns, equation.Column{Name: name, Low: s.low, High: s.high})
	}
	columns = append(columns, choice)
	for _, e := range d.actions.numbers {
		columns = append(columns, equation.Column{Name: e.Name, Low: e.Low, High: e.High})
	}
	return columns
}

// choiceColumn describes the effectors that have listed values, as one.
func (d *dynamics) choiceColumn() equation.Column {
	listed := lists.Keep(d.spec.Effectors, func(e world.Effector) bool { return !e.IsNumber() })
	choice := equation.Column{Name: world.Action, High: float64(len(d.actions.choices) - 1)}
	if len(listed) == 1 {
		choice.Name = listed[0].Name
	}
	for _, values := range d.actions.choices {
		choice.Symbols = append(choice.Symbols, strings.Join(lists.Keep(values, func(value string) bool { return value != "" }), ","))
	}
	return choice
}

// traceNames returns one for each fade: that of the last step alone, or else by a format for so many steps of something.
func traceNames(last, format, traced string) (names []string) {
	for _, fade := range fades {
		if fade < 1 {
			names = append(names, fmt.Sprintf(format, 1/fade, traced))
		} else {
			names = append(names, last)
		}
	}
	return names
}

// lagged rewrites a relation over a move's row, which has each sensor twice, as one over the columns.
func (d *dynamics) lagged(r regress.Relation) regress.Relation {
	after := len(d.givens())
	rewritten := regress.Relation{Constant: r.Constant}
	for _, term := range r.Terms {
		term.Product = slices.Clone(term.Product)
		for i, f := range term.Product {
			if f.Column < d.width() {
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
	if len(moves) == 0 {
		return r
	}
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
