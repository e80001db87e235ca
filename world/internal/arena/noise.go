package arena

import (
	"math/rand/v2"
	"strconv"
)

// The kinds of irrelevant sensor, which come in turn.
const (
	walk    = iota // drifts at random
	static         // is drawn anew each tick
	fixed          // is drawn once a trial
	blinker        // is yes or no, and flips about once in 50 ticks
	kinds
)

// noise is the irrelevant sensors.
type noise struct {
	rng    *rand.Rand
	levels []float64
}

func (n *noise) start(rng *rand.Rand) {
	n.rng = rng
	for i := range n.levels {
		n.levels[i] = 10 * rng.NormFloat64()
	}
}

func (n *noise) tick() {
	for i := range n.levels {
		switch i % kinds {
		case walk:
			n.levels[i] += n.rng.NormFloat64()
		case static:
			n.levels[i] = 10 * n.rng.NormFloat64()
		case blinker:
			if n.rng.IntN(50) == 0 {
				n.levels[i] *= -1
			}
		}
	}
}

func (n *noise) show(p *Panel) {
	for i, level := range n.levels {
		var name string
		if p.describing {
			name = "extra" + strconv.Itoa(i+1)
		}
		if i%kinds == blinker {
			p.Flag(name, level > 0)
		} else {
			p.Number(name, level)
		}
	}
}
