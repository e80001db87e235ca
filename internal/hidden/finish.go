package hidden

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// finish turns a candidate into a theory, with its elements in consecutive places and their values in
// an order that reads well.
func (c *candidate) finish() *Decoding {
	for {
		c = c.compact()
		for j, tree := range c.outputs {
			if len(c.reads(tree)) > 0 {
				c.outputs[j] = c.grow(c.outputTask(j))
			}
		}
		c.anticipateAll()
		if !slices.Contains(c.elements, nil) {
			break
		}
	}
	c.align()
	for k, e := range c.live {
		if e.fitted != nil {
			c.keepFitted(k)
		}
	}
	t := &Theory{Frame: c.Frame, Gaps: c.decoding.Theory.Gaps}
	for j, tree := range c.outputs {
		t.Outputs = append(t.Outputs, Output{Size: c.features[c.Feature(Result, j)].Size, Tree: tree, Scale: c.Scales[j]})
	}
	for k, e := range c.elements {
		held := make([]int, c.path(k).Size)
		for _, v := range c.path(k).Rows {
			held[v-1]++
		}
		t.Elements = append(t.Elements, Element{Held: held, Start: e.start, Update: e.update, Recipe: e.Recipe, Slip: c.slipRate(k)})
	}
	return &Decoding{Theory: t.WithRecordOf(c.decoding.Theory), Table: c.decoding.Table, Features: c.features, Rows: c.decoding.Rows, sizes: c.decoding.sizes}
}

// align makes outputs that read the same elements read them in the same order, where that costs next
// to nothing and lets more of their rules be told as one.
func (c *candidate) align() {
	const mostOutputs = 6
	var outputs []int
	for j, tree := range c.outputs {
		if len(c.reads(tree)) > 1 {
			outputs = append(outputs, j)
		}
	}
	if len(outputs) < 2 || len(outputs) > mostOutputs {
		return
	}
	contexts := func(trees []*schema.Schema) int {
		distinct := map[string]bool{}
		for _, j := range outputs {
			for context := range trees[j].Deciders(nil) {
				distinct[fmt.Sprint(context)] = true
			}
		}
		return len(distinct)
	}
	own := c.outputs
	for _, leader := range outputs {
		var order []int
		for _, s := range own[leader].Excited(nil) {
			if !s.IsDecider() && s.Feature >= c.Inputs && !slices.Contains(order, s.Feature) {
				order = append(order, s.Feature)
			}
		}
		aligned := slices.Clone(own)
		for _, j := range outputs {
			task := c.outputTask(j)
			task.Context, task.InOrder = order, true
			if tree := schema.Grow(task); tree.Bits() < own[j].Bits()+mdl.Alignment {
				aligned[j] = tree
			}
		}
		if contexts(aligned) < contexts(c.outputs) {
			c.outputs = aligned
		}
	}
}

// compact returns the candidate with no dropped element's place left open. Its trees need growing.
func (c *candidate) compact() *candidate {
	compacted := &candidate{search: c.search, features: slices.Clone(c.features[:c.Feature(Hidden, 0)]), outputs: slices.Clone(c.outputs)}
	live := c.hiddenFeatures()
	for k, e := range c.live {
		moved := &element{Recipe: e.Recipe, bitsBack: e.bitsBack, fitted: e.fitted, sequels: e.sequels}
		moved.Drivers = slices.Clone(e.Drivers)
		for i, f := range e.Drivers {
			if at := slices.Index(live, f); at >= 0 {
				moved.Drivers[i] = c.Feature(Hidden, at)
			}
		}
		compacted.set(len(compacted.elements), moved, c.order(k))
	}
	return compacted
}

// order returns an element's values numbered in order of appearance. Of two values, though, the one
// that goes with the rarer results comes second, since that is the one that people call set.
func (c *candidate) order(k int) []Value {
	values := renumber(c.path(k).Rows)
	if slices.Max(values) != 2 {
		return values
	}
	var rarity, steps [3]float64
	for j, tree := range c.outputs {
		if !c.readsAny(tree, []int{k}) {
			continue
		}
		result := c.features[c.Feature(Result, j)]
		seen := make([]float64, result.Size+1)
		for _, v := range result.Rows {
			seen[v]++
		}
		for row, v := range result.Rows {
			rarity[values[row]] += 1 / seen[v]
			steps[values[row]]++
		}
	}
	const clearly = 1.2
	if rarity[1]/steps[1] > clearly*rarity[2]/steps[2] {
		for row, v := range values {
			values[row] = 3 - v
		}
	}
	return values
}

// slipRate estimates how often an element's updates go wrong, as Good and Turing would: by the share of
// steps whose value and event were met only once or twice.
func (c *candidate) slipRate(k int) float64 {
	if c.elements[k].Latch { // it is whatever its update makes it
		return 0
	}
	drivers := c.elements[k].Drivers
	events, ok := c.combine(drivers, c.mostEvents())
	if !ok {
		return 0.01
	}
	var cells automaton.Pairs
	var visits []int
	for row, v := range c.path(k).Rows {
		cell := cells.Number(int32(v), events[row])
		if int(cell) == len(visits) {
			visits = append(visits, 0)
		}
		visits[cell]++
	}
	rare := 1.0
	for _, n := range visits {
		if n <= 2 {
			rare++
		}
	}
	return min(rare/float64(len(events)+1), 0.1)
}
