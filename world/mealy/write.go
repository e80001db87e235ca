package mealy

import (
	"bufio"
	"fmt"
	"io"
)

// startNode is not a state: its one edge points at the start state.
const startNode = "__start0"

// WriteDOT writes the machine in Graphviz's language, in the form that AALpy and [ParseDOT] read.
// State i is named si.
func (m Machine) WriteDOT(w io.Writer) error {
	if err := m.validate(); err != nil {
		return err
	}
	// AALpy reads one statement a line, and knows only the states that are declared with a label.
	b := bufio.NewWriter(w)
	fmt.Fprintln(b, "digraph mealy {")
	for i := range m.States {
		fmt.Fprintf(b, "s%d [label=\"s%d\"];\n", i, i)
	}
	inBraces := m.inBraces()
	for i, state := range m.States {
		for _, action := range actionsOf(state) {
			t := state[action]
			fmt.Fprintf(b, "s%d -> s%d [label=%s];\n", i, t.Next, formatLabel(action, t.Output, inBraces[action]))
		}
	}
	fmt.Fprintf(b, "%s [label=\"\", shape=none];\n", startNode)
	fmt.Fprintf(b, "%s -> s%d;\n}\n", startNode, m.Start)
	return b.Flush()
}
