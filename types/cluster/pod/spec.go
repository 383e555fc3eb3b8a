package pod

import (
	"github.com/fleetspec/fleetspec/internal/nullable"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
)

// Spec is the resources that a pod was allocated from its plan.
type Spec struct {
	Ref       cluster.ObjectReference `json:"ref" toml:"ref,omitempty"`
	Zone      string                  `json:"zone,omitempty" toml:"zone,omitempty"`
	Cell      string                  `json:"cell,omitempty" toml:"cell,omitempty"`
	BoxDriver string                  `json:"box_driver,omitempty" toml:"box_driver,omitempty"`
	Labels    cluster.Labels          `json:"labels,omitempty" toml:"labels,omitempty"`
	VolSys    *SystemVolume           `json:"vol_sys,omitempty" toml:"vol_sys,omitempty"`
	Box       Box                     `json:"box" toml:"box,omitempty"`
	Mounts    nullable.Slice[*Mount]  `json:"mounts" toml:"mounts"`
	Volumes   []BoundVolume           `json:"volumes,omitempty" toml:"volumes,omitempty"` // the legacy form of VolSys; see [Spec.SystemVolume]
}

// SystemVolume returns VolSys or, if that has no size, the first of Volumes,
// which is where early releases stored it. It is nil if there is neither.
func (s *Spec) SystemVolume() *SystemVolume {
	if s = orZero(s); orZero(s.VolSys).Size != 0 || len(s.Volumes) == 0 {
		return s.VolSys
	}
	legacy := &s.Volumes[0]
	return &SystemVolume{RefID: legacy.Ref.ID, RefName: legacy.Ref.Name, Size: legacy.SizeLimit, Attrs: legacy.Attrs}
}

// Normalize sets VolSys to [Spec.SystemVolume]. Volumes is unchanged.
func (s *Spec) Normalize() { orZero(s).VolSys = s.SystemVolume() }

// Compute returns the container's CPU and memory, without Ref. They are zero if unset.
func (s *Spec) Compute() BoxCompute {
	compute := *orZero(orZero(s).Box.Resources)
	compute.Ref = nil
	return compute
}

// SpecList is a reply that lists specs.
type SpecList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []Spec `json:"items,omitempty" toml:"items,omitempty"`
}

// Box describes the container that each replica runs.
type Box struct {
	Name      string       `json:"name,omitempty" toml:"name,omitempty"`
	Image     BoxImage     `json:"image" toml:"image,omitempty"`
	Resources *BoxCompute  `json:"resources,omitempty" toml:"resources,omitempty"`
	Mounts    []*BoxMount  `json:"mounts,omitempty" toml:"mounts,omitempty"`
	Ports     Ports        `json:"ports,omitempty" toml:"ports,omitempty"`
	Command   []string     `json:"command,omitempty" toml:"command,omitempty"`
	Updated   cluster.Time `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
}

// BoxImage is the image that a container runs.
type BoxImage struct {
	Ref      *cluster.ObjectReference `json:"ref,omitempty" toml:"ref,omitempty"`
	RefName  string                   `json:"ref_name" toml:"ref_name"`
	RefTag   string                   `json:"ref_tag" toml:"ref_tag"`
	RefTitle string                   `json:"ref_title" toml:"ref_title"`
	Driver   string                   `json:"driver,omitempty" toml:"driver,omitempty"`
	OSDist   string                   `json:"os_dist,omitempty" toml:"os_dist,omitempty"`
	Arch     string                   `json:"arch,omitempty" toml:"arch,omitempty"`
}

// BoxCompute is a container's CPU and memory.
type BoxCompute struct {
	Ref      *cluster.ObjectReference `json:"ref,omitempty" toml:"ref,omitempty"`
	CPULimit int32                    `json:"cpu_limit,omitempty,omitzero" toml:"cpu_limit,omitempty"`
	MemLimit int32                    `json:"mem_limit,omitempty,omitzero" toml:"mem_limit,omitempty"`
}

// BoundVolume is a volume in the legacy encoding of a [Spec].
type BoundVolume struct {
	Ref       cluster.ObjectReference `json:"ref" toml:"ref,omitempty"`
	Name      string                  `json:"name" toml:"name"`
	Labels    cluster.Labels          `json:"labels,omitempty" toml:"labels,omitempty"`
	SizeLimit int32                   `json:"size_limit,omitempty,omitzero" toml:"size_limit,omitempty"`
	Attrs     opbits.VolumeAttr       `json:"attrs,omitempty,omitzero" toml:"attrs,omitempty"`
}

// SystemVolume is the storage that each replica gets. Size is in GiB.
type SystemVolume struct {
	RefID   string            `json:"ref_id,omitempty" toml:"ref_id,omitempty" protobuf:"bytes,1,opt,name=ref_id,proto3"`
	RefName string            `json:"ref_name,omitempty" toml:"ref_name,omitempty" protobuf:"bytes,2,opt,name=ref_name,proto3"`
	Mnt     string            `json:"mnt,omitempty" toml:"mnt,omitempty" protobuf:"bytes,4,opt,name=mnt,proto3"`
	Size    int32             `json:"size,omitempty,omitzero" toml:"size,omitempty" protobuf:"varint,5,opt,name=size,proto3"`
	Attrs   opbits.VolumeAttr `json:"attrs,omitempty,omitzero" toml:"attrs,omitempty" protobuf:"varint,6,opt,name=attrs,proto3"`
}
