package shape

// A step has room for one value of a column. It is the last, unless another stands far out: no check could report
// a wild reading that was passed over.

// farOut is how many of its usual changes a reading must lie beyond the steps on both sides. A smooth peak
// between steps that are [mostSlower] samples apart stays within that.
const farOut = 8

// keepOutliers gives each cell of a finished step the value passed over that stands farthest out, if any does.
func (g *gatherer) keepOutliers(st *step) {
	if len(st.passed) == 0 {
		return
	}
	own := st.Clone().Cells
	farthest := make([]float64, len(own))
	for _, s := range st.passed {
		before := own[s.column]
		if st.before != nil && st.before[s.column] != "" {
			before = st.before[s.column]
		}
		if excess := g.cadences[s.column].excess(before, s.value, own[s.column]); excess > farthest[s.column] {
			farthest[s.column], st.Cells[s.column] = excess, s.value
		}
	}
}

// excess is above 0 for a number far beyond those of two steps, and for a status's rare value.
func (c *cadence) excess(before, value, after string) float64 {
	const rare = 100
	switch {
	case value == before || value == after || value == lost || isAbsent(value):
		return 0
	case len(c.values) <= fewLevels && rare*c.values[value] <= len(c.intervals):
		return 1
	case len(c.values) <= fewLevels:
		return 0
	}
	x, a, b := number(value), number(before), number(after)
	return max(x-max(a, b), min(a, b)-x) - farOut*c.travel/float64(len(c.intervals)+1)
}
