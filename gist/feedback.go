package gist

import (
	"math"
	"slices"
	"strconv"

	"github.com/piaget/piaget/internal/numeric"
)

// A Feedback is a linear control law: the number that an effector takes, within its range.
// While a sensor of the sum is missing, it is the constant alone.
type Feedback struct {
	Sum      Sum     `json:"sum,omitempty"`
	Constant float64 `json:"constant"`
}

// String returns the formula, as in "-8*angle - 2*spin + 0.5".
func (f Feedback) String() string {
	switch {
	case len(f.Sum) == 0:
		return numeric.Spell(f.Constant)
	case f.Constant > 0:
		return f.Sum.String() + " + " + numeric.Spell(f.Constant)
	case f.Constant < 0:
		return f.Sum.String() + " - " + numeric.Spell(-f.Constant)
	}
	return f.Sum.String()
}

func (f *Feedback) clone() *Feedback {
	if f == nil {
		return nil
	}
	return &Feedback{slices.Clone(f.Sum), f.Constant}
}

// actionAt is what a controller does at a row of features when it is not exploring.
func (k *knowledge) actionAt(c controller, row []float64) []string {
	action := k.usualAction(c)
	for i, p := range c.Parts {
		if p.Feedback == nil {
			continue
		}
		x := p.Feedback.Constant
		if total := k.total(p.Feedback.Sum, row); !math.IsNaN(total) {
			x += total
		}
		action[i] = strconv.FormatFloat(min(max(x, p.Low), p.High), 'g', -1, 64)
	}
	return action
}

// fedBack returns the features that a controller's laws read, with -1 for one that does not exist.
func (k *knowledge) fedBack(c controller) (features []int) {
	for _, p := range c.Parts {
		if p.Feedback != nil {
			features = append(features, k.terms(p.Feedback.Sum)...)
		}
	}
	return features
}
