package hidden

// The outer loop: bring a theory up to date with the steps, improve it, and start again if the system changed.

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// Settings are what is declared about the world and the learner.
type Settings struct {
	// Noise, if not nil, is the share of results that break a true rule. Otherwise it is estimated.
	Noise *float64
	// MaxElements is the limit past which an unexplained result is called unpredictable.
	MaxElements int
	// RewardOutputs are the outputs that judge a step and do not describe the world, such as a reward.
	// They are predicted, but are no part of the next step's context.
	RewardOutputs []int
	// Amounts holds, for the output that is the reward, the number that each of its values stands for.
	Amounts map[int][]float64
	// Scales are those of the outputs that hold whole numbers.
	Scales map[int]schema.Scale
	// Given are the outputs that something else predicts. They are context, and get no rules.
	Given []int
	// Planning says that the theory is for a task, and is planned on after every reflection.
	Planning bool
	// Comparisons are further features, for a [Joint].
	Comparisons []Comparison
	// Learned is the number of the last step that the theory was learned from.
	Learned int
	// Thorough is for a theory that will be used, and not merely improved on when more steps have come.
	Thorough bool
	// Unchanged says that the system is known not to have changed, however the steps have.
	Unchanged bool
}

// Fit returns the best theory that it finds for the steps of a decoding, starting from the
// theory that read them. If the system has changed, the table that it returns lacks or sets aside
// the steps that no longer count.
//
// Once ctx is done it searches no further. It returns what it has if that was reached by improving on
// the theory that it was given, and otherwise the decoding as it is.
func Fit(ctx context.Context, r *Decoding, settings Settings, rng *rand.Rand) *Decoding {
	gaps := r.hasGaps()
	c := r.withGaps(gaps).fit(ctx, settings, rng)
	if c == nil {
		return r
	}
	if !gaps {
		return c.finish()
	}
	// If an empty input stands for an unknown one, taking it for an action leads to made-up states. So
	// it is taken for one only if the theory found without it then explains the steps as well as before.
	unexplained, found := c.unexplained(), c.finish()
	asAction := newSearch(found.withGaps(false), settings, rng).resume(ctx)
	switch {
	case asAction == nil && r.Theory.blank():
		return found
	case asAction == nil: // the two have not had an equal chance
		return r
	case asAction.unexplained() > mdl.EmptyAsAction*unexplained || slices.ContainsFunc(asAction.liveElements(), asAction.approximate) && !slices.ContainsFunc(c.liveElements(), c.approximate):
		return found
	}
	c = asAction.improve(ctx)
	if c.race != nil {
		c = c.consult(ctx, closing)
	}
	return c.finish()
}

// fit returns the best candidate that it finds, looking again if the system turns out to have changed.
// It returns nil if it was cut short with a candidate that may be worse than the decoding's theory: one whose
// elements were yet to be deduced again or found anew, or that had begun to do without old steps.
func (r *Decoding) fit(ctx context.Context, settings Settings, rng *rand.Rand) *candidate {
	whole := r.Theory.wholeElement() >= 0
	for changed, round := 0, 0; !r.Theory.cancelled(ctx); round++ {
		doubtful := func(s experience.Stamp) bool { return s.Standing != experience.Sound }
		switch {
		case round == 2: // a review could not account for the change, so all that came before has to go
			r = r.suspecting(changed).trusting()
		case round == 1 || slices.ContainsFunc(r.Table.Stamps, doubtful):
			r = newSearch(r.suspecting(changed), settings, rng).review(ctx)
		}
		s := newSearch(r, settings, rng)
		s.detectsChange = round < 2 && !settings.Unchanged
		c := s.resume(ctx)
		if c == nil {
			break
		}
		if c.Planning {
			if idle, together := c.together(nil); together {
				return c.withLatches(ctx, idle)
			}
		}
		if c.fullyObserved() {
			return c.revised(c.liveElements()).withExactTrees()
		}
		c = c.optimise(ctx)
		if s.changedAt == 0 && round == 0 && s.detectsChange && !c.deterministic() && ctx.Err() == nil {
			s.changedAt = r.changePoint(settings.Learned)
		}
		c = c.factsForChange(ctx)
		if (whole || round > 0) && r.Theory.cancelled(ctx) {
			break
		}
		if s.changedAt == 0 {
			c.detectsChange = false
			c = c.consult(ctx, restarting).withoutSuspects(ctx).consult(ctx, closing)
			if whole && r.Theory.cancelled(ctx) { // its large HMM may not have been found again
				break
			}
			return c.withoutNeedless(ctx)
		}
		changed = s.changedAt
	}
	return nil
}

// cancelled reports whether a search from the theory is to be given up. A blank theory has nothing to
// lose, and gets its trees however late it is.
func (t *Theory) cancelled(ctx context.Context) bool { return ctx.Err() != nil && !t.blank() }

// blank reports whether the theory has no rule.
func (t *Theory) blank() bool {
	return !slices.ContainsFunc(t.Outputs, func(o Output) bool { return !o.Tree.IsDecider() })
}

// inherit returns the theory that the search starts from, as a candidate whose trees have no bits yet.
func (s *search) inherit() *candidate {
	r := s.decoding
	c := &candidate{search: s, features: slices.Clone(r.Features)}
	for j, o := range r.Theory.Outputs {
		c.outputs = append(c.outputs, o.Tree)
		s.noiseModels[j] = s.noiseModelOf(o.Tree)
	}
	for _, e := range r.Theory.Elements {
		s.versions++
		c.elements = append(c.elements, &element{Recipe: e.Recipe, start: e.Start, update: e.Update, version: s.versions})
	}
	return c
}

// resume returns that candidate brought up to date with the steps, or nil if ctx is done first.
func (s *search) resume(ctx context.Context) *candidate {
	c := s.inherit()
	// The tracker only filtered. Where it was uncertain, smoothing over the whole run may do better.
	for k, e := range c.live {
		if ctx.Err() != nil {
			return nil
		}
		if e.Whole { // it is found anew, and has to beat the others again
			c.elements[k] = nil
		} else if e.Factorial && e.Chance && c.path(k).Size == 2 {
			c.redraw(k)
		} else if s.decoding.uncertain[k] {
			if again, ok := c.solve(ctx, attempt{Recipe: e.Recipe, row: noRow, replaces: []int{k}}); ok {
				again.update = e.update
				c.set(k, again.element, renamed(again.values, c.path(k)))
			} else { // the tracker's values will not do: they were corrected by the very results they predict
				c.features[c.Feature(Hidden, k)].Rows = c.simulated(k, c.features)
				c.distinct = nil
			}
		}
	}
	c.outputs = c.growEach(func(j int) *schema.Schema {
		if s.decoding.Theory.cancelled(ctx) {
			return nil
		}
		return c.regrow(j)
	})
	if slices.Contains(c.outputs, nil) {
		return nil
	}
	c.anticipateAll()
	return c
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
		names[v] = Value(best)
		taken[best] = true
	}
	for row, v := range values {
		values[row] = names[v]
	}
	return values
}
