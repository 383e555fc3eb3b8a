package etcd

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/metadata"
)

var (
	// errStreamInterrupted reports a stream that may have missed events.
	errStreamInterrupted = errors.New("the stream was interrupted")
	errStreamTimeout     = fmt.Errorf("no response on the stream: %w", context.DeadlineExceeded)
)

// stream follows the heads under a prefix. It holds each changed key at most twice
// however slowly it is read, where the client would buffer every event.
type stream struct {
	ctx    context.Context //nolint:containedctx // its cause is why the stream ended
	cancel context.CancelCauseFunc
	notify chan struct{} // signals that a queue may have keys

	mu              sync.Mutex
	desires, others keyQueue
}

// openStream returns once etcd sends every later change. The caller cancels the stream.
func (s *Store) openStream(ctx context.Context, prefix string) (*stream, error) {
	// A member that is partitioned from its cluster would otherwise send no events and no error.
	ctx = clientv3.WithRequireLeader(ctx)
	// Watches with equal metadata share a gRPC stream, and with it an auth token that expires.
	ctx, cancel := context.WithCancelCause(metadata.AppendToOutgoingContext(ctx, "fleetspec-watch", rand.Text()))
	st := &stream{ctx: ctx, cancel: cancel, notify: make(chan struct{}, 1)}
	watchdog := time.AfterFunc(s.timeout, func() {
		if ctx.Err() == nil {
			cancel(errStreamTimeout)
			s.reconnect()
		}
	})
	replies := s.client.Watch(ctx, s.layout.key(headPart, prefix), clientv3.WithPrefix(), clientv3.WithCreatedNotify())
	created, isOpen := <-replies
	if err := created.Err(); err != nil || !isOpen {
		watchdog.Stop()
		cancel(cmp.Or(err, errStreamInterrupted))
		return nil, context.Cause(ctx)
	}
	go func() {
		defer watchdog.Stop()
		clusterID, revision := created.Header.GetClusterId(), created.Header.GetRevision()
		for reply := range replies {
			if err := reply.Err(); err != nil {
				cancel(err)
				return
			}
			if reply.Header.GetClusterId() != clusterID || reply.Header.GetRevision() < revision {
				break // etcd was restored or replaced
			}
			revision = reply.Header.GetRevision()
			watchdog.Reset(s.timeout)
			st.addEvents(s.layout, reply.Events)
		}
		cancel(errStreamInterrupted)
	}()
	go s.requestProgress(ctx)
	if conn := s.client.ActiveConnection(); conn != nil {
		// The client would resume at its last revision, which a restored etcd may have reused.
		go func() {
			conn.WaitForStateChange(ctx, connectivity.Ready)
			cancel(errStreamInterrupted)
		}()
	}
	return st, nil
}

// requestProgress makes etcd respond on the stream of ctx while no key changes.
func (s *Store) requestProgress(ctx context.Context) {
	for ticks := time.Tick(max(s.timeout/3, time.Millisecond)); ; {
		select {
		case <-ticks:
			_ = s.client.RequestProgress(ctx) // the watchdog detects a failure
		case <-ctx.Done():
			return
		}
	}
}

func (st *stream) addEvents(l layout, events []*clientv3.Event) {
	st.mu.Lock()
	defer st.mu.Unlock()
	for _, event := range events {
		queue := &st.others
		if bytes.HasSuffix(event.Kv.Value, []byte(desireChangedSuffix)) {
			queue = &st.desires
		}
		queue.push(l.shadowKey(headPart, event.Kv), event.Kv.ModRevision)
	}
	select {
	case st.notify <- struct{}{}:
	default:
	}
}

// waitForChanges returns up to batchSize changes. Changed desires come first, as
// nodes wait for them, but leave room for other changes so that none starves.
func (st *stream) waitForChanges() ([]keyChange, error) {
	const reservedCount = 2
	for st.ctx.Err() == nil {
		st.mu.Lock()
		changes := st.desires.pop(nil, batchSize-reservedCount)
		if len(changes) > 0 {
			changes = st.others.pop(changes, reservedCount)
		} else {
			changes = st.others.pop(nil, batchSize)
		}
		st.mu.Unlock()
		if len(changes) > 0 {
			return changes, nil
		}
		select {
		case <-st.notify:
		case <-st.ctx.Done():
		}
	}
	return nil, context.Cause(st.ctx)
}

type keyChange struct {
	key      string
	revision int64
}

// keyQueue is a FIFO queue of distinct keys, each with its newest etcd revision.
type keyQueue struct {
	keys      []string
	revisions map[string]int64
}

func (q *keyQueue) push(key string, revision int64) {
	if q.revisions == nil {
		q.revisions = map[string]int64{}
	}
	if q.revisions[key] == 0 {
		q.keys = append(q.keys, key)
	}
	q.revisions[key] = revision
}

// pop moves up to limit keys to dst.
func (q *keyQueue) pop(dst []keyChange, limit int) []keyChange {
	count := min(limit, len(q.keys))
	for _, key := range q.keys[:count] {
		dst = append(dst, keyChange{key, q.revisions[key]})
		delete(q.revisions, key)
	}
	q.keys = q.keys[count:]
	return dst
}
