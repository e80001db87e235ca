package measure

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// Reads returns the columns that a law goes by, in order.
func (law *Law) Reads() []int { return columnsOf(law.features()) }

// Reads returns the columns that a control's causes go by, in order.
func (c *Control) Reads() []int { return columnsOf(c.features()) }

func columnsOf(features []feature.Feature) (columns []int) {
	for _, g := range features {
		columns = append(columns, g.Columns()...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Residual returns how far the row in hand lies above what a law gives, or NaN if a value is missing.
func (f *Follower) Residual(law *Law) float64 {
	err, r := law.errorAt(&f.Series, f.Row())
	if r == nil {
		return missing
	}
	return err
}
