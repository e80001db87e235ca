package policysearch

import (
	"slices"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// A policy is a [gist.Policy] in numbers. Once it has been scored it never changes.
type policy struct {
	// sum is empty at a leaf.
	sum []part
	// A sum passes if it is below the threshold or, if it is of one symbol, equal to it.
	threshold  float64
	symbol     bool
	pass, fail *policy
	action     int
}

type part struct {
	sensor int
	weight float64
}

func (p *policy) isLeaf() bool { return len(p.sum) == 0 }

func (p *policy) total(s state) (total float64) {
	for _, t := range p.sum {
		total += float64(t.weight * s[t.sensor])
	}
	return total
}

// next returns the branch that a state takes.
func (p *policy) next(s state) *policy {
	if total := p.total(s); p.symbol && total == p.threshold || !p.symbol && total < p.threshold {
		return p.pass
	}
	return p.fail
}

func (p *policy) act(s state) int {
	for !p.isLeaf() {
		p = p.next(s)
	}
	return p.action
}

// size is what there is to read: each test counts 1, and each sensor in it 1 more.
func (p *policy) size() int {
	if p.isLeaf() {
		return 0
	}
	return 1 + len(p.sum) + p.pass.size() + p.fail.size()
}

func (p *policy) clone() *policy {
	c := *p
	if !p.isLeaf() {
		c.sum = slices.Clone(p.sum)
		c.pass = p.pass.clone()
		c.fail = p.fail.clone()
	}
	return &c
}

func (p *policy) equals(other *policy) bool {
	if p.isLeaf() || other.isLeaf() {
		return p.isLeaf() && other.isLeaf() && p.action == other.action
	}
	return slices.Equal(p.sum, other.sum) && p.threshold == other.threshold && p.pass.equals(other.pass) && p.fail.equals(other.fail)
}

// nodes returns the tests and leaves, each before its branches.
func (p *policy) nodes() []*policy {
	if p.isLeaf() {
		return []*policy{p}
	}
	return slices.Concat([]*policy{p}, p.pass.nodes(), p.fail.nodes())
}

func (p *policy) tests() []*policy { return slices.DeleteFunc(p.nodes(), (*policy).isLeaf) }

// reaches reports whether a state comes to one of the policy's nodes.
func (p *policy) reaches(node *policy, s state) bool {
	for p != node && !p.isLeaf() {
		p = p.next(s)
	}
	return p == node
}

// export returns a policy in the world's own names.
func (m *memory) export(p *policy) *gist.Policy {
	if p.isLeaf() {
		return &gist.Policy{Action: m.actions[p.action]}
	}
	named := &gist.Policy{Threshold: p.threshold, Pass: m.export(p.pass), Fail: m.export(p.fail)}
	for _, t := range p.sum {
		named.Sum = append(named.Sum, gist.Term{Sensor: m.spec.Sensors[t.sensor].Name, Weight: t.weight})
	}
	if p.symbol {
		named.Symbol = m.symbols[p.sum[0].sensor][int(p.threshold)]
	}
	return named
}

// adopt is the reverse of export. It drops the tests on sensors that the world lacks, and puts its
// first action in the place of one that it does not have.
func (m *memory) adopt(named *gist.Policy) *policy {
	if len(named.Sum) == 0 {
		return &policy{action: max(m.action(named.Action), 0)}
	}
	p := &policy{threshold: named.Threshold, symbol: named.Symbol != "", pass: m.adopt(named.Pass), fail: m.adopt(named.Fail)}
	for _, t := range named.Sum {
		f := slices.IndexFunc(m.spec.Sensors, func(s world.Sensor) bool { return s.Name == t.Sensor && s.Number != p.symbol })
		if f < 0 {
			return p.fail
		}
		p.sum = append(p.sum, part{f, t.Weight})
	}
	if p.symbol {
		p.threshold = m.symbol(p.sum[0].sensor, named.Symbol)
		if !(p.threshold >= 0) {
			return p.fail
		}
	}
	return p
}
