package feature

// A Puzzle is what a planner cannot explain, as symbols for the search for hidden state. A planner's own
// rows would not do: that search passes over measurements, and over whatever their laws predict.
type Puzzle struct {
	Sensors, Effectors []string
	Trials             [][]Tick
}

// A Tick is an action, which the first of a trial lacks, and what the sensors showed after it.
type Tick struct {
	Action, Sensors []string
	// Outcome is what is to be explained of the action, or "".
	Outcome string
}

// A Solver returns hidden elements that bear on a puzzle's outcomes.
type Solver func(Puzzle) []Recall

// Add takes in a trial up to its last outcome, and reports whether there is room for more.
func (p *Puzzle) Add(trial []Tick) bool {
	const mostTicks = 1 << 12
	room := mostTicks
	for _, t := range p.Trials {
		room -= len(t)
	}
	trial = trial[:min(len(trial), room)]
	for len(trial) > 0 && trial[len(trial)-1].Outcome == "" {
		trial = trial[:len(trial)-1]
	}
	if len(trial) > 0 {
		p.Trials = append(p.Trials, trial)
	}
	return len(trial) < room
}
