package agent

// A sensor of numbers may be a grid's row as well as a measurement, and a measurement may have nothing
// to do with the task. Only steps can tell.

import (
	"math"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// A survey is what some steps show of a world's sensors.
type survey struct {
	// measured lists the sensors that measure. The others make up the situation.
	measured []int
	// fractions says that some sensor has shown one.
	fractions bool
	// needed says that a plan cannot do without the measurements.
	needed bool
	// uniform says that the situations have long been known, and none of them is better than another.
	uniform bool
}

// kind returns the agent that suits the steps.
func (s survey) kind() Kind {
	if s.needed || s.uniform {
		return ControlAgent
	}
	return SchemasAgent
}

func mayMeasure(sensor world.Sensor) bool { return sensor.Number && len(sensor.Values) == 0 }

// survey looks at a model's remembered steps, and at any that follow them.
func (m *objective) survey(model *piaget.Model, latest ...piaget.Step) (s survey) {
	if !slices.ContainsFunc(m.spec.Sensors, mayMeasure) {
		return s
	}
	steps := append(slices.Collect(model.Remembered()), latest...)
	for i, sensor := range m.spec.Sensors {
		if !mayMeasure(sensor) {
			continue
		}
		values := readings(steps, i)
		fractions := slices.ContainsFunc(values, func(x float64) bool { return x > math.Floor(x) })
		s.fractions = s.fractions || fractions
		if fractions && seldomRecur(values) ||
			!fractions && (movesUnevenly(values) || slices.Contains(model.Measurements(), sensor.Name)) {
			s.measured = append(s.measured, i)
		}
	}
	if s.measured == nil {
		return s
	}
	t := m.compare(steps, s.measured)
	_, _, unsaid := m.without(s.measured)
	s.needed = unsaid != nil || !t.recurrent() || t.dependOn(s.measured)
	s.uniform = len(steps) >= fairTry && t.uniform()
	return s
}

func readings(steps []piaget.Step, sensor int) []float64 {
	values := make([]float64, len(steps))
	for i, step := range steps {
		values[i] = world.Number(step.Outputs[sensor])
	}
	return values
}

// seldomRecur reports whether there are too many different values for places, such as a grid's in halves.
func seldomRecur(values []float64) bool {
	const few = 32
	values = slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)
	distinct := len(slices.Compact(values))
	return distinct > few || 4*distinct > 3*len(values)
}

// movesUnevenly reports whether the first values come to a large number by moves of several sizes, as
// a count of millimetres does and a grid's row does not.
func movesUnevenly(values []float64) bool {
	const first, large, several = 8, 32, 4 // a cell's number may move by one, by a row, and back to the start
	moves := map[float64]bool{}
	for i := 1; i < min(len(values), first); i++ {
		if move := math.Abs(values[i] - values[i-1]); move > 0 {
			moves[move] = true
		}
		if math.Abs(values[i]) >= large && len(moves) >= several {
			return true
		}
	}
	return false
}

// without returns the objective in a world that lacks some sensors, and the outputs that are left.
// It fails if the goal names one of those sensors.
func (m *objective) without(sensors []int) (narrow objective, kept []int, err error) {
	spec := m.spec
	spec.Sensors = nil
	for j := range m.spec.Layout().Outputs {
		if slices.Contains(sensors, j) {
			continue
		}
		kept = append(kept, j)
		if j < len(m.spec.Sensors) {
			spec.Sensors = append(spec.Sensors, m.spec.Sensors[j])
		}
	}
	narrow, err = newObjective(spec, m.Task)
	narrow.form, narrow.offline = m.form, m.offline
	return narrow, kept, err
}

// held returns the name of a measurement whose values a model's rules do not tell apart, or "".
func (s survey) held(model *piaget.Model, spec world.Spec) string {
	for _, i := range s.measured {
		if slices.Contains(model.Measurements(), spec.Sensors[i].Name) {
			return spec.Sensors[i].Name
		}
	}
	return ""
}
