package prometheus

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fleetspec/fleetspec/stats"
)

// NewSamplerCollector exports each series of sampler, as fleetspec_stats_*: the value that was
// last set or, for a [stats.KindSum], a counter of the amounts added. Values keep the unit in
// which they were recorded. A scrape does not poll the sampler's source.
//
// Each name holds one of Options.MaxValues slots until it has been absent for an hour.
func NewSamplerCollector(sampler *stats.Sampler, options Options) prometheus.Collector {
	c := &collector{subsystem: "stats"}
	var (
		value     = c.defineGauge("value", "The value that was last set, in the unit of the series.", "series")
		added     = c.defineFamily(prometheus.CounterValue, "added_total", "The amounts that were added, in the unit of the series.", "series")
		timestamp = c.defineGauge("last_bucket_timestamp_seconds", "The end of the bucket that was last written, in Unix time.", "series")
		omitted   = c.defineGauge("omitted_series", "Series that exceed the limit.")
	)
	tracker := &feedTracker{slots: newLimiter(options.getMaxValues())}
	c.collect = func(metrics chan<- prometheus.Metric) {
		tracker.mutex.Lock()
		defer tracker.mutex.Unlock()
		var omittedCount int
		sampler.Read(func(feed *stats.Feed) { omittedCount = tracker.readChanges(feed) })
		for name, state := range tracker.states {
			if state.isSum {
				metrics <- added.newMetric(state.total, name)
			} else {
				metrics <- value.newMetric(float64(state.lastValue), name)
			}
			metrics <- timestamp.newMetric(float64(state.lastTime), name)
		}
		metrics <- omitted.newMetric(float64(omittedCount))
	}
	return c
}

// feedTracker follows the writes to a feed. The feed alone gives neither metric: its total
// decreases when points are dropped, and its newest point may be from a wrong clock.
type feedTracker struct {
	slots *limiter

	mutex  sync.Mutex
	cursor stats.Cursor
	states map[string]*seriesState // of the exported series
}

func (t *feedTracker) readChanges(feed *stats.Feed) (omittedCount int) {
	now := time.Now()
	t.slots.releaseExpiredSlots(now)
	changes, cursor := feed.ReadSince(t.cursor)
	changes.Normalize() // indexes the names
	states := make(map[string]*seriesState, len(t.states))
	for _, series := range feed.Items {
		if series == nil || len(series.Items) == 0 {
			continue
		}
		if !t.slots.acquireSlot(series.Name, "", now) {
			omittedCount++
			continue
		}
		state, changed := t.states[series.Name], changes.Get(series.Name)
		if state == nil {
			state, changed = &seriesState{counted: map[uint32]int64{}}, series
		}
		if changed != nil {
			state.applyChanges(series, changed.Items)
		}
		states[series.Name] = state
	}
	t.cursor, t.states = cursor, states
	return omittedCount
}

type seriesState struct {
	isSum     bool
	lastTime  uint32
	lastValue int64
	total     float64
	counted   map[uint32]int64 // by bucket, the amount that is in total
}

func (s *seriesState) applyChanges(series *stats.Series, changed []*stats.Point) {
	s.isSum = series.Kind == stats.KindSum
	for _, point := range changed {
		if point == nil {
			continue
		}
		s.lastTime, s.lastValue = point.Time, point.Value
		if s.isSum {
			s.total += float64(max(point.Value-s.counted[point.Time], 0))
			s.counted[point.Time] = point.Value
		}
	}
	if len(s.counted) > len(series.Items) { // the feed has dropped buckets
		clear(s.counted)
		for _, point := range series.Items {
			if point != nil {
				s.counted[point.Time] = point.Value
			}
		}
	}
}
