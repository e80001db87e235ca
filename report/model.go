package report

// The page of a model.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
)

// A Model is a block that shows a plan, or else rules and hidden elements, in little room.
type Model struct {
	Title       string
	Explanation piaget.Explanation
}

func (m Model) layout() (string, any, error) {
	var body Block = Code(m.Explanation.String())
	if plan := m.Explanation.Gist; plan != nil {
		body = planClaims(*plan)
	}
	return card{Name: m.Title, Blocks: []Block{body}}.layout()
}

// ModelPage returns a page that tells all of a model's explanation, or of the part that
// [piaget.Explanation.About] gives. The name is what to call the model.
func ModelPage(name string, model *piaget.Model, e piaget.Explanation) Page {
	title, blocks := readable(name)+": how the system works", []Block{Paragraph(summary(e))}
	if e.Subject != "" {
		title = fmt.Sprintf("What %s says of %s", readable(name), readable(e.Subject))
	}
	if t := e.Tested; t != nil {
		blocks = append(blocks, Heading(t.Headline()))
		for _, sentence := range t.Sentences() {
			blocks = append(blocks, Paragraph(sentence))
		}
	}
	if v := e.Verdict; v != nil {
		blocks = append(blocks, Heading("Verdict: "+string(v.Grade)), Paragraph(strings.Join(slices.Concat(v.Findings, v.Advice), " ")))
	}
	if e.Gist != nil {
		blocks = append(blocks, planSections(*e.Gist, atlas(model))...)
	}
	if e.Policy != nil {
		blocks = append(blocks, Heading("Policy"), Code(e.Policy.String()))
	}
	if planned := e.PlannedOn(); planned != "" {
		blocks = append(blocks, Code(planned))
	}
	return Page{Title: title, Blocks: append(blocks, ruleSections(e, sampleOf(model))...), interactive: true}
}

// summary says in a sentence or two what an explanation holds.
func summary(e piaget.Explanation) string {
	var sentences, found []string
	if e.Gist != nil {
		sentences = append(sentences, fmt.Sprintf("From %s, piaget made a plan of %s %s.", amount(e.Gist.Trials, "trial"), amount(len(e.Gist.States), "state"), aim(*e.Gist)))
	}
	add := func(n int, format, noun string) {
		if n > 0 {
			found = append(found, fmt.Sprintf(format, amount(n, noun)))
		}
	}
	for _, q := range e.Sequences {
		add(len(q.Steps), "a sequence of %s", "step")
	}
	add(len(e.Loops), "%s", "control loop")
	add(len(e.Controls), "%s", "control")
	add(len(e.Rules), "%s", "rule")
	add(len(e.Hidden), "%s that no column shows", "hidden element")
	add(len(e.Measurements), "the usual behaviour of %s", "measurement")
	add(len(e.Episodes), "%s about whole episodes", "fact")
	if found == nil {
		found = []string{"no rule"}
	}
	if e.Steps > 0 || e.Gist == nil {
		sentences = append(sentences, fmt.Sprintf("In %s, piaget found %s.", amount(e.Steps, "step"), series(found)))
	}
	return strings.Join(sentences, " ")
}

// A claim is a rule in words. Then is empty if When says it all.
type claim struct{ When, Then, Evidence string }

// claims are a list that the reader can search.
type claims []claim

func (c claims) layout() (string, any, error) {
	const unfolded, most = 20, 1000
	data := map[string]any{"Shown": c}
	if listed := min(len(c), most); listed > unfolded+unfolded/2 {
		data["Shown"], data["Folded"], data["Count"] = c[:unfolded], c[unfolded:listed], listed-unfolded
	}
	if len(c) > most {
		data["More"] = amount(len(c)-most, "more rule")
	}
	return "claims", data, nil
}

func evidence(support int, unit string, exceptions int) string {
	if exceptions > 0 {
		return amount(support, unit) + ", " + amount(exceptions, "exception")
	}
	return amount(support, unit)
}

func ruleClaims(rules []piaget.Rule) (all claims) {
	for _, r := range rules {
		all = append(all, claim{r.When(), r.Then(), evidence(r.Support, "step", r.Exceptions())})
	}
	return all
}

