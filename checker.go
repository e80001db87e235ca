package piaget

import (
	"iter"

	"github.com/piaget/piaget/internal/check"
)

type (
	// CheckOptions adjust a [Checker]: its Sensitivity, and when an episode is Idle. The zero value suits most uses.
	CheckOptions = check.CheckOptions
	// An Incident is Findings in one Episode, from a FirstLine to a LastLine, that have one cause.
	Incident = check.Incident
	// A Finding is one cell of a log that is not as a model expects: its Line and Column, what was Expected
	// and Seen, and the Rule that broke.
	Finding = check.Finding
)

// DefaultIdle is the usual number of other episodes' steps after which an episode is over.
const DefaultIdle = check.DefaultIdle

// A Checker reports where a log departs from a model. It takes steps one at a time, keeps a fixed amount
// for each episode that is open, and never changes the model. One checker is for one goroutine.
type Checker struct{ inner *check.Checker }

// Checker returns a checker that has seen no step yet.
func (m *Model) Checker(options CheckOptions) (*Checker, error) {
	inner, err := check.New(m.inner, options)
	if err != nil {
		return nil, err
	}
	return &Checker{inner}, nil
}

// Check looks at one more step, and returns the incidents that are over by now. A step without a
// Line is given its number among those checked.
func (c *Checker) Check(step Step) (over []Incident, err error) { return c.inner.Check(step) }

// Pending returns the incidents that have begun and have not been reported yet, for when the next step
// may be long in coming. Each is returned again when it is over, if it has grown by then.
func (c *Checker) Pending() []Incident { return c.inner.Pending() }

// End ends every episode, as the end of a log does, and returns the last incidents.
func (c *Checker) End() []Incident { return c.inner.End() }

// Caveats tells what goes unreported at this sensitivity, because the training log held too much of it.
func (c *Checker) Caveats() []string { return c.inner.Caveats() }

// Open yields the Number of each incident that has begun in the named episode, and is not over yet.
func (c *Checker) Open(episode string) iter.Seq[int] { return c.inner.Open(episode) }

// Hidden appends what each of an explanation's hidden elements is believed to be before the named episode's
// next step: a place among its Values, or -1 if it is in doubt.
func (c *Checker) Hidden(values []int, episode string) []int { return c.inner.Hidden(values, episode) }
