package jsonpatch

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// The terms of the bound that ErrTooLarge states.
const (
	sizeAllowance = 1 << 20
	sizeFactor    = 4
)

// tree tracks a document through a patch, parsing only the containers on its
// paths. It finds the failing operation, which the library does not report,
// evaluates tests and enforces the limits.
type tree struct {
	root          *node
	remainingSize int // that copy and test operations may read

	// The inputs of isLibraryCompatible.
	usesRoot        bool // an edit has the path or from ""
	hasIrregularKey bool // a parsed object has a duplicate key, or see isIrregularKey
	totalWidth      int  // the sum of the child counts of the edited containers

	scanned []childText // a buffer for parseChildren
	keyText []byte      // a buffer for indexKeys
}

type childText struct{ quotedKey, value []byte }

func newTree(doc []byte, operations []textOperation) tree {
	inputSize := len(doc)
	for _, o := range operations {
		inputSize += len(o.Path) + len(o.From) + len(o.valueText)
	}
	return tree{root: &node{text: doc}, remainingSize: sizeAllowance + sizeFactor*inputSize - len(doc)}
}

func (t *tree) applyOperation(o textOperation) error {
	if !o.isReadOnly() && (o.Path == "" || (o.Op == Copy && o.From == "")) {
		t.usesRoot = true
	}
	switch o.Op {
	case Test:
		return t.testValue(o.Path, o.valueText)
	case Remove:
		return t.editValue(Remove, o.Path, nil)
	case Move:
		return t.moveValue(o.From, o.Path)
	case Copy:
		text, err := t.readText(o.From)
		if err != nil {
			return err
		}
		o.Op, o.valueText = Add, text
	}
	if !fitsDepth(o.valueText, strings.Count(o.Path, "/")) {
		return diff.ErrTooDeep
	}
	return t.editValue(o.Op, o.Path, &node{text: o.valueText})
}

func (t *tree) testValue(path string, expected []byte) error {
	actual, err := t.readText(path)
	if errors.Is(err, ErrTooLarge) || bytes.Equal(actual, expected) {
		return err
	}
	if err == nil {
		if equal, err := diff.Equal(json.RawMessage(actual), json.RawMessage(expected)); equal || err != nil {
			return err
		}
	}
	return ErrTestFailed
}

func (t *tree) moveValue(from, path string) error {
	value, depth := t.findNode(from, false), strings.Count(path, "/")
	switch {
	case value == nil:
		return ErrNotFound
	case from == path:
		return nil
	case depth > strings.Count(from, "/") && depth+value.measureHeight() > diff.MaxDepth:
		return diff.ErrTooDeep
	}
	if err := t.editValue(Remove, from, nil); err != nil {
		return err
	}
	return t.editValue(Add, path, value)
}

// readText returns a copy of the value at pointer, and counts it against remainingSize.
func (t *tree) readText(pointer string) ([]byte, error) {
	n := t.findNode(pointer, false)
	if n == nil {
		return nil, ErrNotFound
	}
	text := n.appendText(nil)
	if t.remainingSize -= len(text); t.remainingSize < 0 {
		return nil, ErrTooLarge
	}
	return text, nil
}

// editValue applies op, which is Add, Replace, or Remove with a nil value.
func (t *tree) editValue(op Op, pointer string, value *node) error {
	parentPointer, token, hasParent := strings.CutLast(pointer, "/")
	if !hasParent {
		t.root = value
		return nil
	}
	parent := t.findNode(parentPointer, true)
	if parent == nil {
		return ErrNotFound
	}
	t.totalWidth += len(parent.children)
	token = jsontext.Pointer(token).LastToken()
	index, found := parent.findChild(token)
	isArray, position := parent.indexes == nil, -1
	if isArray {
		position = parent.parseIndex(token)
	}
	switch {
	case op == Add && 0 <= position && position <= len(parent.order):
		parent.insertChild(position, child{node: value})
		return nil
	case op == Add && !isArray && !found:
		t.hasIrregularKey = t.hasIrregularKey || isIrregularKey(token)
		parent.indexes[token] = len(parent.children)
		parent.insertChild(len(parent.order), child{quoteString(token), value})
		return nil
	case !found:
		return ErrNotFound
	case op == Remove && isArray:
		parent.order = slices.Delete(parent.order, position, position+1)
	case op == Remove:
		delete(parent.indexes, token)
	}
	parent.children[index].node = value
	return nil
}

// findNode returns the node at pointer, or nil. With forEdit the node must be a
// container, and it and its ancestors lose their cached text and height.
func (t *tree) findNode(pointer string, forEdit bool) *node {
	n, isRoot := t.root, true
	for token := range strings.SplitSeq(pointer, "/") {
		if !isRoot {
			if !t.parseChildren(n) {
				return nil
			}
			index, found := n.findChild(jsontext.Pointer(token).LastToken())
			if !found {
				return nil
			}
			n = n.children[index].node
		}
		if isRoot = false; forEdit {
			if !t.parseChildren(n) {
				return nil
			}
			n.text, n.height = nil, 0
		}
	}
	return n
}

// parseChildren sets n.container, and returns false for a scalar.
func (t *tree) parseChildren(n *node) bool {
	if n.container != nil || !n.isContainer() {
		return n.container != nil
	}
	t.scanned = t.scanned[:0]
	scanChildren(&jsonscan.Scanner{Data: n.text}, 0, func(quotedKey, value []byte) bool {
		*jsonscan.Extend(&t.scanned) = childText{quotedKey, value}
		return true
	})
	count := len(t.scanned)
	nodes := make([]node, count)
	n.container = &container{children: make([]child, count), order: make([]int32, count)}
	for i, text := range t.scanned {
		nodes[i].text, n.children[i], n.order[i] = text.value, child{text.quotedKey, &nodes[i]}, int32(i)
	}
	if n.text[0] == '{' {
		t.indexKeys(n.container)
	}
	return true
}

// indexKeys sets c.indexes. The last of duplicate keys gives the value.
func (t *tree) indexKeys(c *container) {
	t.keyText = t.keyText[:0]
	for _, member := range c.children {
		t.keyText = append(t.keyText, member.quotedKey...)
	}
	keys := string(t.keyText) // one allocation for all keys
	c.indexes = make(map[string]int, len(c.children))
	for i, member := range c.children {
		key := keys[1 : len(member.quotedKey)-1]
		if keys = keys[len(member.quotedKey):]; isIrregularKey(key) {
			key, t.hasIrregularKey = unquoteString(member.quotedKey), true
		}
		if previous, isDuplicate := c.indexes[key]; isDuplicate {
			c.children[previous].node, t.hasIrregularKey = nil, true
		}
		c.indexes[key] = i
	}
}
