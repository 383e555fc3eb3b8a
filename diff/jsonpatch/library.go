package jsonpatch

import (
	"bytes"
	"encoding/json"
	"errors"

	evanphx "github.com/evanphx/json-patch/v5"
)

var errLibrary = errors.New("internal error in the JSON Patch library")

// maxLibraryWidth bounds tree.totalWidth, since each of the library's edits scans
// the keys of an object or reallocates an array.
const maxLibraryWidth = 1 << 20

// isLibraryCompatible reports whether the library applies the operations that t
// has checked correctly and in bounded time.
func (t *tree) isLibraryCompatible() bool {
	return t.root.text == nil && !t.usesRoot && !t.hasIrregularKey && t.totalWidth <= maxLibraryWidth
}

// isIrregularKey reports a key that the library mishandles: it resolves "" to the
// parent, and chooses its own escape sequences for the keys of an edited object.
func isIrregularKey(key string) bool {
	for _, r := range key {
		if r < ' ' || r == '"' || r == '\\' || r == '\u2028' || r == '\u2029' {
			return true
		}
	}
	return key == ""
}

// applyWithLibrary applies operations that are known to succeed. It omits tests:
// the library tells 1 from 1.0, and panics on a null in an array.
func applyWithLibrary(doc []byte, operations []textOperation) (result []byte, err error) {
	defer func() {
		if recover() != nil {
			result, err = nil, errLibrary
		}
	}()
	patch := make(evanphx.Patch, 0, len(operations))
	for _, o := range operations {
		if o.isReadOnly() {
			continue
		}
		members := evanphx.Operation{}
		setRawMember(members, "op", quoteString(string(o.Op)))
		setRawMember(members, "path", quoteString(o.Path))
		if o.Op.takesFrom() {
			setRawMember(members, "from", quoteString(o.From))
		} else if o.Op.takesValue() {
			setRawMember(members, "value", o.valueText)
		}
		patch = append(patch, members)
	}
	if result, err = patch.ApplyWithOptions(doc, &evanphx.ApplyOptions{}); err != nil {
		return nil, errLibrary // the library's message may quote the document
	}
	return result, nil
}

// setRawMember infers Raw, which is declared in an internal package of the library.
func setRawMember[Raw ~[]byte](members map[string]*Raw, name string, text []byte) {
	members[name] = new(Raw(text))
}

// compactText removes whitespace as the library does.
func compactText(text []byte) ([]byte, error) {
	var buffer bytes.Buffer
	if err := json.Compact(&buffer, text); err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}
