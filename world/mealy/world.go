package mealy

import (
	"errors"

	"github.com/piaget/piaget/world"
)

// World runs the machine as a world with the effector "action" and the sensor "output".
// Nothing is seen at a reset. An action that the present state lacks shows nothing and changes nothing.
func (m Machine) World(description world.Description) (world.World, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	actions := m.Actions()
	if len(actions) == 0 {
		return nil, errors.New("the machine has no transitions, so there is no action to take")
	}
	spec := world.Spec{
		Effectors:   []world.Effector{{Name: world.Action, Values: actions}},
		Sensors:     []world.Sensor{{Name: "output", Values: m.outputs()}},
		Description: description,
	}
	return &running{machine: m, spec: spec, state: m.Start}, nil
}

type running struct {
	machine Machine
	spec    world.Spec
	state   int
}

func (r *running) Spec() world.Spec { return r.spec }

func (r *running) Reset(uint64) (world.Outcome, error) {
	r.state = r.machine.Start
	return world.Outcome{Sensors: []string{""}}, nil
}

func (r *running) Step(action []string) (world.Outcome, error) {
	if _, err := r.spec.Indices(action); err != nil {
		return world.Outcome{}, err
	}
	t, ok := r.machine.States[r.state][action[0]]
	if ok {
		r.state = t.Next
	}
	return world.Outcome{Sensors: []string{t.Output}}, nil
}
