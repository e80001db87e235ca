// Package payload holds what a model knows of the data in messages: ids and numbers that training may never have shown.
//
// Such a column is kept as text. To a schema tree its symbols are the ways in which a value comes about, much as a
// measurement's are its bands: a literal such as nil, the copy of a feature, a sum, or none of these. Guards, which
// compare an input with a feature, are derived inputs. So trees and hidden elements learn when each applies, and
// the whole is a register automaton. [Propose] searches for the features.
package payload

import (
	"errors"
	"reflect"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
)

// Rules say how data is read as symbols. A nil pointer has no column and no guard.
type Rules struct {
	Columns []Column        `json:"columns"`
	Guards  []feature.Guard `json:"guards,omitempty"`
}

// A Column of data has the symbol [Other], and then one for each of its Sources.
type Column struct {
	Column  int             `json:"column"`
	Sources []feature.Datum `json:"sources,omitempty"`
}

// Other is the symbol of a value that no source gives.
const Other experience.Value = 1

func symbolOf(source int) experience.Value { return Other + 1 + experience.Value(source) }

// Source returns what a symbol stands for, or nil.
func (c *Column) Source(v experience.Value) *feature.Datum {
	if i := int(v) - int(symbolOf(0)); i >= 0 && i < len(c.Sources) {
		return &c.Sources[i]
	}
	return nil
}

// Literals returns the values that are symbols of their own.
func (c *Column) Literals() (literals []string) {
	for _, d := range c.Sources {
		if d.Terms == nil {
			literals = append(literals, d.Literal)
		}
	}
	return literals
}

// Of returns a column if it holds data, and otherwise nil.
func (r *Rules) Of(column int) *Column {
	if r == nil {
		return nil
	}
	for i := range r.Columns {
		if r.Columns[i].Column == column {
			return &r.Columns[i]
		}
	}
	return nil
}

// AllGuards returns the Guards of rules that may be nil.
func (r *Rules) AllGuards() []feature.Guard {
	if r == nil {
		return nil
	}
	return r.Guards
}

// features returns each datum that is no literal.
func (r *Rules) features() (features []*feature.Datum) {
	if r == nil {
		return nil
	}
	for _, c := range r.Columns {
		for i := range c.Sources {
			if c.Sources[i].Terms != nil {
				features = append(features, &c.Sources[i])
			}
		}
	}
	for i := range r.Guards {
		features = append(features, &r.Guards[i].Datum)
	}
	return features
}

// Relates reports whether any value is copied or compared.
func (r *Rules) Relates() bool { return len(r.features()) > 0 }

// Held returns the terms that are read from registers.
func (r *Rules) Held() (terms []*feature.Term) {
	for _, d := range r.features() {
		for i := range d.Terms {
			if d.Terms[i].Register != nil {
				terms = append(terms, &d.Terms[i])
			}
		}
	}
	return terms
}

// Operand reports whether a column's values are copied, added, compared or taken for keys.
func (r *Rules) Operand(column int) bool {
	reads := func(t feature.Term) bool {
		return t.Column == column || t.Register != nil && t.Register.Keyed && (t.Register.Key == column || t.Register.Under == column)
	}
	return slices.ContainsFunc(r.features(), func(d *feature.Datum) bool { return slices.ContainsFunc(d.Terms, reads) }) ||
		slices.ContainsFunc(r.AllGuards(), func(g feature.Guard) bool { return g.Column == column })
}

// Opaque reports whether a column holds data of which no value can be foreseen.
func (r *Rules) Opaque(column int) bool {
	c := r.Of(column)
	return c != nil && len(c.Sources) == 0
}

// Idle reports whether a column is opaque, and bears on nothing.
func (r *Rules) Idle(column int) bool { return r.Opaque(column) && !r.Operand(column) }

// WithGuards returns the rules with other guards, or nil if nothing is left of them.
func (r *Rules) WithGuards(guards []feature.Guard) *Rules {
	with := &Rules{Guards: guards}
	if r != nil {
		with.Columns = r.Columns
	}
	if len(with.Columns)+len(guards) == 0 {
		return nil
	}
	return with
}

// Extends reports whether each symbol of some earlier rules means the same in these, which at most add literals.
func (r *Rules) Extends(earlier *Rules) bool {
	if r == nil || earlier == nil {
		return (r == nil || len(r.Columns) == 0) && (earlier == nil || len(earlier.Columns) == 0)
	}
	return slices.EqualFunc(r.Columns, earlier.Columns, func(c, old Column) bool {
		n := len(old.Sources)
		return c.Column == old.Column && len(c.Sources) >= n && (n == 0 || reflect.DeepEqual(c.Sources[:n], old.Sources)) &&
			len(c.Sources)-len(c.Literals()) == n-len(old.Literals())
	})
}

// Validate checks decoded rules against the number of symbols of each column.
func (r *Rules) Validate(sizes []int) error {
	if r == nil {
		return nil
	}
	sound := true
	for _, c := range r.Columns {
		sound = sound && c.Column >= 0 && c.Column < len(sizes) && sizes[c.Column] == 1+len(c.Sources)
		for _, d := range c.Sources {
			sound = sound && d.Valid(len(sizes))
		}
	}
	for _, g := range r.Guards {
		sound = sound && g.Valid(len(sizes))
	}
	if !sound {
		return errors.New("the rules of its data are malformed")
	}
	return nil
}
