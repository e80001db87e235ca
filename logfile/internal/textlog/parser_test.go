package textlog

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Lines are made of the pieces that the scanners look for, in any order.
var pieces = []string{
	" ", " ", "\t", "|", "[", "]", "(", ")", `"`, `\`, "=", ":", ",", ".", "-", "/", "<", ">", "<*>", "<#>", "#1", "é", "7", "1709542801", "PM", "+01:00",
	"2024-03-04", "09:00:01", "Mar", "Mon", "INFO", "msg=", "user", "kim", "lee", "blk_1", "10.0.0.1", "HTTP/1.1", "none", "KB",
}

func TestALineIsReadAlikeWhereverItStands(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		start := rapid.SampledFrom([]string{"09:00:01 ", "09:00:01 INFO ", "x", "a=b ts=09:00:01 "}).Draw(t, "start")
		return start + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
	})
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(line, 1, 12).Draw(t, "lines")
		study := Learn(lines, Wish{Placed: func(string) bool { return false }})
		events := func() (all []string) {
			p, err := NewParser(study.Format, study.Episode, "")
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range lines {
				all = append(all, p.Parse(line)[p.time+1])
			}
			return all
		}
		forward := events()
		slices.Reverse(lines)
		backward := events()
		slices.Reverse(backward)
		if !slices.Equal(forward, backward) || slices.Contains(forward, "") {
			t.Fatalf("got %q, and backwards %q", forward, backward)
		}
	})
}
