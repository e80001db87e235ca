package check

// What a checker can tell of an episode between its steps.

import (
	"iter"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/measure"
)

// An Inspection is what a checker made of its latest step.
type Inspection struct {
	// Filed holds every finding that joined an incident, even those that the incident only counts.
	Filed []Filed
	// Allowed holds, by input and then output, the Low and High of a measurement's tightest envelope, or NaN.
	// It is nil if the model has no measurement.
	Allowed []measure.Span
}

// A Filed finding has the Number and the episode of its incident.
type Filed struct {
	Finding
	Incident int
	Episode  string
}

// Latest tells what came of the latest call of Check, Abandon or End, if the options ask to Inspect.
func (c *Checker) Latest() *Inspection { return c.latest }

func (i *Inspection) reset() {
	if i != nil {
		i.Filed = i.Filed[:0]
	}
}

// Open yields the Number of each incident that has begun in the named episode, and is not over yet.
func (c *Checker) Open(episode string) iter.Seq[int] {
	return func(yield func(int) bool) {
		place, ok := c.episodes[episode]
		if !ok {
			return
		}
		for _, i := range place.Value.(*checked).open {
			if !yield(i.Number) {
				return
			}
		}
	}
}

// Hidden appends what each element of [Explanation.Hidden] is believed to be before the named episode's
// next step: a place among its Values, or -1 if it is in doubt.
func (c *Checker) Hidden(values []int, episode string) []int {
	const sure = 0.8
	t := c.rules.tracker
	t.TurnTo(episode)
	for k, e := range c.model.Theory.Elements {
		v := e.Size()
		for v > 0 && t.Filter.Belief(k, experience.Value(v)) < sure {
			v--
		}
		values = append(values, v-1)
	}
	if laws := c.model.Laws; laws != nil {
		for column := len(c.model.Vocabularies); column < len(laws.Thresholds); column++ { // the modes and the steps
			values = append(values, slices.Index(laws.Columns[column].Values, t.Follower.Last(column)))
		}
	}
	return values
}
