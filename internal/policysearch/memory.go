package policysearch

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/world"
)

const (
	// mostSteps bounds the memory, which keeps the cost of replanning flat.
	mostSteps = 1 << 15
	// mostSymbols is the number of a sensor's symbols that are told apart. Later ones count as missing.
	mostSymbols = 16
	// shortestHorizon is how far ahead to plan while the world has shown no time limit.
	shortestHorizon = 200
	// offlineHorizon is that for a plan which no real trial will show to fail later.
	offlineHorizon = 600
)

// An episode is an unbroken stretch of steps.
type episode struct {
	// states has one more entry than actions and rewards.
	states  []state
	actions []action
	rewards []float64
	// starts says that it began as trials do, and ended that the world terminated it.
	starts, ended bool
}

func (e *episode) ticks() int { return len(e.actions) }

func (e *episode) discountedReturn(discount float64) (sum float64) {
	for _, reward := range slices.Backward(e.rewards) {
		sum *= discount
		if !math.IsNaN(reward) {
			sum += reward
		}
	}
	return sum
}

// A memory holds the latest episodes of a world, as numbers.
type memory struct {
	spec     world.Spec
	outputs  int // of a step
	actions  actionSpace
	symbols  [][]string // by sensor
	episodes []*episode
	solver   feature.Solver // or nil
	// steps and trials count all that there have been, forgotten or not.
	steps, trials int
	held          int // states
}

func newMemory(spec world.Spec) (memory, error) {
	actions, err := newActionSpace(spec)
	if err == nil && len(spec.Sensors) == 0 {
		err = errors.New("the world has no sensor")
	}
	return memory{spec: spec, outputs: len(spec.Layout().Outputs), actions: actions, symbols: make([][]string, len(spec.Sensors))}, err
}

// read returns the state that a step's outputs show, and takes in new symbols.
func (m *memory) read(outputs []string) state {
	s := make(state, len(m.spec.Sensors))
	for f := range s {
		s[f] = m.number(f, outputs[f])
	}
	return s
}

// number reads one sensor's value.
func (m *memory) number(f int, value string) float64 {
	if m.spec.Sensors[f].Number {
		return world.Number(value)
	}
	return m.symbol(f, value)
}

func (m *memory) symbol(f int, value string) float64 {
	if i := slices.Index(m.symbols[f], value); i >= 0 {
		return float64(i)
	} else if value == "" || len(m.symbols[f]) == mostSymbols {
		return math.NaN()
	}
	m.symbols[f] = append(m.symbols[f], strings.Clone(value))
	return float64(len(m.symbols[f]) - 1)
}

// value returns a sensor's number or its symbol.
func (m *memory) value(f int, x float64) any {
	if m.spec.Sensors[f].Number {
		return x
	} else if x >= 0 && int(x) < len(m.symbols[f]) {
		return m.symbols[f][int(x)]
	}
	return ""
}

// ColumnName and Spell word features of the sensors.
func (m *memory) ColumnName(f int) string       { return m.spec.Sensors[f].Name }
func (m *memory) Spell(f int, x float64) string { return fmt.Sprint(m.value(f, x)) }

// world returns what recalled features can read.
func (m *memory) world() feature.World {
	layout := m.spec.Layout()
	return feature.World{Sensors: layout.Outputs[:len(m.spec.Sensors)], Effectors: layout.Inputs, Read: m.number}
}

// spell is the reverse of read.
func (m *memory) spell(s state) []string {
	values := make([]string, len(m.spec.Sensors))
	for f := range values {
		values[f] = m.Spell(f, s[f])
	}
	return values
}

// specSeen returns the world's spec with the symbols that each sensor has shown, unless it lists them.
func (m *memory) specSeen() world.Spec {
	spec := m.spec
	spec.Sensors = slices.Clone(spec.Sensors)
	for f, sensor := range spec.Sensors {
		if sensor.Values == nil {
			spec.Sensors[f].Values = m.symbols[f]
		}
	}
	return spec
}

// begin opens an episode, and forgets the oldest beyond the limit.
func (m *memory) begin(s state, starts bool) *episode {
	for m.held++; m.held > mostSteps && len(m.episodes) > 1; {
		m.held -= len(m.episodes[0].states)
		m.episodes = m.episodes[1:]
	}
	m.episodes = append(m.episodes, &episode{states: []state{s}, starts: starts})
	m.trials++
	return m.episodes[len(m.episodes)-1]
}

// add puts a step at the end of an open episode or, if it does not follow from that, in a new one.
func (m *memory) add(open *episode, step experience.Step) *episode {
	m.steps++
	if len(step.Outputs) != m.outputs { // which of them is which cannot be told
		step.Outputs = make([]string, m.outputs)
	}
	s, action := m.read(step.Outputs), m.actions.read(step.Inputs)
	if open == nil || action == nil || step.Gap {
		return m.begin(s, action == nil)
	}
	m.held++
	reward := 0.0
	if m.spec.Reward {
		reward = world.Number(step.Outputs[len(s)])
	}
	open.states = append(open.states, s)
	open.actions = append(open.actions, action)
	open.rewards = append(open.rewards, reward)
	if m.spec.Terminates {
		open.ended = experience.Ends(step.Outputs[len(step.Outputs)-1])
	}
	return open
}

// timeLimit returns the length at which the world stops its episodes, or 0 if it has shown none.
func (m *memory) timeLimit() int {
	longest, evidence := 0, 0
	for _, e := range m.episodes {
		if e.ticks() > longest {
			longest = e.ticks()
			evidence = 0
		}
		if e.ticks() == longest {
			evidence++
			if !e.ended { // some worlds call it an end, but then it may be a coincidence
				evidence++
			}
		}
	}
	if evidence < 4 {
		return 0
	}
	return longest
}

// horizon returns the number of ticks to plan for: at least so many, unless the world has shown its limit.
func (m *memory) horizon(least, limit int) int {
	horizon := m.timeLimit()
	if horizon == 0 {
		horizon = least
		for _, e := range m.episodes {
			horizon = max(horizon, e.ticks()*3/2)
		}
	}
	return min(horizon, limit)
}
