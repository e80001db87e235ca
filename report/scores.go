package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/terminal"
)

// Scores sets a learner's predictions beside the baseline's. Of many outputs it lists those that gain
// most, and sums up the rest.
func Scores(scores []piaget.Score) string {
	return scoreTables("Score on the latest steps, each predicted before it was learned from", scores)
}

// FinalScores tells how the model that came of experiments does on their last steps.
func FinalScores(scores []piaget.Score) string {
	return scoreTables("Score of the final model on the steps since the last surprise", scores)
}

func scoreTables(title string, scores []piaget.Score) string {
	var symbols, measurements []piaget.Score
	for _, s := range scores {
		if s.Steps > 0 && s.Measured {
			measurements = append(measurements, s)
		} else if s.Steps > 0 {
			symbols = append(symbols, s)
		}
	}
	if symbols == nil && measurements == nil {
		return "There were no steps to score the model on.\n"
	}
	text := title + "\n"
	if symbols != nil {
		rows := [][]string{{"", "predictions", "wrong", "wrong with no memory"}}
		for _, s := range best(symbols, func(s piaget.Score) float64 { return float64(s.BaselineWrong - s.Wrong) }) {
			rows = append(rows, []string{scored(s), fmt.Sprint(s.Steps), portion(s.Wrong, s), portion(s.BaselineWrong, s)})
		}
		text += table(rows) + "  With no memory, the guess is the commonest result of the same inputs.\n"
	}
	if measurements != nil {
		rows := [][]string{{"", "predictions", "outside the 95% interval", "mean error", "of the last value"}}
		for _, s := range best(measurements, func(s piaget.Score) float64 { return s.BaselineError / (s.Error + s.BaselineError) }) {
			row := []string{scored(s), fmt.Sprint(s.Steps), portion(s.Wrong, s), "", ""}
			if s.Measured {
				row[3], row[4] = fmt.Sprintf("%.3g", s.Error/float64(s.Steps)), fmt.Sprintf("%.3g", s.BaselineError/float64(s.Steps))
			}
			rows = append(rows, row)
		}
		text += table(rows)
	}
	return text
}

// scored names a score's output in the room that the table leaves.
func scored(s piaget.Score) string { return terminal.Shorten(readable(s.Output), 27) }

func portion(n int, s piaget.Score) string {
	return fmt.Sprintf("%d (%.1f%%)", n, 100*float64(n)/float64(s.Steps))
}

// best returns a few scores as they are, and otherwise those that gain most and then a sum of the rest.
func best(scores []piaget.Score, gain func(piaget.Score) float64) []piaget.Score {
	const most = 8
	if len(scores) <= most {
		return scores
	}
	slices.SortStableFunc(scores, func(a, b piaget.Score) int { return cmp.Compare(gain(b), gain(a)) })
	rest := piaget.Score{Output: fmt.Sprintf("%d others", len(scores)-most+1)}
	for _, s := range scores[most-1:] {
		rest.Add(s)
	}
	rest.Measured = false // errors in different units have no sum
	return append(scores[:most-1], rest)
}
