package app

import (
	"cmp"
	"slices"

	"github.com/fleetspec/fleetspec/types/keyed"
)

// Sync adds port, or copies its non-zero fields to the entry with its box port.
// A box port of 0 is ignored.
func (l *ServicePorts) Sync(port ServicePort) (changed bool) {
	if l == nil || port.BoxPort == 0 {
		return false
	}
	if old, found := keyed.Get(*l, port.BoxPort); found {
		port.Name = cmp.Or(port.Name, old.Name)
		port.HostPort = cmp.Or(port.HostPort, old.HostPort)
		port.LANAddr = cmp.Or(port.LANAddr, old.LANAddr)
		port.WANAddr = cmp.Or(port.WANAddr, old.WANAddr)
		port.AppSpec = cmp.Or(port.AppSpec, old.AppSpec)
	}
	*l, changed = keyed.Set(*l, &port)
	return changed
}

// Equal reports whether two lists hold the same ports in any order, ignoring
// entries whose box port is 0.
func (l ServicePorts) Equal(other ServicePorts) bool {
	return keyed.Equal(l.withBoxPort(), other.withBoxPort())
}

func (l ServicePorts) withBoxPort() ServicePorts {
	return slices.DeleteFunc(slices.Clone(l), func(p *ServicePort) bool { return p == nil || p.BoxPort == 0 })
}
