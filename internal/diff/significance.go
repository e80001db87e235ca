package diff

// Whether what two logs show in the same situation differs by more than sampling explains.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
)

// A resultCounts counts results in each side's log.
type resultCounts struct {
	results []result
	places  map[result]int // in results
	counts  [2][]int
	rows    [2]int
}

func (t *resultCounts) add(side int, r result) { t.addMany(side, r, 1) }

func (t *resultCounts) addMany(side int, r result, n int) {
	const few = 4 // which most situations have, and are found faster without hashing
	at := slices.Index(t.results[:min(len(t.results), few)], r)
	ok := at >= 0
	if !ok {
		at, ok = t.places[r]
	}
	if !ok {
		if t.places == nil {
			t.places = map[result]int{}
		}
		at, t.results = len(t.results), append(t.results, r)
		t.places[r] = at
		t.counts = [2][]int{append(t.counts[0], 0), append(t.counts[1], 0)}
	}
	t.counts[side][at] += n
	t.rows[side] += n
}

func (t *resultCounts) merge(other *resultCounts) {
	for at, r := range other.results {
		for side, counts := range other.counts {
			t.addMany(side, r, counts[at])
		}
	}
}

// share returns how much of a side's log came out as one model expected.
func (t *resultCounts) share(side, model int) float64 {
	n := 0
	for at, r := range t.results {
		n += t.counts[side][at] * numeric.Count(r.foreseen[model])
	}
	return float64(n) / float64(max(t.rows[side], 1))
}

// weigh returns the bits saved by giving each log odds of its own, and the share of results that would
// have to change for the odds to be the same.
func (t *resultCounts) weigh() (saved, distance float64) {
	whole := float64(len(t.results)) / 2
	saved = mdl.Rising(whole, t.rows[0]+t.rows[1]) - mdl.Rising(whole, t.rows[0]) - mdl.Rising(whole, t.rows[1])
	for at := range t.results {
		a, b := t.counts[0][at], t.counts[1][at]
		saved -= mdl.Rising(0.5, a+b) - mdl.Rising(0.5, a) - mdl.Rising(0.5, b)
		distance += math.Abs(float64(a)/float64(max(t.rows[0], 1))-float64(b)/float64(max(t.rows[1], 1))) / 2
	}
	return saved, distance
}

const (
	// convincingBits makes it some hundreds to one that a difference is real, after the cost of naming it.
	convincingBits = 8
	// leastDistance is the least change of odds that is worth telling.
	leastDistance = 0.05
	// fewestWitnesses is the number of rows that bear out a rule without exception.
	fewestWitnesses = 2
)

// disputes returns the situations in which the logs differ, the best attested first.
func (h *crossEvaluation) disputes() (proven []dispute) {
	for _, d := range h.docket {
		var distance float64
		d.bits, distance = d.weigh()
		attested := d.bits > convincingBits+mdl.Choice(len(h.docket)) && distance > leastDistance
		if d.rules[0].Expect[0].Relation != nil {
			attested = attested && min(d.share(0, 0), d.share(1, 1)) > ownShare
		}
		if (attested || d.contradiction()) && !slices.ContainsFunc(proven, func(other dispute) bool { return other.rules == d.rules }) {
			proven = append(proven, *d)
		}
	}
	slices.SortStableFunc(proven, func(a, b dispute) int { return cmp.Compare(b.bits, a.bits) })
	return proven
}

// ownShare is how often, at least, each of two relations that differ comes nearer on its own log.
const ownShare = 0.65

// contradiction reports two rules without exception, each borne out by its own log where the other expects otherwise.
func (d *dispute) contradiction() bool {
	for side, rule := range d.rules {
		if e := rule.Expect[0]; e.Relation != nil || e.Chance != nil || e.Exceptions > 0 || d.rows[side] < fewestWitnesses || d.share(side, side) < 1 {
			return false
		}
	}
	return !d.agree
}
