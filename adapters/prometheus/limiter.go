package prometheus

import (
	"maps"
	"strings"
	"sync"
	"time"
)

// slotRetention is how long a value that is no longer seen keeps its slot.
const slotRetention = time.Hour

// limiter bounds label values across scrapes. A limit for each scrape alone would let a
// source that keeps renaming its values add that many time series at every scrape.
type limiter struct {
	slotCount int

	mutex  sync.Mutex
	seenAt map[slotKey]time.Time
}

// slotKey holds encoded label values, so its size is bounded.
type slotKey struct{ name, version string }

func newLimiter(slotCount int) *limiter {
	return &limiter{slotCount: slotCount, seenAt: map[slotKey]time.Time{}}
}

func (l *limiter) releaseExpiredSlots(now time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	maps.DeleteFunc(l.seenAt, func(_ slotKey, seenAt time.Time) bool { return now.Sub(seenAt) >= slotRetention })
}

// acquireSlot reports whether the values have a slot or could take a free one.
func (l *limiter) acquireSlot(name, version string, now time.Time) bool {
	key := slotKey{encodeLabelValue(name), encodeLabelValue(version)}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if _, found := l.seenAt[key]; !found && len(l.seenAt) >= l.slotCount {
		return false
	}
	l.seenAt[slotKey{strings.Clone(key.name), strings.Clone(key.version)}] = now // a substring would retain its document
	return true
}
