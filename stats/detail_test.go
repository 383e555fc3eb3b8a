package stats

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
)

func TestCoarserFeedKeepsTotals(t *testing.T) {
	agent, server := NewFeed(10*time.Second), NewFeed(time.Minute)
	for k, counter := range []int64{100, 110, 120, 5, 15, 125, 130, 140} {
		at := unixTime(testEpoch + 10*int64(k))
		require.NoError(t, agent.Add("amount", at, 5))
		require.NoError(t, agent.Set("a", at, counter))
		require.NoError(t, server.Merge(agent))
	}
	items := []*QueryItem{
		{Name: "amount"}, {Name: "amount", Aggregate: AggregateRate}, {Name: "a"}, {Name: "a", Delta: true},
		{Name: "a", Aggregate: AggregateMin}, {Name: "a", Aggregate: AggregateMax}, {Name: "a", Aggregate: AggregateRate},
	}
	for _, f := range []*Feed{agent, server} {
		results, err := f.Run(Query{Items: items}, unixTime(testEpoch+60))
		require.NoError(t, err)
		for i, expected := range []Window{{Value: 30}, {Value: 30, Rate: 0.5}, {Value: 84}, {Value: 150}, {Value: 5}, {Value: 130}, {Value: 150, Rate: 2.5}} {
			expected.Time = testEpoch + 60
			assert.Equal(t, expected, results[i].Windows[9], "%+v", items[i])
		}
		assert.EqualValues(t, 84, extractMean(f, 60, testEpoch+60))
	}
	_, amount, _ := server.Extract("amount", time.Minute, unixTime(testEpoch+60))
	assert.EqualValues(t, 30, amount)
}

func TestDeltaIgnoresGapBeforeRange(t *testing.T) {
	f := newTestFeed(t, 60, testEpoch-day, 0, testEpoch+60, 1_000_000, testEpoch+120, 1_000_007)
	results, err := f.Run(Query{Items: []*QueryItem{{Name: "a", Delta: true}}}, unixTime(testEpoch+600))
	require.NoError(t, err)
	assert.Equal(t, WindowList{{Time: testEpoch + 60, Gap: true}, {Time: testEpoch + 120, Value: 7}}, results[0].Windows[:2])
	_, err = f.Run(Query{Items: []*QueryItem{{Name: "a", Aggregate: "median"}}}, unixTime(testEpoch))
	assert.ErrorContains(t, err, `aggregate "median"`)
}

// Some pieces arrive, for the first or the second time, after their neighbours were summarized.
func TestSummariesKeepResultsAndBoundMemory(t *testing.T) {
	const sampleCount = 4 * MaxPoints
	for _, kind := range []Kind{KindLevel, KindSum} {
		for _, interval := range []uint32{10, 30} {
			r := rand.New(rand.NewPCG(uint64(interval), 5))
			all := &Series{Name: "a", Kind: kind}
			for k := range uint32(sampleCount) {
				all.Items = append(all.Items, &Point{Time: testEpoch + interval*k, Value: r.Int64N(1000)})
			}
			var onTime, late [][]*Point
			for piece := range slices.Chunk(all.Items, 17) {
				mode := r.IntN(20)
				if mode > 0 {
					onTime = append(onTime, piece)
				}
				if mode < 2 {
					late = append(late, piece)
				}
			}
			server, upstream := NewFeed(10*time.Minute), NewFeed(time.Hour)
			var cursor Cursor
			relay := func() {
				var changes *Feed
				changes, cursor = server.ReadSince(cursor)
				require.NoError(t, upstream.Merge(changes))
			}
			for i, piece := range slices.Concat(onTime, late) {
				require.NoError(t, server.Merge(&Feed{Cycle: 10, Items: []*Series{{Name: "a", Kind: kind, Items: piece}}}))
				if i == 300 {
					server = vectors.Decode[Feed](t, vectors.Encode(t, server))
				}
				relay()
			}

			q := Query{Cycle: hour, Past: 30 * day}
			for _, a := range []Aggregate{"", AggregateMean, AggregateMin, AggregateMax, AggregateSum, AggregateRate} {
				q.Items = append(q.Items, &QueryItem{Name: "a", Aggregate: a})
			}
			expected, err := (&Feed{Cycle: 10, Items: []*Series{all}}).Run(q, unixTime(testEpoch+10*day))
			require.NoError(t, err)
			for _, f := range []*Feed{server, upstream} {
				actual, err := f.Run(q, unixTime(testEpoch+10*day))
				require.NoError(t, err)
				require.Equal(t, expected, actual, "kind %q, interval %d, cycle %d", kind, interval, f.Cycle)
				partCount := 0
				for _, p := range f.Get("a").Items {
					partCount += len(p.Detail.Parts)
				}
				assert.Less(t, partCount, sampleCount/2)
			}
		}
	}
}

func TestMergeRejectsInvalidDetail(t *testing.T) {
	for part, expected := range map[string]error{
		`{"time":50,"value":-1}`:           ErrNegative,
		`{"time":70}`:                      ErrOutOfRange,
		`{"time":50,"start":60,"count":2}`: ErrOutOfRange,
		`{"time":50,"start":49,"count":9}`: ErrOutOfRange,
	} {
		f := NewFeed(time.Minute)
		assert.ErrorIs(t, f.Merge(vectors.Decode[Feed](t, `{"items":[{"name":"a","items":[{"time":60,"detail":{"parts":[null,`+part+`]}}]}]}`)), expected, part)
		assert.Empty(t, f.Items)
	}
}
