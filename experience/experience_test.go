package experience

import (
	"fmt"
	"slices"
	"testing"
)

func TestVocabularyStopsAtItsLimit(t *testing.T) {
	var v Vocabulary
	for i := range MaxValues {
		if got := v.Add(fmt.Sprint(i)); int(got) != i+1 || v.Symbol(got) != fmt.Sprint(i) {
			t.Fatalf("symbol %d became %d", i, got)
		}
	}
	if v.Add("more") != Unseen || v.Add("7") != 8 || v.Add("") != Missing || v.Len() != MaxValues {
		t.Error("a full vocabulary changed")
	}
}

func TestMemoryGroupsEpisodesAndKnowsItsGaps(t *testing.T) {
	m := NewMemory(&Table{Columns: make([][]Value, 1)})
	number := 0
	add := func(episodes string) {
		for _, episode := range episodes {
			number++
			m.Add(Step{Episode: string(episode)}, number, []Value{Value(number)}, nil)
		}
	}
	check := func(table *Table, values []Value, runs ...Run) {
		t.Helper()
		if !slices.Equal(table.Columns[0], values) || !slices.Equal(table.Runs, runs) {
			t.Errorf("got %v in %v, want %v in %v", table.Columns[0], table.Runs, values, runs)
		}
	}
	add("abab")
	m.End("a", false)
	add("ab")
	first := m.Recall()
	check(first, []Value{1, 3, 2, 4, 6, 5}, Run{0, 2, true}, Run{2, 5, true}, Run{5, 6, true})

	m.Keep(first.Only([]int32{1, 2, 5}))
	add("ba")
	check(m.Recall(), []Value{3, 2, 7, 5, 8}, Run{0, 1, false}, Run{1, 2, true}, Run{2, 3, false}, Run{3, 5, true})
	check(first, []Value{1, 3, 2, 4, 6, 5}, Run{0, 2, true}, Run{2, 5, true}, Run{5, 6, true})
	if got := first.RunOf(4); got != 1 {
		t.Errorf("row 4 is in run %d", got)
	}
}

func TestLayoutValidate(t *testing.T) {
	for _, bad := range []Layout{{Inputs: []string{"a"}}, {Outputs: []string{""}}, {Inputs: []string{"a"}, Outputs: []string{"a"}}} {
		if bad.Validate() == nil {
			t.Errorf("%v passed", bad)
		}
	}
	if err := (Layout{Outputs: []string{"a"}}).Validate(); err != nil {
		t.Error(err)
	}
}
