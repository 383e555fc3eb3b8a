package etcd

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"go.etcd.io/etcd/api/v3/mvccpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// batchSize is how many changed shadows a watch reads in one transaction. etcd
// allows 128 operations by default, and a changed desire waits for one batch.
const batchSize = 16

// Watch implements [shadow.Store]. Once it has yielded Synced it survives any
// outage: it compares the stored heads with those that it has yielded, and yields
// the differences, deletions included. After etcd is restored from a snapshot,
// those are older states.
func (s *Store) Watch(ctx context.Context, prefix string) iter.Seq2[shadow.Event, error] {
	return newSequence(ctx, func(emit func(shadow.Event) error) error {
		w := watch{store: s, prefix: prefix, emit: emit, known: map[string]version{}}
		for {
			err := w.followStream(ctx)
			if errors.Is(err, errStopped) {
				return err
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			// A request on a closed client can look like one that was interrupted or timed out.
			if closedErr := s.client.Ctx().Err(); closedErr != nil {
				return fmt.Errorf("watch the shadows under %q: the etcd client is closed: %w", prefix, closedErr)
			}
			isRecoverable := isTransient(err) || errors.Is(err, rpctypes.ErrCompacted) || errors.Is(err, errStreamInterrupted)
			if !w.isSynced || !isRecoverable {
				return fmt.Errorf("watch the shadows under %q: %w", prefix, err)
			}
			if err := waitBeforeRetry(ctx); err != nil {
				return err
			}
		}
	})
}

type watch struct {
	store    *Store
	prefix   string
	emit     func(shadow.Event) error
	known    map[string]version // of each shadow that the reader has
	isSynced bool
}

// followStream opens a stream, emits what changed before that, and then its
// changes, until an error.
func (w *watch) followStream(ctx context.Context) error {
	st, err := w.store.openStream(ctx, w.prefix)
	if err != nil {
		return err
	}
	defer st.cancel(nil)
	if w.isSynced {
		err = w.emitDifferences(ctx)
	} else if err = w.store.scan(ctx, w.prefix, w.emitRecord); err == nil {
		w.isSynced = true
		err = w.emit(shadow.Event{Type: shadow.Synced})
	}
	for err == nil {
		var changes []keyChange
		if changes, err = st.waitForChanges(); err != nil {
			break
		}
		var keys []string
		for _, change := range changes {
			if change.revision > w.known[change.key].revision {
				keys = append(keys, change.key)
			}
		}
		err = w.emitKeys(ctx, keys)
	}
	return err
}

// emitDifferences emits the shadows whose stored version is not the known one.
func (w *watch) emitDifferences(ctx context.Context) error {
	deleted := maps.Clone(w.known)
	var changed []string
	err := w.store.scanHeads(ctx, w.prefix, func(heads []*mvccpb.KeyValue) error {
		for _, head := range heads {
			key := w.store.layout.shadowKey(headPart, head)
			if delete(deleted, key); w.known[key] != getVersion(head) {
				changed = append(changed, key)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.emitKeys(ctx, append(changed, slices.Sorted(maps.Keys(deleted))...))
}

// emitKeys reads and emits the current state of each key.
func (w *watch) emitKeys(ctx context.Context, keys []string) error {
	for batch := range slices.Chunk(keys, batchSize) {
		var gets []clientv3.Op
		for _, key := range batch {
			gets = append(gets, w.store.layout.buildPartOps(key, clientv3.OpGet)...)
		}
		reply, err := w.store.read(ctx, nil, gets, nil)
		if err != nil {
			return err
		}
		for i, key := range batch {
			r, err := w.store.layout.decodeGets(key, reply, i*len(parts))
			if err == nil {
				err = w.emitRecord(r)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// emitRecord emits r, unless the reader has it already.
func (w *watch) emitRecord(r record) error {
	switch {
	case w.known[r.Key] == r.version:
		return nil
	case !r.exists():
		delete(w.known, r.Key)
		return w.emit(shadow.Event{Type: shadow.Deleted, Entry: r.Entry})
	}
	w.known[r.Key] = r.version
	return w.emit(shadow.Event{Type: shadow.Put, Entry: r.Entry})
}
