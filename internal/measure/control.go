package measure

// Controls: the rules by which a status switches, as its designer would have written them.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// A Control says what makes a status switch. A status is a result with a few values.
type Control struct {
	Column   int      `json:"column"`
	Switches []Switch `json:"switches"`
	// Held counts the rows at which the status had each of its column's values.
	Held []int `json:"held"`
}

// A Switch is a status's going from one value to another.
type Switch struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// It happens at a row that passes all the tests of any cause.
	Causes []Cause `json:"causes,omitempty"`
	// Between says that the controller acts between rows, so that rows seldom show the threshold passed.
	Between bool `json:"between,omitempty"`
	// Count is how often it happened, in so many Chances. At so many Exceptions the causes were wrong.
	Count      int `json:"count"`
	Chances    int `json:"chances"`
	Exceptions int `json:"exceptions,omitempty"`
	// Late is how far past its thresholds it may fail to happen, and Early how far short it may happen.
	Late  Tail `json:"late"`
	Early Tail `json:"early"`
	// Odds foretell it from what is known before the row.
	Odds *Tree[Odds] `json:"odds"`

	// Eras are the earlier settings, the oldest first. All the rest is of the time since.
	Eras []Era `json:"eras,omitempty"`

	explained float64 // the share of its bits that the causes save
	since     int     // the row at which the last era ended
}

// A Cause is some tests that together bring on a switch.
type Cause struct {
	Tests []feature.Test `json:"tests"`
	// Steps holds, for each test, how far its feature usually moves in a row.
	Steps []float64 `json:"steps"`
	// Count is how often the switch happened for it, and Exceptions the rows at which it was wrong.
	Count      int `json:"count"`
	Exceptions int `json:"exceptions,omitempty"`
	// Ties are those exceptions at which a reading was on its threshold, where rounding may have put it.
	Ties int `json:"ties,omitempty"`
}

// findControls explains each status that measurements or timers govern. The plainest are explained
// first, and only those may be the cause of another's switching at the same row.
func (st *study) findControls() {
	var statuses []int
	for c, column := range st.Columns {
		if column.Role == feature.Result && !column.Data && len(column.Values) > 1 && len(column.Values) <= feature.MostStatusValues && st.Sequence(c) == nil {
			statuses = append(statuses, c)
		}
	}
	drafts := inParallel(st, len(statuses), func(own *study, i int) Control { return own.control(statuses[i], nil) })
	slices.SortStableFunc(drafts, func(a, b Control) int { return cmp.Compare(a.complexity(), b.complexity()) })
	for _, c := range inParallel(st, len(drafts), func(own *study, i int) Control { return own.besideOthers(drafts, i) }) {
		stands := c.stands() && (!st.Sequenced(c.Column) || st.regulates(&c))
		c.timePulses()
		if (stands && !st.leftToTheory(&c) || st.isMode(c.Column)) && st.ctx.Err() == nil {
			st.complete(&c)
		}
	}
}

// besideOthers returns the i-th of some drafts, or a plainer account of its status that goes by the others'.
func (st *study) besideOthers(drafts []Control, i int) Control {
	c := drafts[i]
	var others []int
	for j, other := range drafts {
		if j < i || j > i && !other.stands() && c.stands() {
			others = append(others, other.Column)
		}
	}
	if c.complexity() > 1 && len(others) > 0 {
		if again := st.control(c.Column, others); again.complexity() <= c.complexity() {
			return again
		}
	}
	return c
}

// explained is the share of the status's switches that its causes account for.
func (c *Control) explained() float64 {
	share, switches := 0.0, 0
	for _, sw := range c.Switches {
		share, switches = share+sw.explained*float64(sw.Count), switches+sw.Count
	}
	return share / float64(max(switches, 1))
}

// stands reports whether a control says enough, and something that rules over symbols could not.
func (c *Control) stands() bool {
	return c.explained() >= 0.4 && slices.ContainsFunc(c.Switches, func(sw Switch) bool {
		return slices.ContainsFunc(sw.Tests(), func(t feature.Test) bool { return t.Compares() || t.OfClock() })
	})
}

