package stats

import (
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
)

// newTestFeed returns a feed whose series "a" has the pairs of time and value.
func newTestFeed(t testing.TB, cycle int64, pairs ...int64) *Feed {
	t.Helper()
	f := NewFeed(toDuration(cycle))
	for pair := range slices.Chunk(pairs, 2) {
		require.NoError(t, f.Set("a", unixTime(pair[0]), pair[1]))
	}
	return f
}

func flattenPoints(s *Series) (pairs []int64) {
	for _, p := range s.Items {
		pairs = append(pairs, int64(p.Time), p.Value)
	}
	return pairs
}

// extractMean returns the mean of "a", or -1.
func extractMean(f *Feed, cycle, t int64) int64 {
	if _, mean, ok := f.Extract("a", toDuration(cycle), unixTime(t)); ok {
		return mean
	}
	return -1
}

func TestBucketsIgnoreTheZone(t *testing.T) {
	for _, offset := range []int{0, 19800, -18000} {
		for cycle, expected := range map[int64]int64{3600: 1700002800, 86400: 1700006400} {
			f, now := NewFeed(toDuration(cycle)), unixTime(1700000000).In(time.FixedZone("", offset))
			require.NoError(t, f.Set("a", now, 1))
			assert.Equal(t, []int64{expected, 1}, flattenPoints(f.Get("a")))
			end, _, _ := f.Extract("a", toDuration(cycle), now)
			assert.Equal(t, expected-cycle, end.Unix())
		}
	}
}

func TestLongAndZeroCycles(t *testing.T) {
	assert.EqualValues(t, -1, extractMean(newTestFeed(t, 7200), 7200, 1700000000))
	assert.EqualValues(t, 4, extractMean(newTestFeed(t, 7200, 7200, 4, 7201, 9), 7200, 7300))
	assert.EqualValues(t, -1, extractMean(nil, 0, 0))
	var f Feed
	require.NoError(t, f.Set("a", unixTime(7), 1))
	assert.JSONEq(t, `{"cycle":1,"items":[{"name":"a","items":[{"time":7,"value":1}]}]}`, vectors.Encode(t, f))
	end, _, _ := f.Extract("a", 0, time.Time{})
	assert.WithinDuration(t, time.Now(), end, time.Minute)
}

func TestExtractIsRepeatable(t *testing.T) {
	f := newTestFeed(t, 10, 610, 10, 620, 20, 630, 30, 640, 40, 650, 50, 660, 60, 670, 70)
	assert.Equal(t, []int64{35, 35}, []int64{extractMean(f, 60, 660), extractMean(f, 60, 660)})
}

func TestMeansAreExact(t *testing.T) {
	assert.EqualValues(t, int64(math.MaxInt64), extractMean(newTestFeed(t, 10, 10, math.MaxInt64, 20, math.MaxInt64, 30, 0), 20, 20))
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var points []*Point
		sum := new(big.Int)
		for range 1 + r.IntN(5) {
			v := []int64{math.MinInt64, math.MaxInt64, -1, int64(r.Uint64())}[r.IntN(4)]
			points = append(points, &Point{Value: v})
			sum.Add(sum, big.NewInt(v))
		}
		mean, _ := meanOf(points, true)
		require.Equal(t, sum.Quo(sum, big.NewInt(int64(len(points)))).Int64(), mean)
	}
}

func TestLateAddKeepsOrder(t *testing.T) {
	f := newTestFeed(t, 10)
	require.NoError(t, f.Add("a", unixTime(30), 3))
	require.NoError(t, f.Add("a", unixTime(10), 1))
	require.ErrorIs(t, f.Set("a", unixTime(20), 2), ErrLate)
	assert.Equal(t, []int64{10, 1, 30, 3}, flattenPoints(f.Get("a")))
}

func TestRejectedWritesChangeNothing(t *testing.T) {
	const text = `{"cycle":60,"items":[null,{"name":"a","items":[{"time":120,"value":9223372036854775807},null,{"time":60}]}]}`
	f, x := vectors.Decode[Feed](t, text), NewIndex(time.Hour, time.Minute)
	for _, set := range []func(string, time.Time, int64) error{f.Set, f.Add, x.Set} {
		assert.ErrorIs(t, set("new", unixTime(200), -1), ErrNegative)
		assert.ErrorIs(t, set("\xff", unixTime(200), 1), ErrName)
		for _, when := range []time.Time{unixTime(math.MaxUint32), unixTime(-1), {}, unixTime(math.MaxInt64)} {
			assert.ErrorIs(t, set("new", when, 1), ErrOutOfRange)
		}
	}
	assert.ErrorIs(t, f.Add("a", unixTime(120), 1), ErrOutOfRange)
	assert.ErrorIs(t, f.Get("a").Insert(unixTime(-1), 1), ErrOutOfRange)
	assert.EqualError(t, f.Set("a", unixTime(60), 1), `stats: series "a" at 60: late sample: the newest bucket ends at 120`)
	assert.ErrorIs(t, x.Set("a", unixTime(4294967280), 1), ErrOutOfRange, "the bucket fits but its page does not")
	assert.JSONEq(t, text, vectors.Encode(t, f))
	assert.Equal(t, NewIndex(time.Hour, time.Minute), x)
}

