package app

import (
	"errors"
	"fmt"
	"strings"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/internal/nullable"
	"github.com/fleetspec/fleetspec/internal/pattern"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// ConfigDependency names a configuration that an app imports from another.
type ConfigDependency struct {
	Name  cluster.Name `json:"name" toml:"name"`
	Title string       `json:"title,omitempty" toml:"title,omitempty"`
}

// ConfigDependencies lists the configurations that an app imports from others.
type ConfigDependencies []*ConfigDependency

// ConfigField is one input of a configuration form. Type holds a
// [cluster.FieldType], and AutoFill is empty or such as [cluster.AutoFillHex32].
type ConfigField struct {
	Name        string            `json:"name" toml:"name"`
	Title       string            `json:"title,omitempty" toml:"title,omitempty"`
	Prompt      string            `json:"prompt,omitempty" toml:"prompt,omitempty"`
	Type        uint16            `json:"type,omitempty,omitzero" toml:"type,omitempty"`
	Default     string            `json:"default,omitempty" toml:"default,omitempty"`
	AutoFill    string            `json:"auto_fill,omitempty" toml:"auto_fill,omitempty"`
	Enums       cluster.Labels    `json:"enums,omitempty" toml:"enums,omitempty"`
	Validates   cluster.KeyValues `json:"validates,omitempty" toml:"validates,omitempty"` // pattern and hint
	Description string            `json:"description,omitempty" toml:"description,omitempty"`
}

// CertificateField marks a field of type [cluster.FieldAuthCert]. It has no data.
type CertificateField struct{}

// ConfigFields is a form's inputs, keyed by name.
type ConfigFields []*ConfigField

// ConfigSet is a request to configure an instance.
type ConfigSet struct {
	ID         string        `json:"id" toml:"id"`
	SpecID     string        `json:"spec_id" toml:"spec_id"`
	Option     Option        `json:"option" toml:"option"`
	DepRemotes []*RemoteBind `json:"dep_remotes,omitempty" toml:"dep_remotes,omitempty"`
}

// RemoteBind binds a remote dependency to an instance that provides it.
type RemoteBind struct {
	SpecID  string                 `json:"spec_id" toml:"spec_id"`
	AppID   string                 `json:"app_id" toml:"app_id"`
	Configs nullable.Slice[string] `json:"configs" toml:"configs"`
	Delete  bool                   `json:"delete,omitempty,omitzero" toml:"delete,omitempty"`
}

// Configurator is the form whose values become an instance's [Option].
type Configurator struct {
	Name   cluster.Name `json:"name" toml:"name"`
	Fields ConfigFields `json:"fields,omitempty" toml:"fields,omitempty"`
}

const configPrefix = "cfg/"

// Normalize cleans the name and prefixes it with "cfg/": "app/db" becomes
// "cfg/app/db". An invalid name is an error and is left unchanged. Fields is not read.
func (c *Configurator) Normalize() error {
	if c == nil || !c.Name.Valid() {
		return jsonvalue.AtKey("name", errors.New("must be a lower-case path with a slash, such as cfg/mysql"))
	}
	c.Name = configPrefix + cluster.Name(strings.TrimPrefix(string(c.Name.Clean()), configPrefix))
	return nil
}

// Sync adds field, or replaces the field with the same name. A malformed name is an error.
func (l *ConfigFields) Sync(field ConfigField) (changed bool, err error) {
	if !pattern.ConfigFieldName.Match(field.Name) {
		return false, fmt.Errorf("config field %.64q: %w", field.Name, newPatternError("name", pattern.ConfigFieldName))
	}
	if l != nil {
		*l, changed = keyed.Set(*l, clone.Of(&field))
	}
	return changed, nil
}

// Resolve applies AutoFill to value and checks it, as [cluster.FieldSpec.Resolve] does. The
// choices of a select field are the names of its Enums.
func (f *ConfigField) Resolve(value string) (string, error) {
	if f == nil {
		return value, nil
	}
	spec := cluster.FieldSpec{Name: f.Name, Type: cluster.FieldType(f.Type), DefaultValue: f.Default, AutoFill: f.AutoFill}
	for _, choice := range f.Enums {
		spec.Enums = append(spec.Enums, &cluster.FieldChoice{Key: choice.Name})
	}
	for _, rule := range f.Validates {
		if rule != nil {
			spec.Validates = append(spec.Validates, &cluster.FieldRule{Expr: rule.Key, Hint: rule.Value})
		}
	}
	return spec.Resolve(value)
}
