package payload

// The words for data. They are the symbols of its columns too, so two models of one system share them.

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/phrase"
)

// Words spell some rules, given the names of the log's columns.
type Words struct {
	*Rules
	Names []string
}

func (w Words) name(column int) string { return phrase.Quote(w.Names[column]) }

// Vocabulary returns the symbols of a column of data. All but its literals are in angle brackets.
func (w Words) Vocabulary(c *Column) *experience.Vocabulary {
	vocabulary, literals := &experience.Vocabulary{}, c.Literals()
	add := func(words string) {
		symbol := "<" + words + ">"
		for slices.Contains(literals, symbol) || vocabulary.Value(symbol) != experience.Unseen {
			symbol += "'"
		}
		vocabulary.Add(symbol)
	}
	add("other")
	for i, d := range c.Sources {
		if d.Terms == nil {
			vocabulary.Add(d.Literal)
		} else {
			add(w.Datum(&c.Sources[i]))
		}
	}
	return vocabulary
}

// Datum words one that is no literal, as in "seq + len" or "held value[key]".
func (w Words) Datum(d *feature.Datum) string {
	var text string
	for _, t := range d.Terms {
		if t.Minus {
			text += " - " + w.Term(t)
		} else {
			text += " + " + w.Term(t)
		}
	}
	if d.Offset != 0 {
		offset := fmt.Sprintf("%+d", d.Offset)
		text += " " + offset[:1] + " " + offset[1:]
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, " +"))
	if d.Width > 0 {
		return fmt.Sprintf("(%s) mod 2^%d", text, d.Width)
	}
	return text
}

// Term names one. Registers that would share a name are told apart by primes.
func (w Words) Term(t feature.Term) string {
	name := w.plainName(t)
	var namesakes []*feature.Register
	for _, other := range w.Held() {
		same := func(r *feature.Register) bool { return reflect.DeepEqual(r, other.Register) }
		if w.plainName(*other) != name || slices.ContainsFunc(namesakes, same) {
			continue
		}
		if same(t.Register) {
			break
		}
		namesakes = append(namesakes, other.Register)
	}
	return name + strings.Repeat("'", len(namesakes))
}

func (w Words) plainName(t feature.Term) string {
	switch r := t.Register; {
	case r == nil:
		return w.name(t.Column)
	case Previous(r):
		return "previous " + w.name(t.Column)
	case isSet(t):
		return "held " + w.name(r.Under)
	case r.Keyed:
		return "held " + w.name(t.Column) + "[" + w.name(r.Under) + "]"
	}
	return "held " + w.name(t.Column)
}

// Previous reports whether a register merely reads the row before.
func Previous(r *feature.Register) bool {
	return !r.Keyed && len(r.Clears) == 0 && len(r.Sets) == 1 && len(r.Sets[0]) == 0
}

// isSet reports whether a term holds nothing but its keys.
func isSet(t feature.Term) bool { return t.Register.Keyed && t.Register.Key == t.Column }

// Guard words an outcome of one.
func (w Words) Guard(g *feature.Guard, passed bool) string {
	datum, t := w.Datum(&g.Datum), g.Datum.Terms[0]
	var outcomes [2]string // failed, passed
	switch held := strings.TrimPrefix(datum, "held "); {
	case g.Op == feature.Is:
		outcomes = [2]string{w.name(g.Column) + " != " + datum, w.name(g.Column) + " = " + datum}
	case g.Op == feature.Above:
		outcomes = [2]string{w.name(g.Column) + " <= " + datum, w.name(g.Column) + " > " + datum}
	case t.Register != nil && isSet(t):
		outcomes = [2]string{"this " + held + " is not held", "this " + held + " is held"}
	case held == datum:
		outcomes = [2]string{"there is no " + held, "there is a " + held}
	default:
		outcomes = [2]string{"no " + held + " is held", "a " + held + " is held"}
	}
	if passed {
		return outcomes[1]
	}
	return outcomes[0]
}

// Meaning says what a term that has a register holds.
func (w Words) Meaning(t feature.Term) string {
	r := t.Register
	text := "the " + w.name(t.Column) + " of the last " + w.events(r.Sets)
	switch {
	case isSet(t):
		text = "any that was the " + w.name(r.Key) + " of an earlier " + w.events(r.Sets)
	case r.Keyed && r.Key == r.Under:
		text += ", for each " + w.name(r.Key)
	case r.Keyed:
		text += " whose " + w.name(r.Key) + " was this " + w.name(r.Under)
	}
	if len(r.Clears) > 0 {
		text += ", until " + w.events(r.Clears)
	}
	if len(r.Wipes) > 0 {
		text += "; all are cleared by " + w.events(r.Wipes)
	}
	return text
}

// events words some, as in "set or put with result = ok". The first column's value stands for itself.
func (w Words) events(events []feature.Event) string {
	var each []string
	for _, event := range events {
		text, joint := "row", " with "
		for _, cell := range event {
			switch value := phrase.Quote(cell.Is); {
			case cell.Not:
				text += joint + w.name(cell.Column) + " != " + value
			case cell.Column == 0 && text == "row":
				text = value
				continue
			default:
				text += joint + w.name(cell.Column) + " = " + value
			}
			joint = " and "
		}
		each = append(each, text)
	}
	return strings.Join(each, " or ")
}
