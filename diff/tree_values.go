package diff

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// valueTree is the tree of two Go values. It creates nodes as they are visited.
type valueTree struct {
	nodes []valueNode
	// failed is set at the first invalid value, which may be a cycle. From then on
	// nothing is a container, so traversal ends. An invalid value equals nothing,
	// so it is part of some change, and copying that change reports the error.
	failed  bool
	pairs   []pair
	scratch []byte
	differ  differ
	peak    jsonscan.Peak
}

type valueNode struct {
	value any
	name  string // of an object member
	depth int
}

var valueTrees = sync.Pool{New: func() any { return new(valueTree) }}

func (t *valueTree) release() {
	if t.peak.Keep(len(t.nodes) * bytesPerNode) {
		clear(t.nodes)
		t.nodes, t.pairs, t.failed = t.nodes[:0], t.pairs[:0], false
		valueTrees.Put(t)
	}
}

const bytesPerNode = 40

// getValueTree returns the tree of a and b, which the caller releases, and its roots.
func getValueTree(a, b any, depth int) (*valueTree, pair) {
	t := valueTrees.Get().(*valueTree)
	t.addNode(nil, "", 0)
	return t, pair{t.addNode(a, "", depth), t.addNode(b, "", depth)}
}

// equalValues reports whether a and b are the same JSON value under r.
func equalValues(a, b any, depth int, r *rule) bool {
	t, roots := getValueTree(a, b, depth)
	defer t.release()
	return t.equal(roots.a, roots.b, r)
}

func (t *valueTree) addNode(value any, name string, depth int) int {
	*jsonscan.Extend(&t.nodes) = valueNode{value, name, depth}
	return len(t.nodes) - 1
}

// normalize makes the top level of a value plain. It returns nil once t has failed.
func (t *valueTree) normalize(value any, depth int) any {
	if t.failed {
		return nil
	}
	value, err := jsonvalue.Shallow(value, depth)
	if t.failed = err != nil; t.failed {
		return nil
	}
	return value
}

// getValue is normalize for a node, which keeps the result.
func (t *valueTree) getValue(n int) any {
	node := &t.nodes[n]
	value := t.normalize(node.value, node.depth)
	if !t.failed {
		node.value = value
	}
	return value
}

func (t *valueTree) getContainerKind(p pair) byte {
	if p.a == 0 || p.b == 0 {
		return 0
	}
	switch t.getValue(p.a).(type) {
	case map[string]any:
		if _, ok := t.getValue(p.b).(map[string]any); ok {
			return '{'
		}
	case []any:
		if _, ok := t.getValue(p.b).([]any); ok {
			return '['
		}
	}
	return 0
}

func (t *valueTree) pairMembers(p pair) []pair {
	from, to, depth := t.nodes[p.a].value.(map[string]any), t.nodes[p.b].value.(map[string]any), t.nodes[p.a].depth+1
	base, shared := len(t.pairs), 0
	for name, next := range to {
		prev, had := from[name]
		if !had {
			*jsonscan.Extend(&t.pairs) = pair{0, t.addNode(next, name, depth)}
		} else if shared++; !jsonvalue.SameScalar(prev, next) {
			*jsonscan.Extend(&t.pairs) = pair{t.addNode(prev, name, depth), t.addNode(next, name, depth)}
		}
	}
	if shared < len(from) {
		for name, prev := range from {
			if _, kept := to[name]; !kept {
				*jsonscan.Extend(&t.pairs) = pair{t.addNode(prev, name, depth), 0}
			}
		}
	}
	members := t.pairs[base:]
	slices.SortFunc(members, func(p, q pair) int { return strings.Compare(t.nodes[max(p.a, p.b)].name, t.nodes[max(q.a, q.b)].name) })
	return members
}

func (t *valueTree) getName(p pair) []byte {
	t.scratch = append(t.scratch[:0], t.nodes[max(p.a, p.b)].name...)
	return t.scratch
}

func (t *valueTree) listElements(p pair) (a, b []int) { return t.addElements(p.a), t.addElements(p.b) }

