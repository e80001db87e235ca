package learn

// How a column of numbers comes to be taken for a measurement.

import (
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
)

// Layout returns the columns as the learner now has them. Later logs are to be opened with it.
func (l *Learner) Layout() experience.Layout { return l.layout.Clone() }

// revise takes up what has been found of a column that began late, if anything.
func (l *Learner) revise(layout *experience.Layout) {
	if layout != nil {
		l.layout.Numbers = slices.Clone(layout.Numbers)
		l.layout.Ids = slices.Clone(layout.Ids)
		l.layout.SetAside = slices.Clone(layout.SetAside)
	}
}

// promote turns into measurements the columns of numbers that have shown themselves to be such.
// It reports whether there were any.
func (l *Learner) promote() (promoted bool) {
	for c, name := range l.layout.Columns() {
		if l.memory.Measured(c) || l.data.Of(c) != nil || l.vocabularies[c].Len() < 3 || !slices.Contains(l.layout.Numbers, name) || slices.Contains(l.layout.Discrete, name) {
			continue
		}
		table, numbers := l.memory.Recall(), model.Amounts(l.vocabularies[c])
		if !l.countable(numbers) && !tooLong(l.vocabularies[c]) && l.continuous(table, c, numbers) {
			l.memory.Measure(c, model.Translate(table.Columns[c], numbers))
			l.vocabularies[c], promoted = &experience.Vocabulary{}, true
		}
	}
	if promoted { // beside a measurement, more columns count as such
		l.promote()
	}
	return promoted
}

// tooLong reports whether most symbols are whole numbers of more digits than a measurement keeps.
func tooLong(vocabulary *experience.Vocabulary) bool {
	const digits = 15
	long := lists.Keep(vocabulary.Symbols(), func(symbol string) bool { return len(symbol) > digits && strings.Trim(symbol, "0123456789") == "" })
	return 2*len(long) > vocabulary.Len()
}

// continuous reports whether a column of numbers is a measurement, and not a few levels or a set of codes.
func (l *Learner) continuous(table *experience.Table, c int, numbers []float64) bool {
	const fewest, handful, few, many = 5, 12, 32, 1000
	name, distinct := strings.ToLower(l.layout.Columns()[c]), len(numbers)-1
	// The rows before a sensor was fitted say nothing of how it moves.
	first := max(0, slices.IndexFunc(table.Columns[c], func(v experience.Value) bool { return !math.IsNaN(numbers[v]) }))
	column := table.Columns[c][first:]
	fractions := slices.ContainsFunc(numbers, func(x float64) bool { return math.Abs(x) > math.Floor(math.Abs(x)) })
	stays, plant := slices.Compact(slices.Clone(column)), slices.ContainsFunc(table.Measures, func(values []float64) bool { return values != nil })
	// Values that came just once, if perhaps for many rows, promise more.
	once := model.SeenOnce(stays, distinct)
	varied := distinct > handful || len(column) >= 2*few && once >= 3 && 4*once >= distinct
	switch {
	case fractions && distinct > few, distinct > many:
		return true
	case name == experience.Reward || name == "action" || name == "input":
		return false
	case fractions:
		return varied || plant && distinct >= fewest-1
	case distinct < fewest:
		return false
	case len(l.layout.Columns()) == 1 && distinct > few && 10*once > 9*len(stays): // codes would recur, and ids relate to nothing
		return true
	}

	var actions []experience.Value
	acted := c >= len(l.layout.Inputs) && len(l.layout.Inputs) > 0
	if acted {
		actions = table.Columns[0][first:]
	}
	m := motionOf(column, actions, numbers)
	switch {
	case varied && plant:
		return m.gradual() || m.same <= 2*m.near
	case distinct > few:
		return m.gradual() || m.near >= 8 && m.near > m.same
	case acted: // a count, or a place on a grid
		return false
	case distinct > handful:
		return m.gradual()
	}
	return len(l.layout.Inputs) == 0 && len(stays) > 4*distinct && 2*len(stays) < len(column) && m.steps < len(stays)*11/10 && m.gradual()
}

// A motion sums up how a column of whole numbers moves, by the values' ranks. An amount moves in small
// steps, or else comes near its last value in the same situation as often as to that very value. A
// code does neither.
type motion struct {
	steps, spread int // distances from one row to the next, and between rows at random
	same, near    int
}

func (m motion) gradual() bool { return 3*m.steps < m.spread }

func motionOf(column, actions []experience.Value, numbers []float64) (m motion) {
	sorted, ranks := slices.Sorted(slices.Values(numbers)), make([]int, len(numbers))
	for v, x := range numbers {
		ranks[v], _ = slices.BinarySearch(sorted, x)
	}
	distance := func(a, b experience.Value) int { return max(ranks[a]-ranks[b], ranks[b]-ranks[a]) }
	type situation struct{ action, previous experience.Value }
	last := map[situation]experience.Value{}
	for row := 1; row < len(column); row++ {
		v, s := column[row], situation{previous: column[row-1]}
		if v == experience.Missing || s.previous == experience.Missing {
			continue
		}
		if actions != nil {
			s.action = actions[row]
		}
		m.steps, m.spread = m.steps+distance(v, s.previous), m.spread+distance(v, column[row*row%len(column)])
		if earlier, ok := last[s]; ok && numbers[v] != 0 { // a load that is off reads 0 time after time
			m.same, m.near = m.same+numeric.Count(v == earlier), m.near+numeric.Count(distance(v, earlier) == 1)
		}
		last[s] = v
	}
	return m
}

// countable reports whether a column's numbers should stay symbols, however they move: a plan can be
// made over a thousand whole numbers, such as a large grid's rows, but not over a measurement.
func (l *Learner) countable(numbers []float64) bool {
	const most = 1000
	return l.hasTask && len(numbers) <= most && !slices.ContainsFunc(numbers, func(x float64) bool { return x > math.Floor(x) })
}
