package measure

// Values that are no readings: a logger's codes for a missing one, and lone wild ones.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// findCodes notes a column's extent, and the codes for no reading that lie beyond it.
func findCodes(c *feature.Column, values []float64) {
	const mostCodes = 4
	c.Codes = nil
	for range mostCodes {
		all := spanOf(values, c.Codes...)
		c.Low, c.High = all.Low, all.High
		// Codes at both ends would each make the other look near.
		ends := []float64{all.Low, all.High}
		rest := spanOf(values, slices.Concat(c.Codes, lists.Keep(ends, feature.Customary))...)
		codes := lists.Keep(ends, func(x float64) bool { return feature.Customary(x) && farBeyond(x, rest, values) })
		if len(codes) == 0 && c.Measured() {
			codes = lists.Keep(ends, func(x float64) bool { return isOwnCode(x, spanOf(values, append(c.Codes, x)...), values) })
		}
		if len(codes) == 0 {
			return
		}
		c.Codes = append(c.Codes, codes...)
	}
	all := spanOf(values, c.Codes...)
	c.Low, c.High = all.Low, all.High
}

// farBeyond reports whether a customary code is out of reach of a column's readings, other such codes aside.
func farBeyond(x float64, rest Span, values []float64) bool {
	if x < 0 && rest.Low >= 0 {
		return rest.width() > 0
	}
	for _, end := range []float64{rest.Low, rest.High} {
		if feature.Customary(end) {
			rest = spanOf(lists.Keep(values, func(y float64) bool { return !feature.Customary(y) }))
			break
		}
	}
	return rest.width() > 0 && max(rest.Low-x, x-rest.High) > rest.width()
}

// isOwnCode reports whether an extreme of a measurement is a logger's own code. That recurs, far from all
// else, and is a negative whole number such as -1 or -200, or comes for single rows as 85 does from some probes.
func isOwnCode(x float64, rest Span, values []float64) bool {
	const fewest = 3
	far := max(rest.Low-x, x-rest.High) > rest.width()
	if rest.width() == 0 || !far && x > -99 {
		return false
	}
	var stays experience.Stays
	rows, length := 0, 0
	for _, y := range values {
		if y != x {
			length = 0
			continue
		}
		rows++
		length++
		stays.Note(length)
	}
	negative := x < 0 && x == math.Floor(x) && (rest.Low >= 0 || far && x <= -99)
	return rows >= fewest && (negative || far && x != 0 && 10*stays.Count >= 9*rows && 10*rows < len(values))
}

// spikeless returns the span that holds some readings but for brief spikes with a wide gap between them and
// all else, however many times they come, as long as they are rare.
func spikeless(readings []float64) Span {
	const rare, gap = 0.01, 3 // of the readings; spans
	sorted := slices.Sorted(slices.Values(sample(readings, 1<<12)))
	bulk := Span{quantile(sorted, rare), quantile(sorted, 1-rare)}
	near, far := bulk.widened(bulk.width()), bulk.widened(gap*bulk.width())
	spikes, rows := 0, 0
	for i, x := range readings {
		if near.holds(x) {
			continue
		} else if far.holds(x) {
			return everything
		}
		rows++
		spikes += numeric.Count(i == 0 || near.holds(readings[i-1]))
	}
	if bulk.width() == 0 || rows > 2*spikes {
		return everything
	}
	return near
}

var everything = Span{math.Inf(-1), math.Inf(1)}

// spanOf returns the extent of the known values but for some, or zeros.
func spanOf(values []float64, except ...float64) Span {
	s := Span{math.Inf(1), math.Inf(-1)}
	for _, x := range values {
		if (x < s.Low || x > s.High) && !slices.Contains(except, x) {
			s = Span{min(s.Low, x), max(s.High, x)}
		}
	}
	if s.Low > s.High {
		return Span{}
	}
	return s
}

// clean takes a column's codes for missing, and notes its extent. Wild values of a measurement are missing
// too while laws are fitted, since least squares would go by them alone. If there are any, it
// returns the values as they were logged.
func (st *study) clean(c int) (logged []float64) {
	column := &st.Columns[c]
	findCodes(column, st.Values[c])
	if column.Codes != nil {
		st.Values[c] = blanked(st.Values[c], func(x float64) bool { return slices.Contains(column.Codes, x) })
	}
	if !column.Measured() {
		return nil
	}
	readings := lists.Keep(st.Values[c], known)
	if len(readings) == 0 {
		return nil
	}
	usual := normalSpan(readings, 0).within(Span{column.Low, column.High})
	reach := spikeless(readings)
	if usual.width() > 0 {
		reach = reach.within(usual.widened(usual.width()))
	}
	if !reach.holds(column.Low) || !reach.holds(column.High) {
		logged = st.Values[c]
		st.Values[c] = blanked(st.Values[c], func(x float64) bool { return !reach.holds(x) })
		extent := spanOf(st.Values[c])
		column.Low, column.High = extent.Low, extent.High
	}
	return logged
}

// blanked returns a copy of some values, in which those that are unwanted are missing.
func blanked(values []float64, unwanted func(float64) bool) []float64 {
	values = slices.Clone(values)
	for row, x := range values {
		if unwanted(x) {
			values[row] = missing
		}
	}
	return values
}

// findGrain notes the range and the rounding of a measurement that has been cleaned.
func findGrain(c *feature.Column, values []float64) {
	c.Range = c.High - c.Low
	var steps []float64
	distinct := slices.Compact(sortedKnown(sample(values, 1<<10)))
	for i := 1; i < len(distinct); i++ {
		steps = append(steps, distinct[i]-distinct[i-1])
	}
	if steps != nil {
		c.Resolution = median(steps)
	}
	c.Grain = max(min(grainOf(append(distinct, c.Low, c.High)), cmp.Or(c.Range, 1)), c.Range*1e-7, 1e-100)
}
