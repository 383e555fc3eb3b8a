package stats

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
)

func TestMerge(t *testing.T) {
	server, agent := newTestFeed(t, 60, 60, 1, 180, 3, 300, 5), newTestFeed(t, 10, 70, 7, 110, 8, 170, 9)
	require.NoError(t, agent.Set("b", unixTime(10), 4))
	for _, src := range []*Feed{agent, agent, server, nil} {
		require.NoError(t, server.Merge(src))
		assert.Equal(t, []int64{60, 1, 120, 8, 180, 9, 300, 5}, flattenPoints(server.Get("a")))
		assert.Equal(t, []int64{60, 4}, flattenPoints(server.Get("b")))
	}
	assert.Equal(t, []int64{70, 7, 110, 8, 170, 9}, flattenPoints(agent.Get("a")))

	var empty Feed
	agent.Kind = "host"
	require.NoError(t, empty.Merge(agent))
	assert.Equal(t, vectors.Encode(t, agent), vectors.Encode(t, empty.Clone()))
	require.NoError(t, empty.Merge(&Feed{Kind: "pod"}))
	assert.Equal(t, "host", empty.Kind)
}

func TestMergeIsAtomic(t *testing.T) {
	for expected, invalid := range map[error]*Series{
		ErrNegative:   {Name: "b", Items: []*Point{{Value: -1}}},
		ErrOutOfRange: {Name: "b", Items: []*Point{{Time: math.MaxUint32}}},
		ErrName:       {Name: "\xff", Items: []*Point{{}}},
	} {
		f, src := newTestFeed(t, 60, 60, 1), newTestFeed(t, 60, 60, 2)
		src.Items = append(src.Items, invalid)
		assert.ErrorIs(t, f.Merge(src), expected)
		assert.Equal(t, vectors.Encode(t, newTestFeed(t, 60, 60, 1)), vectors.Encode(t, f))
	}
}

func TestIndexFeedKeepsAllAndMergeTrims(t *testing.T) {
	x, direct := NewIndex(time.Minute, time.Second), newTestFeed(t, 1)
	for k := range int64(9001) {
		require.NoError(t, x.Set("a", unixTime(k), k))
		require.NoError(t, direct.Set("a", unixTime(k), k))
	}
	all, merged := x.Feed(), newTestFeed(t, 1)
	assert.Len(t, all.Get("a").Items, 9001)
	require.NoError(t, merged.Merge(all))
	assert.Equal(t, flattenPoints(direct.Get("a")), flattenPoints(merged.Get("a")))
}
