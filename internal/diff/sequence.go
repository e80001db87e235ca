package diff

// The search for a shortest sequence: breadth first over what the two models believe. It tells beliefs
// apart only by what bears on one output, so its size is that of the part that changed.

import (
	"iter"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
)

// mostTrials is the number of steps that a search may try.
const mostTrials = 1 << 19

// witnesses returns a sequence that leads to each of the disputes between symbols, where one is found.
func (h *crossEvaluation) witnesses(disputes []dispute) map[situation]*Witness {
	witnesses := map[situation]*Witness{}
	for output := range h.outputs {
		sought, longest := map[situation]bool{}, 0
		for _, d := range disputes {
			if d.output != output || d.rules[0].Expect[0].Relation != nil {
				continue
			}
			sought[d.situation] = true
			if d.lead == nil {
				longest = mostTrials
			} else {
				witnesses[d.situation], longest = h.recalled(d), max(longest, len(d.lead))
			}
		}
		if len(sought) > 0 && !h.relatesData() {
			s := h.newSearch(output)
			s.recallActions()
			s.find(sought, longest, witnesses)
		}
	}
	return witnesses
}

// relatesData reports whether either model copies or compares data, whose values the search does not tell apart.
func (h *crossEvaluation) relatesData() bool {
	return h.parties[0].Model.Data.Relates() || h.parties[1].Model.Data.Relates()
}

// recalled returns the remembered steps that led to a dispute.
func (h *crossEvaluation) recalled(d dispute) *Witness {
	s, p := h.ending(d.situation, d.expected), h.parties[d.leadSide]
	for i, step := range d.lead {
		if i == len(d.lead)-1 {
			step.Outputs = nil
		}
		s.Steps = append(s.Steps, h.conditions(h.row(p, step)))
	}
	return s
}

// ending returns a sequence without its steps.
func (h *crossEvaluation) ending(s situation, expected [2]string) *Witness {
	var expectations [2]rule.Expectation
	for side, r := range s.rules {
		expectations[side] = r.Expect[0]
		if r.Expect[0].Chance == nil {
			expectations[side] = rule.Expectation{Column: r.Expect[0].Column, Value: expected[side]}
		}
	}
	return &Witness{Before: expectations[0], After: expectations[1]}
}

// conditions words the cells of a row that are not empty.
func (h *crossEvaluation) conditions(row []string) []rule.Condition {
	conditions := []rule.Condition{}
	for place, symbol := range row {
		source := rule.Result
		if slices.ContainsFunc(h.parties[:], func(p *contender) bool { return slices.Contains(p.places[:len(p.Model.Layout.Inputs)], place) }) {
			source = rule.Input
		}
		if symbol != "" {
			conditions = append(conditions, rule.Condition{Column: h.columns[place], Source: source, Values: []string{symbol}})
		}
	}
	return conditions
}

// A search looks for the disputes over one output.
type search struct {
	*crossEvaluation
	output int
	// bearing says, for each model, which features bear on the output.
	bearing [2][]bool
	// openings may start an episode, and actions may follow. Both are rows without outputs.
	openings, actions [][]string

	states   model.Numbering
	nodes    []node
	followed int // rows
}

// A node is where the models stand after a row.
type node struct {
	parent, depth int
	row           []string
	marks         [2]hidden.Bookmark
}

func (h *crossEvaluation) newSearch(output int) *search {
	s := &search{crossEvaluation: h, output: output}
	for side, p := range h.parties {
		s.bearing[side] = p.Model.Theory.BearingOn(h.outputs[output].numbers[side])
	}
	return s
}

// recallActions has the search try the actions that either model remembers.
func (s *search) recallActions() {
	var met [2]model.Numbering
	for _, source := range s.parties {
		first := true
		for step := range source.Model.Remembered() {
			row, kind := s.row(source, experience.Step{Inputs: step.Inputs}), numeric.Count(first && !step.Gap && model.BlankReset(experience.Step{Inputs: step.Inputs}))
			first = step.Last
			if met[kind].Add(s.effect(row)) {
				list := [...]*[][]string{&s.actions, &s.openings}[kind]
				*list = append(*list, row)
			}
		}
	}
	if s.openings == nil {
		s.openings = s.actions
	}
}

// effect returns all that matters of an action.
func (s *search) effect(row []string) (values []experience.Value) {
	for side, p := range s.parties {
		inputs, _ := p.own(row)
		for c, v := range p.Look(nil, inputs) {
			if s.bearing[side][c] {
				values = append(values, v)
			}
		}
	}
	return values
}

