package hidden

// A theory predicts each output before any is seen, and puts rare results down to noise. A plan needs
// more: that a slip moves the row or the column but never both, that the end follows from where one
// lands, and that a wall met once is a wall. So for planning the outputs' trees are grown once more,
// each with the earlier outputs of its own step in view, as in the chain rule.

import (
	"errors"
	"maps"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/internal/schema"
)

// A Joint gives the odds of all of a step's outputs together.
type Joint struct {
	// Trees hold one for each output, which may read the results before its own.
	Trees []*schema.Schema `json:"-"`
	// Grown holds, by output, those of them that are not the theory's own.
	Grown map[int]*schema.Schema `json:"trees,omitempty"`
	// Margins hold, where such a tree leaves its output to chance, one that reads no result. It is
	// simpler, so its odds rest on more steps. The first tree then only says what goes with what.
	Margins map[int]*schema.Schema `json:"margins,omitempty"`
	// Settled lists the last values of the sensors that are never left to chance. They tell states apart
	// even if no rule reads them yet.
	Settled []int `json:"settled,omitempty"`
	// Comparisons are further features, which follow the theory's.
	Comparisons []Comparison `json:"comparisons,omitempty"`
	// Idle lists the outputs that are summed out.
	Idle []int `json:"idle,omitempty"`
	// Table, if not nil, stands in place of the trees.
	Table *Table `json:"table,omitempty"`
	// Myopic says that only the next reward is foreseen, and nothing that follows it.
	Myopic bool `json:"myopic,omitempty"`
}

// A Form is a kind of joint.
type Form int

// The forms of joint.
const (
	// Factored has a tree for each output, unless many sensors change together. Then it is Tabular.
	Factored Form = iota
	// Tabular has a [Table].
	Tabular
	// Myopic foresees only the next reward.
	Myopic
)

// JointOptions say what a joint is for.
type JointOptions struct {
	Form Form
	// Needed are the outputs that must not be idle.
	Needed []int
	// Graded are those for which the decoding has been given other values than the theory knows.
	Graded []int
}

// Joint returns one for the rows at which an action was taken.
func (r *Decoding) Joint(settings Settings, options JointOptions) *Joint {
	joint := r.Theory.Apart()
	if len(r.Rows) == 0 {
		return joint
	}
	c := newSearch(r.latest(settings), settings, nil).inherit()
	if options.Form == Myopic {
		return c.myopic(joint, options.Graded)
	}
	if idle, together := c.together(options.Needed); together || options.Form == Tabular {
		if !together {
			idle = c.idle(options.Needed)
		}
		joint.Idle, joint.Table = idle, c.tabulate(idle)
		return joint
	}
	return c.growTrees(joint, options)
}

// idle returns the exogenous outputs that nothing else depends on, apart from the needed ones.
func (c *candidate) idle(needed []int) []int {
	exogenous := c.exogenous(needed, 0)
	if exogenous == nil {
		return nil
	}
	return c.unread(exogenous, c.jointTasks())
}

// growTrees gives a joint its own trees. Where an element is left to chance, the theory's are kept: they were
// grown on its values as hindsight gave them, which a decoding lacks.
func (c *candidate) growTrees(joint *Joint, options JointOptions) *Joint {
	joint.Idle = c.idle(options.Needed)
	fading := lists.Keep(c.RewardOutputs, c.fades)
	stochastic := c.decoding.Theory.Chancy()
	if stochastic && len(options.Graded)+len(fading) == 0 {
		return joint
	}
	joint.Comparisons = c.Comparisons
	joint.Grown, joint.Margins = map[int]*schema.Schema{}, map[int]*schema.Schema{}
	idle := slices.Concat(c.featuresOfKind(Previous, joint.Idle), c.featuresOfKind(Result, joint.Idle))
	tasks := c.jointTasks()
	grown := par.Map(len(tasks), func(j int) jointOutput {
		task, unread := tasks[j], idle
		graded, fades := slices.Contains(options.Graded, j), slices.Contains(fading, j)
		if slices.Contains(joint.Idle, j) || stochastic && !graded && !fades {
			return jointOutput{}
		}
		if graded {
			task.Scale = nil
		}
		if fades {
			unread = slices.Concat(idle, c.hiddenFeatures())
		}
		task.Context = slices.DeleteFunc(task.Context, func(f int) bool { return joint.madeOf(c.decoding.Theory, f, among(unread)) })
		return c.growJointOutput(joint, j, task)
	})
	for j, g := range grown {
		if g.tree != nil {
			joint.Trees[j], joint.Grown[j] = g.tree, g.tree
		}
		if g.margin != nil {
			joint.Margins[j] = g.margin
		}
		if own := c.Feature(Previous, j); g.exact && slices.Contains(c.sensors, own) {
			joint.Settled = append(joint.Settled, own)
		}
	}
	return joint
}

