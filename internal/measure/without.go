package measure

import "slices"

// Without returns the laws but for the invariants that go by some columns, or by a mode that one of them shows.
// It will not do to pass over just the relations that do: a running mean of the others' errors would be biased.
func (l *Laws) Without(columns []int) *Laws {
	lacking := func(c int) bool {
		mode := l.Mode(c)
		return slices.Contains(columns, c) || mode != nil && slices.Contains(columns, mode.Measurement)
	}
	without := *l
	without.Invariants = slices.DeleteFunc(slices.Clone(l.Invariants), func(law Law) bool {
		return slices.ContainsFunc(columnsOf(law.features()), lacking)
	})
	return &without
}
