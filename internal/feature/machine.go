package feature

// A hidden element as a plan keeps it: a small Moore machine, which the actions and the sensors' symbols drive.

import "slices"

// A Machine is a hidden element as a table. It starts a trial at its first value, and steps at each row.
type Machine struct {
	// Values say in the log's words what holds at each.
	Values  []string `json:"values"`
	Drivers []Driver `json:"drivers"`
	// Next gives the value that follows, by value and then by event. Events number the combinations of
	// the drivers' symbols, with the last driver's changing fastest.
	Next [][]int `json:"next"`
	// AtReset says that it steps at a trial's first row too.
	AtReset bool `json:"at_reset,omitempty"`
}

// A Driver is a sensor or an effector that a machine reads.
type Driver struct {
	Name     string `json:"name"`
	Effector bool   `json:"effector,omitempty"`
	// Symbols are those that it tells apart. Any other, or none, counts as one more after them.
	Symbols []string `json:"symbols"`
}

// mostEvents bounds the width of a machine's table.
const mostEvents = 1 << 10

// Events returns the number of a machine's, or 0 if there are too many.
func (m *Machine) Events() int {
	events := 1
	for _, d := range m.Drivers {
		events *= len(d.Symbols) + 1
		if events > mostEvents {
			return 0
		}
	}
	return events
}

func (m *Machine) valid() bool {
	events := m.Events()
	return events > 0 && len(m.Values) > 0 && len(m.Next) == len(m.Values) && !slices.ContainsFunc(m.Next, func(next []int) bool {
		return len(next) != events || slices.Min(next) < 0 || slices.Max(next) >= len(m.Values)
	})
}

// An element is a machine with its drivers found in a world.
type element struct {
	*Machine
	name    string
	places  []int       // by driver: among the sensors or the effectors
	numbers [][]float64 // by driver: a sensor's symbols, as rows hold them
}

// newElement returns nil if the machine is unsound, or the world lacks a driver.
func newElement(name string, m *Machine, w World) *element {
	if !m.valid() {
		return nil
	}
	e := &element{Machine: m, name: name, numbers: make([][]float64, len(m.Drivers))}
	for i, d := range m.Drivers {
		place := slices.Index(w.Sensors, d.Name)
		if d.Effector {
			place = slices.Index(w.Effectors, d.Name)
		}
		if place < 0 {
			return nil
		}
		e.places = append(e.places, place)
		for _, symbol := range d.Symbols {
			if !d.Effector {
				e.numbers[i] = append(e.numbers[i], w.Read(place, symbol))
			}
		}
	}
	return e
}

// step returns the value at a row, given the one held before it, which is missing at the first.
func (e *element) step(held float64, row []float64, action []string) float64 {
	if !known(held) {
		if !e.AtReset {
			return 0
		}
		held = 0
	}
	event := 0
	for i := range e.Drivers {
		d, place, symbol := &e.Drivers[i], e.places[i], -1
		if !d.Effector {
			symbol = slices.Index(e.numbers[i], row[place])
		} else if place < len(action) {
			symbol = slices.Index(d.Symbols, action[place])
		}
		if symbol < 0 {
			symbol = len(d.Symbols)
		}
		event = event*(len(d.Symbols)+1) + symbol
	}
	return float64(e.Next[int(held)][event])
}
