package markov

import "slices"

// A sample is steps as stretches of symbols. Each stretch has one more tick at its head: its entrance.
type sample struct {
	stretches        [][]int32
	symbols          []symbol
	actions, results int
	ticks            int

	turn    int // the stretch that the next batch begins with
	work    int // done so far, in arcs and states visited
	trellis trellis
}

// A symbol is an action with a result.
type symbol struct {
	action, result int
	share          float64 // of the action's results
}

// The first symbols, actions and results are the entrances.
const (
	starting = iota // an episode
	joining         // one that is under way
	entrances
)

func newSample(p Problem) *sample {
	s := &sample{
		symbols: []symbol{{action: starting, result: starting}, {action: joining, result: joining}},
		actions: entrances + int(slices.Max(p.Actions)) + 1, results: entrances + int(slices.Max(p.Results)) + 1,
	}
	numbers := make([]int32, s.actions*s.results)
	var stretches [][]int32
	for _, run := range p.Runs {
		stretch := append(make([]int32, 0, 1+run.To-run.From), starting)
		if !run.Starts {
			stretch[0] = joining
		}
		for row := run.From; row < run.To; row++ {
			met := symbol{action: entrances + int(p.Actions[row]), result: entrances + int(p.Results[row])}
			number := &numbers[met.action*s.results+met.result]
			if *number == 0 {
				*number = int32(len(s.symbols))
				s.symbols = append(s.symbols, met)
			}
			stretch = append(stretch, *number)
		}
		stretches = append(stretches, stretch)
	}
	return s.of(stretches)
}

// of returns a sample of other stretches of the same symbols.
func (s *sample) of(stretches [][]int32) *sample {
	r := &sample{stretches: stretches, symbols: slices.Clone(s.symbols), actions: s.actions, results: s.results}
	met, taken := make([]float64, len(s.symbols)), make([]float64, s.actions)
	for _, stretch := range stretches {
		r.ticks += len(stretch)
		for _, symbol := range stretch {
			met[symbol]++
			taken[s.symbols[symbol].action]++
		}
	}
	for i, symbol := range r.symbols {
		r.symbols[i].share = max(met[i], 1) / max(taken[symbol.action], 1)
	}
	return r
}

// cut returns the sample in stretches of at most so many steps.
func (s *sample) cut(longest int) *sample {
	var stretches [][]int32
	for _, stretch := range s.stretches {
		entrance := stretch[0]
		for piece := range slices.Chunk(stretch[1:], longest) {
			stretches = append(stretches, append([]int32{entrance}, piece...))
			entrance = joining
		}
	}
	return s.of(stretches)
}
