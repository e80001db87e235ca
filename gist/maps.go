package gist

// This file holds the action schemas of section 2 of the paper: a controller's maps and decision regions.

import (
	"math"
	"slices"
)

// An actionSchema is what is expected of a state's controller.
type actionSchema struct {
	Maps []Map `json:"maps,omitempty"`
	// Soonest bounds from below the ticks from here to the goal.
	Soonest *line `json:"soonest,omitempty"`
	// Arcs are where the controller has led, the likeliest first.
	Arcs []Arc `json:"arcs,omitempty"`
	// Starts is the share of trials that start here.
	Starts float64 `json:"starts,omitempty"`
}

// A Map sums up the trajectories of one sensor while a controller runs, as changes since it started.
type Map struct {
	Sensor string `json:"sensor"`
	// Course is ordered by time. Between its points it is straight, and after the last it says nothing.
	Course []Point `json:"course"`

	feature int
}

// A Point is the typical change after so many ticks, with its bounds.
type Point struct {
	Ticks   int     `json:"ticks"`
	Typical float64 `json:"typical"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
}

// leastTrajectories is the number that a point of a map needs.
const leastTrajectories = 4

// drawMap sums up the trajectories of some arcs, at times that grow by a third.
func (k *knowledge) drawMap(f int, arcs []*arc) Map {
	m := Map{Sensor: k.Sensors[f].Name, feature: f}
	var changes []float64
	for ticks := 1; ; ticks += max(ticks/3, 1) {
		changes = changes[:0]
		for _, a := range arcs {
			if ticks <= a.to-a.from {
				if change := a.trial.row(a.from + ticks)[f] - a.first()[f]; !math.IsNaN(change) {
					changes = append(changes, change)
				}
			}
		}
		if len(changes) < leastTrajectories {
			return m
		}
		typical := mean(changes)
		low := slices.Min(changes)
		high := slices.Max(changes)
		// The fewer the trajectories, the likelier that the next lies outside them all.
		slack := (high-low)*(0.25+leastTrajectories/float64(len(changes))) + math.Abs(typical)/20
		m.Course = append(m.Course, Point{ticks, typical, low - slack, high + slack})
	}
}

func mean(xs []float64) (m float64) {
	for _, x := range xs {
		m += x / float64(len(xs))
	}
	return m
}

// outOfBounds reports whether a change after so many ticks lies outside the map's bounds.
func (m Map) outOfBounds(ticks int, change float64) bool {
	var before Point
	for _, p := range m.Course {
		if ticks <= p.Ticks {
			share := float64(ticks-before.Ticks) / float64(p.Ticks-before.Ticks)
			return change < before.Low+share*(p.Low-before.Low) || change > before.High+share*(p.High-before.High)
		}
		before = p
	}
	return false
}

// A watch follows one execution of a state's controller after another.
type watch struct {
	state   *region
	start   []float64
	ticks   int
	tooLate bool
}

// see takes the next row and the ticks left in the trial. At a decision region it starts a new execution.
func (w *watch) see(state *region, row []float64, left int) Reason {
	w.ticks++
	reason := Running
	soonest := state.Leaf.Schema.Soonest
	switch {
	case soonest != nil && !w.tooLate && soonest.at(row) > float64(left):
		reason, w.tooLate = GoalOutOfReach, true
	case state != w.state:
		reason = NewState
	case slices.ContainsFunc(state.Leaf.Schema.Maps, func(m Map) bool { return m.outOfBounds(w.ticks, row[m.feature]-w.start[m.feature]) }):
		reason = OutOfBounds
	}
	if reason != Running {
		w.state = state
		w.start = append(w.start[:0], row...)
		w.ticks = 0
	}
	return reason
}

// describeSchemas gives each state the schema of its controller. Its maps are over the sensor that
// measures its progress and those that bound the state.
func (m *machine) describeSchemas() {
	walk(m.Root, nil, func(state *region, bounds []side) {
		s := actionSchema{Arcs: m.arcsFrom(state.Leaf.index), Starts: m.starts[state.Leaf.index]}
		progress := m.progress[state.Leaf.index]
		typical := m.typicalArcs(state.Leaf.index)
		for f, sensor := range m.Sensors {
			bounding := slices.ContainsFunc(bounds, func(b side) bool { return b.Feature == f })
			if sensor.Number && (bounding || progress.Slope != 0 && progress.Feature == f) {
				if drawn := m.drawMap(f, typical); drawn.Course != nil {
					s.Maps = append(s.Maps, drawn)
				}
			}
		}
		state.Leaf.Schema = s
	})
	m.findSoonest()
	m.findDynamics()
}

// findSoonest draws the wedge of the paper's Figure 2: for each state, a line that no trial has beaten
// on its way from there to the goal.
func (m *machine) findSoonest() {
	for _, a := range m.arcs {
		if a.trial.end != reachedGoal {
			continue
		}
		schema, progress := &m.states[a.state].Leaf.Schema, m.progress[a.state]
		if schema.Soonest == nil {
			schema.Soonest = &line{progress.Feature, -progress.Slope, progress.Centre, float64(m.Horizon)}
		}
		for _, tick := range []int{a.from, a.to - 1} {
			schema.Soonest.Level += min(float64(a.trial.ticks()-tick)-schema.Soonest.at(a.trial.row(tick)), 0)
		}
	}
}

// findDynamics maps the sensors that move while the idle controller runs.
func (m *machine) findDynamics() {
	var idle []*arc
	for _, a := range m.arcs {
		if m.Controllers[a.controller].Idle {
			idle = append(idle, a)
		}
	}
	if len(idle) < leastTrajectories {
		return
	}
	m.Dynamics = nil
	for f, sensor := range m.Sensors {
		if !sensor.Number {
			continue
		}
		// What changes at the first tick only is the last controller coming to a stop.
		moves := slices.ContainsFunc(idle, func(a *arc) bool { return !alike(a.trial.row(a.from + 1)[f], a.last()[f]) })
		if drawn := m.drawMap(f, idle); moves && drawn.Course != nil {
			m.Dynamics = append(m.Dynamics, drawn)
		}
	}
}
