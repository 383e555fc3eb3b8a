package jsonpatch

import (
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

var errNotObject = errors.New("the patched document is not an object")

// Apply returns a copy of doc with the patch applied. The result must be an
// object.
func Apply(doc map[string]any, patch Patch) (map[string]any, error) {
	patch, err := patch.clone()
	if err != nil {
		return nil, err
	}
	operations := make([]textOperation, len(patch))
	for i, o := range patch {
		operations[i].Operation = o
		if operations[i].valueText, err = jsonvalue.Marshal(o.Value); err != nil {
			return nil, o.newError(i, err)
		}
	}
	v, err := jsonvalue.Copy(doc, 0)
	if err != nil {
		return nil, err
	}
	text, err := jsonvalue.Marshal(v)
	if err != nil {
		return nil, err
	}
	if text, err = applyOperations(text, operations); err != nil {
		return nil, err
	}
	if v, err = jsonvalue.Decode(text, jsonvalue.PlainNumbers); err != nil {
		return nil, err
	}
	object, ok := v.(map[string]any)
	if !ok {
		return nil, errNotObject
	}
	return object, nil
}

// ApplyJSON is [Apply] on JSON text. As in RFC 6902, the document and the
// result may be any JSON value; a doc that is null counts as {}.
//
// The result is compact. Numbers, escape sequences and the order of members are
// those of doc and patch, and a new member is the last of its object.
func ApplyJSON(doc, patch []byte) ([]byte, error) {
	operations, err := parseOperations(patch)
	if err != nil {
		return nil, fmt.Errorf("patch: %w", err)
	}
	if doc, err = jsonscan.Check(doc); err != nil {
		return nil, fmt.Errorf("doc: %w", err)
	}
	return applyOperations(doc, operations)
}

// applyOperations takes valid text without surrounding whitespace, and checked operations.
func applyOperations(doc []byte, operations []textOperation) ([]byte, error) {
	if string(doc) == "null" {
		doc = []byte("{}")
	}
	t := newTree(doc, operations)
	for i, o := range operations {
		if err := t.applyOperation(o); err != nil {
			return nil, o.newError(i, err)
		}
	}
	if t.isLibraryCompatible() {
		return applyWithLibrary(doc, operations)
	}
	return compactText(t.root.appendText(nil))
}
