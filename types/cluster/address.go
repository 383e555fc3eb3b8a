package cluster

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"
)

// Address is an IP address and a port, as in "10.0.0.1:9529" or "[fd00::1]:9529".
// Either part may be absent.
type Address string

// Addresses is a set of addresses; compare two with keyed.EqualValues.
type Addresses []Address

// DefaultPort is the default listening port of a host agent.
const DefaultPort = 9529

// AddrPort returns the parsed address, which must have an IP and a port above 0.
func (a Address) AddrPort() (netip.AddrPort, error) {
	parsed, err := netip.ParseAddrPort(string(a))
	if err != nil || parsed.Port() == 0 {
		return netip.AddrPort{}, fmt.Errorf("%.64q is not an IP address with a port from 1 to 65535", string(a))
	}
	return parsed, nil
}

// Valid reports whether AddrPort succeeds. Host names are not valid.
func (a Address) Valid() bool {
	_, err := a.AddrPort()
	return err == nil
}

func (a Address) split() (host, port string) {
	host = string(a)
	// A bare IPv6 address has several colons and no brackets.
	if i := strings.LastIndexByte(host, ':'); i >= 0 && (strings.HasSuffix(host[:i], "]") || !strings.Contains(host[:i], ":")) {
		host, port = host[:i], host[i+1:]
	}
	return strings.Trim(host, "[]"), port
}

// Host returns the part before the port, without brackets.
func (a Address) Host() string {
	host, _ := a.split()
	return host
}

// Port returns the port, or 0 if it is missing or out of range.
func (a Address) Port() uint16 {
	_, text := a.split()
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0
	}
	return uint16(port)
}

// WithIP returns the address with another IP and the same port, if it has one.
func (a Address) WithIP(ip string) (Address, error) {
	if _, err := parseIP(ip); err != nil {
		return a, err
	}
	return joinAddress(ip, a.Port()), nil
}

// WithPort returns the address with another port, or with none for 0.
func (a Address) WithPort(port uint16) Address { return joinAddress(a.Host(), port) }

func joinAddress(host string, port uint16) Address {
	if port == 0 {
		return Address(host)
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return Address(host + ":" + strconv.Itoa(int(port)))
}

// CheckPrivateIP returns an error unless ip is in 10/8, 172.16/12, 192.168/16 or
// fc00::/7.
func CheckPrivateIP(ip string) error {
	addr, err := parseIP(ip)
	if err == nil && !addr.IsPrivate() {
		return fmt.Errorf("%s is not a private address", addr)
	}
	return err
}

func parseIP(ip string) (netip.Addr, error) {
	addr, err := netip.ParseAddr(ip)
	if err != nil {
		return addr, fmt.Errorf("%.64q is not an IP address", ip)
	}
	return addr, nil
}
