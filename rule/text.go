package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/phrase"
)

// Brief describes an element in full if that is short, and otherwise by what it is.
func (e Element) Brief() string {
	const mostUpdates = 12
	text := e.String()
	if len(e.Updates) > mostUpdates {
		return text[:strings.IndexByte(text, '\n')+1]
	}
	return text
}

// String returns the explanation as text for people to read.
func (e Explanation) String() string {
	if e.Subject != "" {
		return e.brief()
	}
	texts := e.head()
	if len(e.Dynamics) > 0 {
		texts = append(texts, dynamicsSection(e.Dynamics).String())
	}
	if e.Policy != nil {
		texts = append(texts, e.Policy.String())
	}
	for _, p := range e.parts(mostMeasurementRules) {
		texts = append(texts, phrase.Join(p.sections, "\n"))
	}
	if e.Machine != nil && e.Machine.String() != "" {
		texts = append(texts, e.Machine.String())
	}
	if e.Clock != nil && e.Clock.Period > 0 {
		texts = append(texts, e.Clock.String())
	}
	if planned := e.PlannedOn(); planned != "" {
		texts = append(texts, planned)
	}
	return strings.Join(texts, "\n")
}

// PlannedOn words what the policy was made on beyond the explanation's own rules, or returns "".
func (e Explanation) PlannedOn() string {
	const mostRules = 12
	if e.Narrowed != nil {
		return "The policy was made on what follows, which was learned for " + phrase.Printable(strings.Join(e.Narrowed.Outputs, ", ")) + " alone.\n\n" + e.Narrowed.String()
	}
	if len(e.Joint) == 0 {
		return ""
	}
	text := section{"Rules that the policy was made on, where they differ", ruleRows(e.Joint[:min(len(e.Joint), mostRules)])}.String()
	if more := len(e.Joint) - mostRules; more > 0 {
		text += fmt.Sprintf("  and %d more, which --format json lists\n", more)
	}
	return text
}

// A section is a title, and rows of cells to be lined up beneath it.
type section struct {
	title string
	rows  [][]string
}

func (s section) String() string { return s.title + "\n" + phrase.Align(s.rows) }

// A part is all that an explanation says of one kind of thing.
type part struct {
	// noun names one such thing. A part that is only a remark has none.
	noun     string
	sections []section
	// list says that the things are the rows of a single section. Otherwise each has a section.
	list bool
	// A summary that lacks room has only a few things of a minor part, and none of a doubtful one.
	minor, doubtful bool
}

// head returns what comes before the parts, and is never cut short.
func (e Explanation) head() (texts []string) {
	if e.Tested != nil {
		texts = append(texts, e.Tested.String())
	}
	if e.Verdict != nil {
		texts = append(texts, e.Verdict.String())
	}
	if e.Gist != nil {
		texts = append(texts, e.Gist.String())
	}
	return texts
}

// parts returns those that have something to say, in order, with about so many rules of measurements.
func (e Explanation) parts(measurementRules int) (parts []part) {
	if e.Gist != nil && e.Steps == 0 {
		return nil
	}
	add := func(p part, sections ...section) {
		if len(sections) > 0 && (!p.list || len(sections[0].rows) > 0) {
			p.sections = sections
			parts = append(parts, p)
		}
	}
	unlearned := e.Verdict != nil && e.Verdict.Unlearned
	elements, links := e.elements()

	for _, q := range e.Sequences {
		add(part{noun: "step", list: true}, q.section())
	}
	add(part{noun: "change"}, sections(e.Changes)...)
	add(part{noun: "hidden element", doubtful: unlearned}, sections(elements)...)
	if len(links) > 0 {
		add(part{}, section{title: "On its way, a delayed value passes through " + strings.Join(links, ", ") + "."})
	}
	if len(e.Unplaced) > 0 {
		add(part{}, section{title: "Names that fit nothing in the model as it now is: " + strings.Join(phrase.Ranges(e.Unplaced, false), ", ") + "."})
	}
	add(part{noun: "loop"}, sections(e.Loops)...)
	add(part{noun: "control"}, sections(e.Controls)...)
	add(part{noun: "held value", list: true}, registersSection(e.Registers))
	add(part{noun: "rule", list: true, minor: unlearned}, section{e.rulesTitle(), ruleRows(ByAction(e.Rules))})
	add(part{noun: "exception", list: true, minor: true}, exceptionsSection(e.Exceptions))
	add(part{noun: "accepted incident", list: true, minor: true}, acceptedSection(e.Accepted))
	if len(e.Measurements) > 0 {
		add(part{noun: "measurement", list: true}, measurementsSection(e.Measurements, measurementRules))
	}
	if e.Trial != nil {
		add(part{}, e.Trial.section())
	}
	add(part{noun: "unexplained column", list: true, minor: true}, unpredictableSection(e.Unpredictable))
	add(part{noun: "episode rule", list: true, minor: true}, invariantsSection(e.Episodes))
	add(part{noun: "wait", list: true, minor: true}, waitsSection(e.Waits))
	if len(e.Ids) > 0 {
		add(part{}, section{title: "Ids or free text that no rule gives or reads: " + phrase.Printable(strings.Join(e.Ids, ", ")) + "."})
	}
	if len(e.Hidden)+len(e.Registers)+len(e.Controls)+len(e.Loops) == 0 {
		add(part{}, section{title: "No hidden state found."})
	}
	return parts
}

