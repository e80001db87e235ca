package report

// One incident on a page.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/phrase"
)

// A story is an incident in words, with its rows.
type story struct {
	Rank                int
	Summary, When, Size string
	Columns             string // that have findings, if the summary does not name them all
	// Findings starts with the likeliest culprit. More counts those that it leaves out.
	Findings []piaget.Finding
	More     string
	// Rows is nil if they were not kept.
	Header []string
	Rows   []storyRow
	// Remarks say how to read the rows.
	Remarks []string
}

type storyRow struct {
	// Skips says that rows are left out before this one.
	Skips bool
	Cells []storyCell
}

type storyCell struct {
	Text  string
	Wrong bool
}

// stories are a list that the reader can filter.
type stories []story

func (s stories) layout() (string, any, error) { return "stories", s, nil }

// A viewerIncident is what the script needs of one.
type viewerIncident struct {
	// From and To are on the axis, and Times are those of a track, or else lines.
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	Times numbers `json:"times"`
	// Columns have findings, and Lanes are to be drawn at first.
	Columns []string `json:"columns"`
	Lanes   []string `json:"lanes"`
	// Findings each have their place, column, expected, seen and rule.
	Findings [][5]string `json:"findings"`
	Size     int         `json:"size"`
	// Rows is nil where the whole timeline has them as they are.
	Rows *track `json:"rows,omitempty"`
}

func (a *Audit) tell(rank int, r *record) story {
	s := story{Rank: rank, Summary: readable(r.Summary), When: a.when(r), Size: amount(r.size, "finding"), Findings: r.Leading()}
	if r.length() > 1 {
		s.Size += " in " + amount(r.length(), "row")
	}
	if len(r.Columns) > 1 {
		s.Columns = strings.Join(readables(r.Columns), ", ")
	}
	if more := r.size - len(s.Findings); more > 0 {
		s.More = amount(more, "more finding")
	}
	for i, f := range s.Findings {
		s.Findings[i].Column, s.Findings[i].Expected, s.Findings[i].Seen = readable(f.Column), shortened(f.Expected), shortened(f.Seen)
	}
	if r.rows != nil {
		s.Header, s.Rows = a.excerpt(r, a.involved(r))
		s.Remarks = a.remarks(r, s.Header)
	}
	return s
}

// describe tells the script of an incident, with at most so many findings.
func (a *Audit) describe(v *viewer, r *record, findings int) viewerIncident {
	const mostLanes = 8
	i := viewerIncident{
		From: v.x(r.first), To: v.x(r.last), Times: numbers{localSeconds(r.first.time), localSeconds(r.last.time)},
		Columns: readables(r.Columns), Lanes: []string{}, Findings: [][5]string{}, Size: r.size,
	}
	if v.Clock == "" {
		i.Times = numbers{float64(r.FirstLine), float64(r.LastLine)}
	}
	for _, f := range r.all[:min(len(r.all), findings)] {
		i.Findings = append(i.Findings, [5]string{phrase.Lines(f.Line, f.Line, f.Time.Words()), readable(f.Column), shortened(f.Expected), shortened(f.Seen), f.Rule})
	}
	involved := a.involved(r)
	for _, c := range involved[:min(len(involved), mostLanes-2)] {
		i.Lanes = append(i.Lanes, readable(a.columns[c].name))
	}
	if r.rows != nil && (a.mixed || a.timeline.width > 1) {
		for c := 0; len(involved) < min(mostLanes, len(a.columns)); c++ {
			involved = lists.Including(involved, c)
		}
		t := a.closeUp(r, involved[:min(len(involved), mostLanes)])
		i.Rows = new(v.track(t.lanes, t))
	}
	return i
}

func readables(names []string) (all []string) {
	for _, name := range names {
		all = append(all, readable(name))
	}
	return all
}

