package labels

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/internal/pattern"
)

// Set is an immutable set of valid labels. Sets compare with ==, and the zero value
// is empty. Its JSON is an object.
type Set struct {
	text string // key=value pairs, sorted by key and joined by commas
}

// NewSet returns a copy of labels. The error names the key of an invalid label.
func NewSet(labels map[string]string) (Set, error) {
	pairs := slices.Sorted(maps.Keys(labels))
	for i, key := range pairs {
		switch {
		case !pattern.IsLabelKey(key):
			return Set{}, fmt.Errorf("label %.80q: expected %s", key, expectedKey)
		case !pattern.IsLabelValue(labels[key]):
			return Set{}, fmt.Errorf("label %q: expected %s", key, expectedValue)
		}
		pairs[i] = key + "=" + labels[key]
	}
	return Set{strings.Join(pairs, ",")}, nil
}

// ParseSet parses key=value pairs that commas separate, as in "zone=east, gpu=true".
func ParseSet(s string) (Set, error) {
	if strings.TrimSpace(s) == "" {
		return Set{}, nil
	}
	labels := map[string]string{}
	for pair := range strings.SplitSeq(s, ",") {
		key, value, found := strings.Cut(pair, "=")
		key = strings.TrimSpace(key)
		if _, repeated := labels[key]; repeated || !found {
			return Set{}, fmt.Errorf("label %.80q: expected key=value, with each key once", key)
		}
		labels[key] = strings.TrimSpace(value)
	}
	return NewSet(labels)
}

// All yields the labels in the order of their keys.
func (s Set) All() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for rest := s.text; rest != ""; {
			var pair string
			pair, rest, _ = strings.Cut(rest, ",")
			if key, value, _ := strings.Cut(pair, "="); !yield(key, value) {
				return
			}
		}
	}
}

// Get returns the value of one label.
func (s Set) Get(key string) (value string, present bool) {
	for k, v := range s.All() {
		if k == key {
			return v, true
		}
	}
	return "", false
}

// Map returns the labels as a new map.
func (s Set) Map() map[string]string { return maps.Collect(s.All()) }

// String returns the form that ParseSet reads.
func (s Set) String() string { return s.text }

// MarshalJSON writes an object.
func (s Set) MarshalJSON() ([]byte, error) {
	if s.text == "" {
		return []byte("{}"), nil
	}
	return json.Marshal(s.Map())
}

// UnmarshalJSON reads an object, or null for an empty set.
func (s *Set) UnmarshalJSON(data []byte) error {
	var labels map[string]string
	if err := json.Unmarshal(data, &labels); err != nil {
		return err
	}
	set, err := NewSet(labels)
	if err == nil {
		*s = set
	}
	return err
}
