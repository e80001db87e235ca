package schema

// Top-down induction of a multiway decision tree, with MDL as the splitting and stopping rule (Quinlan and
// Rivest, 1989). Its steps are the three methods of section 5 of the CALM paper: differentiate, adjust and
// integrate. The paper applies them one step at a time. We apply them to all the steps in memory, so that an
// early choice made on little evidence is not kept for ever.

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
)

// A Variable is a column of values from 0 to Size.
type Variable struct {
	Rows []Value
	Size int
}

// A Task is a variable to be predicted, and the features to predict it from.
type Task struct {
	Target Variable
	// Earlier is the target's value one step before, if it can be expected to stay unchanged.
	Earlier []Value
	// Scale, if not nil, lets a decider expect a change from the earlier value.
	Scale Scale
	// Rows are the rows to learn from. Those whose target is missing are passed over.
	Rows []int32
	// Weights, if not nil, say for each row how many equal rows it stands for.
	Weights []int32

	Features []Variable
	// Actions and Context are the features that may be read. A tie goes to the one listed first.
	Actions, Context []int
	// InOrder takes the first feature listed that saves bits, and not the one that saves most.
	InOrder bool
	// Choices is the number of features that one is priced as being picked from. It lets a search
	// among a few likely features give the same bits as one among all.
	Choices int

	NoiseModel mdl.NoiseModel
	// Exact says that the features settle the target, so that every exception calls for a distinction
	// whether or not that saves bits. The noise model must have no noise.
	Exact bool
}

func (t *Task) weight(row int32) int {
	if t.Weights == nil {
		return 1
	}
	return int(t.Weights[row])
}

// Grow returns the tree with the fewest bits that it can find for a task.
func Grow(task Task) *Schema {
	g := &grower{Task: task, code: mdl.NewCode(task.Target.Size, task.NoiseModel)}
	g.rater = g.code
	if task.Exact {
		const prohibitive = 1e6
		g.code = mdl.NewCode(task.Target.Size, mdl.NoiseModel{Chance: prohibitive})
	}
	g.counter = counter{task: &g.Task, code: g.code}
	g.naming = 1 + mdl.Choice(task.Choices)
	rows := slices.DeleteFunc(slices.Clone(task.Rows), func(row int32) bool {
		return task.Target.Rows[row] == experience.Missing
	})
	g.countChanges(rows)
	return g.grow(rows, slices.Concat(task.Actions, task.Context), true)
}

type grower struct {
	Task
	code    *mdl.Code
	rater   *mdl.Code // for the branches of a single differentiation, which may yet be divided further
	counter counter
	amounts []int   // by value of the target's changes
	naming  float64 // the cost of a differentiation, without its branches
}

// grow returns the best schema for some rows, reading only the features that are still undefined.
func (g *grower) grow(rows []int32, undefined []int, root bool) *Schema {
	g.counter.load(rows)
	total := g.counter.total()
	best := g.adjust(total, rows)
	if best.Exceptions() == 0 || best.bits < g.naming+2*(1+g.code.Name) {
		return best
	}
	ranked := g.rank(rows, g.shortlist(rows, undefined))
	if g.InOrder {
		ranked = slices.DeleteFunc(ranked, func(r rating) bool { return r.bits >= best.bits })
		slices.SortFunc(ranked, func(a, b rating) int { return slices.Index(undefined, a.feature) - slices.Index(undefined, b.feature) })
	}
	var tries []int
	if len(ranked) > 0 && ranked[0].bits < best.bits {
		tries = []int{ranked[0].feature}
	} else if best.Chance {
		tries = g.lookAhead(rows, ranked)
	}
	// Rules that begin with the action read best, and often turn out the shortest.
	action := slices.IndexFunc(ranked, func(r rating) bool { return slices.Contains(g.Actions, r.feature) })
	if root && action >= 0 && (len(tries) > 0 || len(undefined) <= shortlisted) {
		tries = slices.Insert(tries, 0, ranked[action].feature)
	}
	for i, feature := range slices.Compact(tries) {
		s := g.differentiate(rows, feature, undefined)
		if s != nil && s.bits < best.bits && (i == 0 || best.IsDecider() || s.bits+mdl.ActionFirst < best.bits) {
			best = s
		}
	}
	return best
}

