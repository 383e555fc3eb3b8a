package pod

import (
	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/kvkey"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Replica is the data that a host needs to run one container of a pod.
type Replica struct {
	Meta    cluster.Meta  `json:"meta" toml:"meta,omitempty"`
	Spec    *Spec         `json:"spec,omitempty" toml:"spec,omitempty"`
	Apps    app.Instances `json:"apps,omitempty" toml:"apps,omitempty"`
	Replica Placement     `json:"replica" toml:"replica,omitempty"`
	Operate Operate       `json:"operate" toml:"operate,omitempty"`
}

// Key returns the pod id and replica id.
func (r *Replica) Key() keyed.Pair {
	return keyed.Pair{Name: orZero(r).Meta.ID, Number: orZero(r).Replica.RepID}
}

// KeyText returns the replica's part of a storage key, such as "5e1f0c9a7b3d2468.000a".
func (r *Replica) KeyText() (string, error) {
	key := r.Key()
	return kvkey.Replica(key.Name, key.Number)
}

// HostName returns the name of the replica's container, which is its host name
// too, such as "5e1f0c9a7b3d2468-000a".
func (r *Replica) HostName() (string, error) {
	key := r.Key()
	return kvkey.ReplicaName(key.Name, key.Number)
}

// Normalize applies [Spec.Normalize] to Spec and [app.Spec.Normalize] to each app.
func (r *Replica) Normalize() error { return normalizeSpecs(orZero(r).Spec, orZero(r).Apps) }

// Replicas is a list keyed by pod id and replica id.
type Replicas []*Replica

// Set stores r itself, as [Pods.Set] does a pod.
func (l *Replicas) Set(r *Replica) { putItem(l, r) }

// Replica returns a deep copy of what one replica needs of p, or nil for a nil
// pod. Its placement holds only the id and the pod's action.
func (p *Pod) Replica(id uint32) *Replica {
	if p == nil {
		return nil
	}
	return clone.Of(&Replica{
		Meta:    p.Meta,
		Spec:    p.Spec,
		Apps:    p.Apps,
		Replica: Placement{RepID: id, Action: p.Operate.Action},
		Operate: p.Operate,
	})
}
