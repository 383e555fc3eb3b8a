package prometheus

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/stats"
)

func TestTrackerRetainsOnlyTheBucketsOfTheFeed(t *testing.T) {
	feed, tracker := stats.NewFeed(time.Second), &feedTracker{slots: newLimiter(1)}
	for second := range int64(100) {
		now := time.Unix(1_800_000_000+second, 0)
		require.NoError(t, feed.Add("requests", now, 1))
		feed.Trim(now.Add(-10 * time.Second))
		tracker.readChanges(feed)
		require.Len(t, tracker.states["requests"].counted, len(feed.Get("requests").Items))
	}
}
