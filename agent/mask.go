package agent

// Keeping to action masks. A plan on rules foresees them, as it does any sensor.

import (
	"slices"

	"github.com/piaget/piaget/world"
)

// standIn returns the action that is taken in a state in place of one that its masks forbid, or else that one itself.
func (c *mdp) standIn(state, action int) int {
	if len(c.masks) == 0 {
		return action
	}
	if c.standIns[state] == nil {
		sensors := c.Sensors(state)
		for _, action := range c.actions {
			c.standIns[state] = append(c.standIns[state], c.number(c.spec.Allowed(action, sensors)))
		}
	}
	return c.standIns[state][action]
}

func (c *mdp) allows(state, action int) bool { return c.standIn(state, action) == action }

// withStandIns returns the world for an agent that knows nothing of masks. A forbidden action does what its stand-in does.
func withStandIns(w world.World) world.World {
	if w.Spec().Masks() == nil {
		return w
	}
	return &standingIn{World: w}
}

type standingIn struct {
	world.World
	sensors []string
}

func (s *standingIn) Reset(seed uint64) (world.Outcome, error) { return s.note(s.World.Reset(seed)) }

func (s *standingIn) Step(action []string) (world.Outcome, error) {
	return s.note(s.World.Step(s.Spec().Allowed(action, s.sensors)))
}

func (s *standingIn) note(outcome world.Outcome, err error) (world.Outcome, error) {
	if err == nil {
		s.sensors = slices.Clone(outcome.Sensors)
	}
	return outcome, err
}
