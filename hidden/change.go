package hidden

// When a system changes, the steps from before are suspect. Most still hold, and they are the only
// evidence for the rules that are seldom used, so they count until newer steps speak against them.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/bits"
)

// turned reports whether a focus's results changed once and for all at some step, and notes the step.
// Results that change back and forth are left for a hidden element to explain.
func (d *draft) turned(f focus) bool {
	const (
		sure, plain   = 32, 14 // bits that a turn must save: to be believed, and to cast doubt on another
		leastSteps    = 16
		leastEpisodes = 3
	)
	if !d.watchful || f.decider.Exceptions() < leastSteps/4 {
		return false
	}
	table := d.reading.Table
	rows := slices.DeleteFunc(slices.Clone(d.reading.Rows), func(row int32) bool { return !d.within(f, row) })
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(table.Stamps[a].Number, table.Stamps[b].Number) })
	results, previous := d.features[d.Feature(Result, f.output)].Rows, d.features[d.Feature(Previous, f.output)].Rows
	failed := make([]bool, len(rows))
	for i, row := range rows {
		failed[i] = results[row] != f.decider.Expected(previous[row])
	}
	at, saved := turn(failed)
	if saved < sure || min(at, len(rows)-at) < leastSteps {
		return false
	}
	episodes := map[int]bool{}
	for _, row := range rows[at:] {
		if episodes[table.RunOf(int(row))] = true; len(episodes) == leastEpisodes {
			break
		}
	}
	_, before := turn(failed[:at])
	_, after := turn(failed[at:])
	if max(before, after) < plain && len(episodes) >= min(leastEpisodes, 1+len(table.Runs)/(4*leastEpisodes)) {
		d.changed = table.Stamps[rows[at]].Number
	}
	return d.changed > 0
}

// turn returns the place that best divides a series into two with steady rates, and the bits that saves.
func turn(failed []bool) (at int, saved float64) {
	all := 0
	for _, f := range failed {
		if f {
			all++
		}
	}
	whole, sofar := bits.Entropy(all, len(failed)-all), 0
	for i := 1; i < len(failed); i++ {
		if failed[i-1] {
			sofar++
		}
		if failed[i] != failed[i-1] {
			if s := whole - bits.Entropy(sofar, i-sofar) - bits.Entropy(all-sofar, len(failed)-i-all+sofar); s > saved {
				at, saved = i, s
			}
		}
	}
	return at, saved
}

// outdated returns the reading with the steps before one made suspect, or void outright.
func (r *Reading) outdated(step int, outright bool) *Reading {
	standing := experience.Suspect
	if outright {
		standing = experience.Void
	}
	return r.judged(func(row int) experience.Standing {
		if r.Table.Stamps[row].Number < step {
			return standing
		}
		return experience.Sound
	})
}

func (r *Reading) judged(standing func(row int) experience.Standing) *Reading {
	return Read(r.Theory, r.Table.Judged(standing), r.sizes, nil)
}

// A culprit is a situation in which the system may now behave otherwise: by giving another result,
// or by moving an element otherwise, which shows only in the steps that follow.
type culprit struct {
	situation uint64
	update    bool
}

// culprits yields those that could be at work at a row.
func (r *Reading) culprits(row int, yield func(culprit)) {
	inputs := uint64(0)
	for _, input := range r.Features[:r.Theory.Inputs] {
		inputs = mix(inputs, uint64(input.Rows[row]))
	}
	for j, o := range r.Theory.Outputs {
		yield(culprit{r.situation(o.Tree, row, mix(inputs, uint64(j))), false})
	}
	for k, e := range r.Theory.Elements {
		own := r.Features[r.Theory.Feature(Hidden, k)].Rows[row]
		yield(culprit{r.situation(e.Update, row, mix(inputs, uint64(k)<<16|uint64(own))), true})
	}
}

// reviewed returns the reading with those suspect steps made void that the sound ones speak against.
func (r *Reading) reviewed() *Reading {
	const aftermath = 32 // steps that an element's other move may upset
	stamps := r.Table.Stamps
	if !slices.ContainsFunc(stamps, func(s experience.Stamp) bool { return s.Standing == experience.Suspect }) {
		return r
	}
	guilty, unrelated := r.blame()
	if len(guilty) == 0 && !unrelated {
		return r
	}
	void := make([]bool, len(stamps))
	for _, run := range r.Table.Runs {
		for row, upset := run.From, 0; row < run.To; row++ {
			void[row], upset = unrelated || upset > 0, upset-1
			r.culprits(row, func(c culprit) {
				if guilty[c] && c.update {
					upset = aftermath
				} else if guilty[c] {
					void[row] = true
				}
			})
		}
	}
	return r.judged(func(row int) experience.Standing {
		if void[row] && stamps[row].Standing == experience.Suspect {
			return experience.Void
		}
		return experience.Sound
	})
}

// blame picks the culprits that best account for the surprises among the sound steps, one by one.
// If a few cannot account for most of many surprises, the system is unrelated to the old one.
func (r *Reading) blame() (guilty map[culprit]bool, unrelated bool) {
	const (
		mostCulprits   = 6
		leastSurprises = 3
		delay          = 6 // steps within which another move is expected to show
	)
	var sound []int
	for row, stamp := range r.Table.Stamps {
		if stamp.Standing == experience.Sound {
			sound = append(sound, row)
		}
	}
	surprised := slices.Clone(r.surprised)
	// shows returns the surprise that a culprit at a row would account for, or -1.
	shows := func(c culprit, row int) int {
		from, to := row, row+1
		if c.update {
			from, to = row+1, min(row+1+delay, r.Table.Runs[r.Table.RunOf(row)].To)
		}
		if at := slices.Index(surprised[from:to], true); at >= 0 {
			return from + at
		}
		return -1
	}
	guilty = map[culprit]bool{}
	for {
		type record struct{ uses, hits int }
		records, left := map[culprit]record{}, 0
		for _, row := range sound {
			if surprised[row] {
				left++
			}
			r.culprits(row, func(c culprit) {
				records[c] = record{records[c].uses + 1, records[c].hits + min(shows(c, row)+1, 1)}
			})
		}
		var worst culprit
		most := 8.0 // bits
		for c, rec := range records {
			byLuck := float64(left) / float64(len(sound))
			if c.update {
				byLuck = 1 - math.Pow(1-byLuck, delay)
			} else if 10*rec.hits < 9*rec.uses { // another result would show every time
				continue
			}
			saved := -float64(rec.hits)*math.Log2(byLuck) - float64(rec.uses-rec.hits)*math.Log2(1-byLuck) - bits.Entropy(rec.hits, rec.uses-rec.hits)
			if rec.hits >= leastSurprises && float64(rec.hits) > byLuck*float64(rec.uses) && (saved > most || saved == most && c.situation < worst.situation) {
				worst, most = c, saved
			}
		}
		if records[worst].uses == 0 || guilty[worst] || len(guilty) == mostCulprits {
			return guilty, left >= 2*leastSurprises && left > len(sound)/8
		}
		guilty[worst] = true
		for _, row := range sound {
			r.culprits(row, func(c culprit) {
				if at := shows(c, row); c == worst && at >= 0 {
					surprised[at] = false
				}
			})
		}
	}
}
