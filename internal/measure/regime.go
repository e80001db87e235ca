package measure

// Structural breaks: a measurement whose level, or whose relation to the others, changed once and for all,
// as after a new set point or a recalibration.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// A Break is a lasting change in how a measurement stands to the rest of its row. Its laws are of the time since the last.
type Break struct {
	At     Place `json:"at"`
	Before Law   `json:"before"`
	After  Law   `json:"after"`

	row  int
	jump float64 // of the measurement there, in usual steps
}

// findBreaks notes the breaks, and takes the values before each measurement's last to be missing. A break
// in one column shows in all that go by it, so it is put down to the one that jumps furthest.
func (st *study) findBreaks() {
	found := inParallel(st, len(st.Columns), func(own *study, c int) []Break {
		if column := own.Columns[c]; column.Role != feature.Result || !column.Measured() || own.ctx.Err() != nil || own.isTotal(c) {
			return nil
		}
		return own.breaksOf(c)
	})
	found = slices.DeleteFunc(found, func(breaks []Break) bool { return breaks == nil })
	slices.SortStableFunc(found, func(a, b []Break) int { return cmp.Compare(b[len(b)-1].jump, a[len(a)-1].jump) })
	for i, breaks := range found {
		c := breaks[0].After.Column
		if i > 0 {
			breaks = st.breaksOf(c)
		}
		if breaks == nil {
			continue
		}
		st.Breaks = append(st.Breaks, breaks...)
		st.forget(c, breaks[len(breaks)-1].row)
	}
}

// forget takes a measurement's values before a row to be missing.
func (st *study) forget(column, before int) {
	unknown := slices.Repeat([]float64{missing}, before)
	st.Values[column] = slices.Concat(unknown, st.Values[column][before:])
	if logged := st.logged[column]; logged != nil {
		st.logged[column] = slices.Concat(unknown, logged[before:])
	}
}

// breaksOf returns a measurement's breaks, if a few eras that are each steady fit it far better than one does.
func (st *study) breaksOf(c int) (breaks []Break) {
	const fewest, sampled, blocks, mostBreaks, better = 1000, 1 << 12, 128, 3, 1.3 // bits a row
	p := &problem{study: st, column: c, targets: itsValue, symbols: st.statuses(c), terms: st.beside(c), most: mostTerms}
	rows := sample(p.rows(), sampled)
	if len(rows) < fewest {
		return nil
	}
	whole := p.era(rows)
	if len(whole.errors) < fewest {
		return nil
	}
	starts := steps(byBlock(whole.errors, blocks, median), mostBreaks)
	if starts == nil || blocks-starts[len(starts)-1] < blocks/20 {
		return nil
	}
	// The block on either side of a break may hold some of both eras.
	rowOf := func(block int) int { return int(whole.rows[min(block*len(whole.rows)/blocks, len(whole.rows)-1)]) }
	bounds := slices.Concat([]int{-1}, starts, []int{blocks + 1})
	var earlier era
	for i := range len(starts) + 1 {
		from, to := rowOf(bounds[i]+1), rowOf(bounds[i+1]-1)
		e := p.era(filter(rows, func(row int) bool { return row >= from && row <= to }))
		if len(e.errors) < 2*fewestRows || !stationary(e.errors) {
			return nil
		}
		if i > 0 {
			row := p.changeOver(earlier.law, e.law, rowOf(bounds[i]-1), from)
			if min(p.excess(earlier, e), p.excess(e, earlier)) < better {
				return nil
			}
			jump := math.Abs(st.At(feature.Feature{Kind: feature.Change, Column: c}, row)) / st.usualStep(feature.Feature{Column: c}, rows)
			breaks = append(breaks, Break{st.place(row), earlier.law, e.law, row, jump})
		}
		earlier = e
	}
	return breaks
}

// steps returns the few places at which some block medians step by far more than they scatter, or nil.
func steps(medians []float64, most int) []int {
	const clearly = 8
	sizes := make([]float64, len(medians))
	for i := 2; i < len(medians); i++ { // across a block, which may hold some of both sides
		sizes[i] = math.Abs(medians[i] - medians[i-2])
	}
	usual := quantile(sortedKnown(sizes), 0.75)
	var places []int
	for i := 2; i < len(medians); i++ {
		if sizes[i] <= clearly*usual {
			continue
		}
		if math.Abs(medians[i]-medians[i-1]) >= math.Abs(medians[i-1]-medians[i-2]) {
			places = append(places, i)
		} else {
			places = append(places, i-1)
		}
		i += 2
	}
	if len(places) > most {
		return nil
	}
	return places
}

// An era is a simple law for some rows, with its errors at those where they are known.
type era struct {
	law    Law
	rows   []int32
	errors []float64
}

func (p *problem) era(rows []int32) era {
	if len(rows) == 0 {
		return era{}
	}
	tree, _ := p.grow(p.relate(rows), rows, 1)
	p.calibrate(tree)
	e := era{law: Law{Column: p.column, Tree: tree}}
	for _, row := range rows {
		if err, r := e.law.errorAt(p.Series, int(row)); r != nil {
			e.rows, e.errors = append(e.rows, row), append(e.errors, err)
		}
	}
	return e
}

// misfitAt is the cost of a row under a law, in nats, or NaN.
func (p *problem) misfitAt(law Law, row int) float64 {
	err, r := law.errorAt(p.Series, row)
	if r == nil {
		return missing
	}
	return r.misfit(err, p.Columns[p.column].Grain)
}

// excess returns how many more bits an era's rows take on average under another's law than under its own.
func (p *problem) excess(own, other era) float64 {
	sum := 0.0
	for _, row := range own.rows {
		if more := p.misfitAt(other.law, int(row)) - p.misfitAt(own.law, int(row)); known(more) {
			sum += more
		}
	}
	return sum / float64(len(own.rows)) / math.Ln2
}

// changeOver returns the row, between two, from which a later law fits better than an earlier one.
func (p *problem) changeOver(earlier, later Law, from, to int) int {
	best := from
	sum := 0.0
	most := 0.0
	for row := from; row < to; row++ {
		if lead := p.misfitAt(later, row) - p.misfitAt(earlier, row); known(lead) {
			sum += lead
		}
		if sum > most {
			best, most = row+1, sum
		}
	}
	return best
}
