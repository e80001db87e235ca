package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/logfile"
)

// An Audit checks logs against a model, and keeps what a page about them needs: a summary of each column
// over time, and the rows around the largest incidents. What it keeps does not grow with the logs.
type Audit struct {
	model       *piaget.Model
	options     piaget.CheckOptions
	explanation piaget.Explanation
	columns     []column

	logs, notes []string
	stopped     string   // why, if it did
	empty       []string // columns without a value in some log
	timeline    *timeline
	places      []place // by bucket, of its first row
	troubled    []bool  // by bucket: an incident that is not kept lies in it
	incidents   int
	kept        []*record // the largest first
	blamed      map[string]int

	// These are of the log in hand.
	recent   *recent
	open     map[string][]*record // by episode
	excerpts int                  // that open records hold
}

const (
	mostKept = 100
	// An excerpt has so many rows of an episode before an incident, and at most so many from its start on.
	rowsBefore, rowsFrom = 24, 120
)

// A place says where a row stands.
type place struct {
	log, line int
	time      string
}

// A record is an incident, with what is known of its rows.
type record struct {
	piaget.Incident
	from, to    int // among all rows
	first, last place
	length      int // in rows of its episode
	rows        []row
}

func (r *record) size() int { return len(r.Findings) + r.More }

// NewAudit returns an audit that has read no log yet.
func NewAudit(model *piaget.Model, options piaget.CheckOptions) *Audit {
	a := &Audit{model: model, options: options, explanation: model.Explain(), blamed: map[string]int{}}
	a.columns = columnsOf(model, a.explanation.Hidden)
	a.timeline, a.recent = newTimeline(a.columns), newRecent(len(a.columns))
	return a
}

// Rows returns the number of rows checked.
func (a *Audit) Rows() int { return a.timeline.rows }

// Incidents returns the number of incidents found.
func (a *Audit) Incidents() int { return a.incidents }

// Read checks a log that was opened with the model's layout. The name is what to call it. After an error
// the page still tells what was found up to there, and that the check stopped.
func (a *Audit) Read(log *logfile.Reader, name string) error {
	checker, err := a.model.Checker(a.options)
	if err != nil {
		return err
	}
	if a.logs == nil {
		for _, caveat := range checker.Caveats() {
			a.notes = append(a.notes, caveat+"; a higher sensitivity changes that")
		}
	}
	a.logs, a.open = append(a.logs, name), map[string][]*record{}
	clear(a.recent.latest)
	log.RequireValues()
	if err = a.follow(log, checker); err == io.EOF {
		a.close(checker.Abandon(log.LeftOut))
		a.close(checker.End())
		err = nil
		for _, name := range log.Empty() {
			a.empty = lists.Including(a.empty, name)
		}
	} else {
		a.close(checker.Pending())
		a.Stop(err)
	}
	for _, note := range log.Notes() {
		a.notes = append(a.notes, a.local(note))
	}
	return err
}

// Stop makes the page say that the check was cut short, and why. Only the first reason counts.
func (a *Audit) Stop(reason error) { a.stopped = cmp.Or(a.stopped, a.local(reason.Error())) }

// local drops any folders that come before the latest log's name in a message.
func (a *Audit) local(message string) string {
	if a.logs == nil {
		return message
	}
	return message[max(strings.Index(message, a.logs[len(a.logs)-1]+":"), 0):]
}

func (a *Audit) follow(log *logfile.Reader, checker *piaget.Checker) error {
	var cells []string
	var hidden []int
	for {
		step, err := log.Read()
		if err != nil {
			return err
		}
		if step.Line > 0 {
			cells, hidden = append(append(cells[:0], step.Inputs...), step.Outputs...), checker.Hidden(hidden[:0], step.Episode)
			for k, v := range hidden {
				cells = append(cells, "")
				if v >= 0 {
					cells[len(cells)-1] = a.explanation.Hidden[k].Values[v]
				}
			}
			a.add(step, log.RowTime(), cells)
		}
		over, err := checker.Check(step)
		if err != nil {
			return err
		}
		a.close(over)
		for number := range checker.Open(step.Episode) {
			if open := a.open[step.Episode]; len(open) == 0 || open[len(open)-1].Number < number {
				a.open[step.Episode] = append(open, a.begin(step.Episode, number))
			}
		}
	}
}

