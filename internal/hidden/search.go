package hidden

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// A search is the state that the candidates of one reflection share.
type search struct {
	Frame
	Settings
	decoding    *Decoding
	rng         *rand.Rand
	sensors     []int            // the features of the last step's outputs that are context
	relevant    [][]int          // by output: those of them worth trying
	hashes      []uint64         // by row, of all that is seen there
	ends        []bool           // by row: it is the last of its run
	noiseModels []mdl.NoiseModel // by output
	choices     int              // of feature, as every tree is priced

	versions int // of elements, so far

	// These keep the search from repeating itself, or going on for ever.
	tried      map[string]bool
	hmmsLeft   int          // of mostHMMs
	emTried    map[int]bool // the sizes of machine for which EM has been tried
	wholeTried bool         // the large HMM has been fitted
	race       *race        // with it, or nil
	memoryDue  bool         // it has found states, and no memory of the sensors has been tried since
	// These rule out attempts that would do without the sensors: some, or all.
	deadEnds           map[deadEnd]bool
	autoregressiveOnly bool
	// fromScratch is for a restart, which builds no large machine.
	fromScratch bool
	// advice is what an experimenting agent has found, or nil.
	advice *weighedAdvice
	// exact is for a candidate in which every result has to have a rule.
	exact bool
	// With detectsChange the search ends when it finds that the system changed, and notes at which step.
	detectsChange bool
	changedAt     int
	era           int // in a review, the feature that tells old steps from new
}

func newSearch(r *Decoding, settings Settings, rng *rand.Rand) *search {
	frame := r.Theory.Frame
	s := &search{
		Frame: frame, Settings: settings, decoding: r, rng: rng, era: -1, hmmsLeft: mostHMMs, noiseModels: make([]mdl.NoiseModel, frame.Outputs),
		choices: frame.Inputs + max(2, len(r.Theory.Elements)),
		tried:   map[string]bool{}, deadEnds: map[deadEnd]bool{}, emTried: map[int]bool{},
	}
	for j := range frame.Outputs {
		if r.Features[frame.Feature(Result, j)].Size < 2 { // a constant tells nothing, and so must decide nothing
			continue
		}
		s.choices++
		if !slices.Contains(s.RewardOutputs, j) {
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
func (s *search) updateNoiseModel() mdl.NoiseModel {
	if s.strict() {
		return mdl.NoiseModel{Chance: mdl.StrictChance}
	}
	return mdl.NoiseModel{Chance: mdl.UpdateChance}
}

// noiseModelOf returns how an output is to be priced, judging by a tree for it.
func (s *search) noiseModelOf(tree *schema.Schema) mdl.NoiseModel {
	switch {
	case s.strict():
		return mdl.NoiseModel{Chance: mdl.StrictChance}
	case s.Noise != nil:
		return mdl.NoiseModel{Noise: *s.Noise}
	}
	return mdl.NoiseModel{Noise: tree.Noise()}
}
