package ending

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
)

func tableOf(episodes int, next func(i int) []Event) *experience.Table {
	var column []Event
	var runs []experience.Run
	for i := range episodes {
		from := len(column)
		column = append(column, next(i)...)
		runs = append(runs, experience.Run{From: from, To: len(column), Starts: true})
	}
	return experience.NewTable([][]Event{column}, runs)
}

func TestChanceYieldsNoInvariant(t *testing.T) {
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 0))
		table := tableOf(20+50*int(seed), func(int) (events []Event) {
			for range 10 + rng.IntN(1+10*int(seed%3)) {
				events = append(events, Event(1+rng.ExpFloat64()*2))
			}
			return events
		})
		if found := Learn(table, 0); found != nil {
			t.Errorf("seed %d: %+v", seed, found)
		}
	}
}

func TestRiskIsTheRateOfOddEpisodes(t *testing.T) {
	const open, work, done = 1, 2, 3
	for odd, want := range map[int]float64{0: 0, 1: 1.0 / 3999, 5: 5.0 / 3995} {
		found := Learn(tableOf(1000, func(i int) []Event {
			events := slices.Concat([]Event{open}, slices.Repeat([]Event{work}, 1+2*(i%2)), []Event{done})
			if i < odd {
				return events[:len(events)-1]
			}
			return events
		}), 0)
		i := slices.IndexFunc(found, func(v Invariant) bool { return v.Kind == AtLeast && v.Event == done })
		if i < 0 || found[i].Exceptions != odd || found[i].Risk != want || Validate(found, []int{done}) != nil || Validate(found, []int{work}) == nil {
			t.Errorf("with %d episodes unfinished: %+v", odd, found)
		}
	}
}

func TestTruncatedEpisodesYieldNoInvariant(t *testing.T) {
	const open, work, done = 1, 2, 3
	table := tableOf(200, func(int) []Event { return []Event{open, work, work, done} })
	if Learn(table, 0) == nil {
		t.Fatal("episodes that end by themselves have none either")
	}
	for _, run := range table.Runs {
		table.Stamps[run.To-1].Truncated = true
	}
	if found := Learn(table, 0); found != nil {
		t.Errorf("got %+v", found)
	}
}
