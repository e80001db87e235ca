package model_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
)

// forecast returns the predictions for steps from one on, at which some outputs are kept from the forecaster.
func forecast(t *testing.T, m *model.Model, steps []experience.Step, from int, withheld ...int) (all [][]model.Prediction) {
	t.Helper()
	f := m.Forecaster()
	for i, step := range steps {
		if i >= from {
			predictions, err := f.Predict(step)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, slices.Clone(predictions))
			step.Outputs = slices.Clone(step.Outputs)
			for _, j := range withheld {
				step.Outputs[j] = ""
			}
		}
		if err := f.Observe(step); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func holds(p model.Prediction, cell string) bool {
	x := numeric.Parse(cell)
	return p.Low <= x && x <= p.High
}

func TestAForecastFollowsATankThroughItsSwitches(t *testing.T) {
	const runs, ahead = 20, 60
	m := learntest.Tank(3000, 1, 40).Model(t)
	for name, withheld := range map[string][]int{"all outputs": {0, 1}, "the level": {0}} {
		var off, held, right, promised float64
		for seed := range uint64(runs) {
			from := 50 + 3*int(seed)
			steps := learntest.Tank(from+ahead, 2+seed, 40).Steps
			for i, p := range forecast(t, m, steps, from, withheld...) {
				truth := steps[from+i].Outputs
				off += math.Abs(p[0].Estimate-numeric.Parse(truth[0])) / (runs * ahead)
				held += float64(numeric.Count(holds(p[0], truth[0]))) / (runs * ahead)
				right += float64(numeric.Count(p[1].Value == truth[1])) / (runs * ahead)
				promised += p[1].Probability / (runs * ahead)
			}
		}
		if off > 1 || held < 0.9 || held > 0.99 || right < 0.93 || math.Abs(right-promised) > 0.03 {
			t.Errorf("without %s: level off by %.2f, %.3f within the intervals; pump right at %.3f, promised %.3f", name, off, held, right, promised)
		}
	}
}

// heated returns a log of a room that keeps 0.9 of its warmth at each step, and gains its heater's power and noise of deviation 0.1.
func heated(steps int, seed uint64) learntest.Log {
	log := learntest.Log{Layout: experience.Layout{Inputs: []string{"power"}, Outputs: []string{"warmth"}, Numbers: []string{"power", "warmth"}}}
	rng, warmth := rand.New(rand.NewPCG(seed, 0)), 10.0
	for line := 1; line <= steps; line++ {
		power := math.Round(200*rng.Float64()) / 100
		warmth = 0.9*warmth + power + rng.NormFloat64()/10
		log.Steps = append(log.Steps, experience.Step{Inputs: []string{numeric.Spell(power)}, Outputs: []string{strconv.FormatFloat(warmth, 'f', 3, 64)}, Line: line})
	}
	return log
}

func TestAWhatIfFollowsItsInputsAndWidensAsTheTruthDoes(t *testing.T) {
	const from = 10
	m, steps := heated(3000, 1).Model(t), heated(from+30, 2).Steps
	mean, variance := numeric.Parse(steps[from-1].Outputs[0]), 0.0
	for i, p := range forecast(t, m, steps, from, 0) {
		mean = 0.9*mean + numeric.Parse(steps[from+i].Inputs[0])
		variance = 0.81*variance + 0.01
		width := 2 * 1.96 * math.Sqrt(variance)
		if got := p[0]; math.Abs(got.Estimate-mean) > width/8 || math.Abs((got.High-got.Low)/width-1) > 0.25 {
			t.Errorf("%d steps ahead: %v from %v to %v, want %.3f and a width of %.3f", i+1, got.Estimate, got.Low, got.High, mean, width)
		}
	}
}

func TestAForecastIsTheSameWhetherOrNotEarlierOnesWereAskedFor(t *testing.T) {
	m, steps := heated(500, 1).Model(t), heated(30, 2).Steps
	for i := 10; i < len(steps); i++ {
		steps[i].Outputs = []string{""}
	}
	all, last := forecast(t, m, steps, 0), forecast(t, m, steps, len(steps)-1)
	if a, b := all[len(all)-1][0], last[0][0]; a.Estimate != b.Estimate || a.Low != b.Low || a.High != b.High {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestASymbolsForecastFadesAsAMarkovChainsDoes(t *testing.T) {
	log := learntest.Log{Layout: experience.Layout{Outputs: []string{"sky"}}}
	rng, sky := rand.New(rand.NewPCG(1, 0)), 0
	for line := 1; line <= 5000; line++ {
		sky ^= numeric.Count(rng.IntN(10) == 0)
		log.Steps = append(log.Steps, experience.Step{Outputs: []string{[]string{"clear", "cloudy"}[sky]}, Line: line})
	}
	const from = 100
	for i, p := range forecast(t, log.Model(t), log.Steps[:from+8], from, 0) {
		want := (1 + math.Pow(0.8, float64(i+1))) / 2
		if p[0].Value != log.Steps[from-1].Outputs[0] || math.Abs(p[0].Probability-want) > 0.08 {
			t.Errorf("%d steps ahead: %s at %.2f, want the last one seen at %.2f", i+1, p[0].Value, p[0].Probability, want)
		}
	}
}

func TestAWhatIfKeepsTrackOfAHiddenLock(t *testing.T) {
	m, steps := learntest.Door(3000, 1, true).Model(t), learntest.Door(200, 2, true).Steps
	for i, p := range forecast(t, m, steps, 0, 0) {
		if p[0].Value != steps[i].Outputs[0] || p[0].Probability < 0.95 {
			t.Errorf("step %d: %s at %.2f, want %s", i, p[0].Value, p[0].Probability, steps[i].Outputs[0])
		}
	}
}

// building returns an hourly log of a load that is up to 30 higher in office hours, around a level that moves with the seasons,
// with noise of some deviation.
func building(days int, seed uint64, level, noise float64) learntest.Log {
	log := learntest.Log{Layout: experience.Layout{Time: "time", Outputs: []string{"load"}, Numbers: []string{"load"}}}
	rng := rand.New(rand.NewPCG(seed, 0))
	for hour := range 24 * days {
		at := time.Date(2024, 1, 1, hour, 0, 0, 0, time.UTC)
		load := level + 15*math.Sin(float64(hour)/(24*20)) + noise*rng.NormFloat64()
		if at.Weekday() != time.Saturday && at.Weekday() != time.Sunday && at.Hour() >= 8 && at.Hour() < 18 {
			load += 30 * math.Sin(float64(at.Hour()-7)*math.Pi/11)
		}
		log.Steps = append(log.Steps, experience.Step{Outputs: []string{strconv.FormatFloat(load, 'f', 2, 64)}, Time: experience.At(at), Line: hour + 1})
	}
	return log
}

// scored returns the mean error of the predictions of some steps' first output, and the share that their intervals hold.
func scored(predictions [][]model.Prediction, steps []experience.Step) (off, held float64) {
	for i, p := range predictions {
		off += math.Abs(p[0].Estimate - numeric.Parse(steps[i].Outputs[0]))
		held += float64(numeric.Count(holds(p[0], steps[i].Outputs[0])))
	}
	return off / float64(len(steps)), held / float64(len(steps))
}

func TestADailyPatternIsFollowedAtAnotherLevelAndNoise(t *testing.T) {
	const from, noise = 24 * 18, 2 // a Friday
	const least = 0.8 * noise      // the true pattern's mean error
	m, steps := building(60, 1, 50, 1).Model(t), building(60, 2, 200, noise).Steps
	if off, held := scored(forecast(t, m, steps, from), steps[from:]); off > 1.25*least || math.Abs(held-0.95) > 0.015 {
		t.Errorf("the next load is off by %.2f, and %.3f of them lie within the intervals", off, held)
	}
	steps = steps[:from+96]
	flat := 0.0
	for _, step := range steps[from:] {
		flat += math.Abs(numeric.Parse(step.Outputs[0])-numeric.Parse(steps[from-1].Outputs[0])) / 96
	}
	if off, held := scored(forecast(t, m, steps, from, 0), steps[from:]); off > 2*flat/3 || held < 0.9 {
		t.Errorf("four days' loads are off by %.2f, and the last value by %.2f; %.3f lie within the intervals", off, flat, held)
	}
}

func TestALawThatNoLongerHoldsYieldsToTheLastValue(t *testing.T) {
	const from = 100
	m, steps := heated(1000, 1).Model(t), heated(1000, 2).Steps
	rng, walk, baseline := rand.New(rand.NewPCG(3, 0)), 40.0, 0.0
	for i := range steps {
		change := rng.NormFloat64() / 10
		walk += change
		baseline += math.Abs(change) / float64(len(steps))
		steps[i].Outputs = []string{strconv.FormatFloat(walk, 'f', 3, 64)}
	}
	if off, _ := scored(forecast(t, m, steps, from), steps[from:]); off > 1.03*baseline {
		t.Errorf("off by %.4f, and the last value by %.4f", off, baseline)
	}
	steps[from].Gap = true
	if p := forecast(t, m, steps[:from+1], from)[0][0]; p.Estimate != numeric.Parse(steps[from-1].Outputs[0]) {
		t.Errorf("after a gap it expects %v, and last saw %s", p.Estimate, steps[from-1].Outputs[0])
	}
}
