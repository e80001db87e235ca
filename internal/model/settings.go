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

// scales returns the scale of each output whose symbols are a few whole numbers. Two are a mere switch.
func scales(layout experience.Layout, vocabularies []*experience.Vocabulary) map[int]schema.Scale {
	const fewest, most = 3, 256
	scales := map[int]schema.Scale{}
	for j, vocabulary := range vocabularies[len(layout.Inputs):] {
		if vocabulary.Len() < fewest || vocabulary.Len() > most {
			continue
		}
		var scale schema.Scale
		for _, symbol := range vocabulary.Symbols() {
			if n, err := strconv.ParseInt(symbol, 10, 32); err == nil && strconv.FormatInt(n, 10) == symbol {
				scale = append(scale, int(n))
			}
		}
		if len(scale) == vocabulary.Len() {
			scales[j] = scale
		}
	}
	return scales
}
