package regress

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLeastDeviationsFindTheTrueTermsThroughWildValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	task := Task{Terms: make([][]float64, 12), Most: 4, Gain: 0.005}
	for row := range 1000 {
		for i := range task.Terms {
			task.Terms[i] = append(task.Terms[i], rng.NormFloat64())
		}
		y := 2*task.Terms[3][row] - 0.5*task.Terms[7][row] + 1 + rng.NormFloat64()/10
		if row%10 == 0 {
			y += 20 * rng.Float64() // which would move a least squares' constant by 1
		}
		task.Target = append(task.Target, y)
	}
	got := FitAbsolute(task)
	if !slices.Equal(got.Terms, []int{3, 7}) || math.Abs(got.Weights[0]-2)+math.Abs(got.Weights[1]+0.5)+math.Abs(got.Constant-1) > 0.06 {
		t.Errorf("got %+v, want 2 of term 3, -0.5 of term 7, and 1", got)
	}
}
