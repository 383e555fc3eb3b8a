package stats_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fleetspec/fleetspec/stats"
)

func BenchmarkFeed(b *testing.B) {
	const seriesCount = 50
	for _, pointCount := range []int{360, 3600} {
		feed, names := stats.NewFeed(10*time.Second), make([]string, seriesCount)
		newest := noon.Add(time.Duration(pointCount) * 10 * time.Second)
		for i := range names {
			names[i] = fmt.Sprintf("metric/%04d", i)
			for k := range pointCount {
				if err := feed.Set(names[i], noon.Add(time.Duration(k+1)*10*time.Second), int64(k)); err != nil {
					b.Fatal(err)
				}
			}
		}
		run := func(title string, operation func(i int) error) {
			b.Run(fmt.Sprint(title, "/", pointCount), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					if err := operation(i); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("Set", func(i int) error { return feed.Set(names[i%seriesCount], newest, int64(i)) })
		window := newest.Add(-time.Second)
		run("Extract", func(i int) error {
			feed.Extract(names[i%seriesCount], time.Minute, window)
			return nil
		})
		for _, cycle := range []time.Duration{10 * time.Second, time.Minute} {
			server := stats.NewFeed(cycle)
			run(fmt.Sprint("Merge into ", cycle), func(int) error { return server.Merge(feed) })
		}
		_, cursor := feed.ReadSince(stats.Cursor{})
		run("ReadSince", func(i int) error {
			for _, name := range names {
				if err := feed.Set(name, newest, int64(i)); err != nil {
					return err
				}
			}
			_, cursor = feed.ReadSince(cursor)
			return nil
		})
	}
}
