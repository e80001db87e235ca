package measure

import (
	"context"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/tree"
)

// Migrate completes laws from a model file of format 1, given the series that they were learned from.
// Those had no extents, no limit on a level that wanders, one chart, and one count of exceptions for all a switch's causes.
func (l *Laws) Migrate(s *feature.Series) {
	st := &study{Laws: l, Series: s, ctx: context.Background()}
	for c := range s.Values {
		if !l.Columns[c].Measured() {
			continue
		}
		st.clean(c)
		if l.level(c) == nil {
			st.watchLevel(c, false)
		}
	}
	for i := range l.Invariants {
		law := &l.Invariants[i]
		if law.Drift.Rows > 0 {
			law.Charts[1], law.Drift = law.Drift, Tail{}
		}
		for _, r := range tree.Leaves(law.Tree) {
			r.Deviation = r.scale(l.Columns[law.Column].Grain)
		}
	}
	for _, c := range l.Controls {
		for _, sw := range c.Switches {
			if len(sw.Causes) > 0 {
				sw.Causes[0].Exceptions = sw.Exceptions
			}
		}
	}
}
