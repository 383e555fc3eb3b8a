// Package jsonvalue reads Go values as JSON values, mostly without encoding them. A plain value
// is a non-nil map[string]any or []any, a string, a bool, nil, a float64, or a
// json.Number that float64 cannot represent.
//
// A depth argument counts the objects and arrays that enclose the value.
package jsonvalue

import (
	"encoding/json"
	"errors"
	"maps"
	"math"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

var errNotFinite = errors.New("NaN and infinity are not JSON numbers")

// Shallow returns v with its top level made plain. The result may share
// memory with v, and what it holds may not be plain yet.
func Shallow(v any, depth int) (any, error) {
	switch t := v.(type) {
	case nil, bool, string:
		return v, nil
	case float64:
		return v, checkFinite(t)
	case map[string]any:
		if t == nil {
			return nil, nil
		}
		return v, checkDepth(depth)
	case []any:
		if t == nil {
			return nil, nil
		}
		return v, checkDepth(depth)
	}
	return fromTyped(v, depth)
}

func checkFinite(f float64) error {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return errNotFinite
	}
	return nil
}

func checkDepth(depth int) error {
	if depth >= jsonscan.MaxDepth {
		return jsonscan.ErrTooDeep
	}
	return nil
}

// CheckText returns an error if s cannot be a JSON string or key.
func CheckText(s string) error {
	if !jsonscan.ValidUTF8(s) {
		return jsonscan.ErrInvalidUTF8
	}
	return nil
}

// Copy returns the plain form of v, which shares no mutable memory with it.
func Copy(v any, depth int) (any, error) {
	if s, ok := v.(string); ok {
		return v, CheckText(s)
	}
	v, err := Shallow(v, depth)
	if err != nil {
		return nil, err
	}
	switch t := v.(type) {
	case string:
		return v, CheckText(t)
	case map[string]any:
		return CopyObject(t, nil, depth)
	case []any:
		out := make([]any, len(t))
		for i, item := range t {
			if out[i], err = copyElement(item, depth+1); err != nil {
				return nil, AtIndex(i, err)
			}
		}
		return out, nil
	}
	return v, nil
}

// CopyObject is Copy for an object, without the keys of except. A nil map
// gives an empty one.
func CopyObject(object, except map[string]any, depth int) (map[string]any, error) {
	// Cloning the table and updating it is cheaper than hashing every key again.
	out := maps.Clone(object)
	if out == nil {
		return make(map[string]any, len(except)), nil
	}
	for key, v := range object {
		if except != nil {
			if _, excluded := except[key]; excluded {
				delete(out, key)
				continue
			}
		}
		if s, ok := v.(string); ok && jsonscan.ValidUTF8(key) && jsonscan.ValidUTF8(s) {
			continue
		}
		copied, err := CopyMember(key, v, depth+1)
		if err != nil {
			return nil, AtKey(key, err)
		}
		if !isScalar(v) {
			Overwrite(out, key, copied)
		}
	}
	return out, nil
}

// Overwrite assigns to a key that object probably has. The runtime would move a
// map of eight entries to a larger table first, even for a key that it holds.
func Overwrite(object map[string]any, key string, v any) {
	if len(object) == 8 {
		delete(object, key)
	}
	object[key] = v
}

// CopyMember is Copy for a value that enters a result together with its key.
func CopyMember(key string, v any, depth int) (any, error) {
	if err := CheckText(key); err != nil {
		return nil, err
	}
	return Copy(v, depth)
}

// isScalar reports whether v is of a type that is always plain and immutable.
func isScalar(v any) bool {
	switch v.(type) {
	case nil, bool, string, float64:
		return true
	}
	return false
}

// Equal reports whether a and b are the same JSON value. It stops reading at
// the first difference.
func Equal(a, b any, depth int) (bool, error) {
	a, b, err := ShallowPair(a, b, depth)
	if err != nil {
		return false, err
	}
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		if !ok || len(a) != len(b) {
			return false, nil
		}
		return equalMembers(a, b, depth)
	case []any:
		b, ok := b.([]any)
		if !ok || len(a) != len(b) {
			return false, nil
		}
		return equalElements(a, b, depth)
	case float64, json.Number:
		x, _ := asNumber(a)
		y, ok := asNumber(b)
		return ok && x.Equal(y), nil
	}
	return a == b, nil
}

// ShallowPair is Shallow for two values at the same path.
func ShallowPair(a, b any, depth int) (_, _ any, err error) {
	if a, err = Shallow(a, depth); err == nil {
		b, err = Shallow(b, depth)
	}
	return a, b, err
}

func equalMembers(a, b map[string]any, depth int) (bool, error) {
	for key, v := range a {
		w, ok := b[key]
		if !ok {
			return false, nil
		}
		if SameScalar(v, w) {
			continue
		}
		if same, err := Equal(v, w, depth+1); err != nil {
			return false, AtKey(key, err)
		} else if !same {
			return false, nil
		}
	}
	return true, nil
}

func equalElements(a, b []any, depth int) (bool, error) {
	for i, v := range a {
		if same, err := equalElement(v, b[i], depth+1); err != nil {
			return false, AtIndex(i, err)
		} else if !same {
			return false, nil
		}
	}
	return true, nil
}

func asNumber(v any) (jsonscan.Number, bool) {
	switch v := v.(type) {
	case float64:
		return jsonscan.Number{Float: v}, true
	case json.Number:
		return jsonscan.Number{Text: []byte(v)}, true
	}
	return jsonscan.Number{}, false
}

// SameScalar reports whether a and b are equal strings, finite floats or booleans.
func SameScalar(a, b any) bool {
	switch a := a.(type) {
	case string:
		b, ok := b.(string)
		return ok && a == b
	case float64:
		b, ok := b.(float64)
		return ok && a-b == 0 // false for infinities, which must be reported
	case bool:
		b, ok := b.(bool)
		return ok && a == b
	}
	return false
}
