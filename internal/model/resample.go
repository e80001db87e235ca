package model

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
)

// Resampled returns the model for a log whose rows come at another period, or at any time if that is 0.
// Schema trees go on counting rows as steps.
func (m *Model) Resampled(period float64) *Model {
	resampled := *m
	if m.Laws != nil {
		resampled.Laws = m.Laws.Resampled(period)
	}
	longer := func(s experience.Stays) experience.Stays {
		if period > 0 {
			s.Longest = int(math.Ceil(float64(s.Longest) * m.Layout.Period / period))
		}
		return s
	}
	census := &resampled.Census
	census.Gaps = longer(census.Gaps)
	census.Columns = slices.Clone(census.Columns)
	for c := range census.Columns {
		column := &census.Columns[c]
		column.Dropouts = longer(column.Dropouts)
		column.Stays = slices.Clone(column.Stays)
		for v, stays := range column.Stays {
			column.Stays[v] = longer(stays)
		}
	}
	return &resampled
}

// Resample has the tracker go on at the period that a step announces, if any, and reports whether that is a new one.
// What it believes of hidden elements stays, and its windows on the latest rows start anew.
func (t *Tracker) Resample(step experience.Step) bool {
	if step.Revised == nil || step.Revised.Period == t.period {
		return false
	}
	t.period, t.Model = step.Revised.Period, t.learned
	if t.period != t.learned.Layout.Period {
		t.Model = t.learned.Resampled(t.period)
	}
	if t.Model.Laws == nil {
		return true
	}
	t.follow()
	for episode, at := range t.others {
		t.others[episode] = place{at.bookmark, t.blank.Fresh(), at.registers}
	}
	return true
}
