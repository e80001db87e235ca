package measure

// The order in which laws are found, and what each may go by.

import (
	"context"
	"slices"
	"sync"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/par"
)

// A study is laws in the making, with the series that they come from.
type study struct {
	*Laws
	*feature.Series
	ctx        context.Context
	space      []float64
	neighbours [][]bool // by column, in a wide series
	// latest returns the last rows, with the running features that all measurements' forecasts may read.
	latest func() *feature.Series
	logged [][]float64 // by column, nil or the values of a measurement whose wild ones are missing from the series
	alarms []int32     // nil, or the rows at which limits were broken on trial
}

// A Draft is laws that have their thresholds, and no relations yet.
type Draft struct {
	*Laws
	study *study
}

// Study finds the thresholds in a series, which it takes over. It supposes no more than so many modes and sequences.
// Once ctx is done it looks no further.
func Study(ctx context.Context, s *feature.Series, columns []feature.Column, modes int) *Draft {
	st := &study{Laws: &Laws{Columns: slices.Clone(columns), Clock: feature.ClockOf(s)}, Series: s, ctx: ctx}
	st.logged = par.Map(len(columns), func(c int) (logged []float64) {
		if st.Columns[c].Ordered {
			logged = st.clean(c)
		}
		if st.Columns[c].Measured() {
			findGrain(&st.Columns[c], st.Values[c])
		}
		return logged
	})
	st.findNeighbours()
	st.findBreaks()
	st.findModes(modes)
	st.findSequences(modes - len(st.Modes))
	st.findControls()
	st.expectSignals()
	st.findBands()
	st.findDerived()
	return &Draft{st.Laws, st}
}

// Abandoned reports whether the study's context is done, so that its laws may lack anything.
func (d *Draft) Abandoned() bool { return d.study.ctx.Err() != nil }

// An Element is a hidden element's likeliest value at each row, from 1 up.
type Element struct {
	Values []float64
	// Guessed says that chance has a say in it. It may then serve a forecast, but no value is at fault for
	// going against a guess.
	Guessed bool
}

// Finish adds the relations, which may also go by hidden elements.
// Invariants take most of the time, so unless they are wanted only levels are watched.
func (d *Draft) Finish(elements []Element, invariants bool) *Laws {
	st := d.study
	for _, e := range elements {
		column := feature.Column{Role: feature.Given, Guessed: e.Guessed}
		for v := range int(slices.Max(e.Values)) {
			column.Values = append(column.Values, float64(v+1))
		}
		st.Columns, st.Values = append(st.Columns, column), append(st.Values, e.Values)
	}
	st.latest = sync.OnceValue(st.latestRows)
	found := inParallel(st, len(st.Columns), func(own *study, c int) *study {
		if invariants {
			own.alarms = []int32{}
		}
		if own.Columns[c].Measured() && !d.Abandoned() {
			own.relateColumn(c, invariants)
		}
		return &study{Laws: own.Laws, alarms: own.alarms}
	})
	var alarms []int32
	for _, laws := range found {
		alarms = append(alarms, laws.alarms...)
		st.Forecasts = append(st.Forecasts, laws.Forecasts...)
		st.Invariants = append(st.Invariants, laws.Invariants...)
		st.Stillness = append(st.Stillness, laws.Stillness...)
	}
	if d.Abandoned() {
		return st.Laws
	}
	st.recount()
	if invariants {
		st.findExceptions()
		st.Trial = st.trial(alarms)
	}
	return st.Laws
}

// relateColumn adds a measurement's laws.
func (st *study) relateColumn(c int, invariants bool) {
	result := st.Columns[c].Role == feature.Result
	if result {
		st.forecast(c)
	}
	if !result || !invariants {
		st.watchLevel(c, false)
		return
	}
	st.constrain(c)
	st.findStillness(c)
}

const mostTerms = 3

