package diff

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strconv"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// Op is the kind of a change. The names are those of RFC 6902.
type Op string

// The kinds of change.
const (
	Add     Op = "add"
	Remove  Op = "remove"
	Replace Op = "replace"
)

// MaxOperations is the length of the longest JSON Patch that package jsonpatch applies.
const MaxOperations = 10_000

// Change is one difference between two documents.
type Change struct {
	Op   Op
	Path string // an RFC 6901 JSON Pointer
	Old  any    // unused by Add
	New  any    // unused by Remove
	// NamedPath is Path with each item of a [ByKey] list named instead of indexed,
	// as in /apps/name=camera/version. It is empty if Path crosses no such list.
	NamedPath string `json:",omitempty"`
}

// String returns one human-readable line, with the values as JSON:
//
//	~ /apps/0/version: "11" -> "12"
func (c Change) String() string {
	path := cmp.Or(c.NamedPath, c.Path)
	if quoted := strconv.Quote(path); len(quoted) != len(path)+2 {
		path = quoted
	}
	switch c.Op {
	case Add:
		return fmt.Sprintf("+ %s: %s", path, formatValue(c.New))
	case Remove:
		return fmt.Sprintf("- %s: %s", path, formatValue(c.Old))
	}
	return fmt.Sprintf("~ %s: %s -> %s", path, formatValue(c.Old), formatValue(c.New))
}

func formatValue(v any) string {
	text, err := jsonvalue.MarshalUnescaped(v)
	if err != nil {
		return "(not JSON)"
	}
	return string(text)
}

// Changes lists what differs between two documents, sorted by key. Unlike a
// merge patch it distinguishes null from absent and looks inside arrays, where an
// inserted or removed element is one change. The changes can be applied in order.
func Changes(from, to map[string]any, opts ...Option) ([]Change, error) {
	from, _ = emptyIfNil(from, nil)
	to, _ = emptyIfNil(to, nil)
	t, roots := getValueTree(from, to, 0)
	defer t.release()
	d := &t.differ
	d.findEdits(t, roots, opts)
	changes := slices.Grow([]Change(nil), len(d.edits))
	var path []byte
	for _, e := range d.edits {
		step := d.steps[e.step]
		path = d.appendPointer(path[:0], e.step, false)
		c := Change{Op: step.getOp(), Path: string(path)}
		if len(opts) > 0 {
			if path = d.appendPointer(path[:0], e.step, true); string(path) != c.Path {
				c.NamedPath = string(path)
			}
		}
		prev, next := t.nodes[step.a], t.nodes[step.b]
		var err error
		if c.Old, err = jsonvalue.CopyMember(c.Path, prev.value, prev.depth); err == nil && d.omitsIgnoredMembers(e) {
			c.New, _, err = withRemovals.diffMember(nil, next.value, false, next.depth, e.rule)
		} else if err == nil {
			c.New, err = jsonvalue.Copy(next.value, next.depth)
		}
		if err != nil {
			return nil, d.addPathToError(e.step, err)
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func (d *differ) addPathToError(id int, err error) error {
	for ; id != 0; id = d.steps[id].parent {
		if step := d.steps[id]; step.index < 0 {
			err = jsonvalue.AtKey(string(d.tree.getName(step.pair)), err)
		} else {
			err = jsonvalue.AtIndex(step.index, err)
		}
	}
	return err
}

// ChangesJSON is [Changes] on JSON text. It returns them as an RFC 6902 JSON Patch.
func ChangesJSON(from, to []byte, opts ...Option) ([]byte, error) {
	w, err := parseArguments(jsonscan.RequireObject|jsonscan.IndexArrays, argument{"from", from}, argument{"to", to})
	if err != nil {
		return nil, err
	}
	d := &w.differ
	d.findEdits(w, pair{root, root}, opts)
	w.out = append(w.out, '[')
	for _, e := range d.edits {
		w.writeOperation(e)
	}
	w.closeContainer(']')
	return w.finish(), nil
}

func (w *workspace) writeOperation(e edit) {
	p := w.differ.steps[e.step].pair
	w.out = append(append(append(w.out, `{"op":"`...), p.getOp()...), `","path":"`...)
	start := len(w.out)
	if w.out = w.differ.appendPointer(w.out, e.step, false); w.a.EscapedKeys || w.b.EscapedKeys {
		w.scratch = append(w.scratch[:0], w.out[start:]...)
		w.out, _ = jsontext.AppendQuote(w.out[:start-1], w.scratch) // keys are valid UTF-8
	} else {
		w.out = append(w.out, '"')
	}
	if p.b != 0 {
		w.out = append(w.out, `,"value":`...)
		// A null root counts as an object.
		if kind := w.b.Kind(p.b); (kind == '{' && w.differ.omitsIgnoredMembers(e)) || (kind == 'n' && p.b == root) {
			w.writeDelta(0, p.b, withRemovals, e.rule)
		} else {
			w.out = append(w.out, w.b.Bytes(p.b)...)
		}
	}
	w.out = append(w.out, "},"...)
}
