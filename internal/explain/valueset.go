package explain

import (
	"math/bits"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
)

// A valueSet holds some of an element's values, a bit for each. It never ends in a zero byte, so equal sets compare equal.
type valueSet string

const noValues valueSet = ""

func trimmed(set []byte) valueSet { return valueSet(strings.TrimRight(string(set), "\x00")) }

func setOf(values ...experience.Value) valueSet {
	var set []byte
	for _, v := range values {
		if v != experience.Missing {
			set = lists.Reach(set, int(v-1)/8)
			set[(v-1)/8] |= 1 << ((v - 1) % 8)
		}
	}
	return trimmed(set)
}

func allValues(size int) valueSet {
	return trimmed(append([]byte(strings.Repeat("\xff", size/8)), 1<<(size%8)-1))
}

func (s valueSet) and(t valueSet) valueSet { return s.without(s.without(t)) }

func (s valueSet) or(t valueSet) valueSet {
	if len(s) < len(t) {
		s, t = t, s
	}
	set := []byte(s)
	for i := range len(t) {
		set[i] |= t[i]
	}
	return valueSet(set)
}

func (s valueSet) without(t valueSet) valueSet {
	set := []byte(s)
	for i := range min(len(s), len(t)) {
		set[i] &^= t[i]
	}
	return trimmed(set)
}

func (s valueSet) size() (n int) {
	for i := range len(s) {
		n += bits.OnesCount8(s[i])
	}
	return n
}

func (s valueSet) values() (values []experience.Value) {
	for i := range len(s) {
		for left := s[i]; left != 0; left &= left - 1 {
			values = append(values, experience.Value(8*i+bits.TrailingZeros8(left)+1))
		}
	}
	return values
}
