package jsonpatch

import (
	"encoding/json/jsontext"
	"slices"
	"sort"
	"strconv"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// node is a JSON value whose children are parsed on demand.
type node struct {
	text   []byte // valid JSON; nil after an edit of the node or a descendant
	height int    // the cached result of measureHeight, or 0
	*container
}

// container is a parsed object or array.
type container struct {
	children []child
	indexes  map[string]int // of children, by key; nil for an array
	// order lists the indexes of children in output order. An array edit shifts these,
	// which is far cheaper than shifting pointers.
	order []int32
}

type child struct {
	quotedKey []byte
	*node     // nil after a removal
}

// scanChildren calls visit for each child of the object or array at offset i, and
// returns the end offset. It stops early at a syntax error or if visit returns false.
func scanChildren(s *jsonscan.Scanner, i int, visit func(quotedKey, value []byte) bool) int {
	closer := byte(']')
	if s.At(i) == '{' {
		closer = '}'
	}
	i, more := s.Enter(i, 0)
	for more {
		keyEnd, start := i, i
		if closer == '}' {
			keyEnd, start, _ = s.Key(i)
		}
		if start < 0 {
			return start
		}
		end := s.Skip(start, 1)
		if end < 0 || !visit(s.Data[i:keyEnd], s.Data[start:end]) {
			return -1
		}
		i, more = s.Next(end, closer)
	}
	return i
}

func unquoteString(quoted []byte) string {
	var buffer [64]byte
	return string(jsonscan.AppendUnquoted(buffer[:0], quoted))
}

func quoteString(s string) []byte {
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(s)+2), s) // s is valid UTF-8
	return quoted
}

// findChild returns the index of the child that a reference token names.
func (c *container) findChild(token string) (index int, found bool) {
	if c.indexes != nil {
		index, found = c.indexes[token]
		return index, found
	}
	if index = c.parseIndex(token); index < 0 || index >= len(c.order) {
		return 0, false
	}
	return int(c.order[index]), true
}

// insertChild adds a child at a position in the output order.
func (c *container) insertChild(position int, added child) {
	c.order = slices.Insert(c.order, position, int32(len(c.children)))
	c.children = append(jsonscan.GrowIfFull(c.children), added)
}

// parseIndex returns the array index that token names, or -1.
func (c *container) parseIndex(token string) int {
	if token == "-" {
		return len(c.order)
	}
	index, err := strconv.ParseUint(token, 10, 31)
	if err != nil || (token[0] == '0' && token != "0") {
		return -1
	}
	return int(index)
}

func (n *node) appendText(dst []byte) []byte {
	if n.text != nil {
		return append(dst, n.text...)
	}
	delimiters := "[]"
	if n.indexes != nil {
		delimiters = "{}"
	}
	dst = append(dst, delimiters[0])
	start := len(dst)
	for _, index := range n.order {
		c := n.children[index]
		if c.node == nil {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if n.indexes != nil {
			dst = append(append(dst, c.quotedKey...), ':')
		}
		dst = c.appendText(dst)
	}
	return append(dst, delimiters[1])
}

// measureHeight returns the number of nesting levels in n, which is 0 for a scalar.
func (n *node) measureHeight() int {
	switch {
	case n.height > 0:
	case n.text == nil:
		for _, c := range n.children {
			if c.node != nil {
				n.height = max(n.height, c.measureHeight())
			}
		}
		n.height++
	case n.isContainer():
		n.height = sort.Search(jsonscan.MaxDepth, func(height int) bool { return fitsDepth(n.text, jsonscan.MaxDepth-height) })
	}
	return n.height
}

func (n *node) isContainer() bool { return n.text == nil || n.text[0] == '{' || n.text[0] == '[' }

// fitsDepth reports whether valid text stays within MaxDepth below depth containers.
func fitsDepth(text []byte, depth int) bool {
	s := jsonscan.Scanner{Data: text}
	return s.Skip(0, depth) >= 0
}
