package hidden

import (
	"context"
	"slices"
)

// improve revises a draft for as long as that saves bits.
func (d *draft) improve(ctx context.Context) *draft {
	for {
		var better *draft
		for _, revise := range [...]func(context.Context) *draft{d.polish, d.accommodate, d.economise} {
			if better == nil && ctx.Err() == nil && d.changed == 0 {
				better = revise(ctx)
			}
		}
		if better == nil {
			return d
		}
		d = better
	}
}

// extend gives a thorough search a head start: a machine is quicker to extend before it is divided.
func (d *draft) extend(ctx context.Context) *draft {
	if live := d.since(0); d.Thorough && len(live) == 1 && !d.patch(live[0]) && d.path(live[0]).Size >= 4 {
		d.Thorough = false
		d = d.improve(ctx)
		d.Thorough = true
		clear(d.tried)
	}
	return d
}

// accommodate returns a draft that explains some unstable decider better, or nil.
func (d *draft) accommodate(ctx context.Context) *draft {
	const (
		mostPerOutput = 3   // foci that fail, before the output is left unpredictable
		mostClueless  = 3   // of all outputs, with nothing to suggest a hidden element
		much          = 0.1 // unexplained bits a step
	)
	foci := d.foci()
	unexplained := make([]float64, d.Outputs)
	for _, f := range foci {
		unexplained[f.output] += f.bits
	}
	failed, clueless := make([]int, d.Outputs), 0
	for _, f := range foci {
		if failed[f.output]++; failed[f.output] > mostPerOutput || ctx.Err() != nil {
			continue
		}
		read := d.reads(d.outputs[f.output])
		if !d.untried(f.output, f.context, f.decider.Support, d.versionsOf(read)) {
			clueless++
			continue
		}
		f.worst, f.much = failed[f.output] == 1, unexplained[f.output] > much*float64(len(d.reading.Rows))
		if f.much || len(read) == 0 || d.Inputs > 1 {
			f.clues = d.clues(f)
		}
		promising := len(read) > 0 || len(f.clues) > 0 || clueless < mostClueless
		if better := d.explain(ctx, f, promising); better != nil || d.changed > 0 {
			return better
		}
		clueless++
	}
	return nil
}

// explain tries the ways to explain a focus, the plainest first, and returns the first draft that
// saves bits, or nil.
func (d *draft) explain(ctx context.Context, f focus, promising bool) *draft {
	if better := d.delayed(f.clues); better != nil {
		return better
	}
	attempts := d.attempts(f)
	for i, a := range attempts {
		if promising {
			if better := d.try(ctx, a); better != nil {
				return better
			}
		}
		if i == 0 && d.turned(f) {
			return nil // no element should be made up to explain that
		}
	}
	return nil
}

// chances is the number of attempts with chance that a search may make, unless it goes on gaining.
// They are by far the slowest.
const chances = 18

// try returns the draft that an attempt leads to, or nil if it saves no bits.
func (d *draft) try(ctx context.Context, a attempt) *draft {
	hopeless := blindSpot{a.target, a.Chance}
	switch {
	case ctx.Err() != nil,
		a.Chance && d.chances <= 0,
		a.Blind && (d.sightedOnly || d.blindSpots[hopeless]),
		len(a.replaces) == 0 && len(d.hiddenFeatures()) >= d.MaxElements,
		len(a.replaces) > 0 && !d.untried(a.Recipe, d.versionsOf(a.replaces), a.effort, a.modest):
		return nil
	}
	if a.Chance {
		d.chances--
	}
	s, ok := d.deduce(ctx, a)
	if !ok || ctx.Err() != nil {
		return nil
	}
	r := d.revised(a.replaces, s)
	if d.Thorough || len(a.replaces) > 1 {
		r = r.factored(ctx, s.version)
	}
	least := 1.0 // bits saved; more where much is unexplained, or crumbs would keep the search going
	if kind, j := d.Split(a.target); kind == Result {
		least += d.outputs[j].Bits() / 1000
	}
	if r.bits() > d.bits()-least {
		const large = 8 // values: such a machine has looked at every focus
		if a.Blind && (r.bits() > 1.2*d.bits() && d.echoed() || len(a.replaces) == 0 && slices.Max(s.values) > large) {
			d.blindSpots[hopeless] = true
		}
		return nil
	}
	if r.bits() < d.bits()-32 {
		d.chances = max(d.chances, chances/3)
	}
	if !a.Chance && !a.modest && len(a.replaces) > 0 { // the search has done all that it can for these
		d.untried(a.Recipe, r.versionsOf(r.since(s.version)), a.effort, a.modest)
	}
	return r
}

// A blindSpot is a kind of attempt that is not worth making again: it came out far worse than a tree
// that reads the sensors, or built a large machine in vain.
type blindSpot struct {
	target int
	chance bool
}
