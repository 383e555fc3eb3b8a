package bolt

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// BenchmarkFleet uses 10,000 nodes with the medium workload. At the default
// interval of 20 s they send 500 reports a second.
func BenchmarkFleet(b *testing.B) {
	const nodeCount = 10_000
	documents, path := workload.Shapes()[1].Generate(1), makePath(b)
	store := openStore(b, path)
	touch := func(s *shadow.Shadow) error {
		s.Touch(time.Now())
		return nil
	}
	changeReport := func(s *shadow.Shadow) error {
		s.Touch(time.Now())
		_, err := s.Reported.Replace([][]byte{documents.Report, documents.NextReport}[s.Reported.Revision()%2])
		return err
	}
	runUpdates := func(b *testing.B, updateCount, writerCount int, change func(*shadow.Shadow) error) {
		var started atomic.Int64
		var writers sync.WaitGroup
		for range writerCount {
			writers.Go(func() {
				for i := int(started.Add(1)); i <= updateCount; i = int(started.Add(1)) {
					update(b, store, strconv.Itoa(i%nodeCount*7919%nodeCount), change) // in scattered order
				}
			})
		}
		writers.Wait()
	}
	runUpdates(b, nodeCount, 256, func(s *shadow.Shadow) error {
		if _, err := s.Desired.Replace(documents.Desire); err != nil {
			return err
		}
		return changeReport(s)
	})
	for _, c := range []struct {
		name   string
		change func(*shadow.Shadow) error
	}{{"changed", changeReport}, {"unchanged", touch}} {
		for _, writerCount := range []int{1, 64} {
			b.Run(fmt.Sprintf("%s/writers=%d", c.name, writerCount), func(b *testing.B) {
				firstID, firstBytes := getTransactionID(b, store), getAllocatedBytes(store)
				runUpdates(b, b.N, writerCount, c.change)
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "reports/s")
				b.ReportMetric(float64(b.N)/float64(getTransactionID(b, store)-firstID), "reports/commit")
				b.ReportMetric(float64(getAllocatedBytes(store)-firstBytes)/float64(b.N), "disk-B/report")
			})
		}
	}
	b.Run("backup", func(b *testing.B) {
		var maxLatency time.Duration
		for b.Loop() {
			result := make(chan error, 1)
			go func() { result <- store.Backup(b.Context(), makePath(b)) }()
			for len(result) == 0 {
				start := time.Now()
				update(b, store, "0", changeReport)
				maxLatency = max(maxLatency, time.Since(start))
			}
			require.NoError(b, <-result)
		}
		b.ReportMetric(maxLatency.Seconds()*1000, "max-write-ms")
	})
	require.NoError(b, store.Close())
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			reopened, err := Open(path)
			require.NoError(b, err)
			require.NoError(b, reopened.Close())
		}
	})
}
