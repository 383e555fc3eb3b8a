package etcd

import (
	"context"
	"errors"
	"fmt"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/codes"
)

// load reads one shadow; only its liveness if the cached version is current.
func (s *Store) load(ctx context.Context, key string) (record, error) {
	var conditions []clientv3.Cmp
	allParts := s.layout.buildPartOps(key, clientv3.OpGet)
	thenOps, elseOps := allParts, []clientv3.Op(nil)
	r, isCached := s.cache.get(key)
	if isCached {
		conditions = []clientv3.Cmp{
			s.layout.compareRevision(headPart, key, r.revision),
			clientv3.Compare(clientv3.Value(s.layout.key(headPart, key)), "=", r.head),
		}
		thenOps, elseOps = allParts[livenessPart:], allParts
	}
	reply, err := s.read(ctx, conditions, thenOps, elseOps)
	if err != nil {
		return record{}, fmt.Errorf("read the shadow %q: %w", key, err)
	}
	if !isCached || !reply.Succeeded {
		if r, err = s.layout.decodeGets(key, reply, 0); err == nil {
			s.cache.set(r)
		}
		return r, err
	}
	if liveness := getKeyValues(reply, 0); len(liveness) > 0 {
		r.livenessRevision = liveness[0].ModRevision
		err = s.layout.decodePart(&r, livenessPart, liveness[0])
		return r, err
	}
	if r.livenessRevision != 0 { // the cached liveness is no longer stored
		s.cache.remove(key)
		return s.load(ctx, key)
	}
	return r, nil
}

// read retries until the timeout, because the client treats every transaction as
// a write and does not retry it.
func (s *Store) read(parent context.Context, conditions []clientv3.Cmp, thenOps, elseOps []clientv3.Op) (*clientv3.TxnResponse, error) {
	ctx, cancel := context.WithTimeout(parent, s.timeout)
	defer cancel()
	for {
		reply, err := s.client.Txn(ctx).If(conditions...).Then(thenOps...).Else(elseOps...).Commit()
		if !isTransient(err) {
			return reply, err
		}
		if ctxErr := waitBeforeRetry(ctx); ctxErr != nil {
			if parent.Err() == nil {
				s.reconnect()
			}
			if !errors.Is(err, ctxErr) {
				err = fmt.Errorf("%w, after: %w", ctxErr, err)
			}
			return nil, err
		}
	}
}

// isTransient reports whether etcd was unreachable or had no leader.
func isTransient(err error) bool {
	code := getStatusCode(err)
	return code == codes.Unavailable || code == codes.DeadlineExceeded || errors.Is(err, context.DeadlineExceeded)
}

func waitBeforeRetry(ctx context.Context) error {
	select {
	case <-time.After(100 * time.Millisecond):
	case <-ctx.Done():
	}
	return ctx.Err()
}
