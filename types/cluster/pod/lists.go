package pod

import (
	"iter"
	"slices"

	"github.com/fleetspec/fleetspec/types/keyed"
)

// orZero returns p, or a pointer to a zero value if p is nil.
func orZero[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

// skipNil iterates over the non-nil entries of list; decoding can leave nil ones.
func skipNil[T any](list []*T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, item := range list {
			if item != nil && !yield(item) {
				return
			}
		}
	}
}

// sortBy is stable, and puts nil entries last.
func sortBy[T any](list []*T, compare func(a, b *T) int) {
	items := slices.SortedStableFunc(skipNil(list), compare)
	clear(list[copy(list, items):])
}

// putItem is [keyed.Put] on a list that may be nil.
func putItem[S ~[]E, E keyed.Item[K], K comparable](list *S, item E) {
	if list != nil {
		*list = keyed.Put(*list, item)
	}
}
