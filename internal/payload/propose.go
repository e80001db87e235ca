package payload

// The proposer: which columns hold data, where their values come from, and which guards are worth a tree's reading.

import (
	"math"
	"reflect"
	"slices"
	"sync"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// A Brief is what a learner knows of a column.
type Brief struct {
	// Ids says that it can be nothing but data, and Numbers that it may yet turn out a measurement.
	Ids, Numbers bool
	// Symbols says that a new value is news, as a new template of a text log is, so that it is no data while it fits.
	Symbols bool
	// Controlled says that the laws predict it as a status.
	Controlled bool
}

// A search has what all its parts try, each worked out when first needed.
type search struct {
	*sample
	events     func() []event
	registers  func() []*register
	candidates func() []guard
	// contexts are those in which a source may be sure.
	contexts func() partition
}

// Propose returns the rules for a log, or nil if it holds no data. Literals keep the order that they had in earlier rules.
func Propose(l Log, briefs []Brief, earlier *Rules) *Rules {
	wanted := readable(l, briefs)
	if wanted == nil {
		return nil
	}
	s := &search{sample: newSample(l, func(c int) bool { return wanted[c] })}
	s.events = sync.OnceValue(s.findEvents)
	s.registers = sync.OnceValue(s.findRegisters)
	s.candidates = sync.OnceValue(s.findCandidates)
	s.contexts = sync.OnceValue(s.byChoices)

	covers := make([]*cover, len(s.columns))
	for c := s.inputs; c < len(covers); c++ {
		ids := s.holdsIds(l, c, briefs[c])
		if !ids && (briefs[c].Symbols || !s.parameter(c) || s.inputs == 0 || l.measured(c) && !s.restless(c)) {
			continue
		}
		cover := s.newCover(c)
		cover.findSources()
		if ids || cover.exact() {
			covers[c] = cover
		}
	}
	guards := s.allGuards(covers, briefs)
	s.share(covers, guards)

	r := &Rules{}
	for _, g := range guards {
		r.addGuards(g)
	}
	for _, cover := range covers {
		if cover != nil {
			r.Columns = append(r.Columns, cover.plain(earlier))
		}
	}
	for i, c := range r.Columns {
		// With no action to decide them, the commoner ids would only give hidden elements chance to explain.
		if s.inputs == 0 && len(covers[c.Column].sources) == 0 && !r.Operand(c.Column) {
			r.Columns[i].Sources = nil
		}
	}
	for c := range s.columns {
		if covers[c] == nil && (s.holdsIds(l, c, briefs[c]) || s.parameter(c) && !l.measured(c) && c < s.inputs && !briefs[c].Symbols && r.Operand(c)) {
			cover := s.newCover(c)
			cover.takeLiterals(s.columns[c].lasting())
			r.Columns = append(r.Columns, cover.plain(earlier))
		}
	}
	slices.SortFunc(r.Columns, func(a, b Column) int { return a.Column - b.Column })
	return r.WithGuards(r.Guards)
}

// readable marks the columns that the search reads, or returns nil if none of them could be data.
// A measurement is one only if it has whole numbers, and an input might be related to it.
func readable(l Log, briefs []Brief) []bool {
	const mostMeasurements = 12
	wanted, promising, measurements := make([]bool, len(briefs)), false, 0
	for c, brief := range briefs {
		if !l.measured(c) {
			n := l.Vocabularies[c].Len()
			wanted[c] = true
			promising = promising || brief.Ids || l.Texts != nil && l.Texts[c] != nil || n > few || n > 2 && l.Inputs > 1
		} else if measurements < mostMeasurements && !slices.ContainsFunc(l.Measures[c], func(x float64) bool { return x > math.Floor(x) }) {
			wanted[c] = true
			measurements++
			promising = promising || l.Inputs > 0
		}
	}
	if !promising {
		return nil
	}
	return wanted
}

// holdsIds reports whether a column is data, whatever is found of it. New numbers must repeat to be ids, which a
// noisy sensor's would not.
func (s *sample) holdsIds(l Log, c int, brief Brief) bool {
	p := &s.columns[c]
	return brief.Ids || !brief.Symbols && !l.measured(c) && p.novel() && (!brief.Numbers || 2*len(p.distinct) < p.filled)
}

// restless reports whether a column changes at most rows, unlike a reading that follows a set point.
func (s *sample) restless(c int) bool {
	return 2*len(slices.Compact(slices.Clone(s.columns[c].cells))) > s.columns[c].filled
}

func (s *sample) byChoices() partition {
	contexts := s.unpartitioned()
	for c, p := range s.columns {
		if !s.choice(c) && c != s.lead() {
			continue
		}
		if finer, ok := contexts.split(func(row int) int32 { return p.cells[row] }); ok && 8*fewest*finer.size <= max(s.rows, 256) {
			contexts = finer
		}
	}
	return contexts
}

// allGuards returns those that decide any output.
func (s *search) allGuards(covers []*cover, briefs []Brief) (guards []guard) {
	const mostOutputs, mostGuards = 8, 8
	searched := 0
	for c := s.inputs; c < len(covers) && searched < mostOutputs && len(s.candidates()) > 0; c++ {
		p, symbols := &s.columns[c], make([]int32, s.rows)
		switch {
		case covers[c] != nil:
			for row, v := range p.cells {
				symbols[row] = min(covers[c].symbols[row]+int32(numeric.Count(v != 0)), mostSymbols-1)
			}
		case len(p.distinct) > 1 && len(p.distinct) <= 2*few && !briefs[c].Controlled:
			for row, v := range p.cells {
				symbols[row] = int32(min(1+slices.IndexFunc(p.distinct, func(o occurrences) bool { return o.value == v }), mostSymbols-1))
			}
		default:
			continue
		}
		searched++
		guards = append(guards, s.findGuards(symbols)...)
	}
	return guards[:min(len(guards), mostGuards)]
}

// share lets a source read a guard's register where that serves it as well, so that a value is held only once.
func (s *search) share(covers []*cover, guards []guard) {
	for i, g := range guards {
		shared := g.register()
		for _, c := range covers {
			for k := 0; c != nil && shared != nil && k < len(c.sources); k++ {
				d := &c.sources[k]
				own := d.register()
				if own == nil || !own.sameKeys(shared) {
					continue
				}
				other := d.with(own, shared)
				if slices.ContainsFunc(s.events()[0].rows, func(row int32) bool { return c.hit(d, row) && !c.hit(&other, row) }) {
					continue
				}
				*d = other
				if g.op == feature.Held && len(d.terms) == 1 {
					guards[i] = presence(shared, d.terms[0].column)
				}
			}
		}
	}
}

// addGuards adds a guard, and the test of whether its register holds anything, unless the rules have them.
func (r *Rules) addGuards(g guard) {
	both := []guard{g}
	if register := g.register(); register != nil {
		both = append(both, presence(register, g.terms[0].column))
	}
	for _, g := range both {
		plain := feature.Guard{Column: g.column, Op: g.op, Datum: g.feature()}
		if Place(r.Guards, plain) < 0 {
			r.Guards = append(r.Guards, plain)
		}
	}
}

// Place returns that of a guard among some, or -1.
func Place(guards []feature.Guard, g feature.Guard) int {
	return slices.IndexFunc(guards, func(other feature.Guard) bool { return reflect.DeepEqual(other, g) })
}

// plain returns the cover as a column. If its features are those of some earlier rules, it only adds literals to them.
func (c *cover) plain(earlier *Rules) Column {
	const mostSources = 512
	column := Column{Column: c.column}
	for _, d := range c.sources {
		column.Sources = append(column.Sources, d.feature())
	}
	if old := earlier.Of(c.column); old != nil && len(old.Sources) < mostSources {
		features := slices.DeleteFunc(slices.Clone(old.Sources), func(d feature.Datum) bool { return d.Terms == nil })
		if slices.EqualFunc(features, column.Sources, func(a, b feature.Datum) bool { return reflect.DeepEqual(a, b) }) {
			column.Sources = slices.Clone(old.Sources)
		}
	}
	known := column.Literals()
	for _, v := range c.literals {
		if !slices.Contains(known, c.texts[v]) {
			column.Sources = append(column.Sources, feature.Datum{Literal: c.texts[v]})
		}
	}
	return column
}
