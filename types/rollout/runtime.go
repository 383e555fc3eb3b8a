package rollout

// ActivateComponentRequest asks a manager to run a component. Routed ones get requests by key.
type ActivateComponentRequest struct {
	Component  string `json:"component,omitempty"`
	Routed     bool   `json:"routed,omitempty,omitzero"`
	ReplicaSet string `json:"replica_set,omitempty"`
	Config     Config `json:"config"`
}

// ExportListenerRequest tells a manager that a replica set is listening.
type ExportListenerRequest struct {
	ReplicaSet string   `json:"replica_set,omitempty"`
	Listener   Listener `json:"listener"`
	Config     Config   `json:"config"`
}

// GetListenerAddressRequest asks a manager which address to listen on.
type GetListenerAddressRequest struct {
	ReplicaSet string `json:"replica_set,omitempty"`
	Listener   string `json:"listener,omitempty"`
	Config     Config `json:"config"`
}

// GetComponentsRequest asks which components a replica set should run, once that differs from Version.
type GetComponentsRequest struct {
	ReplicaSet string `json:"replica_set,omitempty"`
	Version    string `json:"version,omitempty"`
	Config     Config `json:"config"`
}

// GetComponentsReply lists components, with a Version for the next request.
type GetComponentsReply struct {
	Version    string   `json:"version,omitempty"`
	Components []string `json:"components,omitempty"`
}

// GetProfileRequest asks for a profile of a running version.
type GetProfileRequest struct {
	AppName       string      `json:"app_name,omitempty"`
	VersionID     string      `json:"version_id,omitempty"`
	ProfileType   ProfileType `json:"profile_type,omitempty,omitzero"`
	CPUDurationNs int64       `json:"cpu_duration_ns,omitempty,omitzero"`
}

// GetReplicaSetsRequest asks a manager what runs for a version.
type GetReplicaSetsRequest struct {
	AppName   string `json:"app_name,omitempty"`
	VersionID string `json:"version_id,omitempty"`
}

// GetReplicaSetsReply answers a GetReplicaSetsRequest.
type GetReplicaSetsReply struct {
	ReplicaSets []ReplicaSet `json:"replica_sets,omitempty"`
}

// GetRoutingRequest asks for a component's replicas, once they differ from Version.
type GetRoutingRequest struct {
	Component  string `json:"component,omitempty"`
	Version    string `json:"version,omitempty"`
	ReplicaSet string `json:"replica_set,omitempty"`
	Config     Config `json:"config"`
}

// GetRoutingReply holds routes, with a Version for the next request.
type GetRoutingReply struct {
	Version string       `json:"version,omitempty"`
	Routing *RoutingInfo `json:"routing,omitempty"`
}

// LoadReport is one pod's load, sent to its manager.
type LoadReport struct {
	Load         *Load  `json:"load,omitempty"`
	ReplicaSet   string `json:"replica_set,omitempty"`
	PodName      string `json:"pod_name,omitempty"`
	WeaveletAddr string `json:"weavelet_addr,omitempty"`
	Config       Config `json:"config"`
}

// Pod is one running replica.
type Pod struct {
	WeaveletAddr      string   `json:"weavelet_addr,omitempty"`
	BabysitterAddr    string   `json:"babysitter_addr,omitempty"`
	Load              *Load    `json:"load,omitempty"`
	HealthyComponents []string `json:"healthy_components,omitempty"`
}

// ReplicaSet is the pods that run one group of components.
type ReplicaSet struct {
	Name       string   `json:"name,omitempty"`
	Config     Config   `json:"config"`
	Pods       []Pod    `json:"pods,omitempty"`
	Components []string `json:"components,omitempty"`
	Listeners  []string `json:"listeners,omitempty"`
}

// ProfileType is the kind of profile to take.
type ProfileType int32

// The kinds of profile.
const (
	ProfileUnspecified ProfileType = iota
	ProfileHeap
	ProfileCPU
)

// Load is the load on a pod's routed components, by name.
type Load struct {
	Loads NullableMap[ComponentLoad] `json:"loads"` // always written: json/v2 omits an empty object
}

// ComponentLoad is the load on each slice of keys, under the KeyAssignment of that Version.
type ComponentLoad struct {
	Version uint64      `json:"version,omitempty,omitzero"`
	Load    []SliceLoad `json:"load,omitempty"`
}

// SliceLoad is the load on the keys from Start up to, and not including, End.
type SliceLoad struct {
	Start  uint64         `json:"start,omitempty,omitzero"`
	End    uint64         `json:"end,omitempty,omitzero"`
	Load   float64        `json:"load,omitempty,omitzero"`
	Splits []SubsliceLoad `json:"splits,omitempty"`
}

// SubsliceLoad is the load from Start to the next split.
type SubsliceLoad struct {
	Start uint64  `json:"start,omitempty,omitzero"`
	Load  float64 `json:"load,omitempty,omitzero"`
}

// RoutingInfo holds the addresses of a component's replicas.
type RoutingInfo struct {
	Component  string         `json:"component"`                // always written: json/v2 omits an empty object
	Local      bool           `json:"local,omitempty,omitzero"` // it runs in the caller's process
	Replicas   []string       `json:"replicas,omitempty"`
	Assignment *KeyAssignment `json:"assignment,omitempty"` // nil unless routed by key
}

// KeyAssignment divides the keys among replicas. Its slices ascend from 0.
type KeyAssignment struct {
	Version uint64     `json:"version"` // always written: json/v2 omits an empty object
	Slices  []KeySlice `json:"slices,omitempty"`
}

// KeySlice gives the keys from Start to the next slice to some replicas.
type KeySlice struct {
	Start    uint64   `json:"start,omitempty,omitzero"`
	Replicas []string `json:"replicas,omitempty"`
}