// timePulses gives a timer of one row to each switch that came at every chance, and so needed no test to foretell it.
func (c *Control) timePulses() {
	const fewest = 3
	for i := range c.Switches {
		if sw := &c.Switches[i]; sw.Count == sw.Chances && sw.Count >= fewest {
			age := feature.Feature{Kind: feature.Age, Column: c.Column, Lag: 1}
			sw.Causes = []Cause{{Tests: []feature.Test{{Feature: age, Op: feature.AtLeast, Threshold: 1}}}}
			sw.explained = 1
		}
	}
}

// leftToTheory reports whether a control that goes by time alone leaves so much open that schema trees are the better
// home for its timers. They can join them with hidden elements, and can tell how an episode starts.
func (st *study) leftToTheory(c *Control) bool {
	const switchesForFault = 16
	switches, open, inexact := 0, 0, 0
	for _, sw := range c.Switches {
		if slices.ContainsFunc(sw.Tests(), func(t feature.Test) bool { return t.Compares() && st.Columns[t.Column].Amount() }) {
			return false
		}
		switches += sw.Count
		if sw.Causes == nil && 4*sw.Count > sw.Chances { // no slow status leaves a value so soon
			open += sw.Count
		}
		inexact += int(float64(sw.Count) * (1 - sw.explained))
	}
	if slices.ContainsFunc(st.Columns, func(c feature.Column) bool { return c.Role == feature.Given && len(c.Values) > 1 }) {
		open += inexact + st.uncertainStarts(c)
	}
	return switchesForFault*open > switches
}

// uncertainStarts counts the runs, other than the first, whose first value a control does not foretell.
func (st *study) uncertainStarts(c *Control) (wrong int) {
	for row, x := range st.Values[c.Column] {
		if row > 0 && st.Depth[row] == 0 && known(x) {
			expected, _, _ := st.expect(c, st.Series, row)
			wrong += numeric.Count(expected != x)
		}
	}
	return wrong
}

// complexity is 1 for a status each of whose switches follows one test exactly, and otherwise more.
func (c *Control) complexity() float64 {
	most := 1
	for _, sw := range c.Switches {
		most = max(most, len(sw.Tests()))
	}
	return float64(most) + 100*(1-c.explained())
}

// Tests returns those of all the switch's causes.
func (sw *Switch) Tests() (all []feature.Test) {
	for _, cause := range sw.Causes {
		all = append(all, cause.Tests...)
	}
	return all
}

// causes returns the tests of each cause.
func (sw *Switch) causes() (causes [][]feature.Test) {
	for _, cause := range sw.Causes {
		causes = append(causes, cause.Tests)
	}
	return causes
}

// control explains a status's switches, by other statuses at the same row only if they are listed.
func (st *study) control(column int, others []int) Control {
	c, values := Control{Column: column}, st.Columns[column].Values
	for _, from := range values {
		c.Held = append(c.Held, len(st.Where(func(row int) bool { return st.Values[column][row] == from })))
		for _, to := range values {
			sw := Switch{From: from, To: to}
			rows, happens := st.chances(column, &sw)
			sw.Count, sw.Chances = happens.count(rows), len(rows)
			if from != to && sw.Count > 0 {
				st.explain(&sw, column, others)
				c.Switches = append(c.Switches, sw)
			}
		}
	}
	if len(c.Switches) == 2 {
		st.align(&c)
		st.interlock(&c.Switches[0], &c.Switches[1], column)
		st.interlock(&c.Switches[1], &c.Switches[0], column)
	}
	return c
}

// chances returns the rows at which a switch could happen, and its happening.
func (st *study) chances(column int, sw *Switch) ([]int32, event) {
	values := st.Values[column]
	rows := st.Where(func(row int) bool {
		return row >= sw.since && st.Depth[row] > 0 && values[row-1] == sw.From && known(values[row])
	})
	return rows, func(row int) bool { return values[row] == sw.To }
}

// complete adds a control to the laws, with what it takes to predict and check by it.
func (st *study) complete(c *Control) {
	c.Switches = inParallel(st, len(c.Switches), func(own *study, i int) Switch { return own.completeSwitch(c.Column, c.Switches[i]) })
	st.Controls = append(st.Controls, *c)
	expected := st.Derive(feature.Feature{Kind: feature.Expected, Column: c.Column})
	for row := range expected {
		expected[row], _, _ = st.expect(c, st.Series, row)
	}
}

