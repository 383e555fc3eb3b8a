// Package keyed treats a slice as a map that keeps its order. It works on any
// element with a Key method, by value or by pointer.
//
// Nil elements, which decoding can leave in a list, are skipped. Where keys
// repeat, the first is the one found. Nothing here locks, and every function
// takes linear time.
package keyed

import (
	"math/bits"
	"reflect"
	"slices"

	"github.com/fleetspec/fleetspec/internal/typeinfo"
)

// Item is an element that has a key.
type Item[K comparable] interface {
	Key() K
}

// Pair is the key of an item that a name and a number identify together.
type Pair struct {
	Name   string
	Number uint32
}

// Index returns the index of the item with the key, or -1.
func Index[S ~[]E, E Item[K], K comparable](list S, key K) int {
	isNil := newNilPredicate[E]()
	for i, item := range list {
		if !isNil(item) && item.Key() == key {
			return i
		}
	}
	return -1
}

// Get returns the item with the key.
func Get[S ~[]E, E Item[K], K comparable](list S, key K) (item E, found bool) {
	if i := Index(list, key); i >= 0 {
		return list[i], true
	}
	return item, false
}

// Set replaces the element that has item's key, or appends item. An element that is
// the [Same] is kept. Like append, Set may write to list's array.
func Set[S ~[]E, E Item[K], K comparable](list S, item E) (_ S, changed bool) {
	if newNilPredicate[E]()(item) {
		return list, false
	}
	switch i := Index(list, item.Key()); {
	case i < 0:
		return append(list, item), true
	case Same(list[i], item):
		return list, false
	default:
		list[i] = item
		return list, true
	}
}

// Put is Set for an item that must be stored even if it is the [Same], as when
// the order of a nested list matters.
func Put[S ~[]E, E Item[K], K comparable](list S, item E) S {
	if newNilPredicate[E]()(item) {
		return list
	}
	if i := Index(list, item.Key()); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}

// Delete returns a new list without the item with the key. It does not
// modify list.
func Delete[S ~[]E, E Item[K], K comparable](list S, key K) (_ S, found bool) {
	if i := Index(list, key); i >= 0 {
		return slices.Concat(list[:i], list[i+1:]), true
	}
	return list, false
}

// Equal reports whether two lists hold the [Same] items, in any order. Items that
// share a key are paired in their order.
func Equal[S ~[]E, E Item[K], K comparable](a, b S) bool {
	info := typeinfo.Of(reflect.TypeFor[E]())
	if len(a) == len(b) && len(a) <= linearScanLimit && reflect.TypeFor[E]().Kind() == reflect.Pointer && info.HasExportedFields {
		if equal, hasNil := equalShortLists(a, b, info.Elem); !hasNil {
			return equal
		}
	}
	isNil := newNilPredicate[E]()
	same := func(i, j int) bool {
		return equalValues(reflect.ValueOf(&a[i]).Elem(), reflect.ValueOf(&b[j]).Elem(), info, 0)
	}
	if reflect.TypeFor[E]().Kind() == reflect.Pointer && info.HasExportedFields { // the common case, with two calls fewer
		same = func(i, j int) bool {
			x, y := any(a[i]), any(b[j])
			return x == y || equalStructs(reflect.ValueOf(x).Elem(), reflect.ValueOf(y).Elem(), info.Elem, 1)
		}
	}
	return matchByKey(len(a), len(b),
		func(i int) (K, bool) { return getKey(a[i], isNil) },
		func(j int) (K, bool) { return getKey(b[j], isNil) },
		same)
}

// equalShortLists is Equal for pointers to structs, in lists of one length up to linearScanLimit,
// where the indirect calls of matchByKey would take most of the time. It stops at a nil element.
func equalShortLists[E Item[K], K comparable](a, b []E, info *typeinfo.Type) (equal, hasNil bool) {
	var keys [linearScanLimit]K
	var structs [linearScanLimit]reflect.Value
	for j, item := range b {
		if structs[j] = reflect.ValueOf(item).Elem(); !structs[j].IsValid() {
			return false, true
		}
		keys[j] = item.Key()
	}
	unmatched := uint(1)<<len(b) - 1 // a bit for each index of b
	for _, item := range a {
		x := reflect.ValueOf(item).Elem()
		if !x.IsValid() {
			return false, true
		}
		key, candidates := item.Key(), unmatched
		for candidates != 0 && keys[bits.TrailingZeros(candidates)] != key {
			candidates &= candidates - 1
		}
		j := bits.TrailingZeros(candidates)
		if candidates == 0 || any(item) != any(b[j]) && !equalStructs(x, structs[j], info, 1) {
			return false, false
		}
		unmatched &^= 1 << j
	}
	return true, false
}

