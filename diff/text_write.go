package diff

import "github.com/fleetspec/fleetspec/internal/jsonscan"

// writeDelta writes the merge patch between two objects, and reports whether it
// has members. A value that is not an object counts as an empty one.
func (w *workspace) writeDelta(a, b int, mode deltaMode, r *rule) bool {
	w.out = append(w.out, '{')
	base := len(w.pairs)
	for _, p := range w.joinDiffering(a, b) {
		w.writeMemberDelta(p.a, p.b, mode, w.getMemberRule(p, r))
	}
	w.pairs = w.pairs[:base]
	return w.closeContainer('}')
}

func (w *workspace) writeMemberDelta(a, b int, mode deltaMode, r *rule) {
	switch kind, wasObject := w.b.Kind(b), w.a.Kind(a) == '{'; {
	case r.isIgnored(), mode == withoutRemovals && (b == 0 || kind == 'n'):
	case b == 0:
		w.writeKey(&w.a, a)
		w.out = append(w.out, "null,"...)
	case kind == '{' && (wasObject || mode == withoutRemovals || r.hasIgnoredPaths()):
		mark := len(w.out)
		w.writeKey(&w.b, b)
		if w.writeDelta(a, b, mode, r) || !wasObject {
			w.out = append(w.out, ',')
		} else {
			w.out = w.out[:mark]
		}
	case a == 0 || !w.equal(a, b, r):
		w.writeMembers(&w.b, b, b)
	}
}

func (w *workspace) getMemberRule(p pair, parent *rule) *rule {
	if parent == nil {
		return nil
	}
	return parent.forMember(w.getName(p))
}

// nullMode distinguishes Patch from Merge.
type nullMode bool

const (
	nullDeletes  nullMode = true
	nullIsStored nullMode = false
)

// replacesWhole reports whether merging b into a is known to give b. The second
// parser must have indexed b, with a as its base.
func (w *workspace) replacesWhole(a, b int) bool { return w.parsers[1].HasSameKeys(b, a) }

// writeOverlay writes the object b applied to a. A value that is not an object
// counts as an empty one.
func (w *workspace) writeOverlay(a, b int, nulls nullMode) {
	w.out = append(w.out, '{')
	base := len(w.pairs)
	var first, last int // adjacent untouched members of a that are not yet written
	for _, p := range w.join(a, b) {
		if p.b == 0 && last != 0 && p.a == w.a.Next(last) {
			last = p.a
			continue
		}
		w.writeMembers(&w.a, first, last)
		if first, last = p.a, p.a; p.b != 0 {
			first, last = 0, 0
			w.writeMemberOverlay(p.a, p.b, nulls)
		}
	}
	w.writeMembers(&w.a, first, last)
	w.pairs = w.pairs[:base]
	w.closeContainer('}')
}

func (w *workspace) writeMemberOverlay(a, b int, nulls nullMode) {
	switch kind := w.b.Kind(b); {
	case kind == 'n' && nulls == nullDeletes:
	case kind == '{' && (nulls == nullDeletes || (w.a.Kind(a) == '{' && !w.replacesWhole(a, b) && !w.isIdentical(a, b))):
		keyStart := len(w.out)
		w.writeKey(&w.b, b)
		w.writeIndexedOverlay(keyStart, a, b, nulls)
		w.out = append(w.out, ',')
	default:
		w.writeMembers(&w.b, b, b)
	}
}

// writeIndexedOverlay is writeOverlay that also adds the object's own node.
func (w *workspace) writeIndexedOverlay(keyStart, a, b int, nulls nullMode) {
	if !w.indexOutput {
		w.writeOverlay(a, b, nulls)
		return
	}
	n, start := len(w.outNodes), len(w.out)
	jsonscan.Extend(&w.outNodes)
	w.writeOverlay(a, b, nulls)
	w.outNodes[n] = jsonscan.Node{KeyStart: int32(keyStart), Start: int32(start), End: int32(len(w.out)), Size: int32(len(w.outNodes) - n)}
}

// writeKey writes the key of member n with its colon.
func (w *workspace) writeKey(x *jsonscan.Index, n int) {
	w.out = append(w.out, x.Data[x.Nodes[n].KeyStart:x.Nodes[n].Start]...)
}

// writeMembers writes the siblings from first to last, if any, and a comma.
func (w *workspace) writeMembers(x *jsonscan.Index, first, last int) {
	if first == 0 {
		return
	}
	start := int(x.Nodes[first].KeyStart)
	if w.indexOutput {
		jsonscan.AppendShifted(&w.outNodes, x.Nodes[first:x.Next(last)], len(w.out)-start)
	}
	w.out = append(w.out, x.Data[start:x.Nodes[last].End]...)
	w.out = append(w.out, ',')
}

// closeContainer writes closer over a trailing comma, and reports whether there was one.
func (w *workspace) closeContainer(closer byte) bool {
	if last := &w.out[len(w.out)-1]; *last == ',' {
		*last = closer
		return true
	}
	w.out = append(w.out, closer)
	return false
}
