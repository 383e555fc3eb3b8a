package etcd_test

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func BenchmarkList(b *testing.B) {
	for _, count := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := startServer(b)
			s.createShadows(count)
			store := s.newStore(etcd.Config{})
			for b.Loop() {
				for _, err := range store.List(b.Context(), "") {
					require.NoError(b, err)
				}
			}
		})
	}
}

// benchmarkLatency reports the percentiles of a measurement, on an idle store and
// while writers change the reports of 2,000 nodes as fast as they can.
func benchmarkLatency(b *testing.B, prepare func(testing.TB, *server) (measure func(n int) time.Duration)) {
	const nodeCount = 2000
	for _, writerCount := range []int{0, 4} {
		b.Run(fmt.Sprint("writers=", writerCount), func(b *testing.B) {
			s := startServer(b)
			s.createShadows(nodeCount)
			measure, store := prepare(b, s), s.newStore(etcd.Config{})
			var group sync.WaitGroup
			b.Cleanup(group.Wait)
			var reportCount atomic.Int64
			for range writerCount {
				group.Go(func() {
					for ctx := b.Context(); ctx.Err() == nil; {
						n := int(reportCount.Add(1))
						_, err := store.Update(ctx, getNodeKey(n%nodeCount), replaceReport(n, 4000))
						assert.True(b, err == nil || ctx.Err() != nil, "%v", err)
					}
				})
			}
			var latencies []time.Duration
			for b.Loop() {
				latencies = append(latencies, measure(len(latencies)+1))
			}
			slices.Sort(latencies)
			b.ReportMetric(latencies[len(latencies)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(latencies[len(latencies)*99/100].Seconds()*1000, "p99-ms")
			b.ReportMetric(float64(reportCount.Load())/b.Elapsed().Seconds(), "reports/s")
		})
	}
}

// BenchmarkWatchDesire measures from the return of Update to the event on another store.
func BenchmarkWatchDesire(b *testing.B) {
	benchmarkLatency(b, func(t testing.TB, s *server) func(int) time.Duration {
		writer, watcher, received := s.newStore(etcd.Config{}), s.newStore(etcd.Config{}), make(chan struct{}, 1)
		var group sync.WaitGroup
		t.Cleanup(group.Wait)
		group.Go(func() {
			for event, err := range watcher.Watch(t.Context(), "") {
				assert.True(t, err == nil || t.Context().Err() != nil, "%v", err)
				if event.Type == shadow.Synced || event.Key == "target" {
					received <- struct{}{}
				}
			}
		})
		<-received
		return func(n int) time.Duration {
			setValue(t, writer, "target", n)
			start := time.Now()
			<-received
			return time.Since(start)
		}
	})
}

// BenchmarkPush measures from the call of Update to Apply, through a second server.
func BenchmarkPush(b *testing.B) { benchmarkLatency(b, startAgent) }
