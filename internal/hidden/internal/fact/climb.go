package fact

// One fact: Baum-Welch for its odds, and hill climbing for the events that change it.

import (
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
)

// A fact is not altered once it has been fitted.
type fact struct {
	*search
	start     float64 // the probability that a run begins in the second state
	emissions []emission
	// changes begin with the drift, which holds where no other does. One for a finer event overrides the rest.
	changes []change
	// marginals are, by row, the probability of the second state given all results.
	marginals []float32
	gain      float64 // in bits
}

// A change is what an event does to a fact.
type change struct {
	event
	flips Flips
}

// An event is a number in one of the problem's groupings of them.
type event struct{ grouping, number int32 }

// newFact returns one that shows in a reading. At first its second state goes with the commonest result.
func newFact(s *search, r *reading) *fact {
	const accuracy = 0.85
	commonest := slices.Index(r.counts, slices.Max(r.counts))
	e := r.emission(func(i int) float64 {
		return [...]float64{1 - accuracy, accuracy}[numeric.Count(r.results[i] == commonest)]
	})
	f := &fact{search: s, start: 0.5, emissions: []emission{e}}
	return f.restarted()
}

// restarted returns the fact with its changes sought afresh, beginning with a slow drift.
func (f *fact) restarted() *fact { return f.withChanges(drift(0.01)).fitted().reviseChanges() }

func drift(rate float64) []change { return []change{{flips: Flips{rate, rate}}} }

func better(a, b *fact) *fact {
	if b.gain > a.gain {
		return b
	}
	return a
}

func (f *fact) readings() (readings []*reading) {
	for _, e := range f.emissions {
		readings = append(readings, e.reading)
	}
	return readings
}

func (f fact) withEmission(e emission) *fact {
	f.emissions = append(slices.Clip(f.emissions), e)
	return f.fitted()
}

func (f fact) withChanges(changes ...[]change) *fact {
	f.changes = slices.Concat(changes...)
	return f.fitted()
}

// withoutDrift returns the fact as one that only events change, if that is about as likely. EM only creeps towards it.
func (f *fact) withoutDrift() *fact {
	const never = 1e-7
	if steady := f.withChanges(drift(never), f.changes[1:]); steady.gain > f.gain-f.changePrice() {
		return steady
	}
	return f
}

// reviseChanges adds the most promising changes while they pay, and then drops those that no longer do.
func (f *fact) reviseChanges() *fact {
	// An agent's actions give away what it knows of a fact, so several events may seem to set one, and fail.
	const patience, mostChanges = 5, 12
	var failed []change
	for len(failed) < patience && len(f.changes) < mostChanges {
		c, ok := f.promisingChange(slices.Concat(failed, f.changes[1:]))
		if !ok {
			break
		}
		if grown := f.withChanges(f.changes, []change{c}); grown.gain > f.gain {
			f = grown
		} else {
			failed = append(failed, c)
		}
	}
	for i := len(f.changes) - 2; i > 0; i-- {
		f = better(f, f.withChanges(f.changes[:i], f.changes[i+1:]))
	}
	return f
}

// promisingChange returns the change that would save most if each of its rows were the only one to differ: a pseudo-likelihood.
func (f *fact) promisingChange(except []change) (best change, ok bool) {
	const rarely = 0.02
	templates := [...]Flips{{0.5, 0.5}, {1 - rarely, rarely}, {rarely, 1 - rarely}, {rarely / 10, rarely / 10}}
	f.filter()
	f.backward()
	most := f.changePrice()
	for grouping, events := range f.Events {
		ratios := make([][len(templates)]product, f.kinds[grouping])
		for row := range f.links {
			l := &f.links[row]
			scale := 1 / l.evidence(l.Flips)
			for t, template := range templates {
				ratios[events[row]][t].times(l.evidence(template) * scale)
			}
		}
		for number := range ratios {
			e := event{int32(grouping), int32(number)}
			for t, ratio := range ratios[number] {
				if gain := ratio.log2(); gain > most && !slices.ContainsFunc(except, func(c change) bool { return c.event == e }) {
					best, most, ok = change{e, templates[t]}, gain, true
				}
			}
		}
	}
	return best, ok
}

// changePrice is the bits of naming an event, and of its two odds.
func (s *search) changePrice() float64 { return mdl.Choice(int(s.kinds[1])) + 2*mdl.Split }

// filter enters the fact's odds in the chain, and runs the forward pass. It returns the bits of the results.
func (f *fact) filter() float64 {
	holding := f.holding()
	for row := range f.links {
		l := &f.links[row]
		l.Likelihood, l.Flips = uninformative, f.changes[holding(row)].flips
	}
	for _, e := range f.emissions {
		for i, row := range e.rows {
			f.links[row].Likelihood[0] *= e.odds[0][e.results[i]]
			f.links[row].Likelihood[1] *= e.odds[1][e.results[i]]
		}
	}
	return f.forward(f.start)
}

// holding returns a function that gives the place of the change that holds at a row.
func (f *fact) holding() func(row int) int {
	places := [2][]int{make([]int, f.kinds[0]), make([]int, f.kinds[1])}
	for i, c := range f.changes[1:] {
		places[c.grouping][c.number] = i + 1
	}
	return func(row int) int {
		if fine := places[1][f.Events[1][row]]; fine > 0 {
			return fine
		}
		return places[0][f.Events[0][row]]
	}
}

// fitted returns the fact after some rounds of Baum-Welch.
func (f fact) fitted() *fact {
	const rounds = 2
	f.emissions, f.changes = slices.Clone(f.emissions), slices.Clone(f.changes)
	f.marginals = make([]float32, len(f.links))
	for range rounds {
		f.filter()
		f.backward()
		f.reestimate()
	}
	f.gain = -f.filter() - mdl.HMMState - float64(len(f.changes))*f.changePrice()
	for _, e := range f.emissions {
		f.gain += e.plainBits - e.price
	}
	return &f
}

// reestimate is the M-step.
func (f *fact) reestimate() {
	holding, counts := f.holding(), make([][2][2]float64, len(f.changes))
	for row := range f.links {
		p, n := f.links[row].posterior(), &counts[holding(row)]
		for state := range p {
			n[state][0] += p[state][0]
			n[state][1] += p[state][1]
		}
		f.marginals[row] = float32(min(p[1][0]+p[1][1], 1))
	}
	for i := range counts {
		for state := range counts[i] {
			normalise(counts[i][state][:])
			f.changes[i].flips[state] = counts[i][state][1]
		}
	}
	for i, e := range f.emissions {
		f.emissions[i] = e.emission(func(i int) float64 { return float64(f.marginals[e.rows[i]]) })
	}
	starts := make([]float64, 2)
	for _, run := range f.Runs {
		starts[0] += float64(1 - f.marginals[run.From])
		starts[1] += float64(f.marginals[run.From])
	}
	normalise(starts)
	f.start = starts[1]
}

func (f *fact) draw(rng *rand.Rand) Path {
	f.filter()
	return f.sample(rng)
}

// recurs reports whether the fact clearly goes back and forth. One that flips once and for all is a change of the system.
func (f *fact) recurs() bool {
	const clear, leastFlips = 0.9, 3
	flips, last := 0, -1
	for _, p := range f.marginals {
		if state := numeric.Count(p > 0.5); max(p, 1-p) > clear && state != last {
			flips += numeric.Count(last >= 0)
			last = state
		}
	}
	return flips >= leastFlips
}
