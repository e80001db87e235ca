package gist

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/phrase"
)

// Evidence says how far some remembered steps bear out a plan that was made from them alone.
type Evidence struct {
	Steps int `json:"steps"`
	// Covered is the share of the plan's foreseen steps that are like some of those, in state and action.
	Covered float64 `json:"covered"`
	// Ranges are those that the steps show of each measurement.
	Ranges []Range `json:"ranges,omitempty"`
}

// A Range is the extremes of a sensor.
type Range struct {
	Sensor string  `json:"sensor"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// WithEvidence returns a composed gist with a statement of what it rests on, which is saved and printed with it.
func (g *Gist) WithEvidence(e Evidence) *Gist {
	with := *g
	with.k.Evidence = e.clone()
	return &with
}

func (e *Evidence) clone() *Evidence {
	if e == nil {
		return nil
	}
	return &Evidence{e.Steps, e.Covered, slices.Clone(e.Ranges)}
}

// String words the evidence in whole lines.
func (e Evidence) String() string {
	const mostRanges = 8
	var text strings.Builder
	fmt.Fprintf(&text, "It was made from %s, with no trial of its own. They cover %s of the steps that it is foreseen to take.\n",
		phrase.Plural(e.Steps, "remembered step"), phrase.Percent(e.Covered))
	if len(e.Ranges) > 0 {
		text.WriteString("They say nothing beyond:\n")
	}
	for _, r := range e.Ranges[:min(len(e.Ranges), mostRanges)] {
		fmt.Fprintf(&text, "  %s %s to %s\n", r.Sensor, number(r.Low), number(r.High))
	}
	if len(e.Ranges) > mostRanges {
		fmt.Fprintf(&text, "  and the ranges of %s\n", phrase.Plural(len(e.Ranges)-mostRanges, "more sensor"))
	}
	return text.String()
}
