package hidden

// The sensors together. Where one step changes many of them, as in a view of a grid that turns with the
// agent, few of their combinations ever occur, and trees for each would foresee ever more that do not. A table of
// what followed each combination that did occur takes their place, as in certainty-equivalent planning.

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
)

// A Table counts what has followed each action, in each situation in which it was taken.
type Table struct {
	// Sensors are the outputs that make up a view. Elements complete a situation, and Rewards an outcome.
	Sensors  []int `json:"sensors"`
	Elements []int `json:"elements,omitempty"`
	Rewards  []int `json:"rewards,omitempty"`
	// Views hold a value for each of the Sensors.
	Views       [][]Value    `json:"views"`
	Transitions []Transition `json:"transitions"`
	// Persistent says that within an episode an action mostly turns out as it last did in the same situation, so that
	// what looks like chance is rather a hidden layout.
	Persistent bool `json:"persistent,omitempty"`

	reads               []int                    // the features that make up a situation, with its action
	bySituation, byView map[string][]*Transition // the second passes over the elements
}

// A Transition is N steps From one view To another.
type Transition struct {
	From int `json:"from"`
	// Given holds the logged inputs, then the table's elements.
	Given   []Value `json:"given"`
	To      int     `json:"to"`
	Rewards []Value `json:"rewards,omitempty"`
	N       int     `json:"n"`
}

// together reports whether the sensors are many and change many at a time, apart from the exogenous ones, which it
// returns. A sensor that seldom changes is none of those, however little is known of it: it may show a key.
func (c *candidate) together(needed []int) (exogenous []int, ok bool) {
	const manySensors, manyAtOnce, often = 12, 4, 1.0 / 8
	if len(c.sensors) > manySensors {
		exogenous = c.exogenous(needed, often)
	}
	sensors := c.sensorOutputs(exogenous)
	if len(sensors) <= manySensors {
		return exogenous, false
	}
	rows := c.decoding.actedRows()
	changed := make([]int, len(rows))
	for _, j := range sensors {
		before, after := c.features[c.Feature(Previous, j)].Rows, c.features[c.Feature(Result, j)].Rows
		for i, row := range rows {
			changed[i] += numeric.Count(before[row] != after[row])
		}
	}
	changes, steps := 0, 0
	for _, n := range changed {
		changes += n
		steps += min(n, 1)
	}
	return exogenous, changes > manyAtOnce*steps
}

// sensorOutputs returns the outputs that are context, apart from some.
func (c *candidate) sensorOutputs(except []int) []int {
	return slices.DeleteFunc(c.allOutputs(), func(j int) bool {
		return slices.Contains(except, j) || !slices.Contains(c.sensors, c.Feature(Previous, j))
	})
}

// numberRows numbers the combinations of some features, row by row, from 0 in order of appearance.
func (c *candidate) numberRows(features []int) []int32 {
	hashes := make([]uint64, len(c.ends))
	for _, f := range features {
		for row, v := range c.features[f].Rows {
			hashes[row] = mix(hashes[row], uint64(v))
		}
	}
	return numberHashes(hashes)
}

func numberHashes(hashes []uint64) []int32 {
	known := map[uint64]int32{}
	numbers := make([]int32, len(hashes))
	for row, hash := range hashes {
		if _, ok := known[hash]; !ok {
			known[hash] = int32(len(known))
		}
		numbers[row] = known[hash]
	}
	return numbers
}

// tabulate returns the table of the outputs that are not idle, and of the elements that were found for one.
func (c *candidate) tabulate(idle []int) *Table {
	t := &Table{Rewards: c.RewardOutputs}
	t.Sensors = slices.DeleteFunc(c.allOutputs(), func(j int) bool { return slices.Contains(idle, j) || slices.Contains(t.Rewards, j) })
	for k, e := range c.live {
		if e.Latch {
			t.Elements = append(t.Elements, k)
		}
	}
	at := func(features []int, row int32) []Value {
		values := make([]Value, len(features))
		for i, f := range features {
			values[i] = c.features[f].Rows[row]
		}
		return values
	}
	before, after := c.featuresOfKind(Previous, t.Sensors), c.featuresOfKind(Result, t.Sensors)
	given, rewards := t.given(c.Frame), c.featuresOfKind(Result, t.Rewards)
	views := map[string]int{}
	view := func(features []int, row int32) int {
		values := at(features, row)
		number, ok := views[key(values)]
		if !ok {
			number = len(t.Views)
			views[key(values)] = number
			t.Views = append(t.Views, values)
		}
		return number
	}
	type step struct {
		from, to int
		rest     string
	}
	places, weights := map[step]int{}, c.distinctRows().weights
	for _, row := range c.actedRows() {
		s := Transition{From: view(before, row), Given: at(given, row), To: view(after, row), Rewards: at(rewards, row)}
		kind := step{s.From, s.To, key(slices.Concat(s.Given, s.Rewards))}
		if _, ok := places[kind]; !ok {
			places[kind] = len(t.Transitions)
			t.Transitions = append(t.Transitions, s)
		}
		t.Transitions[places[kind]].N += int(weights[row])
	}
	t.Persistent = c.persistent(c.numberRows(slices.Concat(before, given[:c.Logged()])), c.numberRows(after))
	t.index(c.Frame)
	return t
}

