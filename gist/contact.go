package gist

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget/internal/phrase"
)

// A Contact is where a composed gist's dynamics stop, such as a foot's touching down. Only real trials tell what follows.
type Contact struct {
	// Sensors are those that show it.
	Sensors []string `json:"sensors"`
	// Trials counts those that kept to the gist's action from there, and Ended those of them that the world ended.
	Trials int `json:"trials"`
	Ended  int `json:"ended"`
	// Reward is the mean of what they earned from there.
	Reward float64 `json:"reward"`
}

// WithContact returns a composed gist with what is known of its states after a contact.
func (g *Gist) WithContact(c *Contact) *Gist {
	with := *g
	with.k.Contact = c.clone()
	return &with
}

func (c *Contact) clone() *Contact {
	if c == nil {
		return nil
	}
	clone := *c
	clone.Sensors = slices.Clone(c.Sensors)
	return &clone
}

// follows reports whether a state comes after the contact: no rehearsal reaches it, and nothing else bounds it.
func (c *Contact) follows(s State) bool {
	return c != nil && len(s.Arcs) == 0 && !slices.ContainsFunc(s.Bounds, func(b Bound) bool { return !slices.Contains(c.Sensors, b.Sensor) })
}

// String says what is known, as a line of a plan.
func (c *Contact) String() string {
	const stop = "They count a contact as an end. "
	if c.Trials == 0 {
		return stop + "No real trial has yet kept to the plan after one.\n"
	}
	return fmt.Sprintf("%sAfter one, %s kept to the plan and earned %s on average; the world ended %d.\n", stop, phrase.Plural(c.Trials, "real trial"), number(c.Reward), c.Ended)
}
