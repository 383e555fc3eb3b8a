// Package etcd is a [shadow.Store] on etcd, which several servers can share.
//
// A shadow takes four etcd keys: one for each side, a small head that every change
// of state replaces, and its liveness. Watches follow the heads, so an unchanged
// report writes about 130 bytes and wakes no watcher.
package etcd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// The defaults of [Config].
const (
	DefaultPrefix     = "/fleetspec/shadows/"
	DefaultPageSize   = 64
	DefaultTimeout    = 10 * time.Second
	DefaultCacheBytes = 128 << 20
)

var (
	// ErrTooLarge is wrapped by the error for a write that is over the request
	// limit of etcd or its client. Nothing was stored.
	ErrTooLarge = errors.New("the write is too large for etcd")
	// ErrUnknownOutcome is wrapped by the error for a write without a definite response.
	// It is stored whole or not at all, possibly after the call has returned.
	ErrUnknownOutcome = errors.New("the write may or may not be stored")
	// ErrNearQuota is wrapped by the error for an update while etcd is at 90% of its
	// quota and the client's user may not compact it. Nothing was stored.
	ErrNearQuota = errors.New("etcd is near its quota")
)

// Config adjusts a Store. The zero value gives the defaults.
type Config struct {
	// Prefix starts every etcd key, and gets a final slash if it has none. Nothing
	// else, not even another store's prefix, may lie below it.
	Prefix string
	// PageSize is how many shadows List and Watch read in one request.
	PageSize int
	// Timeout limits each request to etcd, whose client has no timeout. After a
	// read or a watch's stream has had no response for that long, the client reconnects.
	Timeout time.Duration
	// CacheBytes limits the estimated memory of the parsed shadows that are kept
	// between reads. Every read checks that its entry is current.
	CacheBytes int
	// DisableCompaction leaves etcd's size to its operator. By default, updates
	// compact the older history, of all keys, while over half of the quota is in use.
	DisableCompaction bool
}

// Store keeps shadows in etcd. Its reads are linearizable.
type Store struct {
	client        *clientv3.Client
	layout        layout
	pageSize      int
	timeout       time.Duration
	keyLocks      keyLocks
	cache         recordCache
	compactor     *compactor // nil if compaction is disabled
	reconnectedAt atomic.Pointer[time.Time]
}

var _ shadow.Store = (*Store)(nil)

// New returns a store on the client, which the caller must close. It sends
// no request.
func New(client *clientv3.Client, config Config) (*Store, error) {
	switch {
	case client == nil:
		return nil, errors.New("the etcd client is nil")
	case config.PageSize < 0 || config.Timeout < 0 || config.CacheBytes < 0:
		return nil, fmt.Errorf("PageSize (%d), Timeout (%v) and CacheBytes (%d) must not be negative", config.PageSize, config.Timeout, config.CacheBytes)
	}
	s := &Store{
		client:   client,
		layout:   layout(strings.TrimSuffix(cmp.Or(config.Prefix, DefaultPrefix), "/") + "/"),
		pageSize: cmp.Or(config.PageSize, DefaultPageSize),
		timeout:  cmp.Or(config.Timeout, DefaultTimeout),
		cache:    recordCache{maxBytes: cmp.Or(config.CacheBytes, DefaultCacheBytes), byKey: map[string]record{}},
	}
	if !config.DisableCompaction {
		s.compactor = newCompactor(client, s.timeout)
	}
	return s, nil
}

// Get implements [shadow.Store].
func (s *Store) Get(ctx context.Context, key string) (shadow.Shadow, error) {
	if err := cmp.Or(ctx.Err(), shadow.CheckKey(key)); err != nil {
		return shadow.Shadow{}, err
	}
	found, err := s.load(ctx, key)
	if err == nil && !found.exists() {
		err = fmt.Errorf("%w: %q", shadow.ErrNotFound, key)
	}
	return found.Shadow, err
}

// Update implements [shadow.Store]. It sends the parts that changed in one transaction,
// and may fail with [ErrTooLarge], [ErrNearQuota] or [ErrUnknownOutcome]. It never
// repeats a write whose outcome is unknown, so a change is stored at most once.
//
// After a conflict, this store serializes its updates of that key in FIFO
// order. So change must not wait for another update of the same key.
func (s *Store) Update(ctx context.Context, key string, change func(*shadow.Shadow) error) (shadow.Shadow, error) {
	if err := cmp.Or(ctx.Err(), shadow.CheckKey(key)); err != nil {
		return shadow.Shadow{}, err
	}
	if !s.keyLocks.isContended(key) {
		if result, done, err := s.tryUpdate(ctx, key, change, 1); done {
			return result, err
		}
	}
	release, err := s.keyLocks.acquire(ctx, key)
	if err != nil {
		return shadow.Shadow{}, err
	}
	defer release()
	result, _, err := s.tryUpdate(ctx, key, change, unlimitedAttempts)
	return result, err
}

