// Package mdl holds the code lengths for minimum description length (MDL; Rissanen, 1978), in bits.
//
// A distinction stands if it shortens the description of the model plus that of the data given the model.
// Some prices lean on purpose. Those of schema trees and hidden elements are in priors.go, with their reasons.
package mdl

import (
	"math"
	"math/bits"
)

// Choice is the cost of naming one of n things.
func Choice(n int) float64 { return math.Log2(float64(max(n, 1))) }

// Orders is the cost of naming one order of n things.
func Orders(n int) float64 { return Rising(1, n) }

// Multinomial is the length of a sequence with some counts of each symbol, in Krichevsky and Trofimov's code.
func Multinomial(counts []int) (bits float64) {
	const prior = 0.5
	total := 0
	for _, n := range counts {
		if n > 0 {
			bits -= Rising(prior, n)
			total += n
		}
	}
	if total == 0 {
		return 0
	}
	return bits + Rising(prior*float64(len(counts)), total)
}

// Rising is log2 of the rising factorial a·(a+1)·…·(a+n-1), of which Dirichlet-multinomial codes are made.
func Rising(a float64, n int) float64 {
	if n <= 12 {
		product := 1.0
		for i := range n {
			product *= a + float64(i)
		}
		return math.Log2(product)
	}
	to, _ := math.Lgamma(a + float64(n))
	from, _ := math.Lgamma(a)
	return (to - from) / math.Ln2
}

// Partition is the cost of saying how values fall into groups of the given sizes.
func Partition(sizes []int) float64 {
	values, cost := 0, 0.0
	for _, size := range sizes {
		values += size
		cost -= Rising(0.5, size)
	}
	groups := len(sizes)
	if groups == values {
		return 1
	}
	return 1 + Choice(values-2) + cost + Rising(0.5*float64(groups), values) - Orders(groups)
}

// Entropy is the bits of so many results of two kinds, with nothing charged for their odds.
func Entropy(a, b int) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	n := float64(a + b)
	return float64(a)*math.Log2(n/float64(a)) + float64(b)*math.Log2(n/float64(b))
}

// Residuals is the cost of n errors with a root mean square, each given to within a grain. Without a
// grain, only differences between such costs for the same n mean anything.
func Residuals(n int, spread, grain float64) float64 {
	grain = max(grain, 1e-150)
	return float64(n) * (math.Log2(math.Hypot(grain, math.Sqrt(2*math.Pi*math.E)*spread)) - math.Log2(grain))
}

// Errors is the cost of some errors to within a grain, however they are spread: that of each one's
// number of binary digits, under the odds that they have, and then of the digits.
func Errors(errors []float64, grain float64) float64 {
	var counts [64]int
	for _, e := range errors {
		counts[bits.Len64(uint64(min(math.Abs(e)/grain+0.5, 1<<62)))]++
	}
	cost := 0.0
	for digits, n := range counts {
		if n > 0 {
			cost += float64(n) * (float64(digits) + math.Log2(float64(len(errors))/float64(n)))
		}
	}
	return cost
}
