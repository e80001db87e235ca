package rule

import (
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/terminal"
)

// A Verdict says how much of the outputs a model explains, and what would help with the rest.
type Verdict struct {
	Grade Grade `json:"grade"`
	// Findings are the figures behind the grade. Like the Advice, they are whole sentences.
	Findings []string `json:"findings"`
	Advice   []string `json:"advice,omitempty"`

	// Unlearned says that the symbolic rules are too poor for their hidden elements to be believed.
	Unlearned bool `json:"-"`
}

// A Grade sums up a [Verdict].
type Grade string

// The grades, from the best.
const (
	Explained       Grade = "explained"
	MostlyExplained Grade = "mostly explained"
	PartlyExplained Grade = "partly explained"
	LittleExplained Grade = "little is explained"
	Unexplained     Grade = "nothing is explained"
	// Unconfirmed is for rules that fit the steps, when those are too few to bear the rules out.
	Unconfirmed Grade = "too few steps to tell"
)

// The least shares of the outputs that are explained, for each grade.
const (
	ExplainedShare = 0.995
	MostlyShare    = 0.8
	PartlyShare    = 0.3
	LittleShare    = 0.03
)

// GradeOf returns the grade for a share of the outputs that is explained.
func GradeOf(share float64) Grade {
	switch {
	case share >= ExplainedShare:
		return Explained
	case share >= MostlyShare:
		return MostlyExplained
	case share >= PartlyShare:
		return PartlyExplained
	case share >= LittleShare:
		return LittleExplained
	}
	return Unexplained
}

// String returns the verdict in lines that fit a terminal.
func (v Verdict) String() string {
	text := "Verdict: " + string(v.Grade) + "\n"
	for _, sentence := range slices.Concat(v.Findings, v.Advice) {
		text += terminal.Wrap("  ", "    ", sentence, math.MaxInt)
	}
	return text
}

// Advise adds some advice, if it applies.
func (v *Verdict) Advise(applies bool, sentences ...string) {
	if applies {
		v.Advice = append(v.Advice, sentences...)
	}
}

// Find adds a finding.
func (v *Verdict) Find(format string, args ...any) {
	v.Findings = append(v.Findings, fmt.Sprintf(format, args...))
}
