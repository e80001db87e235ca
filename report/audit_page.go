package report

// The page of an audit.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
)

// Page returns a page about the logs read so far: the verdict, the incidents, a timeline and then the
// model's rules. The name is what to call the model.
func (a *Audit) Page(name string) Page {
	logs := list(a.logs)
	if len(a.logs) > 2 {
		logs = amount(len(a.logs), "log")
	}
	title := amount(a.incidents, "incident") + " in " + cmp.Or(logs, "no log")
	if a.incidents == 0 {
		title = "No incidents in " + cmp.Or(logs, "no log")
	}
	if a.stopped != "" && a.incidents == 0 {
		title = "The check stopped at an error"
	} else if a.stopped != "" {
		title += ", before the check stopped"
	} else if a.empty != nil {
		title += ", but " + amount(len(a.empty), "column") + " held no value"
	}
	blocks := []Block{Paragraph(a.verdict(name))}
	if a.incidents > 0 {
		blocks = append(blocks, a.incidentSection()...)
	}
	if a.Rows() > 0 {
		blocks = append(blocks, Heading("Timeline"), a.viewer())
	}
	if a.notes != nil {
		var notes claims
		for _, note := range a.notes {
			notes = append(notes, claim{When: readable(note)})
		}
		blocks = append(blocks, Heading("Notes"), aside("How the log was read, and what this check cannot see."), notes)
	}
	return Page{Title: title, Blocks: append(blocks, ruleSections(a.explanation, nil)...), interactive: true}
}

func (a *Audit) verdict(model string) string {
	text := fmt.Sprintf("piaget checked %s against %s, which it learned from %s.", amount(a.Rows(), "row"), readable(model), amount(a.explanation.Steps, "step"))
	if a.stopped != "" {
		text += " The check stopped at this error: " + readable(a.stopped) + "."
	} else if a.incidents == 0 && a.Rows() > 0 && a.empty == nil && a.withheld == 0 {
		text += " Nothing departs from what it learned."
	}
	if a.empty != nil {
		text += " A log has no value for " + list(a.empty) + ", so the rules that need one were not checked there."
	}
	if a.options.Mute != nil {
		text += " Muted, and so not checked: " + list(a.options.Mute) + "."
	}
	if a.withheld > 0 {
		text += " Not reported, being like what was accepted: " + amount(a.withheld, "incident") + "."
	}
	most := slices.MaxFunc(a.columns, func(x, y column) int { return a.blamed[x.name] - a.blamed[y.name] }).name
	if n := a.blamed[most]; len(a.explanation.Outputs) > 1 && n > 1 && 3*n >= a.incidents {
		text += fmt.Sprintf(" Of the incidents, %s point to %s.", grouped(n), readable(most))
	}
	return text
}

func (a *Audit) incidentSection() []Block {
	var all stories
	for i, r := range a.kept {
		all = append(all, a.tell(i+1, r))
	}
	blocks := []Block{Heading("Incidents"), all}
	if left := a.incidents - len(all); left > 0 {
		blocks = append(blocks, aside(fmt.Sprintf("Left out: %s, none larger than these. The text and jsonl formats list them all.", amount(left, "more incident"))))
	}
	return blocks
}

func (a *Audit) viewer() viewer {
	const few = 6
	t := a.timeline
	v := viewer{Axis: "rows", Logs: readables(a.logs), Levels: thresholds(a.explanation.Controls...), Mixed: a.mixed}
	v.Clock = map[experience.Clock]string{experience.Plain: "numbers", experience.TimeOfDay: "hours", experience.Local: "dates", experience.Zoned: "dates"}[a.latest.time.Clock]
	if !a.disordered && a.latest.time.Since(t.places[0].time) > 0 {
		v.Axis = v.Clock
	}
	varying, steady := a.rankLanes()
	drawn := varying[:min(len(varying), mostCells/len(t.places))]
	v.Shown = len(drawn)
	if v.Shown > few+2 {
		v.Shown = few
	}
	slices.Sort(drawn[:v.Shown])
	slices.Sort(drawn[v.Shown:])
	v.Whole = v.track(lists.Pick(t.lanes, drawn), t)
	room := mostFindingsInAll
	for _, r := range a.kept {
		v.Incidents = append(v.Incidents, a.describe(&v, r, room))
		room = max(room-len(r.all), 0)
	}

	var remarks []string
	remark := func(due bool, text string) {
		if due {
			remarks = append(remarks, text)
		}
	}
	remark(t.width > 1, fmt.Sprintf("Each point spans the values of %s, apart from those near the largest incidents.", amount(t.width, "row")))
	remark(a.incidents > len(a.kept), "Incidents that the list leaves out have their dots, but are not shaded.")
	remark(a.mixed, "The rows of all episodes are drawn in the log's order.")
	remark(steady != nil, "These never changed: "+list(steady)+".")
	remark(len(drawn) < len(varying), "Left out: "+amount(len(varying)-len(drawn), "more column")+".")
	v.Caption = strings.Join(remarks, " ")
	return v
}

// rankLanes returns the lanes that vary, the likeliest to matter first, and the names of the others.
func (a *Audit) rankLanes() (varying []int, steady []string) {
	const culprits, elements = 4, 3
	var first []string
	favour := func(name string, most int) {
		if len(first) < most {
			first = lists.Including(first, name)
		}
	}
	for _, r := range a.kept {
		favour(r.Findings[0].Column, culprits)
	}
	for _, element := range a.explanation.Hidden {
		favour(element.Name, culprits+elements)
	}
	for _, r := range a.kept {
		favour(r.Findings[0].Column, math.MaxInt)
	}
	for _, c := range a.explanation.Controls {
		for _, sw := range c.Switches {
			for _, condition := range causes(sw.Rule) {
				favour(condition.Column, math.MaxInt)
			}
		}
		favour(c.Column, math.MaxInt)
	}
	for i, c := range a.columns {
		if a.timeline.lanes[i].varies() {
			varying = append(varying, i)
		} else {
			steady = append(steady, c.name)
		}
	}
	rank := func(i int) uint { return uint(slices.Index(first, a.columns[i].name)) } // the unfavoured last
	slices.SortStableFunc(varying, func(i, j int) int { return cmp.Compare(rank(i), rank(j)) })
	return varying, steady
}
