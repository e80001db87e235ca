package check

import (
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
)

// An endInspector finds broken invariants of episodes: an event too many at once, and the rest at the end.
type endInspector struct {
	words      explain.Wording
	invariants []ending.Invariant
	risky      int    // invariants that are not checked
	outputs    []int  // that have invariants
	filled     []bool // by output: training had no empty cell, so one is an event that was lost
	limits     map[outputEvent][]*ending.Invariant
	episodes   map[string]*tallied
}

type outputEvent struct {
	output int
	event  ending.Event
}

type tallied struct {
	tallies []ending.Tally // by output
	// incomplete says, by output, that rows are missing or unreadable, which may have held anything.
	incomplete []bool
}

// invariantBits is the weight of a broken invariant, which tells that something is wrong better than where.
const invariantBits = 10

func newEndInspector(m *model.Model, tolerance float64) *endInspector {
	e := &endInspector{words: m.Wording(), limits: map[outputEvent][]*ending.Invariant{}, episodes: map[string]*tallied{}}
	for _, column := range m.Census.Columns[len(m.Layout.Inputs):] {
		e.filled = append(e.filled, column.Dropouts.Count == 0)
	}
	for _, v := range m.Endings {
		if v.Risk > tolerance {
			e.risky++
			continue
		}
		if key := (outputEvent{v.Output, v.Event}); v.Kind == ending.AtMost {
			e.limits[key] = append(e.limits[key], &v)
		} else {
			e.invariants = append(e.invariants, v)
		}
		e.outputs = lists.Including(e.outputs, v.Output)
	}
	return e
}

func (e *endInspector) inspect(step experience.Step, report func(Finding)) {
	if len(e.outputs) == 0 {
		return
	}
	episode := e.episodes[step.Episode]
	if episode == nil {
		episode = &tallied{make([]ending.Tally, len(step.Outputs)), make([]bool, len(step.Outputs))}
		e.episodes[step.Episode] = episode
		if step.Last && model.Blank(step) {
			return // the episode is empty, and no value is missing from it
		}
	}
	for _, j := range e.outputs {
		event, tally := e.words.Vocabularies[len(step.Inputs)+j].Value(step.Outputs[j]), &episode.tallies[j]
		tally.Add(event)
		episode.incomplete[j] = episode.incomplete[j] || step.Gap || event == experience.Unseen || event == experience.Missing && e.filled[j]
		for _, v := range e.limits[outputEvent{j, event}] {
			if tally.Count(event) == v.Count+1 {
				report(e.finding(*v, tally, step.Line))
			}
		}
	}
}

func (e *endInspector) end(name string, line int, report func(Finding)) {
	episode := e.episodes[name]
	if episode == nil {
		return
	}
	delete(e.episodes, name)
	for _, v := range e.invariants {
		if tally := &episode.tallies[v.Output]; !episode.incomplete[v.Output] && v.Broken(tally) {
			report(e.finding(v, tally, line))
		}
	}
}

func (e *endInspector) finding(v ending.Invariant, tally *ending.Tally, line int) Finding {
	invariant, event := e.words.Invariant(v), e.words.Event(v, v.Event)
	f := Finding{Line: line, Column: invariant.Column, Rule: invariant.Claim + " " + invariant.Evidence(), Weight: invariantBits, counted: v.Kind != ending.NotLast}
	f.Expected, f.Seen = event+" "+phrase.Times(v.Due(tally)), "it "+phrase.Times(tally.Count(v.Event))+" by the episode's end"
	switch v.Kind {
	case ending.AtMost:
		f.Expected, f.Seen = "no more "+event, event
	case ending.NotLast:
		f.Expected = "more after " + event
		f.Seen = "the episode end too soon"
		f.Weight = invariantBits + 1
		f.departure = departure{kind: cutShort, detail: event}
	}
	return f
}

func (e *endInspector) caveats() []string {
	if e.risky == 0 {
		return nil
	}
	return []string{"training had too many odd episodes for " + phrase.Plural(e.risky, "invariant") + " to be checked"}
}
