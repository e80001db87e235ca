package rule

import (
	"fmt"
	"strings"

	"github.com/piaget/piaget/internal/phrase"
)

// A Machine is a small model as one minimal Mealy machine. It starts in its first state.
type Machine struct {
	// Inputs and Outputs are the columns whose values an arc joins with commas.
	Inputs  []string       `json:"inputs"`
	Outputs []string       `json:"outputs"`
	States  []MachineState `json:"states"`
}

// A MachineState is named by a shortest series of actions that leads to it.
type MachineState struct {
	Name string `json:"name"`
	Arcs []Arc  `json:"arcs"`
}

// An Arc is what some actions do in a state: they give an output, and lead to the Next among the states.
type Arc struct {
	Actions []string `json:"actions"`
	Output  string   `json:"output"`
	Next    int      `json:"next"`
}

// When words the arc's actions.
func (a Arc) When() string { return strings.Join(phrase.Ranges(a.Actions, false), " or ") }

// String words the arc as in "push / opens".
func (a Arc) String() string { return a.When() + " / " + phrase.Quote(a.Output) }

// Title says what the machine is, and how its arcs read.
func (m Machine) Title() string {
	columns := func(names []string) string { return strings.Join(phrase.Ranges(names, false), ",") }
	title := "The whole machine: " + phrase.Plural(len(m.States), "state")
	if len(m.Inputs) == 0 {
		return title + ", with " + columns(m.Outputs)
	}
	return title + ", with " + columns(m.Inputs) + " / " + columns(m.Outputs)
}

// String lists each state's arcs. It returns "" if that would take more than a screen.
func (m Machine) String() string {
	const mostLines = 48
	text := m.Title() + "\n"
	for i, state := range m.States {
		var rows [][]string
		for _, arc := range state.Arcs {
			row := []string{"", arc.String()}
			if arc.Next != i {
				row = append(row, fmt.Sprint("-> q", arc.Next))
			}
			rows = append(rows, row)
		}
		text += fmt.Sprintf("  q%d, %s\n%s", i, state.Name, phrase.Align(rows))
	}
	if lineCount(text) > mostLines {
		return ""
	}
	return text
}
