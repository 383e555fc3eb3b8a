package cluster

import (
	"fmt"

	"github.com/fleetspec/fleetspec/types/keyed"
)

// Resource is an external resource that is bound to an app, such as a
// domain name.
type Resource struct {
	TypeMeta    `json:",inline" toml:",inline"`
	Meta        Meta            `json:"meta" toml:"meta,omitempty"`
	Description string          `json:"description,omitempty" toml:"description,omitempty"`
	Operate     ResourceOperate `json:"operate" toml:"operate,omitempty"`
	Bounds      ResourceBounds  `json:"bounds,omitempty" toml:"bounds,omitempty"`
	Options     Labels          `json:"options,omitempty" toml:"options,omitempty"`
	Action      CommaList       `json:"action,omitempty" toml:"action,omitempty"`
	Updated     uint64          `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
}

// ResourceBound routes one part of a resource, such as a path, to a target.
type ResourceBound struct {
	Name   string `json:"name" toml:"name" equal:"-"` // compared through Key
	Value  string `json:"value,omitempty" toml:"value,omitempty"`
	Action uint8  `json:"action,omitempty,omitzero" toml:"action,omitempty"`
}

// ResourceBounds is a list of bounds with distinct names.
type ResourceBounds []*ResourceBound

// ResourceList is a reply that lists resources.
type ResourceList struct {
	TypeMeta `json:",inline" toml:",inline"`
	Items    []Resource `json:"items,omitempty" toml:"items,omitempty"`
}

// ResourceOperate names the app that serves a resource.
type ResourceOperate struct {
	AppID string `json:"app_id,omitempty" toml:"app_id,omitempty"`
}

// ResourceTypeDomain starts the name of a domain name's Resource.
const ResourceTypeDomain = "domain"

// ResourceActionOK is the member of Resource.Action for an active resource.
const ResourceActionOK = "ok"

// Key returns the clean name, so look a bound up by string(Name(n).Clean()).
func (b ResourceBound) Key() string { return string(Name(b.Name).Clean()) }

// Sync adds or replaces a bound, whose name must be a valid [Name].
func (l *ResourceBounds) Sync(bound ResourceBound) (changed bool, err error) {
	if !Name(bound.Name).Valid() {
		return false, fmt.Errorf("bound name %.100q must be a lower-case path such as domain/basepath/api", bound.Name)
	}
	bound.Name = bound.Key()
	*l, changed = keyed.Set(*l, &bound)
	return changed, nil
}
