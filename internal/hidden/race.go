package hidden

// The race between a large HMM and small elements. Small ones read better, and take fewer bits where a system
// has parts. Where it has none they make a patchwork, slowly. So they go on only while they are catching up.

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
)

// A race is for some outputs.
type race struct {
	outputs []int
	// from is the candidate that the HMM was fitted for, and rival that with the HMM, or nil if it found nothing.
	from, rival *candidate
	whole       newElement
	// goal is the bits of the outputs under the HMM, and best the fewest that small elements have reached.
	goal, best float64
	// patience is the number of attempts in a row that may fail to catch up, and failed the number that have.
	patience, failed int
	// mayBeMachine says that the system may be a large machine with noise, and that none has been sought yet.
	mayBeMachine bool
}

// raceIfApproximate starts the race at once, unless earlier reflections have found exact machines or nothing.
func raceIfApproximate(ctx context.Context, c *candidate) iter.Seq[proposal] {
	inherited := c.decoding.Theory.Elements
	if slices.ContainsFunc(inherited, func(e Element) bool { return e.Whole || e.Chance || !e.InputOnly }) && c.untried("race") {
		c.startRace(ctx, false)
	}
	return offer()
}

// raceIfStubborn starts the race where a machine has left much open.
func raceIfStubborn(ctx context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if f.stubborn && f.largeResidual && f.worst && len(f.clues)+len(f.used) > 0 {
		c.startRace(ctx, false)
	}
	return offer()
}

// startRace fits a large HMM to what is unexplained, once in a reflection. It is proposed by largeHMM.
// A system that has always done the same is left to the machines, unless this is the last chance.
func (c *candidate) startRace(ctx context.Context, last bool) {
	const worthwhile = 1 << 10 // rows, for a theory that will only be improved on
	rows := len(c.decoding.Rows)
	due := c.Thorough || rows >= worthwhile || c.decoding.Theory.wholeElement() >= 0
	if !due || c.wholeTried || c.era >= 0 || rows < leastRows || ctx.Err() != nil {
		return
	}
	s := c.unexplainedScope()
	// At the limit, what exact elements leave open is the limit's doing and not chance.
	limited := len(c.liveElements()) >= c.MaxElements && !slices.ContainsFunc(s.replaces, c.approximate)
	if len(s.outputs) == 0 || limited {
		return
	}
	p := c.wholeProblem(s)
	if p == nil {
		return
	}
	p.Bar = c.bitsOf(s.outputs)
	if inconsistency := p.Inconsistency(); inconsistency > 0 || last {
		c.race = c.newRace(s, c.fitWhole(ctx, p, s), inconsistency)
	}
}

// newRace returns the race against an element for a scope's whole state, which may have no values.
func (c *candidate) newRace(s scope, whole newElement, inconsistency float64) *race {
	const (
		rowsTried   = 15_000 // in all, by attempts that fail
		few         = 9      // states, which small elements may well account for
		mostOutputs = 4
	)
	r := &race{outputs: s.outputs, from: c, whole: whole, best: c.bitsOf(s.outputs)}
	r.goal = r.best
	rows := rowsTried * min(len(s.outputs), mostOutputs)
	if whole.values != nil {
		r.rival = c.revised(s.replaces, whole)
		r.goal = r.rival.bitsOf(s.outputs)
	}
	hardened := slices.ContainsFunc(c.decoding.Theory.Elements, func(e Element) bool { return e.Whole && !e.Chance })
	r.mayBeMachine = !hardened && inconsistency < mdl.MostNoise && cmp.Or(r.rival, c).leavesMuch(s.outputs)
	if r.rival != nil && slices.Max(whole.values) <= few {
		rows *= 4
	}
	r.patience = rows / len(c.ends)
	return r
}

// leavesMuch reports whether much of some output is unexplained.
func (c *candidate) leavesMuch(outputs []int) bool {
	return slices.Contains(lists.Pick(c.largeResiduals(c.foci()), outputs), true)
}

// bitsOf returns the bits of some outputs, and of the elements behind them.
func (c *candidate) bitsOf(outputs []int) (total float64) {
	for _, j := range outputs {
		total += c.outputs[j].Bits()
	}
	for _, k := range c.behind(outputs) {
		total += c.elementBits(k, c.elements[k])
	}
	return total
}

// behind returns the elements that some outputs depend on.
func (c *candidate) behind(outputs []int) (elements []int) {
	for _, j := range outputs {
		elements = union(elements, c.reads(c.outputs[j]))
	}
	return c.component(elements)
}

// over reports whether no more small elements are to be tried.
func (r *race) over() bool { return r.best > r.goal && r.failed >= r.patience }

// closed reports whether an output is no longer open to small elements.
func (r *race) closed(output int) bool {
	return r != nil && r.over() && !r.mayBeMachine && slices.Contains(r.outputs, output)
}

// includes reports whether an attempt is for the race's outputs.
func (r *race) includes(c *candidate, a attempt) bool {
	if r == nil {
		return false
	}
	kind, target := c.Split(a.target)
	behind := c.behind(r.outputs)
	return kind == Result && slices.Contains(r.outputs, target) || kind == Hidden && slices.Contains(behind, target) ||
		slices.ContainsFunc(a.replaces, func(k int) bool { return slices.Contains(behind, k) })
}

// admit reports whether an attempt may be made, and counts it as failed until its gain is noted.
func (r *race) admit(c *candidate, a attempt) bool {
	if !r.includes(c, a) {
		return true
	}
	if a.merge && r.mayBeMachine {
		r.mayBeMachine = false
		return true
	}
	if r.over() {
		return false
	}
	r.failed++
	return true
}

// mostValues limits a machine that an attempt finds. One with far more values than the HMM is learning chance by heart.
func (r *race) mostValues(c *candidate, a attempt) int {
	if !r.includes(c, a) || r.rival == nil || r.rival.leavesMuch(r.outputs) && a.merge && len(c.ends) > manyRows {
		return MaxValues
	}
	return 3 * int(slices.Max(r.whole.values))
}

// note takes in a candidate that has been accepted.
func (r *race) note(c *candidate) {
	const headway = 1.0 / 6 // of the way to the goal
	if r == nil {
		return
	}
	bits := c.bitsOf(r.outputs)
	if r.best-bits > max(headway*(r.best-r.goal), mdl.HMMState) {
		r.failed = 0
	}
	r.best = min(r.best, bits)
}
