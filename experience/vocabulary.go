package experience

import (
	"math"
	"slices"
	"strings"
)

// A Value is a symbol's number in its column's [Vocabulary], counted from 1.
type Value = uint16

const (
	// Missing stands for an empty cell, and for the step before an episode's first.
	Missing Value = 0
	// Unseen stands for a symbol that a vocabulary lacks.
	Unseen Value = math.MaxUint16

	// MaxValues is the most distinct symbols that one column may hold.
	MaxValues = 4000
)

// A Vocabulary numbers the symbols of one column in order of appearance. The zero value is empty.
type Vocabulary struct {
	symbols []string
	values  map[string]Value
}

// Add returns the value of a symbol, and numbers it if it is new. It returns [Unseen] when a new
// symbol would exceed [MaxValues].
func (v *Vocabulary) Add(symbol string) Value {
	value := v.Value(symbol)
	if value != Unseen || len(v.symbols) == MaxValues {
		return value
	}
	if v.values == nil {
		v.values = map[string]Value{}
	}
	symbol = strings.Clone(symbol) // it may be cut from a long line
	v.symbols = append(v.symbols, symbol)
	v.values[symbol] = Value(len(v.symbols))
	return Value(len(v.symbols))
}

// Value returns the value of a symbol: [Missing] for "", and [Unseen] for one never added.
func (v *Vocabulary) Value(symbol string) Value {
	if symbol == "" {
		return Missing
	}
	if value, ok := v.values[symbol]; ok {
		return value
	}
	return Unseen
}

// Symbol is the inverse of Value. It returns "" for [Missing] and [Unseen].
func (v *Vocabulary) Symbol(value Value) string {
	if value == Missing || int(value) > len(v.symbols) {
		return ""
	}
	return v.symbols[value-1]
}

// Len returns the number of symbols.
func (v *Vocabulary) Len() int { return len(v.symbols) }

// Symbols returns the symbols in the order of their values.
func (v *Vocabulary) Symbols() []string { return slices.Clone(v.symbols) }

// NewVocabulary numbers the given symbols in order.
func NewVocabulary(symbols []string) *Vocabulary {
	v := &Vocabulary{}
	for _, symbol := range symbols {
		v.Add(symbol)
	}
	return v
}
