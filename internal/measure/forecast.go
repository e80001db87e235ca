package measure

// Finding the laws that predict a measurement from what is known before its row.

// forecast finds a measurement's law, and those to fall back on: from its last value alone, from the
// inputs alone, and from nothing.
func (st *study) forecast(c int) {
	problems := []problem{
		{targets: either, symbols: st.symbols(c, false), terms: st.amounts(c, false), most: mostTerms, thresholds: true},
		{targets: either},
		{targets: itsValue, symbols: st.given(st.symbols(c, false)), terms: st.given(st.amounts(c, false)), most: mostTerms, thresholds: true},
		{targets: itsValue},
	}
	for i, p := range problems {
		p.study, p.column = st, c
		if i != 2 || len(p.symbols)+len(p.terms) > 0 {
			st.Forecasts = append(st.Forecasts, Law{Column: c, Tree: p.solve()})
			p.calibrate(st.Forecasts[len(st.Forecasts)-1].Tree)
		}
	}
}
