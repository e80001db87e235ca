package random

import (
	"fmt"
	"slices"
)

// A Property is one variable of a world's state.
type Property struct {
	Name string
	// Hidden says that it has no sensor.
	Hidden bool
}

// Properties returns all the properties; elsewhere a property is its index here.
// The observable ones come first, so that property i is sensor i.
func (w *World) Properties() []Property {
	var properties []Property
	for p, name := range numbered("p", len(w.state)) {
		properties = append(properties, Property{Name: name, Hidden: p >= len(w.spec.Sensors)})
	}
	return properties
}

// Transformation returns what an action does to a property.
func (w *World) Transformation(property int, action []string) (Transformation, error) {
	if property < 0 || property >= len(w.state) {
		return Transformation{}, fmt.Errorf("there is no property %d", property)
	}
	indices, err := w.spec.Indices(action)
	if err != nil {
		return Transformation{}, err
	}
	t := w.rules.transformation(property, indices)
	t.Parents = slices.Clone(t.Parents)
	return t, nil
}

// Next returns the value that a property would have if the action were taken now, or the empty
// string if that is left to chance. It does not disturb the world.
func (w *World) Next(property int, action []string) (string, error) {
	t, err := w.Transformation(property, action)
	if err != nil || !t.Deterministic {
		return "", err
	}
	return w.values[t.apply(w.state, len(w.values))], nil
}
