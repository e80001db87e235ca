package agent

import (
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget"
)

// A savablePlan can be kept with its model.
type savablePlan interface {
	Plan
	saved() *piaget.Policy
}

// newPolicy returns one for the objective that has yet to be filled in.
func (m *objective) newPolicy(worth float64) *piaget.Policy {
	p := &piaget.Policy{}
	p.Goal = m.Goal
	p.Discount = m.Discount
	p.Worth = worth
	p.Effectors = m.spec.Layout().Inputs
	return p
}

// A savedPlan follows the policy that was saved with a model, which needs none of the model's steps.
type savedPlan struct {
	*objective
	policy  *piaget.Policy
	tracker *piaget.Tracker
	outputs []string // their names
	node    int      // of the policy's graph, if it has one
	rng     *rand.Rand
	// unplanned counts the random actions, taken where the policy has none that the world offers.
	unplanned int
}

// savedPlan returns nil unless a model holds a policy for the objective that can be followed.
func (m *objective) savedPlan(model *piaget.Model) *savedPlan {
	p := model.Policy()
	if p == nil || p.Goal != m.Goal || p.Discount != m.Discount || p.Table == nil && len(p.Graph) == 0 {
		return nil
	}
	return &savedPlan{objective: m, policy: p, tracker: model.Tracker(), outputs: model.Layout().Outputs, rng: rand.New(rand.NewPCG(0, policyStream))}
}

func (p *savedPlan) saved() *piaget.Policy { return p.policy }

func (p *savedPlan) String() string { return p.policy.String() }

func (p *savedPlan) See(step piaget.Step) (won bool) {
	if len(p.policy.Graph) > 0 {
		p.moveOn(step)
	} else {
		_ = track(p.tracker, step) // the layout fits, and any state that is lost counts as unplanned
	}
	return p.met(step.Outputs)
}

func (p *savedPlan) moveOn(step piaget.Step) {
	if isReset(step) {
		p.node = 0
	}
	node := p.policy.Graph[p.node]
	var seen []string
	for _, name := range node.Outputs {
		seen = append(seen, step.Outputs[slices.Index(p.outputs, name)])
	}
	p.node = node.Otherwise
	if i := edgeFor(node, seen); i >= 0 {
		p.node = node.Edges[i].Next
	}
}

func (p *savedPlan) Act() []string {
	action := p.tracker.Action("")
	if len(p.policy.Graph) > 0 {
		action = p.policy.Graph[p.node].Action
	}
	if p.number(action) < 0 {
		p.unplanned++
		return p.spec.RandomAction(p.rng)
	}
	return slices.Clone(action)
}
