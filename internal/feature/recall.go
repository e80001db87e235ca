package feature

// What a plan may read of a trial's earlier rows. Each such feature follows from the row in hand, the row before,
// the action between them and its own last value, so a rollout pays next to nothing for it.

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/phrase"
)

var (
	latest = definition{
		columns: 2, bits: 4,
		hold: func(g Feature, held, x, other float64, _ bool) float64 {
			if known(x) && known(other) && other != g.Is {
				return x
			}
			return held
		},
		words: func(g Feature, names Names) string {
			words := "latest " + name(g.Column, names)
			switch {
			case !known(g.Is):
				return words
			case g.Other == g.Column:
				return words + " other than " + phrase.Quote(names.Spell(g.Other, g.Is))
			}
			return words + " with " + name(g.Other, names) + " not " + phrase.Quote(names.Spell(g.Other, g.Is))
		},
	}
	initial = definition{
		columns: 1, bits: 4,
		hold: func(_ Feature, held, x, _ float64, first bool) float64 {
			if first {
				return x
			}
			return held
		},
		words: func(g Feature, names Names) string { return "first " + name(g.Column, names) },
	}
)

// A Past is something of a trial's earlier rows: a feature of one column, or else a hidden element.
type Past struct {
	Feature
	element *element // or nil
}

// Values returns those of a hidden element. It is nil for a feature, which takes those of its column.
func (g Past) Values() []string {
	if g.element == nil {
		return nil
	}
	return g.element.Values
}

// Words says what it recalls.
func (g Past) Words(names Names) string {
	if g.element != nil {
		return g.element.name
	}
	return g.Feature.Words(names)
}

// Recalled are features that stand in a row after the columns that they read.
type Recalled []Past

// Fill works them out in a row, from its so many columns, the row before and the action since. Those two are nil at
// the start of a trial. A change is 0 there, as if the trial began at rest.
func (r Recalled) Fill(row, before []float64, action []string, columns int) {
	for i := range r {
		g := &r[i]
		held, previous := missing, missing
		if before != nil {
			held, previous = before[columns+i], before[g.Column]
		}
		switch {
		case g.element != nil:
			row[columns+i] = g.element.step(held, row, action)
		case g.Kind == Change && before == nil:
			row[columns+i] = 0
		case g.Kind == Change:
			row[columns+i] = row[g.Column] - previous
		case g.Kind == Value:
			row[columns+i] = previous
		default:
			row[columns+i] = kinds[g.Kind].hold(g.Feature, held, row[g.Column], row[g.Other], before == nil)
		}
	}
}

// Recallable returns the features that may tell what the present row of some trials does not, the plainest first.
// Symbols says which of their columns hold those.
func Recallable(trials [][][]float64, symbols []bool) (all Recalled) {
	const mostPaired = 16
	rows := slices.Concat(trials...)
	var changes, own, plain, paired []Feature
	for c, symbol := range symbols {
		blank, share := commonest(rows, c)
		if share == 1 {
			continue
		}
		if symbol {
			plain = append(plain, Feature{Column: c, Lag: 1})
		} else {
			changes = append(changes, Feature{Kind: Change, Column: c})
		}
		plain = append(plain, Feature{Kind: Initial, Column: c})
		if share < 1.0/3 {
			continue
		}
		own = append(own, Feature{Kind: Latest, Column: c, Other: c, Is: blank})
		for other := range symbols {
			if other != c && known(blank) && len(paired) < mostPaired {
				paired = append(paired, Feature{Kind: Latest, Column: other, Other: c, Is: blank})
			}
		}
	}
	for _, g := range slices.Concat(changes, own, plain, paired) {
		all = append(all, Past{Feature: g})
	}
	return all
}

// NewElements returns those of some hidden elements that a world can drive, and that are not recalled yet.
// Each gets a name of its own.
func (r Recalled) NewElements(offered []Recall, w World) (fresh Recalled) {
	for _, o := range offered {
		held := lists.Keep(slices.Concat(r, fresh), func(g Past) bool { return g.element != nil })
		if o.Machine == nil || slices.ContainsFunc(held, func(g Past) bool { return reflect.DeepEqual(g.element.Machine, o.Machine) }) {
			continue
		}
		for slices.Contains(w.Sensors, o.Name) || slices.ContainsFunc(held, func(g Past) bool { return g.element.name == o.Name }) {
			o.Name += "'"
		}
		if g, ok := o.In(w); ok {
			fresh = append(fresh, g)
		}
	}
	return fresh
}

// commonest returns the value that a column has most often, which may be the missing one, and its share of the rows.
func commonest(rows [][]float64, column int) (value, share float64) {
	counts, absent, most := map[float64]int{}, 0, 0
	for _, row := range rows {
		x, count := row[column], 0
		if known(x) {
			counts[x]++
			count = counts[x]
		} else {
			absent++
			count = absent
		}
		if count > most {
			value, most = x, count
		}
	}
	return value, float64(most) / float64(max(len(rows), 1))
}

// A Recall is a recalled feature in a world's own names, as a plan keeps it.
type Recall struct {
	// Name is the feature in words.
	Name string `json:"name"`
	// Kind is a Change, the Latest or the Initial value of the Sensor, or its Value at the row before.
	Kind   Kind   `json:"kind,omitempty"`
	Sensor string `json:"sensor,omitempty"`
	// A latest value passes over the rows in which sensor Other is Blank, or either is missing.
	Other string `json:"other,omitempty"`
	Blank string `json:"blank,omitempty"`
	// Machine, if not nil, stands for all but the name: the feature is a hidden element.
	Machine *Machine `json:"machine,omitempty"`
}

// Sensors returns the names of those that it reads.
func (r Recall) Sensors() (names []string) {
	if r.Machine == nil {
		return []string{r.Sensor, cmp.Or(r.Other, r.Sensor)}
	}
	for _, d := range r.Machine.Drivers {
		if !d.Effector {
			names = append(names, d.Name)
		}
	}
	return names
}

// A World is what a recall can read: the sensors, which are a row's columns, and the effectors.
type World struct {
	Sensors, Effectors []string
	// Read gives a sensor's value as a row holds it.
	Read func(sensor int, text string) float64
}

// Recall names it.
func (g Past) Recall(names Names) Recall {
	if g.element != nil {
		return Recall{Name: g.element.name, Machine: g.element.Machine}
	}
	r := Recall{Name: g.Words(names), Kind: g.Kind, Sensor: names.ColumnName(g.Column)}
	if g.Kind == Latest {
		r.Other = names.ColumnName(g.Other)
		if known(g.Is) {
			r.Blank = names.Spell(g.Other, g.Is)
		}
	}
	return r
}

// In is the reverse of [Past.Recall]. It reports whether the feature can be recalled in a world.
func (r Recall) In(w World) (g Past, ok bool) {
	if r.Machine != nil {
		g.element = newElement(r.Name, r.Machine, w)
		return g, g.element != nil
	}
	g.Feature = Feature{Kind: r.Kind, Column: slices.Index(w.Sensors, r.Sensor)}
	switch r.Kind {
	case Value:
		g.Lag = 1
	case Latest:
		g.Other = slices.Index(w.Sensors, r.Other)
		if g.Other < 0 {
			return g, false
		}
		g.Is = w.Read(g.Other, r.Blank)
	case Change, Initial:
	default:
		return g, false
	}
	return g, g.Column >= 0
}
