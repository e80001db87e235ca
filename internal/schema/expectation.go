package schema

import (
	"errors"
	"iter"
	"math"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
)

// An Expectation is what a decider anticipates, with the results that it has met: its episodic
// memory in general form.
type Expectation struct {
	// Chance is the paper's #: no single result is expected.
	Chance bool `json:"chance,omitempty"`
	// Unchanged counts the results that kept their earlier value, where that is what is expected.
	Unchanged int `json:"unchanged,omitempty"`
	// Changes holds the results by how far they moved from the earlier value, the commonest first,
	// where that is what is expected.
	Changes []Change `json:"changes,omitempty"`
	// Counts holds all other results, the commonest first.
	Counts []Count `json:"counts,omitempty"`
	// Support is the number of results in all.
	Support int `json:"support,omitempty"`

	scale Scale
}

// A Count says how often a value came up.
type Count struct {
	Value Value `json:"value"`
	N     int   `json:"n"`
}

// Expected returns the likeliest result, given the variable's earlier value.
func (e *Expectation) Expected(earlier Value) Value {
	if len(e.Changes) > 0 {
		return e.scale.shift(earlier, e.Changes[0].By)
	}
	if e.Unchanged > 0 || len(e.Counts) == 0 {
		return earlier
	}
	return e.Counts[0].Value
}

// Relative reports whether the expectation goes by the variable's earlier value.
func (e *Expectation) Relative() bool { return e.Unchanged > 0 || len(e.Changes) > 0 }

// Results yields the results met, given the variable's earlier value, with how often each was.
// A value may come more than once.
func (e *Expectation) Results(earlier Value) iter.Seq2[Value, int] {
	return func(yield func(Value, int) bool) {
		if e.Unchanged > 0 && !yield(earlier, e.Unchanged) {
			return
		}
		for _, c := range e.Changes {
			if !yield(e.scale.shift(earlier, c.By), c.N) {
				return
			}
		}
		for _, c := range e.Counts {
			if !yield(c.Value, c.N) {
				return
			}
		}
	}
}

// Exceptions returns the number of results that were not the likeliest.
func (e *Expectation) Exceptions() int {
	if len(e.Changes) > 0 {
		return e.Support - e.Changes[0].N
	}
	if e.Unchanged > 0 || len(e.Counts) == 0 {
		return e.Support - e.Unchanged
	}
	return e.Support - e.Counts[0].N
}

// Agrees reports whether two expectations are sure of the same result.
func (e *Expectation) Agrees(other *Expectation) bool {
	return !e.Chance && !other.Chance && e.Expected(experience.Missing) == other.Expected(experience.Missing) && e.By() == other.By()
}

// By returns the likeliest change, or 0 if none is expected.
func (e *Expectation) By() int {
	if len(e.Changes) == 0 {
		return 0
	}
	return e.Changes[0].By
}

// A Kind of result is a value or, where that is Missing, a change by some amount.
type Kind struct {
	Value Value
	By    int
}

// Kinds yields the results met, as the decider tells them apart, with how often each was.
func (e *Expectation) Kinds(yield func(Kind, int) bool) {
	for _, c := range e.Changes {
		if !yield(Kind{By: c.By}, c.N) {
			return
		}
	}
	for _, c := range e.Counts {
		if !yield(Kind{Value: c.Value}, c.N) {
			return
		}
	}
	if e.Unchanged > 0 {
		yield(Kind{}, e.Unchanged)
	}
}

// Seen returns how often the result was v, given the variable's earlier value.
func (e *Expectation) Seen(v, earlier Value) int {
	n := 0
	if v == earlier {
		n = e.Unchanged
	}
	for _, c := range e.Changes {
		if e.scale.shift(earlier, c.By) == v {
			n += c.N
		}
	}
	for _, c := range e.Counts {
		if c.Value == v {
			return n + c.N
		}
	}
	return n
}

func (e *Expectation) link(size int, scale Scale) error {
	total := e.Unchanged
	for _, c := range e.Changes {
		if len(scale) == 0 || c.N <= 0 {
			return errors.New("a schema expects a change that cannot be")
		}
		total += c.N
		e.scale = scale
	}
	for _, c := range e.Counts {
		if c.Value == experience.Missing || int(c.Value) > size || c.N <= 0 {
			return errors.New("a schema expects a value that does not exist")
		}
		total += c.N
	}
	if e.Unchanged < 0 || total != e.Support {
		return errors.New("a schema's counts do not add up")
	}
	return nil
}

// surprisal is the cost of one more result.
func (e *Expectation) surprisal(v, earlier Value, code *mdl.Code) float64 {
	switch {
	case e.Chance:
		return -math.Log2((float64(e.Seen(v, earlier)) + 0.1) / float64(e.Support))
	case v == e.Expected(earlier):
		return code.Hit
	}
	return code.Miss
}
