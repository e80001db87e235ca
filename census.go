package piaget

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// A census counts what a [Checker] has to know of the training log, so that it needs none of the steps.
type census struct {
	Columns []columnCensus `json:"columns"`
	// Gaps is the number of times that rows were missing, and LongestGap the most that were at once.
	Gaps       int `json:"gaps,omitempty"`
	LongestGap int `json:"longest_gap,omitempty"`
}

type columnCensus struct {
	// Once is the number of symbols that came just once.
	Once int `json:"once,omitempty"`
	// Dropouts is the number of stretches of empty cells, and LongestDropout the rows of the longest.
	Dropouts       int `json:"dropouts,omitempty"`
	LongestDropout int `json:"longest_dropout,omitempty"`
}

// noteGap counts the rows that are missing before a step.
func (c *census) noteGap(step Step) {
	if step.Lost > 0 {
		c.Gaps++
		c.LongestGap = max(c.LongestGap, step.Lost)
	}
}

// with returns the census brought up to date with a table, whose columns have so many symbols.
func (c census) with(table *experience.Table, sizes []int) census {
	c.Columns = lists.Reach(slices.Clone(c.Columns), len(sizes)-1)
	for i, column := range table.Columns {
		c.Columns[i].Once = seenOnce(column, sizes[i])
		dropouts, longest := dropoutsOf(table, i)
		c.Columns[i].Dropouts = max(c.Columns[i].Dropouts, dropouts)
		c.Columns[i].LongestDropout = max(c.Columns[i].LongestDropout, longest)
	}
	return c
}

func seenOnce(column []experience.Value, size int) (once int) {
	counts := make([]int, size+1)
	for _, v := range column {
		counts[v]++
	}
	for _, n := range counts[1:] {
		once += numeric.Count(n == 1)
	}
	return once
}

// dropoutsOf returns the number of a column's stretches of empty cells, and the rows of the longest.
func dropoutsOf(table *experience.Table, column int) (dropouts, longest int) {
	for _, run := range table.Runs {
		length := 0
		for row := run.From; row < run.To; row++ {
			if !table.IsEmpty(column, row) {
				length = 0
				continue
			}
			length++
			dropouts += numeric.Count(length == 1)
			longest = max(longest, length)
		}
	}
	return dropouts, longest
}
