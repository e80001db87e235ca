package model

// Ensemble forecasting: many copies of an episode's state, each of which draws its own empty outputs.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// members is the size of an ensemble. The 5th and the 195th of 199 draws hold 95% of further ones.
const (
	members = 199
	outside = 4 // of the draws, on each side of an interval
)

// An ensemble is some ways in which an episode may have gone since its outputs were last seen.
type ensemble struct {
	simulator *Tracker
	// registers are the episode's own, which all members read.
	registers *feature.Registers
	places    [members]place
	// steps counts those taken. It seeds the draws, so that asking for a prediction changes no later one.
	steps  uint64
	source rand.PCG
	draws  [][members]draw // by output
}

// A draw is a member's value of an output, and what it had predicted.
type draw struct {
	value      float64 // a measurement's, or the number of a symbol
	prediction Prediction
}

// newEnsemble returns one whose members all stand before the step in hand.
func (f *Forecaster) newEnsemble() *ensemble {
	if f.simulator == nil {
		f.simulator = f.Fresh()
		f.simulator.message.held, f.simulator.message.borrowed = f.message.held, true
	}
	e := &ensemble{simulator: f.simulator, registers: f.message.registers}
	for i := range e.places {
		e.places[i].bookmark = f.Filter.Mark(e.places[i].bookmark)
		if f.Follower != nil {
			e.places[i].follower = f.Follower.Branch(e.random(i), i%2 == 1)
		}
	}
	e.steps++
	return e
}

// begin gives the simulator a member's place and a step's inputs, and returns the member's random numbers for that step.
func (e *ensemble) begin(member int, step experience.Step) *rand.Rand {
	t, at := e.simulator, &e.places[member]
	t.Filter.Resume(at.bookmark)
	t.Follower, t.message.registers = at.follower, e.registers
	if t.Follower != nil {
		t.Follower.Clear()
	}
	t.Begin(experience.Step{Inputs: step.Inputs, Time: step.Time})
	return e.random(member)
}

// random returns a member's random numbers for the step in hand. Each pair of members has the same ones.
func (e *ensemble) random(member int) *rand.Rand {
	const scramble = 0x9e3779b97f4a7c15
	e.source.Seed((e.steps+1)*scramble, uint64(member/2+1)*scramble)
	return rand.New(&e.source)
}

// advance moves each member on by a step, with the outputs that a tracker has seen and its own draws of the others.
func (e *ensemble) advance(step experience.Step, seen *Tracker) {
	t := e.simulator
	for i := range e.places {
		rng, at := e.begin(i, step), &e.places[i]
		t.Values = append(t.Values[:0], seen.Values...)
		for c := len(step.Inputs); c < len(t.Values) && t.Follower != nil; c++ {
			t.Follower.Set(c, seen.Follower.Value(c))
		}
		t.Filter.DrawElements(rng)
		t.drawEmpty(rng)
		t.Filter.Resume(at.bookmark) // so that it keeps its beliefs, for the outputs to correct
		t.Advance(nil)
		at.bookmark = t.Filter.Mark(at.bookmark)
	}
	e.steps++
}

// predict replaces a step's predictions with those of the members together.
func (e *ensemble) predict(step experience.Step, predictions []Prediction) {
	t, inputs := e.simulator, len(step.Inputs)
	if e.draws == nil {
		e.draws = make([][members]draw, len(predictions))
	}
	for i := range e.places {
		rng := e.begin(i, step)
		t.predict()
		t.Values = append(t.Values, make([]experience.Value, len(predictions))...)
		t.Filter.DrawElements(rng)
		t.drawEmpty(rng)
		for j, p := range t.Predictions {
			e.draws[j][i] = draw{float64(t.Values[inputs+j]), p}
			if p.Measured {
				e.draws[j][i].value = t.Follower.Value(inputs + j)
			}
		}
	}
	for j := range predictions {
		draws := e.draws[j][:]
		switch first := draws[0].prediction; {
		case !slices.ContainsFunc(draws, func(d draw) bool { return d.prediction != first }):
			predictions[j] = first // nothing that it goes by is in doubt
		case first.Measured:
			predictions[j] = median(draws)
		default:
			predictions[j] = t.commonest(draws, inputs+j)
		}
	}
}

// median sums up the draws of a measurement.
func median(draws []draw) Prediction {
	column := func(read func(d *draw) float64) (sorted [members]float64) {
		for i := range draws {
			sorted[i] = read(&draws[i])
		}
		slices.Sort(sorted[:])
		return sorted
	}
	values := column(func(d *draw) float64 { return d.value })
	estimates := column(func(d *draw) float64 { return d.prediction.Estimate }) // which spares it one step's noise
	middle := slices.IndexFunc(draws, func(d draw) bool { return cmp.Compare(d.prediction.Estimate, estimates[members/2]) == 0 })
	p := draws[middle].prediction
	if !math.IsNaN(values[0]) {
		p.Low = min(p.Low, values[outside])
		p.High = max(p.High, values[members-1-outside])
	}
	return p
}

// commonest sums up the draws of a symbol.
func (t *Tracker) commonest(draws []draw, column int) Prediction {
	counts := make([]int, t.Model.Vocabularies[column].Len()+1)
	for _, d := range draws {
		counts[int(d.value)] += numeric.Count(d.value > 0)
	}
	most := slices.Max(counts)
	p := Prediction{Output: draws[0].prediction.Output, Value: t.Spell(column, experience.Value(slices.Index(counts, most)))}
	p.Probability = float64(most*numeric.Count(p.Value != "")) / (members + 1)
	for _, d := range draws {
		if d.prediction.Value == p.Value {
			p.Rule = d.prediction.Rule
			break
		}
	}
	return p
}
