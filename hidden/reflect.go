package hidden

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/piaget/piaget/experience"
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
}

// A study is what the drafts of one reflection share.
type study struct {
	Frame
	Settings
	reading  *Reading
	rng      *rand.Rand
	doubts   []bits.Doubt // by output
	choices  int
	versions int
	tried    map[string]bool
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
	d := s.resume(ctx).improve(ctx)
	if len(r.Theory.Elements) > 0 && r.Table.Len() <= automaton.P.X {
		// An element supposed on little evidence can stand in the way of a better one.
		clear(s.tried)
		fresh := &draft{study: s, features: slices.Clone(r.Features[:frame.Feature(Hidden, 0)]), outputs: slices.Clone(d.outputs)}
		fresh.regrow()
		if fresh = fresh.improve(ctx); fresh.bits() < d.bits() {
			d = fresh
		}
	}
	return d.finish()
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
		j := slices.IndexFunc(d.outputs, func(tree *schema.Schema) bool { return d.readsAny(tree, []int{k}) })
		if r.doubted[k] && j >= 0 {
			if e, values := d.deduce(ctx, attempt{Recipe: e.Recipe, output: j, row: -1, replaces: []int{k}}); e != nil {
				d.rename(k, e, values)
			}
		}
	}
	d.regrow()
	before := slices.Clone(s.doubts)
	s.estimateNoise(d.outputs)
	for j, doubt := range s.doubts {
		if math.Abs(math.Log(doubt.Noise/before[j].Noise)) > 1 && unstable(d.outputs[j]) {
			d.outputs[j] = schema.Grow(d.outputTask(j))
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
	d.set(k, e, values)
}

// improve revises a draft for as long as that saves bits.
func (d *draft) improve(ctx context.Context) *draft {
	for ctx.Err() == nil {
		better := d.accommodate(ctx)
		if better == nil {
			better = d.economise()
		}
		if better == nil {
			break
		}
		d = better
	}
	return d
}

// A focus is an unstable decider.
type focus struct {
	output  int
	context schema.Context
	decider *schema.Schema
	rows    []int32
	bits    float64 // that its results take
}

// foci returns the unstable deciders, those with most to explain first.
func (d *draft) foci() []focus {
	var foci []focus
	for j, tree := range d.outputs {
		for context, decider := range tree.Deciders(nil) {
			if decider.Exceptions() == 0 {
				continue
			}
			f := focus{output: j, context: context, decider: decider}
			for _, c := range append(slices.Clip(decider.Counts), schema.Count{N: decider.Unchanged}) {
				if c.N > 0 {
					f.bits += float64(c.N) * math.Log2(float64(decider.Support)/float64(c.N))
				}
			}
			if !decider.Chance {
				f.bits /= 8 // it may be noise
			}
			foci = append(foci, f)
		}
	}
	slices.SortStableFunc(foci, func(a, b focus) int { return cmp.Compare(b.bits, a.bits) })
	return foci
}

// accommodate returns a draft that explains some unstable decider better, or nil.
func (d *draft) accommodate(ctx context.Context) *draft {
	const (
		mostPerOutput = 3 // foci that fail, before the output is left unpredictable
		mostClueless  = 3 // of all outputs, with nothing to suggest a hidden element
	)
	failed, clueless := make([]int, d.Outputs), 0
	for _, f := range d.foci() {
		if failed[f.output]++; failed[f.output] > mostPerOutput || ctx.Err() != nil {
			continue
		}
		key := fmt.Sprint(f.output, f.context, f.decider.Support, d.versionsOf(d.reads(d.outputs[f.output])))
		if d.tried[key] {
			clueless++
			continue
		}
		row := d.gather(&f)
		clues := d.clues(f)
		if len(clues) > 0 || len(d.reads(d.outputs[f.output])) > 0 || clueless < mostClueless {
			for _, rivals := range d.attempts(f, row, clues) {
				if better := d.best(ctx, rivals); better != nil {
					return better
				}
			}
			clueless++
		}
		d.tried[key] = true
	}
	return nil
}

// gather sets a focus's rows, and returns one of its exceptions.
func (d *draft) gather(f *focus) int {
	results, previous := d.features[d.Feature(Result, f.output)].Rows, d.features[d.Feature(Previous, f.output)].Rows
	var exceptions []int32
	for _, row := range d.reading.Rows {
		if results[row] != experience.Missing && d.outputs[f.output].DecideRow(d.features, int(row)) == f.decider {
			if f.rows = append(f.rows, row); results[row] != f.decider.Expected(previous[row]) {
				exceptions = append(exceptions, row)
			}
		}
	}
	return int(exceptions[d.rng.IntN(len(exceptions))])
}

func (d *draft) versionsOf(elements []int) []int {
	var versions []int
	for _, k := range elements {
		versions = append(versions, d.elements[k].version)
	}
	return versions
}

// attempts lists the ways to explain a focus. Those in one list are rivals, and a list is tried
// only if the earlier ones fail. Elements that are there already come first: reuse before creation.
func (d *draft) attempts(f focus, row int, clues []int) [][]attempt {
	patience := automaton.P.Patience
	var lists [][]attempt
	add := func(rivals ...attempt) {
		for i := range rivals {
			rivals[i].output, rivals[i].row = f.output, row
		}
		lists = append(lists, rivals)
	}
	var used []int
	for _, condition := range f.context {
		if kind, k := d.Split(condition.Feature); kind == Hidden {
			used = append(used, k)
		}
	}
	slices.Sort(used)
	actions := d.actions(f, clues)
	sighted := slices.ContainsFunc(d.outputs[f.output].Features(), func(feature int) bool {
		kind, _ := d.Split(feature)
		return kind == Previous
	})
	drivers := [][]int{actions}
	for _, more := range [][]int{clues, {d.Feature(Result, f.output)}, d.Frame.features(Previous, d.Outputs)} {
		if more = union(actions, more); !slices.ContainsFunc(drivers, func(other []int) bool { return slices.Equal(more, other) }) {
			drivers = append(drivers, more)
		}
	}

	for _, k := range used {
		if recipe := d.elements[k].Recipe; !recipe.Chance {
			add(attempt{Recipe: recipe, replaces: []int{k}, effort: patience})
		}
	}
	if read := d.reads(d.outputs[f.output]); len(used) > 0 && len(read) <= 3 {
		add(attempt{Recipe: Recipe{Drivers: actions, Blind: true}, replaces: read, effort: patience})
	}
	for i, drivers := range drivers {
		if len(d.hiddenFeatures()) < d.MaxElements {
			rivals := []attempt{{Recipe: Recipe{Drivers: drivers, Chance: true}, effort: 1}}
			if i == 0 && len(used) == 0 {
				rivals = append(rivals, attempt{Recipe: Recipe{Drivers: drivers, Blind: true}, effort: patience})
			}
			if i > 0 || sighted || len(used) > 0 {
				rivals = append(rivals, attempt{Recipe: Recipe{Drivers: drivers}, effort: patience / 3})
			}
			add(rivals...)
		}
		if len(used) > 0 {
			own := slices.DeleteFunc(slices.Clone(drivers), func(feature int) bool {
				kind, k := d.Split(feature)
				return kind == Hidden && slices.Contains(used, k)
			})
			add(attempt{Recipe: Recipe{Drivers: own}, replaces: used, effort: patience / 3},
				attempt{Recipe: Recipe{Drivers: own, Chance: true}, replaces: used},
				attempt{Recipe: Recipe{Drivers: own, Chance: true}, replaces: used, effort: 1})
		}
	}
	return lists
}

// actions returns the inputs that may drive an element: all, unless their combinations are too many.
func (d *draft) actions(f focus, clues []int) []int {
	all := d.Frame.features(Input, d.Inputs)
	if len(all) < 2 {
		return all
	}
	if _, ok := d.combine(all, d.mostEvents(all)/4); ok {
		return all
	}
	return slices.DeleteFunc(all, func(input int) bool {
		return !slices.Contains(clues, input) &&
			!slices.ContainsFunc(f.context, func(c schema.Condition) bool { return c.Feature == input })
	})
}

func union(a, b []int) []int {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// best returns the best of the drafts that some attempts lead to, or nil if none saves bits.
func (d *draft) best(ctx context.Context, rivals []attempt) *draft {
	var best *draft
	least := d.bits() - 1
	for _, a := range rivals {
		key := fmt.Sprint(a.Recipe, d.versionsOf(a.replaces), a.effort)
		if len(a.replaces) > 0 && d.tried[key] {
			continue
		}
		d.tried[key] = true
		began := time.Now()
		e, values := d.deduce(ctx, a)
		if automaton.P.Debug > 0 {
			fmt.Fprintf(os.Stderr, "  n=%d out %d %+v replaces %v effort %d %v", d.reading.Table.Len(), a.output, a.Recipe, a.replaces, a.effort, time.Since(began))
		}
		if e == nil {
			if automaton.P.Debug > 0 {
				fmt.Fprintln(os.Stderr)
			}
			continue
		}
		r := d.revised(a.replaces, e, values)
		if automaton.P.Debug > 0 {
			fmt.Fprintf(os.Stderr, " size %d: %.0f -> %.0f %v\n", slices.Max(values), d.bits(), r.bits(), time.Since(began))
		}
		if !a.Chance && a.effort >= automaton.P.Patience { // the search has done all it can for this one
			d.tried[fmt.Sprint(a.Recipe, []int{e.version}, a.effort)] = true
		}
		if r.bits() < least {
			best, least = r, r.bits()
		}
	}
	return best
}

// economise returns the draft without an element that costs more than it saves, or nil.
func (d *draft) economise() *draft {
	for k, e := range d.live {
		key := fmt.Sprint("drop", e.version, len(d.hiddenFeatures()))
		if d.tried[key] || len(d.elements) > 8 {
			continue
		}
		d.tried[key] = true
		if r := d.revised([]int{k}, nil, nil); r.bits() < d.bits() {
			return r
		}
	}
	return nil
}