// The model is a map; between writes the feed is decoded, copied and edited.
func TestCachesMatchExportedFields(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	f, model := newTestFeed(t, 1), map[string]map[int64]int64{}
	for range 5000 {
		name, when, v := string(rune('a'+r.IntN(5))), r.Int64N(30), r.Int64N(99)
		other := string(rune('a' + r.IntN(5)))
		switch s := f.Get(name); r.IntN(12) {
		case 0:
			f = clone.Of(f)
		case 1:
			f = vectors.Decode[Feed](t, vectors.Encode(t, f))
		case 2:
			slices.Reverse(f.Items)
		case 3:
			f.Items = slices.DeleteFunc(f.Items, func(e *Series) bool { return e == s })
			delete(model, name)
		case 4:
			if s != nil && model[other] == nil {
				s.Name, model[other] = other, model[name]
				delete(model, name)
				f.Normalize()
			}
		case 5:
			if s != nil {
				s.Items = append(s.Items, nil, &Point{Time: uint32(when), Value: v})
				model[name][when] = v
			}
		default:
			require.NoError(t, f.Add(name, unixTime(when), v))
			if model[name] == nil {
				model[name] = map[int64]int64{}
			}
			model[name][when] += v
		}
		require.Len(t, f.Items, len(model))
		for name, points := range model {
			expected, has := points[when]
			_, actual, ok := f.Extract(name, 0, unixTime(when))
			require.Equal(t, has && when < slices.Max(slices.Collect(maps.Keys(points))), ok)
			require.True(t, !ok || actual == expected)
		}
	}
}

// Shared memory between the copies fails under the race detector.
func TestCopiesAndReadersAreIndependent(t *testing.T) {
	f := newTestFeed(t, 1, 1, 5, 2, 6)
	shared := vectors.Decode[Feed](t, `{"items":[{"name":"a","items":[{"time":2},{"time":1,"value":5}]}]}`)
	var wg sync.WaitGroup
	for _, target := range []*Feed{f, clone.Of(f), clone.Of(f), f.Clone()} {
		wg.Go(func() {
			for i := range 100 {
				assert.Equal(t, []int64{5, 5}, []int64{extractMean(target, 1, 1), extractMean(shared, 1, 1)})
				assert.NoError(t, target.Add(string(rune('b'+i)), unixTime(1), 1))
			}
			assert.Equal(t, []int64{1, 1}, flattenPoints(target.Get("b")))
		})
	}
	wg.Wait()
}

func TestCopiesDoNotSharePointBlocks(t *testing.T) {
	f := newTestFeed(t, 1)
	for k := range int64(blockSize + 5) {
		require.NoError(t, f.Set("a", unixTime(k), 0))
	}
	var wg sync.WaitGroup
	for v, target := range []*Feed{f, clone.Of(f)} {
		wg.Go(func() {
			for k := range int64(100) {
				assert.NoError(t, target.Set("a", unixTime(101+k), int64(v)))
			}
			assert.EqualValues(t, v, extractMean(target, 60, 180))
		})
	}
	wg.Wait()
}

func TestHotPathsNeitherScanNorAllocate(t *testing.T) {
	f := clone.Of(newTestFeed(t, 1, 1, 1, 2, 2, 3, 3))
	f.Items = append(f.Items, &Series{Name: "b"}, &Series{Name: "c"})
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, _ = f.Set("a", unixTime(3), 1), f.Add("a", unixTime(2), 1)
		f.Extract("a", time.Second, unixTime(2))
	}))
	s, stale := f.names.find(f.Items, "a")
	assert.False(t, stale)
	assert.Equal(t, fingerprintOf(s.Items), s.sortedFingerprint)
}

func FuzzDecoded(f *testing.F) {
	for _, row := range vectors.Read[wireRow](f, "wire.jsonl") {
		f.Add([]byte(row.JSON), int64(1700000000), int64(60))
	}
	f.Add([]byte(`{"is":[null,{"n":"a","d":true}],"items":[null,{"name":"a","items":[null,{"time":9},{"time":9,"value":-1},{}]},{"name":"a"}]}`), int64(700), int64(-1))
	f.Add([]byte(`{"cycle":60,"is":[{"n":"a","a":"rate"}],"items":[{"name":"a","kind":"sum","items":[{"time":660,"detail":{"parts":[null,{"time":630,"start":610,"count":3,"sum":4},{"time":620}]}}]}]}`), int64(700), int64(1))
	f.Fuzz(func(t *testing.T, data []byte, now, v int64) {
		var feed Feed
		var index Index
		var q Query
		for _, into := range []any{&feed, &index, &q} {
			_ = json.Unmarshal(data, into) // a partly decoded value is also an input
		}
		before := vectors.Encode(t, feed)
		feed.Extract("a", time.Duration(v), unixTime(now))
		_, _ = feed.Run(q, unixTime(now))
		_ = index.Set("a", unixTime(now), v)
		_ = index.Feed().Merge(&feed)
		require.Equal(t, before, vectors.Encode(t, feed))
		for _, write := range []func() error{
			func() error { return feed.Set("a", unixTime(now), v) },
			func() error { return feed.Add("a", unixTime(now/2), v) },
			func() error { return feed.Merge(&feed) },
		} {
			if before := vectors.Encode(t, feed); write() != nil {
				require.Equal(t, before, vectors.Encode(t, feed))
			}
		}
	})
}
