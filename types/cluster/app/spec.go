package app

import (
	"github.com/fleetspec/fleetspec/types/cluster"
)

// Spec defines how to install, configure and run an application.
type Spec struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Meta             SpecMeta              `json:"meta" toml:"meta"`
	LastVersion      Version               `json:"last_version,omitempty" toml:"last_version,omitempty"`
	Roles            []uint32              `json:"roles,omitempty" toml:"roles,omitempty"`
	Vendor           string                `json:"vendor,omitempty" toml:"vendor,omitempty"`
	RuntimeImages    []string              `json:"runtime_images,omitempty" toml:"runtime_images,omitempty"`
	Depends          []*Dependency         `json:"depends,omitempty" toml:"depends,omitempty"`
	DepRemotes       []*Dependency         `json:"dep_remotes,omitempty" toml:"dep_remotes,omitempty"`
	Packages         Packages              `json:"packages,omitempty" toml:"packages,omitempty"`
	VcsRepos         Repos                 `json:"vcs_repos,omitempty" toml:"vcs_repos,omitempty"`
	Executors        Executors             `json:"executors,omitempty" toml:"executors,omitempty"`
	VolumeMounts     Mounts                `json:"volume_mounts,omitempty" toml:"volume_mounts,omitempty"`
	ServicePorts     ServicePorts          `json:"service_ports,omitempty" toml:"service_ports,omitempty"`
	Configurator     *Configurator         `json:"configurator,omitempty" toml:"configurator,omitempty"`
	ExpRes           *ResourceRequirements `json:"exp_res,omitempty" toml:"exp_res,omitempty"`
	ExpDeploy        *DeployRequirements   `json:"exp_deploy,omitempty" toml:"exp_deploy,omitempty"`
	Comment          string                `json:"comment,omitempty" toml:"comment,omitempty"`
	TypeTags         []string              `json:"type_tags,omitempty" toml:"type_tags,omitempty"`
	Description      string                `json:"description,omitempty" toml:"description,omitempty"`
	URLs             []*Link               `json:"urls,omitempty" toml:"urls,omitempty"`
}

// SpecMeta is a [cluster.Meta] whose version is normalized when it is decoded.
type SpecMeta struct {
	ID       string       `json:"id,omitempty" toml:"id,omitempty"`
	Name     string       `json:"name,omitempty" toml:"name,omitempty"`
	User     string       `json:"user,omitempty" toml:"user,omitempty"`
	Version  Version      `json:"version,omitempty" toml:"version,omitempty"`
	Created  cluster.Time `json:"created,omitempty,omitzero" toml:"created,omitempty"`
	Updated  cluster.Time `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
	Title    string       `json:"title,omitempty" toml:"title,omitempty"`
	Subtitle string       `json:"subtitle,omitempty" toml:"subtitle,omitempty"`
}

// Dependency names a spec that another needs, in the same pod or a remote one.
type Dependency struct {
	ID       string   `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,1,opt,name=id,proto3"`
	Name     string   `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,2,opt,name=name,proto3"`
	Version  Version  `json:"version,omitempty" toml:"version,omitempty" protobuf:"bytes,3,opt,name=version,proto3"`
	Priority int32    `json:"priority,omitempty,omitzero" toml:"priority,omitempty" protobuf:"varint,4,opt,name=priority,proto3"`
	Configs  []string `json:"configs,omitempty" toml:"configs,omitempty" protobuf:"bytes,5,rep,name=configs,proto3" equal:"set"`
}

// DeployRequirements is what an app requires of its pod's replicas and network.
type DeployRequirements struct {
	RepMin          int32  `json:"rep_min,omitempty,omitzero" toml:"rep_min,omitempty"`
	RepMax          int32  `json:"rep_max,omitempty,omitzero" toml:"rep_max,omitempty"`
	SysState        int32  `json:"sys_state,omitempty,omitzero" toml:"sys_state,omitempty"`
	FailoverTime    int32  `json:"failover_time,omitempty,omitzero" toml:"failover_time,omitempty"` // seconds
	FailoverNumMax  int32  `json:"failover_num_max,omitempty,omitzero" toml:"failover_num_max,omitempty"`
	FailoverRateMax int32  `json:"failover_rate_max,omitempty,omitzero" toml:"failover_rate_max,omitempty"` // percent
	NetworkMode     int32  `json:"network_mode" toml:"network_mode"`
	NetworkVPCName  string `json:"network_vpc_name,omitempty" toml:"network_vpc_name,omitempty"`
}

// SpecList is a reply that lists specs.
type SpecList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []*Spec `json:"items,omitempty" toml:"items,omitempty"`
	TypeTagDicts     []*Tag  `json:"type_tag_dicts,omitempty" toml:"type_tag_dicts,omitempty"`
}

// ResourceRequirements is the minimum that an app requires. Legacy specs use other
// units, such as bytes, and are not converted.
type ResourceRequirements struct {
	CPUMin int32 `json:"cpu_min,omitempty,omitzero" toml:"cpu_min,omitempty"` // tenths of a core
	MemMin int32 `json:"mem_min,omitempty,omitzero" toml:"mem_min,omitempty"` // MiB
	VolMin int32 `json:"vol_min,omitempty,omitzero" toml:"vol_min,omitempty"` // GiB
}

// Tag is a category of specs: an id and a title.
type Tag struct {
	Name  string `json:"name" toml:"name"`
	Value string `json:"value" toml:"value"`
}

// Link is a named URL, such as a home page.
type Link struct {
	Name string `json:"name" toml:"name"`
	URL  string `json:"url,omitempty" toml:"url,omitempty"`
}

// VersionEntry is one release of a spec.
type VersionEntry struct {
	Version string `json:"version" toml:"version"`
	Created uint64 `json:"created" toml:"created"`
	Comment string `json:"comment" toml:"comment"`
}

// VersionList is a reply that lists a spec's releases.
type VersionList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []VersionEntry `json:"items,omitempty" toml:"items,omitempty"`
}

// Mount is a directory that an app requests.
type Mount struct {
	Name     string `json:"name" toml:"name"`
	Path     string `json:"path" toml:"path"`
	BoxBound string `json:"box_bound,omitempty" toml:"box_bound,omitempty"`
}

// Mounts lists an app's directories.
type Mounts []Mount

// Packages is a list keyed by name.
type Packages []Package

// Package is a software package that is mounted into the box.
type Package struct {
	Name    string `json:"name" toml:"name"`
	Version string `json:"version,omitempty" toml:"version,omitempty"`
	Release string `json:"release,omitempty" toml:"release,omitempty"`
	Dist    string `json:"dist,omitempty" toml:"dist,omitempty"`
	Arch    string `json:"arch,omitempty" toml:"arch,omitempty"`
	HostDir string `json:"hostDir,omitempty" toml:"hostDir,omitempty"`
}
