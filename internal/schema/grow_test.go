package schema

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/piaget/piaget/internal/mdl"
)

// drawn returns a task on random features of the given sizes, of which the first is the action.
func drawn(rows int, sizes []int, result func(f []Value, rng *rand.Rand) Value) Task {
	rng := rand.New(rand.NewPCG(1, uint64(rows)))
	task := Task{Actions: []int{0}, Choices: len(sizes), NoiseModel: mdl.NoiseModel{Noise: 0.001}}
	for i, size := range sizes {
		task.Features = append(task.Features, Variable{Size: size})
		if i > 0 {
			task.Context = append(task.Context, i)
		}
	}
	for row := range rows {
		f := make([]Value, len(sizes))
		for i, size := range sizes {
			f[i] = Value(1 + rng.IntN(size))
			task.Features[i].Rows = append(task.Features[i].Rows, f[i])
		}
		v := result(f, rng)
		task.Target = Variable{append(task.Target.Rows, v), max(task.Target.Size, int(v))}
		task.Rows = append(task.Rows, int32(row))
	}
	return task
}

func dump(s *Schema) string {
	switch {
	case s.Chance:
		return "#"
	case s.Unchanged > 0:
		return "same"
	case s.IsDecider():
		return fmt.Sprint(s.Counts[0].Value)
	}
	var branches []string
	for _, b := range s.Branches {
		branches = append(branches, strings.Trim(fmt.Sprint(b.Values), "[]")+":"+dump(b.Schema))
	}
	return fmt.Sprintf("f%d(%s)", s.Feature, strings.Join(branches, ", "))
}

func repeat(size, n int) []int {
	sizes := make([]int, n)
	for i := range sizes {
		sizes[i] = size
	}
	return sizes
}

func TestGrow(t *testing.T) {
	flip := func(rng *rand.Rand) Value { return Value(1 + rng.IntN(2)) }
	for _, c := range []struct {
		name   string
		sizes  []int
		result func(f []Value, rng *rand.Rand) Value
		want   string
	}{
		{"differentiates on the action", []int{2, 2}, func(f []Value, _ *rand.Rand) Value { return f[0] }, "f0(1:1, 2:2)"},
		{"adjusts to chance", repeat(2, 50), func(_ []Value, rng *rand.Rand) Value { return flip(rng) }, "#"},
		{"integrates values", []int{6}, func(f []Value, _ *rand.Rand) Value { return 1 + f[0]%2 }, "f0(1 3 5:2, 2 4 6:1)"},
		{"integrates subtrees", []int{3, 2}, func(f []Value, _ *rand.Rand) Value {
			if f[0] == 2 {
				return 3
			}
			return f[1]
		}, "f0(1 3:f1(1:1, 2:2), 2:3)"},
		{"keeps the sure part of a chancy result", []int{2, 2}, func(f []Value, rng *rand.Rand) Value {
			if f[1] == 1 {
				return 1
			}
			return flip(rng)
		}, "f1(1:1, 2:#)"},
		{"finds an exclusive or", repeat(2, 6), func(f []Value, _ *rand.Rand) Value { return 1 + (f[3]+f[5])%2 }, "f3(1:f5(1:1, 2:2), 2:f5(1:2, 2:1))"},
		{"finds a rare rule among many features", append(repeat(2, 90), 8), func(f []Value, _ *rand.Rand) Value {
			if f[90] == 1 && f[77] == 1 {
				return 2
			}
			return 1
		}, "f90(1:f77(1:2, 2:1), 2 3 4 5 6 7 8:1)"},
		{"passes over missing results", []int{2}, func(f []Value, _ *rand.Rand) Value { return 2 * (f[0] - 1) }, "2"},
	} {
		if got := dump(Grow(drawn(3000, c.sizes, c.result))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestGrowExpectsNoChange(t *testing.T) {
	task := drawn(500, []int{2, 9}, func(f []Value, _ *rand.Rand) Value {
		if f[0] == 1 {
			return 1
		}
		return f[1]
	})
	task.Earlier = task.Features[1].Rows
	if got := dump(Grow(task)); got != "f0(1:1, 2:same)" {
		t.Error(got)
	}
}

func TestOneCounterexampleDifferentiatesOnlyWithoutNoise(t *testing.T) {
	task := drawn(200, repeat(2, 40), func([]Value, *rand.Rand) Value { return 1 })
	task.Features = append(task.Features, Variable{make([]Value, 200), 1})
	task.Context = append(task.Context, 40)
	task.Target.Size = 2
	task.Target.Rows[7] = 2
	task.Features[40].Rows[7] = 1
	task.NoiseModel.Noise = 0.005
	if dump(Grow(task)) != "1" {
		t.Error("with noise:", dump(Grow(task)))
	}
	task.NoiseModel = (mdl.NoiseModel{Chance: 64})
	if dump(Grow(task)) != "f40(0:1, 1:2)" {
		t.Error("without noise:", dump(Grow(task)))
	}
}

func TestWeightsStandForRepeatedRows(t *testing.T) {
	task := drawn(2000, []int{3, 2, 2}, func(f []Value, rng *rand.Rand) Value { return 1 + (f[0]*f[1]+Value(rng.IntN(int(f[2]))))%3 })
	weighted, first := task, map[[4]Value]int32{}
	weighted.Rows = nil
	weighted.Weights = make([]int32, 2000)
	for _, row := range task.Rows {
		key := [4]Value{task.Features[0].Rows[row], task.Features[1].Rows[row], task.Features[2].Rows[row], task.Target.Rows[row]}
		if _, ok := first[key]; !ok {
			first[key] = row
			weighted.Rows = append(weighted.Rows, row)
		}
		weighted.Weights[first[key]]++
	}
	if got, want := Grow(weighted), Grow(task); dump(got) != dump(want) || math.Abs(got.Bits()-want.Bits()) > 1e-6 {
		t.Errorf("got %s in %v bits, want %s in %v", dump(got), got.Bits(), dump(want), want.Bits())
	}
}

func TestNoiseIsEstimated(t *testing.T) {
	task := drawn(20000, []int{8}, func(f []Value, rng *rand.Rand) Value {
		if rng.Float64() < 0.02 {
			return 1 + (f[0]+Value(rng.IntN(7)))%8
		}
		return f[0]
	})
	if got := Grow(task).Noise(); got < 0.013 || got > 0.03 {
		t.Errorf("noise of 0.02 was taken for %v", got)
	}
}

func TestExcitedSchemasAreThoseCompatible(t *testing.T) {
	tree := Grow(drawn(500, []int{2, 2}, func(f []Value, _ *rand.Rand) Value { return f[0] + 2*f[1] }))
	var got []string
	for _, decider := range tree.Deciders(Context{{1, []Value{2}}}) {
		got = append(got, dump(decider))
	}
	if fmt.Sprint(got) != "[5 6]" {
		t.Error(got)
	}
}
