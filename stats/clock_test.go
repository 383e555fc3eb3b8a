package stats

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
)

const (
	testEpoch = 1_800_000_000 // on an hour
	year      = 365 * day
)

// newDenseFeed returns a feed of 10 s whose series "a" has the values 0 to pointCount-1 from start.
func newDenseFeed(t testing.TB, start, pointCount int64) *Feed {
	f := newTestFeed(t, 10)
	for k := range pointCount {
		require.NoError(t, f.Set("a", unixTime(start+10*k), k))
	}
	return f
}

func TestStraySampleKeepsHistory(t *testing.T) {
	for _, stray := range []int64{0, testEpoch - year, testEpoch + 500, testEpoch + year} {
		f := newDenseFeed(t, testEpoch, 100)
		if err := f.Set("a", unixTime(stray), 7777); stray == testEpoch+500 {
			assert.ErrorIs(t, err, ErrLate)
		} else {
			assert.NoError(t, err)
		}
		for k := int64(100); k < 110; k++ {
			f = vectors.Decode[Feed](t, vectors.Encode(t, f))
			require.NoError(t, f.Set("a", unixTime(testEpoch+10*k), k))
		}
		for k := range int64(109) {
			require.Equal(t, k, extractMean(f, 10, testEpoch+10*k))
		}
	}
}

func TestClockSetBackCostsOneSample(t *testing.T) {
	f := newDenseFeed(t, testEpoch, 100)
	assert.ErrorIs(t, f.Set("a", unixTime(testEpoch+500), 1), ErrLate)
	assert.ErrorIs(t, f.Set("a", unixTime(testEpoch+500), 1), ErrLate, "the clock has not advanced")
	for k := int64(51); k < 120; k++ {
		require.NoError(t, f.Set("a", unixTime(testEpoch+10*k), 1000+k))
	}
	assert.Equal(t, []int64{50, 1051, 1118}, []int64{extractMean(f, 10, testEpoch+500), extractMean(f, 10, testEpoch+510), extractMean(f, 10, testEpoch+1180)})
}

func TestFullSeriesFromWrongClockBlocksNothing(t *testing.T) {
	const pointCount = 2500
	for name, write := range map[string]func(*Feed, string, time.Time, int64) error{
		"Set": (*Feed).Set, "Add": (*Feed).Add,
		"Merge": func(f *Feed, _ string, at time.Time, v int64) error { return f.Merge(newTestFeed(t, 10, at.Unix(), v)) },
	} {
		f := newDenseFeed(t, testEpoch+year, MaxPoints)
		for k := range int64(pointCount) {
			require.NoError(t, write(f, "a", unixTime(testEpoch+10*k), k), name)
		}
		assert.Len(t, f.Get("a").Items, MaxPoints, name)
		for k := int64(pointCount - MaxPoints/2); k < pointCount; k++ {
			require.Equal(t, k, extractMean(f, 10, testEpoch+10*k), name)
		}

		f = newDenseFeed(t, testEpoch, MaxPoints)
		expected := flattenPoints(f.Get("a"))[2:]
		require.NoError(t, write(f, "a", unixTime(0), 1), name)
		assert.Equal(t, expected, flattenPoints(f.Get("a"))[2:], "%s: a stray sample displaces the oldest point only", name)
	}
}

func TestCutoffIgnoresClockSteps(t *testing.T) {
	for _, step := range []int64{year, -year} {
		var h clockHistory
		observe := func(seconds, offset int64) int64 {
			wall := unixTime(testEpoch + seconds + offset)
			h.observe(wall, toDuration(seconds))
			return h.computeCutoff(wall, toDuration(seconds), time.Hour).Unix() - testEpoch
		}
		assert.EqualValues(t, -hour, observe(0, 0))
		assert.Equal(t, 10-hour+min(step, 0), observe(10, step))
		assert.Equal(t, hour+step, observe(2*hour, step), "the earlier setting has expired")
		for k := range int64(3 * maxClockSettings) {
			assert.LessOrEqual(t, observe(2*hour+k, step+100*k), hour+k+step)
		}
		assert.Len(t, h, maxClockSettings)
	}
}
