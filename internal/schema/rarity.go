package schema

// Tail probabilities of results, for anomaly detection, by empirical Bayes over all the deciders.

import (
	"math"

	"github.com/piaget/piaget/experience"
)

// RealSupport is the fewest results from which a decider can be said to rule any out.
const RealSupport = 10

// A Rarity estimates how seldom the deciders of some trees will meet a result.
//
// A decider's own counts cannot tell a rule that is exact from one that has been lucky, so the other
// deciders' rates of exceptions serve as its prior.
type Rarity struct {
	cleanSteps float64 // steps of the deciders that met no rare result
	peers      []record
	bySupport  map[int]float64 // by support
	known      map[query]float64
}

// A query is a result of a decider that leaves it to chance. Answers are cached, since such a decider
// may have thousands of results.
type query struct {
	decider    *Schema
	v, earlier Value
}

// A record is a decider's steps, and the share of them with a rare result.
type record struct{ steps, share float64 }

// NewRarity returns the estimate for the deciders of some trees.
func NewRarity(trees []*Schema) *Rarity {
	r := &Rarity{bySupport: map[int]float64{}, known: map[query]float64{}}
	for _, tree := range trees {
		for _, d := range tree.Deciders(nil) {
			if steps := float64(d.Support); d.rareResults() > 0 {
				r.peers = append(r.peers, record{steps, float64(d.rareResults()) / steps})
			} else {
				r.cleanSteps += steps
			}
		}
	}
	return r
}

// rareResults counts the exceptions or, where results are left to chance, those too few to have settled odds.
func (e *Expectation) rareResults() (n int) {
	if !e.Chance {
		return e.Exceptions()
	}
	for _, times := range e.Kinds {
		if times < RealSupport {
			n += times
		}
	}
	return n
}

// Of returns the probability that a decider meets a result as rare as v, after an earlier value.
func (r *Rarity) Of(d *Schema, v, earlier Value) float64 {
	if v == d.Expected(earlier) || d.Support < RealSupport || d.Relative() && (earlier == experience.Missing || earlier == experience.Unseen) {
		return 1
	}
	if !d.Chance {
		return r.OfException(d)
	}
	if !d.Relative() {
		earlier = experience.Missing
	}
	key := query{d, v, earlier}
	p, ok := r.known[key]
	if !ok {
		if len(r.known) == 1<<18 {
			clear(r.known)
		}
		p = r.ofChance(d, v, earlier)
		r.known[key] = p
	}
	return p
}

func (r *Rarity) ofChance(d *Schema, v, earlier Value) float64 {
	seen, rarer := d.Seen(v, earlier), 0
	if seen == 0 && d.rareResults() == 0 {
		return r.afterCleanRun(d.Support)
	}
	for _, times := range d.Kinds {
		if times <= seen+1 {
			rarer += times
		}
	}
	return float64(rarer+1) / float64(d.Support+1)
}

// OfException returns the probability that a decider which is sure of its result meets another.
func (r *Rarity) OfException(d *Schema) float64 {
	if d.Exceptions() > 0 {
		return float64(d.Exceptions()+1) / float64(d.Support+1)
	}
	return r.afterCleanRun(d.Support)
}

// afterCleanRun returns the probability of a rare result after so many steps without one.
func (r *Rarity) afterCleanRun(support int) float64 {
	p, ok := r.bySupport[support]
	if !ok {
		total := r.cleanSteps
		for _, peer := range r.peers {
			likeness := peer.steps * math.Pow(1-peer.share, float64(support))
			p += likeness * peer.share
			total += likeness
		}
		p /= total
		r.bySupport[support] = p
	}
	return p
}
