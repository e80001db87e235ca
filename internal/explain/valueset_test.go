package explain

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
)

func TestValueSetsAgreeWithLists(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	where := func(size int, test func(experience.Value) bool) (values []experience.Value) {
		for v := experience.Value(1); int(v) <= size; v++ {
			if test(v) {
				values = append(values, v)
			}
		}
		return values
	}
	for size := range 300 {
		some := func() []experience.Value {
			return where(rng.IntN(size+1), func(experience.Value) bool { return rng.IntN(3) == 0 })
		}
		a, b := some(), some()
		check := func(name string, got valueSet, holds func(inA, inB bool) bool) {
			want := where(size, func(v experience.Value) bool { return holds(slices.Contains(a, v), slices.Contains(b, v)) })
			if got != setOf(want...) || got.size() != len(want) || !slices.Equal(got.values(), want) {
				t.Fatalf("%s of %v and %v is %v", name, a, b, got.values())
			}
		}
		check("and", setOf(a...).and(setOf(b...)), func(x, y bool) bool { return x && y })
		check("or", setOf(a...).or(setOf(b...)), func(x, y bool) bool { return x || y })
		check("without", setOf(a...).without(setOf(b...)), func(x, y bool) bool { return x && !y })
		check("all", allValues(size), func(bool, bool) bool { return true })
	}
}
