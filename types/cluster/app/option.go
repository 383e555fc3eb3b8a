package app

import (
	"slices"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Option is a named group of settings, defined by an instance or imported from another.
type Option struct {
	Name    cluster.Name   `json:"name" toml:"name"`
	Items   []*OptionField `json:"items,omitempty" toml:"items,omitempty"`
	Subs    []string       `json:"subs,omitempty" toml:"subs,omitempty" equal:"set"`
	Ref     *OptionRef     `json:"ref,omitempty" toml:"ref,omitempty"`
	User    string         `json:"user,omitempty" toml:"user,omitempty"`
	Updated cluster.Time   `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
}

// OptionField is one setting.
type OptionField struct {
	Type  uint16               `json:"type,omitempty,omitzero" toml:"type,omitempty"`
	Name  string               `json:"name" toml:"name"`
	Value cluster.SecretString `json:"value" toml:"value"`
}

// OptionRef names the instance that an option comes from. Comparisons ignore
// SpecID and Updated.
type OptionRef struct {
	SpecID  string       `json:"spec_id" toml:"spec_id" equal:"-"`
	AppID   string       `json:"app_id" toml:"app_id"`
	PodID   string       `json:"pod_id" toml:"pod_id"`
	Ports   ServicePorts `json:"ports,omitempty" toml:"ports,omitempty"`
	Updated int64        `json:"updated,omitempty,omitzero" toml:"updated,omitempty" equal:"-"`
}

// OptionRefs is a list keyed by app id.
type OptionRefs []*OptionRef

// Options is a list matched by name, except that options imported from different
// instances of one spec are separate entries. Package keyed finds the first.
type Options []*Option

// Value returns the value of the first field with the name.
func (o *Option) Value(name string) (value string, found bool) {
	if o == nil {
		return "", false
	}
	field, found := keyed.Get(o.Items, name)
	if !found {
		return "", false
	}
	return string(field.Value), true
}

// Set adds option, or replaces its match if option is strictly newer.
func (l *Options) Set(option Option) (changed bool) {
	return l.update(option, func(old, incoming *Option) bool { return incoming.Updated > old.Updated })
}

// Sync adds option, or gives its match the same Items, Subs, Ref and Updated,
// whichever is newer. The stored User is preserved. The order of Items counts as a change.
func (l *Options) Sync(option Option) (changed bool) {
	return l.update(option, func(old, incoming *Option) bool {
		incoming.User = old.User
		return !keyed.Same(old, incoming) || !slices.EqualFunc(old.Items, incoming.Items, keyed.Same)
	})
}

// update stores a copy of option, unless it has a match that it does not replace.
func (l *Options) update(option Option, replaces func(old, incoming *Option) bool) bool {
	if l == nil {
		return false
	}
	switch i := slices.IndexFunc(*l, option.matches); {
	case i < 0:
		*l = append(*l, clone.Of(&option))
	case replaces((*l)[i], &option):
		(*l)[i] = clone.Of(&option)
	default:
		return false
	}
	return true
}

func (o *Option) matches(other *Option) bool {
	if other == nil || o.Name != other.Name {
		return false
	}
	a, b := o.Ref, other.Ref
	return a == nil || b == nil || a.SpecID != b.SpecID || a.AppID == b.AppID
}

// Sync adds ref, or gives the entry for its app the same PodID and Ports.
func (l *OptionRefs) Sync(ref OptionRef) (changed bool) {
	if l == nil {
		return false
	}
	if old, found := keyed.Get(*l, ref.AppID); found {
		ref.SpecID, ref.Updated = old.SpecID, old.Updated
	}
	*l, changed = keyed.Set(*l, clone.Of(&ref))
	return changed
}
