package measure

// A log may be rounded more coarsely than the one that was learned from, and says so only by its digits.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// A rounding is what a measurement's latest values show of how a log rounds it.
type rounding struct {
	values  [32]float64 // each unlike the one before
	n, read int         // values in all, and when grain and limit were last worked out
	// Values have at most so many digits: those beyond the limit have a grain ten times coarser, and so on.
	grain, limit float64
}

// fewestToTell is the number of values from which a rounding can be told.
const fewestToTell = 8

func (r *rounding) note(x float64) {
	if known(x) && (r.n == 0 || x != r.values[(r.n-1)%len(r.values)]) {
		r.values[r.n%len(r.values)] = x
		r.n++
	}
}

// stale reports whether enough new values have come for the grain to be worked out again.
func (r *rounding) stale() bool {
	const most = 1024 // values
	return r.n > r.read+min(r.read, most) || r.n > r.read && r.n <= fewestToTell
}

// grainAt returns the step to which a value was rounded.
func (r *rounding) grainAt(x float64) float64 {
	if r.stale() {
		values := slices.Clone(r.values[:min(r.n, len(r.values))])
		var places []int
		for _, x := range values {
			places = append(places, lastPlace(x))
		}
		// A few with more digits may be the very faults that are sought.
		finest, digits := slices.Sorted(slices.Values(places))[len(places)/fewestToTell], 0
		for i, x := range values {
			if places[i] < finest {
				values[i] = 0
			} else if x != 0 {
				digits = max(digits, int(math.Floor(math.Log10(math.Abs(x))))+1-places[i])
			}
		}
		r.read, r.grain, r.limit = r.n, stepOf(values, finest), math.Pow10(digits+finest)
	}
	grain := r.grain
	for limit := r.limit; math.Abs(x) >= limit && limit > 0; limit *= 10 {
		grain *= 10
	}
	return grain
}

// coarse reports whether the log may be rounded more coarsely than the one learned from: some
// measurement shows that it is, or none has shown anything yet.
func (w *Watcher) coarse() bool {
	told := false
	for _, c := range w.measurements {
		if r := &w.roundings[c]; r.n >= fewestToTell {
			told = true
			if r.grainAt(0) > w.laws.Columns[c].Grain {
				return true
			}
		}
	}
	return !told
}

// slack is how much further rounding could have moved a feature than the laws allow for.
func (w *Watcher) slack(g feature.Feature) float64 { return g.Slack(w.slacks) }

// noteDigits takes in the row in hand, and works out its measurements' slack.
func (w *Watcher) noteDigits(f *Follower) {
	untold := false
	w.slackened = false
	for _, c := range w.measurements {
		r, x := &w.roundings[c], f.Value(c)
		r.note(x)
		untold = untold || r.n < fewestToTell
		unchanged := w.slacks[c] == 0 && r.read >= fewestToTell && !r.stale() && !(math.Abs(x) >= r.limit)
		if r.n >= fewestToTell && !unchanged {
			w.slacks[c] = r.slack(&w.laws.Columns[c])
			w.slackened = w.slackened || w.slacks[c] > 0
		}
	}
	if !untold {
		return
	}
	coarse := w.coarse()
	for _, c := range w.measurements {
		if r := &w.roundings[c]; r.n < fewestToTell {
			w.slacks[c] = 0
			if coarse {
				w.slacks[c] = r.slack(&w.laws.Columns[c])
			}
			w.slackened = w.slackened || w.slacks[c] > 0
		}
	}
}

func (r *rounding) slack(column *feature.Column) float64 {
	x := max(math.Abs(r.values[max(r.n-1, 0)%len(r.values)]), math.Abs(r.values[max(r.n-2, 0)%len(r.values)]))
	grain := r.grainAt(x)
	if r.n < fewestToTell { // a few round values say little, and no log is so coarse as to hide everything
		grain = min(cmp.Or(grain, math.Inf(1)), max(column.Range/2, x/10))
	}
	if grain <= column.Grain {
		return 0
	}
	return grain / 2
}

// slackOf is [Watcher.slack] for a relation's error.
func (w *Watcher) slackOf(law *Law, r *Relation) float64 {
	slack := w.slack(feature.Feature{Column: law.Column})
	for _, term := range r.Terms {
		slack += math.Abs(term.Weight) * w.productSlack(term.Product)
	}
	return slack
}
