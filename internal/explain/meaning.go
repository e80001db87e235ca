package explain

// Recognising the familiar kinds of hidden element, so that each can be named in plain terms.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// meaning returns an element's kind, and a phrase that says what it is.
func (w Wording) meaning(k int) (rule.Kind, string) {
	if source, ago := w.delay(k); ago > 0 {
		return rule.Delay, fmt.Sprintf("a delay: it holds %s from %s ago", phrase.Quote(w.Name(source)), phrase.Plural(ago, "step"))
	}
	const mostWorded, longestRow = 64, 256 // values: of a state, and of a counter or the like
	t, size := table{}, w.Theory.Elements[k].Size()
	if size <= longestRow {
		t = w.table(k)
	}
	if size == 2 {
		if flips := t.where(func(next []experience.Value) bool { return next[1] == 2 && next[2] == 1 }); len(flips) > 0 {
			return rule.Toggle, "a toggle: it flips between clear and set " + t.at(flips)
		}
		return rule.Switch, "a switch, set or clear"
	}
	if phrase := t.timer(); phrase != "" {
		return rule.Timer, phrase
	}
	if phrase := t.counter(); phrase != "" {
		return rule.Counter, phrase
	}
	if phrase := t.sequence(); phrase != "" {
		return rule.Sequence, phrase
	}
	if size > mostWorded {
		return rule.Table, fmt.Sprintf("a table of %d states, s0 to s%d, with no shorter description", size, size-1)
	}
	return rule.State, fmt.Sprintf("a state with %d values, s0 to s%d", size, size-1)
}

// copies returns the feature whose value an element takes at every step, with that feature's value
// for each of its own, or -1.
func (w Wording) copies(k int) (feature int, from map[experience.Value]experience.Value) {
	update := w.Theory.Elements[k].Update
	if update.IsDecider() || update.Feature == w.Theory.Feature(hidden.Hidden, k) {
		return -1, nil
	}
	from = map[experience.Value]experience.Value{}
	for _, b := range update.Branches {
		values := b.Values
		if len(values) > 1 && values[0] == experience.Missing {
			values = values[1:]
		}
		if s := b.Schema; len(values) > 1 || !s.IsDecider() || s.Exceptions() > 0 || s.Unchanged > 0 {
			return -1, nil
		}
		from[b.Schema.Expected(experience.Missing)] = values[0]
	}
	if len(from) < len(update.Branches) {
		return -1, nil
	}
	return update.Feature, from
}

// delay follows a line of copying elements back to a column. It returns that column's feature and
// how many steps ago the element's value was taken from it, or 0.
func (w Wording) delay(k int) (source, ago int) {
	for ago < len(w.Theory.Elements) {
		source, _ = w.copies(k)
		if source < 0 {
			break
		}
		kind, i := w.Theory.Split(source)
		ago++
		if kind != hidden.Hidden {
			return source, ago + numeric.Count(kind == hidden.Previous)
		}
		k = i
	}
	return -1, 0
}

// A table is an element's update, where that depends on nothing but itself and one column.
type table struct {
	Wording
	feature, input int
	actions        []experience.Value
	next           [][]experience.Value // by place in actions, then value
}

// table returns an element's table, which has no actions if the element is not that simple.
func (w Wording) table(k int) table {
	e := &w.Theory.Elements[k]
	t := table{Wording: w, feature: w.Theory.Feature(hidden.Hidden, k), input: -1}
	others := slices.DeleteFunc(e.Update.Features(), func(f int) bool { return f == t.feature })
	if len(others) > 1 || len(others) == 1 && others[0] >= w.Theory.Feature(hidden.Hidden, 0) {
		return t
	}
	actions := []experience.Value{experience.Missing}
	if len(others) == 1 {
		t.input, actions = others[0], nil
		for v := range w.size(t.input) {
			actions = append(actions, experience.Value(v+1))
		}
	}
	situation := make([]experience.Value, t.feature+1)
	for _, action := range actions {
		next := make([]experience.Value, e.Size()+1)
		for v := experience.Value(1); int(v) <= e.Size(); v++ {
			situation[max(t.input, 0)], situation[t.feature] = action, v
			decider := e.Update.Decide(situation)
			next[v] = decider.Expected(v)
			if decider.Chance {
				return table{}
			}
		}
		t.actions, t.next = append(t.actions, action), append(t.next, next)
	}
	return t
}

// where returns the places of the actions whose row passes a test.
func (t table) where(test func(next []experience.Value) bool) []int {
	var places []int
	for place, next := range t.next {
		if test(next) {
			places = append(places, place)
		}
	}
	return places
}

// at words some actions.
func (t table) at(places []int) string {
	if len(places) == len(t.actions) {
		return "at every step"
	}
	return "at " + t.Condition(t.condition(places...)).String()
}

func (t table) condition(places ...int) schema.Condition {
	return schema.Condition{Feature: t.input, Values: lists.Pick(t.actions, places)}
}

func stays(next []experience.Value) bool {
	for v, after := range next {
		if int(after) != v {
			return false
		}
	}
	return true
}

