package pod

import (
	"cmp"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/internal/nullable"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Status is a zone's record of a pod's replicas.
type Status struct {
	cluster.TypeMeta   `json:",inline" toml:",inline"`
	PodID              string              `json:"pod_id,omitempty" toml:"pod_id,omitempty"`
	Action             opbits.Action       `json:"action,omitempty,omitzero" toml:"action,omitempty"`
	ActionRunning      int                 `json:"action_running" toml:"action_running"`
	Replicas           ReplicaStatuses     `json:"replicas,omitempty" toml:"replicas,omitempty"`
	Updated            uint32              `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
	OpLog              []*cluster.LogEntry `json:"op_log,omitempty" toml:"op_log,omitempty"`
	PaymentCycleAmount float32             `json:"payment_cycle_amount,omitempty,omitzero" toml:"payment_cycle_amount,omitempty"`
}

// Key returns the pod id.
func (s *Status) Key() string { return orZero(s).PodID }

// Replica returns the stored status of one of this pod's replicas.
func (s *Status) Replica(id uint32) (_ *ReplicaStatus, found bool) {
	return keyed.Get(orZero(s).Replicas, keyed.Pair{Name: s.Key(), Number: id})
}

// SyncReplica stores a copy of r unless an equal status is stored, and after a
// change sorts the replicas.
func (s *Status) SyncReplica(r *ReplicaStatus) (changed bool) {
	if s == nil || r == nil {
		return false
	}
	if stored, _ := keyed.Get(s.Replicas, r.Key()); keyed.Same(stored, r) {
		return false
	}
	putItem(&s.Replicas, clone.Of(r))
	s.Replicas.Sort()
	return true
}

// DeleteReplica removes the first status with the replica id, regardless of its pod id.
func (s *Status) DeleteReplica(id uint32) (found bool) {
	for r := range skipNil(orZero(s).Replicas) {
		if r.RepID == id {
			s.Replicas, found = keyed.Delete(s.Replicas, r.Key())
			break
		}
	}
	return found
}

// AllReplicasHave reports whether the replicas are exactly those numbered 0 to
// count-1, each with every bit of action.
func (s *Status) AllReplicasHave(count int32, action opbits.Action) bool {
	seen := map[uint32]bool{}
	for r := range skipNil(orZero(s).Replicas) {
		if seen[r.RepID] || !r.isBelow(count) || !r.Action.Has(action) {
			return false
		}
		seen[r.RepID] = true
	}
	return len(seen) == int(count)
}

// StatusList holds statuses, keyed by pod id.
type StatusList struct {
	Items nullable.Slice[*Status] `json:"items" toml:"items"`
}

// Set stores s itself, as [Pods.Set] does a pod.
func (l *StatusList) Set(s *Status) { putItem(&orZero(l).Items, s) }

// ReplicaStatus is a host's report on one replica. Times are Unix seconds.
type ReplicaStatus struct {
	PodID   string          `json:"pod_id,omitempty" toml:"pod_id,omitempty" protobuf:"bytes,1,opt,name=pod_id,proto3"`
	RepID   uint32          `json:"rep_id,omitempty,omitzero" toml:"rep_id,omitempty" protobuf:"varint,2,opt,name=rep_id,proto3"`
	Action  opbits.Action   `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,3,opt,name=action,proto3"`
	Node    string          `json:"node,omitempty" toml:"node,omitempty" protobuf:"bytes,4,opt,name=node,proto3"`
	OpLog   *cluster.Log    `json:"op_log,omitempty" toml:"op_log,omitempty" protobuf:"bytes,6,opt,name=op_log,proto3"`
	Stats   *stats.Feed     `json:"stats,omitempty" toml:"stats,omitempty" protobuf:"bytes,7,opt,name=stats,proto3"`
	Updated uint32          `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,8,opt,name=updated,proto3"`
	Volumes []*VolumeStatus `json:"volumes,omitempty" toml:"volumes,omitempty" protobuf:"bytes,9,rep,name=volumes,proto3"`
	Started uint32          `json:"started,omitempty,omitzero" toml:"started,omitempty" protobuf:"varint,11,opt,name=started,proto3"`
	Ports   []*BoxPort      `json:"ports,omitempty" toml:"ports,omitempty" protobuf:"bytes,12,rep,name=ports,proto3"`
	Health  *Health         `json:"health,omitempty" toml:"health,omitempty" protobuf:"bytes,13,opt,name=health,proto3"`
}

// Key returns the pod id and replica id.
func (r *ReplicaStatus) Key() keyed.Pair {
	return keyed.Pair{Name: orZero(r).PodID, Number: orZero(r).RepID}
}

// isBelow reports whether RepID is less than count.
func (r *ReplicaStatus) isBelow(count int32) bool { return int64(r.RepID) < int64(count) }

// ReplicaStatuses is a list keyed by pod id and replica id.
type ReplicaStatuses []*ReplicaStatus

// Sort orders the list by replica id.
func (l ReplicaStatuses) Sort() {
	sortBy(l, func(a, b *ReplicaStatus) int { return cmp.Compare(a.RepID, b.RepID) })
}

// VolumeStatus is the space used under one mount.
type VolumeStatus struct {
	MountPath string `json:"mount_path,omitempty" toml:"mount_path,omitempty" protobuf:"bytes,1,opt,name=mount_path,proto3"`
	Used      int64  `json:"used,omitempty,omitzero" toml:"used,omitempty" protobuf:"varint,2,opt,name=used,proto3"`
}

// Key returns the mount path.
func (v *VolumeStatus) Key() string { return orZero(v).MountPath }

// ExecutorStatusList is a reply that lists the states of a pod's executors.
type ExecutorStatusList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            app.ExecutorStatuses `json:"items" toml:"items"`
}
