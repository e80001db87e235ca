package policysearch

// Proposing earlier readings and hidden elements. One is taken if, in moves that were held out, it makes the dynamics err less
// than they do on the state alone. Bits on the moves of the fit would not do: the first reading of an episode
// tells it from all others, and so explains whatever was odd in it.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

const (
	mostRecalled = 16
	// explained is the share of a target's spread below which its errors call for no memory.
	explained = 0.02
	// mostScreened bounds the candidates, and the present factors, that are tried for one target. So the
	// work is linear in the sensors, and among many a later search tries others.
	mostScreened = 40
	// mostAsked likewise bounds the sensors for which hidden elements are sought at a time.
	mostAsked = 4
)

// A recallSearch holds the features that might be recalled, with their values by episode and tick.
type recallSearch struct {
	*dynamics
	candidates feature.Recalled
	values     [][]state // in the space of the sensors and the candidates
	rng        *rand.Rand
	asks       bool // the solver about the target in hand
}

// lacking returns the features that the dynamics would do better with, judging by some of their moves.
func (d *dynamics) lacking(varied, lasts, others []*move, rng *rand.Rand) (found feature.Recalled) {
	r := newRecallSearch(d, rng)
	if r == nil {
		return nil
	}
	seen := pick(varied[:min(len(varied), screenRows)], isSeen, rng)
	for f, s := range d.sensors() {
		r.asks = d.inquires && (f+d.steps)%len(d.sensors()) < mostAsked
		if s.levels == nil {
			free := lists.Keep(seen, func(v *move) bool { return !d.censored(v, f) })
			change := r.newTarget(free, s.changeOf(f), d.givens(), &d.changes[f][0].Relation)
			found = append(found, change.velocity(f)...)
			if found == nil {
				found = change.cue()
			}
		}
		for i := 0; i < len(s.levels)-1 && found == nil; i++ {
			found = r.newTarget(seen, isAt(f, s.levels[i]), d.givens(), &d.changes[f][i].Relation).cue()
		}
	}
	r.asks = d.inquires
	few := func(moves []*move) []*move { return moves[:min(len(moves), screenRows)] }
	if found == nil {
		found = r.newTarget(few(others), rewardOf, d.scales, &d.reward.Relation).cue()
	}
	if found == nil {
		found = r.newTarget(few(lasts), rewardOf, d.scales, nil).cue()
	}
	if found == nil {
		ends := func(v *move) float64 { return float64(numeric.Count(v.ends)) }
		found = r.newTarget(slices.Concat(few(lasts), few(others)), ends, d.scales, nil).cue()
	}
	return found[:min(len(found), mostRecalled-len(d.recalled))]
}

func newRecallSearch(d *dynamics, rng *rand.Rand) *recallSearch {
	var trials [][][]float64
	for _, e := range d.untilContact() {
		trials = append(trials, e.states)
	}
	taken := d.names()
	isNew := func(g feature.Past) bool { return !slices.Contains(taken, g.Words(d.memory)) }
	r := &recallSearch{dynamics: d, rng: rng}
	r.candidates = lists.Keep(feature.Recallable(trials, d.areSymbols()[:len(d.spec.Sensors)]), isNew)
	if len(r.candidates) == 0 || len(d.recalled) >= mostRecalled {
		return nil
	}
	r.evaluate()
	return r
}

// evaluate works out the candidates' values.
func (r *recallSearch) evaluate() {
	all, absent := stateSpace{memory: r.memory, recalled: r.candidates}, make([]bool, len(r.spec.Sensors))
	r.values = nil
	for _, e := range r.untilContact() {
		states := all.statesOf(e)
		for _, s := range states {
			all.fill(s, absent)
		}
		r.values = append(r.values, states)
	}
}

// A target is something to be explained in some moves, whose sample ends with the candidates.
type target struct {
	*recallSearch
	sample *sample
	moves  []*move
	values []float64
	// known are the terms that explain it so far, and left is what they leave.
	known []regress.Product
	left  []float64
}

// newTarget returns nil if a relation leaves little to explain. A nil relation is fitted first.
func (r *recallSearch) newTarget(moves []*move, value func(*move) float64, scales []scale, known *regress.Relation) *target {
	const leastMoves = 32
	if len(moves) < leastMoves {
		return nil
	}
	t := &target{recallSearch: r, sample: newSample(moves, scales), moves: moves, values: each(moves, value)}
	if known == nil {
		known = new(t.sample.grow(regress.Relation{}, t.values, r.rng))
	}
	t.left = t.sample.residuals(*known, t.values)
	if spread := stat.PopStdDev(t.values, nil); spread == 0 || !(floats.Norm(t.left, 1) > explained*spread*float64(len(moves))) {
		return nil
	}
	t.known = known.Products()
	return t
}

// factors adds a candidate to the sample, and returns its simplest factors.
func (t *target) factors(candidate int) []regress.Factor {
	column := each(t.moves, func(v *move) float64 {
		if x := t.recallSearch.values[v.episode][v.tick][len(t.spec.Sensors)+candidate]; !math.IsNaN(x) {
			return x
		}
		return 0
	})
	s, g := t.sample, t.candidates[candidate]
	s.features = append(s.features, column)
	s.scales = append(slices.Clip(s.scales), newScale(column, g.Values() != nil || t.isSymbol(g.Column)))
	return s.simplest(len(s.scales) - 1)
}

