package piaget

// Modes, which show only in how a measurement behaves, in an operator's words.

import (
	"fmt"

	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
)

// modeValues names a mode's two values by what its measurement does.
func modeValues(m *measure.Mode) []string {
	switch {
	case !m.Change:
		return []string{"low", "high"}
	case m.Usual[0] < 0 && m.Usual[1] > 0:
		return []string{"falling", "rising"}
	case m.Usual[0]+m.Usual[1] > 0:
		return []string{"slow", "fast"}
	}
	return []string{"fast", "slow"}
}

func (w wording) modes() (elements []Element) {
	for _, m := range w.laws.Modes {
		name, values, verb := w.columnName(m.Measurement), modeValues(&m), "is"
		if m.Change {
			verb = "changes by"
		}
		about := func(i int) string { return numeric.Spell(measure.Round(m.Usual[i], (m.Usual[1]-m.Usual[0])/20)) }
		elements = append(elements, Element{
			Name: w.columnName(m.Column), Kind: Mode, Values: values, Updates: []Rule{}, Decides: []Influence{{name, []Condition{}}},
			Meaning: fmt.Sprintf("a mode that no column reports: %s %s about %s while it is %s, and %s while it is %s", quote(name), verb, about(0), values[0], about(1), values[1]),
		})
	}
	return elements
}