// persistent reports whether a situation's results differ clearly less often within an episode as between two.
func (c *candidate) persistent(situations, results []int32) bool {
	var repeats, differences [2]int // between episodes, then within one
	latest := map[int32]int32{}
	for _, row := range c.decoding.actedRows() {
		if earlier, ok := latest[situations[row]]; ok {
			within := numeric.Count(c.decoding.Table.RunOf(int(earlier)) == c.decoding.Table.RunOf(int(row)))
			repeats[within]++
			differences[within] += numeric.Count(results[earlier] != results[row])
		}
		latest[situations[row]] = row
	}
	return 4*differences[1]*repeats[0] <= 3*differences[0]*repeats[1]
}

func key(values []Value) string {
	bytes := make([]byte, 0, 2*len(values))
	for _, v := range values {
		bytes = binary.LittleEndian.AppendUint16(bytes, v)
	}
	return string(bytes)
}

func (t *Table) given(frame Frame) []int {
	return slices.Concat(frame.inputs()[:frame.Logged()], frame.featuresOfKind(Hidden, t.Elements))
}

func (t *Table) index(frame Frame) {
	t.reads = slices.Concat(frame.featuresOfKind(Previous, t.Sensors), t.given(frame))
	t.bySituation, t.byView = map[string][]*Transition{}, map[string][]*Transition{}
	for i := range t.Transitions {
		transition := &t.Transitions[i]
		situation := key(slices.Concat(t.Views[transition.From], transition.Given))
		t.bySituation[situation] = append(t.bySituation[situation], transition)
		view := situation[:len(situation)-2*len(t.Elements)]
		t.byView[view] = append(t.byView[view], transition)
	}
}

// After returns the transitions from a situation, given as a value for each feature. If it has none, it
// backs off to those from the same view under any values of the elements.
func (t *Table) After(situation []Value) []*Transition {
	bytes := make([]byte, 0, 2*len(t.reads))
	for _, f := range t.reads {
		bytes = binary.LittleEndian.AppendUint16(bytes, situation[f])
	}
	if own := t.bySituation[string(bytes)]; own != nil {
		return own
	}
	return t.byView[string(bytes[:len(bytes)-2*len(t.Elements)])]
}

// Results sets the outputs that a transition leads to.
func (t *Table) Results(transition *Transition, outputs []Value) {
	for i, j := range t.Sensors {
		outputs[j] = t.Views[transition.To][i]
	}
	for i, j := range t.Rewards {
		outputs[j] = transition.Rewards[i]
	}
}

// link readies a decoded table for use, and checks it against a theory and the number of values of each feature.
func (t *Table) link(theory *Theory, sizes []int) error {
	if !allBelow(t.Sensors, len(theory.Outputs)) || !allBelow(t.Rewards, len(theory.Outputs)) || !allBelow(t.Elements, len(theory.Elements)) {
		return errors.New("a table reads a column that does not exist")
	}
	fit := func(values []Value, features []int) bool {
		return slices.EqualFunc(values, features, func(v Value, f int) bool { return int(v) <= sizes[f] })
	}
	sensors, given, rewards := theory.featuresOfKind(Result, t.Sensors), t.given(theory.Frame), theory.featuresOfKind(Result, t.Rewards)
	if slices.ContainsFunc(t.Views, func(view []Value) bool { return !fit(view, sensors) }) || slices.ContainsFunc(t.Transitions, func(s Transition) bool {
		return s.N <= 0 || !allBelow([]int{s.From, s.To}, len(t.Views)) || !fit(s.Given, given) || !fit(s.Rewards, rewards)
	}) {
		return errors.New("a table holds a value that does not exist")
	}
	t.index(theory.Frame)
	return nil
}

func allBelow(indices []int, n int) bool {
	return !slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= n })
}
