package etcd

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var portPattern = regexp.MustCompile(`:(\d+/?)$`)

// reconnect replaces the client's TCP connections, at most once per timeout.
// Without keepalive, gRPC keeps using one that drops every packet.
//
// The client has no call for this, but gRPC drains the connection of an address
// that is removed. So each endpoint is briefly respelled with a leading zero in
// its port, which keeps the list valid for concurrent users of the client.
func (s *Store) reconnect() {
	last := s.reconnectedAt.Load()
	if last != nil && time.Since(*last) < s.timeout || !s.reconnectedAt.CompareAndSwap(last, new(time.Now())) {
		return
	}
	if s.client.ActiveConnection() == nil { // an in-process client
		return
	}
	endpoints := s.client.Endpoints()
	respelled := slices.Clone(endpoints)
	for i, endpoint := range endpoints {
		if !strings.HasPrefix(endpoint, "unix") {
			respelled[i] = portPattern.ReplaceAllString(endpoint, ":0$1")
		}
	}
	s.client.SetEndpoints(respelled...)
	s.client.SetEndpoints(endpoints...)
}
