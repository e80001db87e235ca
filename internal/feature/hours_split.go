package feature

// The hours in which a measurement differs most, by a regression tree (Breiman et al., 1984) over the half hours of the week.

import "github.com/piaget/piaget/internal/numeric"

const (
	halfHour    = 30 * 60
	halvesInDay = day / halfHour
)

// A tally sums the readings in some half hours.
type tally struct{ sum, n float64 }

// A weekTable has a tally for each half hour of working days, and of the weekend.
type weekTable [2][halvesInDay]tally

// TellingHours returns a few schedules that together tell most of a measurement's variance, or nil if none do.
// That takes a week of rows, which are an hour apart at most.
func (s Scope) TellingHours() []Feature {
	const depth, enough = 3, 0.5
	if !s.Clock.Dated || s.Clock.Step > 2*halfHour || float64(s.Series.Len())*s.Clock.Step < week {
		return nil
	}
	var table weekTable
	var all tally
	squares, middle := 0.0, s.Columns[s.Target].Low/2+s.Columns[s.Target].High/2
	for row, x := range s.Series.Values[s.Target] {
		if t := s.Series.Times[row]; known(x) && t.Dated() {
			half := int(intoWeek(t)/halfHour) % (7 * halvesInDay)
			one := tally{x - middle, 1}
			table[numeric.Count(!workingDays.has(half/halvesInDay))][half%halvesInDay].add(one)
			all.add(one)
			squares += one.sum * one.sum
		}
	}
	variation := squares - all.sum*all.sum/all.n
	features, explained := table.split(depth, variation/50)
	if !(explained > enough*variation) {
		return nil
	}
	return features
}

func (t *tally) add(other tally) {
	t.sum += other.sum
	t.n += other.n
}

// split returns the schedules that divide a table to some depth, each removing more than some least sum of squares, and how much they remove.
func (t *weekTable) split(depth int, least float64) (features []Feature, removed float64) {
	if depth == 0 {
		return nil, 0
	}
	hours, removed := t.bestHours()
	if !(removed > least) {
		return nil, 0
	}
	features = []Feature{{Kind: Schedule, Hours: hours}}
	var sides [2]weekTable
	for kind, days := range []Days{workingDays, everyDay &^ workingDays} {
		for half := range halvesInDay {
			within := hours.Days&days != 0 && modulo(float64(half*halfHour)-float64(hours.Start), day) < float64(hours.Length)
			sides[numeric.Count(within)][kind][half] = t[kind][half]
		}
	}
	for _, side := range sides {
		more, further := side.split(depth-1, least)
		features, removed = append(features, more...), removed+further
	}
	return features, removed
}

// bestHours returns those whose mean differs most from the rest's, with the sum of squares that this removes.
func (t *weekTable) bestHours() (best Hours, most float64) {
	var all tally
	for half := range halvesInDay {
		all.add(t[0][half])
		all.add(t[1][half])
	}
	for _, days := range []Days{everyDay, workingDays, everyDay &^ workingDays} {
		for start := range halvesInDay {
			var within tally
			for length := 1; start+length <= halvesInDay; length++ { // hours over midnight are the rest of some others
				if days&workingDays != 0 {
					within.add(t[0][start+length-1])
				}
				if days != workingDays {
					within.add(t[1][start+length-1])
				}
				lead := within.sum - all.sum*within.n/all.n
				if removed := lead * lead * all.n / (within.n * (all.n - within.n)); within.n > 0 && within.n < all.n && removed > most*(1+1e-9) {
					best, most = Hours{int32(start * halfHour), int32(length * halfHour), days}, removed
				}
			}
		}
	}
	return best, most
}
