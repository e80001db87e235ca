package explain

// An element as a graph whose edges are events in the log's own words, and the shortest way to each value:
// its access sequence, found by breadth-first search.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// An event is something that the log shows at a step, usually an action.
type event struct {
	word string
	// shows gives a value to each feature that the event is about: the first of a condition's.
	shows schema.Context
}

// A move is an event that takes an element from some values to another.
type move struct {
	event
	from valueSet
	to   experience.Value
	// guarded says that it takes place only if other elements allow.
	guarded bool
}

// moves returns those of the k-th element that are not left to chance, in the order of their words.
func (w Wording) moves(k int) (moves []move) {
	e, own := &w.Theory.Elements[k], w.Theory.Feature(hidden.Hidden, k)
	for context, decider := range e.Update.Deciders(nil) {
		if decider.Chance || decider.Relative() || decider.Support == 0 {
			continue
		}
		m := move{from: allValues(e.Size()), to: decider.Expected(experience.Missing)}
		var seen schema.Context
		for _, c := range context {
			switch {
			case c.Feature == own:
				m.from = setOf(c.Values...)
			case w.sourceOf(c.Feature) == rule.Hidden:
				m.guarded = true
			default:
				seen = append(seen, c)
			}
		}
		m.from = m.from.without(setOf(m.to))
		if m.from.size() == 0 {
			continue
		}
		for _, m.event = range w.events(seen) {
			moves = append(moves, m)
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.word, b.word) })
	return moves
}

// events returns one for each value of the first feature in some conditions.
func (w Wording) events(seen schema.Context) (events []event) {
	if len(seen) == 0 {
		return []event{{word: "a step"}}
	}
	slices.SortFunc(seen, func(a, b schema.Condition) int { return a.Feature - b.Feature })
	rest := ""
	for _, c := range seen[1:] {
		rest += " where " + w.Condition(c).String()
	}
	for _, v := range seen[0].Values {
		if v == experience.Missing && len(seen[0].Values) > 1 {
			continue
		}
		first := schema.Condition{Feature: seen[0].Feature, Values: []experience.Value{v}}
		word := w.eventWord(first) + rest
		if rest != "" {
			word = "(" + word + ")"
		}
		events = append(events, event{word, append(schema.Context{first}, seen[1:]...)})
	}
	return events
}

// eventWord is the bare symbol where there is no doubt of its column.
func (w Wording) eventWord(c schema.Condition) string {
	worded := w.Condition(c)
	soleInput := worded.Source == rule.Input && len(w.Layout.Inputs) == 1
	soleColumn := worded.Source == rule.Result && len(w.Vocabularies) == 1
	switch {
	case worded.Reads != "" || worded.Source == rule.Previous || len(worded.Values) != 1:
		return "(" + worded.String() + ")"
	case soleInput || soleColumn:
		return phrase.Quote(worded.Values[0])
	}
	return phrase.Quote(worded.Column) + "=" + phrase.Quote(worded.Values[0])
}

// A walker steps an element by events, together with the elements that its moves depend on.
type walker struct {
	theory   *hidden.Theory
	elements []int // its own first
	events   []event
}

func (w Wording) walker(k int, moves [][]move) walker {
	walk, met := walker{theory: w.Theory, elements: []int{k}}, map[string]bool{}
	for i := 0; i < len(walk.elements); i++ {
		for _, f := range w.Theory.Elements[walk.elements[i]].Update.Features() {
			if kind, other := w.Theory.Split(f); kind == hidden.Hidden {
				walk.elements = lists.Including(walk.elements, other)
			}
		}
		for _, m := range moves[walk.elements[i]] {
			if !met[m.word] {
				walk.events = append(walk.events, m.event)
			}
			met[m.word] = true
		}
	}
	return walk
}

func (walk walker) start() (state []experience.Value) {
	for _, k := range walk.elements {
		state = append(state, startOf(&walk.theory.Elements[k]))
	}
	return state
}

// startOf returns the value that most episodes start with.
func startOf(e *hidden.Element) experience.Value {
	if len(e.Start.Counts) == 0 {
		return 1
	}
	return max(e.Start.Counts[0].Value, 1)
}

