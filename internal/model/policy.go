package model

// The policy that is saved with a model, with the rules that it was made on.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/rule"
)

// A Policy is a plan on a model's rules.
type Policy struct {
	rule.Policy
	// Table, if not nil, has the action in every state that was planned for. The decision list is made
	// only for those on the way from the starts that were seen.
	Table *PolicyTable `json:"table,omitempty"`
	// Joint is what the plan was made on, and what any later one is made on.
	Joint *Joint `json:"joint,omitempty"`
	// Narrowed stands in place of both, where the plan was made on rules that leave out some outputs.
	Narrowed *modelFile `json:"narrowed,omitempty"`

	narrowed *Model // the same, ready for use
}

// A PolicyTable gives an action for each of some states.
type PolicyTable struct {
	// Parts are those of a state that the plan reads, numbered as in [Unfolding.Parts].
	Parts   []int      `json:"parts"`
	Actions [][]string `json:"actions"`
	// Rows hold a value for each part, and then the index of an action. They are in ascending order.
	Rows [][]int `json:"rows"`
}

// WithPolicy returns the model with another policy.
func (m *Model) WithPolicy(p *Policy) *Model {
	with := *m
	with.Policy = p
	return &with
}

// WithPolicyOf returns the model with the policy of one that was learned from some of its steps or outputs.
// It keeps that one's rules too, unless they are its own.
func (m *Model) WithPolicyOf(narrowed *Model) *Model {
	if narrowed.Narrowed() != nil || m.Theory == narrowed.Theory && m.Laws == narrowed.Laws && m.keepsScales(narrowed) {
		return m.WithPolicy(narrowed.Policy)
	}
	file := narrowed.file("")
	return m.WithPolicy(&Policy{Policy: narrowed.Policy.Policy, Narrowed: &file, narrowed: narrowed})
}

// keepsScales reports whether the outputs that were whole numbers in an earlier model still are.
func (m *Model) keepsScales(earlier *Model) bool {
	own := scales(m.Layout, m.Vocabularies)
	for j := range scales(earlier.Layout, earlier.Vocabularies) {
		if own[j] == nil {
			return false
		}
	}
	return true
}

// Inheriting returns the model with the policy of an earlier one that has the same states. The joint odds are
// counted again, so that later plans have the good of the new steps.
func (m *Model) Inheriting(earlier *Model) *Model {
	p := *earlier.Policy
	if p.Joint != nil {
		p.Joint = m.fitJoint(m.Decoding(), hidden.JointOptions{Form: p.Joint.form()})
	}
	return m.WithPolicy(&p)
}

// Narrowed returns the model whose policy [Model.WithPolicyOf] took, or nil. Its steps are not saved.
func (m *Model) Narrowed() *Model {
	if m.Policy == nil {
		return nil
	}
	return m.Policy.narrowed
}

// Tabulate returns the table of a policy, which is the index of an action by state.
func (u *Unfolding) Tabulate(actions [][]string, policy map[int]int) *PolicyTable {
	t := &PolicyTable{Actions: actions}
	theory := u.model.Theory
	for part := range len(u.joint.Trees) + len(theory.Elements) {
		if u.read[u.feature(part)] {
			t.Parts = append(t.Parts, part)
		}
	}
	for state, action := range policy {
		t.Rows = append(t.Rows, append(t.key(u.Parts(state)), action))
	}
	slices.SortFunc(t.Rows, slices.Compare)
	return t
}

func (t *PolicyTable) key(state []experience.Value) (key []int) {
	for _, part := range t.Parts {
		key = append(key, int(state[part]))
	}
	return key
}

// Action returns what the table of the model's policy says to do next in the named episode, or nil.
func (t *Tracker) Action(episode string) []string {
	if t.Model.Policy == nil || t.Model.Policy.Table == nil {
		return nil
	}
	table := t.Model.Policy.Table
	key := table.key(slices.Concat(t.likeliest(episode)))
	at, found := slices.BinarySearchFunc(table.Rows, key, func(row, key []int) int { return slices.Compare(row[:len(key)], key) })
	if !found {
		return nil
	}
	return slices.Clone(table.Actions[table.Rows[at][len(key)]])
}

// likeliest returns an episode's last outputs, and the likeliest value of each hidden element.
func (t *Tracker) likeliest(episode string) (outputs, elements []experience.Value) {
	t.TurnTo(episode)
	elements = make([]experience.Value, len(t.Model.Theory.Elements))
	for k := range elements {
		elements[k], _ = t.Filter.Likeliest(k)
	}
	return t.Filter.Last(), elements
}

// link readies a decoded policy for use, and checks it against its model. It passes a nil one.
func (p *Policy) link(m *Model) (err error) {
	if p == nil {
		return nil
	}
	sound := len(p.Graph) != 1 && (p.Table == nil || p.Table.fits(len(m.Layout.Outputs)+len(m.Theory.Elements)))
	leadsOn := func(next int) bool { return next > 0 && next < len(p.Graph) }
	for _, node := range p.Graph {
		sound = sound && leadsOn(node.Otherwise)
		for _, name := range node.Outputs {
			sound = sound && slices.Contains(m.Layout.Outputs, name)
		}
		for _, edge := range node.Edges {
			sound = sound && leadsOn(edge.Next)
		}
	}
	if !sound {
		return errors.New("its policy does not fit its rules")
	}
	switch {
	case p.Joint != nil:
		err = p.Joint.link(m)
	case p.Narrowed != nil:
		p.narrowed, err = p.Narrowed.decode()
	}
	if err != nil {
		return fmt.Errorf("its policy does not fit its rules: %w", err)
	}
	return nil
}

func (t *PolicyTable) fits(parts int) bool {
	n := len(t.Parts)
	return !slices.ContainsFunc(t.Parts, func(part int) bool { return part < 0 || part >= parts }) &&
		!slices.ContainsFunc(t.Rows, func(row []int) bool { return len(row) != n+1 || row[n] < 0 || row[n] >= len(t.Actions) })
}