func resets(next []experience.Value) bool { return slices.Min(next[1:]) == slices.Max(next[1:]) }

func (t table) word(v experience.Value) string { return t.Symbol(t.feature, v) }

// follow returns the values met by going on from one until some value comes again.
func follow(next []experience.Value, from experience.Value) []experience.Value {
	row := []experience.Value{from}
	for !slices.Contains(row, next[row[len(row)-1]]) {
		row = append(row, next[row[len(row)-1]])
	}
	return row
}

// timerRow recognises an element that rests until it is started, and then runs through all its values
// whatever is done, unless that resets it. It returns those values, and the places of the actions that start it.
func (t table) timerRow() (row []experience.Value, starting []int) {
	running := t.where(func(next []experience.Value) bool { return !resets(next) })
	for _, idle := range running {
		next := t.next[idle]
		for start := experience.Value(1); int(start) < len(next); start++ {
			row := follow(next, start)
			rest := row[len(row)-1]
			starting := t.where(func(other []experience.Value) bool { return other[rest] == start })
			if len(row) == len(next)-1 && next[rest] == rest && len(starting) > 0 && !slices.ContainsFunc(running, func(place int) bool {
				return slices.ContainsFunc(row[:len(row)-1], func(v experience.Value) bool { return t.next[place][v] != next[v] })
			}) {
				return row, starting
			}
		}
	}
	return nil, nil
}

func (t table) timer() string {
	row, starting := t.timerRow()
	if row == nil {
		return ""
	}
	return fmt.Sprintf("a timer: it starts from %s %s, moves on at every later step, and runs out at %s after %d of them",
		t.word(row[0]), t.at(starting), t.word(row[len(row)-1]), len(row)-1)
}

// counterRow recognises an element that moves on along one row of values, or back, or is reset, or stays.
// It returns the row, and the places of the actions that move it on and back.
func (t table) counterRow() (row []experience.Value, on, back []int) {
	moving := t.where(func(next []experience.Value) bool { return !stays(next) && !resets(next) })
	if len(moving) == 0 {
		return nil, nil, nil
	}
	next, first := t.next[moving[0]], experience.Value(1)
	for v := range next[1:] {
		if !slices.Contains(next, experience.Value(v+1)) { // nothing moves on to it
			first = experience.Value(v + 1)
		}
	}
	row = follow(next, first)
	last := row[len(row)-1]
	on = t.where(func(other []experience.Value) bool { return slices.Equal(other, next) })
	back = t.where(func(other []experience.Value) bool {
		return !slices.ContainsFunc(row[:len(row)-1], func(v experience.Value) bool { return other[next[v]] != v })
	})
	if len(row) < len(next)-1 || next[last] != first && next[last] != last || len(on)+len(back) < len(moving) {
		return nil, nil, nil
	}
	if len(back) > 0 && next[last] == last && last < first { // count up from where it is first met
		slices.Reverse(row)
		return row, back, on
	}
	return row, on, back
}

func (t table) counter() string {
	row, on, back := t.counterRow()
	if row == nil {
		return ""
	}
	moves, last := "moves on "+t.at(on), row[len(row)-1]
	if len(back) > 0 {
		moves += " and back " + t.at(back)
	}
	if t.next[on[0]][last] != row[0] {
		return fmt.Sprintf("a counter: from %s it %s, and stops at %s after %d", t.word(row[0]), moves, t.word(last), len(row)-1)
	}
	return fmt.Sprintf("a counter: it %s, and comes round every %d", moves, len(row))
}

// sequence recognises an element in which each value lies one particular action beyond the one before,
// and every other action falls back.
func (t table) sequence() string {
	if len(t.actions) < 2 {
		return ""
	}
	entered := make([]int, len(t.next[0]))
	for _, next := range t.next {
		for _, after := range next[1:] {
			entered[after]++
		}
	}
	row := []experience.Value{experience.Value(slices.Index(entered, slices.Max(entered)))}
	var keys []int
	for len(row) < len(entered)-1 {
		last := row[len(row)-1]
		onward := t.where(func(next []experience.Value) bool { return !slices.Contains(row, next[last]) })
		if len(onward) != 1 {
			return ""
		}
		row, keys = append(row, t.next[onward[0]][last]), append(keys, onward[0])
	}
	var series []string
	for stage, key := range keys {
		series = append(series, phrase.Quote(t.Symbol(t.input, t.actions[key])))
		for place, next := range t.next {
			// A wrong key leaves at most what it and the keys before it have begun anew.
			begun, typed := slices.Index(row, next[row[stage]]), append(slices.Clone(keys[:stage]), place)
			if !stays(next) && !slices.Equal(typed[len(typed)-begun:], keys[:begun]) {
				return ""
			}
		}
	}
	if slices.Min(keys) == slices.Max(keys) {
		return ""
	}
	return fmt.Sprintf("a combination lock: it goes from %s to %s as %s runs through %s",
		t.word(row[0]), t.word(row[len(row)-1]), phrase.Quote(t.Name(t.input)), strings.Join(series, ", "))
}
