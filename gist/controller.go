package gist

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/piaget/piaget/world"
)

// mostControllers bounds the innate ones, since each is tried in every state.
const mostControllers = 256

// A Step is a finished gist that a larger one may use as a controller.
type Step struct {
	Name string `json:"name"`
	Gist *Gist  `json:"gist"`
}

type effector struct {
	Name string `json:"name"`
	// Whole is the range of a parameter.
	Whole *span `json:"range,omitempty"`
}

// A span is a range of a parameter.
type span struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A controller is an action that is kept up from tick to tick, or a smaller gist.
type controller struct {
	// Parts has one entry for each effector.
	Parts []part `json:"parts,omitempty"`
	Step  *Step  `json:"step,omitempty"`
	// Idle says that it does nothing: its maps are the dynamic schema.
	Idle bool `json:"idle,omitempty"`
}

// A part is an effector's value, or the range to which a parameter is specialised.
type part struct {
	Value string `json:"value,omitempty"`
	span  `json:",omitzero"`
	// Feedback, if not nil, sets the parameter at each tick.
	Feedback *Feedback `json:"feedback,omitempty"`
}

func (p part) isParameter() bool { return p.Value == "" }

// innate returns a controller for each combination of the effectors' values, and one for each step.
func innate(spec world.Spec, steps []Step) ([]effector, []controller, error) {
	if len(spec.Effectors) == 0 {
		return nil, nil, errors.New("the world has no effector")
	}
	var effectors []effector
	controllers := []controller{{}}
	for _, e := range spec.Effectors {
		var parts []part
		effectors = append(effectors, effector{Name: e.Name})
		if e.IsNumber() {
			parts, effectors[len(effectors)-1].Whole = []part{{span: span{e.Low, e.High}}}, &span{e.Low, e.High}
		}
		for _, value := range e.Values {
			parts = append(parts, part{Value: value})
		}
		var longer []controller
		for _, c := range controllers {
			for _, p := range parts {
				longer = append(longer, controller{Parts: append(slices.Clip(c.Parts), p)})
			}
		}
		controllers = longer
		if len(longer) == 0 || len(longer) > mostControllers {
			return nil, nil, fmt.Errorf("a gist needs a world with 1 to %d distinct actions", mostControllers)
		}
	}
	for i, c := range controllers {
		controllers[i].Idle = spec.Idle != "" && c.Parts[0].Value == spec.Idle
	}
	for _, step := range steps {
		if step.Name == "" || step.Gist == nil {
			return nil, nil, errors.New("a step needs a name and a gist")
		}
		controllers = append(controllers, controller{Step: &step})
	}
	return effectors, controllers, nil
}

// parameters returns the middle of each parameter's range or, given an rng, a draw from it.
// Other effectors get 0.
func (c controller) parameters(effectors int, rng *rand.Rand) []float64 {
	values := make([]float64, effectors)
	for i, p := range c.Parts {
		share := 0.5
		if rng != nil && p.isParameter() {
			share = rng.Float64()
		}
		values[i] = min(p.Low+share*(p.High-p.Low), p.High)
	}
	return values
}

func (c controller) hasParameters() bool { return slices.ContainsFunc(c.Parts, part.isParameter) }

func (c controller) action(parameters []float64) []string {
	action := make([]string, len(c.Parts))
	for i, p := range c.Parts {
		action[i] = p.Value
		if p.isParameter() {
			action[i] = strconv.FormatFloat(parameters[i], 'g', -1, 64)
		}
	}
	return action
}

// usualAction is what a controller does when it is not exploring.
func (k *knowledge) usualAction(c controller) []string {
	return c.action(c.parameters(len(k.Effectors), nil))
}

// name words a controller. It mentions a parameter only once that is specialised, or is all there is.
func (c controller) name(effectors []effector) string {
	if c.Step != nil {
		return c.Step.Name
	}
	var values, parameters []string
	for i, p := range c.Parts {
		if !p.isParameter() {
			values = append(values, p.Value)
		} else if p.span != *effectors[i].Whole || c.Parts[0].isParameter() {
			parameters = append(parameters, effectors[i].Name+" "+number((p.Low+p.High)/2))
		}
	}
	if len(values) > 0 && len(parameters) > 0 {
		values = append(values, "at")
	}
	return strings.Join(append(values, parameters...), " ")
}

// specialise divides a controller in two at a value of one parameter. The lower half keeps its place.
func (k *knowledge) specialise(c, effector int, threshold float64) (upper int) {
	low, high := k.Controllers[c], k.Controllers[c]
	low.Parts = slices.Clone(low.Parts)
	high.Parts = slices.Clone(high.Parts)
	low.Parts[effector].High, high.Parts[effector].Low = threshold, threshold
	upper = len(k.Controllers)
	if middle := k.Controllers[c].parameters(len(k.Effectors), nil)[effector]; middle >= threshold {
		for _, state := range statesOf(k.Root) {
			if state.Leaf.Controller == c {
				state.Leaf.Controller = upper
			}
		}
	}
	k.Controllers = append(k.Controllers, high)
	if k.Proven != nil {
		k.Proven = k.Root.Clone()
		k.Earlier = nil
	}
	k.Controllers[c] = low
	for i, t := range k.Memory {
		relabelled := *t
		relabelled.controllers = slices.Clone(t.controllers)
		for tick, used := range t.controllers {
			if int(used) == c && t.row(tick)[len(k.Sensors)+effector] >= threshold {
				relabelled.controllers[tick] = uint16(upper)
			}
		}
		k.Memory[i] = &relabelled
	}
	k.Arms = slices.DeleteFunc(k.Arms, func(a arm) bool { return a.From == c || a.To == c })
	return upper
}

// find returns the controller that does what another gist's does, or -1. An effector that the other
// gist lacks may have any value.
func (k *knowledge) find(theirs controller, effectors []effector) int {
	return slices.IndexFunc(k.Controllers, func(ours controller) bool {
		if ours.Step != nil || theirs.Step != nil {
			return ours.Step != nil && theirs.Step != nil && ours.Step.Name == theirs.Step.Name
		}
		for i, p := range theirs.Parts {
			if at, middle := k.effector(effectors[i].Name), (p.Low+p.High)/2; at >= 0 {
				if our := ours.Parts[at]; our.Value != p.Value || middle < our.Low || middle > our.High {
					return false
				}
			}
		}
		return true
	})
}

func (k *knowledge) effector(name string) int {
	return slices.IndexFunc(k.Effectors, func(e effector) bool { return e.Name == name })
}

// inherit takes over another gist's step, or the specialisation of one of its controllers.
func (k *knowledge) inherit(theirs controller, effectors []effector) {
	if theirs.Step != nil && k.find(theirs, effectors) < 0 {
		k.Controllers = append(k.Controllers, theirs)
	}
	for i, p := range theirs.Parts {
		for _, bound := range []float64{p.Low, p.High} {
			c, at := k.find(theirs, effectors), k.effector(effectors[i].Name)
			if c >= 0 && at >= 0 && bound > k.Controllers[c].Parts[at].Low && bound < k.Controllers[c].Parts[at].High {
				k.specialise(c, at, bound)
			}
		}
	}
}

// number spells a number to four significant digits, and without an exponent unless it is extreme.
func number(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 3, 64), 64)
	if size := math.Abs(x); size >= 1e4 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(rounded+0, 'g', -1, 64)
}