func (a *Audit) add(step piaget.Step, time string, cells []string) {
	width := a.timeline.width
	a.recent.add(step.Episode, step.Line, time, cells)
	a.timeline.add(cells)
	if a.timeline.width > width {
		a.places = halve(a.places, func(first, _ place) place { return first })
		a.troubled = halve(a.troubled, func(a, b bool) bool { return a || b })
	}
	if len(a.places)*a.timeline.width < a.timeline.rows {
		a.places = append(a.places, a.place(a.recent.last(step.Episode)))
	}
	// The start of a long incident would be forgotten by its end.
	for _, r := range a.open[step.Episode] {
		r.length++
		if r.length == rowsFrom && a.excerpts < mostKept {
			r.rows = a.recent.around(step.Episode, r.from, rowsBefore, rowsFrom)
			if r.rows != nil {
				a.excerpts++
			}
		}
	}
}

func (a *Audit) place(r *row) place { return place{len(a.logs) - 1, r.line, r.time()} }

// begin starts a record at an episode's latest row.
func (a *Audit) begin(episode string, number int) *record {
	r := &record{Incident: piaget.Incident{Number: number}, from: -1, first: place{log: len(a.logs) - 1}, length: 1}
	if row := a.recent.last(episode); row != nil {
		r.from, r.first = row.number, a.place(row)
	}
	return r
}

// close takes incidents that are over.
func (a *Audit) close(incidents []piaget.Incident) {
	for _, incident := range incidents {
		r := a.take(incident)
		r.Incident, r.first.line = incident, incident.FirstLine
		a.locate(r)
		a.incidents++
		a.blamed[incident.Findings[0].Column]++
		a.keep(r)
	}
}

// take returns an incident's record, which is no longer open.
func (a *Audit) take(incident piaget.Incident) *record {
	open := a.open[incident.Episode]
	at := slices.IndexFunc(open, func(r *record) bool { return r.Number == incident.Number })
	if at < 0 {
		return a.begin(incident.Episode, incident.Number)
	}
	r := open[at]
	a.open[incident.Episode] = slices.Delete(open, at, at+1)
	if len(open) == 1 {
		delete(a.open, incident.Episode)
	}
	if r.rows != nil {
		a.excerpts--
	}
	return r
}

// locate finds the rows at which an incident starts and ends.
func (a *Audit) locate(r *record) {
	if r.from < 0 { // its episode has long been idle
		r.from = a.nearest(r.first)
	}
	last := a.recent.last(r.Episode)
	for ; last != nil && (last.line != r.LastLine || r.size() == 1) && last.number > r.from; last = a.recent.before(last) {
		r.length--
	}
	r.last = (place{log: r.first.log, line: r.LastLine})
	if last != nil {
		r.to, r.last.time = last.number, last.time()
	} else {
		r.to = max(r.from, a.nearest(r.last))
	}
}

// nearest returns the first row of the bucket that a line is in.
func (a *Audit) nearest(p place) int {
	after, _ := slices.BinarySearchFunc(a.places, p, func(a, b place) int { return cmp.Or(a.log-b.log, a.line-b.line-1) })
	return max(after-1, 0) * a.timeline.width
}

// keep ranks a record, and leaves of the smallest only a mark on the timeline.
func (a *Audit) keep(r *record) {
	at, _ := slices.BinarySearchFunc(a.kept, r, func(a, b *record) int {
		return cmp.Or(b.size()-a.size(), cmp.Compare(b.Findings[0].Weight, a.Findings[0].Weight), a.from-b.from)
	})
	if at < mostKept && r.rows == nil {
		r.rows = a.recent.around(r.Episode, r.from, rowsBefore, rowsFrom)
	}
	a.kept = slices.Insert(a.kept, at, r)
	if len(a.kept) > mostKept {
		r, a.kept = a.kept[mostKept], a.kept[:mostKept]
		for bucket := r.from / a.timeline.width; bucket <= r.to/a.timeline.width; bucket++ {
			*reach(&a.troubled, bucket) = true
		}
	}
}
