package rule

import (
	"fmt"

	"github.com/piaget/piaget/internal/phrase"
)

// A Wait is how long the next step of an episode may take to come, in a log whose rows come at any time.
type Wait struct {
	// After and For are the values of a Column before and after the wait. Each is "" if it may be any.
	Column string `json:"column,omitempty"`
	After  string `json:"after,omitempty"`
	For    string `json:"for,omitempty"`
	// Median and Limit are in the clock's units, which are seconds if it has dates.
	Median float64 `json:"median"`
	Limit  float64 `json:"limit"`
	// Text says it all, as in "event: reply follows request within 150 ms, and usually 30 ms".
	Text    string `json:"text"`
	Support int    `json:"support"`
}

// Evidence words the wait's support.
func (w Wait) Evidence() string { return phrase.Evidence(w.Support, "time", 0) }

func waitsSection(waits []Wait) section {
	const most = 12
	s := section{title: "How long things take"}
	for _, w := range waits[:min(len(waits), most)] {
		s.rows = append(s.rows, []string{w.Text, w.Evidence()})
	}
	if len(waits) > most {
		s.rows = append(s.rows, []string{fmt.Sprintf("and %d more, which --format json lists", len(waits)-most)})
	}
	return s
}
