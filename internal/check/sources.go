package check

import (
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
)

// sources returns the columns in which a fault may upset a column: those that its rules go by,
// and those that show the same hidden elements.
func (r *ruleInspector) sources(name string) []string {
	if sources, ok := r.knownSources[name]; ok {
		return sources
	}
	m := r.tracker.Model
	words, columns := m.Wording(), m.Layout.Columns()
	c := lists.IndexFold(columns, name)
	var sources []string
	if j := c - len(m.Layout.Inputs); j >= 0 {
		for feature, bears := range m.Theory.BearingOn(j) {
			if bears {
				sources = lists.Including(sources, words.Name(feature))
			}
		}
	}
	for j, o := range m.Theory.Outputs {
		for _, feature := range o.Tree.Features() {
			if kind, _ := m.Theory.Split(feature); kind == hidden.Hidden && lists.IndexFold(sources, words.Name(feature)) >= 0 {
				sources = lists.Including(sources, m.Layout.Outputs[j])
			}
		}
	}
	r.knownSources[name] = sources
	return sources
}
