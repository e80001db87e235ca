package hidden

// What a plan can leave out. Twenty coin flips beside a corridor would make a million outcomes of each step, so
// sensors that go their own way are summed out of a joint, unless something that matters reads them.

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// exogenous returns the outputs, apart from some, that are left to chance at least at a share of the steps, whatever
// is done. It returns none if their values have so few combinations that a plan may as well list them.
func (c *candidate) exogenous(except []int, share float64) (outputs []int) {
	const fewCombinations, evidence = 16, 4 // the second is surprises for each value
	rows := c.decoding.actedRows()
	actions := c.numberRows(c.inputs()[:c.Logged()])
	combinations := 1.0
	for _, own := range c.sensors {
		_, j := c.Split(own)
		size := c.features[own].Size
		if slices.Contains(except, j) || len(c.reads(c.outputs[j])) > 0 {
			continue
		}
		if n := float64(c.contradictions(j, actions, rows)); n >= float64(evidence*size) && n >= share*float64(len(rows)) && !c.controlled(j, actions, rows) {
			outputs = append(outputs, j)
			combinations *= float64(size)
		}
	}
	if combinations <= fewCombinations {
		return nil
	}
	return outputs
}

// contradictions counts the rows at which an output differs from the latest with the same action and last value.
func (c *candidate) contradictions(j int, actions, rows []int32) (n int) {
	before, after := c.features[c.Feature(Previous, j)], c.features[c.Feature(Result, j)]
	var latest [][]Value // by action, then last value
	for _, row := range rows {
		latest = lists.Reach(latest, int(actions[row]))
		latest[actions[row]] = lists.Reach(latest[actions[row]], int(before.Rows[row]))
		v := &latest[actions[row]][before.Rows[row]]
		n += numeric.Count(*v != experience.Missing && *v != after.Rows[row])
		*v = after.Rows[row]
	}
	return n
}

// controlled reports whether some action holds an output still, or knowing the action saves bits on its value or on
// which way that moves.
func (c *candidate) controlled(j int, actions, rows []int32) bool {
	const margin = 6 // bits, which chance saves less than once in 64 times
	before, after := c.features[c.Feature(Previous, j)], c.features[c.Feature(Result, j)]
	move := func(row int32) int {
		if by, ok := c.Scales[j].Between(before.Rows[row], after.Rows[row]); ok {
			return 1 + cmp.Compare(by, 0)
		}
		return 1 + numeric.Count(before.Rows[row] != after.Rows[row])
	}
	value := func(row int32) int { return int(after.Rows[row]) }
	moves, values := countBy(actions, rows, 3, move), countBy(actions, rows, after.Size+1, value)
	return holdsStill(moves) || moves.saved() > margin || values.saved() > margin
}

// holdsStill reports whether some group has no move down or up, where it should have had several.
func holdsStill(moves contingency) bool {
	const several = 4
	moved := moves.all[0] + moves.all[2]
	return slices.ContainsFunc(moves.groups, func(counts []int) bool {
		return counts[0]+counts[2] == 0 && counts[1]*moved >= several*(moved+moves.all[1])
	})
}

// unread returns those of some outputs that no other output depends on, by trees that have to save bits.
func (c *candidate) unread(outputs []int, tasks []schema.Task) []int {
	read := make([]bool, len(tasks[0].Features))
	grown := make([]bool, len(tasks))
	for left := -1; left != len(outputs) && len(outputs) > 0; {
		left = len(outputs)
		trees := c.growEach(func(j int) *schema.Schema {
			if grown[j] || slices.Contains(outputs, j) {
				return nil
			}
			grown[j] = true
			return schema.Grow(tasks[j])
		})
		(&Joint{Comparisons: c.Comparisons}).noteReads(c.decoding.Theory, read, trees)
		outputs = slices.DeleteFunc(outputs, func(j int) bool { return read[c.Feature(Previous, j)] || read[c.Feature(Result, j)] })
	}
	return outputs
}

// Reads reports, for each feature, whether it is settled, or the outputs that are not idle depend on it.
func (j *Joint) Reads(theory *Theory) []bool {
	read := make([]bool, theory.Feature(Hidden, len(theory.Elements))+len(j.Comparisons))
	for _, f := range j.Settled {
		read[f] = true
	}
	if j.Table != nil {
		for _, f := range j.Table.reads {
			read[f] = true
		}
		return read
	}
	trees, margins := slices.Clone(j.Trees), make([]*schema.Schema, len(j.Trees))
	for output := range trees {
		if slices.Contains(j.Idle, output) {
			trees[output] = nil
		} else {
			margins[output] = j.Margins[output]
		}
	}
	j.noteReads(theory, read, trees)
	j.noteReads(theory, read, margins)
	return read
}

// noteReads marks the features that the outputs' trees depend on, also by way of elements. A tree may be nil.
func (j *Joint) noteReads(theory *Theory, read []bool, trees []*schema.Schema) {
	var noteTree func(tree *schema.Schema, own int)
	note := func(f int) {
		if read[f] {
			return
		}
		read[f] = true
		if kind, k := theory.Split(f); kind == Hidden && k < len(theory.Elements) && !j.Myopic {
			noteTree(theory.Elements[k].Update, f)
		}
	}
	noteTree = func(tree *schema.Schema, own int) {
		for _, s := range tree.Excited(nil) {
			if !s.IsDecider() {
				for _, f := range append(j.Sources(theory, s.Feature), s.Feature) {
					note(f)
				}
			} else if s.Relative() {
				note(own)
			}
		}
	}
	for output, tree := range trees {
		if tree != nil {
			noteTree(tree, theory.Feature(Previous, output))
		}
	}
}

// Inert reports whether actions bear on the reward alone, and chance on no element. The best next reward is then the best plan.
func (j *Joint) Inert(theory *Theory, reward int) bool {
	if j.Table != nil || theory.Chancy() {
		return false
	}
	read := j.Reads(theory)
	acts := func(s *schema.Schema) bool {
		taken := lists.Keep(s.Branches, func(b schema.Branch) bool { return slices.Max(b.Values) != experience.Missing }) // a reset is no action
		return len(taken) > 1 && s.Feature < theory.Logged() || len(taken) > 0 && s.Feature == theory.Feature(Result, reward)
	}
	for part, tree := range slices.Concat(j.Trees, theory.Trees()[len(j.Trees):]) {
		if k := part - len(j.Trees); part == reward || slices.Contains(j.Idle, part) || k >= 0 && !read[theory.Feature(Hidden, k)] {
			continue
		}
		for _, s := range tree.Excited(nil) {
			if acts(s) {
				return false
			}
		}
	}
	return true
}
