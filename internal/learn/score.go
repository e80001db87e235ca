package learn

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// A Score says how well an output was predicted on steps that had not yet been learned from.
type Score struct {
	Output string
	// Steps is the number of predictions, and Wrong the number that failed.
	Steps, Wrong int
	// BaselineWrong is the number that failed for a predictor with no memory, which expects the
	// commonest result of the same inputs.
	BaselineWrong int

	// Measured says that the output is a measurement. Then Wrong counts the values outside the 95%
	// interval, Error sums how far off the predictions were, and BaselineError how far off the last value was.
	Measured             bool
	Error, BaselineError float64
}

// Add adds the steps of another score.
func (s *Score) Add(other Score) {
	s.Steps = s.Steps + other.Steps
	s.Wrong = s.Wrong + other.Wrong
	s.BaselineWrong = s.BaselineWrong + other.BaselineWrong
	s.Measured = s.Measured || other.Measured
	s.Error = s.Error + other.Error
	s.BaselineError = s.BaselineError + other.BaselineError
}

// Scores returns a score for each output over the latest steps: at least the last quarter of those
// that this learner has reflected on. Each was predicted by the model as it stood at the reflection
// before, so the final model is usually better. In a long log, measurements are scored on fewer of them.
// Terminated has none unless it has been true.
func (l *Learner) Scores() []Score {
	scores := make([]Score, len(l.layout.Outputs))
	total, counted := 0, 0
	for _, s := range l.scorer {
		total += s.steps
	}
	for _, s := range slices.Backward(l.scorer) {
		if 4*counted >= total {
			break
		}
		counted += s.steps
		for j, score := range s.scores {
			if score.Measured == explain.Measured(l.laws, len(l.layout.Inputs)+j) { // at first it was taken for symbols
				scores[j].Add(score)
			}
		}
	}
	var used []Score
	words := l.wording()
	for j, score := range scores {
		score.Output = l.layout.Outputs[j]
		if !words.Unused(j) {
			used = append(used, score)
		}
	}
	return used
}

// A scorer holds the scores of the steps between one reflection and the next.
type scorer []stretch

type stretch struct {
	steps  int
	scores []Score
}

// score has the theory read the remembered steps, and scores the model on those not yet scored.
func (l *Learner) score() *hidden.Decoding {
	table := l.recall()
	inputs := len(l.layout.Inputs)
	learned := l.scored
	latest := stretch{scores: make([]Score, len(l.layout.Outputs))}
	results, scoreLaws := table.Columns[inputs:], l.lawScorer(table, latest.scores)
	decoding := hidden.Decode(l.theory, table, model.Sizes(l.vocabularies), func(row int, tracker *hidden.Tracker) {
		if l.laws != nil {
			scoreLaws(row, tracker)
		}
		if table.Stamps[row].Number <= learned {
			return
		}
		latest.steps++
		for j, column := range results {
			if column[row] != experience.Missing && (l.laws == nil || !l.laws.Predicts(inputs+j)) {
				latest.scores[j].Steps++
				latest.scores[j].Wrong += numeric.Count(tracker.Predict(j).Value != column[row])
			}
		}
	})
	old := slices.DeleteFunc(slices.Clone(decoding.Rows), func(row int32) bool { return table.Stamps[row].Number > learned })
	for j, column := range results {
		if explain.Measured(l.laws, inputs+j) {
			continue
		}
		task := decoding.Task(j)
		task.Rows = old
		task.Actions = task.Actions[:len(task.Actions)-len(l.data.AllGuards())] // they are memory
		baseline := schema.Grow(task)
		for row, v := range column {
			if table.Stamps[row].Number > learned && v != experience.Missing {
				latest.scores[j].BaselineWrong += numeric.Count(baseline.DecideRow(decoding.Features, row).Expected(experience.Missing) != v || l.copied(inputs+j, v))
			}
		}
	}
	l.scorer, l.scored = append(l.scorer, latest), l.steps
	return decoding
}

// copied reports whether a column's symbol stands for a value that a feature gives, as no blind guess would.
func (l *Learner) copied(column int, v experience.Value) bool {
	data := l.data.Of(column)
	return data != nil && data.Source(v) != nil && data.Source(v).Terms != nil
}

// lawScorer returns a function that follows a table's rows in order, and scores the laws on the new ones.
func (l *Learner) lawScorer(table *experience.Table, scores []Score) func(row int, tracker *hidden.Tracker) {
	if l.laws == nil {
		return nil
	}
	columns, inputs := model.Numbers(table, l.vocabularies, l.laws.Columns), len(l.layout.Inputs)
	follower := l.laws.Follow()
	forecasts := make([]measure.Forecast, len(l.laws.Columns))
	runs := table.Runs
	// Measurements are scored on the latest rows alone, after a few more in which the follower adapts.
	const cells, fewestRows = 1 << 18, 1 << 12
	rows := max(cells/max(len(scores), 1), fewestRows)
	measuredFrom := table.Len() - rows
	statuses := slices.ContainsFunc(l.laws.Columns[inputs:len(columns)], func(c feature.Column) bool { return !c.Measured() })
	return func(row int, tracker *hidden.Tracker) {
		if len(runs) > 0 && runs[0].From == row {
			follower.Break()
			runs = runs[1:]
		}
		if !statuses && row < measuredFrom-2*rows {
			return
		}
		for c, column := range columns[:inputs] {
			follower.Set(c, l.laws.Columns[c].Reading(column[row]))
		}
		follower.SetTime(table.Time(row))
		model.SetHidden(follower, l.laws, tracker)
		fresh := table.Stamps[row].Number > l.scored
		if fresh && row >= measuredFrom {
			follower.Forecast(forecasts)
		} else if fresh {
			follower.ForecastStatuses(forecasts)
		}
		for j := range scores {
			c, score := inputs+j, &scores[j]
			x, forecast := l.laws.Columns[c].Reading(columns[c][row]), &forecasts[c]
			follower.Set(c, x)
			switch {
			case !fresh || math.IsNaN(x+forecast.Value):
			case forecast.Relation == nil:
				score.Steps, score.Wrong = score.Steps+1, score.Wrong+numeric.Count(x != forecast.Value)
			case !math.IsNaN(follower.Last(c)):
				score.Add(Score{
					Measured: true, Steps: 1, Wrong: numeric.Count(x < forecast.Low || x > forecast.High),
					Error: math.Abs(x - forecast.Value), BaselineError: math.Abs(x - follower.Last(c)),
				})
			}
		}
		if row >= measuredFrom-rows/2 {
			follower.Adapt()
		}
		follower.Advance()
	}
}
