package explain

// The fewest names that say which of its values an element has.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// A formula is a set of values as the predicates that hold of all of them, less some exceptions.
type formula struct {
	literals []literal
	except   valueSet
}

// A literal is a predicate or its denial.
type literal struct {
	set       valueSet
	text      string
	predicate int
}

func (f formula) cost() int { return len(f.literals) + f.except.size() }

func (n *naming) all() valueSet { return allValues(len(n.ids) - 1) }

// formula returns the shortest for a set, with two predicates at most.
func (n *naming) formula(set valueSet) formula {
	var holding []literal
	for i, t := range n.predicates {
		for _, l := range []literal{{t.set, t.yes, i}, {n.all().without(t.set), t.no, i}} {
			if set.and(l.set) == set {
				holding = append(holding, l)
			}
		}
	}
	best := formula{except: n.all().without(set)}
	consider := func(within valueSet, literals ...literal) {
		f := formula{literals, within.without(set)}
		if cmp.Or(f.cost()-best.cost(), f.except.size()-best.except.size()) < 0 {
			best = f
		}
	}
	for i, a := range holding {
		consider(a.set, a)
		for _, b := range holding[:i] {
			consider(a.set.and(b.set), b, a)
		}
	}
	return best
}

// describe words the condition that the element has one of some values, and returns the predicates that it took.
func (n *naming) describe(set valueSet) (string, []literal) {
	f := n.formula(set)
	plainer := f.except.size() > 0 && set.and(n.start) == noValues
	if f.cost() == 0 || f.cost() > set.size() || f.cost() == set.size() && plainer {
		return n.list(set, true), nil
	}
	var parts []string
	for _, l := range f.literals {
		parts = append(parts, l.text)
	}
	if f.except.size() > 0 {
		parts = append(parts, n.list(f.except, false))
	}
	return strings.Join(parts, " and "), f.literals
}

// list words that the element has one of some values, or none. A long list is named by its nearest value, with the ids of all.
func (n *naming) list(set valueSet, holds bool) string {
	const most, long = 4, 72
	values := places(set.values())
	nearestFirst := slices.SortedStableFunc(slices.Values(values), func(a, b int) int { return len(n.ways[a]) - len(n.ways[b]) })
	names, or := lists.Pick(n.names, nearestFirst), " or "
	switch {
	case n.kind == rule.Table && len(values) > most:
		names = []string{fmt.Sprintf("one of %d states (%s and so on)", len(values), strings.Join(names[:most-1], ", "))}
	case n.kind == rule.Counter || n.kind == rule.Timer || n.kind == rule.Delay:
		slices.SortFunc(names, compareSymbols)
		names = phrase.Ranges(names, false)
	case len(values) > most || len(values) > 1 && len(strings.Join(names, or)) > long:
		names = []string{names[0], "the like (" + strings.Join(phrase.Ranges(lists.Pick(n.ids, values), true), ", ") + ")"}
	}
	text := ""
	if !holds && len(names) > 1 {
		text, or = "neither ", " nor "
	} else if !holds {
		text = "not "
	}
	return n.subject() + text + strings.Join(names, or)
}

func (n *naming) subject() string {
	if label := cmp.Or(n.given, n.label); label != "" {
		return label + " is "
	}
	return ""
}

func places(values []experience.Value) (places []int) {
	for _, v := range values {
		places = append(places, int(v))
	}
	return places
}

// says words a condition on the k-th element by names, if the wording has any.
func (w Wording) says(k int, values []experience.Value) string {
	if w.namings == nil {
		return ""
	}
	text, _ := w.namings()[k].describe(setOf(values...))
	return text
}

// setsRead returns the sets of the k-th element's values that any rule asks for.
func (w Wording) setsRead(k int) (sets []valueSet) {
	met := map[valueSet]bool{}
	for _, tree := range w.Theory.Trees() {
		for _, s := range tree.Excited(nil) {
			if s.IsDecider() || s.Feature != w.Theory.Feature(hidden.Hidden, k) {
				continue
			}
			for _, b := range s.Branches {
				if set := setOf(b.Values...); !met[set] {
					met[set] = true
					sets = append(sets, set)
				}
			}
		}
	}
	return sets
}

// addNames gives the description of the k-th element its label, its values' names, and the named sets that rules use.
func (w Wording) addNames(k int, e *rule.Element) {
	if w.namings == nil {
		return
	}
	n := &w.namings()[k]
	if label := cmp.Or(n.given, n.label); label != e.Name {
		e.Label = label
	}
	for v := 1; v < len(n.ids); v++ {
		e.Names = append(e.Names, rule.ValueName{Name: n.names[v], Way: n.ways[v]})
	}
	if len(n.predicates) == 0 {
		return
	}
	used := map[int]bool{}
	for _, set := range w.setsRead(k) {
		_, literals := n.describe(set)
		for _, l := range literals {
			used[l.predicate] = true
		}
	}
	for i, t := range n.predicates {
		if (used[i] || t.given) && t.set.size() > 1 {
			e.Groups = append(e.Groups, rule.Group{Name: t.yes, Values: lists.Pick(n.ids, places(t.set.values()))})
		}
	}
}
