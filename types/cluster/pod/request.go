package pod

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/fleetspec/fleetspec/internal/nullable"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// MaxVolumeSize is the largest system volume under any plan, in GiB.
const MaxVolumeSize int32 = 2000

// Request is a request to create a pod under a plan.
type Request struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Owner            string                 `json:"owner,omitempty" toml:"owner,omitempty"`
	Pod              string                 `json:"pod,omitempty" toml:"pod,omitempty"`
	Name             string                 `json:"name" toml:"name"`
	Plan             string                 `json:"plan" toml:"plan"`
	Zone             string                 `json:"zone" toml:"zone"`
	Cell             string                 `json:"cell" toml:"cell"`
	ResVolume        string                 `json:"res_volume" toml:"res_volume"`
	ResVolumeSize    int32                  `json:"res_volume_size" toml:"res_volume_size"`
	Mounts           nullable.Slice[*Mount] `json:"mounts" toml:"mounts"`
	Box              RequestBox             `json:"box" toml:"box"`
}

// RequestBox is the container that a request specifies.
type RequestBox struct {
	Name               string `json:"name" toml:"name"`
	Image              string `json:"image" toml:"image"`
	ResCompute         string `json:"res_compute" toml:"res_compute"`
	ResComputeCPULimit int32  `json:"res_compute_cpu_limit,omitempty,omitzero" toml:"res_compute_cpu_limit,omitempty"`
	ResComputeMemLimit int32  `json:"res_compute_mem_limit,omitempty,omitzero" toml:"res_compute_mem_limit,omitempty"`
}

// Check returns an error that names the first field of r whose value plan does not
// offer. A volume's size must be a multiple of the step, or the smallest offered.
//
// Only on success, it writes the chosen size's CPU and memory into
// r.Box, and the plan's default image if r names none.
func (r *Request) Check(plan *Plan) error {
	switch {
	case r == nil || r.Name == "":
		return errors.New("name: is required")
	case plan == nil:
		return fmt.Errorf("plan: %q was not found", r.Plan)
	}
	if err := cmp.Or(r.checkLocation(plan), r.checkVolume(plan)); err != nil {
		return err
	}
	compute, offered := keyed.Get(plan.ResComputes, r.Box.ResCompute)
	if !offered {
		return newNotOfferedError("box.res_compute", r.Box.ResCompute)
	}
	if compute.CPULimit < 1 {
		return fmt.Errorf("box.res_compute: %q has no CPU", compute.RefID)
	}
	image := cmp.Or(r.Box.Image, plan.ImageDefault)
	if _, offered := plan.Image(image); !offered {
		return newNotOfferedError("box.image", image)
	}
	if err := r.checkMounts(); err != nil {
		return err
	}
	r.Box.Image, r.Box.ResComputeCPULimit, r.Box.ResComputeMemLimit = image, compute.CPULimit, compute.MemLimit
	return nil
}

func (r *Request) checkLocation(plan *Plan) error {
	switch zone, offered := keyed.Get(plan.Zones, r.Zone); {
	case r.Plan != "" && plan.Meta.ID != "" && r.Plan != plan.Meta.ID:
		return fmt.Errorf("plan: %q cannot be checked against plan %q", r.Plan, plan.Meta.ID)
	case !offered:
		return newNotOfferedError("zone", r.Zone)
	case !slices.Contains(zone.Cells, r.Cell):
		return newNotOfferedError("cell", r.Cell)
	}
	return nil
}

func (r *Request) checkVolume(plan *Plan) error {
	size := r.ResVolumeSize
	switch volume, offered := keyed.Get(plan.ResVolumes, r.ResVolume); {
	case size < 1 || size > MaxVolumeSize:
		return fmt.Errorf("res_volume_size: %d is not from 1 to %d GiB", size, MaxVolumeSize)
	case !offered:
		return newNotOfferedError("res_volume", r.ResVolume)
	case size < volume.Request || size > volume.Limit:
		return fmt.Errorf("res_volume_size: %d is not from %d to %d GiB", size, volume.Request, volume.Limit)
	case volume.Step > 0 && size%volume.Step != 0 && size != volume.Request:
		return fmt.Errorf("res_volume_size: %d is not a multiple of %d GiB", size, volume.Step)
	}
	return nil
}

func (r *Request) checkMounts() error {
	for i, m := range r.Mounts {
		if m == nil {
			continue
		}
		if _, err := m.cleanTarget(); err != nil {
			return fmt.Errorf("mounts[%d].%w", i, err)
		}
	}
	return nil
}

func newNotOfferedError(field, id string) error {
	return fmt.Errorf("%s: the plan does not offer %q", field, id)
}
