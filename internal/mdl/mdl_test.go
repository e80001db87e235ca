package mdl

import (
	"math"
	"testing"
)

func TestRisingMatchesItsDefinition(t *testing.T) {
	for _, a := range []float64{0.01, 0.5, 3} {
		want := 0.0
		for n := range 2000 {
			if got := Rising(a, n); math.Abs(got-want) > 1e-6 {
				t.Fatalf("Rising(%v, %d) = %v, want %v", a, n, got, want)
			}
			want += math.Log2(a + float64(n))
		}
	}
}

// sequences visits the counts of every sequence of n results from so many values.
func sequences(n, values int, visit func(counts []int)) {
	for code := range int(math.Pow(float64(values), float64(n))) {
		counts := make([]int, values)
		for range n {
			counts[code%values]++
			code /= values
		}
		visit(counts)
	}
}

func TestBothCodesOfResultsAreDistributions(t *testing.T) {
	const n, values = 6, 3
	code := NewCode(values, NoiseModel{Noise: 0.03})
	sure, unsure := 0.0, 0.0
	sequences(n, values, func(counts []int) {
		spread := 0.0
		for _, count := range counts {
			spread += code.Spread(count)
		}
		sure += math.Exp2(-code.Rule(n, counts[0]))
		unsure += math.Exp2(-code.Dirichlet(n, spread))
	})
	if math.Abs(sure-1) > 1e-9 || math.Abs(unsure-1) > 1e-9 {
		t.Errorf("the probabilities sum to %v and %v", sure, unsure)
	}
}

func TestPartitionsTakeEnoughBitsToBeToldApart(t *testing.T) {
	const values = 7
	total := 0.0
	var place func(sizes []int, left int)
	place = func(sizes []int, left int) {
		if left == 0 {
			if len(sizes) > 1 {
				total += math.Exp2(-Partition(sizes))
			}
			return
		}
		for i := range sizes {
			sizes[i]++
			place(sizes, left-1)
			sizes[i]--
		}
		place(append(sizes[:len(sizes):len(sizes)], 1), left-1)
	}
	place(nil, values)
	if total > 1 || total < 0.5 {
		t.Errorf("the probabilities sum to %v", total)
	}
}

func TestWithoutNoiseOneExceptionEndsARule(t *testing.T) {
	strict, lenient := NewCode(2, NoiseModel{}), NewCode(2, NoiseModel{Noise: 0.01})
	spread := strict.Spread(99) + strict.Spread(1)
	if _, sure := strict.Leaf(100, 2, 99, 0, spread); sure {
		t.Error("a rule survived its counterexample")
	}
	if _, sure := lenient.Leaf(100, 2, 99, 0, spread); !sure {
		t.Error("one exception in a hundred was not put down to noise")
	}
}
