package host

import (
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// Host is a machine that runs replicas. A nil field was not reported.
type Host struct {
	Meta    *cluster.ObjectMeta `json:"meta,omitempty" toml:"meta,omitempty" protobuf:"bytes,1,opt,name=meta,proto3"`
	Operate *Operate            `json:"operate,omitempty" toml:"operate,omitempty" protobuf:"bytes,2,opt,name=operate,proto3"`
	Spec    *Spec               `json:"spec,omitempty" toml:"spec,omitempty" protobuf:"bytes,3,opt,name=spec,proto3"`
	Status  *Status             `json:"status,omitempty" toml:"status,omitempty" protobuf:"bytes,4,opt,name=status,proto3"`
	// Prs holds the status of each replica on the host.
	Prs               []*pod.ReplicaStatus `json:"prs,omitempty" toml:"prs,omitempty" protobuf:"bytes,5,rep,name=prs,proto3"`
	NetworkMapVersion uint64               `json:"network_map_version,omitempty,omitzero" toml:"network_map_version,omitempty" protobuf:"varint,6,opt,name=network_map_version,proto3"`
	CloudProvider     *CloudHost           `json:"cloud_provider,omitempty" toml:"cloud_provider,omitempty" protobuf:"bytes,7,opt,name=cloud_provider,proto3"`
}

// List holds hosts, keyed by id.
type List struct {
	Items []*Host `json:"items,omitempty" toml:"items,omitempty" protobuf:"bytes,2,rep,name=items,proto3"`
}

// Operate is the zone's desired state for a host and the resources allocated on it.
type Operate struct {
	Action opbits.HostSetup `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,1,opt,name=action,proto3"`
	CellID string           `json:"cell_id,omitempty" toml:"cell_id,omitempty" protobuf:"bytes,2,opt,name=cell_id,proto3"`
	ZoneID string           `json:"zone_id,omitempty" toml:"zone_id,omitempty" protobuf:"bytes,3,opt,name=zone_id,proto3"`
	// CPUUsed is in 0.1 core and MemUsed in MiB.
	CPUUsed  int32         `json:"cpu_used,omitempty,omitzero" toml:"cpu_used,omitempty" protobuf:"varint,4,opt,name=cpu_used,proto3"`
	MemUsed  int64         `json:"mem_used,omitempty,omitzero" toml:"mem_used,omitempty" protobuf:"varint,5,opt,name=mem_used,proto3"`
	VolUsed  []*VolumeSize `json:"vol_used,omitempty" toml:"vol_used,omitempty" protobuf:"bytes,6,rep,name=vol_used,proto3"`
	PortUsed []uint32      `json:"port_used,omitempty" toml:"port_used,omitempty" protobuf:"varint,7,rep,packed,name=port_used,proto3"`
	BoxNum   int32         `json:"box_num,omitempty,omitzero" toml:"box_num,omitempty" protobuf:"varint,8,opt,name=box_num,proto3"`
	// Pr is the scheduling priority, from MinPriority to MaxPriority.
	Pr                 uint32               `json:"pr,omitempty,omitzero" toml:"pr,omitempty" protobuf:"varint,9,opt,name=pr,proto3"`
	NetworkVPCBridge   string               `json:"network_vpc_bridge,omitempty" toml:"network_vpc_bridge,omitempty" protobuf:"bytes,10,opt,name=network_vpc_bridge,proto3"`
	NetworkVPCInstance string               `json:"network_vpc_instance,omitempty" toml:"network_vpc_instance,omitempty" protobuf:"bytes,11,opt,name=network_vpc_instance,proto3"`
	Groups             []string             `json:"groups,omitempty" toml:"groups,omitempty" protobuf:"bytes,12,rep,name=groups,proto3"`
	SecretKey          cluster.SecretString `json:"secret_key,omitempty" toml:"secret_key,omitempty" protobuf:"bytes,13,opt,name=secret_key,proto3"`
}

// Resources is a host's capacity.
type Resources struct {
	// Mem is in MiB and CPU in 0.1 core.
	Mem  int64         `json:"mem,omitempty,omitzero" toml:"mem,omitempty" protobuf:"varint,1,opt,name=mem,proto3"`
	CPU  int32         `json:"cpu,omitempty,omitzero" toml:"cpu,omitempty" protobuf:"varint,2,opt,name=cpu,proto3"`
	Vols []*VolumeSize `json:"vols,omitempty" toml:"vols,omitempty" protobuf:"bytes,3,rep,name=vols,proto3"`
}

// Spec is a host's platform, capacity and addresses.
type Spec struct {
	Platform         *Platform  `json:"platform,omitempty" toml:"platform,omitempty" protobuf:"bytes,2,opt,name=platform,proto3"`
	Capacity         *Resources `json:"capacity,omitempty" toml:"capacity,omitempty" protobuf:"bytes,3,opt,name=capacity,proto3"`
	HTTPPort         uint32     `json:"http_port,omitempty,omitzero" toml:"http_port,omitempty" protobuf:"varint,5,opt,name=http_port,proto3"`
	PeerLANAddr      string     `json:"peer_lan_addr,omitempty" toml:"peer_lan_addr,omitempty" protobuf:"bytes,6,opt,name=peer_lan_addr,proto3"`
	PeerWANAddr      string     `json:"peer_wan_addr,omitempty" toml:"peer_wan_addr,omitempty" protobuf:"bytes,7,opt,name=peer_wan_addr,proto3"`
	ExpDockerVersion string     `json:"exp_docker_version,omitempty" toml:"exp_docker_version,omitempty" protobuf:"bytes,10,opt,name=exp_docker_version,proto3"`
	ExpRktVersion    string     `json:"exp_rkt_version,omitempty" toml:"exp_rkt_version,omitempty" protobuf:"bytes,11,opt,name=exp_rkt_version,proto3"`
	ExpPouchVersion  string     `json:"exp_pouch_version,omitempty" toml:"exp_pouch_version,omitempty" protobuf:"bytes,12,opt,name=exp_pouch_version,proto3"`
}

// Status is a host's latest reported state.
type Status struct {
	Phase   string      `json:"phase,omitempty" toml:"phase,omitempty" protobuf:"bytes,1,opt,name=phase,proto3"`
	Uptime  uint32      `json:"uptime,omitempty,omitzero" toml:"uptime,omitempty" protobuf:"varint,2,opt,name=uptime,proto3"`
	Volumes []*Volume   `json:"volumes,omitempty" toml:"volumes,omitempty" protobuf:"bytes,3,rep,name=volumes,proto3"`
	Stats   *stats.Feed `json:"stats,omitempty" toml:"stats,omitempty" protobuf:"bytes,4,opt,name=stats,proto3"`
	// Updated is in Unix seconds.
	Updated uint32 `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,5,opt,name=updated,proto3"`
}

// Volume is the use of a file system, in bytes.
type Volume struct {
	Name  string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Total uint64 `json:"total,omitempty,omitzero" toml:"total,omitempty" protobuf:"varint,2,opt,name=total,proto3"`
	Used  uint64 `json:"used,omitempty,omitzero" toml:"used,omitempty" protobuf:"varint,3,opt,name=used,proto3"`
}

// Platform names a host's operating system and processor.
type Platform struct {
	OS     string `json:"os,omitempty" toml:"os,omitempty" protobuf:"bytes,1,opt,name=os,proto3"`
	Kernel string `json:"kernel,omitempty" toml:"kernel,omitempty" protobuf:"bytes,2,opt,name=kernel,proto3"`
	Arch   string `json:"arch,omitempty" toml:"arch,omitempty" protobuf:"bytes,3,opt,name=arch,proto3"`
}

// VolumeSize is an amount of space on a volume.
type VolumeSize struct {
	Name string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	// Value is in GiB.
	Value int32             `json:"value,omitempty,omitzero" toml:"value,omitempty" protobuf:"varint,2,opt,name=value,proto3"`
	Attrs opbits.VolumeAttr `json:"attrs,omitempty,omitzero" toml:"attrs,omitempty" protobuf:"varint,3,opt,name=attrs,proto3"`
}

// Values of Operate.Pr. PriorityLevels is the size of a table indexed by it.
const (
	MinPriority     uint32 = 1
	DefaultPriority uint32 = 3
	MaxPriority     uint32 = 4
	PriorityLevels  uint32 = 6
)

// The roles of a host in its zone.
const (
	RoleMaster = "master"
	RoleMember = "member"
)

// Key returns the id, or "" without Meta.
func (h Host) Key() string { return getID(h.Meta) }

// Key returns the name.
func (v Volume) Key() string { return v.Name }

// Key returns the name.
func (v VolumeSize) Key() string { return v.Name }

func getID(meta *cluster.ObjectMeta) string {
	if meta == nil {
		return ""
	}
	return meta.ID
}
