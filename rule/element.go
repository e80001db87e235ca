package rule

// The wording of a hidden element.

import (
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/phrase"
)

// A ValueName is what rules call one of an element's values.
type ValueName struct {
	Name string `json:"name"`
	// Way is a shortest series of events, usually actions, that leads to the value from an episode's start.
	Way []string `json:"way,omitempty"`
}

// A Group is a set of an element's values that rules call by one name.
type Group struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Title returns the element's id, with its label if it has one.
func (e Element) Title() string {
	if e.Label == "" {
		return e.Name
	}
	return e.Name + " (" + e.Label + ")"
}

// Called returns what rules call the i-th of the element's values.
func (e Element) Called(i int) string {
	if i < len(e.Names) {
		return e.Names[i].Name
	}
	return e.Values[i]
}

// nameRows says what the names in the rules stand for.
func (e Element) nameRows() (rows [][]string) {
	switch {
	case e.Kind == Delay || len(e.Names) == 0:
		return nil
	case e.Kind == Counter || e.Kind == Timer:
		return [][]string{e.countRow()}
	}
	for _, g := range e.Groups {
		rows = append(rows, []string{"a group", g.Name + ": " + strings.Join(phrase.Ranges(g.Values, true), ", ")})
	}
	if e.Kind == Table {
		return append(rows, e.tableRows()...)
	}
	for i, n := range e.Names {
		text := n.Name
		if len(e.Values) > 2 && len(n.Way) > 0 && text != "after "+strings.Join(n.Way, " then ") {
			text += ", first reached by " + strings.Join(n.Way, " then ")
		}
		if text != e.Values[i] {
			rows = append(rows, []string{e.Values[i] + " means", text})
		}
	}
	if len(e.Values) == 2 && len(rows) == 2 { // clear is the opposite
		return rows[1:]
	}
	return rows
}

// tableRows sums up a table: how far its states lie from the start, and what the user has named.
func (e Element) tableRows() (rows [][]string) {
	furthest := 0
	for i, n := range e.Names {
		furthest = max(furthest, len(n.Way))
		if n.Name != e.Values[i] {
			rows = append(rows, []string{e.Values[i] + " means", n.Name})
		}
	}
	if furthest > 0 {
		rows = append(rows, []string{"reaches", "its furthest state in " + phrase.Plural(furthest, "step")})
	}
	return rows
}

// countRow says which number each of the first values stands for.
func (e Element) countRow() []string {
	const most = 6
	var pairs []string
	for i, value := range e.Values[:min(len(e.Values), most)] {
		pairs = append(pairs, value+" as "+e.Called(i))
	}
	if len(e.Values) > most {
		pairs = append(pairs, "and so on")
	}
	return []string{"counts", strings.Join(pairs, ", ")}
}

// ByAction returns rules with those of one action together. The actions keep the order of their first rules.
func ByAction(rules []Rule) []Rule {
	var groups [][]Rule
	places := map[string]int{}
	for _, r := range rules {
		action := phrase.Join(r.Action, " and ")
		if _, met := places[action]; !met {
			places[action] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[action]] = append(groups[places[action]], r)
	}
	return slices.Concat(groups...)
}
