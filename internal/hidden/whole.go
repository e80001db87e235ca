package hidden

// Where moves and occurrences are both left to chance, as in a slippery maze, no small element explains
// much alone, and supposing one after another yields a slow patchwork. So for planning, one element
// for the whole state is proposed as well.

import (
	"context"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/markov"
)

// optimise returns the best candidate that it finds, with small elements or one for the whole state. Once
// the steps are many, small ones are worked on only while they are ahead and need no chance.
func (c *candidate) optimise(ctx context.Context) *candidate {
	const few = 1 << 12 // rows
	if ctx.Err() != nil {
		return c
	}
	p := c.wholeProblem()
	if p == nil {
		return c.warmStart(ctx).improve(ctx)
	}
	many := len(c.ends) > few
	if many {
		c.hmmsLeft = 0
	}
	values, bitsBack := markov.Fit(ctx, *p, c.rng)
	if values == nil || ctx.Err() != nil {
		return c.warmStart(ctx).improve(ctx)
	}
	recipe := Recipe{Drivers: union(c.inputs(), c.results()), Chance: true, InputOnly: true, Whole: true}
	whole := c.revised(c.since(0), proposal{&element{Recipe: recipe, bitsBack: bitsBack}, renumber(values)})
	c.detectsChange = false // a rule that lacks some of the state fails at another rate whenever an agent changes its ways
	if !many || c.bits() < whole.bits() && !slices.ContainsFunc(c.since(0), c.approximate) {
		c = c.warmStart(ctx).improve(ctx)
	}
	if whole.bits() < c.bits() {
		c = whole
	}
	return c.withRewardMemory(ctx)
}

// wholeProblem returns the problem of finding the whole state, or nil if there is no call for that or
// the system shows too much for it.
func (c *candidate) wholeProblem() *markov.Problem {
	const leastRows, mostKinds = 256, 512
	if !c.Planning || c.strict() || c.MaxElements < 1 || len(c.reading.Rows) < leastRows || c.deterministic() {
		return nil
	}
	kinds := func(features []int, most int) []int32 {
		if numbers, ok := c.combine(features, most); ok && int(slices.Max(numbers)) < most {
			return numbers
		}
		return nil
	}
	actions := kinds(c.inputs(), mostKinds)
	results := kinds(c.results(), mostKinds)
	seen := kinds(c.sensors, markov.MostStates)
	if actions == nil || results == nil || seen == nil {
		return nil
	}
	p := &markov.Problem{Runs: c.reading.Table.Runs, Actions: c.masked(actions), Results: c.masked(results), Observed: renumber(seen)}
	if k := slices.IndexFunc(c.reading.Theory.Elements, func(e Element) bool { return e.Whole }); k >= 0 {
		p.Start = c.reading.Features[c.Feature(Hidden, k)].Rows
	}
	return p
}

// results returns the features of this step's outputs.
func (f Frame) results() []int {
	features := make([]int, f.Outputs)
	for j := range features {
		features[j] = f.Feature(Result, j)
	}
	return features
}

// masked returns a number for each row, with those of the rows that do not count made one that says nothing.
func (c *candidate) masked(numbers []int32) []int32 {
	masked := make([]int32, len(numbers))
	for _, row := range c.reading.Rows {
		masked[row] = numbers[row] + 1
	}
	return masked
}

// withRewardMemory returns the candidate with a memory of what was seen, if that explains a verdict. To carry a
// clue a long way, one element for the whole state would need a twin for each state on the way.
func (c *candidate) withRewardMemory(ctx context.Context) *candidate {
	const mostTries, effort = 2, 4
	foci := slices.DeleteFunc(c.foci(), func(f focus) bool { return !f.decider.Chance || !slices.Contains(c.Verdicts, f.output) })
	for _, f := range foci[:min(len(foci), mostTries)] {
		a := attempt{Recipe: Recipe{Drivers: c.sensors}, target: c.Feature(Result, f.output), row: c.exception(f), effort: effort, modest: true}
		if better := c.try(ctx, a); better != nil {
			return better
		}
	}
	return c
}
