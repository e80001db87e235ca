package model

import (
	"slices"

	"github.com/piaget/piaget/experience"
)

// A Numbering numbers lists of values from 0, in order of appearance. The zero value is empty.
type Numbering struct {
	items   [][]experience.Value
	numbers map[string]int
	key     []byte
}

func (n *Numbering) number(values []experience.Value) int {
	n.key = n.key[:0]
	for _, v := range values {
		n.key = append(n.key, byte(v), byte(v>>8))
	}
	number, ok := n.numbers[string(n.key)]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		number = len(n.items)
		n.numbers[string(n.key)], n.items = number, append(n.items, slices.Clone(values))
	}
	return number
}

// Add numbers some values, and reports whether they are new.
func (n *Numbering) Add(values []experience.Value) bool {
	known := len(n.items)
	return n.number(values) == known
}
