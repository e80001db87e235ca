package active

import (
	"slices"
	"testing"
)

func TestDroppedFlagIsSuspectedUntilTheOrderIsTested(t *testing.T) {
	const flipA, flipB, readA, readB, onlyA, onlyB, both = 0, 1, 2, 3, 1, 2, 3
	q, m := begin(4, true, 1), machine{actions: 4}
	for state := range int16(4) { // its bits are the flags
		m.grow(unknown)
		for action, c := range []struct{ output, next int16 }{{0, state ^ onlyA}, {0, state ^ onlyB}, {state & onlyA, state}, {state & onlyB, state}} {
			m.row(state)[action] = cell{q.events.number(Step{Action: action, Output: int(c.output)}), c.next}
		}
	}
	d := &q.planner.faults
	d.swaps = true
	renew := func() {
		h, _ := newPrior(m, &q.events)
		d.renew(m, h, true)
	}
	renew()
	for c := range m.cells {
		if swaps := d.swapsOf(c); len(swaps) > 0 {
			t.Fatalf("independent flags give cell %d the alternatives %v", c, swaps)
		}
	}

	m.row(onlyA)[flipB].next = onlyB
	for _, test := range []struct {
		actions []int
		left    float32
	}{
		{[]int{flipA, flipB, readA}, 0},
		{[]int{flipA, flipB, readB}, 1},
		{[]int{flipA, readA}, 1},
		{[]int{flipB, flipA, readA}, 1},
	} {
		renew()
		alternatives := d.alternatives[m.at(0, flipA)]
		i := slices.IndexFunc(alternatives, func(r alternative) bool { return r.via == flipB && r.own == onlyB && r.other == both })
		if i < 0 {
			t.Fatalf("the dropped flag is not among %v", alternatives)
		}
		var w walk
		for _, action := range test.actions {
			d.step(&w, action, false)
		}
		if alternatives[i].left != test.left {
			t.Errorf("%v leave %v of the fault, want %v", test.actions, alternatives[i].left, test.left)
		}
	}
}
