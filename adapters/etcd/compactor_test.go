package etcd_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const smallQuota, reportSize = 8 << 20, 19_000

// withQuota also shortens the interval at which etcd commits and measures its
// database, which would otherwise span a large share of so small a quota.
func withQuota(quotaBytes int64) func(*embed.Config) {
	return func(config *embed.Config) {
		config.QuotaBackendBytes, config.BackendBatchLimit, config.UnsafeNoFsync = quotaBytes, 20, true
	}
}

// writeReports writes about totalBytes of changing reports, and stops at an error.
func writeReports(t *testing.T, store shadow.Store, key string, totalBytes int) (err error) {
	for n := 0; n < totalBytes/reportSize && err == nil; n++ {
		_, err = store.Update(t.Context(), key, replaceReport(n, reportSize))
	}
	return err
}

func (s *server) getDatabaseSize() int64 { return s.running.Server.Backend().Size() }

func TestChangingReportsStayBelowQuota(t *testing.T) {
	for _, storeCount := range []int{1, 8} {
		s := startServer(t, withQuota(smallQuota))
		var group sync.WaitGroup
		for i := range storeCount {
			store := s.newStore(etcd.Config{})
			group.Go(func() { assert.NoError(t, writeReports(t, store, getNodeKey(i), 6*smallQuota/storeCount)) })
		}
		group.Wait()
		t.Logf("%d stores: %d of %d bytes", storeCount, s.getDatabaseSize(), smallQuota)
		_, err := s.newClient().Get(t.Context(), "/", clientv3.WithRev(s.running.Server.KV().Rev()-10))
		assert.NoError(t, err, "recent history is kept")
	}
}

func TestIdleReportsStayBelowQuota(t *testing.T) {
	const quota, nodeCount, reportCount = 1 << 20, 16, 1000 // over 3 MB of history
	s := startServer(t, withQuota(quota))
	store := s.newStore(etcd.Config{})
	var group sync.WaitGroup
	for i := range nodeCount {
		group.Go(func() {
			var err error
			for n := uint64(0); n < reportCount && err == nil; n++ {
				_, err = store.Update(t.Context(), getNodeKey(i), recordContact(n))
			}
			assert.NoError(t, err)
		})
	}
	group.Wait()
	t.Logf("%d of %d bytes", s.getDatabaseSize(), quota)
}

func TestShortLivedStoresStayBelowQuota(t *testing.T) {
	client := startServer(t, withQuota(smallQuota)).newClient()
	for n := range 3 * smallQuota / 2 / reportSize {
		store, err := etcd.New(client, etcd.Config{})
		require.NoError(t, err)
		updateShadow(t, store, "n", replaceReport(n, reportSize))
	}
}

func TestDisabledCompactionFillsQuota(t *testing.T) {
	store := startServer(t, withQuota(smallQuota)).newStore(etcd.Config{DisableCompaction: true})
	assert.ErrorIs(t, writeReports(t, store, "n", 2*smallQuota), rpctypes.ErrNoSpace)
}

func TestHealthyEtcdIsNotCompacted(t *testing.T) {
	s := startServer(t, withQuota(smallQuota))
	compactionCount := 0
	store := s.newStore(etcd.Config{}, afterReply(func(*pb.CompactionResponse) error { compactionCount++; return nil }))
	for range 4 {
		require.NoError(t, writeReports(t, store, "n", smallQuota/3))
		s.compact() // as auto-compaction would
	}
	assert.Zero(t, compactionCount)
}

func TestAutoCompactedEtcdOverHalfFullIsNotCompacted(t *testing.T) {
	s := startServer(t, withQuota(smallQuota))
	client, compactionCount := s.newClient(), 0
	for i := range 150 {
		_, err := client.Put(t.Context(), "/another/"+getNodeKey(i), strings.Repeat("x", smallQuota/256))
		require.NoError(t, err)
	}
	store := s.newStore(etcd.Config{}, afterReply(func(*pb.CompactionResponse) error { compactionCount++; return nil }))
	for range 48 { // each retention period is shorter than a window
		require.NoError(t, writeReports(t, store, "n", smallQuota/128))
		s.compact()
	}
	assert.Zero(t, compactionCount)
	require.NoError(t, writeReports(t, store, "n", smallQuota))
	assert.Positive(t, compactionCount, "once nothing else compacts, the store does")
}

func TestWithoutPermissionToCompact(t *testing.T) {
	s := startServer(t, withQuota(smallQuota))
	store, root := s.enableAuth(), s.newUserClient("root")
	err := writeReports(t, store, "n", 2*smallQuota)
	require.ErrorIs(t, err, etcd.ErrNearQuota)
	assert.NotErrorIs(t, err, etcd.ErrUnknownOutcome)
	assert.Greater(t, s.getDatabaseSize(), int64(smallQuota/10*9))
	reply, err := root.Put(t.Context(), "/another/program", "")
	require.NoError(t, err, "etcd has raised no alarm")

	_, err = root.Compact(t.Context(), reply.Header.Revision, clientv3.WithCompactPhysical())
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		s.running.Server.Backend().ForceCommit() // measures the database
		_, err = store.Update(t.Context(), "n", recordContact(1))
		return !errors.Is(err, etcd.ErrNearQuota)
	}, time.Minute, 50*time.Millisecond)
	assert.NoError(t, err)
}
