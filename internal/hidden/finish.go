package hidden

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/schema"
)

// finish turns a draft into a theory, with its elements in consecutive places and their values in
// an order that reads well.
func (d *draft) finish() *Reading {
	for {
		d = d.compact()
		for j, tree := range d.outputs {
			if len(d.reads(tree)) > 0 {
				d.outputs[j] = d.grow(d.outputTask(j))
			}
		}
		d.anticipateAll()
		if !slices.Contains(d.elements, nil) {
			break
		}
	}
	d.align()
	t := &Theory{Frame: d.Frame, Gaps: d.reading.Theory.Gaps}
	for j, tree := range d.outputs {
		t.Outputs = append(t.Outputs, Output{Size: d.features[d.Feature(Result, j)].Size, Tree: tree, Scale: d.Scales[j]})
	}
	for k, e := range d.elements {
		held := make([]int, d.path(k).Size)
		for _, v := range d.path(k).Rows {
			held[v-1]++
		}
		t.Elements = append(t.Elements, Element{Held: held, Start: e.start, Update: e.update, Recipe: e.Recipe, Slip: d.slip(k)})
	}
	return &Reading{Theory: t.WithRecordOf(d.reading.Theory), Table: d.reading.Table, Features: d.features, Rows: d.reading.Rows, sizes: d.reading.sizes}
}

// align makes outputs that read the same elements read them in the same order, where that costs next
// to nothing and lets more of their rules be told as one.
func (d *draft) align() {
	const mostOutputs, tolerance = 6, 6
	var outputs []int
	for j, tree := range d.outputs {
		if len(d.reads(tree)) > 1 {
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
	own := d.outputs
	for _, leader := range outputs {
		var order []int
		for _, s := range own[leader].Excited(nil) {
			if !s.IsDecider() && s.Feature >= d.Inputs && !slices.Contains(order, s.Feature) {
				order = append(order, s.Feature)
			}
		}
		aligned := slices.Clone(own)
		for _, j := range outputs {
			task := d.outputTask(j)
			task.Context, task.InOrder = order, true
			if tree := schema.Grow(task); tree.Bits() < own[j].Bits()+tolerance {
				aligned[j] = tree
			}
		}
		if contexts(aligned) < contexts(d.outputs) {
			d.outputs = aligned
		}
	}
}

// compact returns the draft with no dropped element's place left open. Its trees need growing.
func (d *draft) compact() *draft {
	c := &draft{study: d.study, features: slices.Clone(d.features[:d.Feature(Hidden, 0)]), outputs: slices.Clone(d.outputs)}
	live := d.hiddenFeatures()
	for k, e := range d.live {
		moved := &element{Recipe: e.Recipe, luck: e.luck}
		moved.Drivers = slices.Clone(e.Drivers)
		for i, f := range e.Drivers {
			if at := slices.Index(live, f); at >= 0 {
				moved.Drivers[i] = d.Feature(Hidden, at)
			}
		}
		c.set(len(c.elements), moved, d.order(k))
	}
	return c
}

// order returns an element's values numbered in order of appearance. Of two values, though, the one
// that goes with the rarer results comes second, since that is the one that people call set.
func (d *draft) order(k int) []Value {
	values := renumber(d.path(k).Rows)
	if slices.Max(values) != 2 {
		return values
	}
	var rarity, steps [3]float64
	for j, tree := range d.outputs {
		if !d.readsAny(tree, []int{k}) {
			continue
		}
		result := d.features[d.Feature(Result, j)]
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

// slip estimates how often an element's updates go wrong, as Good and Turing would: by the share of
// steps whose value and event were met only once or twice.
func (d *draft) slip(k int) float64 {
	drivers := d.elements[k].Drivers
	events, ok := d.combine(drivers, d.mostEvents())
	if !ok {
		return 0.01
	}
	var cells automaton.Pairs
	var visits []int
	for row, v := range d.path(k).Rows {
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
