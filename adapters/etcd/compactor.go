package etcd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
)

const (
	defaultQuotaBytes = 2 << 30 // etcd's, for a server that does not report its quota
	putOverheadBytes  = 64      // what etcd stores beside a key and its value, roughly
	statusInterval    = time.Second
)

// compactor keeps a store's writes from filling etcd. It runs inside updates, so
// a store that does not write sends nothing.
//
// It divides history into windows. One ends when the database has grown, or the
// store has written, a quarter of the free space. If over half of the quota is
// then in use, the history before that window is compacted.
type compactor struct {
	client      *clientv3.Client
	maintenance clientv3.Maintenance
	timeout     time.Duration

	mu              sync.Mutex
	isChecking      bool
	checkedAt       time.Time
	uncheckedBytes  int64 // written since checkedAt
	checkAfterBytes int64
	rejection       error // wraps ErrNearQuota while writes are refused

	// Only the goroutine that set isChecking uses these.
	window             historyWindow
	isDenied, isFailed bool // the outcomes of the last compaction and the last check
}

type historyWindow struct{ startRevision, minBytesInUse, writtenBytes int64 }

func newCompactor(client *clientv3.Client, timeout time.Duration) *compactor {
	c := &compactor{client: client, maintenance: client.Maintenance, timeout: timeout}
	if conn := client.ActiveConnection(); conn != nil { // the client's own Status dials and authenticates for each call
		c.maintenance = clientv3.NewMaintenanceFromMaintenanceClient(pb.NewMaintenanceClient(conn), client)
	}
	return c
}

// admitWrite counts w, checks etcd's size if that is due, and returns an error if
// w must not be sent. Other writes do not wait for a check.
func (c *compactor) admitWrite(ctx context.Context, w write) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rejection == nil {
		c.uncheckedBytes += int64(w.size + putOverheadBytes*len(w.puts))
	}
	if c.isChecking || c.uncheckedBytes < c.checkAfterBytes && time.Since(c.checkedAt) < statusInterval {
		return c.rejection
	}
	c.window.writtenBytes += c.uncheckedBytes
	c.isChecking, c.uncheckedBytes = true, 0
	c.mu.Unlock()
	freeBytes, err := c.checkSize(ctx)
	if err != nil && !c.isFailed && ctx.Err() == nil {
		c.client.GetLogger().Warn("fleetspec cannot limit the size of etcd; set --auto-compaction-retention", zap.Error(err))
	}
	c.isFailed = err != nil
	c.mu.Lock()
	c.isChecking, c.checkedAt, c.checkAfterBytes, c.rejection = false, time.Now(), freeBytes/64, nil
	if errors.Is(err, ErrNearQuota) {
		c.rejection = err
	}
	return c.rejection
}

// checkSize compacts if that is due, and returns the space left below the quota.
func (c *compactor) checkSize(ctx context.Context) (freeBytes int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	status, err := c.maintenance.Status(ctx, "")
	if err != nil {
		return defaultQuotaBytes, fmt.Errorf("read the status of etcd: %w", err)
	}
	quota, inUse, revision := cmp.Or(status.DbSizeQuota, defaultQuotaBytes), status.DbSizeInUse, status.Header.Revision
	if quota < 0 { // disabled
		quota = defaultQuotaBytes
	}
	freeBytes = max(quota-inUse, quota/32)
	nextWindow := historyWindow{startRevision: revision, minBytesInUse: inUse}
	isFirstCheck := c.window.startRevision == 0
	if isFirstCheck || c.window.startRevision > revision { // the latter after a restore
		c.window = nextWindow
	}
	c.window.minBytesInUse = min(c.window.minBytesInUse, inUse)
	isNearQuota := status.DbSizeQuota > 0 && inUse >= quota/10*9
	isWindowFull := max(c.window.writtenBytes, inUse-c.window.minBytesInUse) >= freeBytes/4
	// A short-lived process never fills a window, so near the quota its first check compacts.
	if isUrgent := isNearQuota && (isFirstCheck || c.isDenied); !isWindowFull && !isUrgent {
		return freeBytes, nil
	}
	if inUse > quota/2 {
		_, err = c.client.Compact(ctx, c.window.startRevision)
		c.isDenied = errors.Is(err, rpctypes.ErrPermissionDenied)
		switch {
		case errors.Is(err, rpctypes.ErrCompacted): // etcd or another program compacts more recent history
			err = nil
		case c.isDenied && isNearQuota:
			return freeBytes, fmt.Errorf("%w: %d of %d bytes are in use; compact it, or grant the root role: %w", ErrNearQuota, inUse, quota, err)
		case err != nil:
			if err = fmt.Errorf("compact etcd at %d of %d bytes in use: %w", inUse, quota, err); !c.isDenied {
				return freeBytes, err // the next check retries
			}
		}
	}
	c.window = nextWindow
	return freeBytes, err
}
