package hidden

// A memory of the last sight. Where some actions' results take the place of what the sensors usually show, as a
// test's answer does that of a position, it holds what they showed before.

import (
	"slices"

	"github.com/piaget/piaget/internal/lists"
)

// A sightMemory holds the last sight, but for those that follow some actions.
type sightMemory struct {
	passed []bool // by action
	first  int32  // what it holds at the start
}

// lastSight returns the memory of the last sight that best predicts the next, as an element. It reports whether
// that passes over some actions and not all, since otherwise it is no news.
func (c *candidate) lastSight() (newElement, bool) {
	const mostActions, mostSights = 32, 64
	var results []int
	for _, f := range c.sensors {
		_, j := c.Split(f)
		results = append(results, c.Feature(Result, j))
	}
	inputs := c.inputs()[:c.Logged()]
	actions, sights := c.numberRows(inputs), c.numberRows(results)
	choices, kinds := slices.Max(actions)+1, slices.Max(sights)+1
	if choices > mostActions || kinds > mostSights {
		return newElement{}, false
	}
	held := func(m sightMemory) []int32 {
		values := make([]int32, len(sights))
		for _, run := range c.decoding.Table.Runs {
			last := m.first
			for row := run.From; row < run.To; row++ {
				values[row] = last
				if !m.passed[actions[row]] {
					last = sights[row]
				}
			}
		}
		return values
	}
	// An action that is repeated would foretell its own result, and earn its place by that.
	turns := lists.Keep(c.decoding.Rows, func(row int32) bool { return row == 0 || actions[row] != actions[row-1] })
	bits := func(m sightMemory) float64 {
		groups := held(m)
		for row, action := range actions {
			groups[row] = groups[row]*choices + action
		}
		return countBy(groups, turns, int(kinds), func(row int32) int { return int(sights[row]) }).bits()
	}
	best := sightMemory{make([]bool, choices), kinds}
	least := bits(best)
	try := func(m sightMemory) {
		if b := bits(m); b < least {
			best, least = m, b
		}
	}
	for range 2 {
		for action := range choices {
			passed := slices.Clone(best.passed)
			passed[action] = !passed[action]
			try(sightMemory{passed, best.first})
		}
	}
	if !slices.Contains(best.passed, true) || !slices.Contains(best.passed, false) {
		return newElement{}, false
	}
	for first := range kinds {
		try(sightMemory{best.passed, first})
	}
	recipe := Recipe{Drivers: union(inputs, results), InputOnly: true, Factorial: true}
	values := renumber(held(best))
	return newElement{&element{Recipe: recipe}, values}, slices.Max(values) > 1
}
