package stats

import "slices"

// Up to this length, comparing every key is quicker than hashing one.
const maxLinearScanLength = 2

// keyed is a pointer to an element of a list with keys.
type keyed[K comparable] interface {
	comparable
	Key() K
}

// A lookup caches the index of each key in an exported slice. Callers may edit that
// slice, so an index is verified before use, and a cache miss is trusted only while
// the slice has the recorded length and last element.
type lookup[K comparable, E keyed[K]] struct {
	// A copy of the enclosing struct has another address. It must not access the map, which the
	// original may be writing.
	owner   *lookup[K, E]
	indexes map[K]int
	length  int
	last    E
}

// find returns the element with the key, or nil. It reports stale if the lookup
// is a copy or missed that element.
func (l *lookup[K, E]) find(items []E, key K) (found E, stale bool) {
	var zero E
	matches := func(e E) bool { return e != zero && e.Key() == key }
	hashed := len(items) > maxLinearScanLength
	if hashed && l.owner == l {
		i, ok := l.indexes[key]
		if ok && i < len(items) && matches(items[i]) {
			return items[i], false
		}
		if !ok && l.isCurrent(items) {
			return zero, false
		}
	}
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], hashed
	}
	return zero, hashed && l.owner != l
}

func (l *lookup[K, E]) isCurrent(items []E) bool {
	return l.owner == l && l.length == len(items) && (len(items) == 0 || l.last == items[len(items)-1])
}

// rebuild records the first index of every key.
func (l *lookup[K, E]) rebuild(items []E) {
	var zero E
	l.owner, l.indexes = l, make(map[K]int, len(items))
	if l.length = len(items); l.length > 0 {
		l.last = items[l.length-1]
	}
	for i, e := range slices.Backward(items) {
		if e != zero {
			l.indexes[e.Key()] = i
		}
	}
}

// findIndexed is find without the scan, for use between a rebuild and the next edit.
func (l *lookup[K, E]) findIndexed(items []E, key K) (found E) {
	if i, ok := l.indexes[key]; ok {
		return items[i]
	}
	return found
}

// add appends an element with a new key.
func (l *lookup[K, E]) add(items []E, e E) []E {
	if !l.isCurrent(items) {
		l.rebuild(items)
	}
	l.indexes[e.Key()], l.length, l.last = len(items), len(items)+1, e
	return append(items, e)
}
