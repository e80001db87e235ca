package hidden

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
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
	// Scales are those of the outputs that hold whole numbers.
	Scales map[int]schema.Scale
	// Given are the outputs that something else predicts. They are context, and get no rules.
	Given []int
	// Planning says that the theory is one to plan on, through a [Joint] that may read the Comparisons.
	Planning    bool
	Comparisons []Comparison
	// Learned is the number of the last step that the theory was learned from.
	Learned int
	// Thorough is for a theory that will be used, and not merely improved on when more steps have come.
	Thorough bool
}

// Reflect returns the best theory that it finds for the steps of a reading, starting from the
// theory that read them. If the system has changed, the table that it returns lacks or sets aside
// the steps that no longer count.
//
// Once ctx is done it searches no further. It returns what it has if that was reached by improving on
// the theory that it was given, and otherwise the reading as it is.
func Reflect(ctx context.Context, r *Reading, settings Settings, rng *rand.Rand) *Reading {
	gaps := r.hasGaps()
	d := r.withGaps(gaps).reflect(ctx, settings, rng)
	if d == nil {
		return r
	}
	if !gaps {
		return d.finish()
	}
	// If an empty input stands for an unknown one, taking it for an action leads to made-up states. So
	// it is taken for one only if the theory found without it then explains the steps as well as before.
	unexplained, found := d.unexplained(), d.finish()
	bold := newStudy(found.withGaps(false), settings, rng).resume(ctx)
	switch {
	case bold == nil && r.Theory.blank():
		return found
	case bold == nil: // the two have not had an equal chance
		return r
	case bold.unexplained() > 1.1*unexplained || slices.ContainsFunc(bold.since(0), bold.patch) && !slices.ContainsFunc(d.since(0), d.patch):
		return found
	}
	return bold.improve(ctx).finish()
}

// reflect returns the best draft that it finds, looking again if the system turns out to have changed.
// It returns nil if it was cut short with a draft that may be worse than the reading's theory: one whose
// elements were yet to be deduced again or found anew, or that had begun to do without old steps.
func (r *Reading) reflect(ctx context.Context, settings Settings, rng *rand.Rand) *draft {
	whole := slices.ContainsFunc(r.Theory.Elements, func(e Element) bool { return e.Whole })
	for changed, round := 0, 0; !r.Theory.abandons(ctx); round++ {
		switch doubtful := func(s experience.Stamp) bool { return s.Standing != experience.Sound }; {
		case round == 2: // a review could not account for the change, so all that came before has to go
			r = r.suspecting(changed).trusting()
		case round == 1 || slices.ContainsFunc(r.Table.Stamps, doubtful):
			r = newStudy(r.suspecting(changed), settings, rng).review(ctx)
		}
		s := newStudy(r, settings, rng)
		s.watchful = round < 2
		d := s.resume(ctx)
		if d == nil {
			break
		}
		if d.transparent() {
			return d.revised(d.since(0)).exact()
		}
		d = d.search(ctx)
		if s.changed == 0 && round == 0 && !d.plain() && ctx.Err() == nil {
			s.changed = r.upheaval(settings.Learned)
		}
		if (whole || round > 0) && r.Theory.abandons(ctx) {
			break
		}
		if s.changed == 0 {
			return d.reconsider(ctx).rid(ctx).needed(ctx)
		}
		changed = s.changed
	}
	return nil
}

// abandons reports whether a search from the theory is to be given up. A blank theory has nothing to
// lose, and gets its trees however late it is.
func (t *Theory) abandons(ctx context.Context) bool { return ctx.Err() != nil && !t.blank() }

// blank reports whether the theory has no rule.
func (t *Theory) blank() bool {
	return !slices.ContainsFunc(t.Outputs, func(o Output) bool { return !o.Tree.IsDecider() })
}

// inherit returns the theory that the study starts from, as a draft whose trees have no bits yet.
func (s *study) inherit() *draft {
	r := s.reading
	d := &draft{study: s, features: slices.Clone(r.Features)}
	for j, o := range r.Theory.Outputs {
		d.outputs, s.doubts[j] = append(d.outputs, o.Tree), s.doubt(o.Tree)
	}
	for _, e := range r.Theory.Elements {
		s.versions++
		d.elements = append(d.elements, &element{Recipe: e.Recipe, update: e.Update, version: s.versions})
	}
	return d
}

// resume returns that draft brought up to date with the steps, or nil if ctx is done first.
func (s *study) resume(ctx context.Context) *draft {
	d := s.inherit()
	// The tracker knew only the past. Where it was in doubt, hindsight may do better.
	for k, e := range d.live {
		if ctx.Err() != nil {
			return nil
		}
		if e.Whole { // it is found anew, and has to beat the others again
			d.elements[k] = nil
		} else if s.reading.doubted[k] {
			if again, ok := d.deduce(ctx, attempt{Recipe: e.Recipe, row: noRow, replaces: []int{k}}); ok {
				again.update = e.update
				d.set(k, again.element, renamed(again.values, d.path(k)))
			} else { // the tracker's values will not do: they were corrected by the very results they predict
				d.features[d.Feature(Hidden, k)].Rows, d.distinct = d.played(k, d.features), nil
			}
		}
	}
	for j := range d.outputs {
		if s.reading.Theory.abandons(ctx) {
			return nil
		}
		d.outputs[j] = d.grow(d.outputTask(j))
		if doubt := s.doubt(d.outputs[j]); math.Abs(math.Log(doubt.Noise/s.doubts[j].Noise)) > 1 && unstable(d.outputs[j]) {
			s.doubts[j] = doubt
			d.outputs[j] = d.grow(d.outputTask(j))
		}
		d.widen(j)
	}
	d.anticipateAll()
	return d
}

// renamed returns an element's values under the numbers that they mostly had before, so that the
// trees that read it still make sense.
func renamed(values []Value, old schema.Variable) []Value {
	size := int(slices.Max(values))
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
	return values
}

// reconsider returns the best of a draft and up to two made from scratch, of which the second leans on
// the sensors from the outset. With chance about, or sensors that echo the hidden state, elements
// that were supposed on little evidence can stand in the way of simpler ones.
func (d *draft) reconsider(ctx context.Context) *draft {
	const mostRows = 1 << 12
	d.watchful, d.again = false, true
	for _, d.sightedOnly = range []bool{false, true} {
		if ctx.Err() != nil {
			break
		}
		live := d.since(0)
		chancy := slices.ContainsFunc(live, func(k int) bool { return d.elements[k].Chance }) && len(live) > 1
		if len(live) == 0 || d.reading.Table.Len() > mostRows || !d.echoed() && (!chancy || d.sightedOnly) {
			break
		}
		d.chances = chances
		clear(d.tried)
		clear(d.blindSpots)
		if fresh := d.revised(live).improve(ctx); fresh.bits() < d.bits() {
			d = fresh
		}
	}
	return d
}
