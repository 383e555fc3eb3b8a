package diff

import (
	"bytes"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// isIdentical reports whether both nodes exist and have the same bytes.
func (w *workspace) isIdentical(a, b int) bool {
	x, y := &w.a.Nodes[a], &w.b.Nodes[b]
	return x.End-x.Start == y.End-y.Start && a != 0 && w.hasSameBytes(x, y)
}

func (w *workspace) hasSameBytes(x, y *jsonscan.Node) bool {
	const shortSpan = 512
	if x.End-x.Start <= shortSpan {
		return bytes.Equal(w.a.Data[x.Start:x.End], w.b.Data[y.Start:y.End])
	}
	return w.matchBytes(w.a.Data[:x.End], w.b.Data[:y.End], int(x.Start), int(y.Start)) == int(x.End-x.Start)
}

// matchBytes returns the length of the common prefix of aText[i:] and bText[j:],
// where aText and bText are prefixes of the two sides.
func (w *workspace) matchBytes(aText, bText []byte, i, j int) int {
	size := min(len(aText)-i, len(bText)-j)
	if m := w.lastMatch; m.shift == j-i && m.start <= j && j < m.end {
		return min(size, m.end-j)
	}
	common := jsonscan.CommonPrefix(aText[i:], bText[j:])
	if common < size {
		w.lastMatch = byteMatch{start: j, end: j + common, shift: j - i}
	}
	return common
}

// byteMatch is a range of b that equals a at a distance of shift, up to a mismatch.
type byteMatch struct{ start, end, shift int }

// equal reports whether two nodes are the same JSON value under r.
func (w *workspace) equal(a, b int, r *rule) bool {
	switch {
	case r.isIgnored() || w.isIdentical(a, b):
		return true
	case a == 0 || b == 0:
		return false
	}
	x, y := w.a.Bytes(a), w.b.Bytes(b)
	switch {
	case isNumber(x) && isNumber(y):
		return jsonscan.ParseNumber(x).Equal(jsonscan.ParseNumber(y))
	case x[0] != y[0]:
		return false
	case x[0] == '"':
		return w.equalStrings(x, y)
	case x[0] == '{':
		return w.equalObjects(a, b, r)
	case !w.a.Arrays:
		return w.equalUnindexedArrays(a, b, r)
	case r != nil:
		return equalArrays(w, pair{a, b}, r)
	}
	aEnd, bEnd := w.a.Next(a), w.b.Next(b)
	for a, b = a+1, b+1; a < aEnd && b < bEnd; a, b = w.a.Next(a), w.b.Next(b) {
		if !w.equal(a, b, nil) {
			return false
		}
	}
	return a == aEnd && b == bEnd
}

func isNumber(text []byte) bool { return text[0] == '-' || text[0]-'0' <= 9 }

// equalStrings compares two quoted strings whose bytes differ.
func (w *workspace) equalStrings(x, y []byte) bool {
	if bytes.IndexByte(x, '\\') < 0 && bytes.IndexByte(y, '\\') < 0 {
		return false
	}
	w.scratch = jsonscan.AppendUnquoted(w.scratch[:0], x)
	n := len(w.scratch)
	w.scratch = jsonscan.AppendUnquoted(w.scratch, y)
	return bytes.Equal(w.scratch[:n], w.scratch[n:])
}

func (w *workspace) equalObjects(a, b int, r *rule) bool {
	base, same := len(w.pairs), true
	for _, p := range w.joinDiffering(a, b) {
		if same = w.equal(p.a, p.b, w.getMemberRule(p, r)); !same {
			break
		}
	}
	w.pairs = w.pairs[:base]
	return same
}

// equalUnindexedArrays indexes one pair of elements at a time, so that an early
// difference ends the work. A keyed list is indexed whole.
func (w *workspace) equalUnindexedArrays(a, b int, r *rule) bool {
	outerA, outerB := w.a, w.b
	defer w.setSides(&outerA, &outerB)
	left, right := jsonscan.Scanner{Data: w.a.Data}, jsonscan.Scanner{Data: w.b.Data}
	i, j := int(w.a.Nodes[a].Start), int(w.b.Nodes[b].Start)
	if r.isKeyed() {
		w.indexValues(i, j)
		return equalArrays(w, pair{root, root}, r)
	}
	i, aMore := left.Enter(i, 0)
	j, bMore := right.Enter(j, 0)
	// The elements within the common prefix need only be skipped, on one side.
	prefixEnd := i + jsonscan.CommonPrefix(left.Data[i:outerA.Nodes[a].End], right.Data[j:outerB.Nodes[b].End])
	for index := 0; aMore && bMore; index++ {
		aEnd := prefixEnd
		if i < prefixEnd {
			aEnd = left.Skip(i, 0)
		}
		bEnd := aEnd + j - i
		if aEnd >= prefixEnd {
			if aEnd, bEnd = w.indexValues(i, j); !w.equal(root, root, r.forElement(index)) {
				return false
			}
		}
		i, aMore = left.Next(aEnd, ']')
		j, bMore = right.Next(bEnd, ']')
	}
	return !aMore && !bMore
}

// indexValues selects the values at offsets i and j as the two sides, with their
// array elements indexed, and returns their end offsets.
func (w *workspace) indexValues(i, j int) (aEnd, bEnd int) {
	left, right := &w.elementParsers[0], &w.elementParsers[1]
	aEnd = left.ParseAt(w.a.Data, i, nil)
	bEnd = right.ParseAt(w.b.Data, j, &left.Index)
	w.setSides(&left.Index, &right.Index)
	return aEnd, bEnd
}
