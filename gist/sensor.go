package gist

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/world"
)

// A sensor turns what the world shows into a feature: a number, a symbol's index, or NaN if missing.
type sensor struct {
	Name    string   `json:"name"`
	Number  bool     `json:"number,omitempty"`
	Symbols []string `json:"symbols,omitempty"`
	// Recall or Sum, if not nil, says how to work the feature out from the world's sensors.
	Recall *Recall `json:"recall,omitempty"`
	Sum    Sum     `json:"sum,omitempty"`
}

func (s *sensor) read(value string) float64 {
	if s.Number {
		return world.Number(value)
	}
	if i := slices.Index(s.Symbols, value); i >= 0 {
		return float64(i)
	}
	return math.NaN()
}

// learn is read that takes in a new symbol.
func (s *sensor) learn(value string) float64 {
	if !s.Number && value != "" && len(s.Symbols) < experience.MaxValues && !slices.Contains(s.Symbols, value) {
		s.Symbols = append(s.Symbols, strings.Clone(value))
	}
	return s.read(value)
}

func sensorNames(sensors []sensor) (names []string) {
	for _, s := range sensors {
		names = append(names, s.Name)
	}
	return names
}

func checkReading(values []string, spec world.Spec) error {
	if len(values) != len(spec.Sensors) {
		return fmt.Errorf("got %d sensor values, but the world lists %d sensors", len(values), len(spec.Sensors))
	}
	return nil
}

// alike is equality under which a missing value equals another.
func alike(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// An echoDetector finds the sensors that only repeat the last action, as one's own speed may.
// Such a sensor goes with many outcomes and causes none, so no state is split on it.
type echoDetector struct {
	switches, repeats int
	// By sensor: the switches of action at which it changed, and the repeats of an action that left it
	// elsewhere than the time before.
	changed, differed []int
	last              map[uint16][2][]float64 // by controller: its parameters, and the sensors that followed
}

func newEchoDetector(sensors int) *echoDetector {
	return &echoDetector{changed: make([]int, sensors), differed: make([]int, sensors), last: map[uint16][2][]float64{}}
}

func (d *echoDetector) add(t *trial) {
	sensors := len(d.changed)
	count := func(counts []int, a, b []float64) {
		for f := range counts {
			if !alike(a[f], b[f]) {
				counts[f]++
			}
		}
	}
	for tick, c := range t.controllers {
		if tick > 0 && c == t.controllers[tick-1] {
			continue
		}
		parameters, after := t.row(tick)[sensors:], t.row(tick+1)
		d.switches++
		count(d.changed, t.row(tick), after)
		if last, ok := d.last[c]; ok && slices.Equal(parameters, last[0]) {
			d.repeats++
			count(d.differed, after, last[1])
		}
		d.last[c] = [2][]float64{parameters, after}
	}
}

func (d *echoDetector) isEcho(f int) bool {
	return 4*d.changed[f] > d.switches && 8*d.differed[f] < d.repeats
}

// A changeDetector notices sensors that change course, at which exploration switches controllers.
// Each is measured against its own usual changes, so units do not matter.
type changeDetector struct {
	squares []float64 // by sensor: the sum of its squared bends
	ticks   int
}

// abrupt is the size of a change of course, as a multiple of the sensor's usual one.
const abrupt = 3

// bend is how far a feature departs at a tick from the course that it was on.
func bend(t *trial, tick, f int) float64 {
	if tick < 2 {
		return 0
	}
	if b := t.row(tick)[f] - 2*t.row(tick - 1)[f] + t.row(tick - 2)[f]; !math.IsNaN(b) {
		return b
	}
	return 0
}

func (d *changeDetector) add(t *trial) {
	for tick := range t.ticks() + 1 {
		for f := range d.squares {
			b := bend(t, tick, f)
			d.squares[f] += b * b
		}
	}
	d.ticks += t.ticks()
}

// changes counts the sensors that bend at a tick by more than so many times their usual.
func (d *changeDetector) changes(t *trial, tick int, times float64) (n int) {
	for f, squares := range d.squares {
		if b := bend(t, tick, f); b*b*float64(d.ticks) > times*times*squares {
			n++
		}
	}
	return n
}
