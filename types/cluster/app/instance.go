package app

import (
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Instance is a [Spec] configured to run in one pod.
type Instance struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Meta             cluster.Meta `json:"meta" toml:"meta,omitempty"`
	Spec             Spec         `json:"spec" toml:"spec,omitempty"`
	Operate          Operate      `json:"operate" toml:"operate,omitempty"`
	Status           *Status      `json:"status,omitempty" toml:"status,omitempty"`
}

// InstanceList is a reply that lists instances.
type InstanceList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            Instances `json:"items,omitempty" toml:"items,omitempty"`
}

// Instances is the apps of a pod, keyed by id.
type Instances []*Instance

// Operate is the desired state of an instance and its bindings to other instances.
type Operate struct {
	Action        opbits.Action `json:"action,omitempty,omitzero" toml:"action,omitempty"`
	Zone          string        `json:"zone,omitempty" toml:"zone,omitempty"`
	PodID         string        `json:"pod_id,omitempty" toml:"pod_id,omitempty"`
	Options       Options       `json:"options,omitempty" toml:"options,omitempty"`
	Services      []*Service    `json:"services,omitempty" toml:"services,omitempty"`
	BindServices  []*Service    `json:"bind_services,omitempty" toml:"bind_services,omitempty"`
	ResBoundRoles []uint32      `json:"res_bound_roles,omitempty" toml:"res_bound_roles,omitempty"`
}

// Status is the reported state of an instance.
type Status struct {
	Phase Phase `json:"phase,omitempty" toml:"phase,omitempty"`
}

// Phase is a stage in the lifecycle of an instance.
type Phase string

// The phases of an instance.
const (
	Pending   Phase = "Pending"
	Running   Phase = "Running"
	Succeeded Phase = "Succeeded"
	Failed    Phase = "Failed"
)

// SyncExecutor is [Executors.Sync] on the spec of the app with the id, if any.
func (l Instances) SyncExecutor(appID string, e Executor) (changed bool) {
	instance, found := keyed.Get(l, appID)
	return found && instance.Spec.Executors.Sync(e)
}

// Service returns the entry of Services for a pod's port, or nil.
func (o *Operate) Service(podID string, port uint32) *Service {
	if o == nil {
		return nil
	}
	service, _ := keyed.Get(o.Services, keyed.Pair{Name: podID, Number: port})
	return service
}
