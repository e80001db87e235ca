// Package automaton infers the values of one hidden element, row by row, and nothing else.
//
// It sees the data as numbered events, which may change the element, and numbered emission contexts, in
// which a result may depend on it. [LearnDFA] searches for a deterministic machine, and [FitHMM] fits a
// small hidden Markov model. Both work on flat tables, which are far quicker to rescore than trees, and
// leave the last word to the trees that are grown on their answer.
package automaton

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
)

// A Value is a result, or a value of the element. Both count from 1.
type Value = experience.Value

// A Problem asks for an element that explains some results. Its slices have an entry for each row.
type Problem struct {
	Runs []experience.Run
	// Events number, from 0, what the element's next value may depend on besides its present one.
	Events []int32
	// Actions number them more coarsely: events of one action differ only in circumstances.
	Actions  []int32
	Channels []Channel
	// Focus is a row whose result in the first channel needs explaining, or -1.
	Focus int
	// Start holds the values to improve on, or is nil.
	Start []Value
	// Most is the limit on the element's values, and Modest that on those added one distinction at a time.
	Most, Modest int
	// MergeFirst has [LearnDFA] begin by merging prefixes.
	MergeFirst bool
	// EMTries is how many of [LearnDFA]'s last tries may be made by fitting an HMM, which is slow.
	EMTries int
	// Bar is the bits that the results take as things stand, or 0.
	Bar float64
	// Chance is the price of leaving an update to chance.
	Chance float64
}

// A Channel is an output. Its contexts number, from 0, what its result may depend on besides the element.
type Channel struct {
	Contexts []int32
	Results  []Value
	Code     *mdl.Code
}

// A trace is a problem as one sequence of symbols. A row takes one tick for each channel, of which
// only the last has an event; a run takes one more at its head, whose event chooses the first value.
type trace struct {
	problem  *Problem
	ticks    []int32 // symbols
	ends     []int   // of the runs, in ticks
	rows     []int32 // each row's first tick
	channels int

	event, emission []int32 // by symbol
	events          int     // of which the first is wait
	firstStart      int     // the events from here on start a run
	action          []int32 // by event
	actions         int
	circumstantial  bool // some action has several events
	emissions       []emission
	contexts        []emissionContext
	focus           int32 // a context

	table []entry // scratch space for evaluating machines
}

const (
	wait       = 0 // the event that changes nothing
	noEmission = 0 // the emission of a tick that shows nothing
)

// An emission is a context with one of its results.
type emission struct {
	context int32
	result  Value
	n       int
}

// An emissionContext is all that a channel's result depends on, besides the element.
type emissionContext struct {
	channel   int32
	emissions []int32
	n         int
	code      *mdl.Code
}

func newTrace(p *Problem) *trace {
	t := &trace{problem: p, channels: len(p.Channels), rows: make([]int32, len(p.Events)), emissions: []emission{noEmission: {context: -1}}}
	for _, event := range p.Events {
		t.firstStart = max(t.firstStart, int(event)+2)
	}
	t.events = t.firstStart + 1
	t.ticks = make([]int32, 0, len(p.Events)*len(p.Channels)+len(p.Runs))
	var contexts, emissions, symbols Pairs

	tick := func(event, emission int32) {
		symbol := symbols.Number(emission, event)
		if int(symbol) == len(t.event) {
			t.event = append(t.event, event)
			t.emission = append(t.emission, emission)
		}
		t.ticks = append(t.ticks, symbol)
	}
	emissionOf := func(channel, row int) int32 {
		c := &p.Channels[channel]
		if c.Results[row] == experience.Missing {
			return noEmission
		}
		id := contexts.Number(int32(channel), c.Contexts[row])
		if int(id) == len(t.contexts) {
			t.contexts = append(t.contexts, emissionContext{channel: int32(channel), code: c.Code})
		}
		e := 1 + emissions.Number(id, int32(c.Results[row]))
		if int(e) == len(t.emissions) {
			t.emissions = append(t.emissions, emission{context: id, result: c.Results[row]})
			t.contexts[id].emissions = append(t.contexts[id].emissions, e)
		}
		t.contexts[id].n++
		t.emissions[e].n++
		return e
	}
	for _, run := range p.Runs {
		start := t.firstStart
		if !run.Starts { // each such run may begin with a value of its own
			start = t.events
			t.events++
		}
		tick(int32(start), noEmission)
		for row := run.From; row < run.To; row++ {
			t.rows[row] = int32(len(t.ticks))
			for channel := range p.Channels {
				event := int32(wait)
				if channel == len(p.Channels)-1 && row+1 < run.To {
					event = p.Events[row] + 1
				}
				tick(event, emissionOf(channel, row))
			}
		}
		t.ends = append(t.ends, len(t.ticks))
	}
	t.relate(p)
	t.focus = -1
	if p.Focus >= 0 {
		t.focus = t.emissions[t.emission[t.ticks[t.rows[p.Focus]]]].context
	}
	return t
}

// relate groups the events by action. Waiting and starting count as actions too.
func (t *trace) relate(p *Problem) {
	const waiting, starting, acting = 0, 1, 2
	t.action = slices.Repeat([]int32{starting}, t.events)
	t.action[wait] = waiting
	for row, event := range p.Events {
		t.action[event+1] = acting + p.Actions[row]
	}
	t.actions = int(slices.Max(t.action)) + 1
	t.circumstantial = !slices.Equal(p.Events, p.Actions)
}

// runs yields the first tick of each run, and the one after its last.
func (t *trace) runs(yield func(from, to int) bool) { spans(t.ends, yield) }

func spans(ends []int, yield func(from, to int) bool) {
	from := 0
	for _, to := range ends {
		if !yield(from, to) {
			return
		}
		from = to
	}
}

// spread turns a value for each row into one for each tick. A run's head has the origin.
func (t *trace) spread(values []Value) []Value {
	path := make([]Value, len(t.ticks))
	row := 0
	for from, to := range t.runs {
		for tick := from + 1; tick < to; tick++ {
			if row+1 < len(t.rows) && int(t.rows[row+1]) == tick {
				row++
			}
			path[tick] = values[row]
		}
	}
	return path
}

// gather is the inverse of spread.
func (t *trace) gather(path []Value) []Value { return lists.Pick(path, t.rows) }