// ruleSections tells all but the plan. Some steps, if there are any, show the controls at work.
func ruleSections(e piaget.Explanation, steps *sample) (blocks []Block) {
	if len(e.Sequences) > 0 {
		blocks = append(blocks, Heading("Sequence of steps"), aside("The cycle that the machine goes through. A signal that is not named is off or 0."))
		for _, q := range e.Sequences {
			about := "is " + q.Meaning() + " (" + evidence(q.Cycles, "cycle", q.Exceptions) + ")"
			blocks = append(blocks, card{readable(q.Name), about, []Block{Table(q.Table())}})
		}
	}
	if len(e.Changes) > 0 {
		blocks = append(blocks, Heading("Changes"), aside("The system changed while the log was written. The rules are those in force at its end."))
		for _, s := range e.Changes {
			blocks = append(blocks, card{readable(s.Column), "changed at about " + rule.Place(s.Step, s.Line, s.Time), []Block{claims{{When: "before: " + s.Before}, {When: "after: " + s.After}}}})
		}
	}
	if len(e.Hidden) > 0 {
		blocks = append(blocks, hiddenSection(e)...)
	}
	if len(e.Loops) > 0 {
		blocks = append(blocks, Heading("Control loops"), aside("Each controller's settings, as its output shows them."), loops(e.Loops))
	}
	if len(e.Controls) > 0 {
		blocks = append(blocks, Heading("Controls"), aside("What makes each status switch, and how many times it did so in training."), controls(e, steps))
	}
	if len(e.Rules) > 0 {
		about := "Those of one action are together, the most telling first. Each has the number of steps that it applied to"
		if e.Remembered < e.Steps {
			about += ", among the " + amount(e.Remembered, "step") + " that the model remembers"
		}
		blocks = append(blocks, Heading("Rules"), aside(about+"."), ruleClaims(rule.ByAction(e.Rules)))
	}
	if e.Machine != nil {
		blocks = append(blocks, machineSection(*e.Machine)...)
	}
	if len(e.Measurements) > 0 {
		blocks = append(blocks, measurementSection(e.Measurements)...)
	}
	if len(e.Exceptions) > 0 {
		var all claims
		for _, x := range e.Exceptions {
			all = append(all, claim{When: x.String()})
		}
		blocks = append(blocks, Heading("Exceptions in training"), aside("These were left out of the rules and limits."), all)
	}
	if len(e.Accepted) > 0 {
		var all claims
		for _, a := range e.Accepted {
			all = append(all, claim{When: a.String()})
		}
		blocks = append(blocks, Heading("Accepted"), aside("These incidents were found to be no fault, and their like is not reported."), all)
	}
	if len(e.Episodes) > 0 {
		var all claims
		for _, v := range e.Episodes {
			all = append(all, claim{When: v.String(), Evidence: evidence(v.Support, "episode", v.Exceptions)})
		}
		blocks = append(blocks, Heading("Episodes"), aside("What holds of an episode by its end."), all)
	}
	if len(e.Unpredictable) > 0 && e.Steps > 0 {
		var all claims
		for _, x := range e.Unpredictable {
			all = append(all, claim{When: x.String()})
			if x.Chance == nil {
				all[len(all)-1].When = readable(x.Column) + " was never seen"
			}
		}
		blocks = append(blocks, Heading("No rule found"), aside("Nothing in the log was found to decide these."), all)
	}
	return blocks
}

func loops(all []rule.Loop) (cards grid) {
	for _, l := range all {
		var settings claims
		for _, fact := range l.Facts() {
			settings = append(settings, claim{When: strings.Join(fact, " ")})
		}
		cards = append(cards, card{readable(l.Column), "is " + l.Meaning(), []Block{settings}})
	}
	return cards
}

func controls(e piaget.Explanation, steps *sample) (cards grid) {
	const mostDrawn = 24
	for i, c := range e.Controls {
		var switches claims
		for _, sw := range c.Switches {
			switches = append(switches, claim{When: sw.Text, Evidence: strings.Trim(sw.Evidence(), "[]")})
		}
		blocks := []Block{switches}
		if steps != nil && i < mostDrawn {
			blocks = append(blocks, steps.atWork(c)...)
		}
		cards = append(cards, card{readable(c.Column), c.Meaning, blocks})
	}
	return cards
}

