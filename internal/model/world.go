package model

// A model as a world: each step is drawn from its rules.

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/world"
)

// wait is the only action in the world of a model that has no inputs.
const wait = "wait"

// A simulator draws each step through a tracker.
type simulator struct {
	tracker     *Tracker
	spec        world.Spec
	reward, end int // outputs, or -1
	seenAtReset bool

	rng *rand.Rand // or nil, between episodes
}

// World returns a world that behaves as the model says.
func (m *Model) World() (world.World, error) {
	if m.Steps == 0 {
		return nil, errors.New("the model holds no rules to simulate")
	}
	s := &simulator{
		tracker: m.Tracker(), reward: m.Output(experience.Reward), end: m.Output(experience.Terminated), seenAtReset: m.Summary().SeenAtReset,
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
		if data := m.Data.Of(c); data != nil {
			effector = world.Ids(name, "")
			for _, literal := range data.Literals() {
				effector.Values = lists.Including(effector.Values, literal)
			}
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
	s.tracker.Forget("")
	s.tracker.Filter.DrawStart(s.rng)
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

// step draws the outputs that follow some inputs.
func (s *simulator) step(inputs []string) []string {
	s.tracker.Begin(experience.Step{Inputs: inputs})
	return s.tracker.Draw(s.rng)
}
