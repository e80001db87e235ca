package world

// Action masks. A mask is a sensor, so it is recorded, learned and foreseen as any other is.

import (
	"fmt"
	"slices"
)

// A Mask makes a sensor say whether an effector may take a value in the next action: "true" or "false".
type Mask struct {
	Effector int
	Value    string
}

// Masks returns the indices of the sensors that are masks.
func (s Spec) Masks() (sensors []int) {
	for i, sensor := range s.Sensors {
		if sensor.Mask != nil {
			sensors = append(sensors, i)
		}
	}
	return sensors
}

// Masked returns the spec without the effectors' values that some sensors' values forbid. An effector
// keeps its last one, since there has to be an action.
func (s Spec) Masked(sensors []string) Spec {
	for i, sensor := range s.Sensors {
		if sensor.Mask == nil || sensors[i] != "false" || len(s.Effectors[sensor.Mask.Effector].Values) == 1 {
			continue
		}
		s.Effectors = slices.Clone(s.Effectors)
		e := &s.Effectors[sensor.Mask.Effector]
		e.Values = slices.DeleteFunc(slices.Clone(e.Values), func(value string) bool { return value == sensor.Mask.Value })
	}
	return s
}

// Allowed returns an action with each value that some sensors' values forbid replaced by the first that they allow.
func (s Spec) Allowed(action, sensors []string) []string {
	for i, e := range s.Masked(sensors).Effectors {
		if len(e.Values) < len(s.Effectors[i].Values) && slices.Contains(s.Effectors[i].Values, action[i]) && !slices.Contains(e.Values, action[i]) {
			action = slices.Clone(action)
			action[i] = e.Values[0]
		}
	}
	return action
}

func (s Spec) validateMasks() error {
	for _, i := range s.Masks() {
		mask := s.Sensors[i].Mask
		if mask.Effector < 0 || mask.Effector >= len(s.Effectors) || !slices.Contains(s.Effectors[mask.Effector].Values, mask.Value) {
			return fmt.Errorf("sensor %q allows %q, which is no value of its effector", s.Sensors[i].Name, mask.Value)
		}
	}
	return nil
}
