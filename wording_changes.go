package piaget

// Changes in a symbolic system, in the log's own words.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/schema"
)

// shifts returns the changes that the theory has on record.
func (w wording) shifts() (shifts []Shift) {
	for _, c := range w.theory.Changes {
		shifts = append(shifts, Shift{c.Column, c.Step, c.Line, printable(c.Before), printable(c.After)})
	}
	return shifts
}

// changes words what a reflection found to have changed, by the few rules that show it best.
func (w wording) changes(earlier *hidden.Theory, contrasts []hidden.Contrast) (changes []hidden.Change) {
	const mostCases = 2
	old := wording{w.layout, w.vocabularies, earlier, w.laws}
	for _, contrast := range contrasts {
		target := w.theory.Feature(hidden.Result, contrast.Output)
		var before, after []string
		if was, is := old.mechanism(contrast.Output), w.mechanism(contrast.Output); was != "" && is != "" && was != is {
			before, after = []string{"went by " + was}, []string{"goes by " + is}
		}
		for _, c := range contrast.Cases[:min(len(contrast.Cases), mostCases)] {
			situation := w.visible(target, c.Context)
			before = append(before, situation+" -> "+w.results(target, c.Before))
			after = append(after, situation+" -> "+w.results(target, c.After))
		}
		if more := len(contrast.Cases) - mostCases; more > 0 {
			before = append(before, "and other results under "+plural(more, "more rule"))
		}
		changes = append(changes, hidden.Change{
			Column: w.name(target), Step: contrast.First.Number, Line: int(contrast.First.Line),
			Before: strings.Join(before, "; "), After: strings.Join(after, "; "),
		})
	}
	slices.SortStableFunc(changes, func(a, b hidden.Change) int { return a.Step - b.Step })
	return changes
}

// mechanism returns the meaning of the hidden element behind an output, if there is just one, it
// leaves nothing to chance, and its meaning tells how it works.
func (w wording) mechanism(output int) string {
	tree := w.theory.Outputs[output].Tree
	elements := lists.Keep(tree.Features(), func(f int) bool { return f >= w.theory.Feature(hidden.Hidden, 0) })
	for _, decider := range tree.Deciders(nil) {
		if decider.Chance || len(elements) != 1 {
			return ""
		}
	}
	_, k := w.theory.Split(elements[0])
	if kind, meaning := w.meaning(k); kind != State && kind != Switch {
		return meaning
	}
	return ""
}

// visible words a context without naming hidden elements, which a later reflection may renumber.
func (w wording) visible(target int, context schema.Context) string {
	rule := w.rule(target, context, &schema.Schema{})
	rule.Context = lists.Keep(rule.Context, func(c Condition) bool { return c.Source != Hidden })
	switch shown := len(rule.Action) + len(rule.Context); shown {
	case len(context):
		return rule.When()
	case 0:
		return "in certain hidden states"
	}
	return rule.When() + ", in certain hidden states"
}

// results words the commonest of some results, as in "open (80%) or shut (20%) [50 steps]".
func (w wording) results(target int, counts map[schema.Kind]int) string {
	const most = 3
	steps := 0
	for _, n := range counts {
		steps += n
	}
	kinds := slices.SortedFunc(maps.Keys(counts), func(a, b schema.Kind) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.Value, b.Value), a.By-b.By)
	})
	var shown []string
	for _, kind := range kinds[:min(len(kinds), most)] {
		text := quote(w.symbol(target, kind.Value))
		if kind.Value == experience.Missing {
			text = change(kind.By)
		}
		if len(kinds) > 1 {
			text += fmt.Sprintf(" (%s)", percent(float64(counts[kind])/float64(steps)))
		}
		shown = append(shown, text)
	}
	return strings.Join(shown, " or ") + " " + evidence(steps, "step", 0)
}
