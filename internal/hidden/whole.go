package hidden

// Where moves and sightings are both left to chance, as in a slippery maze, no small element explains
// much alone, and supposing one after another yields a slow patchwork. So for planning, one element
// for the whole state is proposed as well.

import (
	"context"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/markov"
)

// search returns the best draft that it finds, with small elements or one for the whole state. Once
// the steps are many, small ones are worked on only while they are ahead and need no chance.
func (d *draft) search(ctx context.Context) *draft {
	const few = 1 << 12 // rows
	if ctx.Err() != nil {
		return d
	}
	p := d.poseWhole()
	if p == nil {
		return d.extend(ctx).improve(ctx)
	}
	many := len(d.ends) > few
	if many {
		d.chances = 0
	}
	values, luck := markov.Find(ctx, *p, d.rng)
	if values == nil || ctx.Err() != nil {
		return d.extend(ctx).improve(ctx)
	}
	recipe := Recipe{Drivers: union(d.inputs(), d.results()), Chance: true, Blind: true, Whole: true}
	whole := d.revised(d.since(0), supposition{&element{Recipe: recipe, luck: luck}, renumber(values)})
	d.watchful = false // a rule that lacks some of the state fails at another rate whenever an agent changes its ways
	if !many || d.bits() < whole.bits() && !slices.ContainsFunc(d.since(0), d.patch) {
		d = d.extend(ctx).improve(ctx)
	}
	if whole.bits() < d.bits() {
		d = whole
	}
	return d.remind(ctx)
}

// poseWhole returns the problem of finding the whole state, or nil if there is no call for that or
// the system shows too much for it.
func (d *draft) poseWhole() *markov.Problem {
	const leastRows, mostKinds = 256, 512
	if !d.Planning || d.strict() || d.MaxElements < 1 || len(d.reading.Rows) < leastRows || d.plain() {
		return nil
	}
	kinds := func(features []int, most int) []int32 {
		if numbers, ok := d.combine(features, most); ok && int(slices.Max(numbers)) < most {
			return numbers
		}
		return nil
	}
	actions, results, seen := kinds(d.inputs(), mostKinds), kinds(d.results(), mostKinds), kinds(d.sensors, markov.MostStates)
	if actions == nil || results == nil || seen == nil {
		return nil
	}
	p := &markov.Problem{Runs: d.reading.Table.Runs, Actions: d.masked(actions), Results: d.masked(results), Plain: renumber(seen)}
	if k := slices.IndexFunc(d.reading.Theory.Elements, func(e Element) bool { return e.Whole }); k >= 0 {
		p.Start = d.reading.Features[d.Feature(Hidden, k)].Rows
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
func (d *draft) masked(numbers []int32) []int32 {
	masked := make([]int32, len(numbers))
	for _, row := range d.reading.Rows {
		masked[row] = numbers[row] + 1
	}
	return masked
}

// remind returns the draft with a memory of what was seen, if that explains a verdict. To carry a
// clue a long way, one element for the whole state would need a twin for each state on the way.
func (d *draft) remind(ctx context.Context) *draft {
	const mostTries, effort = 2, 4
	foci := slices.DeleteFunc(d.foci(), func(f focus) bool { return !f.decider.Chance || !slices.Contains(d.Verdicts, f.output) })
	for _, f := range foci[:min(len(foci), mostTries)] {
		a := attempt{Recipe: Recipe{Drivers: d.sensors}, target: d.Feature(Result, f.output), row: d.exception(f), effort: effort, modest: true}
		if better := d.try(ctx, a); better != nil {
			return better
		}
	}
	return d
}
