package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// ColumnSettings returns the settings that follow from what the outputs are. Only a task makes
// a theory one for planning: no column's name does.
func ColumnSettings(frame hidden.Frame, layout experience.Layout, vocabularies []*experience.Vocabulary, planning bool) hidden.Settings {
	settings := hidden.Settings{Scales: scales(layout, vocabularies), Planning: planning, RewardOutputs: RewardOutputs(layout)}
	if j := lists.IndexFold(layout.Outputs, experience.Reward); j >= 0 {
		settings.Amounts = map[int][]float64{j: Amounts(vocabularies[frame.Logged()+j])}
	}
	settings.Comparisons = comparisons(frame, vocabularies[frame.Logged():], settings)
	return settings
}

// RewardOutputs returns the outputs that judge a step, and so are no part of the next one's context.
func RewardOutputs(layout experience.Layout) (outputs []int) {
	for j, name := range layout.Outputs {
		if strings.EqualFold(name, experience.Reward) || strings.EqualFold(name, experience.Terminated) {
			outputs = append(outputs, j)
		}
	}
	return outputs
}

// comparisons returns those that a plan's rules may make: of each sensor with its last value, and
// where sensors are few, of any two that share symbols.
func comparisons(frame hidden.Frame, vocabularies []*experience.Vocabulary, settings hidden.Settings) (comparisons []hidden.Comparison) {
	const fewOutputs, leastShared = 12, 3
	for a := range vocabularies {
		for b := range a + 1 {
			if slices.Contains(settings.RewardOutputs, a) || slices.Contains(settings.RewardOutputs, b) || b < a && len(vocabularies) > fewOutputs {
				continue
			}
			c, shared := hidden.Comparison{Across: a != b}, 0
			for v := range vocabularies[a].Len() {
				c.RanksA = append(c.RanksA, v+1)
			}
			for _, symbol := range vocabularies[b].Symbols() {
				v := int(vocabularies[a].Value(symbol))
				c.RanksB, shared = append(c.RanksB, v), shared+numeric.Count(v <= len(c.RanksA))
			}
			if scales := [...]schema.Scale{settings.Scales[a], settings.Scales[b]}; scales[0] != nil && scales[1] != nil {
				c.RanksA = scales[0]
				c.RanksB = scales[1]
				c.Ordered = true
			}
			add := func(kindA, kindB hidden.Kind) {
				c.A, c.B = frame.Feature(kindA, a), frame.Feature(kindB, b)
				comparisons = append(comparisons, c)
			}
			if a == b {
				add(hidden.Result, hidden.Previous)
			} else if shared >= leastShared {
				add(hidden.Previous, hidden.Previous)
				add(hidden.Result, hidden.Result)
			}
		}
	}
	return comparisons
}

// countComparisons returns those of each input of whole numbers with each element that may be a count: one that
// a single column drives. Its values are numbered as they are first met, which is a count's own order.
func (m *Model) countComparisons() (comparisons []hidden.Comparison) {
	for input, vocabulary := range m.Vocabularies[:m.Theory.Logged()] {
		scale := scaleOf(vocabulary)
		for k, e := range m.Theory.Elements {
			own := m.Theory.Feature(hidden.Hidden, k)
			if reads := e.Update.Features(); scale == nil || e.Chance || len(reads) > 2 || !slices.Contains(reads, own) {
				continue
			}
			c := hidden.Comparison{A: input, B: own, RanksA: scale, Ordered: true, Across: true}
			for count := range e.Size() {
				c.RanksB = append(c.RanksB, count)
			}
			comparisons = append(comparisons, c)
		}
	}
	return comparisons
}

// scales returns the scale of each output that has one.
func scales(layout experience.Layout, vocabularies []*experience.Vocabulary) map[int]schema.Scale {
	scales := map[int]schema.Scale{}
	for j, vocabulary := range vocabularies[len(layout.Inputs):] {
		if scale := scaleOf(vocabulary); scale != nil {
			scales[j] = scale
		}
	}
	return scales
}

// scaleOf returns that of a column whose symbols are a few whole numbers, or nil. Two are a mere switch.
func scaleOf(vocabulary *experience.Vocabulary) (scale schema.Scale) {
	const fewest, most = 3, 256
	if vocabulary.Len() < fewest || vocabulary.Len() > most {
		return nil
	}
	for _, symbol := range vocabulary.Symbols() {
		n, err := strconv.ParseInt(symbol, 10, 32)
		if err != nil || strconv.FormatInt(n, 10) != symbol {
			return nil
		}
		scale = append(scale, int(n))
	}
	return scale
}