func (walk walker) step(state []experience.Value, e event) []experience.Value {
	situation := make([]experience.Value, walk.theory.Feature(hidden.Hidden, len(walk.theory.Elements)))
	for _, c := range e.shows {
		situation[c.Feature] = c.Values[0]
	}
	for i, k := range walk.elements {
		situation[walk.theory.Feature(hidden.Hidden, k)] = state[i]
	}
	next := slices.Clone(state)
	for i, k := range walk.elements {
		if decider := walk.theory.Elements[k].Update.Decide(situation); !decider.Chance {
			next[i] = cmp.Or(decider.Expected(state[i]), state[i])
		}
	}
	return next
}

// follow returns the element's value after some events, of which it passes over those that move nothing.
func (walk walker) follow(way []string) experience.Value {
	state := walk.start()
	for _, word := range way {
		if at := slices.IndexFunc(walk.events, func(e event) bool { return e.word == word }); at >= 0 {
			state = walk.step(state, walk.events[at])
		}
	}
	return state[0]
}

// ways returns a shortest way to each value, and the values in the order found. A way is nil if none was.
func (walk walker) ways() (ways [][]string, order []experience.Value) {
	const mostSteps = 1 << 16 // of single elements
	type visit struct {
		state []experience.Value
		way   []string
	}
	size, start := walk.theory.Elements[walk.elements[0]].Size(), walk.start()
	ways, order = make([][]string, size+1), []experience.Value{start[0]}
	ways[start[0]] = []string{}
	queue, met := []visit{{state: start}}, map[string]bool{fmt.Sprint(start): true}
	for at := 0; at < len(queue) && len(order) < size && at*len(walk.events)*len(start) < mostSteps; at++ {
		for _, e := range walk.events {
			next := walk.step(queue[at].state, e)
			if slices.Equal(next, queue[at].state) || met[fmt.Sprint(next)] {
				continue
			}
			met[fmt.Sprint(next)] = true
			way := append(slices.Clip(queue[at].way), e.word)
			queue = append(queue, visit{next, way})
			if ways[next[0]] == nil {
				ways[next[0]] = way
				order = append(order, next[0])
			}
		}
	}
	return ways, order
}

// needing returns the values that cannot be reached from the start without an event: those that it dominates.
func needing(word string, moves []move, e *hidden.Element) valueSet {
	reached := setOf(startOf(e))
	for before := noValues; reached != before; {
		before = reached
		for _, m := range moves {
			if m.from.and(reached) != noValues && m.word != word {
				reached = reached.or(setOf(m.to))
			}
		}
	}
	return allValues(e.Size()).without(reached)
}

// wordsOf returns the distinct events of the moves that pass a test.
func wordsOf(moves []move, test func(move) bool) (words []string) {
	for _, m := range moves {
		if test(m) {
			words = append(words, m.word)
		}
	}
	return slices.Compact(words)
}

// tellingEnd returns the fewest last events of a way that can lead nowhere but to some values, wherever the first of them
// has an effect. A short way is left whole.
func tellingEnd(way []string, moves []move, all, to valueSet) []string {
	const short = 24
	if len(strings.Join(way, " then ")) <= short {
		return way
	}
	for from := len(way) - 1; from > 0; from-- {
		at, _ := lead(moves, all, way[from])
		for _, word := range way[from+1:] {
			moved, stayed := lead(moves, at, word)
			at = moved.or(stayed)
		}
		if at != noValues && at.and(to) == at {
			return way[from:]
		}
	}
	return way
}

// lead returns where an event may move an element from some values, and those at which it may stay.
func lead(moves []move, from valueSet, word string) (moved, stayed valueSet) {
	stayed = from
	first, _ := slices.BinarySearchFunc(moves, word, func(m move, word string) int { return cmp.Compare(m.word, word) })
	for i := first; i < len(moves) && moves[i].word == word; i++ {
		if moves[i].from.and(from) != noValues {
			moved = moved.or(setOf(moves[i].to))
		}
		if !moves[i].guarded {
			stayed = stayed.without(moves[i].from)
		}
	}
	return moved, stayed
}

// after names a state by a way to it.
func after(way []string) string {
	if len(way) == 0 {
		return "at the start"
	}
	return "after " + strings.Join(way, " then ")
}
