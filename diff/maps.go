package diff

import (
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// Decode returns the document in data, which must be an object or null. Null
// gives an empty map.
func Decode(data []byte) (map[string]any, error) {
	return emptyIfNil(jsonvalue.DecodeObject(data))
}

// Equal reports whether a and b are the same JSON value.
func Equal(a, b any, opts ...Option) (bool, error) {
	same, err := jsonvalue.Equal(a, b, 0)
	if same || err != nil || len(opts) == 0 {
		return same, err
	}
	r := combineOptions(opts)
	return r != nil && equalValues(a, b, 0, r), nil
}

// Between returns the merge patch that turns from into to. Removals are null,
// and an array that differs is taken whole.
func Between(from, to map[string]any, opts ...Option) (map[string]any, error) {
	return emptyIfNil(withRemovals.diffObjects(from, to, 0, combineOptions(opts)))
}

// Pending returns the members of want that have does not match. It ignores
// members that only have contains, and nulls in want outside arrays, so it is
// empty once applied.
func Pending(have, want map[string]any, opts ...Option) (map[string]any, error) {
	return emptyIfNil(withoutRemovals.diffObjects(have, want, 0, combineOptions(opts)))
}

// Patch returns doc with a merge patch applied: null deletes, objects are
// patched member by member, and anything else replaces.
func Patch(doc, patch map[string]any) (map[string]any, error) {
	return applyPatch(doc, patch, 0)
}

func emptyIfNil(doc map[string]any, err error) (map[string]any, error) {
	if doc == nil && err == nil {
		doc = map[string]any{}
	}
	return doc, err
}

// deltaMode distinguishes Between from Pending.
type deltaMode bool

const (
	withRemovals    deltaMode = true // nulls belong in the delta
	withoutRemovals deltaMode = false
)

// diffObjects returns nil if nothing differs. It reads the side that must be read whole
// anyway, and the other only if that has further keys.
func (mode deltaMode) diffObjects(from, to map[string]any, depth int, r *rule) (out map[string]any, err error) {
	shared := 0
	if mode == withRemovals {
		for key, prev := range from {
			next, kept := to[key]
			if kept {
				shared++
				if jsonvalue.SameScalar(prev, next) {
					continue
				}
				out, err = mode.addMember(out, key, prev, next, true, depth, r)
			} else if r == nil || !r.forMember([]byte(key)).isIgnored() {
				out, err = setMember(out, key, nil)
			}
			if err != nil {
				return nil, jsonvalue.AtKey(key, err)
			}
		}
		if shared == len(to) {
			return out, nil
		}
	}
	for key, next := range to {
		prev, had := from[key]
		if had && (mode == withRemovals || jsonvalue.SameScalar(prev, next)) {
			continue
		}
		if out, err = mode.addMember(out, key, prev, next, had, depth, r); err != nil {
			return nil, jsonvalue.AtKey(key, err)
		}
	}
	return out, nil
}

// addMember adds a member to the delta out if it has changed.
func (mode deltaMode) addMember(out map[string]any, key string, prev, next any, had bool, depth int, r *rule) (map[string]any, error) {
	if r != nil {
		r = r.forMember([]byte(key))
	}
	v, changed, err := mode.diffMember(prev, next, had, depth+1, r)
	if !changed || err != nil {
		return out, err
	}
	return setMember(out, key, v)
}

func setMember(object map[string]any, key string, v any) (map[string]any, error) {
	if object == nil {
		object = map[string]any{}
	}
	object[key] = v
	return object, jsonvalue.CheckText(key)
}

func (mode deltaMode) diffMember(prev, next any, had bool, depth int, r *rule) (v any, changed bool, err error) {
	if r.isIgnored() {
		return nil, false, nil
	}
	if next, err = jsonvalue.Shallow(next, depth); err != nil || (next == nil && mode == withoutRemovals) {
		return nil, false, err
	}
	prev = normalizeOld(prev, depth)
	if to, ok := next.(map[string]any); ok {
		if from, ok := prev.(map[string]any); ok {
			delta, err := mode.diffObjects(from, to, depth, r)
			return delta, delta != nil, err
		}
		if mode == withoutRemovals || r.hasIgnoredPaths() {
			v, err = emptyIfNil(mode.diffObjects(nil, to, depth, r))
			return v, true, err
		}
	} else if had {
		// After an error the copy tells whether the new side is invalid.
		if same, _ := jsonvalue.Equal(prev, next, depth); same || (r != nil && equalValues(prev, next, depth, r)) {
			return nil, false, nil
		}
	}
	v, err = jsonvalue.Copy(next, depth)
	return v, true, err
}

// normalizeOld makes the top level of an old value plain. An invalid value is
// returned unchanged: it equals nothing, so it is replaced and never enters a result.
func normalizeOld(old any, depth int) any {
	if v, err := jsonvalue.Shallow(old, depth); err == nil {
		return v
	}
	return old
}

func applyPatch(doc, patch map[string]any, depth int) (map[string]any, error) {
	out, err := jsonvalue.CopyObject(doc, patch, depth)
	if err != nil {
		return nil, err
	}
	for key, change := range patch {
		v, err := patchMember(key, doc[key], change, depth+1)
		if err != nil {
			return nil, jsonvalue.AtKey(key, err)
		}
		if v != nil {
			out[key] = v
		}
	}
	return out, nil
}

// patchMember returns nil for a member to delete.
func patchMember(key string, old, change any, depth int) (any, error) {
	change, err := jsonvalue.Shallow(change, depth)
	if err != nil || change == nil {
		return nil, err
	}
	patch, ok := change.(map[string]any)
	if !ok {
		return jsonvalue.CopyMember(key, change, depth)
	}
	if err = jsonvalue.CheckText(key); err != nil {
		return nil, err
	}
	doc, _ := normalizeOld(old, depth).(map[string]any)
	return applyPatch(doc, patch, depth)
}
