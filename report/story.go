package report

// One incident on a page.

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/lists"
)

// A story is an incident in words, with a close view of its rows.
type story struct {
	Rank       int
	When, Size string
	// Findings starts with the likeliest culprit. More counts those that it leaves out.
	Findings []piaget.Finding
	More     string
	// Rows is nil if they were not kept.
	Strip  strip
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

// A headline is the largest incident, at the top of a page.
type headline story

func (s story) layout() (string, any, error)    { return "story", s, nil }
func (h headline) layout() (string, any, error) { return "headline", h, nil }

func (a *Audit) tell(rank int, r *record) story {
	s := story{Rank: rank, When: a.when(r), Size: amount(r.size(), "finding"), Findings: r.Leading()}
	if r.LastLine != r.FirstLine {
		s.Size += " in " + amount(r.length, "row")
	}
	if more := r.size() - len(s.Findings); more > 0 {
		s.More = amount(more, "more finding")
	}
	for i, f := range s.Findings {
		s.Findings[i].Column, s.Findings[i].Expected, s.Findings[i].Seen = readable(f.Column), shortened(f.Expected), shortened(f.Seen)
	}
	if r.rows != nil {
		involved := a.involved(r)
		s.Strip = a.closeUp(r, involved)
		s.Header, s.Rows = a.excerpt(r, involved)
		s.Remarks = a.remarks(r, s.Header)
	}
	return s
}

func (a *Audit) remarks(r *record, header []string) (remarks []string) {
	if r.More > 0 {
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
	where, time := fmt.Sprint("line ", r.FirstLine), readable(r.first.time)
	if r.LastLine != r.FirstLine {
		where = fmt.Sprintf("lines %d to %d", r.FirstLine, r.LastLine)
	}
	where = a.inLog(r.first, where)
	if r.Episode != "" {
		where += " of episode " + shortened(r.Episode)
	}
	if r.last.time != r.first.time && r.last.time != "" {
		time += " to " + readable(r.last.time)
	}
	if r.first.time == "" {
		return where
	}
	return time + " · " + where
}

// involved returns the places of the columns that bear on an incident: its leading findings', and then
// those that their rules go by.
func (a *Audit) involved(r *record) (involved []int) {
	add := func(bears func(name string) bool) {
		for i, c := range a.columns {
			if bears(c.name) {
				involved = lists.Including(involved, i)
			}
		}
	}
	for _, f := range r.Leading() {
		add(func(name string) bool { return name == f.Column })
	}
	for _, f := range r.Leading() {
		add(func(name string) bool { return slices.Contains(f.Reads, name) })
	}
	return involved
}

// wrong reports whether a finding is about a cell of the i-th row. Where a line holds several steps, as
// a trace's does, only the value tells which.
func (r *record) wrong(i int, column, cell string) bool {
	line := r.rows[i].line
	shared := i > 0 && r.rows[i-1].line == line || i+1 < len(r.rows) && r.rows[i+1].line == line
	return slices.ContainsFunc(r.Findings, func(f piaget.Finding) bool {
		return f.Line == line && f.Column == column && (!shared || f.Seen == cell && r.from <= r.rows[i].number && r.rows[i].number <= r.to)
	})
}

// closeUp draws the first few of the columns involved, over an incident's excerpt.
func (a *Audit) closeUp(r *record, involved []int) strip {
	const most = 3
	involved = involved[:min(len(involved), most)]
	t, rows := newTimeline(lists.Pick(a.columns, involved)), share(len(r.rows))
	var during alarm
	for _, row := range r.rows {
		t.add(lists.Pick(row.cells(), involved))
		if row.number < r.from {
			during.From += 1 / rows
		} else if row.number <= r.to {
			during.Width += 1 / rows
		}
	}
	s := strip{Lanes: t.charts(thresholds(a.explanation.Controls...)), Alarms: []alarm{during}}
	for _, i := range slices.Compact([]int{0, len(r.rows) / 3, 2 * len(r.rows) / 3}) {
		s.Stamps = append(s.Stamps, stamp{share(i) / rows, readable(r.rows[i].time()), fmt.Sprint("line ", r.rows[i].line)})
	}
	if r.rows[len(r.rows)-1].number < r.to {
		s.Caption = "This is its start. It went on to line " + fmt.Sprint(r.LastLine, ".")
	}
	return s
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
		if row.number == r.from {
			before = leadIn
		} else if !slices.ContainsFunc(leading, func(f piaget.Finding) bool { return f.Line == row.line }) {
			continue
		}
		for j := max(i-before, 0); j < min(i+near+1, len(shown)); j++ {
			shown[j] = true
		}
	}

	timed := r.first.time != ""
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
			cells = append(cells, storyCell{Text: readable(row.time())})
		}
		for j, cell := range lists.Pick(row.cells(), columns) {
			if cell == "" && a.columns[columns[j]].hidden {
				cell = "?"
			}
			cells = append(cells, storyCell{readable(cell), r.wrong(i, a.columns[columns[j]].name, cell)})
		}
		rows = append(rows, storyRow{rows != nil && !shown[i-1], cells})
	}
	return header, rows
}