const unlimitedAttempts = -1

// tryUpdate is done unless all attempts conflict. A failed transaction returns the
// new state, so its retry needs one read less than a competing update.
func (s *Store) tryUpdate(ctx context.Context, key string, change func(*shadow.Shadow) error, attempts int) (_ shadow.Shadow, done bool, err error) {
	before, err := s.load(ctx, key)
	for ; err == nil; attempts-- {
		if attempts == 0 {
			return shadow.Shadow{}, false, nil
		}
		after := before.Shadow
		var changed shadow.Parts
		if changed, err = after.Apply(change); err != nil {
			break
		}
		if changed == 0 {
			return after, true, nil
		}
		var stored bool
		if before, stored, err = s.compareAndSwap(ctx, before, after, changed); stored {
			return after, true, nil
		}
	}
	return shadow.Shadow{}, true, err
}

// compareAndSwap stores after if before is still current, and otherwise returns what is.
func (s *Store) compareAndSwap(ctx context.Context, before record, after shadow.Shadow, changed shadow.Parts) (current record, stored bool, err error) {
	key, w := before.Key, s.layout.buildWrite(before, after, changed)
	if s.compactor != nil {
		if err := s.compactor.admitWrite(ctx, w); err != nil {
			return record{}, false, fmt.Errorf("write the shadow %q: %w", key, err)
		}
	}
	if err := ctx.Err(); err != nil {
		return record{}, false, err
	}
	reply, err := s.commit(ctx, w.conditions, w.puts, w.elseOps)
	switch {
	case isTooLarge(err):
		return record{}, false, fmt.Errorf("%w: %d bytes for the shadow %q; write one side at a time, or raise etcd's "+
			"--max-request-bytes (1.5 MiB by default) and the client's MaxCallSendMsgSize: %w", ErrTooLarge, w.size, key, err)
	case err != nil:
		return record{}, false, wrapWriteError(key, err)
	case reply.Succeeded:
		if revision := reply.Header.Revision; w.head != "" {
			s.cache.set(record{shadow.Entry{Key: key, Shadow: after}, version{revision, w.head}, revision})
		}
		return record{}, true, nil
	case w.elseOps == nil:
		current, err = s.load(ctx, key)
	default:
		current, err = s.layout.decodeGets(key, reply, 0)
	}
	return current, false, err
}

// Delete implements [shadow.Store]. It may fail with [ErrUnknownOutcome].
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := cmp.Or(ctx.Err(), shadow.CheckKey(key)); err != nil {
		return err
	}
	s.cache.remove(key)
	if _, err := s.commit(ctx, nil, s.layout.buildPartOps(key, clientv3.OpDelete), nil); err != nil {
		return wrapWriteError(key, err)
	}
	return nil
}

func (s *Store) commit(ctx context.Context, conditions []clientv3.Cmp, thenOps, elseOps []clientv3.Op) (*clientv3.TxnResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	return s.client.Txn(ctx).If(conditions...).Then(thenOps...).Else(elseOps...).Commit()
}

// getStatusCode returns the gRPC code, which the client wraps in a type of its own for
// the errors that it knows.
func getStatusCode(err error) codes.Code {
	if known, ok := errors.AsType[rpctypes.EtcdError](err); ok {
		return known.Code()
	}
	return status.Code(err)
}

// isTooLarge covers etcd's own limit, and gRPC's on either end.
func isTooLarge(err error) bool {
	return errors.Is(err, rpctypes.ErrRequestTooLarge) ||
		getStatusCode(err) == codes.ResourceExhausted && strings.Contains(err.Error(), "larger than max")
}

// wrapWriteError treats the outcome as unknown unless etcd rejected the request. A full
// database is not a rejection: the write that fills it is applied, and still fails.
func wrapWriteError(key string, err error) error {
	switch getStatusCode(err) {
	case codes.InvalidArgument, codes.PermissionDenied, codes.Unauthenticated:
		return fmt.Errorf("write the shadow %q: %w", key, err)
	default:
		return fmt.Errorf("write the shadow %q: %w: %w", key, ErrUnknownOutcome, err)
	}
}
