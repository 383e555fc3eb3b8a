package cluster

import (
	"fmt"
	"slices"

	"github.com/fleetspec/fleetspec/internal/pattern"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Label is a named setting.
type Label struct {
	Name  string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Value string `json:"value,omitempty" toml:"value,omitempty" protobuf:"bytes,2,opt,name=value,proto3"`
}

// Labels is a list of labels with distinct names.
type Labels []Label

// KeyValue is a label whose key is an arbitrary string.
type KeyValue struct {
	Key   string `json:"key" toml:"key"`
	Value string `json:"value,omitempty" toml:"value,omitempty"`
}

// KeyValues is a list of pairs with distinct keys.
type KeyValues []*KeyValue

// Key returns the name.
func (l Label) Key() string { return l.Name }

// Set adds or replaces a label. The name must start with a lower-case letter and
// have at most 100 of those, digits, "-", ".", "_" and "/".
func (l *Labels) Set(name, value string) (changed bool, err error) {
	if !pattern.OptionName.Match(name) {
		return false, fmt.Errorf("label name %.100q must match %s", name, pattern.OptionName.Expr)
	}
	*l, changed = keyed.Set(*l, Label{name, value})
	return changed, nil
}

const maxKeyBytes = 100

func (l KeyValues) findIndex(key string) int {
	return slices.IndexFunc(l, func(pair *KeyValue) bool { return pair != nil && pair.Key == key })
}

// Get returns the value under key.
func (l KeyValues) Get(key string) (value string, found bool) {
	if i := l.findIndex(key); i >= 0 {
		return l[i].Value, true
	}
	return "", false
}

// Set adds or replaces a pair, whose key must have 1 to 100 bytes.
func (l *KeyValues) Set(key, value string) (changed bool, err error) {
	if key == "" || len(key) > maxKeyBytes {
		return false, fmt.Errorf("key must have 1 to %d bytes, not %d", maxKeyBytes, len(key))
	}
	switch i := l.findIndex(key); {
	case i < 0:
		*l = append(*l, &KeyValue{key, value})
	case (*l)[i].Value == value:
		return false, nil
	default:
		(*l)[i] = &KeyValue{key, value}
	}
	return true, nil
}

// Equal reports whether both lists hold the same pairs, in any order.
func (l KeyValues) Equal(other KeyValues) bool { return keyed.Equal(l.toLabels(), other.toLabels()) }

// toLabels converts the pairs to keyed items: their Key field precludes a Key method.
func (l KeyValues) toLabels() (labels Labels) {
	for _, pair := range l {
		if pair != nil {
			labels = append(labels, Label{pair.Key, pair.Value})
		}
	}
	return labels
}
