package measure

// What the laws read, and a check of laws that come from a file.

import (
	"errors"
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// features yields every feature that the laws read.
func (l *Laws) features(yield func(feature.Feature) bool) {
	var all []feature.Feature
	for _, m := range l.Modes {
		all = append(all, treeFeatures(m.Relations, func(rs *[2]Relation) []feature.Feature { return slices.Concat(rs[0].Features(), rs[1].Features()) })...)
	}
	for _, c := range l.allControls() {
		all = append(all, c.features()...)
		for _, sw := range c.Switches {
			for _, era := range sw.Eras {
				all = append(all, (&Control{Switches: []Switch{{Causes: era.Causes}}}).features()...)
			}
			all = append(all, treeFeatures(sw.Odds, func(*Odds) []feature.Feature { return nil })...)
		}
	}
	if l.stride > 1 {
		all = append(all, feature.Feature{Lag: 2 * l.stride})
	}
	for _, test := range l.Derived {
		all = append(all, test.Feature)
	}
	for _, law := range l.all() {
		all = append(all, law.features()...)
	}
	slices.Values(all)(yield)
}

// allControls returns the controls of the statuses, and then those of the sequences' steps.
func (l *Laws) allControls() []Control {
	controls := slices.Clip(l.Controls)
	for _, q := range l.Sequences {
		controls = append(controls, q.Control)
	}
	return controls
}

// all returns every law, those of the time around a break included.
func (l *Laws) all() []Law {
	laws := slices.Concat(l.Forecasts, l.Invariants)
	for _, b := range l.Breaks {
		laws = append(laws, b.Before, b.After)
	}
	return laws
}

// features returns those that a law reads, some more than once.
func (law *Law) features() []feature.Feature {
	return treeFeatures(law.Tree, (*Relation).Features)
}

// features returns those that a control's causes read, some more than once.
func (c *Control) features() (features []feature.Feature) {
	for _, sw := range c.Switches {
		for _, test := range sw.Tests() {
			features = append(features, test.Feature)
		}
	}
	return features
}

func treeFeatures[Leaf any](t *Tree[Leaf], ofLeaf func(*Leaf) []feature.Feature) (features []feature.Feature) {
	for _, node := range t.Nodes() {
		if node.IsLeaf() {
			features = append(features, ofLeaf(node.Leaf)...)
		} else {
			features = append(features, node.Test.Feature)
		}
	}
	return features
}

// Validate checks decoded laws of a series with so many hidden elements, whose columns have
// so many symbols or bands.
func (l *Laws) Validate(sizes []int, elements int) error {
	columns := len(sizes)
	has := func(column int) bool { return column >= 0 && column < len(l.Columns) }
	readable := func(r *Relation) bool { return r.Valid(len(l.Columns)) }
	deduced := len(l.Modes) + len(l.Sequences)
	sound := len(l.Columns) == columns+deduced+elements && len(l.Thresholds) == columns+deduced && len(l.Sequences) <= mostSequences
	for c, size := range sizes {
		sound = sound && (l.Columns[c].Measured() && bands(l.Thresholds[c]) == size || !l.Columns[c].Measured() && len(l.Columns[c].Values) <= size)
	}
	for i, m := range l.Modes {
		sound = sound && m.Column == columns+i && has(m.Measurement) && m.Measurement < columns && whole(m.Relations, func(rs *[2]Relation) bool { return readable(&rs[0]) && readable(&rs[1]) })
	}
	for i, q := range l.Sequences {
		sound = sound && q.Column == columns+len(l.Modes)+i && q.valid(columns)
	}
	for _, c := range l.allControls() {
		sound = sound && has(c.Column) && c.Column < columns+deduced && len(c.Held) > 0 && len(c.Held) == len(l.Columns[c.Column].Values)
		for _, sw := range c.Switches {
			sound = sound && whole(sw.Odds, func(*Odds) bool { return true }) && !slices.ContainsFunc(sw.Causes, func(c Cause) bool { return len(c.Tests) == 0 || len(c.Steps) != len(c.Tests) })
		}
	}
	for _, law := range l.all() {
		sound = sound && has(law.Column) && law.Column < columns && whole(law.Tree, readable) && law.Loop.valid(columns)
	}
	for _, test := range l.Derived {
		sound = sound && test.Valid() && (max(test.Column, test.Other) < columns || l.Sequence(test.Column) != nil && !test.Paired() && test.Other < columns)
	}
	for _, still := range l.Stillness {
		sound = sound && has(still.Column) && still.Column < columns
	}
	for _, x := range l.Exceptions {
		sound = sound && has(x.Column)
	}
	if !sound {
		return errors.New("the laws of its measurements are malformed")
	}
	for g := range l.features {
		if !g.Valid(len(l.Columns)) || g.Kind == feature.Expected && !l.Expects(g.Column) {
			return errors.New("a law reads a column that does not exist")
		}
	}
	return nil
}

func whole[Leaf any](t *Tree[Leaf], sound func(*Leaf) bool) bool {
	return t.Valid(feature.Test.Valid, func(leaf *Leaf) bool { return leaf != nil && sound(leaf) })
}
