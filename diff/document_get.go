package diff

import (
	"bytes"
	"encoding/json/jsontext"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// Get returns a copy of the JSON at an RFC 6901 pointer, such as /apps/0/name.
// The empty pointer is the whole document. A malformed pointer finds nothing.
func (d Document) Get(pointer string) (value []byte, found bool) {
	if !jsontext.Pointer(pointer).IsValid() {
		return nil, false
	}
	x, n := *d.getIndex(), root
	if pointer == "" {
		return d.JSON(), true
	}
	w := getWorkspace()
	defer w.release()
	w.inputSize = len(x.Data)
	for segment := range jsontext.Pointer(pointer).Tokens() {
		if x.Kind(n) != '[' {
			n = x.Lookup(n, segment)
		} else if index, ok := parseIndex(segment); !ok {
			n = 0
		} else if x.Arrays {
			n = findElement(&x, n, index)
		} else if offset := skipElements(&x, n, index); offset < 0 {
			n = 0
		} else {
			w.elementParsers[0].ParseAt(x.Data, offset, nil)
			x, n = w.elementParsers[0].Index, root
		}
		if n == 0 {
			return nil, false
		}
	}
	return bytes.Clone(x.Bytes(n)), true
}

// findElement returns the node of an element of the indexed array n, or 0.
func findElement(x *jsonscan.Index, n, index int) int {
	for n, end := n+1, x.Next(n); n < end; n, index = x.Next(n), index-1 {
		if index == 0 {
			return n
		}
	}
	return 0
}

// skipElements returns the offset of an element of the unindexed array n, or -1.
func skipElements(x *jsonscan.Index, n, count int) int {
	s := jsonscan.Scanner{Data: x.Data}
	offset, more := s.Enter(int(x.Nodes[n].Start), 0)
	for ; more && count > 0; count-- {
		offset, more = s.Next(s.SkipValid(offset), ']')
	}
	if !more {
		return -1
	}
	return offset
}
