package hidden

// Once the system is found to have changed, the new theory's rules are tried on the steps from
// before. The rules whose results differ between the two eras say what changed.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// A Change records a lasting change in the system. It is in words, since the elements that it was
// found with may not outlast the next reflection.
type Change struct {
	Column string          `json:"column"`
	Step   int             `json:"step"`
	Line   int             `json:"line"`
	Time   experience.Time `json:"time,omitzero"`
	Before string          `json:"before"`
	After  string          `json:"after"`
}

// Noting returns the theory with some more changes on record. Of many it keeps the latest.
func (t *Theory) Noting(changes []Change) *Theory {
	const most = 32
	if len(changes) == 0 {
		return t
	}
	noted, all := *t, slices.Concat(t.Changes, changes)
	noted.Changes, noted.suspected = all[max(len(all)-most, 0):], 0
	return &noted
}

// WithRecordOf returns the theory with another's record of changes in place of its own.
func (t *Theory) WithRecordOf(other *Theory) *Theory {
	heir := *t
	heir.Changes, heir.suspected = other.Changes, other.suspected
	return &heir
}

// A Contrast is how one output behaved on either side of a change.
type Contrast struct {
	Output int
	// First is the first step that shows the new behaviour, and Time is its time.
	First experience.Stamp
	Time  experience.Time
	// Cases are the rules whose results differ, the one with most evidence first.
	Cases []Case
}

// A Case is a rule of the new theory, with its results in each era.
type Case struct {
	Context       schema.Context
	Before, After map[schema.Kind]int

	trials []trial
}

// A trial is a step at which a rule applied.
type trial struct {
	step   *experience.Stamp
	result schema.Kind
	missed bool
}

// Contrasts says what differs across a change that is not yet on record, once the steps after it are
// enough to tell. The table is the one from before the reflection, which may have dropped old steps.
// Its steps up to the inherited one are passed over if they were already known to be from another era.
func (r *Decoding) Contrasts(table *experience.Table, inherited int) (contrasts []Contrast) {
	if r.Theory.suspected == 0 {
		return nil
	}
	since := inherited
	for _, c := range r.Theory.Changes {
		since = max(since, c.Step)
	}
	trials := r.trials(table.Judged(func(row int) experience.Standing {
		if table.Stamps[row].Number > since {
			return experience.Sound
		}
		return table.Stamps[row].Standing
	}))
	for j, o := range r.Theory.Outputs {
		var cases []Case
		for context, decider := range o.Tree.Deciders(nil) {
			cases = append(cases, Case{Context: context, trials: trials[decider]})
		}
		cases = differing(cases, r.Theory.suspected)
		if len(cases) == 0 {
			continue
		}
		// The search placed the change late on purpose, so the eras are counted again.
		first := onset(cases)
		cases = differing(cases, first.Number)
		if len(cases) > 0 {
			row := slices.IndexFunc(table.Stamps, func(s experience.Stamp) bool { return s.Number == first.Number })
			contrasts = append(contrasts, Contrast{j, first, table.Time(row), cases})
		}
	}
	return contrasts
}

// trials returns, by decider, what the theory predicts of a table's sound steps.
func (r *Decoding) trials(table *experience.Table) map[*schema.Schema][]trial {
	trials := map[*schema.Schema][]trial{}
	Decode(r.Theory, table, r.sizes, func(row int, tracker *Tracker) {
		for j, o := range r.Theory.Outputs {
			v, step := table.Columns[r.Theory.Logged()+j][row], &table.Stamps[row]
			if v == experience.Missing || step.Standing != experience.Sound {
				continue
			}
			if forecast := tracker.Predict(j); forecast.Decider != nil && forecast.Decider.Support > 0 {
				result := o.kind(forecast.Decider, tracker.Last()[j], v)
				trials[forecast.Decider] = append(trials[forecast.Decider], trial{step, result, forecast.Value != v})
			}
		}
	})
	return trials
}

// kind returns a result as a decider tells results apart: by its value, or by its change.
func (o Output) kind(decider *schema.Schema, earlier, v Value) schema.Kind {
	if by, ok := o.Scale.Between(earlier, v); ok && len(decider.Changes) > 0 || v == earlier && decider.Relative() {
		return schema.Kind{By: by}
	}
	return schema.Kind{Value: v}
}

// differing returns the cases whose results differ before and from a step, if together they leave no doubt.
func differing(cases []Case, step int) (found []Case) {
	total := 0.0
	for _, c := range cases {
		c.Before, c.After = map[schema.Kind]int{}, map[schema.Kind]int{}
		for _, t := range c.trials {
			if t.step.Number < step {
				c.Before[t.result]++
			} else {
				c.After[t.result]++
			}
		}
		if saved := c.saved(); saved > mdl.ChangedRule {
			found = append(found, c)
			total += saved
		}
	}
	if total < mdl.ChangedRules {
		return nil
	}
	slices.SortStableFunc(found, func(a, b Case) int { return cmp.Compare(b.saved(), a.saved()) })
	return found
}

// saved returns the bits that odds for each era save, less their price.
func (c Case) saved() float64 {
	both := maps.Clone(c.Before)
	for result, n := range c.After {
		both[result] += n
	}
	return entropy(both) - entropy(c.Before) - entropy(c.After) - float64(len(both)-1)*mdl.Choice(len(c.trials))/2
}

// entropy is the length of some results under their own odds.
func entropy(results map[schema.Kind]int) (total float64) {
	others := 0
	for _, n := range slices.Sorted(maps.Values(results)) { // in one order, for the same sum on every run
		total += mdl.Entropy(others, n)
		others += n
	}
	return total
}

// onset returns the step from which the cases' rules hold as well as they do now.
func onset(cases []Case) experience.Stamp {
	var trials []trial
	for _, c := range cases {
		trials = append(trials, c.trials...)
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.step.Number, b.step.Number) })
	missed := make([]bool, len(trials))
	for i, t := range trials {
		missed[i] = t.missed
	}
	at, _ := bestSplit(missed)
	return *trials[at].step
}
