package report

import (
	"maps"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/lists"
)

// A sample is some steps in a row that a model remembers.
type sample struct {
	columns []column
	rows    [][]string
}

// stretches returns the last few stretches of episodes that a model remembers, each as its first rows of cells.
func stretches(model *piaget.Model, most, longest int) (all [][][]string) {
	var rows [][]string
	for step := range model.Remembered() {
		if len(rows) < longest {
			rows = append(rows, slices.Concat(step.Inputs, step.Outputs))
		}
		if step.Last {
			all, rows = append(all[max(len(all)+1-most, 0):], rows), nil
		}
	}
	return all
}

// sampleOf returns the longest of the latest stretches, or nil if the model has no measurement to draw, or no steps.
func sampleOf(model *piaget.Model) *sample {
	const fewStretches, longest = 32, 2000
	if len(model.Measurements()) == 0 || !model.HasSteps() {
		return nil
	}
	s := &sample{columns: columnsOf(model, nil)}
	for _, rows := range stretches(model, fewStretches, longest) {
		if len(rows) >= len(s.rows) {
			s.rows = rows
		}
	}
	return s
}

// atWork draws a status under the measurements that it follows, over its first few switches.
func (s *sample) atWork(c piaget.Control) []Block {
	const switches, mostFollowed = 10, 2
	find := func(name string) int {
		return slices.IndexFunc(s.columns, func(c column) bool { return c.name == name })
	}
	levels, status := thresholds(c), find(c.Column)
	var shown []int
	for _, name := range slices.Sorted(maps.Keys(levels)) {
		if at := find(name); at >= 0 && len(shown) < mostFollowed {
			shown = append(shown, at)
		}
	}
	end := len(s.rows)
	if status >= 0 { // a mode has no column
		seen := 0
		for end = 1; end < len(s.rows) && seen < switches; end++ {
			if was := s.rows[end-1][status]; was != "" && was != s.rows[end][status] {
				seen++
			}
		}
		shown = append(shown, status)
		if seen == 0 {
			return nil
		}
	}
	if shown == nil {
		return nil
	}
	t := newTimeline(lists.Pick(s.columns, shown))
	for i, row := range s.rows[:end] {
		t.add(place{number: i}, lists.Pick(row, shown), nil)
	}
	v := viewer{Axis: "rows", Shown: len(shown), Levels: levels, Caption: amount(end, "step") + " from training"}
	v.Whole = v.track(t.lanes, t)
	return []Block{v}
}