func hiddenSection(e piaget.Explanation) []Block {
	blocks := []Block{Heading("Hidden state"), aside("What the system remembers, though no column shows it. It is named by what sets it, or by the shortest way there.")}
	if len(e.Unplaced) > 0 {
		blocks = append(blocks, aside("Names that fit nothing in the model as it now is: "+list(e.Unplaced)+"."))
	}
	drawn := false
	for _, element := range e.Hidden {
		var facts claims
		for _, fact := range element.Facts() {
			facts = append(facts, claim{When: fact[0] + " " + fact[1], Evidence: strings.Trim(strings.Join(fact[2:], ""), "[]")})
		}
		if element.Kind == rule.Step { // its sequence has told them
			facts = facts[:1]
		}
		c := card{readable(element.Title()), "is " + element.Meaning, []Block{facts}}
		// A mode's updates are among the controls, a delay's would join every value to every other, and a table's are too many.
		if element.Kind != rule.Mode && element.Kind != rule.Delay && element.Kind != rule.Table {
			c.Blocks, drawn = append(c.Blocks, states("h", element).drawing()), true
		}
		blocks = append(blocks, c)
	}
	if drawn {
		p := overview(e)
		for i, n := range p.nodes {
			if n.id != idleNode {
				p.nodes[i].lines = n.lines[:1] // the page has listed its rules
			}
		}
		blocks = append(blocks, card{Name: p.title, Blocks: []Block{p.drawing()}})
	}
	return blocks
}

// machineSection draws a machine, and lists it too, since a drawing cuts long labels short.
func machineSection(m rule.Machine) []Block {
	table := Table{{"State", "Action", "Output", "Next"}}
	for i, state := range m.States {
		for _, arc := range state.Arcs {
			table = append(table, []string{fmt.Sprintf("q%d, %s", i, state.Name), arc.When(), readable(arc.Output), fmt.Sprint("q", arc.Next)})
		}
	}
	p := whole(m)
	return []Block{
		Heading("The whole machine"), aside("All the rules and hidden state as one Mealy machine. Each state is named by a shortest way to it."),
		card{Name: p.title, Blocks: []Block{p.drawing()}}, Fold{Summary: "As a table", Blocks: []Block{table}},
	}
}

// measurementSection lists fewer rules of each measurement, the more measurements there are.
func measurementSection(measurements []rule.Measurement) []Block {
	const room, few = 1500, 16
	blocks := []Block{Heading("Measurements"), aside("A prediction's bounds held 95% of the values in training. An envelope is the limit that a check holds it to.")}
	total := 0
	for _, m := range measurements {
		total += len(m.Rules) + len(m.Envelopes)
	}
	for _, m := range measurements {
		fold := Fold{Summary: readable(m.Name), Open: len(measurements) == 1 || total <= few}
		add := func(title string, rules []piaget.Rule) {
			listed := min(len(rules), max(room/len(measurements), 1))
			if listed > 0 {
				fold.Blocks = append(fold.Blocks, card{Name: title, Blocks: []Block{ruleClaims(rules[:listed])}})
			}
			if listed < len(rules) {
				fold.Blocks = append(fold.Blocks, aside(fmt.Sprintf("Left out: %s with less support. The json format has all.", amount(len(rules)-listed, "rule"))))
			}
		}
		add("Predictions", m.Rules)
		add("Envelopes", m.Envelopes)
		blocks = append(blocks, fold)
	}
	return blocks
}

// thresholds returns, by column, the levels at which some controls switch.
func thresholds(controls ...piaget.Control) map[string]numbers {
	levels := map[string]numbers{}
	for _, c := range controls {
		for _, sw := range c.Switches {
			for _, condition := range slices.Concat(sw.Action, sw.Context) {
				if !condition.Derived && strings.ContainsAny(condition.Op, "<>") {
					levels[condition.Column] = lists.Including(levels[condition.Column], numeric.Parse(condition.Values[0]))
				}
			}
		}
	}
	return levels
}
