package gist

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/piaget/piaget/internal/numeric"
)

// A Description is a gist as plain data, in the world's own names.
type Description struct {
	// Goal is empty if the gist pursues the reward.
	Goal   string  `json:"goal,omitempty"`
	Trials int     `json:"trials"`
	States []State `json:"states"`
	// Imagined says that the arcs come from rehearsals in a learned model, and not from real trials.
	Imagined bool `json:"imagined,omitempty"`
	// Evidence says what it rests on, if it was made with no trial of its own.
	Evidence *Evidence `json:"evidence,omitempty"`
	// Contact says what is known of the states that lie beyond that model.
	Contact *Contact `json:"contact,omitempty"`
	// LeftToGain is set once the learner has settled. With 95% confidence, giving states other controllers
	// would gain no more than this share of a trial's worth.
	LeftToGain *float64 `json:"left_to_gain,omitempty"`
	// Dynamics are the maps of what changes while no controller runs.
	Dynamics []Map `json:"dynamics,omitempty"`
	// Steps are the smaller gists that its states use, by name.
	Steps map[string]Description `json:"steps,omitempty"`
}

// A State is a region, and the action schema that runs there.
type State struct {
	// Bounds all hold in the region.
	Bounds     []Bound `json:"bounds"`
	Controller string  `json:"controller"`
	// Idle says that no controller runs: Jean waits for the world to change.
	Idle bool `json:"idle,omitempty"`
	// Starts is the share of trials that start here.
	Starts float64 `json:"starts"`
	Arcs   []Arc   `json:"arcs"`
	Maps   []Map   `json:"maps,omitempty"`

	exact bool // its thresholds are as short as they can be, and are not to be rounded
}

// A Bound is a condition on one sensor. A missing value meets only those with ">=" and "!=".
type Bound struct {
	Sensor string `json:"sensor"`
	// Sum is not nil if Sensor is the formula of a weighted sum.
	Sum Sum `json:"sum,omitempty"`
	// Relation is "<" or ">=" with a Number, or "=" or "!=" with a Symbol.
	Relation string  `json:"relation"`
	Number   float64 `json:"number,omitempty"`
	Symbol   string  `json:"symbol,omitempty"`
	// Hidden says that the sensor is a hidden element, whose symbols are statements.
	Hidden bool `json:"hidden,omitempty"`
}

// Describe returns the gist as plain data.
func (g *Gist) Describe() Description {
	d := Description{Goal: g.k.Goal, Trials: g.k.Trials, Imagined: g.k.Composed && g.k.Horizon > 0, Dynamics: cloneMaps(g.k.Dynamics)}
	d.Evidence = g.k.Evidence.clone()
	d.Contact = g.k.Contact.clone()
	if g.k.LeftToGain != nil {
		d.LeftToGain = new(*g.k.LeftToGain)
	}
	walk(g.k.Root, nil, func(r *region, bounds []side) {
		c := g.k.Controllers[r.Leaf.Controller]
		state := State{
			Bounds: []Bound{}, Controller: g.k.wordController(c), Idle: c.Idle, exact: g.k.Composed,
			Starts: r.Leaf.Schema.Starts, Arcs: append([]Arc{}, r.Leaf.Schema.Arcs...), Maps: cloneMaps(r.Leaf.Schema.Maps),
		}
		for _, b := range tightest(bounds) {
			bound, recall := g.k.bound(b), g.k.Sensors[b.Feature].Recall
			bound.Hidden = recall != nil && recall.Machine != nil
			state.Bounds = append(state.Bounds, bound)
		}
		d.States = append(d.States, state)
		if c.Step != nil {
			if d.Steps == nil {
				d.Steps = map[string]Description{}
			}
			d.Steps[c.Step.Name] = c.Step.Gist.Describe()
		}
	})
	return d
}

func cloneMaps(all []Map) []Map {
	all = slices.Clone(all)
	for i := range all {
		all[i].Course = slices.Clone(all[i].Course)
	}
	return all
}

func (k *knowledge) bound(b side) Bound {
	s := k.Sensors[b.Feature]
	s.Symbols = k.source(b.Feature).Symbols
	switch {
	case !b.Symbol && b.passes:
		return Bound{Sensor: s.Name, Sum: slices.Clone(s.Sum), Relation: "<", Number: b.Threshold}
	case !b.Symbol:
		return Bound{Sensor: s.Name, Sum: slices.Clone(s.Sum), Relation: ">=", Number: b.Threshold}
	case b.passes:
		return Bound{Sensor: s.Name, Relation: "=", Symbol: s.Symbols[int(b.Threshold)]}
	case len(s.Symbols) == 2:
		return Bound{Sensor: s.Name, Relation: "=", Symbol: s.Symbols[1-int(b.Threshold)]}
	}
	return Bound{Sensor: s.Name, Relation: "!=", Symbol: s.Symbols[int(b.Threshold)]}
}

