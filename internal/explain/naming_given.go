package explain

// The names that users give. Further learning renumbers elements and values, so a name is kept with
// the ways to the values that its element had, and is placed by following those again.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// A GivenName is a user's name for an element or, if any of its landmarks is named, for those values.
type GivenName struct {
	Name string `json:"name"`
	// Label is what the element was called otherwise.
	Label     string     `json:"label,omitempty"`
	Landmarks []Landmark `json:"values"`
}

// A Landmark tells how to find a value again: by the way to it or, if it has none, by what it was called.
type Landmark struct {
	Called string   `json:"called"`
	Way    []string `json:"way"`
	Named  bool     `json:"named,omitempty"`
}

// A placing is where a given name belongs in a theory.
type placing struct {
	element int // or -1
	// known holds the values that the landmarks lead to, and named those of the named ones.
	known, named valueSet
}

// place finds the element that tells most of a name's landmarks apart, if that is more than half.
// One that has far more values has taken in others, and the name would not suit it.
func (g GivenName) place(namings []naming) placing {
	const mostGrowth = 4
	best, bestScore := placing{element: -1}, []int{len(g.Landmarks)/2 + 1}
	for k, n := range namings {
		if n.all().size() > mostGrowth*len(g.Landmarks) {
			continue
		}
		p, alike := placing{element: k}, numeric.Count(n.label == g.Label)
		for _, l := range g.Landmarks {
			v := experience.Missing
			if l.Way != nil && n.walk.theory != nil {
				v = n.walk.follow(l.Way)
			} else if n.label == g.Label {
				v = experience.Value(max(slices.Index(n.names, l.Called), 0))
			}
			alike += numeric.Count(n.names[v] == l.Called)
			p.known = p.known.or(setOf(v))
			if l.Named {
				p.named = p.named.or(setOf(v))
			}
		}
		lost := p.named.size() == 0 && slices.ContainsFunc(g.Landmarks, func(l Landmark) bool { return l.Named })
		if score := []int{p.known.size(), alike, -len(n.ids)}; !lost && slices.Compare(score, bestScore) > 0 {
			best, bestScore = p, score
		}
	}
	return best
}

// apply puts the user's names before the others.
func (w Wording) apply(given []GivenName, namings []naming) {
	placings := make([]placing, len(given))
	for i, g := range given {
		placings[i] = g.place(namings)
	}
	for i, p := range placings {
		if p.element >= 0 && p.named.size() == 0 {
			n := &namings[p.element]
			n.given = phrase.Printable(given[i].Name)
			if len(n.ids) == 3 { // its values' names were whole clauses
				n.names, n.predicates = slices.Clone(n.ids), nil
			}
		}
	}
	for i, p := range placings {
		if p.element < 0 || p.named.size() == 0 {
			continue
		}
		n, name, set := &namings[p.element], phrase.Printable(given[i].Name), p.named
		if set.size() == 1 {
			n.names[set.values()[0]] = name
		} else {
			set = w.widened(p, n)
		}
		t := predicate{set: set, yes: n.subject() + name, no: n.subject() + "not " + name, given: true}
		if other := slices.IndexFunc(n.predicates, func(o predicate) bool { return o.given && o.set == n.all().without(set) }); other >= 0 {
			t.no = n.predicates[other].yes
		} else if len(n.ids) == 3 && set.size() == 1 {
			n.names[3-set.values()[0]] = "not " + name
		}
		n.predicates = slices.Insert(n.predicates, 0, t)
	}
}

// widened returns a named set with those of the values found since that belong to it: as a predicate has it, or else as the rules do.
func (w Wording) widened(p placing, n *naming) valueSet {
	agrees := func(s valueSet) bool { return s.and(p.known) == p.named }
	for _, t := range n.predicates {
		if agrees(t.set) {
			return t.set
		}
	}
	if sets := lists.Keep(w.setsRead(p.element), agrees); len(sets) > 0 {
		return slices.MinFunc(sets, func(a, b valueSet) int { return a.size() - b.size() })
	}
	return p.named
}

// Unplaced returns the given names that fit nothing in the theory.
func (w Wording) Unplaced(given []GivenName) (names []string) {
	if len(given) == 0 {
		return nil
	}
	namings := w.nameElements()
	for _, g := range given {
		if g.place(namings).element < 0 {
			names = append(names, g.Name)
		}
	}
	return names
}

// Give returns the given names with one more, for an element or for some of its values, each known by its id.
// It replaces any that the same thing had. An empty name only takes that away.
func (w Wording) Give(given []GivenName, name, element string, values []string) ([]GivenName, error) {
	var ids []string
	for k := range w.Theory.Elements {
		ids = append(ids, w.Name(w.Theory.Feature(hidden.Hidden, k)))
	}
	k := lists.IndexFold(ids, element)
	if k < 0 {
		return nil, fmt.Errorf("the model has no hidden element %s that can be named; it has %s", phrase.Quote(element), phrase.AnyOf(ids))
	}
	namings := w.nameElements()
	n, named := &namings[k], noValues
	for _, value := range values {
		v := slices.Index(n.ids[1:], value)
		if v < 0 {
			return nil, fmt.Errorf("%s has no value %s; choose from %s", ids[k], phrase.Quote(value), strings.Join(phrase.Ranges(n.ids[1:], true), ", "))
		}
		named = named.or(setOf(experience.Value(v + 1)))
	}
	if named == n.all() {
		return nil, fmt.Errorf("those are all the values of %s; name the element, or some of them", ids[k])
	}
	if len(values) == 0 && lists.IndexFold(slices.Concat(w.Layout.Columns(), ids), name) >= 0 {
		return nil, fmt.Errorf("%s is the name of a column or the id of an element; choose another", phrase.Quote(name))
	}
	var kept []GivenName
	for _, g := range given {
		p := g.place(namings)
		switch same := p.element == k && p.named == named; {
		case same, p.element < 0 && g.Name == name:
		case g.Name == name:
			return nil, fmt.Errorf("%s already names something of %s; choose another, or take that one away", phrase.Quote(name), ids[p.element])
		default:
			kept = append(kept, g)
		}
	}
	if name == "" {
		return kept, nil
	}
	g := GivenName{Name: name, Label: n.label}
	for _, v := range n.all().values() {
		g.Landmarks = append(g.Landmarks, Landmark{n.names[v], n.ways[v], named.and(setOf(v)).size() > 0})
	}
	return append(kept, g), nil
}
