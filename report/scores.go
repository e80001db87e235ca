package report

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget"
)

// Scores sets a learner's wrong predictions beside the baseline's. Of many outputs it lists those
// that gain most, and sums up the rest.
func Scores(scores []piaget.Score) string {
	const most = 8
	scores = slices.DeleteFunc(slices.Clone(scores), func(s piaget.Score) bool { return s.Steps == 0 })
	if len(scores) == 0 {
		return "There were no steps to score the model on.\n"
	}
	if len(scores) > most {
		gain := func(s piaget.Score) int { return s.BaselineWrong - s.Wrong }
		slices.SortStableFunc(scores, func(a, b piaget.Score) int { return gain(b) - gain(a) })
		scores = append(scores[:most-1], sum(scores[most-1:]))
	}
	rows := [][]string{{"", "predictions", "wrong", "wrong with no memory"}}
	for _, s := range scores {
		share := func(wrong int) string { return fmt.Sprintf("%d (%.1f%%)", wrong, 100*float64(wrong)/float64(s.Steps)) }
		rows = append(rows, []string{readable(s.Output), fmt.Sprint(s.Steps), share(s.Wrong), share(s.BaselineWrong)})
	}
	return "Score on the latest steps, each predicted before it was learned from\n" + table(rows) +
		"  With no memory, the guess is the commonest result of the same inputs.\n"
}

func sum(scores []piaget.Score) piaget.Score {
	total := piaget.Score{Output: fmt.Sprintf("%d others", len(scores))}
	for _, s := range scores {
		total.Steps += s.Steps
		total.Wrong += s.Wrong
		total.BaselineWrong += s.BaselineWrong
	}
	return total
}
