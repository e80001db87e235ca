package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/piaget/piaget/internal/numeric"
)

func TestATimelineSumsUpEachBucketExactly(t *testing.T) {
	for _, rows := range []int{1, mostBuckets, mostBuckets + 1, 5*mostBuckets - 3} {
		rng, line := rand.New(rand.NewPCG(1, 0)), newTimeline([]column{{numbers: true, measured: true}, {}})
		var log [][]string
		for range rows {
			cells := []string{fmt.Sprint(rng.NormFloat64()), fmt.Sprint("s", rng.IntN(2*mostCounted))}
			if len(log) > 0 && rng.IntN(3) == 0 {
				cells[rng.IntN(2)] = ""
			}
			log = append(log, cells)
			line.add(cells)
		}
		numbers, symbols := &line.lanes[0], &line.lanes[1]
		if len(numbers.spreads) > mostBuckets || len(symbols.counts) > mostCounted+1 {
			t.Fatalf("%d rows take %d buckets and %d symbols", rows, len(numbers.spreads), len(symbols.counts))
		}
		for bucket, chunk := range slices.Collect(slices.Chunk(log, line.width)) {
			want, sum, counts := spread{span: nothing}, 0.0, make([]int, mostCounted+1)
			for _, cells := range chunk {
				if x := numeric.Parse(cells[0]); cells[0] != "" {
					want.span, want.n, sum = want.with(x), want.n+1, sum+x
				}
				if cells[1] != "" {
					counts[min(uint(slices.Index(symbols.symbols, cells[1])), mostCounted)]++
				}
			}
			if got := *reach(&numbers.spreads, bucket); got.n != want.n || got.n > 0 && (got.span != want.span || math.Abs(got.mean*float64(got.n)-sum) > 1e-9) {
				t.Fatalf("bucket %d of %d rows: got %v, want %v", bucket, rows, got, want)
			}
			for v, n := range counts {
				if got := *reach(reach(&symbols.counts, v), bucket); got != n {
					t.Fatalf("bucket %d of %d rows: symbol %d came %d times, not %d", bucket, rows, v, n, got)
				}
			}
		}
	}
}

func TestRecentRowsAreThoseOfTheEpisode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRecent(1)
		r.size = rapid.IntRange(1, 20).Draw(t, "size")
		episodes := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b"}), 1, 50).Draw(t, "episodes")
		for i, episode := range episodes {
			r.add(episode, i+2, "noon", []string{fmt.Sprint(i), ""})
		}
		at, oldest := rapid.IntRange(0, len(episodes)-1).Draw(t, "at"), len(episodes)-r.size
		var before, from, got []string
		for i, episode := range episodes {
			if text := fmt.Sprint(i+2, "noon", []string{fmt.Sprint(i), ""}); episode != episodes[at] || min(i, at) < oldest {
			} else if i < at {
				before = append(before, text)
			} else {
				from = append(from, text)
			}
		}
		for _, row := range r.around(episodes[at], at, 2, 3) {
			got = append(got, fmt.Sprint(row.line, row.time(), row.cells()))
		}
		if want := append(before[max(len(before)-2, 0):], from[:min(len(from), 3)]...); !slices.Equal(got, want) || len(r.latest) > r.size {
			t.Errorf("got %q, want %q; %d episodes are held", got, want, len(r.latest))
		}
	})
}

func TestALongCellIsCutShort(t *testing.T) {
	r := newRecent(1)
	r.add("", 2, "", []string{"x" + strings.Repeat("é", 500), "next"})
	if got, want := r.last("").cells(), []string{"x" + strings.Repeat("é", 39) + "...", "next"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPathsKeepEveryCorner(t *testing.T) {
	c := chart{x: span{0, frameWidth}, y: span{0, frameHeight}}
	c.draw("", 0, []point{{0, 400}, {1, 400}, {5, 400}, {5, 390}, {8, 390}, {9, 390}, {7, 390}, {7, math.NaN()}, {20, 1e300}, {21, 400}})
	if got, want := c.Path(c.Marks[0]), "M0 0l0 0 5 0 0 10 4 0-2 0M20 0l0 0 1 0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTicksAreRound(t *testing.T) {
	for s, want := range map[span]string{
		{-0.01, 0.31}: "0 0.1 0.2 0.3", {2.981, 2.9831}: "2.981 2.982 2.983", {7, 7}: "7", nothing: "",
		{-1.7e308, 1.7e308}: "-1e+308 0 1e+308", {-0.4, 0.1}: "-0.4 -0.2 0",
	} {
		var got []string
		for _, tick := range s.ticks(4) {
			got = append(got, tick.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v: got %q, want %s", s, got, want)
		}
	}
}
