package learn

// The counts behind a verdict on symbolic rules.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
)

// An accuracy says how a theory does on the remembered steps of an output.
type accuracy struct {
	column string
	// Of so many steps, the rules got some wrong, and so did the better of two blind guesses: the
	// commonest value and the last.
	steps, wrong, guessedWrong int
	// rare counts the steps in situations that were met only once or twice. By Good and Turing's
	// argument, about as large a share of new steps will be in situations never met.
	rare int
	// repeats counts the steps whose episode had so far gone just like an earlier one, and differed
	// those of them with another result than the commonest there.
	repeats, differed int
}

func (a accuracy) share(n int) float64 { return float64(n) / float64(a.steps) }

// leastRepeats is the number of repeated histories from which hidden state can be told from chance.
const leastRepeats = 30

// suggestsHiddenState reports whether the rules fail far more often than equal histories part.
func (a accuracy) suggestsHiddenState() bool {
	return a.repeats >= leastRepeats && float64(a.differed)/float64(a.repeats) < a.share(a.wrong)/3
}

func sum(varied []accuracy) (total accuracy) {
	for _, a := range varied {
		total.steps += a.steps
		total.wrong += a.wrong
		total.guessedWrong += a.guessedWrong
		total.rare += a.rare
		total.repeats += a.repeats
		total.differed += a.differed
	}
	return total
}

// replay predicts the remembered steps with the present theory, for each symbolic output that varies.
func (l *Learner) replay() (varied []accuracy) {
	words := l.wording()
	inputs := len(l.layout.Inputs)
	table := l.recall()
	var outputs []int
	for j := range l.layout.Outputs {
		if !words.PredictedByLaws(j) && !words.Unused(j) {
			outputs = append(outputs, j)
		}
	}
	if len(outputs) == 0 {
		return nil
	}
	all := make([]accuracy, len(l.layout.Outputs))
	counts, changed := make([][]int, len(all)), make([]int, len(all))
	for _, j := range outputs {
		counts[j] = make([]int, l.vocabularies[inputs+j].Len()+1)
	}
	decoding := hidden.Decode(l.theory, table, model.Sizes(l.vocabularies), func(row int, tracker *hidden.Tracker) {
		for _, j := range outputs {
			v := table.Columns[inputs+j][row]
			if v == experience.Missing || table.Stamps[row].Standing == experience.SetAside {
				continue
			}
			all[j].steps++
			all[j].wrong += numeric.Count(tracker.Predict(j).Value != v)
			copied := l.copied(inputs+j, v)
			changed[j] += numeric.Count(tracker.Last()[j] != v || copied)
			counts[j][v] += numeric.Count(!copied)
		}
	})
	for _, j := range outputs {
		a := all[j]
		a.column = l.layout.Outputs[j]
		a.guessedWrong = min(a.steps-slices.Max(counts[j]), changed[j])
		a.rare = int(float64(a.steps) * decoding.Rarity(j))
		if a.wrong > 0 {
			a.repeats, a.differed = repeats(table, inputs, inputs+j)
		}
		if a.guessedWrong > 0 {
			varied = append(varied, a)
		}
	}
	return varied
}

// repeats builds the prefix tree of the episodes' inputs and one output. It counts the steps that
// reached a node again, and those of them whose result was not the node's commonest.
func repeats(table *experience.Table, inputs, column int) (repeats, differed int) {
	type edge struct {
		from  int
		value experience.Value
	}
	children, visits := map[edge]int{}, []int{0}
	follow := func(from int, value experience.Value) int {
		if children[edge{from, value}] == 0 {
			children[edge{from, value}] = len(visits)
			visits = append(visits, 0)
		}
		return children[edge{from, value}]
	}
	met, commonest := map[int]int{}, map[int]int{} // by the node after a step's inputs
	for _, run := range table.Runs {
		for row, node := run.From, 0; run.Starts && row < run.To && table.Stamps[row].Standing == experience.Sound; row++ {
			for _, input := range table.Columns[:inputs] {
				node = follow(node, input[row])
			}
			asked, v := node, table.Columns[column][row]
			node = follow(asked, v)
			visits[node]++
			if v != experience.Missing {
				met[asked]++
				commonest[asked] = max(commonest[asked], visits[node])
			}
			if visits[node] == 1 { // no other episode has come this way
				break
			}
		}
	}
	for node, n := range met {
		repeats += n - 1
		differed += n - commonest[node]
	}
	return repeats, differed
}
