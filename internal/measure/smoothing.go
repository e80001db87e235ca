package measure

// Forecasts for readings that follow no exact law: their change, by least absolute deviations from
// running features, which hold at whatever level the reading has moved to.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

// running reports whether a law reads running features.
func (law Law) running() bool { return slices.ContainsFunc(law.features(), feature.Feature.Running) }

// latestRows returns those from which running features are learned.
func (st *study) latestRows() *feature.Series {
	latest := st.Latest(1 << 14)
	for c, column := range st.Columns {
		if column.Ordered {
			latest.Derive(recentExcess(c))
		}
	}
	return latest
}

// recentExcess is the running feature by which one column may enter another's forecast.
func recentExcess(column int) feature.Feature {
	return feature.Feature{Kind: feature.Excess, Column: column, Is: 16}
}

// orSmoothing returns a measurement's law, unless one of running features is to be preferred.
func (st *study) orSmoothing(law Law) Law {
	const fewest = 200 // rows
	latest := *st
	latest.Series = st.latest().Fork()
	p := problem{study: &latest, column: law.Column, targets: itsChange}
	rows := p.rows()
	errors := st.errorsAt(law, rows, st.Len()-p.Len())
	if len(rows) < fewest || meanSize(errors) == 0 || lightTailed(errors) && white(errors) {
		return law
	}
	p.terms = p.smoothingTerms()
	changes := p.Read(feature.Feature{Kind: feature.Change, Column: law.Column}, rows, nil)
	telling := meanSize(errors) < meanSize(changes)/2
	if telling && !slices.ContainsFunc(p.terms, feature.Feature.Seasonal) {
		return law
	}
	smoothing := p.fitAbsolute(rows)
	ratio := meanSize(smoothing.errors) / meanSize(errors)
	var stands bool
	switch {
	case telling: // the law says how the plant works, and yields only to a pattern that it could not have read
		stands = ratio < 0.9 && slices.ContainsFunc(smoothing.Features(), feature.Feature.Seasonal)
	case lightTailed(errors):
		stands = ratio < 0.97
	default: // a heavy tail is a sign of a mere fit, which may not outlast the log
		stands = ratio < 1.1
	}
	if !stands {
		return law
	}
	law.Tree = &Tree[Relation]{Leaf: p.leaf(smoothing)}
	p.calibrate(law.Tree)
	return law
}

func meanSize(errors []float64) float64 { return floats.Norm(errors, 1) / float64(len(errors)) }

// lightTailed reports whether errors are about as even in size as normal ones, for which Geary's ratio is 0.8.
func lightTailed(errors []float64) bool {
	return meanSize(errors) > 0.74*floats.Norm(errors, 2)/math.Sqrt(float64(len(errors)))
}

// white reports whether errors say next to nothing of those that follow them, by the Box-Pierce statistic.
func white(errors []float64) bool {
	const (
		lags       = 8
		critical   = 26   // chi-squared, at 0.1%
		negligible = 0.02 // of the variance
	)
	n, explained := len(errors), 0.0
	for lag := 1; lag <= lags; lag++ {
		rho := floats.Dot(errors[lag:], errors[:n-lag]) / floats.Dot(errors, errors)
		explained += rho * rho
	}
	return explained < critical/float64(n)+negligible
}

// errorsAt returns a law's errors at some rows, counted from a first one. Where it cannot be read they are the last value's.
func (st *study) errorsAt(law Law, rows []int32, first int) []float64 {
	values, errors := st.Values[law.Column], make([]float64, len(rows))
	for i := range rows {
		row := first + int(rows[i])
		expected := missing
		if r := leafAt(law.Tree, st.Series, row); r != nil {
			expected = r.At(st.Series, row)
		}
		if !known(expected) {
			expected = values[row-1]
		}
		errors[i] = values[row] - expected
	}
	return errors
}

// smoothingTerms returns what may be terms of a measurement's change.
func (p *problem) smoothingTerms() []feature.Feature {
	c := p.column
	terms := []feature.Feature{{Kind: feature.Change, Column: c, Lag: 1}, {Kind: feature.Change, Column: c, Lag: 2}}
	for _, rows := range []float64{4, 16, 100} {
		terms = append(terms, feature.Feature{Kind: feature.Excess, Column: c, Is: rows})
	}
	const day = 24 * 60 * 60
	first, last := p.Time(0), p.Time(p.Len()-1)
	for _, days := range feature.Calendars {
		if last.Dated() && last.Seconds-first.Seconds > 3*days*day {
			for _, kind := range []feature.Kind{feature.UsualChange, feature.Shortfall, feature.Anomaly} {
				terms = append(terms, feature.Feature{Kind: kind, Column: c, Is: days})
			}
		}
	}
	for other, column := range p.near(c) {
		switch {
		case other == c || !column.Ordered:
		case column.Role == feature.Given:
			terms = append(terms, feature.Feature{Kind: feature.Change, Column: other}, feature.Feature{Kind: feature.Change, Column: other, Lag: 1}, recentExcess(other))
		case column.Amount():
			terms = append(terms, feature.Feature{Kind: feature.Change, Column: other, Lag: 1}, recentExcess(other))
		}
	}
	return terms
}

// fitAbsolute returns the relation of the change at some rows that has the least absolute error.
func (p *problem) fitAbsolute(rows []int32) *fit {
	const sampled, most, gain = 1 << 11, 4, 0.005
	few, change := sample(rows, sampled), feature.Feature{Kind: feature.Change, Column: p.column}
	task := regress.Task{Target: p.Read(change, few, nil), Most: most, Gain: gain}
	for _, g := range p.terms {
		task.Terms = append(task.Terms, filled(p.Read(g, few, nil)))
	}
	solved := regress.FitAbsolute(task)
	precision := solved.Spread / 32
	f := &fit{target: change}
	f.Terms = []regress.Term{{Product: regress.Plain(p.previous()), Weight: 1}}
	for i, term := range solved.Terms {
		size := floats.Norm(task.Terms[term], 1) / float64(len(few))
		weight := numeric.Nearby(solved.Weights[i], min(precision/size, math.Abs(solved.Weights[i])/16))
		f.Terms = append(f.Terms, regress.Term{Product: regress.Plain(p.terms[term]), Weight: weight})
	}
	if math.Abs(solved.Constant) > solved.Spread/2 { // a slight one would only add up, over many rows
		f.Constant = numeric.Nearby(solved.Constant, precision)
	}
	errors := p.Read(feature.Feature{Column: p.column}, rows, nil)
	for _, term := range f.Terms {
		floats.AddScaled(errors, -term.Weight, term.Read(p.Series, rows))
	}
	floats.AddConst(-f.Constant, errors)
	f.errors = slices.DeleteFunc(errors, math.IsNaN)
	f.Support = len(f.errors)
	f.Spread = floats.Norm(f.errors, 2) / math.Sqrt(float64(max(f.Support, 1)))
	return f
}