func getKey[E Item[K], K comparable](item E, isNil func(E) bool) (key K, ok bool) {
	if isNil(item) {
		return key, false
	}
	return item.Key(), true
}

// Sync returns list if it is [Equal] to desired, and otherwise a new list of desired's
// items. It replaces and does not merge, so an empty desired empties the list.
func Sync[S ~[]E, E Item[K], K comparable](list, desired S) (_ S, changed bool) {
	if Equal(list, desired) {
		return list, false
	}
	return slices.DeleteFunc(slices.Clone(desired), newNilPredicate[E]()), true
}

// Union appends the values that list lacks, each once.
func Union[S ~[]E, E comparable](list S, values ...E) (_ S, changed bool) {
	seen, before := make(map[E]bool, len(list)), len(list)
	for _, v := range list {
		seen[v] = true
	}
	for _, v := range values {
		if !seen[v] {
			seen[v], list = true, append(list, v)
		}
	}
	return list, len(list) > before
}

// EqualValues reports whether two lists hold each value equally often.
func EqualValues[S ~[]E, E comparable](a, b S) bool {
	return matchByKey(len(a), len(b),
		func(i int) (E, bool) { return a[i], true },
		func(j int) (E, bool) { return b[j], true },
		func(_, _ int) bool { return true })
}

// matchByKey pairs the elements of two lists by key, and reports whether all are
// paired and same holds for each pair. It skips elements without a key, and hashes
// only those after the common key prefix.
func matchByKey[K comparable](aLen, bLen int, aKey, bKey func(int) (K, bool), same func(i, j int) bool) bool {
	start := 0
	for ; start < min(aLen, bLen); start++ {
		x, aOK := aKey(start)
		y, bOK := bKey(start)
		if !aOK || !bOK || x != y {
			break
		}
		if !same(start, start) {
			return false
		}
	}
	if start == aLen && start == bLen {
		return true
	}

	if bLen-start <= linearScanLimit {
		return matchByScanning(start, aLen, bLen, aKey, bKey, same)
	}

	// Each key maps to a linked list of b's indexes, 1-based.
	first, next, unmatched := make(map[K]int, bLen-start), make([]int, bLen), 0
	for j := bLen - 1; j >= start; j-- {
		if key, ok := bKey(j); ok {
			next[j], first[key] = first[key], j+1
			unmatched++
		}
	}
	for i := start; i < aLen; i++ {
		if key, ok := aKey(i); ok {
			j := first[key] - 1
			if j < 0 || !same(i, j) {
				return false
			}
			first[key] = next[j]
			unmatched--
		}
	}
	return unmatched == 0
}

// linearScanLimit is the largest key count for which a scan is faster than a map.
const linearScanLimit = 16

// matchByScanning is matchByKey from index start, after which b has at most linearScanLimit elements.
func matchByScanning[K comparable](start, aLen, bLen int, aKey, bKey func(int) (K, bool), same func(i, j int) bool) bool {
	type indexedKey struct {
		key   K
		index int
	}
	unmatched := make([]indexedKey, 0, linearScanLimit)
	for j := start; j < bLen; j++ {
		if key, ok := bKey(j); ok {
			unmatched = append(unmatched, indexedKey{key, j})
		}
	}
	for i := start; i < aLen; i++ {
		if key, ok := aKey(i); ok {
			n := slices.IndexFunc(unmatched, func(p indexedKey) bool { return p.key == key })
			if n < 0 || !same(i, unmatched[n].index) {
				return false
			}
			unmatched = slices.Delete(unmatched, n, n+1)
		}
	}
	return len(unmatched) == 0
}
