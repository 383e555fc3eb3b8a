package app

import (
	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// SystemConfig is a named group of cluster-wide settings.
type SystemConfig struct {
	Name    string               `json:"name" toml:"name"`
	Items   cluster.SecretLabels `json:"items,omitempty" toml:"items,omitempty"`
	Updated uint32               `json:"updated,omitempty,omitzero" toml:"updated,omitempty"` // Unix seconds
}

// SystemConfigList holds groups of settings, keyed by name.
type SystemConfigList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []*SystemConfig `json:"items,omitempty" toml:"items,omitempty"`
}

// SystemWizard is a form for cluster-wide settings, with its current values.
type SystemWizard struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Option           Option              `json:"option" toml:"option"`
	Configurator     *SystemConfigurator `json:"configurator,omitempty" toml:"configurator,omitempty"`
}

// SystemWizardList is a reply that lists wizards.
type SystemWizardList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []*SystemWizard `json:"items,omitempty" toml:"items,omitempty"`
}

// SystemConfigurator is the form for one [SystemConfig].
type SystemConfigurator struct {
	Name      string       `json:"name" toml:"name"`
	Title     string       `json:"title,omitempty" toml:"title,omitempty"`
	Fields    ConfigFields `json:"fields,omitempty" toml:"fields,omitempty"`
	ReadRoles []uint32     `json:"read_roles,omitempty" toml:"read_roles,omitempty"`
}

// SystemConfiguratorList is a reply that lists such forms.
type SystemConfiguratorList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []*SystemConfigurator `json:"items,omitempty" toml:"items,omitempty"`
}

// Sync adds group, or replaces the group with the same name if group is strictly newer.
func (l *SystemConfigList) Sync(group *SystemConfig) (changed bool) {
	if l == nil || group == nil {
		return false
	}
	if old, found := keyed.Get(l.Items, group.Name); found && group.Updated <= old.Updated {
		return false
	}
	l.Items, changed = keyed.Set(l.Items, clone.Of(group))
	return changed
}

// Value returns one setting of one group.
func (l *SystemConfigList) Value(group, name string) (value string, found bool) {
	if l == nil {
		return "", false
	}
	config, found := keyed.Get(l.Items, group)
	if !found {
		return "", false
	}
	item, found := keyed.Get(config.Items, name)
	return item.Value, found
}
