package diff

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// Conflict is a value that both sides of a three-way merge changed in different
// ways. A nil value is absent. The merged document holds Ours.
type Conflict struct {
	// Path is a JSON Pointer into the merged document. For a list item that only
	// theirs kept, it has the index of the end of the list.
	Path   string
	Base   json.RawMessage `json:",omitzero"`
	Ours   json.RawMessage `json:",omitzero"`
	Theirs json.RawMessage `json:",omitzero"`
	// NamedPath is as in [Change].
	NamedPath string `json:",omitempty"`
}

// Merge3JSON combines two edits of base, each an object or null for an empty one.
// Objects merge member by member, and lists named by [ByKey] item by item, with the
// items that only theirs added at the end. Any other value is taken whole from the
// side that changed it. Null is a value, and equal edits are not a conflict.
//
// Where both sides changed a value differently, or one deleted what the other
// changed, merged holds ours and conflicts lists all three values. A path named by
// [Ignore] never conflicts: ours is kept if it changed.
func Merge3JSON(base, ours, theirs []byte, opts ...Option) (merged []byte, conflicts []Conflict, err error) {
	r, mode := combineOptions(opts), jsonscan.RequireObject
	if r != nil {
		mode |= jsonscan.IndexArrays
	}
	w, err := parseArguments(mode, argument{"base", base}, argument{"ours", ours}, argument{"theirs", theirs})
	if err != nil {
		return nil, nil, err
	}
	m := threeWayMerger{workspace: w, toOurs: getWorkspace(), toTheirs: getWorkspace()}
	defer m.toOurs.release()
	defer m.toTheirs.release()
	m.toOurs.setSides(&w.parsers[0].Index, &w.parsers[1].Index)
	m.toTheirs.setSides(&w.parsers[0].Index, &w.parsers[2].Index)
	m.setSides(&w.parsers[1].Index, &w.parsers[2].Index)
	m.baseOfOurs, m.baseOfTheirs = m.toOurs.resetNodeMap(), m.toTheirs.resetNodeMap()
	m.mergeObjects(versions{root, root, root}, r)
	return w.finish(), m.conflicts, nil
}

// threeWayMerger has a workspace for each pair of documents. The embedded one has
// ours and theirs as its sides, and holds the output.
type threeWayMerger struct {
	*workspace
	toOurs, toTheirs         *workspace // with the base as side a
	baseOfOurs, baseOfTheirs []int      // by node
	path                     []mergeStep
	conflicts                []Conflict
}

// mergeStep caches a step's segments from the first conflict below it, since finding
// the key of a list item takes time linear in the item's member count.
type mergeStep struct {
	pathStep
	segment, namedSegment []byte
}

// versions holds the nodes of one value in the three documents.
type versions struct{ base, ours, theirs int }

// resetNodeMap returns a zero for each node of b.
func (w *workspace) resetNodeMap() []int {
	w.nodeMap = slices.Grow(w.nodeMap[:0], len(w.b.Nodes))[:len(w.b.Nodes)]
	clear(w.nodeMap)
	return w.nodeMap
}

// mergeChild writes the merged member or item, if it exists, and a comma.
func (m *threeWayMerger) mergeChild(step pathStep, r *rule) {
	v := versions{m.baseOfOurs[step.a], step.a, step.b}
	if v.ours == 0 {
		v.base = m.baseOfTheirs[v.theirs]
	}
	takeTheirs := false
	m.path = append(m.path, mergeStep{pathStep: step})
	switch {
	case m.toTheirs.isIdentical(v.base, v.theirs):
	case m.toOurs.isIdentical(v.base, v.ours):
		takeTheirs = true
	case r.isIgnored():
		takeTheirs = m.toOurs.isUnchanged(v.base, v.ours, nil)
	case m.isIdentical(v.ours, v.theirs):
	case m.mergeContainers(v, r):
		v.ours = 0 // already written
	case m.isUnchanged(v.ours, v.theirs, r), m.toTheirs.isUnchanged(v.base, v.theirs, r):
	case m.toOurs.isUnchanged(v.base, v.ours, r):
		takeTheirs = true
	default:
		m.addConflict(v)
	}
	m.path = m.path[:len(m.path)-1]
	if takeTheirs {
		m.writeMembers(&m.b, v.theirs, v.theirs)
	} else {
		m.writeMembers(&m.a, v.ours, v.ours)
	}
}

