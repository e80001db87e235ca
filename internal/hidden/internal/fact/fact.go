// Package fact fits a factorial HMM (Ghahramani and Jordan 1997) of facts: hidden variables of two states that
// chance sets, that persist, and that show through noise.
//
// We let each result depend on at most one fact, and a fact change only with what is seen. The facts are then
// independent given the steps, so inference is exact and costs their sum, not their product. The search is for
// which results show which fact, and for which events change it. Each move is judged by the likelihood of the
// results alone: on drawn values, as in structural EM, a needless change would confirm itself.
package fact

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
)

// Fewest is the number of facts that are worth a search. A small HMM finds a single one.
const Fewest = 2

// A Value is a result, or a state of a fact. They count from 1.
type Value = experience.Value

// A Grouping gives each row a number, from 0.
type Grouping = []int32

// A Problem asks for the facts behind some steps.
type Problem struct {
	Runs []experience.Run
	// Rows are those whose results count, in ascending order.
	Rows []int32
	// Results are by output, then row.
	Results [][]Value
	// Actions tell the rows apart by what was done, and Contexts also by the situation that it was done in.
	Actions, Contexts Grouping
	// Events tell them apart by action and results, and then by context and results.
	Events [2]Grouping
	// Most is the most facts that may be found.
	Most int
	// Bar is the bits that the results take without facts, by other means.
	Bar float64
}

// Fit returns a path for each fact that it finds, or nil unless several recur and they get below the bar.
func Fit(ctx context.Context, p Problem, rng *rand.Rand) (paths []Path) {
	readings, plainBits := p.readings()
	s := &search{Problem: p, readings: readings}
	needed := plainBits - p.Bar
	m := s.seed(ctx, needed)
	if len(m) < Fewest {
		return nil
	}
	m = s.attach(m, readings)
	m = s.dissolve(ctx, m)
	slices.SortStableFunc(m, func(a, b *fact) int { return cmp.Compare(b.gain, a.gain) })
	m = m[:min(len(m), p.Most)]
	const nearly = 0.9 // trees may save the rest
	if m.gain() < nearly*needed || ctx.Err() != nil {
		return nil
	}
	for k, f := range m {
		m[k] = better(f, f.restarted()).withoutDrift()
	}
	if len(lists.Keep(m, (*fact).recurs)) < Fewest {
		return nil
	}
	for _, f := range m {
		paths = append(paths, f.draw(rng))
	}
	return paths
}

// A search adds facts, gives them readings, and drops those that the others can do without.
type search struct {
	Problem
	readings []*reading
	kinds    [2]int32 // of event, by grouping
	// The facts take turns to be inferred in the chain.
	chain
}

// A model is some facts, of which no two show in the same result.
type model []*fact

// gain is the bits that the facts save.
func (m model) gain() (bits float64) {
	for _, f := range m {
		bits += f.gain
	}
	return bits
}

// holds reports whether some fact shows in any of a reading's results.
func (m model) holds(r *reading) bool {
	return slices.ContainsFunc(m, func(f *fact) bool { return slices.ContainsFunc(f.readings(), r.overlaps) })
}

// seed gives each persistent reading a fact of its own. All are there before any takes a second reading, or the
// first would come to stand for whichever is read next. It gives up once they cannot save the bits that are needed.
func (s *search) seed(ctx context.Context, needed float64) (m model) {
	const (
		spare   = 2 // seeds for each fact, since it may show in several
		promise = 5 // the most bits to expect of a squared score: about 2 are usual
	)
	seeds := s.seeds(s.readings)
	seeds = seeds[:min(len(seeds), spare*s.Most)]
	hope := 0.0
	for _, r := range seeds {
		hope += promise * r.score * r.score
	}
	if len(seeds) < Fewest || hope < needed {
		return nil
	}
	s.chain = chain{s.Runs, make([]link, len(s.Actions))}
	for i, events := range s.Events {
		s.kinds[i] = slices.Max(events) + 1
	}
	for _, r := range seeds {
		if ctx.Err() != nil {
			return nil
		}
		m = append(m, newFact(s, r.reading))
	}
	return m
}

// attach returns the model with each of some readings that are free given to the fact that predicts it best, if that pays.
func (s *search) attach(m model, readings []*reading) model {
	type offer struct {
		emission
		to   int
		gain float64
	}
	var offers []offer
	for _, r := range readings {
		if m.holds(r) {
			continue
		}
		var best offer
		for k, f := range m {
			if e, gain := r.regress(f.marginals); gain > best.gain {
				best = offer{e, k, gain}
			}
		}
		if best.gain > 0 {
			offers = append(offers, best)
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.gain, a.gain) })
	grown := slices.Clone(m)
	for _, o := range offers {
		if !grown.holds(o.reading) {
			grown[o.to] = better(grown[o.to], grown[o.to].withEmission(o.emission))
		}
	}
	for k, f := range grown {
		if f != m[k] {
			grown[k] = f.reviseChanges()
		}
	}
	return grown
}

// dissolve drops each fact whose readings the others explain better, beginning with the last.
func (s *search) dissolve(ctx context.Context, m model) model {
	for k := len(m) - 1; k >= 0 && ctx.Err() == nil; k-- {
		freed := lists.Keep(s.readings, func(r *reading) bool { return m[k : k+1].holds(r) })
		if rest := s.attach(slices.Concat(m[:k], m[k+1:]), freed); rest.gain() > m.gain() {
			m = rest
		}
	}
	return m
}
