package random

import "math/rand/v2"

// A Transformation gives one property its next value under one action.
type Transformation struct {
	// Deterministic is false if the value is left to chance, which makes all values equally likely.
	Deterministic bool
	// Parents are the properties whose previous values decide it, in rising order. Each of them
	// matters for some values of the others, though the world may never reach those.
	Parents []int

	// table holds the result for each case: the parents' values, read as the digits of one number.
	table []int
}

func (t Transformation) apply(state []int, values int) int {
	index := 0
	for _, parent := range t.Parents {
		index = index*values + state[parent]
	}
	return t.table[index]
}

// rules are the unchanging part of a world, with values and actions as indices.
type rules struct {
	values          int
	start           []int
	transformations [][]Transformation // by property, then by its effector's action
}

// transformation deals the properties out among the effectors in turn.
func (r rules) transformation(property int, action []int) Transformation {
	return r.transformations[property][action[property%len(action)]]
}

func (r rules) step(state, action []int, chance *rand.Rand) []int {
	next := make([]int, len(state))
	for p := range next {
		if t := r.transformation(p, action); t.Deterministic {
			next[p] = t.apply(state, r.values)
		} else {
			next[p] = chance.IntN(r.values)
		}
	}
	return next
}
