package diff

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// Document is an immutable JSON object that is parsed once. Operations on it scan
// only their text argument, so it suits state that outlives one message. The zero
// value is {}. A Document is cheap to copy and safe for concurrent use.
type Document struct{ index jsonscan.Index }

var emptyIndex = jsonscan.Index{Data: []byte("{}"), Nodes: []jsonscan.Node{root: {End: 2, Size: 1}}}

var errPatchNotObject = errors.New("the patch must be an object, not null")

func (d *Document) getIndex() *jsonscan.Index {
	if d.index.Data == nil {
		return &emptyIndex
	}
	return &d.index
}

// Parse returns a copy of data as a Document. data must be an object, or null
// for an empty one.
func Parse(data []byte) (Document, error) { return Document{}.Replace(data) }

// Replace is [Parse], but faster where data resembles d. After an error it returns d.
func (d Document) Replace(data []byte) (Document, error) {
	w, err := d.parseArgument(data)
	if err != nil {
		return d, err
	}
	defer w.release()
	return d.replaceByArgument(w), nil
}

// Merge returns d with src merged in, as [Merge] does. After an error it returns d.
func (d Document) Merge(src []byte) (Document, error) {
	w, err := d.parseArgument(src)
	if err != nil {
		return d, err
	}
	defer w.release()
	if w.replacesWhole(root, root) {
		return d.replaceByArgument(w), nil
	}
	return d.overlayArgument(w, nullIsStored)
}

// Patch returns d with a merge patch applied, as [Patch] does. The patch must be
// an object, since any other would replace the document. After an error it returns d.
func (d Document) Patch(patch []byte) (Document, error) {
	w, err := d.parseArgument(patch)
	if err != nil {
		return d, err
	}
	defer w.release()
	if w.b.Kind(root) != '{' {
		return d, errPatchNotObject
	}
	return d.overlayArgument(w, nullDeletes)
}

// parseArgument returns a workspace on d and data.
func (d *Document) parseArgument(data []byte) (*workspace, error) {
	w := getWorkspace()
	if err := w.parse(1, data, jsonscan.RequireObject, d.getIndex()); err != nil {
		w.release()
		return nil, err
	}
	w.setSides(d.getIndex(), &w.parsers[1].Index)
	return w, nil
}

func (d *Document) replaceByArgument(w *workspace) Document {
	if w.b.Kind(root) != '{' {
		return Document{}
	}
	return d.copyIfChanged(w.b.Bytes(root), w.b.Nodes, w.b.EscapedKeys)
}

func (d *Document) overlayArgument(w *workspace, nulls nullMode) (Document, error) {
	w.indexOutput, w.outNodes = true, append(w.outNodes[:0], jsonscan.Node{})
	w.writeIndexedOverlay(0, root, root, nulls)
	if len(w.out) > jsonscan.MaxSize {
		return *d, ErrTooLarge
	}
	return d.copyIfChanged(w.out, w.outNodes, w.a.EscapedKeys || w.b.EscapedKeys), nil
}

// copyIfChanged returns the Document for text, which is the root of nodes.
func (d *Document) copyIfChanged(text []byte, nodes []jsonscan.Node, escapedKeys bool) Document {
	if bytes.Equal(text, d.getIndex().Data) {
		return *d
	}
	index := jsonscan.Index{Data: bytes.Clone(text), EscapedKeys: escapedKeys}
	if start := nodes[root].Start; start == 0 {
		index.Nodes = slices.Clone(nodes)
	} else {
		index.Nodes = make([]jsonscan.Node, root, len(nodes))
		jsonscan.AppendShifted(&index.Nodes, nodes[root:], -int(start))
	}
	return Document{index}
}

// Between returns the merge patch that turns d into to, as [Between] does.
func (d Document) Between(to Document, opts ...Option) []byte {
	return d.computeDelta(&to, withRemovals, opts)
}

// Pending returns the members of want that d does not match, as [Pending] does.
func (d Document) Pending(want Document, opts ...Option) []byte {
	return d.computeDelta(&want, withoutRemovals, opts)
}

func (d *Document) computeDelta(to *Document, mode deltaMode, opts []Option) []byte {
	w := getWorkspace()
	w.setSides(d.getIndex(), to.getIndex())
	w.writeDelta(root, root, mode, combineOptions(opts))
	return w.finish()
}

// Equal reports whether d and other are the same JSON value.
func (d Document) Equal(other Document, opts ...Option) bool {
	w := getWorkspace()
	defer w.release()
	w.setSides(d.getIndex(), other.getIndex())
	return w.equal(root, root, combineOptions(opts))
}

// Identical reports whether d and other have the same text, byte for byte.
func (d Document) Identical(other Document) bool {
	return bytes.Equal(d.getIndex().Data, other.getIndex().Data)
}

// Keys yields each top-level key once.
func (d Document) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		w := getWorkspace()
		defer w.release()
		w.setSides(d.getIndex(), &emptyIndex)
		for _, p := range w.join(root, 0) {
			if !yield(string(w.getName(p))) {
				return
			}
		}
	}
}

// JSON returns a copy of the text.
func (d Document) JSON() []byte { return bytes.Clone(d.getIndex().Data) }

// AppendJSON appends the text to dst.
func (d Document) AppendJSON(dst []byte) []byte { return append(dst, d.getIndex().Data...) }

// WriteTo writes the text, without the copy that JSON makes.
func (d Document) WriteTo(w io.Writer) (int64, error) {
	return bytes.NewReader(d.getIndex().Data).WriteTo(w)
}

// Size returns the length of the text in bytes.
func (d Document) Size() int { return len(d.getIndex().Data) }

// String returns the text.
func (d Document) String() string { return string(d.getIndex().Data) }

// MarshalJSON is JSON.
func (d Document) MarshalJSON() ([]byte, error) { return d.JSON(), nil }

// UnmarshalJSON is Replace.
func (d *Document) UnmarshalJSON(data []byte) (err error) {
	*d, err = d.Replace(data)
	return err
}
