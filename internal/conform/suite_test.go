package conform

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/internal/conform/conformtest"
	"github.com/piaget/piaget/world/mealy"
)

// failsOn returns a function that runs a suite's test on a system, as [Suite.Shorten] wants it.
func failsOn(s *Suite, system mealy.Machine) func(Test) int {
	return func(test Test) int {
		state := system.Start
		for i, expected := range s.Expected(test) {
			t := system.States[state][test[i]]
			if t.Output != expected {
				return i + 1
			}
			state = t.Next
		}
		return 0
	}
}

func TestSuitesCatchEveryMutantWithinTheirBound(t *testing.T) {
	beyond := map[int]int{} // by extra states: the mutants that the suites for fewer let pass
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 1))
		machine, err := mealy.Random(1+int(seed%6), 2+int(seed%2), 2+int(seed%5/2), seed)
		if err != nil {
			t.Fatal(err)
		}
		ends := func(output string) bool { return output == "o3" }
		suite := NewSuite(machine, ends)
		var levels [][]Test
		for extra := range 4 {
			tests, _, _ := suite.Tests(extra, math.MaxInt)
			levels = append(levels, tests)
		}
		for range 100 {
			mutant := conformtest.Mutant(machine, rng.IntN(len(levels)), rng)
			other, fails := NewSuite(mutant, ends), failsOn(suite, mutant)
			extra := max(other.States()-suite.States(), 0)
			caught := slices.IndexFunc(levels, func(tests []Test) bool {
				return slices.ContainsFunc(tests, func(test Test) bool { return fails(test) > 0 })
			})
			if differs := !suite.Matches(other); differs != (caught >= 0) && extra < len(levels) || caught > extra {
				t.Fatalf("seed %d: a mutant with %d extra states differs: %v, and is caught by suite %d", seed, extra, differs, caught)
			}
			if caught == extra {
				beyond[extra]++
			}
		}
	}
	if len(beyond) < 4 {
		t.Errorf("the mutants are too easy: only the suites %v were needed", slices.Sorted(maps.Keys(beyond)))
	}
}

func TestShortenedFailuresAreShortest(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 2))
		machine, err := mealy.Random(4+int(seed%12), 3, 2, seed)
		if err != nil {
			t.Fatal(err)
		}
		mutant := conformtest.Mutant(machine, int(seed%3), rng)
		want := mealy.Distinguish(machine, mutant)
		if want == nil {
			continue
		}
		suite := NewSuite(machine, func(string) bool { return false })
		var failed Test
		fails := func(test Test) int {
			n := failsOn(suite, mutant)(test)
			if n > 0 {
				failed = test[:n]
			}
			return n
		}
		for failed == nil {
			fails(suite.RandomTest(rng))
		}
		suite.Shorten(failed, 40_000, fails)
		if len(failed) != len(want) {
			t.Errorf("seed %d: got %v, want one as short as %v", seed, failed, want)
		}
	}
}
