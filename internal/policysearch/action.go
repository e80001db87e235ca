package policysearch

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/piaget/piaget/world"
)

// An action is the index of a choice, and then a number for each effector that takes one.
type action = []float64

// An actionSpace is what a world's effectors can do.
type actionSpace struct {
	// choices are the combinations of the listed values, with "" for an effector that takes a number.
	choices [][]string
	numbers []numberEffector
}

type numberEffector struct {
	world.Effector
	place int // among all effectors
}

func (e *numberEffector) width() float64 { return e.High - e.Low }

func newActionSpace(spec world.Spec) (a actionSpace, err error) {
	spec.Effectors = slices.Clone(spec.Effectors)
	for place, e := range spec.Effectors {
		if e.IsNumber() {
			a.numbers = append(a.numbers, numberEffector{e, place})
			spec.Effectors[place].Values = []string{""}
		}
	}
	a.choices, err = spec.Actions()
	return a, err
}

// width is the length of an action.
func (a *actionSpace) width() int { return 1 + len(a.numbers) }

// choice returns the one that has some effectors' values, whatever their numbers, or -1.
func (a *actionSpace) choice(values []string) int {
	return slices.IndexFunc(a.choices, func(choice []string) bool {
		return slices.EqualFunc(choice, values, func(listed, value string) bool { return listed == "" || listed == value })
	})
}

// read returns nil if the values are no action. A number beyond its range is taken for the nearer end.
func (a *actionSpace) read(values []string) action {
	choice := a.choice(values)
	if choice < 0 {
		return nil
	}
	read := action{float64(choice)}
	for _, e := range a.numbers {
		x := world.Number(values[e.place])
		if math.IsNaN(x) {
			return nil
		}
		read = append(read, clamp(x, e.Low, e.High))
	}
	return read
}

// spell is the reverse of read.
func (a *actionSpace) spell(taken action) []string {
	values := slices.Clone(a.choices[int(taken[0])])
	for i, e := range a.numbers {
		values[e.place] = strconv.FormatFloat(taken[1+i], 'g', -1, 64)
	}
	return values
}

// draw returns any action, uniformly.
func (a *actionSpace) draw(rng *rand.Rand) action {
	drawn := action{float64(rng.IntN(len(a.choices)))}
	for _, e := range a.numbers {
		drawn = append(drawn, min(e.Low+float64(rng.Float64()*e.width()), e.High))
	}
	return drawn
}

// act writes what a policy does in a state into an action, and returns that.
func (a *actionSpace) act(p *policy, s state, into action) action {
	for p.Test != nil {
		p = p.Branch(p.Test.passes(s))
	}
	into[0] = float64(p.Leaf.choice)
	for i, law := range p.Leaf.laws {
		x := -law.threshold
		if total := law.total(s); !math.IsNaN(total) {
			x += total
		}
		into[1+i] = clamp(x, a.numbers[i].Low, a.numbers[i].High)
	}
	return into
}

// same reports whether two actions differ by no more than a log's rounding.
func (a *actionSpace) same(x, y action) bool {
	const rounding = 1e-6
	for i := range a.numbers {
		if math.Abs(x[1+i]-y[1+i]) > rounding*a.numbers[i].width() {
			return false
		}
	}
	return x[0] == y[0]
}

// constant returns the policy that always takes one action.
func constant(always action) *policy {
	p := &policy{Leaf: control{choice: int(always[0])}}
	for _, x := range always[1:] {
		p.Leaf.laws = append(p.Leaf.laws, &law{threshold: -x})
	}
	return p
}

// resting returns the action of a choice with each number as near to 0 as it can be.
func (a *actionSpace) resting(choice int) action {
	resting := action{float64(choice)}
	for _, e := range a.numbers {
		resting = append(resting, clamp(0, e.Low, e.High))
	}
	return resting
}

// rest returns the policy that always takes that action.
func (a *actionSpace) rest(choice int) *policy { return constant(a.resting(choice)) }

// A trace is an exponential moving average of a number that was set, or of whether a choice was taken. Traces
// stand in for what no sensor shows, such as the warmth still in a heater that has been switched off.
var fades = [...]float64{1, 0.2, 0.05}

// tracedChoices returns their number. A world with many has too few steps of each to use them.
func (a *actionSpace) tracedChoices() int {
	const most = 8
	if len(a.choices) == 1 || len(a.choices) > most {
		return 0
	}
	return len(a.choices)
}

// traces returns their number. Those of the choices come first.
func (a *actionSpace) traces() int { return len(fades) * (a.tracedChoices() + len(a.numbers)) }

// retrace brings traces up to date after an action.
func (a *actionSpace) retrace(traces []float64, taken action) {
	choices := a.tracedChoices()
	for traced := range len(traces) / len(fades) {
		x := 0.0
		if traced >= choices {
			x = taken[1+traced-choices]
		} else if traced == int(taken[0]) {
			x = 1
		}
		for i, fade := range fades {
			traces[traced*len(fades)+i] += fade * (x - traces[traced*len(fades)+i])
		}
	}
}

// scales returns those of the traces, and then of an action's parts.
func (a *actionSpace) scales() []scale {
	traces := slices.Repeat([]scale{{high: 1, trace: true}}, len(fades)*a.tracedChoices())
	choices := make([]float64, len(a.choices))
	for c := range choices {
		choices[c] = float64(c)
	}
	parts := []scale{newScale(choices, true)}
	for _, e := range a.numbers {
		traces = append(traces, slices.Repeat([]scale{{low: min(e.Low, 0), high: max(e.High, 0), trace: true}}, len(fades))...)
		parts = append(parts, scale{low: e.Low, high: e.High, mean: e.Low + e.width()/2, spread: e.width() / math.Sqrt(12)})
	}
	return append(traces, parts...)
}

// listed returns an action's value for each effector that has a list of them.
func (a *actionSpace) listed(x action) []string { return a.choices[int(x[0])] }
