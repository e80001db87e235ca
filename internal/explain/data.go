package explain

import (
	"reflect"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/payload"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

func (w Wording) dataWords() payload.Words {
	return payload.Words{Rules: w.Data, Names: w.Layout.Columns()}
}

// guard returns the one behind a feature that is a derived input, or nil.
func (w Wording) guard(f int) *feature.Guard {
	if i := f - w.Theory.Logged() - w.Laws.DerivedInputs(); i >= 0 && f < w.Theory.Inputs {
		return &w.Data.Guards[i]
	}
	return nil
}

// guarded words a condition on a guard.
func (w Wording) guarded(g *feature.Guard, values []experience.Value) rule.Condition {
	passed, failed := slices.Contains(values, hidden.Passed), slices.Contains(values, hidden.Failed)
	c := rule.Condition{Column: w.Layout.Columns()[g.Column], Source: rule.Data, Values: []string{}, Derived: true}
	c.Reads = w.dataWords().Guard(g, passed)
	switch {
	case passed && failed:
		c.Reads = "it is known whether " + c.Reads
	case !passed && !failed:
		c.Reads = "it is unknown whether " + w.dataWords().Guard(g, true)
	}
	return c
}

// idle reports whether a condition on a guard adds nothing to its context: it says only that the guard could be told,
// or that a value is not one that is not held anyway.
func (w Wording) idle(c schema.Condition, context schema.Context) bool {
	g := w.guard(c.Feature)
	if g == nil || !slices.Contains(c.Values, hidden.Failed) {
		return false
	}
	return slices.Contains(c.Values, hidden.Passed) || g.Op != feature.Held && slices.ContainsFunc(context, func(other schema.Condition) bool {
		held := w.guard(other.Feature)
		return held != nil && held.Op == feature.Held && reflect.DeepEqual(held.Datum.Terms, g.Datum.Terms) && !slices.Contains(other.Values, hidden.Passed)
	})
}

// datum words what a symbol of a feature stands for, or returns "" if that is just a value.
func (w Wording) datum(target int, v experience.Value) string {
	if kind, _ := w.Theory.Split(target); kind == hidden.Hidden || w.Data.Of(w.Column(target)) == nil {
		return ""
	}
	switch source := w.Data.Of(w.Column(target)).Source(v); {
	case source == nil:
		return "some other value"
	case source.Terms == nil:
		return ""
	default:
		return w.dataWords().Datum(source)
	}
}

// Registers describes the values that are held.
func (w Wording) Registers() (registers []rule.Register) {
	words := w.dataWords()
	for _, t := range w.Data.Held() {
		if !payload.Previous(t.Register) {
			registers = lists.Including(registers, rule.Register{Name: words.Term(*t), Column: words.Names[t.Column], Meaning: words.Meaning(*t)})
		}
	}
	return registers
}

// Ids returns the columns of data that nothing foretells, and that bear on nothing.
func (w Wording) Ids() (names []string) {
	for c, name := range w.Layout.Columns() {
		if w.Data.Idle(c) {
			names = append(names, name)
		}
	}
	return names
}
