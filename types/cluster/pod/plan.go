package pod

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/internal/pattern"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Plan defines the zones, resources and prices that are available to pods.
type Plan struct {
	cluster.TypeMeta  `json:",inline" toml:",inline"`
	Meta              cluster.Meta   `json:"meta" toml:"meta,omitempty"`
	Status            string         `json:"status,omitempty" toml:"status,omitempty"`
	Zones             []*PlanZone    `json:"zones,omitempty" toml:"zones,omitempty"`
	SortOrder         int            `json:"sort_order" toml:"sort_order"`
	Labels            cluster.Labels `json:"labels,omitempty" toml:"labels,omitempty"`
	Annotations       cluster.Labels `json:"annotations,omitempty" toml:"annotations,omitempty"`
	Images            []*PlanImage   `json:"images,omitempty" toml:"images,omitempty"`
	ImageDefault      string         `json:"image_default,omitempty" toml:"image_default,omitempty"`
	ResComputes       PlanComputes   `json:"res_computes,omitempty" toml:"res_computes,omitempty"`
	ResComputeDefault string         `json:"res_compute_default,omitempty" toml:"res_compute_default,omitempty"`
	ResComputeCharge  ComputeCharge  `json:"res_compute_charge" toml:"res_compute_charge,omitempty"`
	ResVolumes        []*PlanVolume  `json:"res_volumes,omitempty" toml:"res_volumes,omitempty"`
	ResVolumeDefault  string         `json:"res_volume_default,omitempty" toml:"res_volume_default,omitempty"`
	ResVolumeCharge   VolumeCharge   `json:"res_volume_charge" toml:"res_volume_charge,omitempty"`
	ResourceCharge    Charge         `json:"res_charge" toml:"res_charge"`
}

// Key returns the plan id.
func (p *Plan) Key() string { return orZero(p).Meta.ID }

// unlistedImageOrder is the SortOrder of an image that a plan does not list.
const unlistedImageOrder = 20

// Image returns the plan's image with the id. Any other "name:tag" outside
// [DefaultImageRepo] is allowed too, and gets a new entry for Docker on x86-64 Linux.
func (p *Plan) Image(id string) (_ *PlanImage, found bool) {
	if image, listed := keyed.Get(orZero(p).Images, id); listed {
		return image, true
	}
	if !pattern.OCIName.Match(id) {
		return nil, false
	}
	colon := strings.LastIndexByte(id, ':')
	name, tag := id[:colon], id[colon+1:]
	repo, rest, nested := strings.Cut(name, "/")
	if _, port, hasPort := strings.Cut(repo, ":"); hasPort {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || !nested {
			return nil, false
		}
	}
	if tag == "" || repo == DefaultImageRepo || strings.Contains(rest, ":") {
		return nil, false
	}
	return &PlanImage{
		RefID: id, RefName: name, RefTag: tag, RefTitle: id,
		Driver: DriverDocker.String(), OSDist: "linux", Arch: ArchAMD64, SortOrder: unlistedImageOrder,
	}, true
}

// SortImages orders the images by SortOrder, keeping the order of ties.
func (p *Plan) SortImages() {
	sortBy(orZero(p).Images, func(a, b *PlanImage) int { return cmp.Compare(a.SortOrder, b.SortOrder) })
}

// PlanList is a reply that lists plans.
type PlanList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            Plans `json:"items,omitempty" toml:"items,omitempty"`
}

// Plans is a list keyed by plan id.
type Plans []*Plan

// PlanImage is an image that a plan offers.
type PlanImage struct {
	RefID     string `json:"ref_id" toml:"ref_id"`
	RefName   string `json:"ref_name" toml:"ref_name"`
	RefTag    string `json:"ref_tag" toml:"ref_tag"`
	RefTitle  string `json:"ref_title" toml:"ref_title"`
	Driver    string `json:"driver,omitempty" toml:"driver,omitempty"`
	OSDist    string `json:"os_dist,omitempty" toml:"os_dist,omitempty"`
	Arch      string `json:"arch,omitempty" toml:"arch,omitempty"`
	SortOrder int    `json:"sort_order" toml:"sort_order"`
}

// Key returns the image id.
func (i *PlanImage) Key() string { return orZero(i).RefID }

// PlanCompute is a container size that a plan offers.
type PlanCompute struct {
	RefID    string `json:"ref_id" toml:"ref_id"`
	CPULimit int32  `json:"cpu_limit" toml:"cpu_limit"`
	MemLimit int32  `json:"mem_limit" toml:"mem_limit"`
}

// Key returns the size's id.
func (c *PlanCompute) Key() string { return orZero(c).RefID }

// PlanComputes is a list keyed by the size's id.
type PlanComputes []*PlanCompute

// Sort orders the list by CPU, then memory.
func (l PlanComputes) Sort() {
	sortBy(l, func(a, b *PlanCompute) int {
		return cmp.Or(cmp.Compare(a.CPULimit, b.CPULimit), cmp.Compare(a.MemLimit, b.MemLimit))
	})
}

// PlanVolume is a storage class that a plan offers, from Request to Limit GiB.
type PlanVolume struct {
	RefID       string            `json:"ref_id" toml:"ref_id"`
	RefName     string            `json:"ref_name" toml:"ref_name"`
	Limit       int32             `json:"limit,omitempty,omitzero" toml:"limit,omitempty"`
	Request     int32             `json:"request,omitempty,omitzero" toml:"request,omitempty"`
	Step        int32             `json:"step,omitempty,omitzero" toml:"step,omitempty"`
	Default     int32             `json:"default,omitempty,omitzero" toml:"default,omitempty"`
	Labels      cluster.Labels    `json:"labels,omitempty" toml:"labels,omitempty"`
	Attrs       opbits.VolumeAttr `json:"attrs,omitempty,omitzero" toml:"attrs,omitempty"`
	ChargeValue float64           `json:"charge_value,omitempty,omitzero" toml:"charge_value,omitempty"`
}

// Key returns the storage class's id.
func (v *PlanVolume) Key() string { return orZero(v).RefID }

// PlanZone names the cells of one zone in which a plan is offered.
type PlanZone struct {
	Name  string   `json:"name,omitempty" toml:"name,omitempty"`
	Cells []string `json:"cells,omitempty" toml:"cells,omitempty"`
}

// Key returns the zone's name.
func (z *PlanZone) Key() string { return orZero(z).Name }
