package hidden

// An agent that experiments holds a machine of its own, to choose its tests by. Each of that machine's
// rare states rests on a few steps that were chosen to show it, which the search here would put down
// to noise. So the machine is offered as one more draft, and bits decide between the two.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// Advice is a deterministic element that is said to account for the outputs.
type Advice struct {
	// Trace returns its value at each row of a table, and marks the runs that speak against it.
	Trace func(*experience.Table) (values []Value, against []bool)
	// Exact says that the system has never contradicted itself, so that no result is noise.
	Exact bool
	// Settled says that it has long passed every test, so that no theory with exceptions can beat it.
	Settled bool
	// Proven says that advice from the same source was taken the last time.
	Proven bool
}

// Weigh is [Reflect] with advice. It also returns the length of the theory that follows the advice, against
// that of the one that it finds itself. Where it takes the advice, it returns that other one too.
func Weigh(ctx context.Context, r *Reading, advice Advice, settings Settings, rng *rand.Rand) (best *Reading, unadvised *Theory, ratio float64) {
	const (
		tested        = 0.9 // the advice has passed tests that were made for it, and the other theory has not
		exceptionBits = 12  // more for each, where nothing speaks for noise
		manyRows      = 1 << 14
	)
	if r.hasGaps() {
		return Reflect(ctx, r, settings, rng), nil, 1
	}
	r = r.withGaps(false)
	if advice.Exact && advice.Proven && r.Table.Len() > manyRows { // a search would be slow, and has had its chance
		if advised := r.follow(ctx, advice, settings, rng); advised.exactly {
			return advised.finish(), r.Theory, tested
		}
	}
	own := r.reflect(ctx, settings, rng)
	if own == nil { // it was cut short, and only advice that gives every step is sure to do no worse
		if advised := r.follow(ctx, advice, settings, rng); advised.exactly {
			return advised.finish(), r.Theory, tested
		}
		return r, nil, 1
	}
	advised, bits := own.reading.follow(ctx, advice, settings, rng), own.bits()
	if n := own.exceptions(); advised.exactly && advice.Settled && n > 0 {
		bits = math.Inf(1)
	} else if advised.exactly {
		bits += exceptionBits * float64(n)
	}
	if ratio = tested * advised.bits() / bits; ratio <= 1 {
		return advised.finish(), own.finish().Theory, ratio
	}
	return own.finish(), nil, ratio
}

// follow returns the draft whose elements are the advice, divided as far as that saves bits.
func (r *Reading) follow(ctx context.Context, advice Advice, settings Settings, rng *rand.Rand) *draft {
	table := r.Table
	values, against := advice.Trace(table)
	if advice.Exact && advice.Settled && slices.Contains(against, true) { // they are from before the system changed
		r = r.Of(table.Judged(func(row int) experience.Standing {
			if against[table.RunOf(row)] {
				return experience.SetAside
			}
			return table.Stamps[row].Standing
		}))
	}
	s := newStudy(r, settings, rng)
	d := s.inherit()
	d.features, d.elements = d.features[:d.Feature(Hidden, 0)], nil
	s.relevant = make([][]int, s.Outputs) // the last step's outputs could only blur it
	d.set(0, &element{Recipe: Recipe{Drivers: d.inputs(), Blind: true}}, renumber(values))
	grow := func() {
		for j := range d.outputs {
			d.outputs[j] = schema.Grow(d.outputTask(j))
		}
	}
	s.exactly = advice.Exact && (s.Noise == nil || s.strict())
	if grow(); !s.exactly || d.exceptions() > 0 {
		for j, tree := range d.outputs {
			s.doubts[j] = s.doubt(tree)
		}
		s.exactly = false
		grow()
	}
	if d.anticipateAll(); s.Thorough && d.elements[0] != nil {
		return d.factored(ctx, d.elements[0].version)
	}
	return d
}

// exceptions counts the results and updates that are not the ones expected.
func (d *draft) exceptions() (n int) {
	trees := slices.Clone(d.outputs)
	for _, e := range d.live {
		if e.update != nil {
			trees = append(trees, e.update)
		}
	}
	for _, tree := range trees {
		for _, decider := range tree.Deciders(nil) {
			n += decider.Exceptions()
		}
	}
	return n
}
