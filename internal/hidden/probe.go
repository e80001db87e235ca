package hidden

import (
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/schema"
)

// A probe is one of a tree's distinctions that a cue has to keep.
type probe struct {
	feature []Value
	branch  []int32   // by value, from 1; 0 for a value without one
	next    [][]probe // by branch
}

// probes returns what is left of a tree when the ignored features could have any value. The known
// features are in the cue already.
func (d *draft) probes(s *schema.Schema, previous int, known, ignored []int) []probe {
	feature, branches := s.Feature, s.Branches
	if s.IsDecider() {
		if !s.Relative() {
			return nil
		}
		feature = previous
		for v := range d.features[previous].Size + 1 {
			branches = append(branches, schema.Branch{Values: []Value{Value(v)}, Schema: &schema.Schema{}})
		}
	}
	p := probe{d.features[feature].Rows, make([]int32, d.features[feature].Size+1), [][]probe{nil}}
	var below []probe
	for i, b := range branches {
		next := d.probes(b.Schema, previous, known, ignored)
		p.next, below = append(p.next, next), append(below, next...)
		for _, v := range b.Values {
			if int(v) < len(p.branch) {
				p.branch[v] = int32(i + 1)
			}
		}
	}
	if slices.Contains(ignored, feature) || len(below) == 0 && slices.Contains(known, feature) {
		return below
	}
	return []probe{p}
}

// probed refines cues by the branches that each row takes.
func probed(cues []int32, probes []probe) []int32 {
	if len(probes) == 0 {
		return cues
	}
	var pairs automaton.Pairs
	var follow func(cue int32, probes []probe, row int) int32
	follow = func(cue int32, probes []probe, row int) int32 {
		for i := range probes {
			p := &probes[i]
			branch := p.branch[p.feature[row]]
			cue = pairs.Number(cue+1, branch)
			cue = follow(cue, p.next[branch], row)
		}
		return cue
	}
	refined := make([]int32, len(cues))
	for row := range refined {
		root := pairs.Number(0, cues[row])
		refined[row] = follow(root, probes, row)
	}
	return refined
}
