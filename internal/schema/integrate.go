package schema

// Value grouping, the paper's integration: sibling branches are merged where that saves bits.

import (
	"slices"

	"github.com/piaget/piaget/experience"
)

// integrate joins the siblings that expect the same.
func (g *grower) integrate(parts []part, undefined []int) []part {
	var joined []part
	var cells []cell
	deciders := map[Value]part{}
	for _, p := range parts {
		if !p.Schema.IsDecider() {
			joined = g.join(joined, p)
			continue
		}
		g.counter.load(p.rows)
		cells = append(cells, cell{g.counter.total(), p.Values})
		deciders[p.Values[0]] = p
	}
	for _, group := range cluster(cells, g.code) {
		p := deciders[group.values[0]]
		if len(group.values) > 1 {
			p = part{Branch: Branch{Values: group.values}}
			for _, v := range group.values {
				p.rows = append(p.rows, deciders[v].rows...)
			}
			p.Schema = g.adjust(group.tally, p.rows)
			if p.Schema.Chance {
				p.Schema = g.grow(p.rows, undefined, false) // together they may support a distinction
			}
		}
		joined = g.join(joined, p)
	}
	return joined
}

// join adds p to its siblings, as part of one whose subtree already accounts for p's results if it can.
func (g *grower) join(siblings []part, p part) []part {
	for i, sibling := range siblings {
		if sibling.Schema.IsDecider() || !g.explains(sibling.Schema, p) {
			continue
		}
		rows := slices.Concat(sibling.rows, p.rows)
		if s := g.refit(sibling.Schema, rows); s.bits < sibling.Schema.bits+p.Schema.bits {
			siblings[i] = part{Branch{slices.Concat(sibling.Values, p.Values), s}, rows}
			return siblings
		}
	}
	return append(siblings, p)
}

// refit returns a schema with the distinctions of another, for more rows than that was grown on.
func (g *grower) refit(s *Schema, rows []int32) *Schema {
	if s.IsDecider() {
		g.counter.load(rows)
		return g.adjust(g.counter.total(), rows)
	}
	parts := make([]part, len(s.Branches))
	for _, p := range divide(rows, g.Features[s.Feature]) {
		child := s.Likeliest(p.Values[0])
		into := &parts[slices.IndexFunc(s.Branches, func(b Branch) bool { return b.Schema == child })]
		into.Values = append(into.Values, p.Values...)
		into.rows = append(into.rows, p.rows...)
	}
	for i, b := range s.Branches {
		parts[i].Schema = g.refit(b.Schema, parts[i].rows)
	}
	return g.assemble(s.Feature, parts)
}

// explains reports whether a schema codes a part's results in fewer bits than the part's own does.
func (g *grower) explains(s *Schema, p part) bool {
	left := p.Schema.bits
	for _, row := range p.rows {
		earlier := experience.Missing
		if g.Earlier != nil {
			earlier = g.Earlier[row]
		}
		left -= float64(g.weight(row)) * s.DecideRow(g.Features, int(row)).surprisal(g.Target.Rows[row], earlier, g.code)
		if left < 0 {
			return false
		}
	}
	return true
}