// adjust returns the decider for some rows. It is sure of a result where the exceptions can be
// put down to noise, and otherwise gives up its expectation for #.
func (g *grower) adjust(t tally, rows []int32) *Schema {
	cost, sure := t.cost(g.code)
	s := &Schema{bits: cost, Expectation: Expectation{Chance: !sure, Counts: slices.Clone(t.counts), Support: t.n}}
	if byChange, _ := t.changes.cost(g.code); byChange == cost {
		s.Expectation = g.expectChanges(t.changes, rows)
		s.Chance = !sure
	} else if sure && t.unchanged > t.commonest {
		s.Unchanged = t.unchanged
		for _, row := range rows {
			if v := g.Target.Rows[row]; v == g.Earlier[row] {
				at, _ := t.count(v)
				s.Counts[at].N -= g.weight(row)
			}
		}
		s.Counts = slices.DeleteFunc(s.Counts, func(c Count) bool { return c.N == 0 })
	}
	slices.SortStableFunc(s.Counts, func(a, b Count) int { return b.N - a.N })
	return s
}

// A rating is the bits of a schema that is differentiated once, by a feature.
type rating struct {
	feature int
	bits    float64
}

// rank rates the features that vary over some rows, the one with most information gain first.
func (g *grower) rank(rows []int32, features []int) []rating {
	g.counter.load(rows)
	var ranked []rating
	for _, feature := range features {
		if cells := g.counter.by(g.Features[feature], rows); len(cells) > 1 {
			ranked = append(ranked, rating{feature, g.rate(cells)})
		}
	}
	slices.SortStableFunc(ranked, func(a, b rating) int { return cmp.Compare(a.bits, b.bits) })
	return ranked
}

func (g *grower) rate(cells []cell) float64 {
	if len(cells) > 2 {
		cells = cluster(cells, g.rater)
	}
	cost, sizes := g.naming, make([]int, len(cells))
	for i := range cells {
		leaf, _ := cells[i].cost(g.rater)
		cost += leaf
		sizes[i] = len(cells[i].values)
	}
	return cost + mdl.Partition(sizes)
}

// A part is a branch with its rows.
type part struct {
	Branch
	rows []int32
}

// differentiate divides some rows by a feature, and grows a schema for each of its values.
// It returns nil if they all integrate again.
func (g *grower) differentiate(rows []int32, feature int, undefined []int) *Schema {
	undefined = slices.DeleteFunc(slices.Clone(undefined), func(f int) bool { return f == feature })
	parts := divide(rows, g.Features[feature])
	for i := range parts {
		parts[i].Schema = g.grow(parts[i].rows, undefined, false)
	}
	parts = g.integrate(parts, undefined)
	if len(parts) == 1 {
		if parts[0].Schema.IsDecider() {
			return nil
		}
		return parts[0].Schema
	}
	return g.assemble(feature, parts)
}

// assemble returns the schema with the given branches.
func (g *grower) assemble(feature int, parts []part) *Schema {
	s := &Schema{Feature: feature, bits: g.naming}
	var sizes []int
	for _, p := range parts {
		slices.Sort(p.Values)
		s.Branches = append(s.Branches, p.Branch)
		s.bits += p.Schema.bits
		sizes = append(sizes, len(p.Values))
	}
	slices.SortFunc(s.Branches, func(a, b Branch) int { return cmp.Compare(a.Values[0], b.Values[0]) })
	s.bits += mdl.Partition(sizes)
	s.link()
	return s
}

// divide sorts rows by their value of a feature.
func divide(rows []int32, feature Variable) []part {
	next := make([]int32, feature.Size+1)
	for _, row := range rows {
		next[feature.Rows[row]]++
	}
	var parts []part
	sorted, from := make([]int32, len(rows)), int32(0)
	for v, n := range next {
		if n > 0 {
			parts = append(parts, part{Branch{Values: []Value{Value(v)}}, sorted[from : from+n : from+n]})
		}
		next[v] = from
		from += n
	}
	for _, row := range rows {
		v := feature.Rows[row]
		sorted[next[v]] = row
		next[v]++
	}
	return parts
}
