package rule

import (
	"fmt"

	"github.com/piaget/piaget/internal/equation"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// An Equation is one of the relations that the control agent made its plan on. The terms that usually vary most come first.
type Equation struct {
	// Gives is "change" for that of the Column, "chance" for that of its taking the Value, "reward" for that of a
	// step which does not end its episode, or "end" for the log odds that a step does.
	Gives  equation.Quantity `json:"gives"`
	Column string            `json:"column,omitempty"`
	Value  string            `json:"value,omitempty"`
	// Earns is the least and the most reward of an end, where there are several kinds.
	Earns []float64 `json:"earns,omitempty"`
	Relation
	// Stops are values that the column cannot pass. If it has a Period it wraps round, as an angle may.
	Stops  []float64 `json:"stops,omitempty"`
	Period float64   `json:"period,omitempty"`
}

// String words the equation with its first few terms.
func (e Equation) String() string {
	const mostTerms = 4
	subject := phrase.Quote(e.Column)
	switch e.Gives {
	case equation.Chance:
		subject = "chance of [" + subject + " = " + phrase.Quote(e.Value) + "]"
	case equation.Reward:
		subject = "reward"
	case equation.End:
		subject = "log odds of the episode's end"
		if len(e.Earns) == 2 && e.Earns[0] == e.Earns[1] {
			subject = fmt.Sprintf("log odds of an end that earns %.4g", e.Earns[0])
		} else if len(e.Earns) == 2 {
			subject = fmt.Sprintf("log odds of an end that earns %.4g to %.4g", e.Earns[0], e.Earns[1])
		}
	}
	text := subject + " " + e.text(mostTerms)
	for _, stop := range e.Stops {
		text += ", and stops at " + numeric.Spell(stop)
	}
	if e.Period > 0 {
		text += ", and wraps round every " + numeric.Spell(e.Period)
	}
	return text
}

func dynamicsSection(equations []Equation) section {
	s := section{title: "Dynamics that the plan was made on, with bounds that hold 95% of steps"}
	listed := min(len(equations), mostMeasurementRules)
	for _, e := range equations[:listed] {
		s.rows = append(s.rows, []string{e.String()})
	}
	if listed < len(equations) {
		s.rows = append(s.rows, []string{fmt.Sprintf("Equations not listed: %d. The JSON format has them all.", len(equations)-listed)})
	}
	return s
}
