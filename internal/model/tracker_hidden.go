package model

import (
	"math"

	"github.com/piaget/piaget/internal/hidden"
)

// Hidden appends the likeliest value of each hidden element, mode and sequence's step, given all the steps of the
// named episode that have been observed. One is "" if nothing tells.
func (t *Tracker) Hidden(values []string, episode string) []string {
	t.TurnTo(episode)
	m, words := t.Model, t.Model.Wording()
	for k := range m.Theory.Elements {
		v, _ := t.Filter.Likeliest(k)
		values = append(values, words.Symbol(m.Theory.Feature(hidden.Hidden, k), v))
	}
	if m.Laws == nil {
		return values
	}
	for c := len(m.Vocabularies); c < len(m.Laws.Thresholds); c++ {
		value := ""
		if x := t.Follower.Likeliest(c); !math.IsNaN(x) {
			value = words.Spell(c, x)
		}
		values = append(values, value)
	}
	return values
}