// isUnchanged is equal, but also true if both values are absent.
func (w *workspace) isUnchanged(a, b int, r *rule) bool {
	return (a == 0 && b == 0) || w.equal(a, b, r)
}

// mergeContainers merges two objects or keyed lists, and reports whether v is such.
func (m *threeWayMerger) mergeContainers(v versions, r *rule) bool {
	kind := m.getContainerKind(pair{v.ours, v.theirs})
	if m.toOurs.a.Kind(v.base) != kind {
		v.base = 0
	}
	mark := len(m.out)
	m.writeKey(&m.a, v.ours)
	if kind == '{' {
		m.mergeObjects(v, r)
	} else if kind != '[' || !r.isKeyed() || !m.mergeKeyedLists(v, r) {
		m.out = m.out[:mark]
		return false
	}
	m.out = append(m.out, ',')
	return true
}

func (m *threeWayMerger) mergeObjects(v versions, r *rule) {
	m.toOurs.mapMembers(v.base, v.ours)
	m.toTheirs.mapMembers(v.base, v.theirs)
	m.out = append(m.out, '{')
	base := len(m.pairs)
	for _, p := range m.join(v.ours, v.theirs) {
		m.mergeChild(pathStep{pair: p, index: -1}, m.getMemberRule(p, r))
	}
	m.pairs = m.pairs[:base]
	m.closeContainer('}')
}

// mapMembers records, in nodeMap, the counterpart in a of each member of b.
func (w *workspace) mapMembers(a, b int) {
	for _, p := range w.join(a, b) {
		w.nodeMap[p.b] = p.a
	}
	w.nodeMap[0], w.pairs = 0, w.pairs[:0]
}

// mapItems is mapMembers for keyed lists. It reports whether every item has the key.
func (w *workspace) mapItems(a, b int, r *rule) bool {
	from, to := w.listElements(pair{a, b})
	targets, keyed := pairByKey(w, from, to, r)
	for i, j := range targets {
		if j >= 0 {
			w.nodeMap[to[j]] = from[i]
		}
	}
	return keyed
}

// mergeKeyedLists writes nothing and returns false if an item lacks the key.
func (m *threeWayMerger) mergeKeyedLists(v versions, r *rule) bool {
	if !m.toOurs.mapItems(v.base, v.ours, r) || !m.toTheirs.mapItems(v.base, v.theirs, r) {
		return false
	}
	ours, theirs := m.listElements(pair{v.ours, v.theirs})
	targets, _ := pairByKey(m.workspace, ours, theirs, r)
	m.out = append(m.out, '[')
	count := 0
	mergeItem := func(p pair) {
		mark := len(m.out)
		if m.mergeChild(pathStep{pair: p, index: count, list: r}, r.forElement(-1)); len(m.out) > mark {
			count++
		}
	}
	for i, j := range targets {
		p := pair{a: ours[i]}
		if j >= 0 {
			p.b, theirs[j] = theirs[j], 0
		}
		mergeItem(p)
	}
	// Deleted items come last, so that a conflict's index names no other item.
	for _, isInBase := range []bool{false, true} {
		for _, n := range theirs {
			if n != 0 && (m.baseOfTheirs[n] != 0) == isInBase {
				mergeItem(pair{b: n})
			}
		}
	}
	m.closeContainer(']')
	return true
}

func (m *threeWayMerger) addConflict(v versions) {
	var path, namedPath []byte
	for i := range m.path {
		step := &m.path[i]
		if step.segment == nil {
			step.segment, step.namedSegment = step.appendTo(nil, m.workspace, false), step.appendTo(nil, m.workspace, true)
		}
		path, namedPath = append(path, step.segment...), append(namedPath, step.namedSegment...)
	}
	c := Conflict{Path: string(path), Base: copyValue(&m.toOurs.a, v.base), Ours: copyValue(&m.a, v.ours), Theirs: copyValue(&m.b, v.theirs)}
	if string(namedPath) != c.Path {
		c.NamedPath = string(namedPath)
	}
	m.conflicts = append(m.conflicts, c)
}

func copyValue(x *jsonscan.Index, n int) json.RawMessage {
	if n == 0 {
		return nil
	}
	return bytes.Clone(x.Bytes(n))
}
