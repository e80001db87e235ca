package regress

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func randomTask(seed uint64, rows, terms int, scale, offset float64) Task {
	rng := rand.New(rand.NewPCG(seed, 1))
	task := Task{Target: make([]float64, rows), Most: 4, Grain: scale * 1e-6}
	for range terms {
		column := make([]float64, rows)
		for row := range column {
			column[row] = offset + scale*rng.NormFloat64()
		}
		task.Terms = append(task.Terms, column)
	}
	for row := range task.Target {
		task.Target[row] = 2*task.Terms[3][row] - 0.5*task.Terms[7][row] + scale*(4+0.01*rng.NormFloat64())
	}
	return task
}

func TestFitFindsTheTrueTermsAtAnyScale(t *testing.T) {
	for seed, scale := range []float64{1e-9, 1, 1e9} {
		r := Fit(randomTask(uint64(seed), 500, 40, scale, 1e4*scale))
		if !slices.Equal(r.Terms, []int{3, 7}) || math.Abs(r.Weights[0]-2) > 0.002 || math.Abs(r.Spread/scale-0.01) > 0.001 {
			t.Errorf("at scale %g: %+v", scale, r)
		}
	}
}

func TestFitDropsATermThatLaterOnesOutdo(t *testing.T) {
	task := randomTask(1, 500, 10, 1, 0)
	for row, y := range task.Target {
		task.Terms[0][row] = y + 0.2*task.Terms[0][row]
	}
	if r := Fit(task); !slices.Equal(slices.Sorted(slices.Values(r.Terms)), []int{3, 7}) {
		t.Errorf("terms %v", r.Terms)
	}
}

func TestSolveAgreesWithQR(t *testing.T) {
	task := randomTask(2, 50, 8, 1, 3)
	design := mat.NewDense(50, 9, slices.Repeat([]float64{1}, 50*9))
	for i, column := range task.Terms {
		design.SetCol(i+1, column)
	}
	var want mat.VecDense
	if err := want.SolveVec(design, mat.NewVecDense(50, task.Target)); err != nil {
		t.Fatal(err)
	}
	task.Terms = append(task.Terms, task.Terms[0], slices.Repeat([]float64{0.1}, 50)) // neither adds anything
	r := Solve(task)
	if got := append([]float64{r.Constant}, r.Weights...); len(got) != 9 || !mat.EqualApprox(mat.NewVecDense(9, got), &want, 1e-9) {
		t.Errorf("got %v, want %v", got, want.RawVector().Data)
	}
}

func TestWeighingARowIsLikeRepeatingIt(t *testing.T) {
	repeated, weighed := randomTask(3, 30, 8, 1, 3), randomTask(3, 30, 8, 1, 3)
	weighed.Ones = slices.Repeat([]float64{1}, 30)
	for _, column := range append([][]float64{weighed.Ones, weighed.Target}, weighed.Terms...) {
		column[0] *= 2
	}
	repeated.Target = append(repeated.Target, slices.Repeat(repeated.Target[:1], 3)...)
	for i, column := range repeated.Terms {
		repeated.Terms[i] = append(column, slices.Repeat(column[:1], 3)...)
	}
	if got, want := Solve(weighed), Solve(repeated); math.Abs(got.Constant-want.Constant) > 1e-9 || math.Abs(got.Weights[3]-want.Weights[3]) > 1e-9 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
