package random

import (
	"errors"
	"fmt"
	"math"

	"github.com/piaget/piaget/world/internal/setting"
)

// These bound a world's memory and the time it takes to draw.
const (
	maxSize  = 1000    // of any one count
	maxCases = 1 << 20 // in all tables together
)

// Settings decide a world: the same settings give the same world. Start from [Defaults].
type Settings struct {
	// Determinism is the share of transformations that are not left to chance.
	Determinism float64
	// Accessibility is the share of properties that have a sensor.
	Accessibility float64
	// Informativeness is the share of properties that the average deterministic transformation ignores.
	Informativeness float64

	// Properties counts the properties, hidden ones included, and Values the values of each.
	Properties, Values int
	// Effectors counts the effectors, and Actions the values of each.
	Effectors, Actions int

	// Seed chooses the world's rules. Chance while it runs follows the seed of the reset.
	Seed uint64
}

// Defaults returns the settings of a small world with a little chance and one hidden property.
func Defaults() Settings {
	return Settings{
		Determinism: 0.9, Accessibility: 0.8, Informativeness: 0.7,
		Properties: 5, Values: 2, Effectors: 1, Actions: 3,
		Seed: 1,
	}
}

// ParseSettings reads a list such as "determinism=0.8,seed=3". What it leaves out keeps its default.
func ParseSettings(list string) (Settings, error) {
	s := Defaults()
	if err := setting.Parse(list, s.named()); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// String returns all the settings, as [ParseSettings] reads them.
func (s Settings) String() string { return setting.Format(s.named()) }

type field[T any] struct {
	name  string
	value *T
}

func (s *Settings) axes() []field[float64] {
	return []field[float64]{{"determinism", &s.Determinism}, {"accessibility", &s.Accessibility}, {"informativeness", &s.Informativeness}}
}

func (s *Settings) sizes() []field[int] {
	return []field[int]{{"properties", &s.Properties}, {"values", &s.Values}, {"effectors", &s.Effectors}, {"actions", &s.Actions}}
}

func (s *Settings) named() (all []setting.Setting) {
	for _, axis := range s.axes() {
		all = append(all, setting.Setting{Name: axis.name, Value: axis.value, Kind: "a number from 0 to 1"})
	}
	for _, size := range s.sizes() {
		all = append(all, setting.Setting{Name: size.name, Value: size.value, Kind: "a whole number"})
	}
	return append(all, setting.Setting{Name: "seed", Value: &s.Seed, Kind: "a whole number, 0 or more"})
}

func (s Settings) validate() error {
	for _, axis := range s.axes() {
		if x := *axis.value; math.IsNaN(x) || x < 0 || x > 1 {
			return fmt.Errorf("%s must be from 0 to 1, not %v", axis.name, x)
		}
	}
	for _, size := range s.sizes() {
		if n := *size.value; n < 1 || n > maxSize {
			return fmt.Errorf("%s must be from 1 to %d, not %d", size.name, maxSize, n)
		}
	}
	switch parents := math.Ceil(s.meanParents()); {
	case s.Values < 2:
		return errors.New("values must be at least 2, or nothing could change")
	case s.Effectors > s.Properties:
		return errors.New("each effector needs a property to act on; lower effectors or raise properties")
	case s.observable() == 0:
		return fmt.Errorf("accessibility %v leaves none of the %d properties observable; raise it", s.Accessibility, s.Properties)
	case float64(s.deterministic())*math.Pow(float64(s.Values), parents) > maxCases:
		return fmt.Errorf("transformations that depend on %v properties make the world too large; raise informativeness or lower the sizes", parents)
	}
	return nil
}

func (s Settings) observable() int { return round(s.Accessibility * float64(s.Properties)) }

func (s Settings) deterministic() int { return round(s.Determinism * float64(s.Properties*s.Actions)) }

func (s Settings) meanParents() float64 {
	// Rounded, because 1-0.7 of 10 is a hair over 3 in floating point.
	return math.Round((1-s.Informativeness)*float64(s.Properties)*1e9) / 1e9
}

func round(x float64) int { return int(math.Round(x)) }
