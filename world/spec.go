package world

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/numeric"
)

// Action is the name of a world's effector when it has only one.
const Action = "action"

const episodeColumn = "episode"

// A Spec says what a world takes and what it gives back.
type Spec struct {
	Effectors []Effector
	Sensors   []Sensor

	// Reward says that steps earn rewards.
	Reward bool
	// Terminates says that an episode can reach an end of its own.
	Terminates bool
	// SingleReset says that only the first reset is possible, so the world has one episode.
	SingleReset bool
	// Discount is what a reward counts for if it comes one step later, up to 1. It is 0 if the world states none.
	Discount float64

	// Goal is the world's own task, if it has one, as a condition that [NewGoal] accepts.
	Goal string
	// Idle is the value of the first effector under which the agent does nothing, if there is one.
	Idle string

	Description Description
}

// An Effector is one part of an action: a choice among values, or a controller's parameter.
type Effector struct {
	Name   string
	Values []string
	// Low and High bound the numbers that an effector without Values takes.
	Low, High float64
	// Data says that the Values only stand for any ids, as a key's or a user's do. They are drawn, not tried one by one.
	Data bool
}

// Ids returns an effector of Data whose values are numbers after a prefix. They are few enough to come again in an episode.
func Ids(name, prefix string) Effector {
	const ids = 10
	e := Effector{Name: name, Data: true}
	for i := range ids {
		e.Values = append(e.Values, fmt.Sprint(prefix, i+1))
	}
	return e
}

// IsNumber reports whether the effector takes a number.
func (e Effector) IsNumber() bool { return len(e.Values) == 0 && e.Low < e.High }

// A Sensor is one part of what is seen.
type Sensor struct {
	Name string
	// Values lists what the sensor can show, if that is known.
	Values []string
	// Number says that its values are numbers rather than symbols.
	Number bool
	// Mask, if not nil, says which part of an action it allows.
	Mask *Mask
}

// A Description tells a person about a world, in a sentence or two a field. Any may be empty.
type Description struct {
	Actions, Sensors, Rewards, Source string
}

// Layout returns the columns of the world's steps. The inputs are the effectors. The outputs are
// the sensors, then the reward if there is one, then the end of the episode if it can terminate.
func (s Spec) Layout() experience.Layout {
	layout := experience.Layout{Episode: episodeColumn}
	for _, effector := range s.Effectors {
		layout.Inputs = append(layout.Inputs, effector.Name)
		if effector.IsNumber() {
			layout.Numbers = append(layout.Numbers, effector.Name)
		}
	}
	for _, sensor := range s.Sensors {
		layout.Outputs = append(layout.Outputs, sensor.Name)
		if sensor.Number {
			layout.Numbers = append(layout.Numbers, sensor.Name)
		}
		if sensor.Number && len(sensor.Values) > 0 {
			layout.Discrete = append(layout.Discrete, sensor.Name)
		}
	}
	if s.Reward {
		layout.Outputs = append(layout.Outputs, experience.Reward)
		layout.Numbers = append(layout.Numbers, experience.Reward)
	}
	if s.Terminates {
		layout.Outputs = append(layout.Outputs, experience.Terminated)
	}
	return layout
}

// Indices returns where each part of an action stands among its effector's values, or the error
// with which a world refuses the action. A number's index is 0.
func (s Spec) Indices(action []string) ([]int, error) {
	if len(action) != len(s.Effectors) {
		return nil, fmt.Errorf("action %q needs one value for each effector, and there are %d", action, len(s.Effectors))
	}
	indices := make([]int, len(action))
	for i, effector := range s.Effectors {
		if effector.IsNumber() {
			if x, err := strconv.ParseFloat(action[i], 64); err != nil || !(x >= effector.Low && x <= effector.High) {
				return nil, fmt.Errorf("%s must be a number from %v to %v, not %q", effector.Name, effector.Low, effector.High, action[i])
			}
			continue
		}
		indices[i] = slices.Index(effector.Values, action[i])
		if indices[i] < 0 {
			return nil, fmt.Errorf("unknown %s %q; use one of: %s", effector.Name, action[i], strings.Join(effector.Values, ", "))
		}
	}
	return indices, nil
}

// RandomAction draws a value for each effector, uniformly.
func (s Spec) RandomAction(rng *rand.Rand) []string {
	action := make([]string, len(s.Effectors))
	for i, effector := range s.Effectors {
		if effector.IsNumber() {
			action[i] = strconv.FormatFloat(effector.Low+rng.Float64()*(effector.High-effector.Low), 'g', -1, 64)
		} else {
			action[i] = effector.Values[rng.IntN(len(effector.Values))]
		}
	}
	return action
}

// Validate reports a spec that cannot be acted on, or whose recording would be misread.
func (s Spec) Validate() error {
	if len(s.Effectors) == 0 {
		return errors.New("there is no effector")
	}
	if len(s.Effectors) == 1 && s.Effectors[0].Name != Action {
		return fmt.Errorf("the only effector is named %q; name it %q", s.Effectors[0].Name, Action)
	}
	if !(s.Discount >= 0 && s.Discount <= 1) {
		return fmt.Errorf("the discount is %v; it must be from 0 to 1", s.Discount)
	}
	layout := s.Layout()
	for _, name := range layout.Columns()[:len(s.Effectors)+len(s.Sensors)] {
		switch strings.ToLower(name) {
		case episodeColumn, experience.Reward, experience.Terminated, "truncated":
			return fmt.Errorf("the name %q has its own meaning in a log; choose another", name)
		}
	}
	for _, effector := range s.Effectors {
		if len(effector.Values) == 0 && !(effector.IsNumber() && numeric.Finite(effector.High-effector.Low)) {
			return fmt.Errorf("effector %q has no values", effector.Name)
		}
		if err := validateValues(effector.Values); err != nil {
			return fmt.Errorf("effector %q: %w", effector.Name, err)
		}
	}
	for _, sensor := range s.Sensors {
		if err := validateValues(sensor.Values); err != nil {
			return fmt.Errorf("sensor %q: %w", sensor.Name, err)
		}
	}
	if err := s.validateMasks(); err != nil {
		return err
	}
	if s.Idle != "" && !slices.Contains(s.Effectors[0].Values, s.Idle) {
		return fmt.Errorf("the idle action %q is not a value of effector %q", s.Idle, s.Effectors[0].Name)
	}
	if s.Goal != "" {
		if _, err := NewGoal(s.Goal, s.Sensors); err != nil {
			return err
		}
	}
	return layout.Validate()
}

func validateValues(values []string) error {
	seen := map[string]bool{}
	for _, value := range values {
		if value == "" {
			return errors.New("a value is empty, which means missing")
		}
		if seen[value] {
			return fmt.Errorf("value %q is listed twice", value)
		}
		seen[value] = true
	}
	return nil
}
