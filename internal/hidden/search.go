package hidden

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/internal/schema"
)

// A search is the state that the candidates of one reflection share.
type search struct {
	Frame
	Settings
	reading     *Reading
	rng         *rand.Rand
	sensors     []int        // the features of the last step's outputs that are context
	relevant    [][]int      // by output: those of them worth trying
	hashes      []uint64     // by row, of all that is seen there
	ends        []bool       // by row: it is the last of its run
	noiseModels []bits.Doubt // by output
	choices     int          // of feature, as every tree is priced

	versions int // of elements, so far

	// These keep the search from repeating itself, or going on for ever.
	tried      map[string]bool
	hmmsLeft   int          // of mostHMMs
	emTried    map[int]bool // the sizes of machine for which EM has been tried
	wholeTried bool         // the large HMM has been fitted
	// These rule out attempts that would do without the sensors: some, or all.
	deadEnds           map[deadEnd]bool
	autoregressiveOnly bool
	// restarting is for a search from scratch, which builds no large machine.
	restarting bool
	// exact is for a candidate in which every result has to have a rule.
	exact bool
	// With detectsChange the search ends when it finds that the system changed, and notes at which step.
	detectsChange bool
	changedAt     int
	era           int // in a review, the feature that tells old steps from new
}

func newSearch(r *Reading, settings Settings, rng *rand.Rand) *search {
	frame := r.Theory.Frame
	s := &search{
		Frame: frame, Settings: settings, reading: r, rng: rng, era: -1, hmmsLeft: mostHMMs, noiseModels: make([]bits.Doubt, frame.Outputs),
		choices: frame.Inputs + frame.Outputs + max(2, len(r.Theory.Elements)),
		tried:   map[string]bool{}, deadEnds: map[deadEnd]bool{}, emTried: map[int]bool{},
	}
	for j := range frame.Outputs {
		if !slices.Contains(s.Verdicts, j) {
			s.sensors = append(s.sensors, frame.Feature(Previous, j))
		}
	}
	s.hashRows()
	s.screen()
	return s
}

// untried reports whether something is new to this reflection, and notes it.
func (s *search) untried(what ...any) bool {
	key := fmt.Sprint(what...)
	was := s.tried[key]
	s.tried[key] = true
	return !was
}

func (s *search) strict() bool { return s.Noise != nil && *s.Noise == 0 }

// updateNoiseModel is for elements' updates, which have no noise: nothing records them wrongly.
func (s *search) updateNoiseModel() bits.Doubt {
	if s.strict() {
		return bits.Doubt{Chance: bits.StrictChance}
	}
	return bits.Doubt{Chance: bits.UpdateChance}
}

// noiseModelOf returns how an output is to be priced, judging by a tree for it.
func (s *search) noiseModelOf(tree *schema.Schema) bits.Doubt {
	switch {
	case s.strict():
		return bits.Doubt{Chance: bits.StrictChance}
	case s.Noise != nil:
		return bits.Doubt{Noise: *s.Noise}
	}
	return bits.Doubt{Noise: tree.Noise()}
}
