package hidden

import "github.com/piaget/piaget/internal/mdl"

// A contingency table counts results in all, and in each group of rows.
type contingency struct {
	all    []int
	groups [][]int
}

func countBy(groups, rows []int32, kinds int, result func(row int32) int) contingency {
	t := contingency{all: make([]int, kinds)}
	for _, row := range rows {
		for len(t.groups) <= int(groups[row]) {
			t.groups = append(t.groups, make([]int, kinds))
		}
		kind := result(row)
		t.groups[groups[row]][kind]++
		t.all[kind]++
	}
	return t
}

// bits returns the length of the results, with odds for each group.
func (t contingency) bits() (bits float64) {
	for _, counts := range t.groups {
		bits += mdl.Multinomial(counts)
	}
	return bits
}

// saved returns the bits that odds for each group save.
func (t contingency) saved() float64 { return mdl.Multinomial(t.all) - t.bits() }
