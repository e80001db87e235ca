package rule

import (
	"github.com/piaget/piaget/gist"
)

// An Explanation is a model as plain data, in the log's own words.
type Explanation struct {
	// Subject is set by [Explanation.About].
	Subject string   `json:"about,omitempty"`
	Inputs  []string `json:"inputs"`
	Outputs []string `json:"outputs"`
	// Steps is the number learned from. Supports count the Remembered ones among them.
	Steps      int `json:"steps"`
	Remembered int `json:"remembered"`
	// Clock is nil if the steps had no times.
	Clock *Clock `json:"clock,omitempty"`
	// Tested says how far experiments bear the model out, if they made it.
	Tested *Tested `json:"tested,omitempty"`
	// Verdict is set by [Model.Explain] only where the rules leave most to chance. See also [Learner.Verdict].
	Verdict *Verdict `json:"verdict,omitempty"`
	// Sequences are the cycles of machines that work in steps. Each one's step is among the Hidden elements too.
	Sequences []StepSequence `json:"sequences,omitempty"`
	// Rules predict the outputs. The most telling come first.
	Rules  []Rule    `json:"rules"`
	Hidden []Element `json:"hidden"`
	// Registers are the values that rules read from earlier steps.
	Registers []Register `json:"registers,omitempty"`
	// Ids are the columns of ids or free text that nothing foretells, and that bear on nothing.
	Ids []string `json:"ids,omitempty"`
	// Machine is the rules and hidden elements as one machine, if that is small. A summary leaves it out.
	Machine *Machine `json:"machine,omitempty"`
	// Unplaced are the names that a user gave to hidden state which the model no longer has.
	Unplaced []string `json:"unplaced_names,omitempty"`
	// Controls say what makes statuses switch, where measurements or timers do.
	Controls []Control `json:"controls,omitempty"`
	// Loops are the PI and PID controllers whose outputs are among the measurements.
	Loops []Loop `json:"loops,omitempty"`
	// Measurements say how each continuous output moves, and what holds of it.
	Measurements []Measurement `json:"measurements,omitempty"`
	// Trial is nil if there are no measurements.
	Trial *Trial `json:"trial,omitempty"`
	// Unpredictable holds the outputs for which no rule was found.
	Unpredictable []Expectation `json:"unpredictable"`
	// Episodes says what holds of an episode by its end.
	Episodes []Invariant `json:"episodes,omitempty"`
	// Waits say how long steps take to come, the commonest first.
	Waits []Wait `json:"waits,omitempty"`
	// Changes say where the system changed for good, the earliest first.
	Changes []Shift `json:"changes,omitempty"`
	// Exceptions are the stretches of the log that were left out of the rules and limits.
	Exceptions []Exception `json:"exceptions,omitempty"`
	// Accepted are the incidents that a user found to be no fault.
	Accepted []Acceptance `json:"accepted,omitempty"`
	// Gist is the plan for reaching a goal, if there is one.
	Gist *gist.Description `json:"gist,omitempty"`
	// Dynamics are what the gist was made on, if the control agent made it. A summary leaves them out.
	Dynamics []Equation `json:"dynamics,omitempty"`
	// Policy is the plan on the rules for the model's task, if one was made. A summary leaves it out.
	Policy *Policy `json:"policy,omitempty"`
	// Joint holds the rules that the policy was made on, where they say more than Rules do, or otherwise.
	// They may read the earlier outputs of their own step. A summary leaves them out.
	Joint []Rule `json:"joint,omitempty"`
	// Narrowed explains the rules that the policy was made on, if those were learned anew without some measurements.
	Narrowed *Explanation `json:"narrowed,omitempty"`
}

// An Element is a hidden element: something that the system remembers and no column shows.
type Element struct {
	// Name is its id, such as hidden1. Label, if not empty, is what rules call it.
	Name  string `json:"name"`
	Label string `json:"label,omitempty"`
	Kind  Kind   `json:"kind"`
	// Meaning says in a phrase what the element is.
	Meaning string `json:"meaning"`
	// Values are a delay's symbols, "clear" and "set" if there are two, and otherwise s0, s1 and so on.
	Values []string `json:"values"`
	// Names are what rules call each of the Values, and Groups what they call sets of them.
	Names  []ValueName `json:"names,omitempty"`
	Groups []Group     `json:"groups,omitempty"`
	// Start is the value at an episode's start, as seen in so many Episodes.
	Start    Expectation `json:"start"`
	Episodes int         `json:"episodes"`
	// Updates give the value after a step.
	Updates []Rule `json:"updates"`
	// Decides lists the outputs and other elements that depend on it.
	Decides []Influence `json:"decides"`
}

// An Influence is a column or element that depends on a hidden element.
type Influence struct {
	Column string `json:"column"`
	// Action limits the influence to some inputs' values.
	Action []Condition `json:"action"`
}

// A Kind is a familiar sort of hidden element.
type Kind string

// The kinds of element.
const (
	Switch   Kind = "switch"   // two values, set by some steps and cleared by others: a latch
	Toggle   Kind = "toggle"   // two values, of which some action gives the other
	Counter  Kind = "counter"  // moves on at some actions
	Timer    Kind = "timer"    // is started by some actions, and moves on at all others
	Delay    Kind = "delay"    // holds a column's value from some steps ago
	Sequence Kind = "sequence" // follows a series of actions, as a combination lock does
	Mode     Kind = "mode"     // shows only in how a measurement behaves; its updates are a [Control]
	Step     Kind = "step"     // says where a machine is in a [StepSequence]
	State    Kind = "state"    // none of these
	Table    Kind = "table"    // a state with too many values to word one by one
)

// The values of a hidden element that has two.
const (
	ValueClear = "clear"
	ValueSet   = "set"
)
