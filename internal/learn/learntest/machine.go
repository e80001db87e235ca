package learntest

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/piaget/piaget/experience"
)

// A Machine goes through some phases in a cycle. Its log has a column for each signal, s0 and so on, and a noisy
// load, which is the number of signals that are on.
type Machine struct {
	Phases []Phase
	// Jitter is the chance that a signal switches a row late, and Glitch that a row has one the wrong way.
	Jitter, Glitch float64
	// Period, if not 0, is the seconds between rows.
	Period float64
	// Unloaded leaves the load out, so that the log is of symbols alone.
	Unloaded bool
	// Fault, if not nil, may give a phase of a cycle other rows than those that were drawn for it.
	Fault func(cycle, phase, rows int) int
}

// A Phase shows a digit for each signal, for from Least to Most rows, and a Wait of so many more on average.
// It is left out of a share of cycles.
type Phase struct {
	Shows             string
	Least, Most, Wait int
	LeftOut           float64
}

// Press returns a machine of nine phases, of which three show one thing, and two another.
func Press() Machine {
	return Machine{Period: 0.5, Phases: []Phase{
		{Shows: "000", Least: 4, Most: 14}, {Shows: "100", Least: 5, Most: 5}, {Shows: "110", Least: 8, Most: 12},
		{Shows: "100", Least: 10, Most: 10}, {Shows: "120", Least: 7, Most: 9}, {Shows: "101", Least: 4, Most: 4},
		{Shows: "100", Least: 4, Most: 6}, {Shows: "000", Least: 6, Most: 6}, {Shows: "001", Least: 4, Most: 5},
	}}
}

// Run returns a log of so many cycles, and each row's phase.
func (m Machine) Run(cycles int, seed uint64) (log Log, phases []int) {
	rng, last := rand.New(rand.NewPCG(seed, 0)), m.Phases[0].Shows
	for i := range last {
		log.Layout.Outputs = append(log.Layout.Outputs, fmt.Sprint("s", i))
	}
	if !m.Unloaded {
		log.Layout.Outputs, log.Layout.Numbers = append(log.Layout.Outputs, "load"), []string{"load"}
	}
	for cycle := range cycles {
		for at, phase := range m.Phases {
			rows := phase.Least + rng.IntN(phase.Most-phase.Least+1) + int(rng.ExpFloat64()*float64(phase.Wait))
			if rng.Float64() < phase.LeftOut {
				rows = 0
			}
			if m.Fault != nil {
				rows = m.Fault(cycle, at, rows)
			}
			for range rows {
				log.Steps, phases = append(log.Steps, m.row(len(phases), last, phase.Shows, rng)), append(phases, at)
				last = phase.Shows
			}
		}
	}
	return log, phases
}

func (m Machine) row(row int, last, shows string, rng *rand.Rand) experience.Step {
	step, load := experience.Step{Line: row + 1}, rng.NormFloat64()/20
	glitched := -1
	if rng.Float64() < m.Glitch {
		glitched = rng.IntN(len(shows))
	}
	for i, digit := range []byte(shows) {
		if rng.Float64() < m.Jitter {
			digit = last[i]
		}
		load += float64(min(digit-'0', 1))
		if i == glitched {
			digit = '1' - min(digit-'0', 1)
		}
		step.Outputs = append(step.Outputs, string(digit))
	}
	if !m.Unloaded {
		step.Outputs = append(step.Outputs, strconv.FormatFloat(load, 'f', 3, 64))
	}
	if m.Period > 0 {
		step.Time = experience.Time{Seconds: float64(row) * m.Period, Clock: experience.Plain}
	}
	return step
}
