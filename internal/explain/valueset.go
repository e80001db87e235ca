package explain

import (
	"math/bits"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
)

// A valueSet holds some of an element's values, a bit for each.
type valueSet [hidden.MaxValues / 64]uint64

func setOf(values ...experience.Value) (s valueSet) {
	for _, v := range values {
		if v != experience.Missing && v <= hidden.MaxValues {
			s[(v-1)/64] |= 1 << ((v - 1) % 64)
		}
	}
	return s
}

func allValues(size int) (s valueSet) {
	for i := range s {
		s[i] = 1<<min(max(size-64*i, 0), 64) - 1
	}
	return s
}

func (s valueSet) and(t valueSet) valueSet { return s.without(s.without(t)) }

func (s valueSet) or(t valueSet) valueSet {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

func (s valueSet) without(t valueSet) valueSet {
	for i := range s {
		s[i] &^= t[i]
	}
	return s
}

func (s valueSet) size() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s valueSet) values() (values []experience.Value) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			values = append(values, experience.Value(64*i+bits.TrailingZeros64(word)+1))
		}
	}
	return values
}
