package pod

import (
	"cmp"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// PasswordUnchanged in Access.SSHPwd instructs a web API to keep the stored password.
const PasswordUnchanged = "********"

// Bits that only these two fields use.
const (
	PlacementWait       opbits.Action = 1 << 16 // in Placement.Action
	FailoverMessageSent opbits.Action = 1 << 16 // in FailoverReplica.Action
)

// Operate is a pod's desired state and the placement of its replicas.
type Operate struct {
	Action       opbits.Action         `json:"action,omitempty,omitzero" toml:"action,omitempty"`
	Version      uint32                `json:"version,omitempty,omitzero" toml:"version,omitempty"`
	Priority     int                   `json:"priority,omitempty,omitzero" toml:"priority,omitempty"`
	ReplicaCap   int32                 `json:"replica_cap,omitempty,omitzero" toml:"replica_cap,omitempty"` // the desired replica count
	Replicas     Placements            `json:"replicas,omitempty" toml:"replicas,omitempty"`
	OpLog        []*cluster.LogEntry   `json:"op_log,omitempty" toml:"op_log,omitempty"`
	Operated     uint32                `json:"operated,omitempty,omitzero" toml:"operated,omitempty"`
	Access       *Access               `json:"access,omitempty" toml:"access,omitempty"`
	BindServices []*app.ServiceBinding `json:"bind_services,omitempty" toml:"bind_services,omitempty"`
	Failover     *Failover             `json:"failover,omitempty" toml:"failover,omitempty"`
	Deploy       *Deploy               `json:"deploy,omitempty" toml:"deploy,omitempty"`
	ExpSysState  int32                 `json:"exp_sys_state,omitempty,omitzero" toml:"exp_sys_state,omitempty"`  // app.Stateful or app.Stateless
	ExpMigrates  []uint32              `json:"exp_migrates,omitempty" toml:"exp_migrates,omitempty" equal:"set"` // ids of replicas to move
}

// Access holds the SSH settings of a pod's owner. The password is masked when printed or logged.
type Access struct {
	SSHOn  bool                 `json:"ssh_on" toml:"ssh_on"`
	SSHKey string               `json:"ssh_key,omitempty" toml:"ssh_key,omitempty"` // public keys
	SSHPwd cluster.SecretString `json:"ssh_pwd,omitempty" toml:"ssh_pwd,omitempty"`
}

// Deploy holds a pod's scheduling options.
type Deploy struct {
	AllocHostRepeatEnable bool `json:"alloc_host_repeat_enable,omitempty,omitzero" toml:"alloc_host_repeat_enable,omitempty" protobuf:"varint,3,opt,name=alloc_host_repeat_enable,proto3"`
}

// Failover lists the replicas that are being replaced.
type Failover struct {
	Reps []*FailoverReplica `json:"reps,omitempty" toml:"reps,omitempty" protobuf:"bytes,2,rep,name=reps,proto3"`
}

// FailoverReplica is the progress of replacing one replica. Times are Unix seconds.
type FailoverReplica struct {
	RepID         uint32        `json:"rep_id,omitempty,omitzero" toml:"rep_id,omitempty" protobuf:"varint,1,opt,name=rep_id,proto3"`
	Action        opbits.Action `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,4,opt,name=action,proto3"`
	ManualChecked uint32        `json:"manual_checked,omitempty,omitzero" toml:"manual_checked,omitempty" protobuf:"varint,13,opt,name=manual_checked,proto3"`
	Created       uint32        `json:"created,omitempty,omitzero" toml:"created,omitempty" protobuf:"varint,14,opt,name=created,proto3"`
	Updated       uint32        `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,15,opt,name=updated,proto3"`
}

// Key returns the replica id.
func (r *FailoverReplica) Key() uint32 { return orZero(r).RepID }

// Placement is the host and the resources that the scheduler assigned to one replica.
type Placement struct {
	RepID     uint32           `json:"rep_id" toml:"rep_id"`
	Node      string           `json:"node,omitempty" toml:"node,omitempty"`
	Action    opbits.Action    `json:"action,omitempty,omitzero" toml:"action,omitempty"`
	ResCPU    int32            `json:"res_cpu,omitempty,omitzero" toml:"res_cpu,omitempty"`
	ResMem    int32            `json:"res_mem,omitempty,omitzero" toml:"res_mem,omitempty"`
	VolSys    int32            `json:"vol_sys,omitempty,omitzero" toml:"vol_sys,omitempty"`
	VolSysMnt string           `json:"vol_sys_mnt,omitempty" toml:"vol_sys_mnt,omitempty"`
	Ports     app.ServicePorts `json:"ports,omitempty" toml:"ports,omitempty"`
	Options   cluster.Labels   `json:"options,omitempty" toml:"options,omitempty"`
	Next      *Placement       `json:"next,omitempty" toml:"next,omitempty"` // the destination of a migration
	PrevNode  string           `json:"prev_node,omitempty" toml:"prev_node,omitempty"`
	Updated   uint32           `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
	Scheduled uint32           `json:"scheduled,omitempty,omitzero" toml:"scheduled,omitempty"`
	VPCIPv4   string           `json:"vpc_ipv4,omitempty" toml:"vpc_ipv4,omitempty"`
}

// Key returns the replica id.
func (p *Placement) Key() uint32 { return orZero(p).RepID }

// Placements is a list keyed by replica id.
type Placements []*Placement

// Sync gives the placement with p's id the action and resources of p, and its
// node unless that is empty. For a new id it adds a copy of p and sorts the list.
func (l *Placements) Sync(p Placement) (changed bool) {
	if l == nil {
		return false
	}
	stored, found := keyed.Get(*l, p.RepID)
	if !found {
		*l = append(*l, clone.Of(&p))
		l.Sort()
		return true
	}
	before := *stored
	stored.Action, stored.Node = p.Action, cmp.Or(p.Node, stored.Node)
	stored.ResCPU, stored.ResMem = p.ResCPU, p.ResMem
	stored.VolSys, stored.VolSysMnt = p.VolSys, p.VolSysMnt
	return !keyed.Same(&before, stored)
}

// Sort orders the list by replica id.
func (l Placements) Sort() {
	sortBy(l, func(a, b *Placement) int { return cmp.Compare(a.RepID, b.RepID) })
}
