package host

import (
	"github.com/fleetspec/fleetspec/internal/clone"
)

// Clone returns a copy that shares no memory with h.
func (h *Host) Clone() *Host {
	if h == nil {
		return nil
	}
	rest := *h
	rest.Status = nil
	rest = clone.Of(rest)
	rest.Status = h.Status.clone()
	return &rest
}

// clone delegates to Feed.Clone, because a feed has unexported caches.
func (s *Status) clone() *Status {
	if s == nil {
		return nil
	}
	c := *s
	c.Volumes, c.Stats = clone.Of(s.Volumes), s.Stats.Clone()
	return &c
}
