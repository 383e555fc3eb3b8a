package stats

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
)

func TestReadSinceReturnsOnlyChanges(t *testing.T) {
	f := newTestFeed(t, 10, 10, 1, 20, 2).Clone()
	var cursor Cursor
	read := func() (pairs []int64) {
		var changes *Feed
		if changes, cursor = f.ReadSince(cursor); len(changes.Items) == 0 {
			return nil
		}
		return flattenPoints(changes.Get("a"))
	}
	assert.Equal(t, []int64{10, 1, 20, 2}, read())
	assert.Empty(t, read())
	for _, c := range []struct{ at, expected int64 }{{30, 5}, {30, 10}, {year, 5}, {40, 5}, {50, 5}, {10, 6}} {
		require.NoError(t, f.Add("a", unixTime(c.at), 5))
		assert.Equal(t, []int64{c.at, c.expected}, read())
	}
	require.NoError(t, f.Merge(newTestFeed(t, 10, 60, 6)))
	assert.Subset(t, read(), []int64{60, 6})

	f = clone.Of(f)
	assert.Equal(t, flattenPoints(f.Get("a")), read(), "the cursor of another feed")
	for k := range int64(2 * maxChangeRanges) {
		require.NoError(t, f.Add("a", unixTime(20-k%2*10), 1))
		require.NoError(t, f.Add("a", unixTime(30), 1))
	}
	assert.Equal(t, flattenPoints(f.Get("a")), read(), "a cursor older than the log")
	assert.LessOrEqual(t, len(f.Get("a").changes.closed), maxChangeRanges)
}

func TestSamplerShipsAndTrims(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSampler(10*time.Second, Values(func(context.Context) (map[string]int64, error) { return map[string]int64{"a": 1}, nil }))
		go func() { _ = s.Run(t.Context(), 0, nil) }()
		time.Sleep(time.Second)
		_, cursor := s.ReadSince(Cursor{})
		for range 30 {
			time.Sleep(time.Minute)
			var changes *Feed
			changes, cursor = s.ReadSince(cursor)
			require.Len(t, changes.Get("a").Items, 6)
			s.Trim(5 * time.Minute)
		}
		assert.Len(t, s.Snapshot().Get("a").Items, 30)
	})
}

func TestSeriesLimits(t *testing.T) {
	f := newTestFeed(t, 10, 100, 1)
	assert.ErrorIs(t, f.Set(strings.Repeat("n", MaxNameLength+1), unixTime(10), 1), ErrLimit)
	require.NoError(t, f.Set(strings.Repeat("n", MaxNameLength), unixTime(10), 1))
	for i := range MaxSeries - 2 {
		require.NoError(t, f.Add(fmt.Sprint(i), unixTime(10), 1))
	}
	before, src := vectors.Encode(t, f), newTestFeed(t, 10, 110, 2)
	require.NoError(t, src.Set("new", unixTime(10), 1))
	assert.ErrorIs(t, f.Set("new", unixTime(10), 1), ErrLimit)
	assert.ErrorIs(t, f.Merge(src), ErrLimit)
	assert.Equal(t, before, vectors.Encode(t, f))

	f.Items = append(f.Items, &Series{Name: "new"})
	require.NoError(t, f.Merge(src), "existing series stay writable beyond the limit")
	f.Trim(unixTime(110))
	require.Len(t, f.Items, 1)
	assert.Equal(t, []int64{110, 2}, flattenPoints(f.Get("a")))
	assert.NoError(t, f.Set("other", unixTime(110), 1))
}