// When words the state's region, as in "distance 160 to 250 and line_of_sight is yes".
func (s State) When() string {
	var words []string
	spell := number
	if s.exact {
		spell = numeric.Spell
	}
	for i, b := range s.Bounds {
		subject := b.Sensor
		if b.Sum != nil || strings.Contains(subject, " ") {
			subject += " is"
		}
		switch {
		case b.Hidden && b.Relation == "=":
			words = append(words, b.Symbol)
		case b.Hidden && strings.Count(b.Symbol, " is ") == 1 && !strings.Contains(b.Symbol, " and "):
			words = append(words, strings.Replace(b.Symbol, " is ", " is not ", 1))
		case b.Hidden:
			words = append(words, "not ("+b.Symbol+")")
		case b.Relation == "<" && i > 0 && s.Bounds[i-1].Sensor == b.Sensor:
			words[len(words)-1] = fmt.Sprintf("%s %s to %s", subject, spell(s.Bounds[i-1].Number), spell(b.Number))
		case b.Relation == "<":
			words = append(words, subject+" below "+spell(b.Number))
		case b.Relation == ">=":
			words = append(words, subject+" "+spell(b.Number)+" or more")
		case b.Relation == "=":
			words = append(words, b.Sensor+" is "+b.Symbol)
		default:
			words = append(words, b.Sensor+" is not "+b.Symbol)
		}
	}
	if words == nil {
		return "always"
	}
	return strings.Join(words, " and ")
}

// Target words where an arc leads. States are numbered from 1.
func (a Arc) Target() string {
	switch a.To {
	case Goal:
		return "goal"
	case End:
		return "end"
	case Timeout:
		return "out of time"
	}
	return fmt.Sprint(a.To + 1)
}

// String words how likely an arc is, and how long it takes.
func (a Arc) String() string {
	if a.Ticks < 1.5 {
		return fmt.Sprintf("%.0f%%, 1 step", 100*a.Probability)
	}
	return fmt.Sprintf("%.0f%%, %.0f steps", 100*a.Probability, a.Ticks)
}

// String returns the gist as a plan that a person can follow.
func (d Description) String() string {
	var text strings.Builder
	if d.Goal == "" {
		fmt.Fprintf(&text, "Plan for the most reward (training trials: %d)\n", d.Trials)
	} else {
		fmt.Fprintf(&text, "Plan to reach %s (training trials: %d)\n", d.Goal, d.Trials)
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, s := range d.States {
		var leads []string
		for _, a := range s.Arcs {
			leads = append(leads, fmt.Sprintf("%s (%s)", a.Target(), a))
		}
		switch {
		case leads != nil:
		case d.Contact.follows(s):
			leads = []string{"held after a contact"}
		case d.Imagined:
			leads = []string{"not foreseen to occur"}
		default:
			leads = []string{"not yet known"}
		}
		fmt.Fprintf(table, "  %d.\t%s:\t%s\t-> %s\n", i+1, s.When(), s.Controller, strings.Join(leads, " or "))
	}
	table.Flush()
	if d.Imagined {
		text.WriteString("The shares and times are those that the learned dynamics foresee.\n")
	}
	if d.Contact != nil {
		text.WriteString(d.Contact.String())
	}
	if d.Evidence != nil {
		text.WriteString(d.Evidence.String())
	}
	if d.LeftToGain != nil {
		fmt.Fprintf(&text, "Other controllers in these states would gain at most %.0f%%, with 95%% confidence.\n", math.Ceil(100**d.LeftToGain))
	}
	var drifting []string
	for _, m := range d.Dynamics {
		drifting = append(drifting, m.Sensor)
	}
	if drifting != nil {
		fmt.Fprintf(&text, "These change by themselves: %s\n", strings.Join(drifting, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(d.Steps)) {
		fmt.Fprintf(&text, "\nStep %s: %s", name, d.Steps[name])
	}
	return text.String()
}

// String returns the gist as a plan that a person can follow.
func (g *Gist) String() string { return g.Describe().String() }

// wordController names a composed gist's effectors if there are several or one takes a number, since their
// values may be bare numbers.
func (k *knowledge) wordController(c controller) string {
	if !k.Composed || len(k.Effectors) == 1 && !c.hasParameters() {
		return c.name(k.Effectors)
	}
	action := k.usualAction(c)
	for i, p := range c.Parts {
		if p.Feedback != nil {
			action[i] = p.Feedback.String()
		}
		if p.Feedback != nil && len(p.Feedback.Sum) > 0 {
			action[i] += fmt.Sprintf(" (within %s to %s)", number(p.Low), number(p.High))
		}
		action[i] = k.Effectors[i].Name + " = " + action[i]
	}
	return strings.Join(action, ", ")
}
