package peers

import (
	"fmt"
	"sync"
	"time"

	"github.com/sysinner/incore/inapi"

	"github.com/fleetspec/fleetspec/stats"
)

const (
	sampleCycle = 10 * time.Second
	firstSample = 1_700_000_040 // on a minute
)

func sampleTime(k int) time.Time {
	return time.Unix(firstSample+int64(k)*int64(sampleCycle/time.Second), 0)
}

// sampleStore is what the two libraries' feeds have in common.
type sampleStore interface {
	set(name string, at time.Time, v int64) error
	// extractMinute returns the mean of the last minute, or -1, for the series at index.
	extractMinute(index int, name string, at time.Time) int64
	listPoints(name string) [][2]int64
}

type subjectFeed struct{ feed *stats.Feed }

func (f subjectFeed) set(name string, at time.Time, v int64) error { return f.feed.Set(name, at, v) }

func (f subjectFeed) extractMinute(_ int, name string, at time.Time) int64 {
	if _, mean, ok := f.feed.Extract(name, time.Minute, at); ok {
		return mean
	}
	return -1
}

func (f subjectFeed) listPoints(name string) (points [][2]int64) {
	for _, p := range f.feed.Get(name).Items {
		points = append(points, [2]int64{int64(p.Time), p.Value})
	}
	return points
}

type inapiFeed struct{ feed *inapi.PbStatsSampleFeed }

func (f inapiFeed) set(name string, at time.Time, v int64) error {
	f.feed.SampleSync(name, uint32(at.Unix()), v, false)
	return nil
}

// extractMinute restores the points that inapi's Extract removes, so that every call has the same input.
func (f inapiFeed) extractMinute(index int, name string, at time.Time) int64 {
	entry := f.feed.Items[index]
	points := entry.Items
	_, mean := f.feed.Extract(name, 60, uint32(at.Unix()))
	entry.Items = points
	return mean
}

func (f inapiFeed) listPoints(name string) (points [][2]int64) {
	for _, p := range f.feed.Get(name).Items {
		points = append(points, [2]int64{int64(p.Time), p.Value})
	}
	return points
}

// newSubjectFeed returns a feed whose series each have pointCount points.
func newSubjectFeed(names []string, pointCount int) sampleStore {
	feed := stats.NewFeed(sampleCycle)
	for _, name := range names {
		for k := range pointCount {
			panicOnError(feed.Set(name, sampleTime(k), int64(k)))
		}
	}
	return subjectFeed{feed}
}

// newInapiFeed is newSubjectFeed for inapi. It assigns the points, since SampleSync takes quadratic time.
func newInapiFeed(names []string, pointCount int) sampleStore {
	feed := inapi.NewPbStatsSampleFeed(uint32(sampleCycle / time.Second))
	for _, name := range names {
		entry := &inapi.PbStatsSampleEntry{Name: name}
		for k := range pointCount {
			entry.Items = append(entry.Items, &inapi.PbStatsSampleValue{Time: uint32(sampleTime(k).Unix()), Value: int64(k)})
		}
		feed.Items = append(feed.Items, entry)
	}
	return inapiFeed{feed}
}

// A sampleOperation is applied to each series in turn; round counts the passes over all series.
type sampleOperation func(store sampleStore, index int, name string, round int) (int64, error)

func statsCases() (cases []Case) {
	for _, size := range []struct{ seriesCount, pointCount int }{{50, 360}, {500, 360}, {50, stats.MaxPoints}} {
		names := make([]string, size.seriesCount)
		for i := range names {
			names[i] = fmt.Sprintf("metric/%04d", i)
		}
		addCase := func(title string, target float64, operation sampleOperation) {
			cases = append(cases, Case{
				Operation: title, Input: fmt.Sprintf("%d series of %d", size.seriesCount, size.pointCount), Target: target,
				Subject: newSampleImplementation(subjectName, names, size.pointCount, newSubjectFeed, operation),
				Peers:   []Implementation{newSampleImplementation("inapi", names, size.pointCount, newInapiFeed, operation)},
			})
		}
		newest, window := sampleTime(size.pointCount-1), sampleTime(size.pointCount-2)
		addCase("Sample, same bucket", 11, func(store sampleStore, _ int, name string, round int) (int64, error) {
			return 0, store.set(name, newest, int64(round))
		})
		addCase("Extract", 22, func(store sampleStore, index int, name string, _ int) (int64, error) {
			return store.extractMinute(index, name, window), nil
		})
		if size.pointCount == stats.MaxPoints { // new buckets keep a series between half full and full
			addCase("Sample, new bucket", 11, func(store sampleStore, _ int, name string, round int) (int64, error) {
				return 0, store.set(name, sampleTime(size.pointCount+round), int64(round))
			})
		}
	}
	return cases
}

// newSampleImplementation builds its points on first use, so that they add no
// garbage collection cost to earlier cases. Result uses a separate store.
func newSampleImplementation(title string, names []string, pointCount int, newStore func([]string, int) sampleStore, operation sampleOperation) Implementation {
	type result struct {
		Value  int64
		Points [][2]int64
	}
	store := sync.OnceValue(func() sampleStore { return newStore(names, pointCount) })
	var next, round int
	c := newImplementation(title, func() (result, error) {
		fresh, last := newStore(names, pointCount), names[len(names)-1]
		value, err := operation(fresh, len(names)-1, last, 0)
		return result{value, fresh.listPoints(last)}, err
	})
	c.Run = func() error {
		_, err := operation(store(), next, names[next], round)
		if next++; next == len(names) {
			next, round = 0, round+1
		}
		return err
	}
	return c
}