func sections[T interface{ section() section }](things []T) (all []section) {
	for _, thing := range things {
		all = append(all, thing.section())
	}
	return all
}

// elements returns the hidden elements apart from the links of delay lines, which only hand a value on,
// and from the steps, which their sequences tell.
func (e Explanation) elements() (elements []Element, links []string) {
	for _, element := range e.Hidden {
		if element.Kind == Delay && len(element.Decides) == 1 && slices.ContainsFunc(e.Hidden, func(next Element) bool {
			return next.Kind == Delay && next.Name == element.Decides[0].Column
		}) {
			links = append(links, element.Name)
		} else if element.Kind != Step {
			elements = append(elements, element)
		}
	}
	return elements, links
}

func (e Explanation) rulesTitle() string {
	if e.Remembered < e.Steps {
		return fmt.Sprintf("Rules (support counts the %d remembered steps of %d)", e.Remembered, e.Steps)
	}
	return "Rules"
}

func unpredictableSection(unpredictable []Expectation) section {
	s := section{title: "No rule found"}
	for _, u := range unpredictable {
		if u.Chance == nil {
			s.rows = append(s.rows, []string{phrase.Quote(u.Column) + " was never seen"})
		} else {
			s.rows = append(s.rows, []string{u.String()})
		}
	}
	return s
}

func rulesText(rules []Rule) string { return phrase.Align(ruleRows(rules)) }

func ruleRows(rules []Rule) (rows [][]string) {
	for _, r := range rules {
		rows = append(rows, []string{r.When(), "-> " + r.Then(), r.Evidence()})
	}
	return rows
}

// Evidence words the rule's support, as in "[40 steps, 1 exception]".
func (r Rule) Evidence() string { return phrase.Evidence(r.Support, "step", r.Exceptions()) }

// String describes the element by what it is, what it decides and what changes it.
func (e Element) String() string { return e.section().String() }

func (e Element) section() section { return section{e.Title() + " is " + e.Meaning, e.Facts()} }

// Facts words what the element decides and what changes it, each as a verb, the rest, and any evidence.
func (e Element) Facts() [][]string {
	rows := e.nameRows()
	for i := 0; i < len(e.Decides); {
		action, columns := phrase.Join(e.Decides[i].Action, " and "), []string(nil)
		for ; i < len(e.Decides) && phrase.Join(e.Decides[i].Action, " and ") == action; i++ {
			columns = append(columns, phrase.Quote(e.Decides[i].Column))
		}
		rows = append(rows, []string{"decides", strings.TrimSuffix(strings.Join(columns, ", ")+" when "+action, " when ")})
	}
	episodes := phrase.Evidence(e.Episodes, "episode", 0)
	if e.Start.Chance != nil {
		rows = append(rows, []string{"starts", e.Start.odds(), episodes})
	} else if e.Episodes > 1 {
		rows = append(rows, []string{"starts", phrase.Quote(e.Start.Value), episodes})
	}
	return append(rows, e.updateRows()...)
}

// updateRows lists what changes the element, apart from what its meaning has said.
func (e Element) updateRows() [][]string {
	moves := slices.DeleteFunc(slices.Clone(e.Updates), func(r Rule) bool { return r.Expect[0].Unchanged })
	stays := len(moves) < len(e.Updates)
	switch e.Kind {
	case Delay:
		return nil
	case Table:
		return [][]string{{"moves by", phrase.Plural(len(e.Updates), "rule") + ", which --format json lists"}}
	case Toggle, Counter, Timer:
		moves = slices.DeleteFunc(moves, func(r Rule) bool { return len(r.Context) > 0 })
		stays = stays && e.Kind != Timer
	}
	rank := func(r Rule) int { // set before clear, and chance last
		switch at := slices.Index(e.Values, r.Expect[0].Value); {
		case at < 0:
			return len(e.Values)
		case len(e.Values) == 2:
			return -at
		default:
			return at
		}
	}
	slices.SortStableFunc(moves, func(a, b Rule) int { return cmp.Or(rank(a)-rank(b), b.Support-a.Support) })
	var rows [][]string
	for _, r := range moves {
		verb, when := "is cleared when", strings.TrimPrefix(r.When(), "if ")
		if len(r.Action)+len(r.Context) == 0 {
			when = "a step is taken"
		}
		switch expect := r.Expect[0]; {
		case expect.Chance != nil:
			verb, when = "is redrawn when", when+": "+expect.odds()
		case len(e.Values) > 2:
			verb = "goes to " + expect.Value + " when"
		case expect.Value == ValueSet:
			verb = "is set when"
		}
		rows = append(rows, []string{verb, when, r.Evidence()})
	}
	if stays {
		rows = append(rows, []string{"otherwise", "stays as it is"})
	}
	return rows
}
