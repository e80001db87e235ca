package piaget

import (
	"iter"
	"slices"

	"github.com/piaget/piaget/internal/check"
	"github.com/piaget/piaget/rule"
)

type (
	// CheckOptions adjust a [Checker]: its Sensitivity, the columns to Mute, and when an episode is Idle. The zero value suits most uses.
	CheckOptions = check.CheckOptions
	// An Incident is Findings in one Episode, from a FirstLine to a LastLine, that have one cause.
	Incident = check.Incident
	// A Finding is one cell of a log that is not as a model expects: its Line and Column, what was Expected
	// and Seen, and the Rule that broke.
	Finding = check.Finding
	// An Inspection is what a checker made of its latest step.
	Inspection = check.Inspection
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

// Abandon ends the episodes whose rest was left out of the log, as [logfile.Reader.LeftOut] tells, and returns
// their last incidents. Such an episode has not ended too soon.
func (c *Checker) Abandon(leftOut func(episode string) bool) []Incident {
	return c.inner.Abandon(leftOut)
}

// Withheld returns the number of incidents so far that were not reported, being like accepted ones.
func (c *Checker) Withheld() int { return c.inner.Withheld() }

// Latest tells what came of the latest call of Check, Abandon or End, if [CheckOptions] ask to Inspect. The next call reuses it.
func (c *Checker) Latest() *Inspection { return c.inner.Latest() }

// Caveats tells what goes unreported at this sensitivity, because the training log held too much of it.
func (c *Checker) Caveats() []string { return c.inner.Caveats() }

// Open yields the Number of each incident that has begun in the named episode, and is not over yet.
func (c *Checker) Open(episode string) iter.Seq[int] { return c.inner.Open(episode) }

// Hidden appends what each of an explanation's hidden elements is believed to be before the named episode's
// next step: a place among its Values, or -1 if it is in doubt.
func (c *Checker) Hidden(values []int, episode string) []int { return c.inner.Hidden(values, episode) }

// IncidentAt returns the incident that starts at a line, or else the only one that spans it.
func IncidentAt(incidents []Incident, line int) (Incident, error) {
	return check.IncidentAt(incidents, line)
}

// Accepting returns the model whose checkers report neither an incident nor its like: the same symptoms in the
// same columns, up to half as large again and twice as long. No rule changes, and learning on keeps it so.
func (m *Model) Accepting(incident Incident) (*Model, error) {
	acceptance, err := incident.Acceptance()
	if err != nil {
		return nil, err
	}
	return m.WithAccepted(append(m.Accepted(), acceptance)), nil
}

// Accepted returns the incidents that have been accepted, the earliest first.
func (m *Model) Accepted() []rule.Acceptance { return slices.Clone(m.inner.Accepted) }

// WithAccepted returns the model with other accepted incidents, as when one is taken back.
func (m *Model) WithAccepted(accepted []rule.Acceptance) *Model {
	with := *m.inner
	with.Accepted = slices.Clone(accepted)
	return &Model{&with}
}
