package measure

// Decision stumps and probability trees: the search for the test that best foretells an event, such as a pump's switching on.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// An event is something that happens at some rows and not at others.
type event func(row int) bool

func (e event) count(rows []int32) (n int) {
	for _, row := range rows {
		if e(int(row)) {
			n++
		}
	}
	return n
}

// A candidate is a test, turned so that the event is likelier where it is passed, with the bits that it saves.
type candidate struct {
	feature.Test
	saved float64
}

// bestTest returns the test that saves most bits on an event, and whether it saves any.
func (st *study) bestTest(rows []int32, e event, features []feature.Feature) (feature.Test, bool) {
	ranked := st.rank(rows, e, features)
	if len(ranked) == 0 {
		return feature.Test{}, false
	}
	return ranked[0].Test, true
}

// rank returns the few best tests that save bits, the best first.
func (st *study) rank(rows []int32, e event, features []feature.Feature) []candidate {
	var ranked []candidate
	naming := mdl.Choice(len(features)) + mdl.Choice(len(rows))
	for _, g := range st.screen(rows, e, features) {
		if c, ok := st.cut(rows, e, g); ok && c.saved > naming {
			ranked = append(ranked, c)
		}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.saved, a.saved) })
	return ranked
}

func (st *study) symbolic(g feature.Feature) bool {
	return g.Kind == feature.Schedule || (g.Kind == feature.Value || g.Kind == feature.Expected) && !st.Columns[g.Column].Amount()
}

// cut returns the best test of one feature.
func (st *study) cut(rows []int32, e event, g feature.Feature) (candidate, bool) {
	task := schema.CutTask{Target: schema.Variable{Size: 2}, Features: []schema.Measure{{Symbols: st.symbolic(g)}}}
	values, events := st.Read(g, rows, nil), 0
	for i, x := range values {
		result := schema.Value(1)
		if e(int(rows[i])) {
			result = 2
		}
		task.Target.Rows = append(task.Target.Rows, result)
		if known(x) {
			task.Rows, events = append(task.Rows, int32(i)), events+int(result-1)
		}
	}
	task.Features[0].Rows = values
	cut, ok := bestCut(task)
	if !ok {
		return candidate{}, false
	}
	c, n := candidate{Test: testOf(g, cut)}, len(task.Rows)
	tally := func(t feature.Test) (hits, passed int) {
		for _, i := range task.Rows {
			if t.Passes(values[i]) {
				passed, hits = passed+1, hits+int(task.Target.Rows[i]-1)
			}
		}
		return hits, passed
	}
	hits, passed := tally(c.Test)
	if hits*n < events*passed {
		c.Test = c.Not()
		hits = events - hits
		passed = n - passed
	}
	c.Test = st.plainly(c.Test)
	// A threshold may lie among the values that are rounded to one reading, which then goes either way.
	// And people write strict comparisons.
	if c.Op == feature.AtMost && c.Threshold > cut.Below {
		c.Op = feature.Below
	}
	for _, reading := range []float64{cut.Below, cut.Above} {
		strict := feature.Test{Feature: g, Op: map[bool]feature.Op{false: feature.Below, true: feature.Above}[c.Rising()], Threshold: reading}
		if !g.Measured(st.Columns) {
			break
		}
		sureHits, sure := tally(strict)
		allHits, all := tally(st.inclusive(strict))
		on, onHits := all-sure, allHits-sureHits
		if mixed := onHits > 0 && onHits < on; (mixed || reading == c.Threshold && on < 4) && on <= 8*events && saving(allHits, sure+onHits, events, n) >= saving(hits, passed, events, n) {
			c.Test = strict
			hits = allHits
			passed = sure + onHits
		}
	}
	// Rows at which the feature is unknown are credited as the others, lest a shorter lag win by them alone.
	c.saved = saving(hits, passed, events, n)
	if 10*n >= 9*len(rows) {
		c.saved *= eventBits(e.count(rows), len(rows)) / eventBits(events, n)
	}
	c.saved -= complexityOf(c.Test)
	return c, true
}

// choices returns the values of a symbolic feature.
func (st *study) choices(g feature.Feature) []float64 {
	if g.Kind == feature.Schedule {
		return []float64{0, 1}
	}
	return st.Columns[g.Column].Values
}

// plainly names the value that a column of two has, and not the one that it lacks.
func (st *study) plainly(t feature.Test) feature.Test {
	values := st.choices(t.Feature)
	if t.Op == feature.IsNot && len(values) == 2 {
		t.Op, t.Threshold = feature.Is, values[1-slices.Index(values, t.Threshold)]
	}
	return t
}

// complexityOf is a few bits that settle ties in favour of the plainest account.
func complexityOf(t feature.Test) float64 {
	cost := 1 + t.Bits()
	if !t.Timer() {
		cost = 3*mdl.Choice(t.Lag+1) + t.Bits()
	}
	if digits, _ := numeric.Decimal(t.Threshold); t.Compares() {
		cost += 1 + float64(len(digits))
	}
	return cost
}

func eventBits(events, rows int) float64 { return mdl.Entropy(events, rows-events) }

// saving is the bits saved on so many events among n rows by a test that some of both pass.
func saving(hits, passed, events, n int) float64 {
	return eventBits(events, n) - eventBits(hits, passed) - eventBits(events-hits, n-passed)
}

// Odds say at how many of some rows an event happened.
type Odds struct {
	Events int `json:"events"`
	Rows   int `json:"rows"`
}

// oddsTree divides rows for as long as that says more about an event.
func (st *study) oddsTree(rows []int32, e event, features []feature.Feature, depth int) *Tree[Odds] {
	if events := e.count(rows); depth > 0 && st.ctx.Err() == nil && events > 0 && events < len(rows) {
		if test, ok := st.bestTest(rows, e, features); ok {
			return &Tree[Odds]{
				Test: &test,
				Yes:  st.oddsTree(st.Passing(rows, test), e, features, depth-1),
				No:   st.oddsTree(st.Passing(rows, test.Not()), e, features, depth-1),
			}
		}
	}
	return &Tree[Odds]{Leaf: &Odds{e.count(rows), len(rows)}}
}

// testOf returns the test that the upper side of a cut passes, or its symbol.
func testOf(g feature.Feature, cut schema.Cut) feature.Test {
	if cut.Symbol {
		return feature.Test{Feature: g, Op: feature.Is, Threshold: cut.Threshold}
	}
	return above(g, cut.Below, cut.Above)
}

// above returns a test that high passes and low does not. Its threshold is as round as that allows,
// so the number that is printed is the very one that the model goes by.
func above(g feature.Feature, low, high float64) feature.Test {
	threshold := numeric.Roundest(low, high)
	if g.CountsRows() {
		threshold = numeric.Roundest(math.Floor(low)+1, high)
	}
	if threshold == high || g.Timer() && threshold > low {
		return feature.Test{Feature: g, Op: feature.AtLeast, Threshold: threshold}
	}
	return feature.Test{Feature: g, Op: feature.Above, Threshold: threshold}
}
