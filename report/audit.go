package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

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
	columnAt    map[string]int

	logs, notes         []string
	stopped             string   // why, if it did
	empty               []string // columns without a value in some log
	timeline            *timeline
	rows                atomic.Int64
	latest              place
	disordered, mixed   bool // time has gone back; there are several episodes
	incidents, withheld int
	kept                []*record // the largest first
	blamed              map[string]int

	// These are of the log in hand.
	recent   *recent
	open     map[int]*record // by number
	excerpts int             // that open records hold
}

// NewAudit returns an audit that has read no log yet.
func NewAudit(model *piaget.Model, options piaget.CheckOptions) *Audit {
	options.Inspect = true
	a := &Audit{model: model, options: options, explanation: model.Explain(), blamed: map[string]int{}, columnAt: map[string]int{}}
	a.columns = columnsOf(model, a.explanation.Hidden)
	for i, c := range slices.Backward(a.columns) {
		a.columnAt[c.name] = i
	}
	a.timeline, a.recent = newTimeline(a.columns), newRecent(len(a.columns))
	return a
}

// Rows returns the number of rows checked. Another goroutine may call it while a log is read.
func (a *Audit) Rows() int { return int(a.rows.Load()) }

// Incidents returns the number of incidents found.
func (a *Audit) Incidents() int { return a.incidents }

// Withheld returns the number of others, which were like accepted ones.
func (a *Audit) Withheld() int { return a.withheld }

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
	a.logs, a.open, a.excerpts = append(a.logs, name), map[int]*record{}, 0
	clear(a.recent.latest)
	log.RequireValues()
	if err = a.follow(log, checker); err == io.EOF {
		a.take(checker, checker.Abandon(log.LeftOut))
		a.take(checker, checker.End())
		err = nil
		for _, name := range log.Empty() {
			a.empty = lists.Including(a.empty, name)
		}
	} else {
		a.close(checker.Pending())
		a.Stop(err)
	}
	a.withheld += checker.Withheld()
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
	var allowed []span
	for {
		step, err := log.Read()
		if err != nil {
			return err
		}
		hidden = checker.Hidden(hidden[:0], step.Episode)
		withheld := checker.Withheld()
		over, err := checker.Check(step)
		if err != nil {
			return err
		}
		if step.Line > 0 {
			cells, allowed = a.appendHidden(append(append(cells[:0], step.Inputs...), step.Outputs...), hidden), allowed[:0]
			for _, limits := range checker.Latest().Allowed {
				allowed = append(allowed, span{limits.Low, limits.High})
			}
			a.add(step, cells, allowed)
		}
		a.take(checker, over)
		if checker.Withheld() > withheld {
			a.forgetWithheld(checker)
		}
	}
}

func (a *Audit) appendHidden(cells []string, values []int) []string {
	for k, v := range values {
		cells = append(cells, "")
		if v >= 0 {
			cells[len(cells)-1] = a.explanation.Hidden[k].Values[v]
		}
	}
	return cells
}

func (a *Audit) add(step piaget.Step, cells []string, allowed []span) {
	at := place{number: a.timeline.rows, log: len(a.logs) - 1, line: step.Line, time: cmp.Or(step.Time, a.latest.time)}
	if step.Gap {
		at.lost = max(step.Lost, 1)
	}
	a.disordered = a.disordered || at.number > 0 && !(at.time.Since(a.latest.time) >= 0)
	a.latest = a.recent.add(step.Episode, at, cells, allowed)
	a.mixed = a.mixed || len(a.recent.latest) > 1
	a.timeline.add(a.latest, cells, allowed)
	a.rows.Add(1)
}

// take records a checker's latest findings, and then the incidents that are over.
func (a *Audit) take(checker *piaget.Checker, over []piaget.Incident) {
	for _, f := range checker.Latest().Filed {
		r := a.open[f.Incident]
		if r == nil {
			r = &record{Incident: piaget.Incident{Episode: f.Episode}}
			a.open[f.Incident] = r
		}
		r.add(placed{f.Finding, a.locate(f.Episode, f.Finding)}, a.timeline.width)
		// The start of a long incident would be forgotten by its end.
		if !r.excerpted && r.length() > rowsFrom && a.excerpts < mostKept {
			r.rows, r.excerpted = a.recent.around(f.Episode, r.first.number, rowsBefore, rowsFrom), true
			a.excerpts++
		}
	}
	a.close(over)
}

// locate returns the place of a finding's row, or if that is forgotten one in the same bucket.
func (a *Audit) locate(episode string, f piaget.Finding) place {
	for r := a.recent.last(episode); r != nil; r = a.recent.before(r) {
		if r.line == f.Line {
			return r.place
		}
	}
	at := place{log: len(a.logs) - 1, line: f.Line, time: f.Time}
	after, _ := slices.BinarySearchFunc(a.timeline.places, at, func(a, b place) int { return cmp.Or(a.log-b.log, a.line-b.line-1) })
	at.number = max(after-1, 0) * a.timeline.width
	return at
}

func (a *Audit) forgetWithheld(checker *piaget.Checker) {
	for _, number := range slices.Collect(maps.Keys(a.open)) {
		if !slices.Contains(slices.Collect(checker.Open(a.open[number].Episode)), number) {
			a.remove(number)
		}
	}
}

// remove returns a record, which is no longer open.
func (a *Audit) remove(number int) *record {
	r := a.open[number]
	delete(a.open, number)
	if r.excerpted {
		a.excerpts--
	}
	return r
}

// close takes incidents that are over.
func (a *Audit) close(incidents []piaget.Incident) {
	for _, incident := range incidents {
		r := a.remove(incident.Number)
		r.Incident = incident
		for name, rows := range r.faults {
			if column, ok := a.columnAt[name]; ok {
				for _, row := range rows {
					a.timeline.blame(column, row)
				}
			}
		}
		r.faults = nil
		a.incidents++
		a.blamed[incident.Findings[0].Column]++
		a.keep(r)
	}
}

// keep ranks a record. The smaller ones lose their rows, and of the smallest only the faulty points are left.
func (a *Audit) keep(r *record) {
	at, _ := slices.BinarySearchFunc(a.kept, r, func(a, b *record) int {
		return cmp.Or(b.size-a.size, cmp.Compare(b.Findings[0].Weight, a.Findings[0].Weight), a.first.number-b.first.number)
	})
	if at < mostKept && r.rows == nil {
		r.rows = a.recent.around(r.Episode, r.first.number, rowsBefore, rowsFrom)
	}
	a.kept = slices.Insert(a.kept, at, r)
	if len(a.kept) > mostKept {
		a.kept[max(at, mostKept)].abridge()
	}
	a.kept = a.kept[:min(len(a.kept), mostListed)]
}