// completeSwitch adds a switch's odds, and how early and late it may be.
func (st *study) completeSwitch(column int, sw Switch) Switch {
	rows, happens := st.chances(column, &sw)
	sw.Odds = st.oddsTree(rows, happens, st.predictors(column, &sw), 5)
	leastDecay := 1e-3
	for j := range sw.Causes {
		cause := &sw.Causes[j]
		for _, test := range cause.Tests {
			step := st.usualStep(test.Feature, rows)
			cause.Steps = append(cause.Steps, step)
			if test.Measured(st.Columns) {
				leastDecay = max(leastDecay, st.Columns[test.Column].Grain/step/8)
			}
		}
	}
	if st.isMode(column) && len(sw.Tests()) > 1 { // an intricate account of what is only supposed convicts no one
		return sw
	}
	early, late := st.timeliness(column, &sw)
	sw.Early = tailOf(normal(early, leastDecay), -1, leastDecay)
	sw.Late = tailOf(normal(late, leastDecay), 1, leastDecay)
	sw.Late.Rows = min(sw.Late.Rows, 1) * len(rows)
	return sw
}

// timeliness returns how far a switch was due at each row where it happened, and the furthest that it was due
// in each stay before. Delays that are faults are left out, however long.
func (st *study) timeliness(column int, sw *Switch) (happened, stayed []float64) {
	q := st.searchCauses(column, sw)
	excused := q.excuses(q.confusion(sw.causes()))
	furthest, overdue := math.Inf(-1), 0
	endStay := func() {
		if furthest > math.Inf(-1) && (!excused || overdue < shortestDelay) {
			stayed = append(stayed, furthest)
		}
		furthest, overdue = math.Inf(-1), 0
	}
	for _, row := range q.rows {
		due, _ := sw.due(st.Series, int(row), nil)
		switch stays := st.Values[column][row] == sw.From; {
		case stays && known(due):
			furthest = max(furthest, due)
			overdue += numeric.Count(due > 0)
		case !stays:
			endStay()
		}
		if known(due) && q.happens(int(row)) {
			happened = append(happened, due)
		}
	}
	if overdue > 0 || stayed == nil { // otherwise the last stay was cut off before its time
		endStay()
	}
	return happened, stayed
}

// predictors returns what can be read of a switch's causes before the row and, of a cause that shows only
// in the row itself, what may move it.
func (st *study) predictors(column int, sw *Switch) (features []feature.Feature) {
	for _, test := range sw.Tests() {
		switch g := test.Feature; {
		case g.Kind == feature.Schedule && sw.Exceptions > 0: // a switch that has not come at its start may not come that day
			features = append(features, g)
			g.Hours.Length = min(g.Hours.Length, int32(math.Ceil(st.Clock.Step)))
			features = append(features, g)
		case g.Lag > 0 || g.OfClock() || st.Columns[g.Column].Role == feature.Given && g.Kind != feature.Difference:
			features = append(features, g)
		case g.Timer():
			features = append(features, g.Earlier())
		case st.Control(g.Column) != nil:
			features = append(features, feature.Feature{Kind: feature.Expected, Column: g.Column})
		default:
			g.Lag = 1
			if test.Compares() {
				features = append(features, feature.Feature{Kind: feature.Change, Column: g.Column, Lag: 1})
			}
			features = slices.Concat(features, []feature.Feature{g}, st.symbols(column, false), st.given(st.amounts(column, false)))
		}
	}
	return features
}

// usualStep returns how far a feature usually moves in a row.
func (st *study) usualStep(g feature.Feature, rows []int32) float64 {
	if g.Seconds || g.OfClock() {
		return st.Clock.Step
	}
	if g.Timer() || st.symbolic(g) {
		return 1
	}
	earlier := g.Earlier()
	sum := 0.0
	n := 1e-9
	for _, row := range sample(rows, 1024) {
		if step := math.Abs(st.At(g, int(row)) - st.At(earlier, int(row))); known(step) {
			sum, n = sum+step, n+1
		}
	}
	return cmp.Or(sum/n, st.Columns[g.Column].Grain, 1)
}
