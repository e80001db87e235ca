package learn

import (
	"context"
	"math/rand/v2"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/world/mealy"
)

// An Adviser holds a machine for the system, as an agent does that chooses its actions to test one.
type Adviser interface {
	// Advice returns the machine that it now holds, if there is one.
	Advice() (advice Advice, ok bool)
	// Weighed is told how long the model that follows the advice was, against the one that the learner
	// found itself. The learner kept the shorter.
	Weighed(ratio float64)
}

// Advice is a machine that is said to be the system.
type Advice struct {
	// Machine has several inputs or outputs joined by commas. It may be partial.
	Machine mealy.Machine
	// Exact says that it gives every step, and that the system has shown itself to be free of noise.
	Exact bool
	// Settled says that it has long passed every test.
	Settled bool
}

// Heed makes the learner consult an adviser whenever it reflects.
func (l *Learner) Heed(adviser Adviser) { l.adviser = adviser }

// theorise returns the best theory for a decoding's steps, with any change in the system on record.
func (l *Learner) theorise(ctx context.Context, before *hidden.Decoding, thorough bool) *hidden.Decoding {
	after := l.search(ctx, before, thorough)
	words := explain.Wording{Layout: l.layout, Vocabularies: l.vocabularies, Theory: after.Theory, Laws: l.laws, Data: l.data}
	after.Theory = after.Theory.Noting(words.Changes(before.Theory, after.Contrasts(before.Table, l.inherited)))
	return after
}

// search returns the best theory for a decoding's steps, which may be the adviser's. The learner's own
// search goes on from its own theory, so that advice that turns out wrong leaves no trace.
func (l *Learner) search(ctx context.Context, given *hidden.Decoding, thorough bool) *hidden.Decoding {
	settings, rng := l.settings(thorough), rand.New(rand.NewPCG(l.options.Seed, uint64(l.steps)))
	own, proven := given, l.unadvised != nil
	if proven {
		own = hidden.Decode(l.unadvised.WithRecordOf(given.Theory), given.Table, model.Sizes(l.vocabularies), nil)
	}
	var best *hidden.Decoding
	var unadvised *hidden.Theory
	if advice, ok := l.advice(settings, given.Table); ok {
		advice.Proven = proven
		settings.Unchanged = advice.Exact && l.inherited == 0 // each test begins as earlier ones did, and would have shown it
		var ratio float64
		best, unadvised, ratio = hidden.FitWithAdvice(ctx, own, advice, settings, rng)
		l.adviser.Weighed(ratio)
	} else {
		best = hidden.Fit(ctx, own, settings, rng)
	}
	if proven && unadvised == nil && ctx.Err() != nil { // a search cut short has not shown that it beats the last advice
		return given
	}
	l.unadvised = unadvised
	return best
}

// advice returns the adviser's machine, if there is one that can be weighed.
func (l *Learner) advice(settings hidden.Settings, table *experience.Table) (hidden.Advice, bool) {
	const many = 256 // states
	if l.adviser == nil || l.laws != nil || l.data != nil || settings.MaxElements < 1 || table.Len() == 0 {
		return hidden.Advice{}, false
	}
	advice, ok := l.adviser.Advice()
	if n := len(advice.Machine.States); !ok || n == 0 || n > hidden.MaxValues {
		return hidden.Advice{}, false
	}
	trace := func(table *experience.Table) (states, after []experience.Value, against []bool) {
		return l.trace(advice.Machine, table)
	}
	return hidden.Advice{Trace: trace, Exact: advice.Exact, Settled: advice.Settled, Large: len(advice.Machine.States) > many}, true
}

// trace returns a machine's state, from 1, at each row of a table and after each run, and marks the runs that it does not give.
// A run whose episode's start has been forgotten begins in the state from which the machine gives most of it.
func (l *Learner) trace(machine mealy.Machine, table *experience.Table) (states, after []experience.Value, against []bool) {
	inputs, symbols := len(l.layout.Inputs), make([]string, len(l.vocabularies))
	states, against = make([]experience.Value, table.Len()), make([]bool, len(table.Runs))
	last := 0 // the state after the run that was last followed
	// follow notes the states along a run, and returns the first row that the machine does not give.
	follow := func(run experience.Run, state int, whole bool) int {
		failed := run.To
		for row := run.From; row < run.To && (whole || failed == run.To); row++ {
			for c, vocabulary := range l.vocabularies {
				symbols[c] = vocabulary.Symbol(table.Columns[c][row])
			}
			states[row] = experience.Value(state + 1)
			if t, ok := machine.States[state][strings.Join(symbols[:inputs], ",")]; ok {
				state = t.Next
				if t.Output != strings.Join(symbols[inputs:], ",") {
					failed = min(failed, row)
				}
			}
		}
		last = state
		return failed
	}
	for i, run := range table.Runs {
		start, furthest := machine.Start, -1
		for state := 0; !run.Starts && state < len(machine.States) && furthest < run.To; state++ {
			if row := follow(run, state, false); row > furthest {
				start, furthest = state, row
			}
		}
		against[i] = follow(run, start, true) < run.To
		after = append(after, experience.Value(last+1))
	}
	return states, after, against
}
