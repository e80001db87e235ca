package tree

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// A bound is passed by the numbers below it or, if negated, by the others.
type bound struct {
	x       int
	negated bool
}

func (b bound) Not() bound { return bound{b.x, !b.negated} }

func (b bound) holds(x int) bool { return x < b.x != b.negated }

// searchTree has a leaf for each number from low up to high.
func searchTree(low, high int, rng *rand.Rand) *Binary[bound, int] {
	if high-low == 1 {
		return &Binary[bound, int]{Leaf: low}
	}
	cut := low + 1 + rng.IntN(high-low-1)
	return &Binary[bound, int]{Test: &bound{x: cut}, Yes: searchTree(low, cut, rng), No: searchTree(cut, high, rng)}
}

func TestACaseComesToTheOneLeafWhosePathHolds(t *testing.T) {
	const n = 40
	root := searchTree(0, n, rand.New(rand.NewPCG(1, 0)))
	if nodes, splits := len(root.Nodes()), len(root.Splits()); nodes != 2*n-1 || splits != n-1 {
		t.Errorf("%d nodes and %d splits for %d leaves", nodes, splits, n)
	}
	for x := range n {
		var holding []int
		for path, leaf := range Leaves(root) {
			if !slices.ContainsFunc(path, func(b bound) bool { return !b.holds(x) }) {
				holding = append(holding, leaf)
			}
		}
		if found := root.Find(func(b *bound) bool { return b.holds(x) }).Leaf; found != x || !slices.Equal(holding, []int{x}) {
			t.Errorf("%d comes to %d, and the paths to %v hold", x, found, holding)
		}
	}
}

func TestAChangeToACloneShowsOnlyThere(t *testing.T) {
	root := searchTree(0, 9, rand.New(rand.NewPCG(2, 0)))
	equal := func(c *Binary[bound, int]) bool {
		return c.Equal(root, func(a, b *bound) bool { return *a == *b }, func(a, b int) bool { return a == b })
	}
	valid := func(c *Binary[bound, int]) bool {
		return c.Valid(func(bound) bool { return true }, func(leaf int) bool { return leaf >= 0 })
	}
	for i := range root.Nodes() {
		c := root.Clone()
		if !equal(c) || !valid(c) {
			t.Fatal("a clone differs")
		}
		*c.Nodes()[i] = Binary[bound, int]{Leaf: -1}
		if equal(c) || valid(c) {
			t.Errorf("a change to node %d does not show", i)
		}
	}
	root.No = nil
	if valid(root) {
		t.Error("a tree without a branch is valid")
	}
}

func TestAJumpLeavesTheLeastSquares(t *testing.T) {
	squares := func(ys []float64) float64 { return stat.PopVariance(ys, nil) * float64(len(ys)) }
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 0))
		points, mean := make([]Point[float64], 50), 0.0
		for i := range points {
			points[i] = Point[float64]{float64(rng.IntN(12)), rng.NormFloat64()}
			mean += points[i].Y / float64(len(points))
		}
		Sort(points)
		var ys []float64
		for i := range points {
			points[i].Y -= mean
			ys = append(ys, points[i].Y)
		}
		want, least := 0, squares(ys)
		for i := 1; i < len(ys); i++ {
			if left := squares(ys[:i]) + squares(ys[i:]); points[i-1].X < points[i].X && left < least {
				want, least = i, left
			}
		}
		if got := Jump(points); got != want {
			t.Errorf("seed %d: a jump after %d points, want %d", seed, got, want)
		}
	}
}

func ExampleSweep() {
	points := []Point[string]{{1, "a"}, {2, "a"}, {2, "a"}, {3, "b"}, {4, "a"}, {5, "b"}}
	lead := 0.0
	fmt.Println(Sweep[string]{
		Add:   func(p Point[string]) { lead += map[string]float64{"a": 1, "b": -1}[p.Y] },
		Score: func(int) float64 { return lead },
	}.Best(points))
	// Output: 3 3
}
