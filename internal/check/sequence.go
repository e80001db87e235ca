package check

// Findings of step sequences: a step that is skipped, slow or cut short.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// inspectSequences reports the missteps at a step. Each is laid to a signal that shows it, and outranks what it upsets.
func (l *lawInspector) inspectSequences(step experience.Step, report func(Finding)) {
	for _, m := range l.watcher.Missteps(l.tracker.Follower) {
		q, c := l.sequences[m.Sequence.Column], m.Sequence.Signals[m.Signal]
		what, how := misstepText(q, m)
		f := Finding{
			Line: step.Line, Column: q.Signals[m.Signal], Expected: l.wording.Spell(c, m.Expected), Seen: model.Cell(step, c),
			Rule:  what + ": " + how + " " + phrase.Evidence(q.Steps[m.Step].Visits, "time", 0),
			Reads: append([]string{q.Name}, q.Signals...), Weight: certainBits + 1, awaited: true, sequence: q.Name,
			departure: departure{kind: misstep, detail: what},
		}
		f.sources = f.Reads
		if m.Fault == measure.Jumped { // a step that seemed slow may have been two, with the one between them skipped
			f.Weight++
			f.sudden = true
		}
		report(f)
	}
}

// upset reports whether the named sequence, if there is one, is still feeling a fault in an episode.
func (r *ruleInspector) upset(episode, sequence string) bool {
	if sequence == "" {
		return false
	}
	t := r.tracker
	t.TurnTo(episode)
	return t.Follower.Upset(slices.IndexFunc(t.Model.Laws.Sequences, func(q measure.Sequence) bool { return r.laws.sequences[q.Column].Name == sequence }))
}

// misstepText says what went wrong with a step, and how it should have gone.
func misstepText(q rule.StepSequence, m measure.Misstep) (what, how string) {
	step := q.Steps[m.Step]
	name := func(s rule.SequenceStep) string { return fmt.Sprintf("%s %d (%s)", q.Name, s.Number, s.Text) }
	ending := "it ends as " + q.Ending(step)
	switch m.Fault {
	case measure.Slow:
		return name(step) + " was slow", "it takes " + step.Lasts(q.Unit)
	case measure.Hasty:
		return name(step) + " was cut short", "it takes " + step.Lasts(q.Unit) + ", and lasted " + q.Unit.Spell(m.Lasted)
	case measure.Overdue:
		return name(step) + " ran on", ending
	case measure.TooSoon:
		return name(step) + " was cut short", ending
	case measure.Astray:
		return "the signals left the sequence at " + name(step), ending
	}
	var skipped []string
	for at := (m.Step + 1) % len(q.Steps); at != m.To; at = (at + 1) % len(q.Steps) {
		merged := (at+1)%len(q.Steps) == m.To && slices.Equal(q.Steps[at].Shows, step.Shows) // nothing showed it begin
		if !q.Steps[at].Optional && !merged {
			skipped = append(skipped, name(q.Steps[at]))
		}
	}
	leap := fmt.Sprintf("the machine went from %d to %d", step.Number, m.To+1)
	switch {
	case len(skipped) == 0 || 2*len(skipped) > len(q.Steps):
		return name(q.Steps[m.To]) + " came out of order", leap
	case len(skipped) == 1:
		return skipped[0] + " was skipped", leap
	}
	return strings.Join(skipped, " and ") + " were skipped", leap
}