// constrain finds a measurement's range in all and under each status or schedule, how it stands to the others in its row,
// and how it moves.
func (st *study) constrain(c int) {
	statuses := st.statuses(c)
	problems := []problem{
		{targets: itsValue, symbols: statuses, terms: st.beside(c), most: mostTerms},
		{targets: either, symbols: st.symbols(c, true), terms: st.amounts(c, true), most: mostTerms, thresholds: true},
	}
	if st.isTotal(c) {
		problems = problems[1:]
		problems[0].targets = itsChange
	} else {
		p := problem{study: st, column: c, targets: itsValue, symbols: slices.Concat(statuses, st.scope(c).TellingHours())}
		byStatus := p.law()
		st.watchLevel(c, byStatus.Tree.IsLeaf()) // otherwise its mean only tells how long each status lasts
		if !byStatus.Tree.IsLeaf() {
			st.watch(byStatus, true)
		}
	}
	for _, p := range problems {
		p.study, p.column = st, c
		// A law that goes by nothing new is one of those before it again.
		if law := p.fullest(); slices.ContainsFunc(law.features(), func(g feature.Feature) bool { return !slices.Contains(statuses, g) }) {
			st.watch(law, true)
		}
	}
	if len(st.Invariants) == 0 { // a total that nothing explains
		return
	}
	fullest := &st.Invariants[len(st.Invariants)-1]
	// While another measurement is missing or at fault, this one is still held to its own pace.
	// A controller has none: it leaps with its set point.
	if fullest.Loop == nil && slices.ContainsFunc(fullest.features(), func(g feature.Feature) bool { return g.Column != c && st.Columns[g.Column].Measured() }) {
		p := problem{study: st, column: c, targets: itsChange, symbols: st.symbols(c, true)}
		st.watch(p.law(), false)
	}
}

// statuses returns the features of the symbols that may set a measurement's level at the same row.
func (st *study) statuses(target int) []feature.Feature {
	return slices.DeleteFunc(st.symbols(target, true), func(g feature.Feature) bool {
		// A measurement takes its time to follow a set point.
		return g.Lag > 0 || st.Columns[g.Column].Role == feature.Given && st.Columns[g.Column].Amount()
	})
}

// beside returns the features of the other results that are amounts.
func (st *study) beside(target int) (features []feature.Feature) {
	for c, column := range st.near(target) {
		if c != target && column.Amount() && column.Role == feature.Result {
			features = append(features, feature.Feature{Column: c})
		}
	}
	return features
}

// symbols returns the features of the symbols near a column that are known before a row, or also those known after it.
func (st *study) symbols(target int, after bool) (features []feature.Feature) {
	var earlier []feature.Feature
	for c, column := range st.near(target) {
		if !column.Choice() || after && column.Guessed {
			continue
		}
		if column.Role == feature.Given || after {
			features = append(features, feature.Feature{Column: c})
		} else if st.Expects(c) {
			earlier = append(earlier, feature.Feature{Kind: feature.Expected, Column: c})
		}
		features = append(features, feature.Feature{Column: c, Lag: 1})
	}
	return append(features, earlier...)
}

// amounts is like symbols, but returns what may be terms of a measurement's relation.
func (st *study) amounts(target int, after bool) []feature.Feature {
	features := []feature.Feature{{Column: target, Lag: 1}, {Kind: feature.Change, Column: target, Lag: 1}}
	scope := st.scope(target)
	for c, column := range st.near(target) {
		if c == target || !column.Amount() {
			continue
		}
		scope.Near = append(scope.Near, c)
		if column.Role == feature.Given || after {
			features = append(features, feature.Feature{Column: c}, feature.Feature{Kind: feature.Change, Column: c}, feature.Feature{Column: c, Lag: 1})
		} else {
			features = append(features, feature.Feature{Column: c, Lag: 1}, feature.Feature{Kind: feature.Change, Column: c, Lag: 1})
		}
	}
	return append(features, scope.Terms()...)
}

// given returns those of some features that need no earlier row.
func (st *study) given(features []feature.Feature) []feature.Feature {
	return slices.DeleteFunc(features, func(g feature.Feature) bool { return g.Lag > 0 || g.Kind != feature.Value })
}
