package piaget

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/schema"
)

// An Explanation is a model as plain data, in the log's own words.
type Explanation struct {
	// Subject is set by [Explanation.About].
	Subject string   `json:"about,omitempty"`
	Inputs  []string `json:"inputs"`
	Outputs []string `json:"outputs"`
	// Steps is the number learned from. Supports count the Remembered ones among them.
	Steps      int `json:"steps"`
	Remembered int `json:"remembered"`
	// Verdict is set by [Model.Explain] only where the rules leave most to chance. See also [Learner.Verdict].
	Verdict *Verdict `json:"verdict,omitempty"`
	// Rules predict the outputs. The most telling come first.
	Rules  []Rule    `json:"rules"`
	Hidden []Element `json:"hidden"`
	// Controls say what makes statuses switch, where measurements or timers do.
	Controls []Control `json:"controls,omitempty"`
	// Measurements say how each continuous output moves, and what holds of it.
	Measurements []Measurement `json:"measurements,omitempty"`
	// Unpredictable holds the outputs for which no rule was found.
	Unpredictable []Expectation `json:"unpredictable"`
	// Episodes says what holds of an episode by its end.
	Episodes []Invariant `json:"episodes,omitempty"`
	// Changes say where the system changed for good, the earliest first.
	Changes []Shift `json:"changes,omitempty"`
	// Exceptions are the stretches of the log that were left out of the rules and limits.
	Exceptions []Exception `json:"exceptions,omitempty"`
	// Gist is the plan for reaching a goal, if there is one.
	Gist *gist.Description `json:"gist,omitempty"`
}

// An Element is a hidden element: something that the system remembers and no column shows.
type Element struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Meaning says in a phrase what the element is.
	Meaning string `json:"meaning"`
	// Values are a delay's symbols, "clear" and "set" if there are two, and otherwise s0, s1 and so on.
	Values []string `json:"values"`
	// Start is the value at an episode's start, as seen in so many Episodes.
	Start    Expectation `json:"start"`
	Episodes int         `json:"episodes"`
	// Updates give the value after a step.
	Updates []Rule `json:"updates"`
	// Decides lists the outputs and other elements that depend on it.
	Decides []Influence `json:"decides"`
}

// An Influence is a column or element that depends on a hidden element.
type Influence struct {
	Column string `json:"column"`
	// Action limits the influence to some inputs' values.
	Action []Condition `json:"action"`
}

// Explain returns the model's rules and hidden elements.
func (m *Model) Explain() Explanation {
	layout, words := m.Layout(), m.wording()
	e := Explanation{
		Inputs: append([]string{}, layout.Inputs...), Steps: m.steps, Remembered: m.remembered(),
		Rules: words.outputRules(), Hidden: []Element{}, Unpredictable: []Expectation{},
		Episodes: words.invariants(m.endings), Changes: words.shifts(), Verdict: words.warning(),
	}
	if m.gist != nil {
		plan := m.gist.Describe()
		e.Gist = &plan
	}
	for j, o := range m.theory.Outputs {
		if words.unused(j) {
			continue
		}
		if e.Outputs = append(e.Outputs, layout.Outputs[j]); ruleless(o.Tree) && !words.lawful(j) {
			odds := o.Tree.Expectation
			odds.Chance = true
			e.Unpredictable = append(e.Unpredictable, words.expectation(m.theory.Feature(hidden.Result, j), &odds))
		}
	}
	for k := range m.theory.Elements {
		e.Hidden = append(e.Hidden, words.element(k))
	}
	if m.laws != nil {
		e.Controls, e.Measurements, e.Hidden = words.controls(), words.measurements(), append(e.Hidden, words.modes()...)
		e.Changes, e.Exceptions = append(e.Changes, words.retunings()...), words.exceptions()
	}
	return e
}

// ruleless reports a tree that says no more than how common each value is.
func ruleless(tree *schema.Schema) bool {
	return tree.IsDecider() && !tree.Relative() && (tree.Chance || 100*tree.Exceptions() >= tree.Support)
}

