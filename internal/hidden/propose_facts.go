package hidden

// A factorial HMM: facts that chance sets, that persist and that show through noise, beside a situation that is
// known. One HMM for the whole state would double with each fact.

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden/internal/fact"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// factorialHMM proposes facts in place of the elements that are left to chance.
func factorialHMM(ctx context.Context, c *candidate) iter.Seq[proposal] {
	if c.MaxElements < fact.Fewest || c.strict() || len(c.decoding.Rows) < leastRows || ctx.Err() != nil {
		return offer()
	}
	// Inherited facts leave little unexplained, but only a new fit finds the events that change them.
	due := c.decoding.Theory.factorial() || (c.Thorough || c.Planning || c.changedAt > 0) && c.leavesMuch(c.allOutputs())
	if !due || !c.untried("facts") {
		return offer()
	}
	const hopeless = 2 // times the plain bits of the best base
	best, bases := c, c.bases()
	least := slices.MinFunc(bases, func(a, b base) int { return cmp.Compare(a.plainBits, b.plainBits) }).plainBits
	for _, b := range lists.Keep(bases, func(b base) bool { return b.plainBits <= hopeless*least }) {
		b.problem.Bar = best.bits()
		paths := fact.Fit(ctx, b.problem, c.rng)
		if paths == nil {
			continue
		}
		if b.addFacts(paths); b.bits() < best.bits() {
			best = b.candidate
		}
	}
	return offer(proposal{rival: best, margin: mdl.HMMState})
}

// factsForChange returns the candidate with facts, if they explain what looked like a change, and then withdraws that.
// A fact that flips seldom seems to have done so once and for all.
func (c *candidate) factsForChange(ctx context.Context) *candidate {
	if c.changedAt == 0 || c.decoding.Theory.factorial() {
		return c
	}
	explained := c.accept(ctx, factorialHMM(ctx, c))
	if explained != c {
		c.changedAt = 0
	}
	return explained
}

// factorial reports whether some elements came from a factorial HMM.
func (t *Theory) factorial() bool {
	return slices.ContainsFunc(t.Elements, func(e Element) bool { return e.Factorial })
}

// A base is a candidate for facts to be added to, whose trees are yet to be grown.
type base struct {
	*candidate
	problem fact.Problem
	// drivers are all that is seen of a step, and plainBits what the results take without facts.
	drivers   []int
	plainBits float64
}

// bases returns one for each situation that is worth a try: the last sight, the steady sensors, and those with the sure elements.
// The last may hold what stands in for a fact, such as a test's latest answer, so the others do without.
func (c *candidate) bases() (bases []base) {
	keeping := func(kept func(k int) bool) *candidate {
		b := c.clone()
		for k := range c.live {
			if !kept(k) {
				b.elements[k] = nil
			}
		}
		return b
	}
	none := func(int) bool { return false }
	if sight, ok := c.lastSight(); ok {
		sighted := keeping(none)
		sighted.add(sight)
		bases = append(bases, sighted.base(sighted.hiddenFeatures()))
	}
	noisy := c.largeResiduals(c.foci())
	steady := lists.Keep(c.sensors, func(f int) bool {
		_, j := c.Split(f)
		return !noisy[j] && c.autoregressive(c.outputs[j])
	})
	bases = append(bases, keeping(none).base(steady))
	sure := keeping(func(k int) bool {
		return !slices.ContainsFunc(c.component([]int{k}), func(k int) bool { return c.elements[k].uncertain() || c.elements[k].Factorial })
	})
	if elements := sure.hiddenFeatures(); len(elements) > 0 {
		bases = append(bases, sure.base(union(steady, elements)))
	}
	return bases
}

// base returns the candidate as one, given the features that make up its situation.
func (c *candidate) base(situation []int) base {
	const mostFacts = 16
	actions, results := c.inputs()[:c.Logged()], c.featuresOfKind(Result, c.allOutputs())
	drivers := union(slices.Concat(actions, situation), results)
	p := fact.Problem{
		Runs: c.decoding.Table.Runs, Rows: c.decoding.Rows,
		Actions: c.numberRows(actions), Contexts: c.numberRows(union(actions, situation)),
		Events: [2]fact.Grouping{c.numberRows(union(actions, results)), c.numberRows(drivers)},
		Most:   min(mostFacts, max(c.MaxElements-len(c.liveElements()), 0)),
	}
	for _, f := range results {
		p.Results = append(p.Results, c.features[f].Rows)
	}
	return base{c, p, drivers, p.PlainBits()}
}

// addFacts gives the base an element for each path, and grows its trees.
func (b base) addFacts(paths []fact.Path) {
	const sweeps = 4
	for _, path := range paths {
		recipe := Recipe{Drivers: slices.Clone(b.drivers), Chance: true, Factorial: true}
		b.add(newElement{&element{Recipe: recipe, bitsBack: path.BitsBack}, path.States})
	}
	b.regrowAll()
	for range sweeps {
		for k, e := range b.live {
			if e.Chance {
				b.redraw(k)
			}
		}
		b.regrowAll()
	}
}

// regrowAll grows every tree anew.
func (c *candidate) regrowAll() {
	c.outputs = c.growEach(func(j int) *schema.Schema { return c.grow(c.outputTask(j)) })
	c.anticipateAll()
}

// redraw is a step of blocked Gibbs sampling. It draws a fact's values again, given the trees and the other elements.
func (c *candidate) redraw(k int) {
	e, own := *c.elements[k], c.Feature(Hidden, k)
	odds := slices.Repeat([]fact.Odds{{Likelihood: [2]float64{1, 1}}}, len(c.ends))
	features := slices.Clone(c.features)
	probability := func(tree *schema.Schema, size, row int, v, earlier Value) float64 {
		o := Output{Size: size}
		return o.probability(tree.DecideRow(features, row), v, earlier)
	}
	for state, v := range []Value{1, 2} {
		features[own].Rows = slices.Repeat([]Value{v}, len(c.ends))
		for row := range odds {
			odds[row].Flips[state] = probability(e.update, 2, row, 3-v, v)
		}
		for j, tree := range c.outputs {
			if !c.readsAny(tree, []int{k}) {
				continue
			}
			results, earlier := features[c.Feature(Result, j)], features[c.Feature(Previous, j)]
			for _, row := range c.decoding.Rows {
				if results.Rows[row] != experience.Missing {
					odds[row].Likelihood[state] *= probability(tree, results.Size, int(row), results.Rows[row], earlier.Rows[row])
				}
			}
		}
	}
	path := fact.Draw(c.decoding.Table.Runs, probability(e.start, 2, 0, 2, experience.Missing), odds, c.rng)
	e.bitsBack = path.BitsBack
	c.set(k, &e, path.States)
}
