package measure

// How long each step of a sequence lasts, and what ends it.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// addSequence adds a sequence with its column, unless controls or schema trees would say it better.
func (st *study) addSequence(q Sequence) {
	if st.selfRegulated(&q) {
		return
	}
	q.Column, q.Held = len(st.Columns), make([]int, len(q.Steps))
	column := feature.Column{Role: feature.Result}
	for step := range q.Steps {
		column.Values = append(column.Values, float64(step+1))
	}
	st.Columns, st.Values, st.Sequences = append(st.Columns, column), append(st.Values, q.decode(st.Series)), append(st.Sequences, q)
	st.time(&q)
	q.Switches = inParallel(st, len(q.Switches), func(own *study, i int) Switch { return own.completeWay(&q, q.Switches[i]) })
	st.Sequences[len(st.Sequences)-1] = q
	if st.driven(&q) {
		st.Columns, st.Values, st.Sequences = st.Columns[:q.Column], st.Values[:q.Column], st.Sequences[:len(st.Sequences)-1]
		st.ForgetTimers()
	}
}

// time gives each step its visits and its durations.
func (st *study) time(q *Sequence) {
	if period := st.Clock.Step; period > 0 {
		q.Timed, q.Period = true, period
		for i := range q.Steps {
			q.Steps[i].Usual *= period
		}
	}
	durations := make([][]float64, len(q.Steps))
	visits, shortest := 0, math.Inf(1)
	var p position
	for row := range st.Len() {
		next := q.follow(p, st.Series, row)
		if next.move == advanced && next.begun && p.begun && p.possible.single() {
			lasted := max(q.elapsed(p, st.Series, row), q.Period/100)
			durations[p.step] = append(durations[p.step], math.Log(lasted))
			visits++
			shortest = min(shortest, lasted)
		}
		if next.possible != 0 {
			q.Held[next.step]++
			q.Steps[next.step].Visits += numeric.Count(next.rows == 1)
		}
		p = next
	}
	if 2*visits > st.Len() && q.Timed { // a log that has a row for each change times its steps exactly
		q.Period = min(q.Period, shortest/4)
	}
	for i, logs := range durations {
		if len(logs) == 0 {
			continue
		}
		step := &q.Steps[i]
		step.Usual = math.Exp(median(logs))
		// A row more or less is no fault, and the fewer the visits, the less their extremes say.
		leastDecay := 0.01 + q.Period/step.Usual/8 + 0.25/float64(len(logs))
		logs = normal(logs, leastDecay)
		step.Lasts = Span{math.Exp(slices.Min(logs)), math.Exp(slices.Max(logs))}
		if len(logs) >= fewestCycles {
			step.Short, step.Long = tailOf(logs, -1, leastDecay), tailOf(logs, 1, leastDecay)
			// Durations of whole rows look more scattered than they are. An exponential tail would have spread them this far.
			widest := max((slices.Max(logs)-slices.Min(logs))/math.Log(float64(len(logs))), leastDecay)
			step.Short.Decay, step.Long.Decay = min(step.Short.Decay, widest), min(step.Long.Decay, widest)
		}
		for _, x := range []*float64{&step.Usual, &step.Lasts.Low, &step.Lasts.High} {
			*x = numeric.Round(*x, q.Period/100)
		}
	}
}

