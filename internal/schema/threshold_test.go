package schema_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// cutTask has two numbers from 0 to 1 and a symbol of three values, and results that follow a rule on them.
func cutTask(seed uint64, rule func(row [3]float64, rng *rand.Rand) bool) schema.CutTask {
	rng := rand.New(rand.NewPCG(seed, 0))
	task := schema.CutTask{Target: schema.Variable{Size: 2}, Features: []schema.Measure{{}, {}, {Symbols: true}}, NoiseModel: mdl.NoiseModel{Noise: 0.02}}
	for i := range int32(100) {
		row, result := [3]float64{rng.Float64(), rng.Float64(), float64(rng.IntN(3))}, schema.Value(1)
		if rule(row, rng) {
			result = 2
		}
		task.Rows = append(task.Rows, i)
		task.Target.Rows = append(task.Target.Rows, result)
		for f, x := range row {
			task.Features[f].Rows = append(task.Features[f].Rows, x)
		}
	}
	return task
}

func TestBestCutFindsTheRule(t *testing.T) {
	task := cutTask(1, func(row [3]float64, _ *rand.Rand) bool { return row[1] < 0.3 })
	task.Features[0].Rows[0] = math.NaN()
	if cut, saved, _ := schema.BestCut(task); cut.Feature != 1 || cut.Below >= 0.3 || cut.Above < 0.3 || saved < 50 {
		t.Errorf("a threshold: got %+v, saving %v", cut, saved)
	}
	task.Features[1].Thresholds = []float64{0.1, 0.35, 0.9}
	if cut, _, _ := schema.BestCut(task); cut.Threshold != 0.35 {
		t.Errorf("among given thresholds: got %+v", cut)
	}
	task = cutTask(1, func(row [3]float64, _ *rand.Rand) bool { return row[2] == 1 })
	if cut, saved, _ := schema.BestCut(task); cut.Feature != 2 || !cut.Passes(1) || cut.Passes(0) || saved < 50 {
		t.Errorf("a symbol: got %+v, saving %v", cut, saved)
	}
	if _, _, ok := schema.BestCut(cutTask(1, func([3]float64, *rand.Rand) bool { return true })); ok {
		t.Error("results that all agree were cut")
	}
}

func TestChanceSavesNoBitsButFoolsThePrintedScore(t *testing.T) {
	for seed := range uint64(50) {
		task := cutTask(seed, func(_ [3]float64, rng *rand.Rand) bool { return rng.IntN(2) == 0 })
		if _, saved, _ := schema.BestCut(task); saved > 0 {
			t.Errorf("seed %d: a cut saved %v bits", seed, saved)
		}
		task.Purest = true
		if _, score, _ := schema.BestCut(task); score < 0.9 {
			t.Errorf("seed %d: the purest sliver scored %v", seed, score)
		}
	}
}
