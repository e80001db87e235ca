package piaget

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Comparison is what differs between two models.
type Comparison struct {
	// Differences holds those of switches, of measurements, and then of rules, the best attested first.
	Differences []Difference `json:"differences"`
	// Before and After hold the hidden elements behind those differences, but for any that read the same.
	Before []Element `json:"hidden_before,omitempty"`
	After  []Element `json:"hidden_after,omitempty"`
	// Sequence is the shortest of the differences' sequences, if they have any.
	Sequence *Witness `json:"sequence,omitempty"`
	// Notes tell what could not be compared, and why.
	Notes []string `json:"notes,omitempty"`
	// RulesOnly says that a model lacked its steps, so that no rule was tried on the other's log.
	RulesOnly bool `json:"rules_only,omitempty"`
}

// A Difference is two rules about one column that apply to the same steps and disagree, or a change in
// how a measurement reads.
type Difference struct {
	Column string `json:"column"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Bits is how much better two systems explain the models' steps than one does, where that was weighed.
	Bits float64 `json:"bits"`
	// Sequence shows it from the start of an episode, if it is one between rules over symbols.
	Sequence *Witness `json:"sequence,omitempty"`
}

// A Witness is a sequence of steps at the last of which two models expect different things of a column.
type Witness struct {
	// Steps gives each step's inputs, and any chance results that the steps after it rely on.
	Steps  [][]Condition `json:"steps"`
	Before Expectation   `json:"before"`
	After  Expectation   `json:"after"`
	// Shortest is false if the models were too large to search, and the steps come from a log.
	Shortest bool `json:"shortest"`
}

// Diff tells how a later model differs from this one. Columns are matched by name.
//
// Two logs of one system give models that differ in many small ways. So both models follow the steps
// that either remembers, and two rules differ only if, where both apply, the two logs do.
// If either lacks its steps, what the rules state is compared instead.
func (m *Model) Diff(later *Model) (Comparison, error) {
	h := newHearing(m, later)
	if len(h.outputs) == 0 {
		return Comparison{}, errors.New("the models have no output in common; learn them from logs with the same columns")
	}
	h.notes = h.unshared()
	if m.HasSteps() && later.HasSteps() {
		return h.compareOnSteps(), nil
	}
	return h.compareAsStated(), nil
}

func (h *hearing) compareOnSteps() Comparison {
	h.replay()
	switches := h.switchDifferences(h.refutedSwitch)
	sensors := h.sensorDifferences(switches)
	disputes := slices.DeleteFunc(h.disputes(), func(d dispute) bool { return h.restates(d.rules[:]...) })
	return h.comparison(slices.Concat(switches, sensors), disputes, h.witnesses(disputes), h.endingDifferences())
}

func (h *hearing) compareAsStated() Comparison {
	switches := h.switchDifferences(h.statedOtherwise)
	sensors := h.sensorDifferences(switches)
	disputes, witnesses := h.statedDisputes()
	relations := h.statedRelations()
	h.noteEndings()
	c := h.comparison(slices.Concat(switches, sensors, relations), disputes, witnesses, nil)
	c.RulesOnly = true
	return c
}

// comparison words the disputes, and puts them between the differences of laws and those of endings.
func (h *hearing) comparison(laws []Difference, disputes []dispute, witnesses map[situation]*Witness, endings []Difference) Comparison {
	c := Comparison{Notes: h.notes}
	for _, d := range disputes {
		w := witnesses[d.situation]
		before, after := d.texts()
		c.Differences = append(c.Differences, Difference{h.outputs[d.output].name, before, after, d.bits, w})
		if w != nil && (c.Sequence == nil || len(w.Steps) < len(c.Sequence.Steps)) {
			c.Sequence = w
		}
	}
	c.Differences = distinct(slices.Concat(laws, c.Differences, endings))
	c.Before, c.After = h.changedElements(disputes)
	return c
}

// texts words a dispute's rules. Where they read the same, it adds what sets the logs apart.
func (d *dispute) texts() (before, after string) {
	before, after = d.rules[0].String(), d.rules[1].String()
	if before != after {
		return before, after
	}
	held := [2]string{percent(d.share(0, 0)), percent(d.share(1, 1))}
	if held[0] == held[1] || d.rules[0].Expect[0].Relation != nil {
		return before, after + ", but with other results"
	}
	return before + ", right in " + held[0] + " of rows", after + ", right in " + held[1] + " of rows"
}

// distinct drops the differences that read like an earlier one, as those of a rule and its fallback may.
func distinct(differences []Difference) []Difference {
	kept, told := []Difference{}, map[[3]string]bool{}
	for _, d := range differences {
		if text := [...]string{d.Column, d.Before, d.After}; !told[text] {
			told[text] = true
			kept = append(kept, d)
		}
	}
	return kept
}

// unshared words the columns and the values of inputs and controlled statuses that only one model has.
func (h *hearing) unshared() (notes []string) {
	for side, which := range [...]string{"first", "second"} {
		own, other := h.parties[side], h.parties[1-side]
		for c, name := range own.model.layout.Columns() {
			there := slices.Index(other.places, own.places[c])
			switch output := c - len(own.model.layout.Inputs); {
			case output >= 0 && own.model.wording().unused(output):
			case there < 0:
				notes = append(notes, fmt.Sprintf("only the %s model has the column %s", which, quote(name)))
			case measured(other.model.laws, there):
			case measured(own.model.laws, c):
				notes = append(notes, fmt.Sprintf("only the %s model reads %s as a measurement", which, quote(name)))
			case output < 0 || own.model.wording().lawful(output):
				known := other.model.vocabularies[there].Symbols()
				only := slices.DeleteFunc(own.model.vocabularies[c].Symbols(), func(s string) bool { return slices.Contains(known, other.respelt(there, s)) })
				if len(only) > 0 {
					notes = append(notes, fmt.Sprintf("only the %s model has met %s = %s", which, quote(name), printable(anyOf(only))))
				}
			}
		}
	}
	return notes
}

// incidental matches what two descriptions of the same element may differ in.
var incidental = regexp.MustCompile(`hidden\d+|\[[^\]]*\]| `)

// changedElements returns the hidden elements that disputed rules go by, without those that both models describe alike.
func (h *hearing) changedElements(disputes []dispute) (before, after []Element) {
	var elements [2][]Element
	var descriptions [2][]string
	for side, p := range h.parties {
		for k := range p.model.theory.Elements {
			e := p.model.wording().element(k)
			lines := strings.Split(incidental.ReplaceAllString(e.brief(), ""), "\n")
			descriptions[side] = append(descriptions[side], strings.Join(slices.Sorted(slices.Values(lines)), "\n"))
			elements[side] = append(elements[side], e)
		}
	}
	var changed [2][]Element
	for side := range elements {
		for k, e := range elements[side] {
			read := slices.ContainsFunc(disputes, func(d dispute) bool {
				return slices.ContainsFunc(d.rules[side].Context, func(c Condition) bool { return c.Source == Hidden && c.Column == e.Name })
			})
			if read && !slices.Contains(descriptions[1-side], descriptions[side][k]) {
				changed[side] = append(changed[side], e)
			}
		}
	}
	return changed[0], changed[1]
}

// brief describes an element in full if that is short, and otherwise by what it is.
func (e Element) brief() string {
	const mostUpdates = 12
	text := e.String()
	if len(e.Updates) > mostUpdates {
		return text[:strings.IndexByte(text, '\n')+1]
	}
	return text
}

// String returns the comparison as text for people to read, without its notes.
func (c Comparison) String() string {
	const mostDifferences = 12
	if len(c.Differences) == 0 && c.RulesOnly {
		return "No difference found in what the rules state. Without both models' steps, the systems may still differ.\n"
	} else if len(c.Differences) == 0 {
		return "No difference found.\n"
	}
	var sections []string
	for _, d := range c.Differences[:min(len(c.Differences), mostDifferences)] {
		rows := [][]string{{"before", d.Before}, {"after", d.After}}
		if d.Sequence != nil && len(c.Differences) > 1 {
			rows = append(rows, []string{"shown by", d.Sequence.outline()})
		}
		sections = append(sections, quote(d.Column)+"\n"+align(rows))
	}
	if more := len(c.Differences) - mostDifferences; more > 0 {
		sections = append(sections, fmt.Sprintf("There are %d more differences, which --format json lists.\n", more))
	}
	for side, elements := range [...][]Element{c.Before, c.After} {
		for _, e := range elements {
			sections = append(sections, [...]string{"Before, ", "After, "}[side]+e.brief())
		}
	}
	if c.Sequence != nil {
		sections = append(sections, c.Sequence.String())
	}
	return strings.Join(sections, "\n")
}

// outline gives the steps' values on one line.
func (w Witness) outline() string {
	const most = 16
	if len(w.Steps) > most {
		return plural(len(w.Steps), "step") + ", which --format json lists"
	}
	var steps []string
	for _, step := range w.Steps {
		var values []string
		for _, c := range step {
			values = append(values, quote(c.Values[0]))
		}
		steps = append(steps, cmp.Or(strings.Join(values, "/"), "(no action)"))
	}
	return strings.Join(steps, ", ")
}

// String lists the steps, with those that repeat on one line, and then what each model expects.
func (w Witness) String() string {
	var rows [][]string
	for from, to := 0, 0; from < len(w.Steps); from = to {
		text := join(w.Steps[from], " and ")
		for to < len(w.Steps) && join(w.Steps[to], " and ") == text {
			to++
		}
		place := fmt.Sprint(to)
		if to > from+1 {
			place = fmt.Sprint(from+1, " to ", to)
		}
		rows = append(rows, []string{place, cmp.Or(text, "(no action)")})
	}
	title := "A shortest sequence that shows a difference\n"
	if !w.Shortest {
		title = "A sequence that shows a difference\n"
	}
	return title + align(append(rows, []string{"before", w.Before.String()}, []string{"after", w.After.String()}))
}
