package ending

import (
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
)

// wholeRuns returns the runs that are episodes from their start to their end.
//
// Where episodes are interleaved, a log begins and ends in the midst of some. Those are left out that
// come closer to either edge than the longest wait seen within an episode, unless that is most of them.
func wholeRuns(t *experience.Table) []experience.Run {
	var runs []experience.Run
	wait, latest := 0, 0
	for i, run := range t.Runs {
		stamps := t.Stamps[run.From:run.To]
		for row := 1; row < len(stamps); row++ {
			wait = max(wait, stamps[row].Number-stamps[row-1].Number)
		}
		latest = max(latest, stamps[len(stamps)-1].Number)
		resumes := i+1 < len(t.Runs) && !t.Runs[i+1].Starts
		if run.Starts && !resumes && !slices.ContainsFunc(stamps, func(s experience.Stamp) bool { return s.Standing == experience.SetAside }) {
			runs = append(runs, run)
		}
	}
	inner := slices.DeleteFunc(slices.Clone(runs), func(run experience.Run) bool {
		first, last := t.Stamps[run.From].Number, t.Stamps[run.To-1].Number
		return first > 0 && (first <= wait || last > latest-wait)
	})
	if 2*len(inner) < len(runs) {
		return runs
	}
	return inner
}

// mostImagined bounds the episodes that are made up to see what chance would do.
const mostImagined = 5000

// A sample is the episodes of one output, as they were and as chance might have had them.
type sample struct {
	real []Tally
	// dealt have the real ones' lengths and rows drawn from all. cut are real ones that stop at some row.
	dealt, cut []Tally
}

func newSample(column []Event, runs []experience.Run) *sample {
	s := &sample{real: make([]Tally, len(runs))}
	before := make([]int, len(runs)+1) // the rows of the runs before each
	all := make([]Event, 0, len(column))
	for i, run := range runs {
		s.real[i] = tally(column[run.From:run.To])
		all = append(all, column[run.From:run.To]...)
		before[i+1] = len(all)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, i := range rng.Perm(len(runs))[:min(len(runs), mostImagined)] {
		var dealt Tally
		for range runs[i].To - runs[i].From {
			dealt.Add(all[rng.IntN(len(all))])
		}
		last := rng.IntN(len(all))
		next, _ := slices.BinarySearch(before, last+1)
		s.dealt, s.cut = append(s.dealt, dealt), append(s.cut, tally(all[before[next-1]:last+1]))
	}
	return s
}

func tally(events []Event) (t Tally) {
	for _, e := range events {
		t.Add(e)
	}
	return t
}

// byChance returns in how many episodes chance would have broken an invariant.
func (s *sample) byChance(v *Invariant) int {
	n := len(breaking(v, s.dealt))
	if v.Kind != AtMost && n > 0 {
		n = min(n, len(breaking(v, s.cut)))
	}
	return n * len(s.real) / len(s.dealt)
}

// breaking returns the episodes that break an invariant.
func breaking(v *Invariant, episodes []Tally) (broken []int) {
	for i := range episodes {
		if v.Broken(&episodes[i]) {
			broken = append(broken, i)
		}
	}
	return broken
}
