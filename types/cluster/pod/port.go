package pod

import (
	"math"
	"slices"

	"github.com/fleetspec/fleetspec/types/keyed"
)

// Protocol is a port's transport protocol.
type Protocol string

// The transport protocols.
const (
	TCP Protocol = "TCP"
	UDP Protocol = "UDP"
)

// Port is a port that a container's spec requests.
type Port struct {
	Name     string   `json:"name,omitempty" toml:"name,omitempty"`
	Protocol Protocol `json:"protocol,omitempty" toml:"protocol,omitempty"`
	BoxPort  int      `json:"box_port" toml:"box_port"`
	HostPort int      `json:"host_port,omitempty,omitzero" toml:"host_port,omitempty"`
	HostIP   string   `json:"host_ip,omitempty" toml:"host_ip,omitempty"`
}

// Key returns the box port.
func (p Port) Key() uint32 { return uint32(p.BoxPort) }

// Ports is a list keyed by box port.
type Ports []Port

// Sync gives the entry with p's box port the name, protocol and host port of p,
// or appends p. A box port outside 1 to 65535 is ignored.
func (l *Ports) Sync(p Port) (changed bool) {
	if l == nil || p.BoxPort < 1 || p.BoxPort > math.MaxUint16 {
		return false
	}
	if stored, found := keyed.Get(*l, p.Key()); found {
		p.HostIP = stored.HostIP
	}
	*l, changed = keyed.Set(*l, p)
	return changed
}

// Equal reports whether two lists hold the same ports in any order, ignoring HostIP.
func (l Ports) Equal(other Ports) bool { return keyed.Equal(l.withoutHostIP(), other.withoutHostIP()) }

func (l Ports) withoutHostIP() Ports {
	l = slices.Clone(l)
	for i := range l {
		l[i].HostIP = ""
	}
	return l
}
