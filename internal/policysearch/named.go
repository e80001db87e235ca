package policysearch

// Policies to and from the world's own names.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// export returns a policy in the world's own names, with the recalled features that it reads.
func (x stateSpace) export(p *policy) *gist.Policy {
	named := x.exportNode(p)
	for i, g := range x.recalled {
		reads := func(t *sumTest) bool { return t.place(len(x.spec.Sensors)+i) >= 0 }
		if slices.ContainsFunc(sums(p), reads) {
			named.Recalled = append(named.Recalled, g.Recall(x.memory))
		}
	}
	return named
}

func (x stateSpace) exportNode(p *policy) *gist.Policy {
	if p.IsLeaf() {
		named := &gist.Policy{Action: x.actions.choices[p.Leaf.choice], Feedback: make([]*gist.Feedback, len(x.spec.Effectors))}
		for i, law := range p.Leaf.laws {
			named.Feedback[x.actions.numbers[i].place] = &gist.Feedback{Sum: x.exportSum(law), Constant: 0 - law.threshold}
		}
		return named
	}
	named := &gist.Policy{Sum: x.exportSum(p.Test), Threshold: p.Test.threshold, Pass: x.exportNode(p.Yes), Fail: x.exportNode(p.No)}
	if symbols, i := x.symbolsOf(p.Test.sum[0].feature), int(p.Test.threshold); p.Test.symbol && i >= 0 && i < len(symbols) {
		named.Symbol = symbols[i]
	}
	return named
}

func (x stateSpace) exportSum(t *sumTest) (sum gist.Sum) {
	for _, p := range t.sum {
		sum = append(sum, gist.Term{Sensor: x.name(p.feature), Weight: p.weight})
	}
	return sum
}

// adopt is the reverse of export, and returns the space that the policy needs. It drops the tests and feedback on
// sensors that the world lacks, and puts its first choice in the place of one that it does not have.
func (m *memory) adopt(named *gist.Policy) (*policy, stateSpace) {
	x := stateSpace{memory: m}
	for _, r := range named.Recalled {
		if g, ok := r.In(m.world()); ok {
			x = x.with(g)
		}
	}
	return x.adoptNode(named), x
}

func (x stateSpace) adoptNode(named *gist.Policy) *policy {
	if len(named.Sum) == 0 {
		return x.adoptLeaf(named)
	}
	t := &sumTest{threshold: named.Threshold, symbol: named.Symbol != ""}
	t.sum = x.adoptSum(named.Sum, t.symbol)
	if t.sum != nil && t.symbol {
		t.threshold = x.adoptSymbol(t.sum[0].feature, named.Symbol)
	}
	if t.sum == nil || math.IsNaN(t.threshold) {
		return x.adoptNode(named.Fail)
	}
	return &policy{Test: t, Yes: x.adoptNode(named.Pass), No: x.adoptNode(named.Fail)}
}

// adoptSymbol returns NaN if a feature cannot take a symbol.
func (x stateSpace) adoptSymbol(f int, symbol string) float64 {
	values := x.elementValues(f)
	if values == nil {
		return x.symbol(x.source(f), symbol)
	} else if i := slices.Index(values, symbol); i >= 0 {
		return float64(i)
	}
	return math.NaN()
}

func (x stateSpace) adoptLeaf(named *gist.Policy) *policy {
	choice := x.actions.choice(named.Action)
	p := x.actions.rest(max(choice, 0))
	if choice < 0 {
		return p
	}
	for i, e := range x.actions.numbers {
		if listed := world.Number(named.Action[e.place]); !math.IsNaN(listed) {
			p.Leaf.laws[i] = &law{threshold: -listed}
		} else if named.Action[e.place] == "" {
			f := named.Feedback[e.place]
			p.Leaf.laws[i] = &law{sum: x.adoptSum(f.Sum, false), threshold: -f.Constant}
		}
	}
	return p
}

// adoptSum returns nil unless the world has all the features of a sum, as symbols or as numbers.
func (x stateSpace) adoptSum(named gist.Sum, symbol bool) (sum []part) {
	for _, term := range named {
		f := slices.Index(x.names(), term.Sensor)
		if f < 0 || x.isSymbol(f) != symbol {
			return nil
		}
		sum = append(sum, part{f, term.Weight})
	}
	return sum
}
