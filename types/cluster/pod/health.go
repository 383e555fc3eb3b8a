package pod

import (
	"time"

	"github.com/fleetspec/fleetspec/types/keyed"
)

// The bits of Health.Action.
const (
	HealthActive uint32 = 1 << 1
	HealthSetup  uint32 = 1 << 2
)

// The timing of failovers.
const (
	MinFailoverDelay     = 5 * time.Minute // the minimum heartbeat timeout
	DefaultFailoverDelay = 2 * time.Hour
	MinFailoverInterval  = 10 * time.Hour // between schedulings
)

// Health is the latest heartbeat of a replica. Updated is in Unix seconds.
type Health struct {
	PartID  uint32 `json:"part_id,omitempty,omitzero" toml:"part_id,omitempty" protobuf:"varint,1,opt,name=part_id,proto3"`
	Action  uint32 `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,2,opt,name=action,proto3"`
	Updated uint32 `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,5,opt,name=updated,proto3"`
	Message uint32 `json:"message,omitempty,omitzero" toml:"message,omitempty" protobuf:"varint,6,opt,name=message,proto3"`
}

// Key returns the part id.
func (h *Health) Key() uint32 { return orZero(h).PartID }

// FailedReplicas returns the ids below count of the replicas whose last update
// is more than max(delay, [MinFailoverDelay]) before now. The result has no
// duplicates, is in list order, and is never nil.
//
// A stateless replica is checked by its Updated, and fails if it has never reported.
// A stateful one is checked by its Health, and cannot fail before its first heartbeat.
// Replicas that are not in the list are not reported.
func (s *Status) FailedReplicas(now time.Time, delay time.Duration, stateless bool, count int32) []uint32 {
	cutoff := now.Add(-max(delay, MinFailoverDelay)).Unix()
	var failed []uint32
	for r := range skipNil(orZero(s).Replicas) {
		last := r.Updated
		if !stateless {
			last = orZero(r.Health).Updated
		}
		if r.isBelow(count) && int64(last) < cutoff && (stateless || last > 0) {
			failed = append(failed, r.RepID)
		}
	}
	unique, _ := keyed.Union([]uint32{}, failed...)
	return unique
}
