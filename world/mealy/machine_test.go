package mealy

import (
	"io"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/piaget/piaget/world"
)

// machines draws machines of up to four states, often partial and with unreachable states.
func machines(actions, outputs *rapid.Generator[string]) *rapid.Generator[Machine] {
	return rapid.Custom(func(t *rapid.T) Machine {
		n := rapid.IntRange(1, 4).Draw(t, "states")
		index := rapid.IntRange(0, n-1)
		m := Machine{Start: index.Draw(t, "start")}
		for range n {
			state := State{}
			for range rapid.IntRange(0, 6).Draw(t, "transitions") {
				state[actions.Draw(t, "action")] = Transition{outputs.Draw(t, "output"), index.Draw(t, "next")}
			}
			m.States = append(m.States, state)
		}
		return m
	})
}

var smallMachines = machines(rapid.SampledFrom([]string{"a", "b"}), rapid.SampledFrom([]string{"", "", "1"}))

// answers returns the outputs, up to the first action that has no transition.
func answers(m Machine, actions []string) (outputs []string) {
	state := m.Start
	for _, action := range actions {
		t, ok := m.States[state][action]
		if !ok {
			break
		}
		outputs, state = append(outputs, t.Output), t.Next
	}
	return outputs
}

// naiveDistinguish tries every sequence in order. Two small machines differ within 8 actions or never.
func naiveDistinguish(a, b Machine) []string {
	for queue := [][]string{nil}; len(queue[0]) <= 8; queue = queue[1:] {
		if !slices.Equal(answers(a, queue[0]), answers(b, queue[0])) {
			return queue[0]
		}
		queue = append(queue, slices.Concat(queue[0], []string{"a"}), slices.Concat(queue[0], []string{"b"}))
	}
	return nil
}

func TestDistinguishAgreesWithTryingEverything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := smallMachines.Draw(t, "a")
		// A near copy makes for longer sequences than an unrelated machine does.
		nearCopy := Machine{a.Start, slices.Clone(a.States)}
		nearCopy.States[len(a.States)-1] = State{"a": {"", 0}, "b": {"1", 0}}
		for _, b := range []Machine{a, nearCopy, smallMachines.Draw(t, "b")} {
			if got, want := Distinguish(a, b), naiveDistinguish(a, b); !reflect.DeepEqual(got, want) {
				t.Fatalf("against %v: got %q, want %q", b, got, want)
			}
		}
	})
}

func TestDistinguishOpensALock(t *testing.T) {
	lock := Machine{States: []State{
		{"a": {"shut", 0}, "b": {"shut", 1}},
		{"a": {"shut", 2}, "b": {"shut", 0}},
		{"a": {"open", 0}, "b": {"shut", 0}},
	}}
	wall := Machine{States: []State{{"a": {"shut", 0}, "b": {"shut", 0}}}}
	if got := Distinguish(lock, wall); !slices.Equal(got, []string{"b", "a", "a"}) {
		t.Errorf("got %q, want b a a", got)
	}
}

func TestMinimize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := smallMachines.Draw(t, "machine")
		minimal := m.Minimize()
		if sequence := naiveDistinguish(m, minimal); sequence != nil {
			t.Fatalf("%v differs at %q", minimal, sequence)
		}
		for i := range minimal.States {
			for j := range i {
				if naiveDistinguish(Machine{i, minimal.States}, Machine{j, minimal.States}) == nil {
					t.Fatalf("states %d and %d of %v are equivalent", i, j, minimal)
				}
			}
		}
		if other := doubled(m).Minimize(); !reflect.DeepEqual(other, minimal) {
			t.Fatalf("equivalent machines minimize to %v and %v", minimal, other)
		}
	})
}

// doubled returns an equivalent machine that alternates between two copies of m.
func doubled(m Machine) Machine {
	n := len(m.States)
	d := Machine{Start: m.Start + n}
	for _, offset := range []int{n, 0} {
		for _, state := range m.States {
			twin := State{}
			for action, t := range state {
				twin[action] = Transition{t.Output, t.Next + offset}
			}
			d.States = append(d.States, twin)
		}
	}
	return d
}

func TestMinimizeDropsUnreachableStates(t *testing.T) {
	m := Machine{Start: 1, States: []State{{"a": {"x", 1}}, {"a": {"y", 1}}}}
	if got, want := m.Minimize(), (Machine{States: []State{{"a": {"y", 0}}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRandom(t *testing.T) {
	for _, size := range [][3]int{{1, 1, 1}, {2, 1, 2}, {30, 1, 2}, {5, 3, 4}, {60, 2, 2}} {
		for seed := range uint64(5) {
			m, err := Random(size[0], size[1], size[2], seed)
			if err != nil {
				t.Fatal(err)
			}
			if len(m.States) != size[0] || len(m.Minimize().States) != size[0] || len(m.outputs()) > size[2] {
				t.Errorf("size %v: got %v", size, m)
			}
			if slices.ContainsFunc(m.States, func(s State) bool { return len(s) != size[1] }) {
				t.Errorf("size %v: %v is not complete", size, m)
			}
			if again, _ := Random(size[0], size[1], size[2], seed); !reflect.DeepEqual(m, again) {
				t.Errorf("size %v: seed %d gave two machines", size, seed)
			}
			if other, _ := Random(size[0], size[1], size[2], seed+1); size[0] > 2 && Distinguish(m, other) == nil {
				t.Errorf("size %v: seeds %d and %d gave the same machine", size, seed, seed+1)
			}
		}
	}
	for _, size := range [][3]int{{0, 2, 2}, {2, 0, 2}, {2, 2, -1}, {2, 2, 1}} {
		if _, err := Random(size[0], size[1], size[2], 1); err == nil {
			t.Errorf("size %v was accepted", size)
		}
	}
}

func TestWorldOfAPartialMachine(t *testing.T) {
	m := Machine{Start: 1, States: []State{{"a": {"x", 0}, "b": {"y", 1}}, {"a": {"z", 0}}}}
	w, err := m.World(world.Description{})
	if err != nil {
		t.Fatal(err)
	}
	if err := world.Check(w); err != nil {
		t.Fatal(err)
	}
	outcome, _ := w.Reset(0)
	got := outcome.Sensors
	for _, action := range []string{"b", "a", "a", "b"} {
		outcome, _ = w.Step([]string{action})
		got = append(got, outcome.Sensors...)
	}
	if want := []string{"", "", "z", "x", "y"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMalformedMachinesAreRefused(t *testing.T) {
	for _, m := range []Machine{{}, {States: []State{{"a": {"x", 1}}}}, {States: []State{{"": {"x", 0}}}}} {
		if _, err := m.World(world.Description{}); err == nil {
			t.Errorf("%v became a world", m)
		}
		if m.WriteDOT(io.Discard) == nil {
			t.Errorf("%v was written", m)
		}
	}
}
