package textlog

import (
	"slices"
	"testing"
)

func TestAnIdThatEndsLikeAVerbMakesNoTemplate(t *testing.T) {
	var m miner
	for _, worker := range []string{"w41a07", "wbe3ed", "wa1ing"} {
		m.add("job 7 leased to " + worker)
	}
	if got := m.templates(); !slices.Equal(got, []string{"job <#> leased to <*>"}) {
		t.Errorf("got %q", got)
	}
}
