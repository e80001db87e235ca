package explain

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
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// Shifts returns the changes that the theory has on record.
func (w Wording) Shifts() (shifts []rule.Shift) {
	for _, c := range w.Theory.Changes {
		shifts = append(shifts, rule.Shift{Column: c.Column, Step: c.Step, Line: c.Line, Time: c.Time, Before: phrase.Printable(c.Before), After: phrase.Printable(c.After)})
	}
	return shifts
}

// Changes words what a reflection found to have changed, by the few rules that show it best.
func (w Wording) Changes(earlier *hidden.Theory, contrasts []hidden.Contrast) (changes []hidden.Change) {
	const mostCases = 2
	old := Wording{Layout: w.Layout, Vocabularies: w.Vocabularies, Theory: earlier, Laws: w.Laws, Data: w.Data}
	for _, contrast := range contrasts {
		target := w.Theory.Feature(hidden.Result, contrast.Output)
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
			before = append(before, "and other results under "+phrase.Plural(more, "more rule"))
		}
		changes = append(changes, hidden.Change{
			Column: w.Name(target), Step: contrast.First.Number, Line: int(contrast.First.Line), Time: contrast.Time,
			Before: strings.Join(before, "; "), After: strings.Join(after, "; "),
		})
	}
	slices.SortStableFunc(changes, func(a, b hidden.Change) int { return a.Step - b.Step })
	return changes
}

// mechanism returns the meaning of the hidden element behind an output, if there is just one, it
// leaves nothing to chance, and its meaning tells how it works.
func (w Wording) mechanism(output int) string {
	tree := w.Theory.Outputs[output].Tree
	elements := lists.Keep(tree.Features(), func(f int) bool { return f >= w.Theory.Feature(hidden.Hidden, 0) })
	for _, decider := range tree.Deciders(nil) {
		if decider.Chance || len(elements) != 1 {
			return ""
		}
	}
	_, k := w.Theory.Split(elements[0])
	if kind, meaning := w.meaning(k); kind != rule.State && kind != rule.Table && kind != rule.Switch {
		return meaning
	}
	return ""
}

// visible words a context without naming hidden elements, which a later reflection may renumber.
func (w Wording) visible(target int, context schema.Context) string {
	r := w.Rule(target, context, &schema.Schema{})
	r.Context = lists.Keep(r.Context, func(c rule.Condition) bool { return c.Source != rule.Hidden })
	switch shown := len(r.Action) + len(r.Context); shown {
	case len(context):
		return r.When()
	case 0:
		return "in certain hidden states"
	}
	return r.When() + ", in certain hidden states"
}

// results words the commonest of some results, as in "open (80%) or shut (20%) [50 steps]".
func (w Wording) results(target int, counts map[schema.Kind]int) string {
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
		text := phrase.Quote(w.Symbol(target, kind.Value))
		if kind.Value == experience.Missing {
			text = rule.ChangePhrase(kind.By)
		}
		if len(kinds) > 1 {
			text += fmt.Sprintf(" (%s)", phrase.Percent(float64(counts[kind])/float64(steps)))
		}
		shown = append(shown, text)
	}
	return strings.Join(shown, " or ") + " " + phrase.Evidence(steps, "step", 0)
}
