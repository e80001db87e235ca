package explain

// The verdict that a model can give without the steps that it was learned from.

import (
	"math"

	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// Warning returns a verdict from the counts in the trees, or nil unless they leave most to chance. The
// moves of hidden elements count too, since an element that moves by chance makes any result look certain.
func (w Wording) Warning() *rule.Verdict {
	if w.Laws != nil { // the trees are then only a part of the model
		return nil
	}
	var before, after float64 // bits
	results, missed := 0, 0
	for j, o := range w.Theory.Outputs {
		if w.Unused(j) {
			continue
		}
		worth := bitsSaved(o.Tree)
		for _, decider := range o.Tree.Deciders(nil) {
			before += entropy(decider) + worth(decider)*float64(decider.Support)
			after += entropy(decider)
			results += decider.Support
			missed += decider.Exceptions()
		}
	}
	moves, unforeseen := 0, 0
	for _, e := range w.Theory.Elements {
		for _, decider := range e.Update.Deciders(nil) {
			after += entropy(decider)
			moves += decider.Support
			unforeseen += decider.Exceptions()
		}
	}
	if before == 0 || after < (1-rule.PartlyShare)*before {
		return nil
	}
	v := &rule.Verdict{Grade: rule.GradeOf(1 - after/before), Unlearned: true}
	v.Find("The rules miss %d of %d results (%s).", missed, results, phrase.Percent(float64(missed)/float64(results)))
	if unforeseen > 0 {
		v.Find("That is with hindsight: they also miss %s of the moves of hidden elements.", phrase.Percent(float64(unforeseen)/float64(moves)))
	}
	v.Advise(moves > 0, MadeUp)
	v.Advise(true, "The rest may be chance. If not, log more inputs or more steps, or experiment with `piaget run`.")
	return v
}

// entropy returns the bits that a decider's results take under its own odds.
func entropy(decider *schema.Schema) (bits float64) {
	for _, n := range decider.Kinds {
		bits += float64(n) * math.Log2(float64(decider.Support)/float64(n))
	}
	return bits
}

// Advice that more than one verdict gives.
const (
	MoreSteps = "A longer log would help, and experiments with `piaget run` more so."
	MadeUp    = "Do not rely on the hidden elements: they may be made up."
)
