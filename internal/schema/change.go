package schema

// A column of whole numbers often moves by the same amount wherever it stands. Its results are
// therefore tallied twice, as values and as changes, and each decider takes the shorter account.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
)

// A Scale gives the whole number that each of a variable's values stands for, from value 1 on.
type Scale []int

// A Change says how often the result was the earlier number plus some amount.
type Change struct {
	By int `json:"by"`
	N  int `json:"n"`
}

func (s Scale) has(v Value) bool { return v != experience.Missing && int(v) <= len(s) }

// Between returns the change from one value to another, if both are numbers.
func (s Scale) Between(earlier, v Value) (by int, ok bool) {
	if !s.has(earlier) || !s.has(v) {
		return 0, false
	}
	return s[v-1] - s[earlier-1], true
}

// Ends reports whether a value is the least or the greatest.
func (s Scale) Ends(v Value) bool {
	return s.has(v) && (s[v-1] == slices.Min(s) || s[v-1] == slices.Max(s))
}

// Overshoots reports whether some change that has been met leads from a value to a number that has not.
func (e *Expectation) Overshoots(earlier Value) bool {
	return slices.ContainsFunc(e.Changes, func(c Change) bool { return c.By != 0 && e.scale.shift(earlier, c.By) == earlier })
}

// shift returns the value that lies some amount beyond another. Where there is none, it stays.
func (s Scale) shift(v Value, by int) Value {
	if s.has(v) {
		if i := slices.Index(s, s[v-1]+by); i >= 0 {
			return Value(i + 1)
		}
	}
	return v
}

// unknownChange is the change to or from a missing value.
const unknownChange Value = 1

// changes returns how a variable on the scale changed at some rows, as a variable of its own, with
// the amount that each of its values stands for.
func (s Scale) changes(earlier, results []Value, rows []int32) (Variable, []int) {
	changes := make([]Value, len(results))
	amounts := make([]int, unknownChange+1)
	values := map[int]Value{}
	for _, row := range rows {
		by, ok := s.Between(earlier[row], results[row])
		changes[row] = unknownChange
		if !ok {
			continue
		}
		if values[by] == 0 {
			if len(amounts) > 2*len(s)+1 { // more than evenly spaced numbers could have
				continue
			}
			values[by] = Value(len(amounts))
			amounts = append(amounts, by)
		}
		changes[row] = values[by]
	}
	return Variable{changes, len(amounts) - 1}, amounts
}

// countChanges has the grower count changes too, unless they are plainly more varied than the values.
func (g *grower) countChanges(rows []int32) {
	const leeway, few = 0.4, 64 // bits a row; rows
	if len(g.Scale) == 0 || g.Earlier == nil {
		return
	}
	task := Task{Weights: g.Weights}
	task.Target, g.amounts = g.Scale.changes(g.Earlier, g.Target.Rows, rows)
	changes := &counter{task: &task, code: mdl.NewCode(task.Target.Size, g.code.NoiseModel)}
	changes.load(rows)
	g.counter.load(rows)
	if byChange, byValue := changes.total(), g.counter.total(); byValue.n < few || byChange.entropy() < byValue.entropy()+leeway {
		g.counter.changes = changes
	}
}

func (t *tally) entropy() (sum float64) {
	for _, c := range t.counts {
		share := float64(c.N) / float64(t.n)
		sum -= share * math.Log2(share)
	}
	return sum
}

// A changeTally counts some rows' changes.
type changeTally struct {
	tally
	code    *mdl.Code
	unknown int
}

func (c *counter) asChanges(t tally) *changeTally {
	_, unknown := t.count(unknownChange)
	return &changeTally{t, c.code, unknown}
}

// cost returns the bits of the best decider that expects a change. Values prices the results.
func (t *changeTally) cost(values *mdl.Code) (float64, bool) {
	if t == nil || 2*t.unknown >= t.n {
		return math.Inf(1), false
	}
	code := *t.code
	code.Chance, code.Name = values.Chance, values.Name
	cost, sure := code.Leaf(t.n, t.kinds, t.commonest, 0, t.spread)
	return cost + mdl.ChangePrice + float64(t.unknown)*values.Name, sure
}

// expectChanges returns the decider that expects the changes of some rows.
func (g *grower) expectChanges(t *changeTally, rows []int32) Expectation {
	e := Expectation{Support: t.n, scale: g.Scale}
	for _, c := range t.counts {
		if c.Value != unknownChange {
			e.Changes = append(e.Changes, Change{g.amounts[c.Value], c.N})
		}
	}
	slices.SortFunc(e.Changes, func(a, b Change) int { return cmp.Or(b.N-a.N, a.By-b.By) })
	if t.unknown > 0 {
		rest := counter{task: &g.Task, code: g.code}
		rest.load(slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return g.counter.changes.task.Target.Rows[row] != unknownChange }))
		e.Counts = rest.total().counts
	}
	return e
}
