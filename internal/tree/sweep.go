package tree

// The split search of CART (Breiman et al., 1984): sort the points once, and move them across one at a time,
// so that running sums score every threshold.

import (
	"cmp"
	"math"
	"slices"
)

// A Point is a case's value of a feature, which is not NaN, with what is to be predicted of the case.
type Point[Y any] struct {
	X float64
	Y Y
}

// Sort puts points in the order that a sweep needs.
func Sort[Y any](points []Point[Y]) {
	slices.SortFunc(points, func(a, b Point[Y]) int { return cmp.Compare(a.X, b.X) })
}

// A Sweep finds the best place to cut sorted points in two.
type Sweep[Y any] struct {
	// Add takes in the next point of the lower side.
	Add func(Point[Y])
	// Score rates the cut that has so many points on its lower side. It is asked only between values that differ.
	Score func(lower int) float64
	// A cut stands if it scores above Floor, and above every lower cut, by more than Tie.
	Floor, Tie float64
}

// Barred is the score of a cut that may not be made.
var Barred = math.Inf(-1)

// Best returns the number of points below the best cut, and its score. If none stands they are 0 and the floor.
func (s Sweep[Y]) Best(points []Point[Y]) (lower int, score float64) {
	score = s.Floor
	for i := 1; i < len(points); i++ {
		s.Add(points[i-1])
		if points[i-1].X == points[i].X {
			continue
		}
		if here := s.Score(i); here > score+s.Tie {
			lower, score = i, here
		}
	}
	return lower, score
}

// Jump returns the number of sorted points below the one step that explains most of their Ys, which are
// deviations from a mean. It maximises the variance between the sides, as Otsu's method (1979) does.
func Jump(points []Point[float64]) (lower int) {
	sum := 0.0
	lower, _ = Sweep[float64]{
		Add:   func(p Point[float64]) { sum += p.Y },
		Score: func(lower int) float64 { return sum * sum / (float64(lower) * float64(len(points)-lower)) },
	}.Best(points)
	return lower
}
