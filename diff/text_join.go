package diff

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// pair holds the nodes of one key, or one array element, in the two documents.
type pair struct{ a, b int }

// join pairs the members of two objects by key, and pushes the pairs on w.pairs
// for the caller to pop. Of duplicate keys the last one is kept.
func (w *workspace) join(a, b int) []pair {
	base := len(w.pairs)
	if !w.joinSorted(a, b) {
		w.pairs = w.pairs[:base]
		w.joinUnsorted(a, b)
	}
	return w.pairs[base:]
}

// getRank returns the first eight bytes of name. Where two ranks differ, they are
// in the order of the names.
func getRank(name []byte) uint64 {
	if cap(name) < 8 {
		name = append(make([]byte, 0, 8), name...)
	}
	return binary.BigEndian.Uint64(name[:8]) &^ (math.MaxUint64 >> (8 * uint(len(name))))
}

// joinSorted joins without hashing, provided that the keys of both sides ascend.
// Most encoders write maps that way.
func (w *workspace) joinSorted(a, b int) bool {
	a, aEnd := w.a.Members(a)
	b, bEnd := w.b.Members(b)
	var aName, bName, lastName []byte // nil until read; each name is read once
	var aRank, bRank, lastRank uint64
	for a < aEnd || b < bEnd {
		if aName == nil && a < aEnd {
			aName = w.a.Name(a)
			aRank = getRank(aName)
		}
		if bName == nil && b < bEnd {
			bName = w.b.Name(b)
			bRank = getRank(bName)
		}
		order := cmp.Compare(aRank, bRank)
		switch {
		case b == bEnd:
			order = -1
		case a == aEnd:
			order = 1
		case order == 0 && (len(aName) > 8 || len(aName) != len(bName)):
			order = bytes.Compare(aName, bName)
		}
		var p pair
		name, rank := bName, bRank
		if order <= 0 {
			p.a, name, rank = a, aName, aRank
			a, aName = w.a.Next(a), nil
		}
		if order >= 0 {
			p.b = b
			b, bName = w.b.Next(b), nil
		}
		if rank <= lastRank && lastName != nil && bytes.Compare(lastName, name) >= 0 {
			return false
		}
		*jsonscan.Extend(&w.pairs), lastName, lastRank = p, name, rank
	}
	return true
}

func (w *workspace) getName(p pair) []byte {
	if p.a != 0 {
		return w.a.Name(p.a)
	}
	return w.b.Name(p.b)
}

func (w *workspace) joinUnsorted(a, b int) {
	size := 2 << bits.Len(uint(countMembers(&w.a, a)+countMembers(&w.b, b)))
	w.table = slices.Grow(w.table[:0], size)[:size]
	clear(w.table)
	base := len(w.pairs)
	next := base
	for a, end := w.a.Members(a); a < end; a = w.a.Next(a) {
		w.pairs[w.findOrAddPair(w.a.Name(a), base)].a = a
	}
	for b, end := w.b.Members(b); b < end; b = w.b.Next(b) {
		// Keys mostly come in the same order on both sides.
		if name := w.b.Name(b); next == len(w.pairs) || !bytes.Equal(w.names[next-base], name) {
			next = w.findOrAddPair(name, base)
		}
		w.pairs[next].b = b
		next++
	}
	clear(w.names)
	w.names = w.names[:0]
}

func countMembers(x *jsonscan.Index, n int) (count int) {
	for n, end := x.Members(n); n < end; n = x.Next(n) {
		count++
	}
	return count
}

// A random seed prevents hash flooding.
var seed = maphash.MakeSeed()

// findOrAddPair returns the index in w.pairs of the pair for name, in the run from base.
func (w *workspace) findOrAddPair(name []byte, base int) int {
	mask := uint64(len(w.table) - 1)
	for h := maphash.Bytes(seed, name); ; h++ {
		entry := &w.table[h&mask]
		if *entry == 0 {
			*jsonscan.Extend(&w.pairs), *jsonscan.Extend(&w.names) = pair{}, name
			*entry = len(w.pairs)
			return *entry - 1
		}
		if bytes.Equal(w.names[*entry-1-base], name) {
			return *entry - 1
		}
	}
}

// joinDiffering is join, but may omit the pairs that have the same bytes.
func (w *workspace) joinDiffering(a, b int) []pair {
	base := len(w.pairs)
	if w.joinSameKeys(a, b) {
		return w.pairs[base:]
	}
	w.pairs = w.pairs[:base]
	end := base
	for _, p := range w.join(a, b) {
		if !w.isIdentical(p.a, p.b) {
			w.pairs[end] = p
			end++
		}
	}
	w.pairs = w.pairs[:end]
	return w.pairs[base:]
}

// joinSameKeys is joinDiffering for two versions of one object, which spell the
// same keys in the same order. It skips runs of identical members without reading
// their keys, and gives up where checking for duplicate keys is not cheap.
func (w *workspace) joinSameKeys(a, b int) bool {
	const maxNodes = 128
	if w.a.Nodes[a].Size > maxNodes || w.a.EscapedKeys || w.a.Kind(a) != '{' || w.b.Kind(b) != '{' {
		return false
	}
	aNodes, bNodes := w.a.Nodes[a:w.a.Next(a)], w.b.Nodes[b:w.b.Next(b)]
	aText, bText := w.a.Data[:aNodes[0].End], w.b.Data[:bNodes[0].End]
	i, j := 1, 1
	for i < len(aNodes) && j < len(bNodes) {
		matchEnd := aNodes[i].KeyStart + int32(w.matchBytes(aText, bText, int(aNodes[i].KeyStart), int(bNodes[j].KeyStart)))
		for aNodes[i].End < matchEnd {
			size := int(aNodes[i].Size)
			if i, j = i+size, j+size; i == len(aNodes) || j == len(bNodes) {
				return i == len(aNodes) && j == len(bNodes)
			}
		}
		node := aNodes[i]
		if node.Start > matchEnd {
			return false
		}
		quotedKey := aText[node.KeyStart : int(node.KeyStart)+len(w.a.Name(a+i))+len(`""`)]
		last := len(quotedKey) - 2
		for later := i + int(node.Size); later < len(aNodes); later += int(aNodes[later].Size) {
			if key := aText[aNodes[later].KeyStart:]; len(key) > last && key[last] == quotedKey[last] && bytes.HasPrefix(key, quotedKey) {
				return false
			}
		}
		*jsonscan.Extend(&w.pairs) = pair{a + i, b + j}
		i, j = i+int(node.Size), j+int(bNodes[j].Size)
	}
	return i == len(aNodes) && j == len(bNodes)
}
