package validate

import (
	"cmp"
	"net/netip"

	"github.com/fleetspec/fleetspec/types"
)

// A portKey identifies a port and the addresses that it is bound to.
type portKey struct {
	number    int32
	protocol  string
	address   netip.Addr // zero for every address
	isSummary bool       // stands for all the uses on a specific address
}

// A portUse locates the entry that uses a port.
type portUse struct {
	service listElement // zero if the check covers one service
	index   int
	implied bool // the host network publishes containerPort, with no hostPort
}

func (u portUse) String() string {
	entry := listElement{"ports", u.index}.String()
	if u.service.list == "" {
		return entry
	}
	return u.service.String() + "." + entry
}

// A portTable holds the first use of each port.
type portTable map[portKey]portUse

// record adds use, and returns an earlier use that overlaps it. An empty or
// unspecified hostIP overlaps every address. The number 0 is unset.
func (t portTable) record(number int32, protocol, hostIP string, use portUse) (first portUse, overlaps bool) {
	if number == 0 {
		return first, false
	}
	everyAddress := portKey{number: number, protocol: cmp.Or(protocol, "TCP")}
	key, someAddress := everyAddress, everyAddress
	someAddress.isSummary = true
	if hostIP != "" {
		if address, err := netip.ParseAddr(hostIP); err == nil && !address.IsUnspecified() {
			key.address = address.Unmap()
		}
	}
	other := everyAddress
	if key == everyAddress {
		other = someAddress
	}
	if first, overlaps = t[key]; !overlaps {
		first, overlaps = t[other]
	}
	if !overlaps {
		t[key] = use
		if key != everyAddress {
			t[someAddress] = use
		}
	}
	return first, overlaps
}

func newPortError(field string, use, first portUse) Error {
	return Error{Duplicate, use.String() + "." + field, "must be unique, but " + first.String() + " uses the same port and protocol"}
}

// checkServiceListeners checks the ports of one service against each other.
func checkServiceListeners(ports []types.ContainerPort) Errors {
	errs := checkEach("ports", ports, checkNodePortType)
	if len(ports) < 2 {
		return errs
	}
	hostPorts, nodePorts, unpublished := portTable{}, portTable{}, portTable{}
	for i, p := range ports {
		use := portUse{index: i}
		if first, overlaps := hostPorts.record(p.HostPort, p.Protocol, p.HostIP, use); overlaps {
			errs = append(errs, newPortError("hostPort", use, first))
		}
		if first, overlaps := nodePorts.record(p.NodePort, p.Protocol, "", use); overlaps {
			errs = append(errs, newPortError("nodePort", use, first))
		}
		// An agent names a Kubernetes Service's ports by number and protocol, and the names must differ.
		if p.HostPort == 0 && isClusterIP(p) {
			if first, overlaps := unpublished.record(p.ContainerPort, p.Protocol, "", use); overlaps {
				errs = append(errs, newPortError("containerPort", use, first))
			}
		}
	}
	return errs
}

func isClusterIP(p types.ContainerPort) bool {
	return p.ServiceType == "" || p.ServiceType == "ClusterIP"
}

func checkNodePortType(p types.ContainerPort) Errors {
	return checkCondition(p.NodePort == 0 || !isClusterIP(p) || checkPort(p.NodePort) != nil, Conflict,
		"must not be set unless serviceType is NodePort or LoadBalancer").withPathPrefix("nodePort")
}

// checkSharedPorts checks the ports of different services against each other, and the ports
// on the host network. Init services run alone, so they may use the ports of any other service.
func checkSharedPorts(a *types.Application) (errs Errors) {
	hostPorts, nodePorts := make(portTable, len(a.Services)), portTable{}
	for i := range a.Services {
		s := &a.Services[i]
		// An agent applies the first service's setting to the whole pod.
		hostNetwork := a.HostNetwork || s.HostNetwork || a.Services[0].HostNetwork
		for j, p := range s.Ports {
			use := portUse{listElement{"services", i}, j, hostNetwork && p.HostPort == 0}
			hostPort, field := p.HostPort, "hostPort"
			if use.implied {
				hostPort, field = p.ContainerPort, "containerPort"
			} else if hostNetwork && hostPort != p.ContainerPort {
				errs = append(errs, Error{Conflict, use.String() + ".hostPort", "must equal containerPort, or be unset, when hostNetwork is set"})
			}
			// checkServiceListeners reports the remaining pairs.
			if first, overlaps := hostPorts.record(hostPort, p.Protocol, p.HostIP, use); overlaps && (first.service != use.service || first.implied != use.implied) {
				errs = append(errs, newPortError(field, use, first))
			}
			if first, overlaps := nodePorts.record(p.NodePort, p.Protocol, "", use); overlaps && first.service != use.service {
				errs = append(errs, newPortError("nodePort", use, first))
			}
		}
	}
	return errs
}
