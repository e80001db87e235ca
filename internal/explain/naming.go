package explain

// Names for hidden elements, their values and sets of those, from the log's own words.
// No name goes by an element's number, so learning the same system again gives the same names.

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// A naming is what one element and its values are called.
type naming struct {
	// label is the subject of a condition, as in "press count is 4". Without one, a value's name stands alone.
	label string
	// given is the user's name for the element.
	given string
	// ids, names and ways are by value, from 1.
	ids, names []string
	ways       [][]string
	// predicates name sets of values, the user's first.
	predicates []predicate
	walk       walker
	// start is the first value if there are other elements. Its name could then be taken for the whole system's start.
	start valueSet
	kind  rule.Kind
}

// A predicate names a set of values, and the rest.
type predicate struct {
	set     valueSet
	yes, no string
	given   bool
}

// Named returns the wording with names for hidden elements in place of their ids: the user's, and otherwise its own.
// They are worked out when first needed.
func (w Wording) Named(given []GivenName) Wording {
	plain := w
	w.namings = sync.OnceValue(func() []naming {
		namings := plain.nameElements()
		plain.apply(given, namings)
		return namings
	})
	return w
}

func (w Wording) nameElements() []naming {
	namings, moves := make([]naming, len(w.Theory.Elements)), make([][]move, len(w.Theory.Elements))
	states := 0
	for k := range namings {
		moves[k] = w.moves(k)
		namings[k].kind, _ = w.meaning(k)
		states += numeric.Count(namings[k].kind == rule.State || namings[k].kind == rule.Sequence)
	}
	for k := range namings {
		n, e := &namings[k], &w.Theory.Elements[k]
		n.ids = []string{""}
		for _, v := range allValues(e.Size()).values() {
			n.ids = append(n.ids, w.Symbol(w.Theory.Feature(hidden.Hidden, k), v))
		}
		n.names, n.ways = slices.Clone(n.ids), make([][]string, len(n.ids))
		if source, ago := w.delay(k); ago > 0 {
			n.label = phrase.Quote(w.Name(source)) + " " + phrase.Plural(ago, "step") + " ago"
			continue
		}
		if n.kind == rule.Table { // its values keep their ids
			n.label, n.walk = w.Name(w.Theory.Feature(hidden.Hidden, k)), w.walker(k, moves)
			n.ways, _ = n.walk.ways()
			continue
		}
		if len(moves[k]) == 0 || w.drawn(k) || unsettled(e, moves[k]) {
			w.nameByEffect(k, n)
			continue
		}
		var order []experience.Value
		n.walk = w.walker(k, moves)
		n.ways, order = n.walk.ways()
		switch {
		case e.Size() == 2:
			n.nameSwitch(moves[k], e)
		case n.kind == rule.Counter || n.kind == rule.Timer:
			n.nameCount(w.table(k), startOf(e))
		default:
			w.nameStates(k, n, moves[k], order)
			if len(namings) > 1 {
				n.start = setOf(order[0])
			}
			if states > 1 && len(order) > 1 {
				n.label = n.ways[order[1]][len(n.ways[order[1]])-1] + " state"
			}
		}
	}
	w.tellApart(namings)
	return namings
}

// drawn reports whether chance has a say in an element's updates.
func (w Wording) drawn(k int) bool {
	for _, decider := range w.Theory.Elements[k].Update.Deciders(nil) {
		if decider.Chance {
			return true
		}
	}
	return false
}

// unsettled reports whether a switch starts by chance, and no events tell its value: all lead one way, or toggle it.
func unsettled(e *hidden.Element, moves []move) bool {
	to := func(v experience.Value) []string { return wordsOf(moves, func(m move) bool { return m.to == v }) }
	return e.Size() == 2 && e.Start.Chance && (to(1) == nil || to(2) == nil || slices.Equal(to(1), to(2)))
}

// tellApart adds its element's id to a label or a predicate that an earlier element has too.
func (w Wording) tellApart(namings []naming) {
	taken := map[string]bool{}
	for k := range namings {
		n, mark := &namings[k], " ("+w.Name(w.Theory.Feature(hidden.Hidden, k))+")"
		if n.label != "" && taken[n.label] {
			n.label += mark
		}
		taken[n.label] = true
		for i, t := range n.predicates {
			if taken[t.yes] {
				n.predicates[i].yes += mark
				n.predicates[i].no += mark
			}
			taken[t.yes] = true
		}
		if len(n.ids) == 3 && len(n.predicates) > 0 {
			on := n.predicates[0].set.values()[0]
			n.names[on], n.names[3-on] = n.predicates[0].yes, n.predicates[0].no
		}
	}
}