func among(features []int) func(int) bool {
	return func(f int) bool { return slices.Contains(features, f) }
}

// myopic leaves a joint only the reward, by a tree that reads no result.
func (c *candidate) myopic(joint *Joint, graded []int) *Joint {
	joint.Myopic = true
	joint.Comparisons = c.Comparisons
	joint.Grown = map[int]*schema.Schema{}
	for j, task := range c.jointTasks() {
		switch {
		case c.Amounts[j] == nil:
			joint.Idle = append(joint.Idle, j)
			continue
		case slices.Contains(graded, j):
			task.Scale = nil
		case c.decoding.Theory.Chancy():
			continue
		default: // the theory's tree has shown what matters
			read := c.outputs[j].Features()
			unread := func(f int) bool { return !c.is(Input)(f) && !slices.Contains(read, f) }
			task.Context = slices.DeleteFunc(task.Context, func(f int) bool { return joint.madeOf(c.decoding.Theory, f, unread) })
		}
		task.Context = slices.DeleteFunc(task.Context, func(f int) bool { return joint.madeOf(c.decoding.Theory, f, c.is(Result)) })
		joint.Grown[j] = c.growJointOutput(joint, j, task).tree
		joint.Trees[j] = joint.Grown[j]
	}
	return joint
}

// A jointOutput is one output's part of a joint. It is exact if equal situations have had equal results.
type jointOutput struct {
	tree, margin *schema.Schema
	exact        bool
}

func (c *candidate) growJointOutput(joint *Joint, j int, task schema.Task) jointOutput {
	_, contradicted := repeats(task)
	task.Exact = !contradicted
	grown := jointOutput{tree: c.growJoint(task), exact: task.Exact}
	result := func(f int) bool { return joint.madeOf(c.decoding.Theory, f, c.is(Result)) }
	if contradicted && slices.ContainsFunc(grown.tree.Features(), result) {
		task.Context = slices.DeleteFunc(slices.Clone(task.Context), func(f int) bool { return f >= len(c.features) || result(f) })
		grown.margin = schema.Grow(task)
	}
	return grown
}

// Link readies a decoded joint for use, and checks it against a theory, the number of values of each of
// the theory's features, and the outputs' scales.
func (j *Joint) Link(theory *Theory, sizes []int, scales map[int]schema.Scale) error {
	features := slices.Clone(j.Settled)
	for _, c := range j.Comparisons {
		features = append(features, c.A, c.B)
	}
	if !allBelow(features, len(sizes)) {
		return errors.New("a joint reads an output that does not exist")
	}
	if !allBelow(j.Idle, len(theory.Outputs)) {
		return errors.New("a joint leaves out an output that does not exist")
	}
	if j.Table != nil {
		if err := j.Table.link(theory, sizes); err != nil {
			return err
		}
	}
	sizes = slices.Concat(sizes, slices.Repeat([]int{int(Below)}, len(j.Comparisons)))
	for _, trees := range []map[int]*schema.Schema{j.Grown, j.Margins} {
		for _, output := range slices.Sorted(maps.Keys(trees)) {
			if output < 0 || output >= len(theory.Outputs) {
				return errors.New("a joint predicts an output that does not exist")
			}
			if err := trees[output].Link(sizes, sizes[theory.Feature(Result, output)], scales[output]); err != nil {
				return err
			}
		}
	}
	j.Trees = theory.Apart().Trees
	for output, tree := range j.Grown {
		j.Trees[output] = tree
	}
	return nil
}

// Comparison returns the comparison that one of a joint's features is, or nil.
func (j *Joint) Comparison(theory *Theory, feature int) *Comparison {
	if i := feature - theory.Feature(Hidden, len(theory.Elements)); i >= 0 {
		return &j.Comparisons[i]
	}
	return nil
}

// latest returns the decoding without the suspect rows whose action has since been tried again on the
// same sensors. Beside the new results theirs would pass for chance.
func (r *Decoding) latest(settings Settings) *Decoding {
	suspect := func(row int32) bool { return r.Table.Stamps[row].Standing != experience.Sound }
	if !slices.ContainsFunc(r.Rows, suspect) {
		return r
	}
	situation := func(row int32) (hash uint64) {
		for f, feature := range r.Features[:r.Theory.Feature(Result, 0)] {
			if !slices.Contains(settings.RewardOutputs, f-r.Theory.Inputs) {
				hash = mix(hash, uint64(feature.Rows[row]))
			}
		}
		return hash
	}
	again := map[uint64]bool{}
	for _, row := range r.Rows {
		if !suspect(row) {
			again[situation(row)] = true
		}
	}
	latest := *r
	latest.Rows = slices.DeleteFunc(slices.Clone(r.Rows), func(row int32) bool { return suspect(row) && again[situation(row)] })
	return &latest
}

