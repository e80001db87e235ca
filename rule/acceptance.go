package rule

import (
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/phrase"
)

// An Acceptance records an incident that a user found to be no fault, so that its like is no longer reported.
type Acceptance struct {
	// Summary, Start and End are the incident's.
	Summary string          `json:"summary"`
	Start   experience.Time `json:"start,omitzero"`
	End     experience.Time `json:"end,omitzero"`
	// Rows is the most that its like may last, or 0 for any number.
	Rows int `json:"rows,omitempty"`
	// Symptoms are all that its like may show, each with the largest size allowed. It must show one in the first's column.
	Symptoms []Symptom `json:"symptoms"`
}

// A Symptom is one way for a column to depart from a model.
type Symptom struct {
	Column string `json:"column"`
	// Kind is a word such as "high", "low", "stuck" or "empty". Detail tells apart those of one kind: by the value
	// that was seen, or by what the rule went by.
	Kind   string `json:"kind"`
	Detail string `json:"detail,omitempty"`
	// Size is how far off a measurement was, how many rows a gap lost, or how long a wait took.
	Size float64 `json:"size,omitempty"`
}

// String returns the acceptance as one line.
func (a Acceptance) String() string {
	text := a.Summary
	if a.Start.Known() {
		text = a.Start.WordsUntil(a.End) + ": " + text
	}
	if a.Rows == 0 {
		return phrase.Printable(text) + " [for any length of time]"
	}
	return phrase.Printable(text) + " [for up to " + phrase.Plural(a.Rows, "row") + "]"
}

func acceptedSection(accepted []Acceptance) section {
	s := section{title: "Accepted incidents, whose like check does not report"}
	for _, a := range accepted {
		s.rows = append(s.rows, []string{a.String()})
	}
	return s
}
