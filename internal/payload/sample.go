package payload

// The latest rows of a log, numbered so that thousands of features can be tried on them.

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

const (
	sampleRows = 1 << 13
	handful    = 8  // values that trees and hidden elements tell apart with ease
	few        = 32 // values that a set of actions or statuses may have
	fewest     = 4  // rows that show anything
)

// A value is some text's number, which is the same in every column. That of an empty cell is 0.
type value = int32

// A sample is the latest rows of a log.
type sample struct {
	inputs, rows int
	columns      []profile
	// By value: its text, and the whole number that it spells if it does.
	texts   []string
	numbers []int64
	whole   []bool
	// By row: the first of its run, and whether that is not the first of its episode.
	first  []int32
	joined []bool
}

// A profile is one column of a sample. One that is passed over has no cells.
type profile struct {
	cells []value
	// distinct has the values, the commonest first.
	distinct  []occurrences
	filled    int
	integers  bool // most of its values are
	parameter bool
}

type occurrences struct {
	value
	count, first, last int
}

func newSample(l Log, wanted func(column int) bool) *sample {
	from := max(l.Len()-sampleRows, 0)
	s := &sample{inputs: l.Inputs, rows: l.Len() - from, columns: make([]profile, len(l.Columns))}
	for _, run := range l.Runs {
		for row := max(run.From, from); row < run.To; row++ {
			s.first = append(s.first, int32(max(run.From-from, 0)))
			s.joined = append(s.joined, !run.Starts || run.From < from)
		}
	}
	values := map[string]value{}
	number := func(text string) value {
		v, ok := values[text]
		if !ok {
			v = value(len(values))
			values[text] = v
			n, whole := feature.Whole(text)
			s.texts = append(s.texts, text)
			s.numbers = append(s.numbers, n)
			s.whole = append(s.whole, whole)
		}
		return v
	}
	number("")
	for c := range s.columns {
		if wanted(c) {
			cells := make([]value, s.rows)
			for row := range cells {
				cells[row] = number(l.Cell(c, from+row))
			}
			s.columns[c] = s.newProfile(cells)
		}
	}
	s.findParameters()
	return s
}

func (s *sample) newProfile(cells []value) profile {
	p, places, integers := profile{cells: cells}, map[value]int{}, 0
	for row, v := range cells {
		if v == 0 {
			continue
		}
		at, ok := places[v]
		if !ok {
			at = len(p.distinct)
			places[v] = at
			p.distinct = append(p.distinct, occurrences{value: v, first: row})
			integers += numeric.Count(s.whole[v])
		}
		p.distinct[at].count++
		p.distinct[at].last = row
		p.filled++
	}
	p.integers = 2*integers > len(p.distinct) && integers > 1
	slices.SortStableFunc(p.distinct, func(a, b occurrences) int { return cmp.Compare(b.count, a.count) })
	return p
}

// novel reports whether new values keep coming and old ones go, as ids do.
func (p *profile) novel() bool {
	var late, unseen int
	for _, o := range p.distinct {
		late += numeric.Count(2*o.last >= len(p.cells))
		unseen += numeric.Count(2*o.first >= len(p.cells))
	}
	return len(p.distinct) > few && 2*unseen > few && 10*unseen >= 9*(late-handful)
}

// lasting returns the values that come again and again, and over most of the sample.
func (p *profile) lasting() (lasting []occurrences) {
	const most = 256
	for _, o := range p.distinct {
		if o.count >= fewest && 2*(o.last-o.first) > len(p.cells) && len(lasting) < most {
			lasting = append(lasting, o)
		}
	}
	return lasting
}

// common returns those of the lasting values that stand out from the others, as ok and nil do among ids.
func (p *profile) common() []occurrences {
	return slices.DeleteFunc(p.lasting(), func(o occurrences) bool {
		return 100*o.count < p.filled || o.count < 8*p.distinct[len(p.distinct)/2].count && 4*o.count < p.filled
	})
}

// findParameters marks the columns that have too many values to be only a choice among actions or statuses.
// Beside an action in words, three values are enough for an input, and for an output that shares them.
func (s *sample) findParameters() {
	const least = 3
	lead, passed := s.lead(), map[value]bool{}
	commanded := lead >= 0 && lead < s.inputs && !s.columns[lead].integers
	for c := range s.columns {
		p, shared := &s.columns[c], 0
		for _, o := range p.distinct {
			if commanded && c < s.inputs && c != lead {
				passed[o.value] = true
			}
			shared += numeric.Count(passed[o.value])
		}
		p.parameter = len(p.distinct) > few || len(p.distinct) > handful && s.inputs > 1 && c != lead || shared >= least
	}
}

func (s *sample) parameter(c int) bool { return s.columns[c].parameter }

// choice reports whether each of a column's values may mean something of its own.
func (s *sample) choice(c int) bool {
	n := len(s.columns[c].distinct)
	return n > 1 && (n <= handful || !s.parameter(c))
}

// recurs reports whether a column often has a value that another, or itself, had earlier in the run.
func (s *sample) recurs(earlier, later int) bool {
	a, b := s.columns[earlier].cells, s.columns[later].cells
	if a == nil || b == nil {
		return false
	}
	seen, n := make([]int32, len(s.texts)), 0 // by value: the row after its latest
	for _, o := range s.columns[later].common() {
		if !s.choice(later) {
			seen[o.value] = -1
		}
	}
	for row, v := range b {
		n += numeric.Count(v != 0 && seen[v] > s.first[row])
		if seen[a[row]] >= 0 {
			seen[a[row]] = int32(row + 1)
		}
	}
	return n >= fewest
}

// A partition sorts the rows into contexts.
type partition struct {
	of   []int32 // by row
	size int
}

func (s *sample) unpartitioned() partition { return partition{make([]int32, s.rows), 1} }

// split returns the partition by one more variable, and whether its contexts are still few enough to count in.
func (p partition) split(by func(row int) int32) (finer partition, ok bool) {
	const most = 128
	contexts := map[[2]int32]int32{}
	for row, context := range p.of {
		pair := [2]int32{context, by(row)}
		if _, ok := contexts[pair]; !ok {
			contexts[pair] = int32(len(contexts))
		}
		finer.of = append(finer.of, contexts[pair])
	}
	finer.size = len(contexts)
	return finer, finer.size <= most
}
