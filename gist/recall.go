package gist

// A gist's memory: earlier readings and hidden elements, which its regions test as they do any sensor.
// They stand after the world's sensors, and before any sums.

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// A Recall is a feature of a trial's earlier readings, such as a sensor's change or the latest sign that it showed.
// Or it is a hidden element, such as a count of events.
type Recall = feature.Recall

// A Solver finds hidden elements that bear on how some trials ended. The gist agent has one.
type Solver = feature.Solver

// shown returns the sensors that are the world's own.
func (k *knowledge) shown() []sensor {
	n := slices.IndexFunc(k.Sensors, func(s sensor) bool { return s.Recall != nil || s.Sum != nil })
	if n < 0 {
		return k.Sensors
	}
	return k.Sensors[:n]
}

// source returns the sensor whose values a feature takes.
func (k *knowledge) source(f int) *sensor {
	if r := k.Sensors[f].Recall; r != nil && r.Machine == nil {
		f = k.sensor(r.Sensor)
	}
	return &k.Sensors[f]
}

// world returns what recalled features can read.
func (k *knowledge) world(read func(*sensor, string) float64) feature.World {
	w := feature.World{Sensors: sensorNames(k.shown()), Read: func(f int, text string) float64 { return read(&k.Sensors[f], text) }}
	for _, e := range k.Effectors {
		w.Effectors = append(w.Effectors, e.Name)
	}
	return w
}

func (k *knowledge) isNumber(g feature.Past) bool {
	return g.Values() == nil && k.Sensors[g.Column].Number
}

// recall adds a feature as a sensor, and reports whether it is new and the world's sensors give it.
func (k *knowledge) recall(r Recall) bool {
	g, ok := r.In(k.world((*sensor).learn))
	if !ok || k.sensor(r.Name) >= 0 {
		return false
	}
	k.Sensors = append(k.Sensors, sensor{Name: r.Name, Number: k.isNumber(g), Symbols: slices.Clone(g.Values()), Recall: &r})
	return true
}

func (k *knowledge) recalls() (all []Recall) {
	for _, s := range k.Sensors {
		if s.Recall != nil {
			all = append(all, *s.Recall)
		}
	}
	return all
}

// recalled returns the features behind the recalled sensors, and whether the world's sensors give them all.
func (k *knowledge) recalled() (all feature.Recalled, sound bool) {
	shown := k.shown()
	for i, r := range k.recalls() {
		g, ok := r.In(k.world((*sensor).read))
		if s := k.Sensors[len(shown)+i]; !ok || s.Recall == nil || s.Sum != nil || s.Number != k.isNumber(g) {
			return nil, false
		}
		all = append(all, g)
	}
	return all, true
}

// ColumnName and Spell word features.
func (k *knowledge) ColumnName(f int) string { return k.Sensors[f].Name }

func (k *knowledge) Spell(f int, x float64) string {
	if s := k.source(f); !s.Number {
		return s.Symbols[int(x)]
	}
	return numeric.Spell(x)
}

// recall works out the recalled features at a tick, from so many sensors and the action that led to it.
func (t *trial) recall(tick int, recalled feature.Recalled, action []string, sensors int) {
	var before []float64
	if tick > 0 {
		before = t.row(tick - 1)
	}
	recalled.Fill(t.row(tick), before, action, sensors)
}
