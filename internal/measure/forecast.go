package measure

// Finding the laws that predict a measurement from what is known before its row.

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// forecast finds a measurement's law, and those to fall back on: from its last value alone, from the
// inputs alone, and from nothing.
func (st *study) forecast(c int) {
	problems := []problem{
		{targets: either, symbols: st.symbols(c, false), terms: st.amounts(c, false), most: mostTerms, thresholds: true},
		{targets: either},
		{targets: itsValue, symbols: st.logInputs(st.symbols(c, false)), terms: st.logInputs(st.amounts(c, false)), most: mostTerms, thresholds: true},
		{targets: itsValue},
	}
	for i, p := range problems {
		p.study, p.column = st, c
		if i != 2 || len(p.symbols)+len(p.terms) > 0 {
			law := Law{Column: c}
			if p.most > 0 {
				law.Tree = p.solve()
			} else { // a constant, for which a sample will do
				law.Tree = &Tree[Relation]{Leaf: p.leaf(p.relate(sample(p.rows(), 1<<13)))}
			}
			p.calibrate(law.Tree)
			if i == 0 {
				law = st.orSmoothing(law)
			}
			st.Forecasts = append(st.Forecasts, law)
		}
	}
}

// logInputs returns those of some features that are inputs at the row, and not hidden elements.
func (st *study) logInputs(features []feature.Feature) []feature.Feature {
	return slices.DeleteFunc(st.given(features), func(g feature.Feature) bool { return g.Column >= len(st.Thresholds) })
}