// find finds a shortest sequence to each situation that is sought, of up to so many steps.
func (s *search) find(sought map[situation]bool, longest int, witnesses map[situation]*Witness) {
	for at, action := range s.trials(longest, mostTrials) {
		if here, expected := s.situation(); sought[here] {
			witnesses[here] = s.witness(here, expected, at, action)
			delete(sought, here)
		}
		if len(sought) == 0 {
			return
		}
		s.expand(at, action)
	}
}

// trials yields each node with each action, which both models have just predicted, until the nodes are
// so deep or so many rows have been followed. Only the trials that are expanded lead to more.
func (s *search) trials(deepest, most int) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		s.nodes = []node{{}}
		for at := 0; at < len(s.nodes) && s.nodes[at].depth < deepest && s.followed < most; at++ {
			actions := s.actions
			if at == 0 {
				actions = s.openings
			}
			for _, action := range actions {
				s.act(at, action)
				if !yield(at, action) {
					return
				}
			}
		}
	}
}

// expand adds the nodes that the action in hand may lead to.
func (s *search) expand(at int, action []string) {
	for _, row := range s.outcomes(action) {
		s.follow(at, row)
		s.followed++
	}
}

// witness returns the sequence that ends with an action at a node.
func (s *search) witness(here situation, expected [2]string, at int, action []string) *Witness {
	w := s.ending(here, expected)
	w.Steps, w.Shortest = s.path(at, action), true
	return w
}

// act has both models predict a row from a node.
func (s *search) act(at int, row []string) {
	for side, p := range s.parties {
		p.Forget("")
		if at > 0 {
			p.Filter.Resume(s.nodes[at].marks[side])
		}
		p.begin(experience.Step{}, row)
	}
}

// situation returns the rules that apply to the action in hand, and what they expect.
func (s *search) situation() (here situation, expected [2]string) {
	for side, p := range s.parties {
		prediction := p.Predictions[s.outputs[s.output].numbers[side]]
		here.rules[side], expected[side] = prediction.Rule, prediction.Value
	}
	here.output, here.agree = s.output, expected[0] == expected[1]
	return here, expected
}

// path returns the steps to a node, and an action after them.
func (s *search) path(at int, action []string) [][]rule.Condition {
	steps := [][]rule.Condition{s.conditions(action)}
	for ; at > 0; at = s.nodes[at].parent {
		steps = append(steps, s.conditions(s.nodes[at].row))
	}
	slices.Reverse(steps)
	return steps
}

// outcomes returns the action in hand with each choice of the chance results that bear on the output.
func (s *search) outcomes(action []string) [][]string {
	const most = 1 << 10
	rows := [][]string{action}
	for _, o := range s.outputs {
		var possible [2][]string
		matters := false
		for side, p := range s.parties {
			matters = matters || s.bearing[side][p.Model.Theory.Feature(hidden.Result, o.numbers[side])]
		}
		for side, p := range s.parties {
			if j := o.numbers[side]; matters && !p.Predictions[j].Measured {
				for _, v := range p.Filter.Possible(j) {
					possible[side] = append(possible[side], p.Model.Vocabularies[len(p.step.Inputs)+j].Symbol(v))
				}
			}
		}
		open := len(possible[0]) > 1 || len(possible[1]) > 1
		both := slices.DeleteFunc(possible[0], func(symbol string) bool { return !slices.Contains(possible[1], symbol) })
		if !open || len(both) == 0 {
			continue
		}
		var longer [][]string
		for _, row := range rows {
			for _, symbol := range both {
				longer = append(longer, slices.Clone(row))
				longer[len(longer)-1][o.place] = symbol
			}
		}
		rows = longer[:min(len(longer), most)]
	}
	return rows
}

// follow adds the node after a row, if it is new. What the row leaves open comes out as each model expects.
func (s *search) follow(at int, row []string) {
	s.act(at, row)
	var state []experience.Value
	for side, p := range s.parties {
		for j, prediction := range p.Predictions {
			if p.step.Outputs[j] == "" {
				p.step.Outputs[j] = prediction.Value
			}
		}
		if end := p.Model.Output(experience.Terminated); end >= 0 && experience.Ends(p.step.Outputs[end]) && p.sure(end) {
			return
		}
		p.Observe(p.step) // the step has the model's own shape
		state = p.Filter.Summary(state, s.bearing[side])
	}
	if s.states.Add(state) {
		marks := [2]hidden.Bookmark{s.parties[0].Filter.Mark(hidden.Bookmark{}), s.parties[1].Filter.Mark(hidden.Bookmark{})}
		s.nodes = append(s.nodes, node{at, s.nodes[at].depth + 1, row, marks})
	}
}
