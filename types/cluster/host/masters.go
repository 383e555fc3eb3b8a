package host

import (
	"slices"

	"github.com/fleetspec/fleetspec/types/keyed"
)

// Masters lists the hosts that run a zone.
type Masters struct {
	Version uint64 `json:"version,omitempty,omitzero" toml:"version,omitempty" protobuf:"varint,1,opt,name=version,proto3"`
	// Leader is the ID of one of Items.
	Leader  string    `json:"leader,omitempty" toml:"leader,omitempty" protobuf:"bytes,2,opt,name=leader,proto3"`
	Updated uint64    `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,3,opt,name=updated,proto3"`
	Items   []*Master `json:"items,omitempty" toml:"items,omitempty" protobuf:"bytes,4,rep,name=items,proto3"`
}

// Master is a host that can lead its zone.
type Master struct {
	ID   string `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,1,opt,name=id,proto3"`
	Addr string `json:"addr,omitempty" toml:"addr,omitempty" protobuf:"bytes,2,opt,name=addr,proto3"`
	// Action is 0 for a master that has left the list.
	Action uint32 `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,3,opt,name=action,proto3"`
}

// Key returns the id.
func (m Master) Key() string { return m.ID }

// LeaderAddr returns the address of the leader, or "" if it is not listed.
func (m *Masters) LeaderAddr() string {
	if m != nil && m.Leader != "" {
		if leader, found := keyed.Get(m.Items, m.Leader); found {
			return leader.Addr
		}
	}
	return ""
}

// Set adds a master or replaces the one with its id.
func (m *Masters) Set(master Master) (changed bool) {
	if m != nil {
		m.Items, changed = keyed.Set(m.Items, &master)
	}
	return changed
}

// A shorter Leader is not a host id: the sender has no known leader.
const minLeaderBytes = 9

// Sync applies a list with a higher version, or any list while m has no masters.
// An empty list is ignored. Masters that from lacks are kept, with Action 0, and so
// is the leader if from names none.
func (m *Masters) Sync(from *Masters) (changed bool) {
	if m == nil || from == nil {
		return false
	}
	incoming := indexByID(from.Items)
	if len(incoming) == 0 || (m.Version >= from.Version && len(indexByID(m.Items)) > 0) {
		return false
	}
	var items []*Master
	listed := map[string]bool{}
	for _, master := range slices.Concat(m.Items, from.Items) {
		if master == nil || listed[master.ID] {
			continue
		}
		next, found := incoming[master.ID]
		if !found {
			next = Master{ID: master.ID, Addr: master.Addr}
		}
		items, listed[master.ID] = append(items, &next), true
	}
	m.Items, m.Version, m.Updated = items, from.Version, max(m.Updated, from.Updated)
	if len(from.Leader) >= minLeaderBytes {
		m.Leader = from.Leader
	}
	return true // the version increased, or m had no masters
}

// indexByID keeps the first master of each id, as package keyed does.
func indexByID(masters []*Master) map[string]Master {
	index := make(map[string]Master, len(masters))
	for _, master := range slices.Backward(masters) {
		if master != nil {
			index[master.ID] = *master
		}
	}
	return index
}
