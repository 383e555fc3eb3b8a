package httpsync

import (
	"bytes"
	"net/netip"
	"slices"

	"github.com/fleetspec/fleetspec/types"
)

const keyClientIP = "clientIP"

// quoteIP returns the IP address in remoteAddr as a JSON string, or nil if it has none.
func quoteIP(remoteAddr string) []byte {
	addr, err := netip.ParseAddrPort(remoteAddr)
	if err != nil {
		return nil
	}
	return append(addr.Addr().Unmap().WithZone("").AppendTo(append(make([]byte, 0, 24), '"')), '"')
}

// setClientIP sets clientIP for each host of the report, with the new text in
// buffers. Decoders match names case-insensitively, so the node's value is removed in every case.
func setClientIP(report object, remoteAddr string, buffers *requestBuffers) {
	ip := quoteIP(remoteAddr)
	s := hostRewriter{output: &buffers.rewrittenHosts, hosts: buffers.hosts[:], fields: buffers.fields[:]}
	for i, m := range report {
		switch {
		case !isObject(m.value):
		case string(m.name) == types.KeyNode:
			report[i].value = s.rewriteHosts(m.value, ip)
		case m.hasNameFold(types.KeyNode):
			report[i].value = s.rewriteHosts(m.value, nil)
		}
	}
}

// hostRewriter holds the memory that one report's hosts are rewritten in.
type hostRewriter struct {
	output        *bytes.Buffer
	hosts, fields object
}

// rewriteHosts rewrites a validated map of hosts. A nil ip only removes clientIP.
func (s *hostRewriter) rewriteHosts(text, ip []byte) []byte {
	s.hosts, _ = parseObject(text, s.hosts)
	if isSingleHost(s.hosts) {
		s.hosts.removeDuplicates() // which may have been the only string value
	}
	if isSingleHost(s.hosts) {
		setHostIP(&s.hosts, ip)
		ip = nil
	}
	hasLabels := isSingleHost(s.hosts) // otherwise readers may treat "labels" as a host
	for i, host := range s.hosts {
		if isObject(host.value) && (!hasLabels || !host.hasNameFold("labels")) {
			s.fields, _ = parseObject(host.value, s.fields)
			setHostIP(&s.fields, ip)
			s.hosts[i].value = s.fields.writeTo(s.output)
		}
	}
	return s.hosts.writeTo(s.output)
}

// isSingleHost recognises older agents, which send their host's fields in place of the map.
func isSingleHost(hosts object) bool {
	return slices.ContainsFunc(hosts, func(m member) bool { return m.value[0] == '"' })
}

func setHostIP(host *object, ip []byte) {
	*host = slices.DeleteFunc(*host, func(m member) bool { return m.hasNameFold(keyClientIP) })
	host.set(keyClientIP, ip)
}
