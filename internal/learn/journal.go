package learn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// A Change is one entry in a learner's journal.
type Change struct {
	Kind ChangeKind
	// Column is the output or hidden element whose rules changed. Under [PaperSetting], where one tree has
	// all the rules, that of a differentiation or an integration is the differentiator.
	Column string
	// Text says what changed.
	Text string
	// Step counts from 1. It is the first new step that the rules concerned got wrong or, if they got
	// none wrong, the step that completed the evidence. Line and Time are its own.
	Step, Line int
	Time       experience.Time
}

// A ChangeKind is one of CALM's learning methods.
type ChangeKind string

// The kinds of change.
const (
	Differentiation ChangeKind = "differentiation" // a rule is divided
	Adjustment      ChangeKind = "adjustment"      // a rule's expectation is given up or corrected
	Integration     ChangeKind = "integration"     // rules or hidden values are joined
	NewElement      ChangeKind = "new element"     // a hidden element is supposed, or gains values

	// These are listed apart only under [PaperSetting].
	AbstractDifferentiation ChangeKind = "abstract differentiation" // a rule is divided by supposed values of a hidden element
	AbstractAnticipation    ChangeKind = "abstract anticipation"    // a rule comes to expect a hidden element's value
)

// String returns the entry as one line.
func (c Change) String() string {
	return fmt.Sprintf("%s: %s: %s: %s", rule.Place(c.Step, c.Line, c.Time), c.Kind, phrase.Quote(c.Column), c.Text)
}

// A revision works out what a reflection changed. It goes by which steps share a rule, since the
// hidden elements may have been renumbered.
type revision struct {
	explain.Wording
	before, after *hidden.Decoding
	learned       int // the steps that before's theory knew
	changes       []Change
}

func changes(words explain.Wording, before, after *hidden.Decoding, learned int) []Change {
	c := &revision{Wording: words, before: before, after: after, learned: learned}
	frame := after.Theory.Frame
	for j, o := range after.Theory.Outputs {
		result := frame.Feature(hidden.Result, j)
		c.trees(result, before.Theory.Outputs[j].Tree, o.Tree, c.failures(j))
	}
	kept := map[int]bool{}
	for k, e := range after.Theory.Elements {
		feature := frame.Feature(hidden.Hidden, k)
		cause := c.firstFailureExplainedBy(feature)
		old := c.forerunner(k, kept)
		if old < 0 {
			c.note(NewElement, feature, cause, "supposed, with %d values", e.Size())
			c.trees(feature, &schema.Schema{}, e.Update, func(row int) bool { return row == cause })
			continue
		}
		kept[old] = true
		if old != k {
			c.note(Integration, feature, c.cause(nil), "the new name of %s", c.Name(frame.Feature(hidden.Hidden, old)))
		}
		if was := before.Theory.Elements[old].Size(); was < e.Size() {
			c.note(NewElement, feature, cause, "grown from %d values to %d", was, e.Size())
		} else if was > e.Size() {
			c.note(Integration, feature, cause, "shrunk from %d values to %d", was, e.Size())
		}
		c.trees(feature, before.Theory.Elements[old].Update, e.Update, func(row int) bool { return row == cause })
	}
	for old := range before.Theory.Elements {
		if !kept[old] {
			c.note(Integration, frame.Feature(hidden.Hidden, old), c.cause(nil), "the element that had this name until now is no longer needed")
		}
	}
	// An element comes before the rules that read it.
	slices.SortStableFunc(c.changes, func(a, b Change) int {
		return 2*(a.Step-b.Step) + numeric.Count(b.Kind == NewElement) - numeric.Count(a.Kind == NewElement)
	})
	return c.changes
}

func (c *revision) note(kind ChangeKind, target, row int, format string, args ...any) {
	stamp := c.after.Table.Stamps[row]
	c.changes = append(c.changes, Change{kind, c.Name(target), fmt.Sprintf(format, args...), cmp.Or(stamp.Number, c.learned), int(stamp.Line), c.after.Table.Time(row)})
}

// failures reports the rows at which the old tree for an output expected something else.
func (c *revision) failures(output int) func(row int) bool {
	theory, features := c.before.Theory, c.before.Features
	results, previous := features[theory.Feature(hidden.Result, output)].Rows, features[theory.Feature(hidden.Previous, output)].Rows
	return func(row int) bool {
		return results[row] != experience.Missing && theory.Outputs[output].Tree.DecideRow(features, row).Expected(previous[row]) != results[row]
	}
}

