package diff

import (
	"errors"
	"maps"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

var errNilDestination = errors.New("cannot merge into a nil map")

// Merge copies src into dst: objects merge member by member, anything else
// replaces, and null is stored. It never deletes. After an error dst is as it
// was. Only dst itself is written to: a nested map that changes is replaced, so
// whoever else holds that map is not affected.
func Merge(dst, src map[string]any) error {
	if dst == nil {
		return errNilDestination
	}
	m := merger{make([]update, 0, 32)}
	err := m.collect(dst, src, 0)
	if err == nil {
		m.apply(dst, 0)
	}
	return err
}

// merger buffers the updates to an object until all of them are
// validated. Those of nested objects stack on top.
type merger struct{ updates []update }

type update struct {
	key   string
	value any
}

func (m *merger) apply(object map[string]any, base int) {
	for _, u := range m.updates[base:] {
		jsonvalue.Overwrite(object, u.key, u.value)
	}
	m.updates = m.updates[:base]
}

func (m *merger) collect(dst, src map[string]any, depth int) error {
	for key, next := range src {
		prev, had := dst[key]
		if jsonvalue.SameScalar(prev, next) {
			continue
		}
		v, same, err := m.mergeValue(prev, next, depth+1)
		if err == nil && !had {
			err = jsonvalue.CheckText(key)
		}
		if err != nil {
			return jsonvalue.AtKey(key, err)
		}
		if !same || !had {
			m.updates = append(m.updates, update{key, v})
		}
	}
	return nil
}

func (m *merger) mergeValue(prev, next any, depth int) (v any, same bool, err error) {
	if next, err = jsonvalue.Shallow(next, depth); err != nil {
		return nil, false, err
	}
	src, ok := next.(map[string]any)
	if !ok {
		return copyReusing(prev, next, depth)
	}
	dst, ok := normalizeOld(prev, depth).(map[string]any)
	if !ok {
		return copyReusing(nil, next, depth)
	}
	_, same = prev.(map[string]any)
	if !same { // a typed object becomes plain
		if dst, err = jsonvalue.CopyObject(dst, nil, depth); err != nil {
			return nil, false, err
		}
	}
	base := len(m.updates)
	if err = m.collect(dst, src, depth); len(m.updates) > base {
		dst, same = maps.Clone(dst), false
		m.apply(dst, base)
	}
	return dst, same, err
}

// copyReusing returns a plain copy of next, built from the parts of prev that are
// already equal. Successive reports differ little, so this copies little.
func copyReusing(prev, next any, depth int) (v any, same bool, err error) {
	if next, err = jsonvalue.Shallow(next, depth); err != nil {
		return nil, false, err
	}
	switch to := next.(type) {
	case map[string]any:
		if from, ok := prev.(map[string]any); ok && from != nil && len(from) == len(to) {
			return copyObjectReusing(from, to, depth)
		}
	case []any:
		if from, ok := prev.([]any); ok && from != nil {
			if v, err := copyArrayReusing(from, to, depth); v != nil || err != nil {
				return v, false, err
			}
			return prev, true, nil
		}
	case nil:
		return nil, prev == nil, nil
	default:
		if jsonvalue.SameScalar(prev, next) {
			return prev, true, nil
		}
	}
	v, err = jsonvalue.Copy(next, depth)
	return v, false, err
}

func copyObjectReusing(from, to map[string]any, depth int) (any, bool, error) {
	out, same, rekeyed := from, true, false
	for key, next := range to {
		prev, had := from[key]
		if jsonvalue.SameScalar(prev, next) {
			continue
		}
		v, unchanged, err := copyReusing(prev, next, depth+1)
		if err == nil && !had {
			rekeyed, err = true, jsonvalue.CheckText(key)
		}
		if err != nil {
			return nil, false, jsonvalue.AtKey(key, err)
		}
		if !unchanged || !had {
			if same {
				out, same = maps.Clone(from), false
			}
			jsonvalue.Overwrite(out, key, v)
		}
	}
	if rekeyed {
		maps.DeleteFunc(out, func(key string, _ any) bool {
			_, kept := to[key]
			return !kept
		})
	}
	return out, same, nil
}

// copyArrayReusing returns nil if nothing changed.
func copyArrayReusing(from, to []any, depth int) (out []any, err error) {
	if len(from) != len(to) {
		out = make([]any, len(to))
	}
	for i, next := range to {
		var prev any
		if i < len(from) {
			prev = from[i]
		}
		v, same, err := copyReusing(prev, next, depth+1)
		if err != nil {
			return nil, jsonvalue.AtIndex(i, err)
		}
		if out == nil && !same {
			out = slices.Clone(from)
		}
		if out != nil {
			out[i] = v
		}
	}
	return out, nil
}
