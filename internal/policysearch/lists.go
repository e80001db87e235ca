package policysearch

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/lists"
)

func oneOf[T any](all []T, rng *rand.Rand) T { return all[rng.IntN(len(all))] }

// someOf returns all of some items or, if they are more than so many, that many at random, in their order.
func someOf[T any](all []T, most int, rng *rand.Rand) []T {
	if len(all) <= most {
		return all
	}
	return lists.Pick(all, slices.Sorted(slices.Values(rng.Perm(len(all))[:most])))
}

// distinct joins lists, and keeps the first of each item.
func distinct[T comparable](lists ...[]T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(t T) bool {
		again := seen[t]
		seen[t] = true
		return again
	})
}

type scored[T any] struct {
	item  T
	score float64
}

// ranked returns the items from the highest score down.
func ranked[T any](all []scored[T]) []T {
	slices.SortStableFunc(all, func(a, b scored[T]) int { return cmp.Compare(b.score, a.score) })
	items := make([]T, len(all))
	for i, s := range all {
		items[i] = s.item
	}
	return items
}