// cause returns the first new row that is to blame, or else the latest row.
func (c *revision) cause(blame func(row int) bool) int {
	stamps := c.after.Table.Stamps
	first := -1
	latest := 0
	for row, stamp := range stamps {
		if stamp.Number > stamps[latest].Number {
			latest = row
		}
		if stamp.Number > c.learned && (first < 0 || stamp.Number < stamps[first].Number) && blame != nil && blame(row) {
			first = row
		}
	}
	if first < 0 {
		return latest
	}
	return first
}

// firstFailureExplainedBy returns the cause among the rows whose new rules read a feature.
func (c *revision) firstFailureExplainedBy(feature int) int {
	return c.cause(func(row int) bool {
		for j, o := range c.after.Theory.Outputs {
			if c.failures(j)(row) && o.Tree.Context(c.after.Features, row).Defines(feature) {
				return true
			}
		}
		return false
	})
}

// forerunner returns the old element that a new one has grown out of, or -1: the one whose values
// it tells best, if it tells them far better than guessing does.
func (c *revision) forerunner(k int, taken map[int]bool) int {
	frame := c.after.Theory.Frame
	now := c.after.Features[frame.Feature(hidden.Hidden, k)]
	best := -1
	least := 0.5
	for old, was := range c.before.Features[frame.Feature(hidden.Hidden, 0):] {
		if taken[old] {
			continue
		}
		if left := min(uncertainty(was, now), uncertainty(now, was)); left < least {
			best, least = old, left
		}
	}
	return best
}

// uncertainty is the share of the errors in guessing v that remain when another variable is given.
func uncertainty(v, given schema.Variable) float64 {
	together, alone := make([]int, (given.Size+1)*(v.Size+1)), make([]int, v.Size+1)
	for row, value := range v.Rows {
		together[int(given.Rows[row])*(v.Size+1)+int(value)]++
		alone[value]++
	}
	wrong := len(v.Rows)
	for counts := range slices.Chunk(together, v.Size+1) {
		wrong -= slices.Max(counts)
	}
	return float64(wrong+1) / float64(len(v.Rows)-slices.Max(alone)+1)
}

// trees notes how a tree has changed. Failed tells the rows that the old one got wrong.
func (c *revision) trees(target int, old, now *schema.Schema, failed func(row int) bool) {
	// Which old deciders each new one shares rows with, and with how many new ones each old one does.
	sources, heirs := map[*schema.Schema][]*schema.Schema{}, map[*schema.Schema]int{}
	for _, row := range c.after.Rows {
		from, to := old.DecideRow(c.before.Features, int(row)), now.DecideRow(c.after.Features, int(row))
		if (c.after.Table.Stamps[row].Number <= c.learned || old.IsDecider() || failed(int(row))) && !slices.Contains(sources[to], from) {
			sources[to] = append(sources[to], from)
			heirs[from]++
		}
	}
	reaching := func(s *schema.Schema) (olds []*schema.Schema) {
		for _, decider := range s.Deciders(nil) {
			for _, old := range sources[decider] {
				olds = lists.Including(olds, old)
			}
		}
		return olds
	}
	for context, s := range now.Excited(nil) {
		cause := func() int {
			return c.cause(func(row int) bool { return failed(row) && c.holds(context, row) })
		}
		rule, olds := c.Rule(target, context, s), reaching(s)
		switch {
		case !s.IsDecider():
			shared := 0
			for _, b := range s.Branches {
				shared += len(reaching(b.Schema))
			}
			if shared > len(olds) { // some old decider's steps now part ways here
				c.note(Differentiation, target, cause(), "%s, now divided by %s", rule.When(), c.divider(s.Feature))
			}
		case len(olds) > 1:
			c.note(Integration, target, cause(), "%d rules joined into: %s", len(olds), rule)
		case len(olds) == 1 && olds[0].Support > 0 && !olds[0].Chance && heirs[olds[0]] == 1:
			// An element's values may have been renumbered, so only an output's can be compared.
			if kind, _ := c.Theory.Split(target); s.Chance || kind == hidden.Result && !s.Agrees(&olds[0].Expectation) {
				c.note(Adjustment, target, cause(), "%s", rule)
			}
		}
	}
}

func (c *revision) holds(context schema.Context, row int) bool {
	return !slices.ContainsFunc(context, func(condition schema.Condition) bool {
		return !slices.Contains(condition.Values, c.after.Features[condition.Feature].Rows[row])
	})
}

func (c *revision) divider(feature int) string {
	if kind, _ := c.Theory.Split(feature); kind == hidden.Previous {
		return "the previous " + phrase.Quote(c.Name(feature))
	}
	return phrase.Quote(c.Name(feature))
}