// outputRules joins the outputs' deciders into rules. An output needs no rules of its own if those
// of another each settle it too.
func (w wording) outputRules() []Rule {
	type entry struct {
		Rule
		context schema.Context
		worth   float64
	}
	var outputs []int
	sizes := map[int]int{}
	for j, o := range w.theory.Outputs {
		if !ruleless(o.Tree) && !w.lawful(j) && !w.unused(j) {
			outputs = append(outputs, j)
			for range o.Tree.Deciders(nil) {
				sizes[j]++
			}
		}
	}
	slices.SortStableFunc(outputs, func(a, b int) int { return sizes[b] - sizes[a] })

	var hosts [][]entry
	for _, j := range outputs {
		tree, target := w.theory.Outputs[j].Tree, w.theory.Feature(hidden.Result, j)
		worth := telling(tree)
		host := slices.IndexFunc(hosts, func(entries []entry) bool {
			return sizes[j] > 1 && !slices.ContainsFunc(entries, func(e entry) bool { return settled(tree, e.context) == nil })
		})
		if host >= 0 {
			for i := range hosts[host] {
				e := &hosts[host][i]
				decider := settled(tree, e.context)
				e.Expect = append(e.Expect, w.expectation(target, &decider.Expectation))
				e.worth += worth(decider) * float64(e.Support)
			}
			continue
		}
		var entries []entry
		for context, decider := range tree.Deciders(nil) {
			entries = append(entries, entry{w.rule(target, context, decider), context, worth(decider) * float64(decider.Support)})
		}
		hosts = append(hosts, entries)
	}

	entries := slices.Concat(hosts...)
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.worth, a.worth) })
	rules, places := []Rule{}, map[string]int{}
	for _, e := range entries {
		if at, ok := places[e.When()]; ok && rules[at].Support == e.Support {
			rules[at].Expect = append(rules[at].Expect, e.Expect...)
		} else {
			places[e.When()], rules = len(rules), append(rules, e.Rule)
		}
	}
	for _, rule := range rules {
		slices.SortFunc(rule.Expect, func(a, b Expectation) int {
			return slices.Index(w.layout.Outputs, a.Column) - slices.Index(w.layout.Outputs, b.Column)
		})
	}
	return rules
}

// settled returns a decider if all that a context excites expect the same without exception.
func settled(tree *schema.Schema, context schema.Context) *schema.Schema {
	var first *schema.Schema
	for _, decider := range tree.Deciders(context) {
		if first = cmp.Or(first, decider); decider.Exceptions() > 0 || !decider.Agrees(&first.Expectation) {
			return nil
		}
	}
	return first
}

// telling returns how many bits each of a tree's deciders saves on a step, against knowing only how
// common each result is.
func telling(tree *schema.Schema) func(*schema.Schema) float64 {
	overall, steps := map[schema.Kind]float64{}, 0.0
	for _, decider := range tree.Deciders(nil) {
		for kind, n := range decider.Kinds {
			overall[kind] += float64(n)
		}
		steps += float64(decider.Support)
	}
	return func(decider *schema.Schema) (saved float64) {
		for kind, n := range decider.Kinds {
			share := float64(n) / float64(decider.Support)
			saved += share * math.Log2(share*steps/overall[kind])
		}
		return saved
	}
}

func (w wording) element(k int) Element {
	e, feature := &w.theory.Elements[k], w.theory.Feature(hidden.Hidden, k)
	element := Element{Name: w.name(feature), Start: w.expectation(feature, &e.Start.Expectation), Episodes: e.Start.Support}
	element.Kind, element.Meaning = w.meaning(k)
	for v := range e.Size() {
		element.Values = append(element.Values, w.symbol(feature, experience.Value(v+1)))
	}
	for context, decider := range e.Update.Deciders(nil) {
		rule := w.rule(feature, context, decider)
		for _, c := range context {
			if c.Feature == feature && !decider.Chance && slices.Equal(c.Values, []experience.Value{decider.Expected(c.Values[0])}) {
				rule.Expect[0].Value, rule.Expect[0].Unchanged = "", true
			}
		}
		element.Updates = append(element.Updates, rule)
	}
	influence := func(target int, tree *schema.Schema) {
		if action, ok := w.actionsReading(tree, feature); ok && target != feature {
			element.Decides = append(element.Decides, Influence{w.name(target), action})
		}
	}
	for j, o := range w.theory.Outputs {
		influence(w.theory.Feature(hidden.Result, j), o.Tree)
	}
	for other, e := range w.theory.Elements {
		influence(w.theory.Feature(hidden.Hidden, other), e.Update)
	}
	return element
}

// actionsReading returns the conditions on the inputs that cover every decider which depends on a
// feature, and whether there is any such decider.
func (w wording) actionsReading(tree *schema.Schema, feature int) ([]Condition, bool) {
	values, conditions, deciders := make([][]experience.Value, w.theory.Inputs), make([]int, w.theory.Inputs), 0
	for context := range tree.Deciders(nil) {
		if !context.Defines(feature) {
			continue
		}
		deciders++
		for _, c := range context {
			if c.Feature < w.theory.Inputs {
				values[c.Feature] = append(values[c.Feature], c.Values...)
				conditions[c.Feature]++
			}
		}
	}
	action := []Condition{}
	for input, values := range values {
		slices.Sort(values)
		if values = slices.Compact(values); deciders > 0 && conditions[input] == deciders && len(values) < w.size(input) {
			action = append(action, w.condition(schema.Condition{Feature: input, Values: values}))
		}
	}
	return action, deciders > 0
}
