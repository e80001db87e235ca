package gist

import "slices"

// An Atlas holds what a gist remembers of its trials, to be drawn beside the maps of its [Description].
type Atlas struct {
	// Trials are the latest few that kept to the plan, or failing those the latest of all. A composed gist has none.
	Trials []Trajectory
	// Executions are, by state, the typical runs of its controller, which its maps sum up.
	Executions [][]Trajectory
	// Deadlines are by state, and nil where no trial has gone on to the goal.
	Deadlines []*Deadline
	// Steps are by name, as in the description.
	Steps map[string]Atlas
}

// A Trajectory holds each numeric sensor's value at every tick, with NaN for a missing one.
type Trajectory map[string][]float64

// A Deadline is the tick of a trial after which the goal is out of reach: Tick + Slope * Sensor.
type Deadline struct {
	Sensor      string
	Tick, Slope float64
}

// Atlas returns the trajectories and deadlines of the gist.
func (g *Gist) Atlas() Atlas {
	const mostTrials = 24
	k := g.k.clone()
	m, atlas := newMachine(&k), Atlas{Steps: map[string]Atlas{}}
	trials := m.faithfulTrials()
	if trials == nil {
		trials = k.Memory
	}
	for _, t := range trials[max(len(trials)-mostTrials, 0):] {
		atlas.Trials = append(atlas.Trials, k.trajectory(t, 0, t.ticks()))
	}
	atlas.Executions = make([][]Trajectory, len(m.states))
	atlas.Deadlines = make([]*Deadline, len(m.states))
	for s, state := range m.states {
		for _, a := range slices.Backward(m.typicalArcs(s)) {
			atlas.Executions[s] = append(atlas.Executions[s], k.trajectory(a.trial, a.from, a.to))
		}
		if l := state.Leaf.Schema.Soonest; l != nil {
			atlas.Deadlines[s] = &Deadline{k.Sensors[l.Feature].Name, float64(k.Horizon) - l.Level + l.Slope*l.Centre, -l.Slope}
			// The line was lowered to clear every trial, and may now promise the goal in no time at all.
			if slices.ContainsFunc(m.typicalArcs(s), func(a *arc) bool { return l.at(a.first()) < 0 }) {
				atlas.Deadlines[s] = &Deadline{Sensor: k.Sensors[l.Feature].Name, Tick: float64(k.Horizon)}
			}
		}
		if step := k.Controllers[state.Leaf.Controller].Step; step != nil {
			atlas.Steps[step.Name] = step.Gist.Atlas()
		}
	}
	return atlas
}

// faithfulTrials returns those in which every state ran its present controller.
func (m *machine) faithfulTrials() (trials []*trial) {
	strayed := map[*trial]bool{}
	for _, a := range m.arcs {
		strayed[a.trial] = strayed[a.trial] || a.controller != m.states[a.state].Leaf.Controller || a.next == interrupted
		if a.to == a.trial.ticks() && !strayed[a.trial] {
			trials = append(trials, a.trial)
		}
	}
	return trials
}

func (k *knowledge) trajectory(t *trial, from, to int) Trajectory {
	trajectory := Trajectory{}
	for f, s := range k.Sensors {
		for tick := from; s.Number && tick <= to; tick++ {
			trajectory[s.Name] = append(trajectory[s.Name], t.row(tick)[f])
		}
	}
	return trajectory
}
