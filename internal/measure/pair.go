package measure

// What the two switches of an on/off status tell of each other.

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// align gives a status's two switches the same delay, where noise leaves it in doubt by a row.
func (st *study) align(c *Control) {
	var tests []feature.Test
	for _, sw := range c.Switches {
		if own := sw.Tests(); len(own) == 1 && sw.Exceptions > 0 {
			tests = append(tests, own[0])
		}
	}
	if len(tests) < 2 || tests[0].Column != tests[1].Column || max(tests[0].Lag, tests[1].Lag)-min(tests[0].Lag, tests[1].Lag) != 1 {
		return
	}
	var cuts [2][2]candidate // by the test whose feature is tried, then by switch
	searches := [2]*causeSearch{st.searchCauses(c.Column, &c.Switches[0]), st.searchCauses(c.Column, &c.Switches[1])}
	for i, test := range tests {
		for j, q := range searches {
			cuts[i][j], _ = st.cut(q.rows, q.happens, test.Feature)
		}
	}
	best := slices.MaxFunc(cuts[:], func(a, b [2]candidate) int { return cmp.Compare(a[0].saved+a[1].saved, b[0].saved+b[1].saved) })
	for j, q := range searches {
		if best[j].saved > 0 {
			q.settle(&c.Switches[j], [][]feature.Test{{best[j].Test}})
		}
	}
}

// interlock tries as further causes of a switch the failing of what its opposite needs. A pump that only
// starts while a valve is open is likely to stop when that shuts, however seldom the log shows it.
func (st *study) interlock(sw, opposite *Switch, column int) {
	q := st.searchCauses(column, sw)
	for _, test := range opposite.Tests() {
		if sw.Exceptions == 0 || test.Compares() {
			continue
		}
		causes := append([][]feature.Test{{st.plainly(test.Not())}}, sw.causes()...)
		if wrong, explained := q.judge(causes); wrong < sw.Exceptions {
			sw.Causes = append(sw.Causes, Cause{Tests: causes[0]})
			sw.Exceptions = wrong
			sw.explained = explained
		}
	}
}
