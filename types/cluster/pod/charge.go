package pod

import (
	"cmp"

	"github.com/fleetspec/fleetspec/internal/nullable"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// The defaults that [Plan.FillCharges] sets.
const (
	DefaultChargeCycle uint64  = 3600 // seconds
	DefaultCPUPrice    float64 = 0.1
	DefaultMemoryPrice float64 = 0.0001
	DefaultVolumePrice float64 = 0.0005
)

// Charge is a plan's billing period, in seconds.
type Charge struct {
	Type  uint8  `json:"type" toml:"type"`
	Cycle uint64 `json:"cycle" toml:"cycle"`
}

// ComputeCharge is a plan's price for CPU and memory.
type ComputeCharge struct {
	Type  uint8   `json:"type" toml:"type"`
	Cycle uint64  `json:"cycle" toml:"cycle"`
	CPU   float64 `json:"cpu" toml:"cpu"`
	Mem   float64 `json:"mem" toml:"mem"`
}

// VolumeCharge is a plan's price for storage.
type VolumeCharge struct {
	Type  uint8   `json:"type" toml:"type"`
	Cycle uint64  `json:"cycle" toml:"cycle"`
	Value float64 `json:"value" toml:"value"`
}

// Estimate is the expected cost of one resource for a billing period.
type Estimate struct {
	Name        string  `json:"name" toml:"name"`
	CycleAmount float64 `json:"cycle_amount" toml:"cycle_amount"`
	CycleTime   uint64  `json:"cycle_time" toml:"cycle_time"`
}

// EstimateList is a reply that lists expected costs.
type EstimateList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            nullable.Slice[*Estimate] `json:"items" toml:"items"`
}

// FillCharges sets the billing period and the prices that are zero to their defaults.
func (p *Plan) FillCharges() {
	p = orZero(p)
	p.ResourceCharge.Cycle = cmp.Or(p.ResourceCharge.Cycle, DefaultChargeCycle)
	p.ResComputeCharge.CPU = cmp.Or(p.ResComputeCharge.CPU, DefaultCPUPrice)
	p.ResComputeCharge.Mem = cmp.Or(p.ResComputeCharge.Mem, DefaultMemoryPrice)
	p.ResVolumeCharge.Value = cmp.Or(p.ResVolumeCharge.Value, DefaultVolumePrice)
}

// VolumePrice returns the storage class's own price if it has one, or else the plan's.
func (p *Plan) VolumePrice(id string) float64 {
	p = orZero(p)
	if volume, found := keyed.Get(p.ResVolumes, id); found && volume.ChargeValue > 0 {
		return volume.ChargeValue
	}
	return p.ResVolumeCharge.Value
}
