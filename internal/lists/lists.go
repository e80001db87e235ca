// Package lists holds what several packages need of slices, and package slices lacks.
package lists

import (
	"slices"
	"strings"
)

// Keep returns a new list, never nil, of the items that are wanted.
func Keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(append([]T{}, all...), func(item T) bool { return !wanted(item) })
}

// Pick returns the items at some places.
func Pick[T any, Place int | int32](all []T, places []Place) []T {
	picked := make([]T, len(places))
	for i, at := range places {
		picked[i] = all[at]
	}
	return picked
}

// Including appends an item unless it is there.
func Including[T comparable](all []T, item T) []T {
	if slices.Contains(all, item) {
		return all
	}
	return append(all, item)
}

// Reach lengthens a list with zeros until it has a place.
func Reach[T any](all []T, place int) []T {
	if short := place + 1 - len(all); short > 0 {
		return append(all, make([]T, short)...)
	}
	return all
}

// IndexFold returns the place of a name in any letter case, or -1.
func IndexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// Common lines up two lists of given lengths by their longest common subsequence. It returns the place in the
// second of each item of the first, or -1. Given a choice, the lists part as late as they can, and meet again as late.
func Common(first, second int, same func(i, j int) bool) []int {
	lengths := make([][]int, first+1) // between the rests of the lists
	for i := first; i >= 0; i-- {
		lengths[i] = make([]int, second+1)
		for j := second - 1; j >= 0 && i < first; j-- {
			lengths[i][j] = max(lengths[i+1][j], lengths[i][j+1])
			if same(i, j) {
				lengths[i][j] = lengths[i+1][j+1] + 1
			}
		}
	}
	places := slices.Repeat([]int{-1}, first)
	for i, j := 0, 0; i < first && j < second; {
		parted := i > 0 && places[i-1] < 0
		switch {
		case same(i, j) && !(parted && lengths[i+1][j] == lengths[i][j]):
			places[i] = j
			i++
			j++
		case !same(i, j) && lengths[i][j+1] == lengths[i][j]:
			j++
		default:
			i++
		}
	}
	return places
}
