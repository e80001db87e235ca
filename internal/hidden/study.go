package hidden

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/internal/schema"
)

// A study is what the drafts of one reflection share.
type study struct {
	Frame
	Settings
	reading  *Reading
	rng      *rand.Rand
	sensors  []int        // the features of the last step's outputs that are context
	relevant [][]int      // by output: those of them worth trying
	hashes   []uint64     // by row, of all that is seen there
	ends     []bool       // by row: it is the last of its run
	doubts   []bits.Doubt // by output
	choices  int          // of feature, as every tree is priced

	versions int // of elements, so far

	// These keep the search from repeating itself, or going on for ever.
	tried   map[string]bool
	chances int          // the attempts with chance that are left
	groped  map[int]bool // the sizes of machine from which chains have been fitted
	// These rule out attempts that would do without the sensors: some, or all.
	blindSpots  map[blindSpot]bool
	sightedOnly bool
	// again is for a second opinion, which builds no large machine.
	again bool
	// exactly is for a draft in which every result has to have a rule.
	exactly bool
	// A watchful study ends when it finds that the system changed, and notes at which step.
	watchful bool
	changed  int
	era      int // in a review, the feature that tells old steps from new
}

func newStudy(r *Reading, settings Settings, rng *rand.Rand) *study {
	frame := r.Theory.Frame
	s := &study{
		Frame: frame, Settings: settings, reading: r, rng: rng, era: -1, chances: chances, doubts: make([]bits.Doubt, frame.Outputs),
		choices: frame.Inputs + frame.Outputs + max(2, len(r.Theory.Elements)),
		tried:   map[string]bool{}, blindSpots: map[blindSpot]bool{}, groped: map[int]bool{},
	}
	for j := range frame.Outputs {
		if !slices.Contains(s.Verdicts, j) {
			s.sensors = append(s.sensors, frame.Feature(Previous, j))
		}
	}
	s.survey()
	s.screen()
	return s
}

// untried reports whether something is new to this reflection, and notes it.
func (s *study) untried(what ...any) bool {
	key := fmt.Sprint(what...)
	was := s.tried[key]
	s.tried[key] = true
	return !was
}

// strictChance is the price of a # where noise is declared absent. It is high enough that a single
// counterexample pays for a differentiation or a small element, as in the paper.
const strictChance = 64

func (s *study) strict() bool { return s.Noise != nil && *s.Noise == 0 }

// updateDoubt is for elements' updates, which have no noise: nothing records them wrongly.
func (s *study) updateDoubt() bits.Doubt {
	if s.strict() {
		return bits.Doubt{Chance: strictChance}
	}
	return bits.Doubt{Chance: 3}
}

// doubt returns how an output is to be priced, judging by a tree for it.
func (s *study) doubt(tree *schema.Schema) bits.Doubt {
	switch {
	case s.strict():
		return bits.Doubt{Chance: strictChance}
	case s.Noise != nil:
		return bits.Doubt{Noise: *s.Noise}
	}
	return bits.Doubt{Noise: tree.Noise()}
}
