package diff

import "github.com/fleetspec/fleetspec/internal/jsonscan"

// BetweenJSON is [Between] on JSON text. Like the other text functions it copies
// untouched values as they are spelled, and keeps members in their order.
func BetweenJSON(from, to []byte, opts ...Option) ([]byte, error) {
	return diffText(argument{"from", from}, argument{"to", to}, withRemovals, opts)
}

// PendingJSON is [Pending] on JSON text.
func PendingJSON(have, want []byte, opts ...Option) ([]byte, error) {
	return diffText(argument{"have", have}, argument{"want", want}, withoutRemovals, opts)
}

func diffText(from, to argument, mode deltaMode, opts []Option) ([]byte, error) {
	w, err := parseArguments(jsonscan.RequireObject, from, to)
	if err != nil {
		return nil, err
	}
	w.writeDelta(root, root, mode, combineOptions(opts))
	return w.finish(), nil
}

// PatchJSON is [Patch] on JSON text. As in RFC 7396, both arguments may be any
// JSON value, and a patch that is not an object replaces the document.
func PatchJSON(doc, patch []byte) ([]byte, error) {
	w, err := parseArguments(0, argument{"doc", doc}, argument{"patch", patch})
	if err != nil {
		return nil, err
	}
	if w.b.Kind(root) == '{' {
		w.writeOverlay(root, root, nullDeletes)
	} else {
		w.out = append(w.out, w.b.Bytes(root)...)
	}
	return w.finish(), nil
}

// MergeJSON is [Merge] on JSON text. It returns the merged document.
func MergeJSON(dst, src []byte) ([]byte, error) {
	w, err := parseArguments(jsonscan.RequireObject, argument{"dst", dst}, argument{"src", src})
	if err != nil {
		return nil, err
	}
	if w.replacesWhole(root, root) {
		w.out = append(w.out, w.b.Bytes(root)...)
	} else {
		w.writeOverlay(root, root, nullIsStored)
	}
	return w.finish(), nil
}

// EqualJSON is [Equal] on JSON text.
func EqualJSON(a, b []byte, opts ...Option) (bool, error) {
	w, err := parseArguments(0, argument{"a", a}, argument{"b", b})
	if err != nil {
		return false, err
	}
	defer w.release()
	return w.equal(root, root, combineOptions(opts)), nil
}