func (a *Audit) remarks(r *record, header []string) (remarks []string) {
	if r.size > len(r.all) {
		remarks = append(remarks, "Only its first findings are marked.")
	}
	if slices.ContainsFunc(a.columns, func(c column) bool { return c.hidden && slices.Contains(header, c.name) }) {
		remarks = append(remarks, "Hidden state is as inferred before each row, or ? while it is in doubt.")
	}
	if a.model.Layout().SeenBefore {
		remarks = append(remarks, "Each action and reward is shown a row later than in the log, beside the sensors that followed.")
	}
	return remarks
}

func shortened(text string) string { return label([]string{text}, readable)[0] }

func (a *Audit) when(r *record) string {
	where := phrase.Lines(r.FirstLine, r.LastLine, "")
	if len(a.logs) > 1 {
		where = readable(a.logs[r.first.log]) + ", " + where
	}
	if r.Episode != "" {
		where += " of episode " + shortened(r.Episode)
	}
	if !r.Start.Known() {
		return where
	}
	when := r.Start.WordsUntil(r.End)
	if r.Start.Dated() && r.End != r.Start {
		when += " (" + phrase.Duration(r.End.Since(r.Start)) + ")"
	}
	return when + " · " + where
}

// involved returns the places of the columns that bear on an incident: the culprit, the others that have
// findings, and then those that their rules go by.
func (a *Audit) involved(r *record) (involved []int) {
	names := slices.Clone(r.Columns)
	for _, f := range r.Leading() {
		names = append(names, f.Reads...)
	}
	for _, name := range names {
		if c, ok := a.columnAt[name]; ok {
			involved = lists.Including(involved, c)
		}
	}
	return involved
}

// closeUp returns some columns over an incident's excerpt.
func (a *Audit) closeUp(r *record, columns []int) *timeline {
	t := newTimeline(lists.Pick(a.columns, columns))
	for i, row := range r.rows {
		allowed := slices.Repeat([]span{nothing}, len(a.columns))
		copy(allowed, row.allowed)
		t.add(row.place, lists.Pick(row.cells(), columns), lists.Pick(allowed, columns))
		for k, l := range t.lanes {
			if r.wrong(row.number, l.name) {
				t.blame(k, i)
			}
		}
	}
	return t
}

// excerpt returns the rows that lead up to an incident and those near its leading findings, with all
// columns or else those involved.
func (a *Audit) excerpt(r *record, involved []int) (header []string, rows []storyRow) {
	const widest, leadIn, near = 8, 6, 2
	columns := slices.Clone(involved[:min(len(involved), widest)])
	if len(a.columns) <= widest {
		columns = nil
		for i := range a.columns {
			columns = append(columns, i)
		}
	}
	shown, leading := make([]bool, len(r.rows)), r.Leading()
	for i, row := range r.rows {
		before := near
		if row.number == r.first.number {
			before = leadIn
		} else if !slices.ContainsFunc(leading, func(f piaget.Finding) bool { return f.Line == row.line }) {
			continue
		}
		for j := max(i-before, 0); j < min(i+near+1, len(shown)); j++ {
			shown[j] = true
		}
	}

	timed := r.Start.Known()
	header = []string{"line"}
	if timed {
		header = append(header, "time")
	}
	for _, c := range lists.Pick(a.columns, columns) {
		header = append(header, readable(c.name))
	}
	for i, row := range r.rows {
		if !shown[i] {
			continue
		}
		cells := []storyCell{{Text: fmt.Sprint(row.line)}}
		if timed {
			cells = append(cells, storyCell{Text: row.time.WordsBeside(r.Start)})
		}
		for j, cell := range lists.Pick(row.cells(), columns) {
			if cell == "" && a.columns[columns[j]].hidden {
				cell = "?"
			}
			cells = append(cells, storyCell{readable(cell), r.wrong(row.number, a.columns[columns[j]].name)})
		}
		rows = append(rows, storyRow{rows != nil && !shown[i-1], cells})
	}
	return header, rows
}
