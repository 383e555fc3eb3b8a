package validate

import (
	"net/netip"
	"net/url"
	"slices"

	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/host"
)

func checkHost(h host.Host) Errors {
	return slices.Concat(
		HostID.check(getMetaID(h.Meta)).withPathPrefix("meta.id"),
		checkIfSet(getMetaName(h.Meta), HostName.check).withPathPrefix("meta.name"),
		skipNil(checkHostOperate)(h.Operate).withPathPrefix("operate"),
		skipNil(checkHostSpec)(h.Spec).withPathPrefix("spec"),
	)
}

var (
	getMetaID   = skipNil(func(m cluster.ObjectMeta) string { return m.ID })
	getMetaName = skipNil(func(m cluster.ObjectMeta) string { return m.Name })
)

// checkHostOperate requires nothing, as a host's own reports omit placement.
func checkHostOperate(o host.Operate) Errors {
	return slices.Concat(
		checkIfSet(o.ZoneID, ZoneID.check).withPathPrefix("zone_id"),
		checkIfSet(o.CellID, CellID.check).withPathPrefix("cell_id"),
		checkIfSet(string(o.SecretKey), HostSecretKey.check).withPathPrefix("secret_key"),
		checkIfSet(o.Pr, func(pr uint32) Errors { return checkRange(pr, host.MinPriority, host.MaxPriority) }).withPathPrefix("pr"),
		checkEach("groups", o.Groups, GroupID.check),
		checkEach("port_used", o.PortUsed, checkPort),
		checkNetworks(o.NetworkVPCBridge, o.NetworkVPCInstance),
	)
}

func checkHostSpec(s host.Spec) Errors {
	return slices.Concat(
		checkIfSet(s.PeerLANAddr, checkAddress).withPathPrefix("peer_lan_addr"),
		checkIfSet(s.PeerWANAddr, checkAddress).withPathPrefix("peer_wan_addr"),
		checkIfSet(s.HTTPPort, checkPort).withPathPrefix("http_port"),
		skipNil(checkCapacity)(s.Capacity).withPathPrefix("capacity"),
	)
}

func checkCapacity(r host.Resources) Errors {
	checkVolume := func(v host.VolumeSize) Errors { return checkNonNegative(v.Value).withPathPrefix("value") }
	return slices.Concat(
		checkNonNegative(r.CPU).withPathPrefix("cpu"),
		checkNonNegative(r.Mem).withPathPrefix("mem"),
		checkKeyedList("vols", r.Vols, checkVolume, "name", func(v host.VolumeSize) string { return v.Name }),
	)
}

func checkZone(z host.Zone) Errors {
	id := getMetaID(z.Meta)
	checkZoneCell := func(c host.Cell) Errors {
		if c.ZoneID != id && id != "" && ZoneID.Match(c.ZoneID) {
			return append(checkCell(c), Error{Conflict, "zone_id", "must be the id of the zone that lists the cell"})
		}
		return checkCell(c)
	}
	checkGroup := func(g host.Group) Errors { return GroupID.check(g.ID).withPathPrefix("id") }
	checkOption := func(l cluster.Label) Errors { return OptionName.check(l.Name).withPathPrefix("name") }
	return slices.Concat(
		ZoneID.check(id).withPathPrefix("meta.id"),
		checkEach("lan_addrs", z.LANAddrs, checkAddress),
		checkEach("wan_addrs", z.WANAddrs, checkAddress),
		checkIfSet(z.WANAPI, checkHTTPURL).withPathPrefix("wan_api"),
		checkIfSet(z.NetworkDomainName, DomainName.check).withPathPrefix("network_domain_name"),
		checkNetworks(z.NetworkVPCBridge, z.NetworkVPCInstance),
		checkKeyedList("cells", z.Cells, checkZoneCell, "meta.id", func(c host.Cell) string { return getMetaID(c.Meta) }),
		checkKeyedList("groups", z.Groups, checkGroup, "id", func(g host.Group) string { return g.ID }),
		checkKeyedList("options", z.Options, checkOption, "name", func(l cluster.Label) string { return l.Name }),
		checkKeyedList("image_services", z.ImageServices, checkImageService, "url", host.ImageService.Key),
	)
}

func checkCell(c host.Cell) Errors {
	return append(CellID.check(getMetaID(c.Meta)).withPathPrefix("meta.id"), checkIfSet(c.ZoneID, ZoneID.check).withPathPrefix("zone_id")...)
}

func checkImageService(s host.ImageService) Errors {
	return append(checkRequired(s.Driver).withPathPrefix("driver"), checkRequired(s.URL).withPathPrefix("url")...)
}

func checkJoinRequest(r host.JoinRequest) Errors {
	return slices.Concat(
		checkIfSet(r.Name, HostName.check).withPathPrefix("name"),
		ZoneID.check(r.ZoneID).withPathPrefix("zone_id"),
		CellID.check(r.CellID).withPathPrefix("cell_id"),
		checkAddress(r.PeerLANAddr).withPathPrefix("peer_lan_addr"),
		HostSecretKey.check(string(r.SecretKey)).withPathPrefix("secret_key"),
		checkEach("zone_masters", r.ZoneMasters, checkAddress),
		checkIfSet(r.ZoneIamServiceURL, checkHTTPURL).withPathPrefix("zone_iam_service_url"),
		checkIfSet(r.ZoneInpackServiceURL, checkHTTPURL).withPathPrefix("zone_inpack_service_url"),
	)
}

func checkConfigRequest(r host.ConfigRequest) Errors {
	return slices.Concat(
		HostID.check(r.ID).withPathPrefix("id"),
		CellID.check(r.CellID).withPathPrefix("cell_id"),
		checkAddress(r.LANAddr).withPathPrefix("lan_addr"),
		HostSecretKey.check(string(r.SecretKey)).withPathPrefix("secret_key"),
	)
}

func checkNetworks(bridge, instance string) Errors {
	return append(checkIfSet(bridge, checkSubnet).withPathPrefix("network_vpc_bridge"), checkIfSet(instance, checkSubnet).withPathPrefix("network_vpc_instance")...)
}

var (
	checkAddress = patternSpec{
		func(s string) bool { return cluster.Address(s).Valid() },
		"be an IP address and a port, such as 10.0.0.1:9529 or [fd00::1]:9529",
	}.check
	// The zone's routing data holds IPv4 addresses only.
	checkSubnet  = patternSpec{isIPv4Network, "be an IPv4 network, such as 10.1.0.0/16"}.check
	checkHTTPURL = patternSpec{isHTTPURL, "be an http or https URL"}.check
)

func isIPv4Network(s string) bool {
	prefix, err := netip.ParsePrefix(s)
	return err == nil && prefix.Addr().Is4()
}

func isHTTPURL(s string) bool {
	u, err := url.Parse(s)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}