// velocity returns a sensor's last change, if the target is its next and no other sensor shows how fast it moves.
// Any smooth change is like the last, so with only the simplest terms beside it, it must beat all the known ones by far.
func (t *target) velocity(f int) feature.Recalled {
	const block, most = 16, 0.7
	if t == nil {
		return nil
	}
	candidate := slices.Index(t.candidates, feature.Past{Feature: feature.Feature{Kind: feature.Change, Column: f}})
	if candidate < 0 {
		return nil
	}
	without := t.heldOutErrors(t.sample.opening(regress.Relation{}), t.left, block)
	t.factors(candidate)
	if t.share(t.heldOutErrors(t.sample.opening(regress.Relation{}), t.values, block), without, block) > most {
		return nil
	}
	return feature.Recalled{t.candidates[candidate]}
}

// cue returns the earlier value or hidden element that explains most of the target, if any explains enough. It may matter only
// together with an action, a sensor or a known term.
func (t *target) cue() (best feature.Recalled) {
	const block, most, clearly = shortestHorizon, 0.75, 0.9
	if t == nil {
		return nil
	}
	s, left := t.sample, t.left
	present := someOf(lists.Keep(s.simplest(0), func(f regress.Factor) bool { return f.Column < t.width() }), mostScreened, t.rng)
	contexts := t.contexts(present)
	columns := make([][]float64, len(contexts))
	for i, context := range contexts {
		columns[i] = s.column(context, s.rows)
	}
	// What the present sensors would explain in the same way is no reason to recall them.
	known := distinctProducts(t.known, contexts[1:1+len(present)], t.promising(present, contexts, columns, left))
	without := t.heldOutErrors(known, left, block)
	for i := range without {
		without[i] = min(without[i], math.Abs(left[i]))
	}
	least := most
	if elements := t.elements(); elements != nil {
		t.candidates = slices.Concat(t.candidates, elements)
		t.evaluate()
	}
	var cues, elements []int
	for candidate, g := range t.candidates {
		if g.Values() != nil {
			elements = append(elements, candidate)
		} else if g.Kind != feature.Change {
			cues = append(cues, candidate)
		}
	}
	for _, candidate := range slices.Concat(someOf(cues, mostScreened, t.rng), elements) {
		terms := t.promising(t.factors(candidate), contexts, columns, left)
		if terms == nil {
			continue
		}
		if share := t.share(t.heldOutErrors(slices.Concat(known, terms), left, block), without, block); share < least {
			best = feature.Recalled{t.candidates[candidate]}
			least = clearly * share
		}
	}
	return best
}

// contexts returns 1, some present factors and the known terms, alone and then times each factor of the action.
func (t *target) contexts(present []regress.Factor) []regress.Product {
	actions := lists.Keep(t.sample.simplest(t.firstPart()), func(f regress.Factor) bool { return f.Column < len(t.givens()) })
	contexts := []regress.Product{{}}
	for _, f := range present {
		contexts = append(contexts, regress.Product{f})
	}
	contexts = distinctProducts(contexts, t.known)
	for _, context := range contexts {
		for _, f := range actions[:min(len(actions), mostSymbols)] {
			contexts = append(contexts, context.Times(f))
		}
	}
	return contexts
}

// promising returns the products of a factor and a context that go best with what is left, or nil if none goes well.
func (t *target) promising(factors []regress.Factor, contexts []regress.Product, columns [][]float64, left []float64) []regress.Product {
	const least = 0.03 // of what is left
	var terms []scored[regress.Product]
	best := 0.0
	for i, context := range contexts {
		gainOf := t.sample.screen(columns[i], left)
		for _, f := range factors {
			if gain := gainOf(t.sample.factor(f)); gain > 0 {
				terms = append(terms, scored[regress.Product]{context.Times(f), gain})
				best = max(best, gain)
			}
		}
	}
	if best < least*floats.Dot(left, left) {
		return nil
	}
	return ranked(terms)[:min(len(terms), newTerms)]
}

// block numbers the stretches of so many ticks that moves lie in. Odd ones are held out.
func (v *move) block(ticks int) int { return v.episode*(2*mostSteps+1) + v.tick/ticks }

// heldOutErrors fits some terms to values in the even blocks, and returns the size of each move's error.
func (t *target) heldOutErrors(terms []regress.Product, values []float64, block int) []float64 {
	s := t.sample
	for i, v := range t.moves {
		s.weights[i] = float64(1 - v.block(block)%2)
	}
	fitted, _ := s.fit(terms, values)
	for i := range s.weights {
		s.weights[i] = 1
	}
	errors := s.residuals(fitted, values)
	for i, x := range errors {
		errors[i] = math.Abs(x)
	}
	return errors
}

// share returns some held-out errors as a share of others, or 1 if the blocks do not agree that they are less.
func (t *target) share(with, without []float64, block int) float64 {
	const leastBlocks, deviations = 6, 3
	var blocks []int
	var gains []float64
	all := 0.0
	for i, v := range t.moves {
		if b := v.block(block); b%2 == 1 {
			blocks = lists.Including(blocks, b)
			gains = lists.Reach(gains, len(blocks)-1)
			gains[slices.Index(blocks, b)] += without[i] - with[i]
			all += without[i]
		}
	}
	mean, spread := stat.MeanStdDev(gains, nil)
	if len(gains) < leastBlocks || !(mean > deviations*stat.StdErr(spread, float64(len(gains)))) {
		return 1
	}
	return max(1-floats.Sum(gains)/all, explained)
}
