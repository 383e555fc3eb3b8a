package jsonpatch

import (
	"slices"

	"github.com/fleetspec/fleetspec/diff"
)

// FromChanges returns the patch that makes the changes, in their order.
func FromChanges(changes []diff.Change) (Patch, error) { return convertChanges(changes).clone() }

func convertChanges(changes []diff.Change) Patch {
	patch := make(Patch, len(changes))
	for i, c := range changes {
		patch[i] = Operation{Op: Op(c.Op), Path: c.Path, Value: c.New}
	}
	return patch
}

// Create returns a patch that turns from into to: their [diff.Changes] under opts
// and [diff.Condense]. An inserted or removed element is one operation.
func Create(from, to map[string]any, opts ...diff.Option) (Patch, error) {
	changes, err := diff.Changes(from, to, append(slices.Clip(opts), diff.Condense())...)
	if err != nil {
		return nil, err
	}
	return convertChanges(changes), nil
}

// CreateJSON is [Create] on the text of two objects, with null as empty.
func CreateJSON(from, to []byte, opts ...diff.Option) ([]byte, error) {
	return diff.ChangesJSON(from, to, append(slices.Clip(opts), diff.Condense())...)
}
