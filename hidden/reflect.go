package hidden

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/schema"
)

// Settings are what is declared about the world and the learner.
type Settings struct {
	// Noise, if not nil, is the share of results that break a true rule. Otherwise it is estimated.
	Noise *float64
	// MaxElements is the limit past which an unexplained result is called unpredictable.
	MaxElements int
	// Verdicts are the outputs that judge a step and do not describe the world, such as a reward.
	// They are predicted, but are no part of the next step's context.
	Verdicts []int
	// Thorough is for a theory that will be used, and not merely improved on when more steps have come.
	Thorough bool
}

// A study is what the drafts of one reflection share.
type study struct {
	Frame
	Settings
	reading     *Reading
	sensors     []int    // the features of the last step's outputs that are context
	hashes      []uint64 // by row, of all that is seen there
	ends        []bool   // by row: it is the last of its run
	rng         *rand.Rand
	doubts      []bits.Doubt // by output
	choices     int
	versions    int
	sightedOnly bool
	tried       map[string]bool
}

// strictChance is the price of a # where noise is declared absent. It is high enough that a single
// counterexample pays for a differentiation or a small element, as in the paper.
const strictChance = 64

func (s *study) strict() bool { return s.Noise != nil && *s.Noise == 0 }

func (s *study) updateDoubt() bits.Doubt {
	if s.strict() {
		return bits.Doubt{Chance: strictChance}
	}
	return bits.Doubt{Chance: 3}
}

// estimateNoise sets the doubt with which each output is priced, from its present tree.
func (s *study) estimateNoise(trees []*schema.Schema) {
	for j, tree := range trees {
		switch {
		case s.strict():
			s.doubts[j] = bits.Doubt{Chance: strictChance}
		case s.Noise != nil:
			s.doubts[j] = bits.Doubt{Noise: *s.Noise}
		default:
			s.doubts[j] = bits.Doubt{Noise: tree.Noise(s.reading.Features[s.Feature(Result, j)].Size)}
		}
	}
}

// Reflect returns the best theory that it finds for the steps of a reading, starting from the
// theory that read them. Once ctx is done it searches no further, and returns what it has.
func Reflect(ctx context.Context, r *Reading, settings Settings, rng *rand.Rand) *Reading {
	frame := r.Theory.Frame
	s := &study{
		Frame: frame, Settings: settings, reading: r, rng: rng, doubts: make([]bits.Doubt, frame.Outputs),
		choices: frame.Inputs + frame.Outputs + max(2, len(r.Theory.Elements)), tried: map[string]bool{},
	}
	for j := range frame.Outputs {
		if !slices.Contains(s.Verdicts, j) {
			s.sensors = append(s.sensors, frame.Feature(Previous, j))
		}
	}
	s.survey()
	d := s.resume(ctx).improve(ctx)
	if len(d.hiddenFeatures()) > 0 && r.Table.Len() <= automaton.P.X && (s.Thorough || d.chancy()) {
		// An element supposed on little evidence can stand in the way of a better one.
		for _, s.sightedOnly = range []bool{false, true} {
			clear(s.tried)
			fresh := &draft{study: s, features: slices.Clone(r.Features[:frame.Feature(Hidden, 0)]), outputs: slices.Clone(d.outputs)}
			fresh = fresh.revisedAll(d)
			if s.sightedOnly && (len(s.sensors) < 2 || !slices.ContainsFunc(fresh.outputs, fresh.sighted)) || !s.sightedOnly && automaton.P.Only&8 > 0 {
				continue
			}
			if fresh = fresh.improve(ctx); fresh.bits() < d.bits() {
				d = fresh
			}
		}
	}
	return d.finish()
}

func (d *draft) revisedAll(old *draft) *draft {
	for j, tree := range d.outputs {
		if len(old.reads(tree)) > 0 {
			d.outputs[j] = d.grow(d.outputTask(j))
		}
	}
	return d
}

// resume returns the draft of the theory that the study starts from.
func (s *study) resume(ctx context.Context) *draft {
	r := s.reading
	d := &draft{study: s, features: slices.Clone(r.Features)}
	for _, o := range r.Theory.Outputs {
		d.outputs = append(d.outputs, o.Tree)
	}
	s.estimateNoise(d.outputs)
	for _, e := range r.Theory.Elements {
		s.versions++
		d.elements = append(d.elements, &element{Recipe: e.Recipe, update: e.Update, version: s.versions})
	}
	// The tracker knew only the past. Where it was in doubt, hindsight may do better.
	for k, e := range d.live {
		if r.doubted[k] {
			if s, ok := d.deduce(ctx, attempt{Recipe: e.Recipe, row: -1, replaces: []int{k}}); ok {
				d.rename(k, s.element, s.values)
			}
		}
	}
	d.regrow()
	before := slices.Clone(s.doubts)
	s.estimateNoise(d.outputs)
	for j, doubt := range s.doubts {
		if math.Abs(math.Log(doubt.Noise/before[j].Noise)) > 1 && unstable(d.outputs[j]) {
			d.outputs[j] = d.grow(d.outputTask(j))
		} else {
			s.doubts[j] = before[j]
		}
	}
	d.dropUnread()
	return d
}

// rename sets an element's values, under the numbers that they mostly had before, so that the
// trees that read it still make sense.
func (d *draft) rename(k int, e *element, values []Value) {
	old, size := d.path(k), int(slices.Max(values))
	shared := make([]int, (size+1)*(old.Size+1))
	for row, v := range values {
		shared[int(v)*(old.Size+1)+int(old.Rows[row])]++
	}
	names, taken := make([]Value, size+1), make([]bool, max(size, old.Size)+1)
	for v := 1; v <= size; v++ {
		row, best := shared[v*(old.Size+1):][:old.Size+1], 0
		for name := 1; name < len(taken); name++ {
			if !taken[name] && (best == 0 || name <= old.Size && row[name] > row[best]) {
				best = name
			}
		}
		names[v], taken[best] = Value(best), true
	}
	for row, v := range values {
		values[row] = names[v]
	}
	e.update = d.elements[k].update
	d.set(k, e, values)
}

// chancy reports whether chance has a part in some element's updates.
func (d *draft) chancy() bool {
	return slices.ContainsFunc(d.elements, func(e *element) bool { return e != nil && (e.Chance || slices.ContainsFunc(e.Drivers, d.is(Result))) })
}
