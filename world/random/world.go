// Package random generates worlds of a chosen determinism, accessibility and informativeness, the
// three axes of section 3 of the CALM paper, and tells their truth to tests.
//
// A world's state is a value for each of its properties. Each property answers to one effector, and
// has a transformation for each of that effector's actions. A step applies one to every property at once.
package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/piaget/piaget/world"
)

// Separate streams keep the rules, the chance and a caller's own draws apart under one seed.
const (
	rulesStream  = 0x72756c6573
	chanceStream = 0x6368616e6365
)

// A World is a generated [world.World]. It has no reward, and its episodes never end.
type World struct {
	spec   world.Spec
	values []string
	rules  rules
	state  []int
	chance *rand.Rand
}

// New generates the world that the settings decide.
func New(s Settings) (*World, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	w := &World{values: numbered("v", s.Values), rules: generate(s)}
	effectors := []string{world.Action}
	if s.Effectors > 1 {
		effectors = numbered(world.Action, s.Effectors)
	}
	for _, name := range effectors {
		w.spec.Effectors = append(w.spec.Effectors, world.Effector{Name: name, Values: numbered("a", s.Actions)})
	}
	for _, name := range numbered("p", s.observable()) {
		w.spec.Sensors = append(w.spec.Sensors, world.Sensor{Name: name, Values: w.values})
	}
	w.spec.Description = world.Description{
		Actions: "An action gives each property its next value, by a fixed rule or by chance.",
		Sensors: fmt.Sprintf("%d of the %d properties can be seen, also at a reset.", s.observable(), s.Properties),
		Source:  "Generated from " + s.String() + ".",
	}
	w.restart(0)
	return w, nil
}

// Spec describes the world.
func (w *World) Spec() world.Spec { return w.spec }

// Reset returns to the start state, which is the same for every seed, and shows its observable properties.
func (w *World) Reset(seed uint64) (world.Outcome, error) {
	w.restart(seed)
	return w.observe(), nil
}

// Step transforms every property and shows the observable ones.
func (w *World) Step(action []string) (world.Outcome, error) {
	indices, err := w.spec.Indices(action)
	if err != nil {
		return world.Outcome{}, err
	}
	w.state = w.rules.step(w.state, indices, w.chance)
	return w.observe(), nil
}

func (w *World) restart(seed uint64) {
	w.state = slices.Clone(w.rules.start)
	w.chance = rand.New(rand.NewPCG(seed, chanceStream))
}

func (w *World) observe() world.Outcome {
	sensors := make([]string, len(w.spec.Sensors))
	for p := range sensors {
		sensors[p] = w.values[w.state[p]]
	}
	return world.Outcome{Sensors: sensors}
}

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}
