package model

import (
	"math"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/rule"
)

// A clockCensus sums up the times of the steps.
type clockCensus struct {
	// Period is the usual interval of the remembered steps, or 0.
	Period float64 `json:"period"`
	Dated  bool    `json:"dated,omitempty"`
	// Unmarked counts the gaps that only the times show, since no step told of them, up to the step numbered Through.
	Unmarked int `json:"unmarked_gaps,omitempty"`
	Through  int `json:"through"`
}

// with returns the census brought up to date with a table. It is nil while no step has had a time.
func (c *clockCensus) with(table *experience.Table) *clockCensus {
	if table.Times == nil {
		return c
	}
	var earlier clockCensus
	if c != nil {
		earlier = *c
	}
	now := earlier
	var intervals, fresh []float64
	for _, run := range table.Runs {
		for row := run.From; row < run.To; row++ {
			number := table.Stamps[row].Number
			now.Dated = now.Dated || table.Times[row].Dated()
			now.Through = max(now.Through, number)
			interval := table.Times[row].Since(table.Times[max(row-1, 0)])
			if row == run.From || math.IsNaN(interval) {
				continue
			}
			intervals = append(intervals, interval)
			if number > earlier.Through {
				fresh = append(fresh, interval)
			}
		}
	}
	now.Period, _ = experience.UsualPeriod(intervals)
	for _, interval := range fresh {
		if now.Period > 0 && interval > now.Period && !experience.OnTime(interval, now.Period) {
			now.Unmarked++
		}
	}
	return &now
}

// Clock tells of the training log's times. It is nil if the steps had none.
func (m *Model) Clock() *rule.Clock {
	c := m.Census.Clock
	if c == nil {
		return nil
	}
	return &rule.Clock{Period: c.Period, Dated: c.Dated, Gaps: m.Census.Gaps.Count + c.Unmarked}
}
