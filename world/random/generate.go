package random

// Rules drawn blindly often freeze a property or fall into a few states, which leaves little to
// learn. So we draw several sets and keep the liveliest. Allowing only balanced tables would also
// keep a world moving, but would make every rule over two bits a parity.

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	candidates = 24
	trialSteps = 200 // to let a world settle, and as many again to judge it
)

func generate(s Settings) rules {
	rng := rand.New(rand.NewPCG(s.Seed, rulesStream))
	best := drawRules(s, rng)
	bestScore := judge(best, s, rng)
	for range candidates - 1 {
		r := drawRules(s, rng)
		if score := judge(r, s, rng); score.beats(bestScore) {
			best, bestScore = r, score
		}
	}
	return best
}

// drawRules meets the axes as closely as whole numbers allow, rather than only on average.
func drawRules(s Settings, rng *rand.Rand) rules {
	all := make([]Transformation, s.Properties*s.Actions)
	mean := s.meanParents()
	for i, slot := range rng.Perm(len(all))[:s.deterministic()] {
		parents := round(mean*float64(i+1)) - round(mean*float64(i))
		all[slot] = drawTransformation(parents, s, rng)
	}
	return rules{
		values:          s.Values,
		start:           drawInts(s.Properties, s.Values, rng),
		transformations: slices.Collect(slices.Chunk(all, s.Actions)),
	}
}

func drawTransformation(parents int, s Settings, rng *rand.Rand) Transformation {
	t, cases := Transformation{Deterministic: true}, 1
	for len(t.Parents) < parents {
		if p := rng.IntN(s.Properties); !slices.Contains(t.Parents, p) {
			t.Parents = append(t.Parents, p)
			cases *= s.Values
		}
	}
	slices.Sort(t.Parents)
	for {
		t.table = drawInts(cases, s.Values, rng)
		if everyParentMatters(t.table, s.Values) {
			return t
		}
	}
}

func everyParentMatters(table []int, values int) bool {
	for stride := 1; stride < len(table); stride *= values {
		matters := false
		for i := 0; i < len(table) && !matters; i++ {
			digit := i / stride % values
			matters = table[i] != table[i-digit*stride]
		}
		if !matters {
			return false
		}
	}
	return true
}

func drawInts(n, below int, rng *rand.Rand) []int {
	ints := make([]int, n)
	for i := range ints {
		ints[i] = rng.IntN(below)
	}
	return ints
}

// liveliness is how much a world has to show under random acting, once it has settled.
type liveliness struct {
	// useful counts the properties that change, and that are seen or are a parent of one that is.
	useful int
	// states counts the different states visited.
	states int
}

func (l liveliness) beats(other liveliness) bool {
	return cmp.Or(l.useful-other.useful, l.states-other.states) > 0
}

func judge(r rules, s Settings, rng *rand.Rand) liveliness {
	changes, visited := make([]bool, s.Properties), map[string]bool{}
	state := r.start
	for step := range 2 * trialSteps {
		next := r.step(state, drawInts(s.Effectors, s.Actions, rng), rng)
		if step >= trialSteps {
			visited[fmt.Sprint(next)] = true
			for p := range next {
				changes[p] = changes[p] || next[p] != state[p]
			}
		}
		state = next
	}
	shows := make([]bool, s.Properties)
	for p := range s.observable() {
		shows[p] = true
		for _, t := range r.transformations[p] {
			for _, parent := range t.Parents {
				shows[parent] = true
			}
		}
	}
	score := liveliness{states: len(visited)}
	for p := range s.Properties {
		if changes[p] && shows[p] {
			score.useful++
		}
	}
	return score
}
