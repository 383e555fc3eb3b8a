package pod

import (
	"fmt"
	"time"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
)

// DestroyTTL is how long a destroyed pod's record is kept.
const DestroyTTL = 24 * time.Hour

// Pod is a set of identical containers, its replicas, and the apps they run.
type Pod struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Meta             cluster.Meta  `json:"meta" toml:"meta,omitempty"`
	Spec             *Spec         `json:"spec,omitempty" toml:"spec,omitempty"`
	Apps             app.Instances `json:"apps,omitempty" toml:"apps,omitempty"`
	Operate          Operate       `json:"operate" toml:"operate,omitempty"`
	Status           *Status       `json:"status,omitempty" toml:"status,omitempty"`
	Payment          *Payment      `json:"payment,omitempty" toml:"payment,omitempty"`
}

// Key returns the pod id.
func (p *Pod) Key() string { return orZero(p).Meta.ID }

// Normalize applies [Spec.Normalize] to Spec and [app.Spec.Normalize] to each app.
// A malformed version is an error that leaves p unchanged.
func (p *Pod) Normalize() error { return normalizeSpecs(orZero(p).Spec, orZero(p).Apps) }

func normalizeSpecs(spec *Spec, apps app.Instances) error {
	for _, list := range []app.Instances{clone.Of(apps), apps} { // errors occur in the copy
		for i, instance := range list {
			if err := orZero(instance).Spec.Normalize(); err != nil {
				return fmt.Errorf("apps[%d].spec.%w", i, err)
			}
		}
	}
	spec.Normalize()
	return nil
}

// Pods is a list keyed by pod id.
type Pods []*Pod

// Set replaces the pod that has the id of p with p itself, or appends p. Unlike
// [keyed.Set] it replaces even a pod that differs only in fields that comparisons ignore.
func (l *Pods) Set(p *Pod) { putItem(l, p) }

// List is a reply that lists pods and their pending changes of owner.
type List struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            Pods        `json:"items" toml:"items"`
	UserTransfers    []*Transfer `json:"user_transfers,omitempty" toml:"user_transfers,omitempty"`
}

// Payment is a pod's billing record for one period. Times are Unix seconds.
type Payment struct {
	TimeStart   uint32  `json:"time_start,omitempty,omitzero" toml:"time_start,omitempty" protobuf:"varint,2,opt,name=time_start,proto3"`
	TimeClose   uint32  `json:"time_close,omitempty,omitzero" toml:"time_close,omitempty" protobuf:"varint,3,opt,name=time_close,proto3"`
	Prepay      float64 `json:"prepay,omitempty,omitzero" toml:"prepay,omitempty" protobuf:"fixed64,5,opt,name=prepay,proto3"`
	Payout      float64 `json:"payout,omitempty,omitzero" toml:"payout,omitempty" protobuf:"fixed64,6,opt,name=payout,proto3"`
	CycleAmount float64 `json:"cycle_amount,omitempty,omitzero" toml:"cycle_amount,omitempty" protobuf:"fixed64,7,opt,name=cycle_amount,proto3"`
	User        string  `json:"user,omitempty" toml:"user,omitempty" protobuf:"bytes,9,opt,name=user,proto3"`
}

// Transfer is a pending change of the owner of the pod with the ID.
type Transfer struct {
	ID       string `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,1,opt,name=id,proto3"`
	Name     string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,2,opt,name=name,proto3"`
	UserFrom string `json:"user_from,omitempty" toml:"user_from,omitempty" protobuf:"bytes,5,opt,name=user_from,proto3"`
	UserTo   string `json:"user_to,omitempty" toml:"user_to,omitempty" protobuf:"bytes,6,opt,name=user_to,proto3"`
	Created  uint32 `json:"created,omitempty,omitzero" toml:"created,omitempty" protobuf:"varint,14,opt,name=created,proto3"`
}

// Key returns the pod id.
func (t *Transfer) Key() string { return orZero(t).ID }
