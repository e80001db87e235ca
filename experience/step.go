// Package experience holds what a learner is given: columns, steps and episodes.
//
// Steps arrive as text, one at a time. A [Vocabulary] numbers their values, and a [Memory] keeps
// a bounded number of them for the learner to think over.
package experience

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Outputs with these names have Gymnasium's meanings.
const (
	Reward     = "reward"
	Terminated = "terminated"
)

// Ends reports whether a value of the output [Terminated] says so, as true, True or 1 does.
func Ends(symbol string) bool {
	ends, _ := strconv.ParseBool(symbol)
	return ends
}

// A Layout names the columns of a step, and says how a log holds them.
type Layout struct {
	// Inputs are the actions and other givens of a step. There may be none.
	Inputs []string `json:"inputs"`
	// Outputs are what followed: sensors, reward and the end of the episode.
	Outputs []string `json:"outputs"`

	// Episode names the column that groups a log's rows, if there is one.
	Episode string `json:"episode,omitempty"`
	// Time names the column that holds a log's clock, if there is one. It is not learned from.
	Time string `json:"time,omitempty"`
	// Period is the usual time from one row to the next, in seconds or a plain clock's own numbers. It is 0
	// if rows come at any time, and then none is ever taken to be missing.
	Period float64 `json:"period,omitempty"`
	// MonthFirst says that a date such as 03/01/2024 is in March, unless its log shows otherwise.
	MonthFirst bool `json:"month_first,omitempty"`
	// Numbers lists the inputs and outputs that hold numbers, in which 1 and 1.00 are the same.
	Numbers []string `json:"numbers,omitempty"`
	// Discrete lists those that are never taken for measurements, however many values they have.
	Discrete []string `json:"discrete,omitempty"`
	// Ids lists those that hold ids or free text. Their values can be copied and compared, but are never symbols.
	Ids []string `json:"ids,omitempty"`
	// SetAside lists those that began late and turned out to count rows. They are read as missing.
	SetAside []string `json:"set_aside,omitempty"`
	// Ignored lists the columns that the user left out, so that no later log gives them a role by their names.
	Ignored []string `json:"ignored,omitempty"`
	// Constant lists the inputs and outputs that never varied in a model's training. A log may lack them.
	Constant []string `json:"-"`
	// SeenBefore says that a row's sensors were read before its action.
	SeenBefore bool `json:"seen_before,omitempty"`
	// Shape says how the log was made a table of steps.
	Shape Shape `json:"shape,omitzero"`
	// Notation is what a log's cells may not tell by themselves.
	Notation Notation `json:"notation,omitzero"`
}

// A Notation tells how logs are written.
type Notation struct {
	// TimeFormat, Missing and Sheet are as in the options of package logfile.
	TimeFormat string   `json:"time_format,omitempty"`
	Missing    []string `json:"missing,omitempty"`
	Sheet      string   `json:"sheet,omitempty"`
	// DayFirst says that the log had dates such as 03/01/2024, and that is in January.
	DayFirst bool `json:"day_first,omitempty"`
	// Units has the unit of each column whose cells stated one. Later cells are converted to it.
	Units map[string]string `json:"units,omitempty"`
	// Text is nil unless the log is plain text.
	Text *TextFormat `json:"text,omitempty"`
}

// Columns returns the names of the inputs, then of the outputs.
func (l Layout) Columns() []string { return slices.Concat(l.Inputs, l.Outputs) }

// Clone returns a copy that shares nothing with the layout.
func (l Layout) Clone() Layout {
	l.Inputs, l.Outputs = slices.Clone(l.Inputs), slices.Clone(l.Outputs)
	l.Numbers, l.Discrete, l.Ignored = slices.Clone(l.Numbers), slices.Clone(l.Discrete), slices.Clone(l.Ignored)
	l.SetAside, l.Constant = slices.Clone(l.SetAside), slices.Clone(l.Constant)
	l.Ids = slices.Clone(l.Ids)
	l.Notation.Missing = slices.Clone(l.Notation.Missing)
	l.Notation.Units = maps.Clone(l.Notation.Units)
	l.Shape = l.Shape.clone()
	return l
}

// Validate reports a layout that nothing can be learned from.
func (l Layout) Validate() error {
	if len(l.Outputs) == 0 {
		return errors.New("there is no output column to predict")
	}
	seen := map[string]bool{}
	for _, name := range l.Columns() {
		if name == "" {
			return errors.New("a column has no name")
		}
		if seen[name] {
			return fmt.Errorf("column %q is named twice", name)
		}
		seen[name] = true
	}
	return nil
}

// A Step is one action and what followed it. An empty string is a missing value.
//
// What was seen at a reset is a step like any other: an episode's first, with its inputs missing.
type Step struct {
	// Episode tells apart episodes whose steps are interleaved. A new name starts a new episode.
	Episode string
	// Inputs and Outputs hold one value for each column of the [Layout], in its order.
	Inputs, Outputs []string
	// Last ends the episode: the next step under the same name starts a new one.
	Last bool
	// Truncated says that the Last step was not the system's own end: the episode was cut off from outside.
	Truncated bool
	// Gap says that steps are missing before this one, so nothing is predicted from those before it.
	Gap bool
	// Lost is the number of those steps, where a clock tells it.
	Lost int
	// Time is when the step was logged, if there is a clock.
	Time Time
	// Line is where the step stands in its log, or 0.
	Line int
	// Text is that line, if the log is plain text.
	Text string
	// Revised, if not nil, has the Numbers, Ids, SetAside and Period that hold from this step on. It comes when a
	// column that has been empty so far shows what it holds, or rows turn out to come at another rate.
	// At the first step it tells which columns of a later log are held.
	Revised *Layout
}

// Cell returns the step's value in a column, of the inputs and then the outputs.
func (s Step) Cell(column int) string {
	if column < len(s.Inputs) {
		return s.Inputs[column]
	}
	return s.Outputs[column-len(s.Inputs)]
}

// Keep returns the step with only some of its outputs.
func (s Step) Keep(outputs []int) Step {
	kept := make([]string, len(outputs))
	for i, j := range outputs {
		kept[i] = s.Outputs[j]
	}
	s.Outputs = kept
	return s
}
