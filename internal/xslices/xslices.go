// Package xslices has what package slices lacks. No function changes the list that it is given.
package xslices

import "slices"

// Take returns the first n items, or all if there are fewer.
func Take[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// First returns the first item that test accepts, or else the zero value.
func First[T any](list []T, test func(T) bool) (none T) {
	if i := slices.IndexFunc(list, test); i >= 0 {
		return list[i]
	}
	return none
}

// Filter returns the items that keep accepts.
func Filter[T any](list []T, keep func(T) bool) (kept []T) {
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns what f makes of each item.
func Map[T, U any](list []T, f func(T) U) (made []U) {
	for _, item := range list {
		made = append(made, f(item))
	}
	return made
}

// GroupBy gathers the items that have one key, in the order in which the keys first appear.
func GroupBy[T any, K comparable](list []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range list {
		i, seen := index[key(item)]
		if !seen {
			i, index[key(item)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}
