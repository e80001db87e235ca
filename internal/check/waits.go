package check

import (
	"cmp"
	"container/heap"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
)

// A waitInspector finds steps that come far too late. One that never comes is found as soon as the rows of
// other episodes show that its time is up.
type waitInspector struct {
	model    *model.Model
	limits   map[measure.Ends]waitLimit
	episodes map[string]*waiting
	due      deadlines
}

type waitLimit struct {
	rule.Wait
	due bool
}

// A waiting episode is at its latest step.
type waiting struct {
	event    experience.Value
	line     int
	time     experience.Time
	report   func(Finding)
	deadline float64
	place    int // among the deadlines, or -1
}

func newWaitInspector(m *model.Model, tolerance float64) *waitInspector {
	w := &waitInspector{model: m, limits: map[measure.Ends]waitLimit{}, episodes: map[string]*waiting{}}
	if waits := m.Census.Waits; waits != nil {
		for _, wait := range waits.Kinds {
			w.limits[wait.Ends] = waitLimit{m.Wording().Wait(waits.Column, &wait, tolerance, m.Clock().Dated), wait.Due && waits.Ordered}
		}
	}
	return w
}

func (w *waitInspector) inspect(step experience.Step, report func(Finding)) {
	if len(w.limits) == 0 {
		return
	}
	column := w.model.Census.Waits.Column
	event, e := w.model.Vocabularies[column].Value(model.Cell(step, column)), w.episodes[step.Episode]
	if e == nil {
		e = &waiting{report: report, place: -1}
		w.episodes[step.Episode] = e
	}
	w.stopWaiting(e)
	limit := cmp.Or(w.limits[measure.Ends{After: e.event, For: event}], w.limits[measure.Ends{After: e.event}], w.limits[measure.Ends{}])
	if waited := step.Time.Since(e.time); limit.Support > 0 && waited > limit.Limit && !step.Gap {
		report(w.finding(limit, step.Line, step.Time, "it after", waited))
	}
	e.event, e.line = event, step.Line
	e.time = step.Time
	if next := w.limits[measure.Ends{After: event}]; next.due && step.Time.Known() {
		e.deadline = step.Time.Seconds + next.Limit
		heap.Push(&w.due, e)
	}
	for step.Time.Known() && len(w.due) > 0 && w.due[0].deadline < step.Time.Seconds {
		overdue := heap.Pop(&w.due).(*waiting)
		overdue.report(w.finding(w.limits[measure.Ends{After: overdue.event}], overdue.line, overdue.time, "none for", step.Time.Since(overdue.time)))
	}
}

func (w *waitInspector) finding(limit waitLimit, line int, time experience.Time, what string, waited float64) Finding {
	dated := w.model.Clock().Dated
	return Finding{
		Line: line, Time: time, Column: cmp.Or(limit.Column, w.model.Layout.Time, "time"), Rule: limit.Text + " " + limit.Evidence(), Weight: certainBits,
		Expected:  explain.Awaited(limit.Wait) + " within " + explain.Duration(limit.Limit, dated),
		Seen:      what + " " + explain.Duration(numeric.Round(waited, waited/100), dated),
		departure: departure{kind: slow, detail: limit.Text, off: waited},
	}
}

func (w *waitInspector) stopWaiting(e *waiting) {
	if e.place >= 0 {
		heap.Remove(&w.due, e.place)
	}
}

func (w *waitInspector) end(episode string, _ int, _ func(Finding)) {
	if e := w.episodes[episode]; e != nil {
		w.stopWaiting(e)
		delete(w.episodes, episode)
	}
}

func (w *waitInspector) caveats() []string { return nil }

// deadlines is a heap of episodes, the first to be overdue on top.
type deadlines []*waiting

func (d deadlines) Len() int           { return len(d) }
func (d deadlines) Less(i, j int) bool { return d[i].deadline < d[j].deadline }

func (d deadlines) Swap(i, j int) {
	d[i], d[j] = d[j], d[i]
	d[i].place, d[j].place = i, j
}

func (d *deadlines) Push(e any) {
	e.(*waiting).place = len(*d)
	*d = append(*d, e.(*waiting))
}

func (d *deadlines) Pop() any {
	last := (*d)[len(*d)-1]
	last.place = -1
	*d = (*d)[:len(*d)-1]
	return last
}
