package pod

import (
	"cmp"

	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
)

// The Status of a plan, container size or storage class.
const (
	StatusActive    = "active"
	StatusSuspended = "suspend"
)

// The bits of Image.Action.
const (
	ImageEnable  uint32 = 1 << 1
	ImageDisable uint32 = 1 << 3
)

const (
	// DefaultImageRepo is the repository of the platform's images, which a plan must list.
	DefaultImageRepo = "sysinner"
	// ArchAMD64 is the Arch of an x86-64 image.
	ArchAMD64 = "x64"
)

// Image is a container image that plans may offer.
type Image struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Meta             cluster.Meta `json:"meta" toml:"meta,omitempty"`
	Name             string       `json:"name" toml:"name"`
	Tag              string       `json:"tag" toml:"tag"`
	SortOrder        int          `json:"sort_order" toml:"sort_order"`
	Action           uint32       `json:"action,omitempty,omitzero" toml:"action,omitempty"`
	Driver           string       `json:"driver,omitempty" toml:"driver,omitempty"`
	OSDist           string       `json:"os_dist,omitempty" toml:"os_dist,omitempty"`
	Arch             string       `json:"arch,omitempty" toml:"arch,omitempty"`
}

// ImageList is a reply that lists images.
type ImageList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []Image `json:"items,omitempty" toml:"items,omitempty"`
}

// Compute is a size of container that plans may offer.
type Compute struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Meta             cluster.Meta   `json:"meta" toml:"meta,omitempty"`
	Status           string         `json:"status,omitempty" toml:"status,omitempty"`
	Labels           cluster.Labels `json:"labels,omitempty" toml:"labels,omitempty"`
	CPULimit         int32          `json:"cpu_limit,omitempty,omitzero" toml:"cpu_limit,omitempty"`
	MemLimit         int32          `json:"mem_limit,omitempty,omitzero" toml:"mem_limit,omitempty"`
}

// ComputeList is a reply that lists container sizes.
type ComputeList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            Computes `json:"items,omitempty" toml:"items,omitempty"`
}

// Computes is a list of container sizes.
type Computes []*Compute

// Sort orders the list by CPU, then memory.
func (l Computes) Sort() {
	sortBy(l, func(a, b *Compute) int {
		return cmp.Or(cmp.Compare(a.CPULimit, b.CPULimit), cmp.Compare(a.MemLimit, b.MemLimit))
	})
}

// Volume is a class of storage that plans may offer. Sizes are in GiB.
type Volume struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Meta             cluster.Meta      `json:"meta" toml:"meta,omitempty"`
	Status           string            `json:"status,omitempty" toml:"status,omitempty"`
	Labels           cluster.Labels    `json:"labels,omitempty" toml:"labels,omitempty"`
	Limit            int32             `json:"limit,omitempty,omitzero" toml:"limit,omitempty"`
	Request          int32             `json:"request,omitempty,omitzero" toml:"request,omitempty"`
	Step             int32             `json:"step,omitempty,omitzero" toml:"step,omitempty"`
	Default          int32             `json:"default,omitempty,omitzero" toml:"default,omitempty"`
	Attrs            opbits.VolumeAttr `json:"attrs,omitempty,omitzero" toml:"attrs,omitempty"`
}

// VolumeList is a reply that lists storage classes.
type VolumeList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []Volume `json:"items,omitempty" toml:"items,omitempty"`
}

// Network is a network that plans may offer.
type Network struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Meta             cluster.Meta `json:"meta" toml:"meta,omitempty"`
}

// NetworkList is a reply that lists networks.
type NetworkList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []Network `json:"items,omitempty" toml:"items,omitempty"`
}
