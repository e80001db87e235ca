package piaget

// Recognising the familiar kinds of hidden element, so that each can be named in plain terms.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// A Kind is a familiar sort of hidden element.
type Kind string

// The kinds of element.
const (
	Switch   Kind = "switch"   // two values, set by some steps and cleared by others: a latch
	Toggle   Kind = "toggle"   // two values, of which some action gives the other
	Counter  Kind = "counter"  // moves on at some actions
	Timer    Kind = "timer"    // is started by some actions, and moves on at all others
	Delay    Kind = "delay"    // holds a column's value from some steps ago
	Sequence Kind = "sequence" // follows a series of actions, as a combination lock does
	Mode     Kind = "mode"     // shows only in how a measurement behaves; its updates are a [Control]
	State    Kind = "state"    // none of these
)

// meaning returns an element's kind, and a phrase that says what it is.
func (w wording) meaning(k int) (Kind, string) {
	if source, ago := w.delay(k); ago > 0 {
		return Delay, fmt.Sprintf("a delay: it holds %s from %s ago", quote(w.name(source)), plural(ago, "step"))
	}
	t, size := w.table(k), w.theory.Elements[k].Size()
	if size == 2 {
		if flips := t.where(func(next []experience.Value) bool { return next[1] == 2 && next[2] == 1 }); len(flips) > 0 {
			return Toggle, "a toggle: it flips between clear and set " + t.at(flips)
		}
		return Switch, "a switch, set or clear"
	}
	if phrase := t.timer(); phrase != "" {
		return Timer, phrase
	}
	if phrase := t.counter(); phrase != "" {
		return Counter, phrase
	}
	if phrase := t.sequence(); phrase != "" {
		return Sequence, phrase
	}
	return State, fmt.Sprintf("a state with %d values, s0 to s%d", size, size-1)
}

// copies returns the feature whose value an element takes at every step, with that feature's value
// for each of its own, or -1.
func (w wording) copies(k int) (feature int, from map[experience.Value]experience.Value) {
	update := w.theory.Elements[k].Update
	if update.IsDecider() || update.Feature == w.theory.Feature(hidden.Hidden, k) {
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
func (w wording) delay(k int) (source, ago int) {
	for ago < len(w.theory.Elements) {
		if source, _ = w.copies(k); source < 0 {
			break
		}
		kind, i := w.theory.Split(source)
		if ago++; kind != hidden.Hidden {
			return source, ago + numeric.Count(kind == hidden.Previous)
		}
		k = i
	}
	return -1, 0
}

// A table is an element's update, where that depends on nothing but itself and one input.
type table struct {
	wording
	feature, input int
	actions        []experience.Value
	next           [][]experience.Value // by place in actions, then value
}

// table returns an element's table, which has no actions if the element is not that simple.
func (w wording) table(k int) table {
	e := &w.theory.Elements[k]
	t := table{wording: w, feature: w.theory.Feature(hidden.Hidden, k), input: -1}
	others := slices.DeleteFunc(e.Update.Features(), func(f int) bool { return f == t.feature })
	if len(others) > 1 || len(others) == 1 && others[0] >= w.theory.Inputs {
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
			if next[v] = decider.Expected(v); decider.Chance {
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
	c := schema.Condition{Feature: t.input}
	for _, place := range places {
		c.Values = append(c.Values, t.actions[place])
	}
	return "at " + t.condition(c).String()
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

func (t table) word(v experience.Value) string { return t.symbol(t.feature, v) }

// follow returns the values met by going on from one until some value comes again.
func follow(next []experience.Value, from experience.Value) []experience.Value {
	row := []experience.Value{from}
	for !slices.Contains(row, next[row[len(row)-1]]) {
		row = append(row, next[row[len(row)-1]])
	}
	return row
}

// timer recognises an element that rests until it is started, and then runs through all its values
// whatever is done, unless that resets it.
func (t table) timer() string {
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
				return fmt.Sprintf("a timer: it starts from %s %s, moves on at every later step, and runs out at %s after %d of them",
					t.word(start), t.at(starting), t.word(rest), len(row)-1)
			}
		}
	}
	return ""
}

// counter recognises an element that moves on along one row of values, or back, or is reset, or stays.
func (t table) counter() string {
	moving := t.where(func(next []experience.Value) bool { return !stays(next) && !resets(next) })
	if len(moving) == 0 {
		return ""
	}
	next, first := t.next[moving[0]], experience.Value(1)
	for v := range next[1:] {
		if !slices.Contains(next, experience.Value(v+1)) { // nothing moves on to it
			first = experience.Value(v + 1)
		}
	}
	row := follow(next, first)
	last := row[len(row)-1]
	on := t.where(func(other []experience.Value) bool { return slices.Equal(other, next) })
	back := t.where(func(other []experience.Value) bool {
		return !slices.ContainsFunc(row[:len(row)-1], func(v experience.Value) bool { return other[next[v]] != v })
	})
	if len(row) < len(next)-1 || next[last] != first && next[last] != last || len(on)+len(back) < len(moving) {
		return ""
	}
	if len(back) > 0 && next[last] == last && last < first { // count up from where it is first met
		first, last, on, back = last, first, back, on
	}
	moves, stops := "moves on "+t.at(on), next[row[len(row)-1]] != row[0]
	if len(back) > 0 {
		moves += " and back " + t.at(back)
	}
	if stops {
		return fmt.Sprintf("a counter: from %s it %s, and stops at %s after %d", t.word(first), moves, t.word(last), len(row)-1)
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
		series = append(series, quote(t.symbol(t.input, t.actions[key])))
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
		t.word(row[0]), t.word(row[len(row)-1]), quote(t.name(t.input)), strings.Join(series, ", "))
}
