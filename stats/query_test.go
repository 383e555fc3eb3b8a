package stats

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRun(t *testing.T) {
	const gap = -1
	counter := newTestFeed(t, 60, 600, 100, 660, 110, 720, 130, 780, 5, 840, 25, 1020, 25, 1260, 99)
	for name, c := range map[string]struct {
		feed     *Feed
		delta    bool
		expected []int64
	}{
		"means":       {counter, false, []int64{120, 15, gap, 25, gap}},
		"a reset":     {counter, true, []int64{30, 25, gap, 0, gap}},
		"first point": {newTestFeed(t, 60, 720, 50, 840, 51), true, []int64{gap, 1, gap, gap, gap}},
		"saturation":  {newTestFeed(t, 60, 600, 0, 660, math.MaxInt64, 720, 9), true, []int64{math.MaxInt64, gap, gap, gap, gap}},
		"coarse feed": {newTestFeed(t, 300, 900, 7), false, []int64{7, gap}},
		"no feed":     {nil, false, []int64{gap, gap, gap, gap, gap}},
	} {
		results, err := c.feed.Run(Query{Cycle: 120, Items: []*QueryItem{nil, {Name: "a", Delta: c.delta}}}, unixTime(1210))
		require.NoError(t, err)
		expected := Result{Name: "a"}
		for i, v := range c.expected {
			expected.Windows = append(expected.Windows, Window{Time: uint32(600 + (i+1)*600/len(c.expected)), Value: max(v, 0), Gap: v == gap})
		}
		assert.Equal(t, []Result{expected}, results, name)
	}
}

func TestQueryLimits(t *testing.T) {
	var f Feed
	_, err := f.Run(Query{Past: math.MaxUint32, Items: make([]*QueryItem, 25)}, unixTime(1700000000))
	assert.ErrorIs(t, err, ErrOutOfRange)
	_, err = f.Run(Query{Past: math.MaxUint32, Items: make([]*QueryItem, 24)}, unixTime(1700000000))
	assert.NoError(t, err)
	_, err = f.Run(Query{}, unixTime(-1))
	assert.ErrorIs(t, err, ErrOutOfRange)

	q := Query{Items: []*QueryItem{nil, {Name: "a"}}}
	require.NoError(t, q.Resolve(unixTime(100)))
	assert.Equal(t, []uint32{0, 60}, []uint32{q.Start, q.End})
	assert.Same(t, q.Items[1], q.Get("a"))
	assert.Nil(t, q.Get("b"))
}
