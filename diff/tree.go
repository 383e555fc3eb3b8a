package diff

import (
	"hash/maphash"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// side selects one of the two documents of a tree.
type side bool

const (
	sideA side = false
	sideB side = true
)

// tree is two documents, as text or as Go values, for the algorithms that are
// written once for both. A node is a positive handle; 0 is an absent value.
// Returned slices stay valid until the operation ends.
type tree interface {
	// getContainerKind returns '{' or '[' if both nodes are of that kind, else 0.
	getContainerKind(p pair) byte
	// pairMembers pairs the members of two objects, sorted by key. It may omit equal pairs.
	pairMembers(p pair) []pair
	// getName returns the key of a pair of members, valid until the next call.
	getName(p pair) []byte
	listElements(p pair) (a, b []int)
	// equal reports whether two nodes are the same JSON value under r.
	equal(a, b int, r *rule) bool
	// getItemKey returns the string or number under key in the object n.
	getItemKey(s side, n int, key string) (itemKey, bool)
	// hashValue gives values that are equal under r the same hash, with rare
	// exceptions. With shallow set, it does not read nested containers.
	hashValue(s side, n int, r *rule, shallow bool) uint64
	// estimateSize returns about the length of b's JSON, or any size above limit.
	estimateSize(b, limit int) int
}

// itemKey identifies an item of a keyed list.
type itemKey struct {
	text     string
	isNumber bool
}

func newNumberKey(n jsonscan.Number) itemKey { return itemKey{n.String(), true} }

// equalArrays compares two arrays under a rule that is not nil.
func equalArrays(t tree, p pair, r *rule) bool {
	a, b := t.listElements(p)
	if len(a) != len(b) {
		return false
	}
	targets, keyed := pairByKey(t, a, b, r)
	for i := range a {
		j, index := i, i
		if keyed {
			j, index = targets[i], -1
		}
		if j < 0 || !t.equal(a[i], b[j], r.forElement(index)) {
			return false
		}
	}
	return true
}

// pairByKey returns, for each item of a, the index of the item of b with the same
// key, or -1. keyed is false if r has no key or an item lacks it.
func pairByKey(t tree, a, b []int, r *rule) (targets []int, keyed bool) {
	if !r.isKeyed() {
		return nil, false
	}
	keys := make([]itemKey, len(a)+len(b))
	aKeys, bKeys := keys[:len(a)], keys[len(a):]
	if !readItemKeys(t, sideA, a, r.key, aKeys) || !readItemKeys(t, sideB, b, r.key, bKeys) {
		return nil, false
	}
	targets = make([]int, len(a))
	common := 0
	for ; common < min(len(a), len(b)) && aKeys[common] == bKeys[common]; common++ {
		targets[common] = common
	}
	// Items that share a key form a linked list. Both hold an index plus 1.
	first, next := make(map[itemKey]int, len(b)-common), make([]int, len(b)-common)
	for j := len(b) - 1; j >= common; j-- {
		next[j-common], first[bKeys[j]] = first[bKeys[j]], j+1
	}
	for i := common; i < len(a); i++ {
		if targets[i] = first[aKeys[i]] - 1; targets[i] >= 0 {
			first[aKeys[i]] = next[targets[i]-common]
		}
	}
	return targets, true
}

func readItemKeys(t tree, s side, items []int, key string, keys []itemKey) (ok bool) {
	for i, n := range items {
		if keys[i], ok = t.getItemKey(s, n, key); !ok {
			return false
		}
	}
	return true
}

// mixHash combines two hashes. The order of its arguments matters.
func mixHash(x, y uint64) uint64 {
	x = (x*0x9E3779B97F4A7C15 + y) * 0xBF58476D1CE4E5B9
	return x ^ x>>29
}

func hashNumber(n jsonscan.Number) uint64 {
	if n.Text != nil {
		return maphash.Bytes(seed, n.Text) + 1 // unlike the string of the same digits
	}
	return maphash.Comparable(seed, n.Float)
}

// hashElement adds the hash of an element to that of its array.
func hashElement(array, element uint64, r *rule) uint64 {
	if r.isKeyed() {
		return array + mixHash(1, element)
	}
	return mixHash(array, element)
}
