package diff

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// A workspace whose sides index their arrays is a tree.
var _ tree = (*workspace)(nil)

func (w *workspace) getSide(s side) *jsonscan.Index {
	if s == sideA {
		return &w.a
	}
	return &w.b
}

func (w *workspace) getContainerKind(p pair) byte {
	if kind := w.a.Kind(p.a); (kind == '{' || kind == '[') && kind == w.b.Kind(p.b) {
		return kind
	}
	return 0
}

func (w *workspace) pairMembers(p pair) []pair {
	members := w.joinDiffering(p.a, p.b)
	type namedPair struct {
		pair
		name []byte // read once, since a long escaped key may be a pivot
	}
	named := make([]namedPair, 0, 8)
	named = slices.Grow(named, len(members))
	for _, member := range members {
		named = append(named, namedPair{member, w.getName(member)})
	}
	slices.SortFunc(named, func(p, q namedPair) int { return bytes.Compare(p.name, q.name) })
	for i := range named {
		members[i] = named[i].pair
	}
	return members
}

func (w *workspace) listElements(p pair) (a, b []int) {
	return w.listChildren(&w.a, p.a), w.listChildren(&w.b, p.b)
}

func (w *workspace) listChildren(x *jsonscan.Index, n int) []int {
	base := len(w.elements)
	for n, end := n+1, x.Next(n); n < end; n = x.Next(n) {
		*jsonscan.Extend(&w.elements) = n
	}
	return w.elements[base:]
}

func (w *workspace) getItemKey(s side, n int, key string) (itemKey, bool) {
	x := w.getSide(s)
	switch n = x.Lookup(n, key); {
	case n == 0:
	case x.Kind(n) == '"':
		return itemKey{text: string(w.unquote(x.Bytes(n)))}, true
	case isNumber(x.Bytes(n)):
		return newNumberKey(jsonscan.ParseNumber(x.Bytes(n))), true
	}
	return itemKey{}, false
}

// unquote returns the text of a quoted string, which is valid until the next call.
func (w *workspace) unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	w.scratch = jsonscan.AppendUnquoted(w.scratch[:0], quoted)
	return w.scratch
}

func (w *workspace) hashValue(s side, n int, r *rule, shallow bool) uint64 {
	x := w.getSide(s)
	text := x.Bytes(n)
	kind := text[0]
	switch {
	case kind == '"':
		return maphash.Bytes(seed, w.unquote(text))
	case isNumber(text):
		return hashNumber(jsonscan.ParseNumber(text))
	}
	hash := uint64(kind)
	for n, end := n+1, x.Next(n); n < end; n = x.Next(n) {
		switch childKind := x.Kind(n); {
		case shallow && (childKind == '{' || childKind == '['):
		case kind == '[':
			hash = hashElement(hash, w.hashValue(s, n, r.forElement(-1), shallow), r)
		default:
			name := x.Name(n)
			if memberRule := r.forMember(name); !memberRule.isIgnored() {
				hash += mixHash(maphash.Bytes(seed, name), w.hashValue(s, n, memberRule, shallow))
			}
		}
	}
	return hash
}

func (w *workspace) estimateSize(b, _ int) int { return int(w.b.Nodes[b].End - w.b.Nodes[b].Start) }
