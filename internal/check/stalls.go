package check

import (
	"cmp"
	"fmt"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/phrase"
)

// A stall is a status's keeping one value. Where the model cannot say when it should switch, no one row is
// wrong, and only the length shows that a busy status has stopped.
type stall struct {
	value      experience.Value
	rows, line int             // its length, and where it began until that is reported
	time       experience.Time // of that line
}

// watchStalls counts the rows for which each status has kept its value for no reason that the model knows.
// The tracker has been told the step's inputs.
func (r *ruleInspector) watchStalls(step experience.Step, outputs []experience.Value, report func(Finding)) {
	if len(r.busy) == 0 {
		return
	}
	m, stalls := r.tracker.Model, r.stalls[step.Episode]
	if stalls == nil || step.Gap {
		stalls = make([]stall, len(r.busy))
		r.stalls[step.Episode] = stalls
	}
	for i, j := range r.busy {
		s := &stalls[i]
		v := outputs[j]
		c := len(step.Inputs) + j
		if v != s.value {
			*s = stall{value: v, line: step.Line, time: step.Time}
		}
		stays := m.Census.Columns[c].Stays
		if v == experience.Missing || int(v) > len(stays) || r.explainsStay(j) {
			continue
		}
		s.rows++
		if limit := stays[v-1].Limit(); limit > 0 && s.rows > limit {
			name := m.Layout.Outputs[j]
			report(Finding{
				Line: cmp.Or(s.line, step.Line), Time: s.time, Column: name, Expected: "a change", Seen: step.Outputs[j], Weight: certainBits,
				departure: departure{kind: stuck, detail: step.Outputs[j]},
				Rule:      fmt.Sprintf("%s stays %s for at most %s [%d in training]", phrase.Quote(name), phrase.Quote(step.Outputs[j]), phrase.Plural(limit, "row"), stays[v-1].Longest),
			})
			s.line, s.time = 0, experience.Time{}
		}
	}
}

// explainsStay reports whether something else tells if an output should still have its value: a control
// with a cause for each way to leave it, a sequence, or a rule that goes by what is done to the system.
func (r *ruleInspector) explainsStay(output int) bool {
	m := r.tracker.Model
	if c := len(m.Layout.Inputs) + output; r.lawful[output] {
		return m.Laws.Sequenced(c) || r.tracker.Follower.Awaits(m.Laws.Control(c))
	}
	return r.driven[output] && !r.tracker.Filter.Predict(output).Decider.Chance
}