func (t *valueTree) addElements(n int) []int {
	values, depth := t.nodes[n].value.([]any), t.nodes[n].depth+1
	elements := make([]int, len(values))
	for i, value := range values {
		elements[i] = t.addNode(value, "", depth)
	}
	return elements
}

func (t *valueTree) equal(a, b int, r *rule) bool {
	switch p := (pair{a, b}); {
	case r.isIgnored():
		return true
	case a == 0 || b == 0:
		return false
	case r == nil || t.getContainerKind(p) == 0:
		same, _ := jsonvalue.Equal(t.nodes[a].value, t.nodes[b].value, t.nodes[a].depth)
		return same
	case t.getContainerKind(p) == '[':
		return equalArrays(t, p, r)
	}
	for _, member := range t.pairMembers(pair{a, b}) {
		if !t.equal(member.a, member.b, r.forMember(t.getName(member))) {
			return false
		}
	}
	return true
}

func (t *valueTree) getItemKey(_ side, n int, key string) (itemKey, bool) {
	object, _ := t.getValue(n).(map[string]any)
	switch value := t.normalize(object[key], t.nodes[n].depth+1).(type) {
	case string:
		return itemKey{text: value}, true
	case float64:
		return newNumberKey(jsonscan.Number{Float: value}), true
	case json.Number:
		return newNumberKey(jsonscan.Number{Text: []byte(value)}), true
	}
	return itemKey{}, false
}

func (t *valueTree) hashValue(_ side, n int, r *rule, shallow bool) uint64 {
	return t.hashPlain(t.getValue(n), t.nodes[n].depth, r, shallow)
}

func (t *valueTree) hashPlain(value any, depth int, r *rule, shallow bool) (hash uint64) {
	switch value := value.(type) {
	case string:
		return maphash.String(seed, value)
	case float64:
		return hashNumber(jsonscan.Number{Float: value})
	case json.Number:
		return hashNumber(jsonscan.Number{Text: []byte(value)})
	case bool:
		return maphash.Comparable(seed, value)
	case []any:
		hash = '['
		for _, element := range value {
			if element = t.normalize(element, depth+1); !shallow || !isContainer(element) {
				hash = hashElement(hash, t.hashPlain(element, depth+1, r.forElement(-1), shallow), r)
			}
		}
		return hash
	case map[string]any:
		for name, member := range value {
			memberRule := r.forMember([]byte(name))
			if memberRule.isIgnored() {
				continue
			}
			if member = t.normalize(member, depth+1); !shallow || !isContainer(member) {
				hash += mixHash(maphash.String(seed, name), t.hashPlain(member, depth+1, memberRule, shallow))
			}
		}
		return hash + '{'
	}
	return 'n'
}

func isContainer(plain any) bool {
	switch plain.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}

func (t *valueTree) estimateSize(b, limit int) int {
	return t.estimateValueSize(t.nodes[b].value, t.nodes[b].depth, limit)
}

// estimateValueSize counts compact JSON without escape sequences.
func (t *valueTree) estimateValueSize(value any, depth, limit int) int {
	value, err := jsonvalue.Shallow(value, depth)
	if err != nil {
		return limit + 1
	}
	size := 1
	switch value := value.(type) {
	case string:
		return len(value) + 2
	case json.Number:
		return len(value)
	case float64:
		t.scratch = strconv.AppendFloat(t.scratch[:0], value, 'f', -1, 64)
		return min(len(t.scratch), len("-1.2345678901234567e+308"))
	case bool:
		return len(strconv.FormatBool(value))
	case nil:
		return len("null")
	case []any:
		for i := 0; i < len(value) && size <= limit; i++ {
			size += t.estimateValueSize(value[i], depth+1, limit-size) + len(",")
		}
	case map[string]any:
		for name, member := range value {
			if size += t.estimateValueSize(member, depth+1, limit-size) + len(name) + len(`"":,`); size > limit {
				break
			}
		}
	}
	return max(size, len("{}"))
}
