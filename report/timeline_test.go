package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/piaget/piaget/internal/numeric"
)

func TestATimelineSumsUpEachBucketExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := newTimeline([]column{{numbers: true, measured: true}, {}})
		line.most = 2 * rapid.IntRange(1, 5).Draw(t, "half the buckets")
		values := rapid.SliceOfN(rapid.IntRange(-1, 2*mostSymbols), 1, 100).Draw(t, "values") // -1 is an empty row after a gap
		for i, v := range values {
			if v < 0 {
				line.add(place{number: i, lost: 3}, []string{"", ""}, nil)
			} else {
				line.add(place{number: i}, []string{fmt.Sprint(v), fmt.Sprint("s", v)}, []span{{0, 4}})
			}
		}
		numbers, symbols := &line.lanes[0], &line.lanes[1]
		if len(numbers.buckets) > line.most || len(symbols.counts) > mostSymbols+1 {
			t.Fatalf("there are %d buckets and %d symbols", len(numbers.buckets), len(symbols.counts))
		}
		lost := 0
		for i, chunk := range slices.Collect(slices.Chunk(values, line.width)) {
			want, shown := emptyBucket, uint32(0)
			for k, v := range chunk {
				lost += 3 * numeric.Count(v < 0)
				if k == 0 && (line.places[i] != place{number: i * line.width, lost: lost}) {
					t.Fatalf("bucket %d starts at %+v, after %d lost rows", i, line.places[i], lost)
				} else if k == 0 {
					lost = 0
				}
				if x := float64(v); v >= 0 {
					want = bucket{values: want.values.with(x), allowed: span{0, 4}, departures: want.departures.with(x/2 - 1)}
					shown |= 1 << min(uint(slices.Index(symbols.symbols, fmt.Sprint("s", v))), mostSymbols)
				}
			}
			if numbers.buckets[i] != want || symbols.buckets[i].symbols != shown {
				t.Fatalf("bucket %d: got %v and %b, want %v and %b", i, numbers.buckets[i], symbols.buckets[i].symbols, want, shown)
			}
		}
	})
}

func TestRecentRowsAreThoseOfTheEpisode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRecent(1)
		r.size = rapid.IntRange(1, 20).Draw(t, "size")
		episodes := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b"}), 1, 50).Draw(t, "episodes")
		for i, episode := range episodes {
			r.add(episode, place{number: i, line: i + 2}, []string{fmt.Sprint(i), ""}, nil)
		}
		at, oldest := rapid.IntRange(0, len(episodes)-1).Draw(t, "at"), len(episodes)-r.size
		var before, from, got []string
		for i, episode := range episodes {
			if text := fmt.Sprint(i+2, []string{fmt.Sprint(i), ""}); episode != episodes[at] || min(i, at) < oldest {
			} else if i < at {
				before = append(before, text)
			} else {
				from = append(from, text)
			}
		}
		for _, row := range r.around(episodes[at], at, 2, 3) {
			got = append(got, fmt.Sprint(row.line, row.cells()))
		}
		if want := append(before[max(len(before)-2, 0):], from[:min(len(from), 3)]...); !slices.Equal(got, want) || len(r.latest) > r.size {
			t.Errorf("got %q, want %q; %d episodes are held", got, want, len(r.latest))
		}
	})
}

func TestALongCellIsCutShort(t *testing.T) {
	r := newRecent(1)
	r.add("", place{}, []string{"x" + strings.Repeat("é", 500), "next"}, nil)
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
