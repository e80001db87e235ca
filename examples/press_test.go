package examples

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// A press clamps a part, presses it and throws it out, while a PI loop keeps its die warm.
type press struct {
	seed   uint64
	cycles int
	gain   float64
	// In one cycle, if any, the part is not thrown out, and in another the ram is slow to come back.
	unejected, sluggish int
}

var (
	usualPress  = press{seed: 1, cycles: 30, gain: 4, unejected: -1, sluggish: -1}
	faultyPress = press{seed: 2, cycles: 10, gain: 4, unejected: 3, sluggish: 7}
	tunedPress  = press{seed: 3, cycles: 15, gain: 8, unejected: -1, sluggish: -1}
)

func (p press) log() []byte {
	steps := []struct {
		shows       string
		least, most int
	}{
		{"0,still,0", 4, 20}, {"1,still,0", 3, 3}, {"1,down,0", 7, 9}, {"1,still,0", 12, 12},
		{"1,up,0", 5, 6}, {"0,still,0", 3, 4}, {"0,still,1", 3, 3},
	}
	rng, now := rand.New(rand.NewPCG(p.seed, 0)), time.Date(2026, 3, 2, 6, 0, 0, 0, time.UTC)
	log := []byte("time,clamp,ram,eject,die,heater\n")
	die, heater, lastError := 180.0, 40.0, 0.0
	for cycle := range p.cycles {
		for i, step := range steps {
			rows := step.least + rng.IntN(step.most-step.least+1)
			if cycle == p.unejected && i == 6 {
				rows = 0
			} else if cycle == p.sluggish && i == 4 {
				rows = 15
			}
			for range rows {
				die += (heater-40)/50 + rng.NormFloat64()/10
				reading := float64(int(100*die)) / 100
				heater += p.gain*(180-reading-lastError) + 0.2*(180-reading)
				lastError = 180 - reading
				log = fmt.Appendf(log, "%s,%s,%.2f,%.2f\n", now.Format(time.DateTime), step.shows, reading, heater)
				now = now.Add(time.Second)
			}
		}
	}
	return log
}
