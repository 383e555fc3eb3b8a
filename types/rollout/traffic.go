package rollout

import (
	"fmt"
	"math"
	"slices"
)

// Listener is a named address at which a version takes requests.
type Listener struct {
	Name string `json:"name,omitempty"`
	Addr string `json:"addr,omitempty"`
}

// CascadeTarget is a version that asks for a fraction of its hosts' traffic.
type CascadeTarget struct {
	Location, AppName, VersionID string
	Listeners                    NullableMap[[]Listener] // by host name
	TrafficFraction              float64
}

// TrafficAllocation is the share of a host's traffic that one listener gets.
type TrafficAllocation struct {
	Location        string   `json:"location,omitempty"`
	AppName         string   `json:"app_name,omitempty"`
	VersionID       string   `json:"version_id,omitempty"`
	TrafficFraction float64  `json:"traffic_fraction,omitempty,omitzero"`
	Listener        Listener `json:"listener"`
}

// TrafficAssignment holds the allocations of each host name. They add up to 1.
type TrafficAssignment map[string][]TrafficAllocation

// Shares are fixed-point integers, so that 1 - 3*0.1 is exactly 0.7.
const (
	unitsPerHost = 1_000_000_000_000_000
	minUnits     = 1_000 // a smaller rounding remainder gets no allocation
)

// CascadeTraffic distributes each host's traffic among the targets that listen
// for it, which come oldest first. From the newest back, each takes its fraction
// or what is left, and the oldest also takes the rest. A share is split evenly
// over the target's listeners, and an empty one is left out.
//
// A fraction above 1 counts as 1. A negative, infinite or NaN one is an error,
// unless its target has no hosts.
func CascadeTraffic(targets []CascadeTarget) (TrafficAssignment, error) {
	var c cascade
	if err := c.computeShares(targets); err != nil {
		return nil, err
	}
	return c.buildAssignment(targets), nil
}

type cascade struct {
	hosts  []hostShares
	claims []claim // newest first
}

type hostShares struct {
	name        string
	remaining   int64
	oldestClaim int
	allocations int // first the count, then the index of the next allocation
}

type claim struct {
	target, host int
	units        int64
	listeners    []Listener
}

func (c *cascade) computeShares(targets []CascadeTarget) error {
	pairs, maxHosts := 0, 0
	for i, t := range targets {
		if f := t.TrafficFraction; len(t.Listeners) > 0 && !isWeight(f) {
			return fmt.Errorf("targets[%d] (%q): the fraction %v is negative or not finite", i, t.VersionID, f)
		}
		pairs, maxHosts = pairs+len(t.Listeners), max(maxHosts, len(t.Listeners))
	}
	c.hosts, c.claims = make([]hostShares, 0, maxHosts), make([]claim, 0, pairs)
	byName := make(map[string]int, maxHosts)
	for i, t := range slices.Backward(targets) {
		requested := int64(math.Round(min(t.TrafficFraction, 1) * unitsPerHost))
		for name, listeners := range t.Listeners {
			if len(listeners) == 0 {
				continue
			}
			h, known := byName[name]
			if !known {
				h, byName[name] = len(c.hosts), len(c.hosts)
				c.hosts = append(c.hosts, hostShares{name: name, remaining: unitsPerHost})
			}
			host, units := &c.hosts[h], requested
			if host.remaining-units < minUnits {
				units = host.remaining
			}
			if host.remaining > 0 {
				host.remaining, host.oldestClaim = host.remaining-units, len(c.claims)
				c.claims = append(c.claims, claim{i, h, units, listeners})
			}
		}
	}
	for _, host := range c.hosts {
		c.claims[host.oldestClaim].units += host.remaining
	}
	c.claims = slices.DeleteFunc(c.claims, func(cl claim) bool { return cl.units == 0 })
	return nil
}

func isWeight(f float64) bool { return f >= 0 && !math.IsInf(f, 1) }

// buildAssignment stores all allocations in one array, grouped by host.
func (c *cascade) buildAssignment(targets []CascadeTarget) TrafficAssignment {
	total := 0
	for _, cl := range c.claims {
		c.hosts[cl.host].allocations += len(cl.listeners)
		total += len(cl.listeners)
	}
	all, result, start := make([]TrafficAllocation, total), make(TrafficAssignment, len(c.hosts)), 0
	for i := range c.hosts {
		host := &c.hosts[i]
		end := start + host.allocations
		result[host.name], host.allocations, start = all[start:end:end], start, end
	}
	for _, cl := range slices.Backward(c.claims) {
		t, next := &targets[cl.target], &c.hosts[cl.host].allocations
		each := float64(cl.units) / unitsPerHost / float64(len(cl.listeners))
		for _, listener := range cl.listeners {
			all[*next] = TrafficAllocation{t.Location, t.AppName, t.VersionID, each, listener}
			*next++
		}
	}
	return result
}

// MergeTrafficAssignments gives each part that serves a host an equal share of
// it, as when several locations serve one public host name.
func MergeTrafficAssignments(parts ...TrafficAssignment) TrafficAssignment {
	merged, partCounts := TrafficAssignment{}, map[string]float64{}
	for _, part := range parts {
		for host, allocations := range part {
			if len(allocations) > 0 {
				merged[host] = append(merged[host], allocations...)
				partCounts[host]++
			}
		}
	}
	for host, allocations := range merged {
		n := partCounts[host]
		for i := range allocations {
			allocations[i].TrafficFraction /= n
		}
	}
	return merged
}
