package host

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"slices"
)

// NetworkMap is the layout of a zone's private network.
type NetworkMap struct {
	UpdateVersion uint64 `json:"update_version,omitempty,omitzero" toml:"update_version,omitempty" protobuf:"varint,2,opt,name=update_version,proto3"`
	// VPCRouteData is read by [NetworkMap.Routes].
	VPCRouteData []byte `json:"vpc_route_data,omitempty" toml:"vpc_route_data,omitempty" protobuf:"bytes,3,opt,name=vpc_route_data,proto3"`
	// VPCInstanceData is read by [NetworkMap.Instance].
	VPCInstanceData map[uint32]string `json:"vpc_instance_data,omitempty" toml:"vpc_instance_data,omitempty" protobuf:"bytes,4,rep,name=vpc_instance_data,proto3" protobuf_key:"varint,1,opt,name=key,proto3" protobuf_val:"bytes,2,opt,name=value,proto3"`
}

// NetworkInstance is a pod on a zone's private network.
type NetworkInstance struct {
	ID     string `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,1,opt,name=id,proto3"`
	RepCap uint32 `json:"rep_cap,omitempty,omitzero" toml:"rep_cap,omitempty" protobuf:"varint,2,opt,name=rep_cap,proto3"`
}

// Route is the route to the replicas on one host. Its addresses are IPv4.
type Route struct {
	LAN      netip.Addr // the host itself
	Bridge   netip.Addr // its bridge
	Instance netip.Addr // the network of its replicas
}

// Route data is a format byte, then the three addresses of each route.
const (
	routeFormat = 1
	routeBytes  = 12
)

var errNilMap = errors.New("network map is nil")

// Key returns the id.
func (n NetworkInstance) Key() string { return n.ID }

// Routes decodes VPCRouteData, which may be empty.
func (m *NetworkMap) Routes() ([]Route, error) {
	if m == nil || len(m.VPCRouteData) == 0 {
		return nil, nil
	}
	format, data := m.VPCRouteData[0], m.VPCRouteData[1:]
	if format != routeFormat {
		return nil, fmt.Errorf("vpc_route_data: unknown format %d", format)
	}
	if rest := len(data) % routeBytes; rest != 0 {
		return nil, fmt.Errorf("vpc_route_data: route %d has %d bytes, not %d", len(data)/routeBytes, rest, routeBytes)
	}
	routes := make([]Route, 0, len(data)/routeBytes)
	for r := range slices.Chunk(data, routeBytes) {
		routes = append(routes, Route{netip.AddrFrom4([4]byte(r)), netip.AddrFrom4([4]byte(r[4:])), netip.AddrFrom4([4]byte(r[8:]))})
	}
	return routes, nil
}

// SetRoutes encodes routes as VPCRouteData. The caller increments
// UpdateVersion, here and in [NetworkMap.SetInstance].
func (m *NetworkMap) SetRoutes(routes []Route) error {
	if m == nil {
		return errNilMap
	}
	data := append(make([]byte, 0, 1+routeBytes*len(routes)), routeFormat)
	for i, route := range routes {
		for _, addr := range [...]netip.Addr{route.LAN, route.Bridge, route.Instance} {
			n, err := encodeIPv4(addr)
			if err != nil {
				return fmt.Errorf("route %d: %w", i, err)
			}
			data = binary.BigEndian.AppendUint32(data, n)
		}
	}
	m.VPCRouteData = data
	return nil
}

// Instance returns the id of the instance that has the address.
func (m *NetworkMap) Instance(addr netip.Addr) (id string, found bool) {
	if n, err := encodeIPv4(addr); err == nil && m != nil {
		id, found = m.VPCInstanceData[n]
	}
	return id, found
}

// Instances returns a new map of all instance ids by address.
func (m *NetworkMap) Instances() map[netip.Addr]string {
	if m == nil {
		return nil
	}
	ids := make(map[netip.Addr]string, len(m.VPCInstanceData))
	for n, id := range m.VPCInstanceData {
		var addr [4]byte
		binary.BigEndian.PutUint32(addr[:], n)
		ids[netip.AddrFrom4(addr)] = id
	}
	return ids
}

// SetInstance assigns an IPv4 address to an instance. An empty id frees the address.
func (m *NetworkMap) SetInstance(addr netip.Addr, id string) error {
	n, err := encodeIPv4(addr)
	switch {
	case err != nil:
		return err
	case m == nil:
		return errNilMap
	case id == "":
		delete(m.VPCInstanceData, n)
	case m.VPCInstanceData == nil:
		m.VPCInstanceData = map[uint32]string{n: id}
	default:
		m.VPCInstanceData[n] = id
	}
	return nil
}

// encodeIPv4 unmaps because net.IP holds IPv4 addresses in 16 bytes.
func encodeIPv4(addr netip.Addr) (uint32, error) {
	if addr = addr.Unmap(); !addr.Is4() {
		return 0, fmt.Errorf("%v is not an IPv4 address", addr)
	}
	b := addr.As4()
	return binary.BigEndian.Uint32(b[:]), nil
}