// growJoint grows a tree that compares two columns only if that makes it far shorter.
func (c *candidate) growJoint(task schema.Task) *schema.Schema {
	across := func(feature int) bool {
		i := feature - len(c.features)
		return i >= 0 && c.Comparisons[i].Across
	}
	tree := schema.Grow(task)
	if slices.ContainsFunc(tree.Features(), across) {
		task.Context = slices.DeleteFunc(slices.Clone(task.Context), across)
		if plain := schema.Grow(task); tree.Bits() > min(mdl.ComparisonShare*plain.Bits(), plain.Bits()-mdl.ComparisonBits) {
			return plain
		}
	}
	return tree
}

// actedRows returns the distinct rows at which an action was taken.
func (c *candidate) actedRows() []int32 { return c.decoding.acted(c.task(0).Rows) }

// actedRows returns all the rows that count and at which an action was taken.
func (r *Decoding) actedRows() []int32 { return r.acted(r.Rows) }

func (r *Decoding) acted(rows []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return r.Table.IsReset(int(row), r.Theory.Logged()) })
}

// jointTasks returns, for each output, the task of predicting it with the earlier ones in view.
func (c *candidate) jointTasks() (tasks []schema.Task) {
	features, rows := slices.Clone(c.features), c.actedRows()
	for _, comparison := range c.Comparisons {
		compared := schema.Variable{Rows: make([]Value, len(c.ends)), Size: int(Below)}
		for _, row := range rows {
			compared.Rows[row] = comparison.Of(features[comparison.A].Rows[row], features[comparison.B].Rows[row])
		}
		features = append(features, compared)
	}
	for j := range c.outputs {
		task := c.outputTask(j)
		for earlier := range j {
			if f := c.Feature(Result, earlier); !tellsByAbsence(features[f], task.Target, rows) {
				task.Context = append(task.Context, f)
			}
		}
		for i, comparison := range c.Comparisons {
			judges := c.is(Input)(comparison.A) && c.Amounts[j] != nil
			if (judges || slices.Contains(task.Context, comparison.A)) && slices.Contains(task.Context, comparison.B) {
				task.Context = append(task.Context, len(c.features)+i)
			}
		}
		task.Features = features
		task.Rows = rows
		task.Choices = c.choices + j
		task.NoiseModel = mdl.NoiseModel{}
		tasks = append(tasks, task)
	}
	return tasks
}

// tellsByAbsence reports whether a target has a value only where a result is missing, as an end does if a log
// shows no sensors after it. No result is foreseen as missing, so a tree that read it would never give that value.
func tellsByAbsence(result, target schema.Variable, rows []int32) bool {
	unaccompanied := map[Value]bool{}
	for _, row := range rows {
		if result.Rows[row] == experience.Missing && target.Rows[row] != experience.Missing {
			unaccompanied[target.Rows[row]] = true
		}
	}
	for i := 0; i < len(rows) && len(unaccompanied) > 0; i++ {
		if result.Rows[rows[i]] != experience.Missing {
			delete(unaccompanied, target.Rows[rows[i]])
		}
	}
	return len(unaccompanied) > 0
}

// repeats returns the share of a task's steps that are like an earlier one in all that may be read,
// or else reports that two such steps had different results.
func repeats(task schema.Task) (share float64, contradicted bool) {
	results := map[uint64]Value{}
	features := slices.Concat(task.Actions, task.Context)
	steps := 0
	for _, row := range task.Rows {
		hash, v := uint64(0), task.Target.Rows[row]
		if v == experience.Missing {
			continue
		}
		for _, f := range features {
			hash = mix(hash, uint64(task.Features[f].Rows[row]))
		}
		if other, ok := results[hash]; ok && other != v {
			return 0, true
		}
		results[hash] = v
		steps += int(task.Weights[row])
	}
	return float64(steps-len(results)) / float64(max(steps, 1)), false
}

// Sources returns the theory's features that one of a joint's features is made of.
func (j *Joint) Sources(theory *Theory, feature int) []int {
	if c := j.Comparison(theory, feature); c != nil {
		return []int{c.A, c.B}
	}
	return []int{feature}
}

// madeOf reports whether any of a feature's sources passes a test.
func (j *Joint) madeOf(theory *Theory, feature int, test func(int) bool) bool {
	return slices.ContainsFunc(j.Sources(theory, feature), test)
}

// Apart returns the joint in which the outputs go by the theory's own trees, each by itself.
func (t *Theory) Apart() *Joint { return &Joint{Trees: t.Trees()[:len(t.Outputs)]} }
