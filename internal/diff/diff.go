// Package diff tells what differs between two models, by having each predict the steps of both.
package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// A Comparison is what differs between two models.
type Comparison struct {
	// Differences holds those of steps, of loops, of switches, of measurements, and then of rules, the best attested first.
	Differences []Difference `json:"differences"`
	// Before and After hold the hidden elements behind those differences, but for any that read the same.
	Before []rule.Element `json:"hidden_before,omitempty"`
	After  []rule.Element `json:"hidden_after,omitempty"`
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
	Steps  [][]rule.Condition `json:"steps"`
	Before rule.Expectation   `json:"before"`
	After  rule.Expectation   `json:"after"`
	// Shortest is false if the models were too large to search, and the steps come from a log.
	Shortest bool `json:"shortest"`
}

// Compare tells how a later model differs from another. Columns are matched by name.
//
// Two logs of one system give models that differ in many small ways. So both models follow the steps
// that either remembers, and two rules differ only if, where both apply, the two logs do.
// If either lacks its steps, what the rules state is compared instead.
func Compare(m *model.Model, later *model.Model) (Comparison, error) {
	h := newCrossEvaluation(m.NamedAlsoAs(later), later.NamedAlsoAs(m))
	if len(h.outputs) == 0 {
		return Comparison{}, errors.New("the models have no output in common; learn them from logs with the same columns")
	}
	h.notes = h.unshared()
	if m.HasSteps() && later.HasSteps() {
		return h.compareOnSteps(), nil
	}
	return h.compareAsStated(), nil
}

func (h *crossEvaluation) compareOnSteps() Comparison {
	h.replay()
	switches := slices.Concat(h.stepDifferences(), h.loopDifferences(), h.switchDifferences(h.refutedSwitch))
	sensors := h.sensorDifferences(switches)
	disputes := slices.DeleteFunc(h.disputes(), func(d dispute) bool { return h.restates(d.rules[:]...) })
	return h.comparison(slices.Concat(switches, sensors), disputes, h.witnesses(disputes), h.endingDifferences())
}

func (h *crossEvaluation) compareAsStated() Comparison {
	switches := slices.Concat(h.stepDifferences(), h.loopDifferences(), h.switchDifferences(h.statedOtherwise))
	sensors := h.sensorDifferences(switches)
	disputes, witnesses := h.statedDisputes()
	relations := h.statedRelations()
	h.noteEndings()
	c := h.comparison(slices.Concat(switches, sensors, relations), disputes, witnesses, nil)
	c.RulesOnly = true
	return c
}

// comparison words the disputes, and puts them between the differences of laws and those of endings.
func (h *crossEvaluation) comparison(laws []Difference, disputes []dispute, witnesses map[situation]*Witness, endings []Difference) Comparison {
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
	held := [2]string{phrase.Percent(d.share(0, 0)), phrase.Percent(d.share(1, 1))}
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
func (h *crossEvaluation) unshared() (notes []string) {
	for side, which := range [...]string{"first", "second"} {
		own, other := h.parties[side], h.parties[1-side]
		for c, name := range own.Model.Layout.Columns() {
			there := slices.Index(other.places, own.places[c])
			switch output := c - len(own.Model.Layout.Inputs); {
			case output >= 0 && own.Model.Wording().Unused(output):
			case there < 0:
				notes = append(notes, fmt.Sprintf("only the %s model has the column %s", which, phrase.Quote(name)))
			case explain.Measured(other.Model.Laws, there), own.Model.Data.Of(c) != nil, other.Model.Data.Of(there) != nil:
			case explain.Measured(own.Model.Laws, c):
				notes = append(notes, fmt.Sprintf("only the %s model reads %s as a measurement", which, phrase.Quote(name)))
			case output < 0 || own.Model.Wording().PredictedByLaws(output):
				known := other.Model.Vocabularies[there].Symbols()
				only := slices.DeleteFunc(own.Model.Vocabularies[c].Symbols(), func(s string) bool { return slices.Contains(known, other.respelt(there, s)) })
				if len(only) > 0 {
					notes = append(notes, fmt.Sprintf("only the %s model has met %s = %s", which, phrase.Quote(name), phrase.Printable(phrase.AnyOf(only))))
				}
			}
		}
	}
	return notes
}

// structure returns a key that two descriptions of the same element share, whatever the elements' names and the supports.
func structure(e rule.Element) string {
	parts := []string{fmt.Sprint(e.Kind, e.Values, e.Start.Value)}
	for _, update := range e.Updates {
		var conditions []string
		for _, c := range slices.Concat(update.Action, update.Context) {
			if c.Source == rule.Hidden {
				c.Column = ""
			}
			conditions = append(conditions, fmt.Sprintf("%q %s %s %q", c.Column, c.Source, c.Op, c.Values))
		}
		slices.Sort(conditions)
		expect := update.Expect[0]
		parts = append(parts, fmt.Sprint(conditions, expect.Value, expect.Unchanged, expect.Chance != nil))
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

// changedElements returns the hidden elements that disputed rules go by, without those that both models describe alike.
func (h *crossEvaluation) changedElements(disputes []dispute) (before, after []rule.Element) {
	var elements [2][]rule.Element
	var descriptions [2][]string
	for side, p := range h.parties {
		words := p.Model.NamedWording()
		for k := range p.Model.Theory.Elements {
			e := words.Element(k)
			descriptions[side] = append(descriptions[side], structure(e))
			elements[side] = append(elements[side], e)
		}
	}
	var changed [2][]rule.Element
	for side := range elements {
		for k, e := range elements[side] {
			read := slices.ContainsFunc(disputes, func(d dispute) bool {
				return slices.ContainsFunc(d.rules[side].Context, func(c rule.Condition) bool { return c.Source == rule.Hidden && c.Column == e.Name })
			})
			if read && !slices.Contains(descriptions[1-side], descriptions[side][k]) {
				changed[side] = append(changed[side], e)
			}
		}
	}
	return changed[0], changed[1]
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
		sections = append(sections, phrase.Quote(d.Column)+"\n"+phrase.Align(rows))
	}
	if more := len(c.Differences) - mostDifferences; more > 0 {
		sections = append(sections, fmt.Sprintf("There are %d more differences, which --format json lists.\n", more))
	}
	for side, elements := range [...][]rule.Element{c.Before, c.After} {
		for _, e := range elements {
			sections = append(sections, [...]string{"Before, ", "After, "}[side]+e.Brief())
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
		return phrase.Plural(len(w.Steps), "step") + ", which --format json lists"
	}
	var steps []string
	for _, step := range w.Steps {
		var values []string
		for _, c := range step {
			values = append(values, phrase.Quote(c.Values[0]))
		}
		steps = append(steps, cmp.Or(strings.Join(values, "/"), "(no action)"))
	}
	return strings.Join(steps, ", ")
}

// String lists the steps, with those that repeat on one line, and then what each model expects.
func (w Witness) String() string {
	var rows [][]string
	for from, to := 0, 0; from < len(w.Steps); from = to {
		text := phrase.Join(w.Steps[from], " and ")
		for to < len(w.Steps) && phrase.Join(w.Steps[to], " and ") == text {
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
	return title + phrase.Align(append(rows, []string{"before", w.Before.String()}, []string{"after", w.After.String()}))
}
