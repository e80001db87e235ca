package explain

// Modes, which show only in how a measurement behaves, in an operator's words.

import (
	"fmt"

	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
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

// Modes describes each mode as a hidden element.
func (w Wording) Modes() (elements []rule.Element) {
	for _, m := range w.Laws.Modes {
		name := w.ColumnName(m.Measurement)
		values := modeValues(&m)
		verb := "is"
		if m.Change {
			verb = "changes by"
		}
		about := func(i int) string { return numeric.Spell(numeric.Round(m.Usual[i], (m.Usual[1]-m.Usual[0])/20)) }
		elements = append(elements, rule.Element{
			Name: w.ColumnName(m.Column), Kind: rule.Mode, Values: values, Updates: []rule.Rule{}, Decides: []rule.Influence{{Column: name, Action: []rule.Condition{}}},
			Meaning: fmt.Sprintf("a mode that no column reports: %s %s about %s while it is %s, and %s while it is %s", phrase.Quote(name), verb, about(0), values[0], about(1), values[1]),
		})
	}
	return elements
}
