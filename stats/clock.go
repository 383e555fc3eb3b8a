package stats

import (
	"fmt"
	"slices"
	"time"
)

// maxLateBuckets is how far before an existing point a sample counts as late.
const maxLateBuckets = 16

// A clockState distinguishes a late Set from a clock that was set back.
type clockState struct {
	current  uint32 // the bucket of the last accepted Set
	isBehind bool   // the series had later points than current

	hasRejected  bool // since the last accepted Set
	rejectedTime uint32
}

// checkOrder returns ErrLate for a late sample. The first point at or after its bucket is at next, and the last at newest.
func (c *clockState) checkOrder(in sample, next, newest uint32) error {
	current := newest
	if c.isBehind {
		current = min(c.current, newest)
	}
	isInGap := int64(next)-int64(in.end) > maxLateBuckets*int64(max(in.cycle, 1))
	if in.end >= current || isInGap || c.hasRejected && in.unixTime > int64(c.rejectedTime) {
		return nil
	}
	c.hasRejected, c.rejectedTime = true, uint32(in.unixTime)
	return fmt.Errorf("%w: the newest bucket ends at %d", ErrLate, current)
}

// maxClockSettings bounds a clockHistory.
const maxClockSettings = 64

// A clockSetting is a period in which the wall clock made no step.
type clockSetting struct {
	origin   time.Time     // the wall time at zero on the monotonic clock
	lastSeen time.Duration // on the monotonic clock
}

// A clockHistory is the recent settings of the wall clock, oldest first.
type clockHistory []clockSetting

// observe records a reading of the wall clock and of the monotonic clock.
func (h *clockHistory) observe(wall time.Time, monotonic time.Duration) {
	origin := wall.Round(0).Add(-monotonic)
	if n := len(*h); n > 0 && origin.Sub((*h)[n-1].origin).Abs() < time.Second {
		(*h)[n-1].lastSeen = monotonic
		return
	}
	if *h = append(*h, clockSetting{origin, monotonic}); len(*h) > maxClockSettings {
		// Joining two settings under the earlier origin only delays trimming.
		if (*h)[0].origin.Before((*h)[1].origin) {
			(*h)[1].origin = (*h)[0].origin
		}
		*h = slices.Delete(*h, 0, 1)
	}
}

// computeCutoff returns the earliest wall time that a sample of the last maxAge can have.
func (h clockHistory) computeCutoff(wall time.Time, monotonic, maxAge time.Duration) time.Time {
	oldest := monotonic - max(maxAge, 0)
	cutoff := wall.Round(0).Add(oldest - monotonic)
	for _, setting := range h {
		if t := setting.origin.Add(oldest); setting.lastSeen >= oldest && t.Before(cutoff) {
			cutoff = t
		}
	}
	return cutoff
}
