package report

import (
	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/lists"
)

// Transfer tells which of a model's columns carry over to another layout.
func Transfer(from, to piaget.Layout) string {
	has := func(names []string, name string) bool { return lists.IndexFold(names, name) >= 0 }
	var kept, added, recast, dropped []string
	for _, name := range to.Columns() {
		switch {
		case !has(from.Columns(), name):
			added = append(added, name)
		case has(from.Inputs, name) != has(to.Inputs, name):
			recast = append(recast, name)
		default:
			kept = append(kept, name)
		}
	}
	for _, name := range from.Columns() {
		if !has(to.Columns(), name) {
			dropped = append(dropped, name)
		}
	}
	rows := [][]string{{"carried over", "nothing: no column has the same name and role"}}
	if kept != nil {
		rows[0][1] = list(kept)
	}
	if added != nil {
		rows = append(rows, []string{"new", list(added)})
	}
	if recast != nil {
		rows = append(rows, []string{"new in their role", list(recast) + "; to carry a log's columns over, set their roles with --inputs"})
	}
	if dropped != nil {
		rows = append(rows, []string{"left behind", list(dropped)})
	}
	return "Transfer\n" + labelled(rows)
}
