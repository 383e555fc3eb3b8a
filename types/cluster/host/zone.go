package host

import (
	"errors"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Zone is a set of cells under the same masters.
type Zone struct {
	Meta               *cluster.ObjectMeta `json:"meta,omitempty" toml:"meta,omitempty" protobuf:"bytes,2,opt,name=meta,proto3"`
	Phase              uint32              `json:"phase,omitempty,omitzero" toml:"phase,omitempty" protobuf:"varint,3,opt,name=phase,proto3"`
	Summary            string              `json:"summary,omitempty" toml:"summary,omitempty" protobuf:"bytes,4,opt,name=summary,proto3"`
	WANAddrs           []string            `json:"wan_addrs,omitempty" toml:"wan_addrs,omitempty" protobuf:"bytes,5,rep,name=wan_addrs,proto3"`
	LANAddrs           []string            `json:"lan_addrs,omitempty" toml:"lan_addrs,omitempty" protobuf:"bytes,6,rep,name=lan_addrs,proto3"`
	Cells              []*Cell             `json:"cells,omitempty" toml:"cells,omitempty" protobuf:"bytes,7,rep,name=cells,proto3"`
	Options            []*cluster.Label    `json:"options,omitempty" toml:"options,omitempty" protobuf:"bytes,8,rep,name=options,proto3"`
	WANAPI             string              `json:"wan_api,omitempty" toml:"wan_api,omitempty" protobuf:"bytes,9,opt,name=wan_api,proto3"`
	ImageServices      []*ImageService     `json:"image_services,omitempty" toml:"image_services,omitempty" protobuf:"bytes,10,rep,name=image_services,proto3"`
	NetworkDomainName  string              `json:"network_domain_name,omitempty" toml:"network_domain_name,omitempty" protobuf:"bytes,11,opt,name=network_domain_name,proto3"`
	NetworkVPCBridge   string              `json:"network_vpc_bridge,omitempty" toml:"network_vpc_bridge,omitempty" protobuf:"bytes,12,opt,name=network_vpc_bridge,proto3"`
	NetworkVPCInstance string              `json:"network_vpc_instance,omitempty" toml:"network_vpc_instance,omitempty" protobuf:"bytes,13,opt,name=network_vpc_instance,proto3"`
	// Driver holds the settings of the zone's [Driver], credentials included.
	Driver *cluster.Config `json:"driver,omitempty" toml:"driver,omitempty" protobuf:"bytes,14,opt,name=driver,proto3"`
	Groups []*Group        `json:"groups,omitempty" toml:"groups,omitempty" protobuf:"bytes,15,rep,name=groups,proto3"`
}

// Cell is a set of hosts that a pod can be placed in.
type Cell struct {
	Meta        *cluster.ObjectMeta `json:"meta,omitempty" toml:"meta,omitempty" protobuf:"bytes,2,opt,name=meta,proto3"`
	ZoneID      string              `json:"zone_id,omitempty" toml:"zone_id,omitempty" protobuf:"bytes,3,opt,name=zone_id,proto3"`
	Phase       uint32              `json:"phase,omitempty,omitzero" toml:"phase,omitempty" protobuf:"varint,4,opt,name=phase,proto3"`
	Description string              `json:"description,omitempty" toml:"description,omitempty" protobuf:"bytes,5,opt,name=description,proto3"`
	NodeNum     int32               `json:"node_num,omitempty,omitzero" toml:"node_num,omitempty" protobuf:"varint,6,opt,name=node_num,proto3"`
	Status      *CellStatus         `json:"status,omitempty" toml:"status,omitempty" protobuf:"bytes,7,opt,name=status,proto3"`
}

// CellStatus aggregates a cell's hosts: CPU in 0.1 core, memory in MiB, volumes in GiB.
type CellStatus struct {
	ID string `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,1,opt,name=id,proto3"`
	// Updated is in Unix seconds.
	Updated uint32 `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,2,opt,name=updated,proto3"`
	CPUCap  int64  `json:"cpu_cap,omitempty,omitzero" toml:"cpu_cap,omitempty" protobuf:"varint,5,opt,name=cpu_cap,proto3"`
	CPUUsed int64  `json:"cpu_used,omitempty,omitzero" toml:"cpu_used,omitempty" protobuf:"varint,6,opt,name=cpu_used,proto3"`
	MemCap  int64  `json:"mem_cap,omitempty,omitzero" toml:"mem_cap,omitempty" protobuf:"varint,7,opt,name=mem_cap,proto3"`
	MemUsed int64  `json:"mem_used,omitempty,omitzero" toml:"mem_used,omitempty" protobuf:"varint,8,opt,name=mem_used,proto3"`
	HostCap int32  `json:"host_cap,omitempty,omitzero" toml:"host_cap,omitempty" protobuf:"varint,10,opt,name=host_cap,proto3"`
	HostIn  int32  `json:"host_in,omitempty,omitzero" toml:"host_in,omitempty" protobuf:"varint,11,opt,name=host_in,proto3"`
	VolCap  int32  `json:"vol_cap,omitempty,omitzero" toml:"vol_cap,omitempty" protobuf:"varint,12,opt,name=vol_cap,proto3"`
	VolUsed int32  `json:"vol_used,omitempty,omitzero" toml:"vol_used,omitempty" protobuf:"varint,13,opt,name=vol_used,proto3"`
}

// Group is a named set of a zone's hosts.
type Group struct {
	ID          string `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,1,opt,name=id,proto3"`
	Name        string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,2,opt,name=name,proto3"`
	Description string `json:"description,omitempty" toml:"description,omitempty" protobuf:"bytes,3,opt,name=description,proto3"`
	// Action is GroupIn or GroupOut.
	Action uint64 `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,4,opt,name=action,proto3"`
}

// ImageService is a registry that a box driver pulls from.
type ImageService struct {
	Driver string `json:"driver,omitempty" toml:"driver,omitempty" protobuf:"bytes,1,opt,name=driver,proto3"`
	URL    string `json:"url,omitempty" toml:"url,omitempty" protobuf:"bytes,2,opt,name=url,proto3"`
}

// Values of Group.Action.
const (
	GroupIn  uint64 = 1 << 1
	GroupOut uint64 = 1 << 2
)

// Key returns the id, or "" without Meta.
func (z Zone) Key() string { return getID(z.Meta) }

// Key returns the id, or "" without Meta.
func (c Cell) Key() string { return getID(c.Meta) }

// Key returns the id.
func (g Group) Key() string { return g.ID }

// Key returns the URL.
func (s ImageService) Key() string { return s.URL }

// SyncCell stores a copy of cell if it is new or has a later Meta.Updated than
// the one with its id. It returns the cell that z then holds, or nil for a cell
// without Meta.
func (z *Zone) SyncCell(cell *Cell) (stored *Cell, changed bool) {
	if z == nil || cell == nil || cell.Meta == nil {
		return nil, false
	}
	stored, found := keyed.Get(z.Cells, cell.Key())
	if found && stored.Meta != nil && stored.Meta.Updated >= cell.Meta.Updated {
		return stored, false
	}
	stored = clone.Of(cell)
	z.Cells, changed = keyed.Set(z.Cells, stored)
	return stored, changed
}

// Option returns the value of the named option.
func (z *Zone) Option(name string) (value string, found bool) {
	if z != nil {
		if option, found := keyed.Get(z.Options, name); found {
			return option.Value, true
		}
	}
	return "", false
}

// SetOption adds or replaces an option, named as [cluster.Labels.Set] requires.
func (z *Zone) SetOption(name, value string) (changed bool, err error) {
	if z == nil {
		return false, errors.New("zone is nil")
	}
	var checked cluster.Labels
	if _, err := checked.Set(name, value); err != nil {
		return false, err
	}
	z.Options, changed = keyed.Set(z.Options, &checked[0])
	return changed, nil
}

// DeleteOption removes the named option.
func (z *Zone) DeleteOption(name string) (found bool) {
	if z != nil {
		z.Options, found = keyed.Delete(z.Options, name)
	}
	return found
}