// nameSwitch names two values by the events that lead from the one to the other.
func (n *naming) nameSwitch(moves []move, e *hidden.Element) {
	const few, short = 2, 48
	start := startOf(e)
	on := 3 - start
	setting := wordsOf(moves, func(m move) bool { return m.to == on })
	clearing := wordsOf(moves, func(m move) bool { return m.to != on })
	swapped := len(setting) == 0 || len(setting) > few && len(clearing) > 0 && len(clearing) <= few
	if swapped {
		on = start
		setting, clearing = clearing, setting
	}
	set, cleared := either(setting), either(clearing)
	exact := !slices.ContainsFunc(moves, func(m move) bool { return m.guarded }) && len(setting) <= few && !swapped
	both := lists.Keep(setting, func(word string) bool { return slices.Contains(clearing, word) })
	t := inEffect(set, setOf(on))
	switch {
	case !exact:
	case slices.Equal(setting, clearing):
		t.yes, t.no = set+" came an odd number of times", set+" came an even number of times"
	case len(clearing) == 0:
		t.yes, t.no = set+" has come", "no "+set+" has come"
	case len(both) == 0 && len(setting)+len(clearing) == 2 && len(set+cleared) <= short:
		t.yes, t.no = set+" came after "+cleared, cleared+" came after "+set
		if e.Start.Support > 1 && !e.Start.Chance {
			t.no += " or neither came"
		}
	case len(both) == 0 && len(clearing) <= few && len(set+cleared) <= short:
		t.yes, t.no = set+" came after "+cleared, "no "+set+" came after "+cleared
	}
	n.predicates = []predicate{t}
}

func inEffect(word string, set valueSet) predicate {
	return predicate{set: set, yes: word + " is in effect", no: word + " is not in effect"}
}

// either words some events as one.
func either(words []string) string {
	const short = 32
	switch all := strings.Join(words, " or "); {
	case len(words) <= 1:
		return all
	case len(all) <= short:
		return "(" + all + ")"
	}
	return words[0] + " etc."
}

// nameCount numbers the values of a counter, or those at which a timer runs.
func (n *naming) nameCount(t table, start experience.Value) {
	var row []experience.Value
	var by []int
	if n.kind == rule.Timer {
		row, by = t.timerRow()
	} else {
		row, by, _ = t.counterRow()
	}
	if at := slices.Index(row, start); n.kind == rule.Counter && t.next[by[0]][row[len(row)-1]] == row[0] {
		row = slices.Concat(row[at:], row[:at]) // it comes round, so it counts from the start
	}
	word := "step"
	if len(by) < len(t.actions) {
		var words []string
		for _, place := range by {
			words = append(words, t.eventWord(t.condition(place)))
		}
		slices.Sort(words)
		word = either(words)
	}
	n.label = word + " count"
	for i, v := range row {
		n.names[v] = fmt.Sprint(i)
	}
	if n.kind == rule.Timer {
		rest := row[len(row)-1]
		n.label, n.names[rest] = word+" timer", "off"
		n.predicates = []predicate{{set: setOf(row[:len(row)-1]...), yes: n.label + " is running", no: n.label + " is off"}}
	}
}

// stuckAt begins the name of a state that is never left, and has one result.
const stuckAt = "stuck at "

// nameStates names each value by the way to it, and for each event the values that cannot be reached without it.
func (w Wording) nameStates(k int, n *naming, moves []move, order []experience.Value) {
	const mostEvents = 64
	e, deadEnds := &w.Theory.Elements[k], n.all()
	for _, m := range moves {
		deadEnds = deadEnds.without(m.from)
	}
	stuck := noValues
	for _, v := range deadEnds.values() {
		if result := w.soleResult(k, v); result != "" && !slices.Contains(n.names, stuckAt+result) {
			n.names[v] = stuckAt + result
			stuck = stuck.or(setOf(v))
		}
	}
	for _, v := range order {
		if stuck.and(setOf(v)) != noValues {
			continue
		}
		name := after(tellingEnd(n.ways[v], moves, n.all(), stuck.or(setOf(v))))
		if slices.Contains(n.names, name) {
			name = after(n.ways[v])
		}
		n.names[v] = name
	}
	words, unreached := wordsOf(moves, func(move) bool { return true }), needing("", moves, e)
	for _, word := range words[:min(len(words), mostEvents)] {
		if set := needing(word, moves, e).without(unreached); set.size() > 1 {
			n.predicates = append(n.predicates, inEffect(word, set))
		}
	}
	slices.SortStableFunc(n.predicates, func(a, b predicate) int { return b.set.size() - a.set.size() })
}