// completeWay gives a switch of steps its counts and its odds, and its cause if a measurement or an input is one.
func (st *study) completeWay(q *Sequence, sw Switch) Switch {
	const depth, enough = 4, 0.7
	search := st.searchCauses(q.Column, &sw)
	sw.Count, sw.Chances = search.happens.count(search.rows), len(search.rows)
	age := feature.Feature{Kind: feature.Age, Column: q.Column, Lag: 1}
	if lasts := q.Steps[int(sw.From)-1].Lasts; sw.Count >= fewestCycles && lasts.width() > float64(q.Jitter)*q.Period {
		search.features = lists.Keep(search.candidates(q.Column, nil), func(g feature.Feature) bool {
			column := &st.Columns[g.Column]
			return g.Kind == feature.Value && !slices.Contains(q.Signals, g.Column) && (column.Measured() || column.Role == feature.Given)
		})
		if ranked := search.rank(search.rows, search.happens, append(search.features, age)); len(ranked) > 0 && ranked[0].Feature != age {
			causes := [][]feature.Test{{ranked[0].Test}}
			if _, explained := search.judge(causes); explained >= enough {
				search.settle(&sw, causes)
				sw = st.completeSwitch(q.Column, sw)
				st.recountSwitch(q.Column, &sw)
			}
		}
	}
	features := append(st.predictors(q.Column, &sw), st.Clock.WithSeconds([]feature.Feature{age})...)
	for c, column := range st.near(q.Column) {
		if column.Role == feature.Given && (column.Choice() || column.Amount()) {
			features = append(features, feature.Feature{Column: c})
		} else if column.Choice() && c != q.Column {
			features = append(features, feature.Feature{Column: c, Lag: 1})
		}
	}
	features = lists.Keep(features, func(g feature.Feature) bool { return g.Kind != feature.Expected })
	sw.Odds = st.oddsTree(search.rows, search.happens, features, depth)
	return sw
}

// selfRegulated reports whether half of a sequence's signals or more each keep one measurement between two thresholds.
// Such loops may fall into step, as the pumps of a network do, and yet none waits for another.
func (st *study) selfRegulated(q *Sequence) bool {
	loops := 0
	if slices.ContainsFunc(st.Columns, func(c feature.Column) bool { return c.Measured() }) {
		for _, regulated := range inParallel(st, len(q.Signals), func(own *study, i int) bool { return own.onOffLoop(q.Signals[i]) }) {
			loops += numeric.Count(regulated)
		}
	}
	return 2*loops >= len(q.Signals)
}

// onOffLoop reports whether a status switches one way as a measurement rises, and back as it falls.
func (st *study) onOffLoop(column int) bool {
	if len(st.Columns[column].Values) != 2 {
		return false
	}
	c := st.control(column, nil)
	return len(c.Switches) == 2 && c.explained() >= 0.7 && slices.ContainsFunc(c.Switches[0].Tests(), func(a feature.Test) bool {
		return a.Kind == feature.Value && a.Lag <= 1 && st.Columns[a.Column].Measured() && slices.ContainsFunc(c.Switches[1].Tests(), func(b feature.Test) bool {
			return b.Kind == a.Kind && b.Lag <= 1 && b.Column == a.Column && b.Rising() != a.Rising()
		})
	})
}

// driven reports whether a sequence has no result among its signals, or mostly moves on at an input that is none of them.
func (st *study) driven(q *Sequence) bool {
	lead := 0
	for _, sw := range q.Switches {
		acted := slices.ContainsFunc(treeFeatures(sw.Odds, func(*Odds) []feature.Feature { return nil }), func(g feature.Feature) bool {
			return !g.OfClock() && st.Columns[g.Column].Role == feature.Given && st.Columns[g.Column].Choice() && !slices.Contains(q.Signals, g.Column)
		})
		lead += sw.Count * (2*numeric.Count(acted) - 1)
	}
	return lead >= 0 || !slices.ContainsFunc(q.Signals, func(c int) bool { return st.Columns[c].Role == feature.Result })
}

// expectSignals fills in what the sequences expect of their signals, for relations to read.
func (st *study) expectSignals() {
	for k := range st.Sequences {
		q := &st.Sequences[k]
		for i, c := range st.leftTo(q) {
			expected := st.Derive(feature.Feature{Kind: feature.Expected, Column: c})
			for row := range expected {
				expected[row], _, _ = q.expect(i, st.Series, row)
			}
		}
	}
}

// regulates reports whether a control is a plain one on a measurement or a schedule, which is worth telling beside a sequence.
func (st *study) regulates(c *Control) bool {
	return c.explained() >= 0.95 && !slices.ContainsFunc(c.Switches, func(sw Switch) bool {
		tests := sw.Tests()
		return len(tests) != 1 || !tests[0].Measured(st.Columns) && !tests[0].OfClock()
	})
}
