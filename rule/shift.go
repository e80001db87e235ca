package rule

// What the log held that the rules do not: earlier behaviour, and exceptions.

import (
	"fmt"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/phrase"
)

// A Shift is a lasting change in the system, in the midst of the steps that were learned from.
// The rules are those in force after it.
type Shift struct {
	Column string `json:"column"`
	// Step counts from 1, and is about where the new behaviour began. Line is its [Step.Line], or 0.
	Step int `json:"step"`
	Line int `json:"line"`
	// Time is that step's, if the log has a clock.
	Time experience.Time `json:"time,omitzero"`
	// Before and After word the behaviour on either side, as in "turns off when temp rises above 70".
	Before string `json:"before"`
	After  string `json:"after"`
}

// String says on three lines when the column changed, from what, and to what.
func (s Shift) String() string { return s.section().String() }

func (s Shift) section() section {
	return section{phrase.Quote(s.Column) + " changed at about " + Place(s.Step, s.Line, s.Time), [][]string{{"before", s.Before}, {"after", s.After}}}
}

// Place words a step, with its line and time if those are known.
func Place(step, line int, time experience.Time) string {
	var known []string
	if line > 0 {
		known = append(known, fmt.Sprint("line ", line))
	}
	if time.Known() {
		known = append(known, time.Words())
	}
	if known == nil {
		return fmt.Sprint("step ", step)
	}
	return fmt.Sprintf("step %d (%s)", step, strings.Join(known, ", "))
}

// An Exception is a stretch of the training log that was left out of the rules and limits.
type Exception struct {
	Column string `json:"column"`
	// FirstLine and LastLine are 0 if they are not known.
	FirstLine int `json:"first_line"`
	LastLine  int `json:"last_line"`
	// Start and End are the times of those lines, if the log has a clock.
	Start experience.Time `json:"start,omitzero"`
	End   experience.Time `json:"end,omitzero"`
	// What is a phrase such as "turned on 25 rows late" or "read 912.4".
	What string `json:"what"`
}

// String returns the exception as one line.
func (x Exception) String() string {
	text := phrase.Quote(x.Column) + " " + x.What
	switch times := x.Start.WordsUntil(x.End); {
	case x.FirstLine > 0:
		return phrase.Lines(x.FirstLine, x.LastLine, times) + ": " + text
	case times != "":
		return times + ": " + text
	}
	return text
}

func exceptionsSection(exceptions []Exception) section {
	s := section{title: "Exceptions in training, left out of the rules and limits"}
	for _, x := range exceptions {
		s.rows = append(s.rows, []string{x.String()})
	}
	return s
}
