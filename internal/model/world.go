package model

// A model as a world: each step is drawn from its rules.

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/world"
)

// wait is the only action in the world of a model that has no inputs.
const wait = "wait"

// A simulator holds a value for each hidden element, where a [Tracker] holds a belief.
type simulator struct {
	tracker     *Tracker // for its reading of symbols
	spec        world.Spec
	reward, end int // outputs, or -1
	seenAtReset bool

	rng       *rand.Rand // or nil, between episodes
	situation []experience.Value
	follower  *measure.Follower // or nil
}

// World returns a world that behaves as the model says.
func (m *Model) World() (world.World, error) {
	if m.Steps == 0 {
		return nil, errors.New("the model holds no rules to simulate")
	}
	s := &simulator{
		tracker: m.Tracker(), reward: m.Output(experience.Reward), end: m.Output(experience.Terminated), seenAtReset: m.Summary().SeenAtReset,
		situation: make([]experience.Value, m.Theory.Feature(hidden.Hidden, len(m.Theory.Elements))),
	}
	s.spec = world.Spec{Effectors: m.effectors(), Reward: s.reward >= 0, Terminates: s.end >= 0, Discount: m.Task.Discount}
	s.spec.SingleReset = m.Layout.Episode == "" && !s.spec.Terminates && (m.Laws != nil || len(m.Layout.Inputs) == 0)
	for j, name := range m.Layout.Outputs {
		if j != s.reward && j != s.end {
			s.spec.Sensors = append(s.spec.Sensors, m.sensor(name))
		}
	}
	return s, s.spec.Validate()
}

func (m *Model) effectors() (effectors []world.Effector) {
	for c, name := range m.Layout.Inputs {
		effector := world.Effector{Name: name, Values: m.Symbols(name)}
		if explain.Measured(m.Laws, c) {
			effector.Low, effector.High = m.Laws.Columns[c].Low, m.Laws.Columns[c].High
		}
		effectors = append(effectors, effector)
	}
	if effectors == nil {
		effectors = []world.Effector{{Values: []string{wait}}}
	}
	if len(effectors) == 1 {
		effectors[0].Name = world.Action
	}
	return effectors
}

func (m *Model) sensor(name string) world.Sensor {
	return world.Sensor{Name: name, Values: m.Symbols(name), Number: slices.Contains(m.Layout.Numbers, name)}
}

func (s *simulator) Spec() world.Spec { return s.spec }

func (s *simulator) Reset(seed uint64) (world.Outcome, error) {
	m := s.tracker.Model
	s.rng = rand.New(rand.NewPCG(seed, 0))
	clear(s.situation)
	for k, e := range m.Theory.Elements {
		s.situation[m.Theory.Feature(hidden.Hidden, k)] = s.draw(e.Start, 1)
	}
	if m.Laws != nil {
		s.follower = m.Laws.Follow()
	}
	if !s.seenAtReset && len(m.Layout.Inputs) > 0 {
		return world.Outcome{Sensors: make([]string, len(s.spec.Sensors))}, nil
	}
	first := s.outcome(s.step(make([]string, len(m.Layout.Inputs))))
	return world.Outcome{Sensors: first.Sensors}, nil
}

func (s *simulator) Step(action []string) (world.Outcome, error) {
	if _, err := s.spec.Indices(action); err != nil {
		return world.Outcome{}, err
	}
	if s.rng == nil {
		return world.Outcome{}, errors.New("no episode is under way; reset first")
	}
	outcome := s.outcome(s.step(action[:len(s.tracker.Model.Layout.Inputs)]))
	if outcome.Terminated {
		s.rng = nil
	}
	return outcome, nil
}

func (s *simulator) outcome(outputs []string) (o world.Outcome) {
	for j, symbol := range outputs {
		switch x := numeric.Parse(symbol); {
		case j == s.end:
			o.Terminated = experience.Ends(symbol)
		case j != s.reward:
			o.Sensors = append(o.Sensors, symbol)
		case numeric.Finite(x):
			o.Reward = x
		}
	}
	return o
}

// step draws the outputs that follow some inputs, and then the hidden elements' next values.
func (s *simulator) step(inputs []string) []string {
	m := s.tracker.Model
	theory, words := m.Theory, m.Wording()
	copy(s.situation, s.tracker.Look(nil, inputs))
	outputs := make([]string, len(theory.Outputs))
	for j, o := range theory.Outputs {
		if !words.PredictedByLaws(j) {
			v := s.draw(o.Tree.Decide(s.situation), s.situation[theory.Feature(hidden.Previous, j)])
			outputs[j] = m.Vocabularies[len(inputs)+j].Symbol(v)
		}
	}
	if s.follower != nil {
		s.drawMeasurements(inputs, outputs)
	}
	results := s.tracker.Look(s.tracker.Look(nil, inputs), outputs)[len(inputs):]
	copy(s.situation[theory.Feature(hidden.Result, 0):], results)
	var next []experience.Value
	for k, e := range theory.Elements {
		next = append(next, s.draw(e.Update.Decide(s.situation), s.situation[theory.Feature(hidden.Hidden, k)]))
	}
	copy(s.situation[theory.Feature(hidden.Hidden, 0):], next)
	copy(s.situation[theory.Feature(hidden.Previous, 0):], results)
	return outputs
}

// drawMeasurements fills in the outputs that the laws predict.
func (s *simulator) drawMeasurements(inputs, outputs []string) {
	m, laws := s.tracker.Model, s.tracker.Measurements
	for c, symbol := range slices.Concat(inputs, outputs) {
		s.follower.Set(c, laws.number(c, symbol))
	}
	first := len(m.Laws.Thresholds)
	for k := range m.Laws.Columns[first:] {
		s.follower.Set(first+k, float64(s.situation[m.Theory.Feature(hidden.Hidden, k)]))
	}
	s.follower.Draw(s.rng)
	for j := range outputs {
		if c := len(inputs) + j; laws.PredictedByLaws(j) {
			outputs[j] = laws.Spell(c, s.follower.Value(c))
		}
	}
	s.follower.Advance()
}

// draw returns what a decider expects, or a result by its odds if it leaves that to chance. Noise is left out.
func (s *simulator) draw(decider *schema.Schema, earlier experience.Value) experience.Value {
	if decider.Chance {
		left := s.rng.Float64()
		for v, share := range odds(decider, earlier) {
			left -= share
			if left < 0 {
				return v
			}
		}
	}
	return decider.Expected(earlier)
}
