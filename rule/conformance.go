package rule

import (
	"fmt"
	"math"
	"strconv"

	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/terminal"
)

// A Conformance is the result of testing a live system against a model.
type Conformance struct {
	// Conforms says that the system passed every test. Otherwise there is a Failure.
	Conforms bool `json:"conforms"`
	// Tests are episodes, and Steps include their resets.
	Tests int `json:"tests"`
	Steps int `json:"steps"`
	// States and CompleteUpTo are as in [Tested].
	States       int      `json:"states"`
	CompleteUpTo int      `json:"complete_up_to"`
	Failure      *Failure `json:"failure,omitempty"`
	// Notes say what the result does not cover.
	Notes []string `json:"notes,omitempty"`
}

// A Failure is a sequence of actions from a reset, whose last gives another output than the model does.
// Several inputs or outputs are joined with commas.
type Failure struct {
	// Actions are empty if the reset itself shows the wrong thing. Outputs are those of all but the last.
	Actions []string `json:"actions"`
	Outputs []string `json:"outputs"`
	// Columns name the parts of what was Expected and Seen.
	Columns  string `json:"columns"`
	Expected string `json:"expected"`
	Seen     string `json:"seen"`
	// The sequence was run so many Times, and Failed in some. If not in all, the harness cannot be trusted.
	Times  int `json:"times"`
	Failed int `json:"failed"`
}

// String returns the result in lines that fit a terminal.
func (c Conformance) String() string {
	text, sentences := "Conforms\n", []string{fmt.Sprintf("The system passed %s of %s in all.", phrase.Plural(c.Tests, "test"), phrase.Plural(c.Steps, "step"))}
	if c.CompleteUpTo > 0 {
		sentences = append(sentences, completeness(c.CompleteUpTo))
	}
	if f := c.Failure; f != nil {
		text, sentences = f.String(), nil
		if f.Failed < f.Times {
			sentences = []string{fmt.Sprintf("It failed in only %d of %d tries: the answers are flaky, or the reset leaks state.", f.Failed, f.Times)}
		}
	}
	for _, sentence := range append(sentences, c.Notes...) {
		text += terminal.Wrap("  ", "    ", sentence, math.MaxInt)
	}
	return text
}

func (f Failure) String() string {
	title, rows := "Does not conform. A shortest failing sequence:\n", [][]string{{"0", "reset"}}
	if f.Failed < f.Times {
		title = "Does not conform, at times. A sequence that failed:\n"
	}
	for i, action := range f.Actions {
		step := phrase.Printable(action)
		if i < len(f.Outputs) {
			step += " -> " + phrase.Printable(f.Outputs[i])
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), step})
	}
	return title + phrase.Align(append(rows,
		[]string{"expected", phrase.Printable(f.Columns + " = " + f.Expected)},
		[]string{"saw", phrase.Printable(f.Columns + " = " + f.Seen)},
	))
}

func completeness(states int) string {
	return fmt.Sprintf("Any deterministic system of up to %s that differs from the model would have been caught.", phrase.Plural(states, "state"))
}
