package piaget

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/hidden"
	"github.com/piaget/piaget/schema"
)

// A Score says how well an output was predicted on steps that had not yet been learned from.
type Score struct {
	Output string
	// Steps is the number of predictions, and Wrong the number that failed.
	Steps, Wrong int
	// BaselineWrong is the number that failed for a predictor with no memory, which expects the
	// commonest result of the same inputs.
	BaselineWrong int
}

// Scores returns a score for each output over the latest steps: at least the last quarter of those
// that this learner has reflected on. Each was predicted by the model as it stood at the reflection
// before, so the final model is usually better.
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
			scores[j].Steps += score.Steps
			scores[j].Wrong += score.Wrong
			scores[j].BaselineWrong += score.BaselineWrong
		}
	}
	for j := range scores {
		scores[j].Output = l.layout.Outputs[j]
	}
	return scores
}

// A scorer holds the scores of the steps between one reflection and the next.
type scorer []stretch

type stretch struct {
	steps  int
	scores []Score
}

// read has a theory read a table, and scores it on the steps after those that it was learned from.
func (s *scorer) read(theory *hidden.Theory, table *experience.Table, sizes []int, learned int) *hidden.Reading {
	latest := stretch{scores: make([]Score, theory.Frame.Outputs)}
	results := table.Columns[theory.Inputs:]
	reading := hidden.Read(theory, table, sizes, func(row int, tracker *hidden.Tracker) {
		if table.Stamps[row].Number <= learned {
			return
		}
		latest.steps++
		for j, column := range results {
			if column[row] != experience.Missing {
				latest.scores[j].Steps++
				latest.scores[j].Wrong += count(tracker.Predict(j).Value != column[row])
			}
		}
	})
	old := slices.DeleteFunc(slices.Clone(reading.Rows), func(row int32) bool { return table.Stamps[row].Number > learned })
	for j, column := range results {
		task := reading.Task(j)
		task.Rows = old
		baseline := schema.Grow(task)
		for row, v := range column {
			if table.Stamps[row].Number > learned && v != experience.Missing {
				latest.scores[j].BaselineWrong += count(baseline.DecideRow(reading.Features, row).Expected(experience.Missing) != v)
			}
		}
	}
	*s = append(*s, latest)
	return reading
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
