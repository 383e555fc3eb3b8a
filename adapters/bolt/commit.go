package bolt

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// version is the value of a key: a shadow, or none.
type version struct {
	shadow shadow.Shadow
	exists bool
}

func (s *Store) getCommitted(key string) version {
	current, err := s.committed.Get(context.Background(), key)
	return version{current, err == nil}
}

// batch is the writes of one transaction, at most one for each key.
type batch struct {
	writes []write
	done   chan struct{} // closed once err is set and the writes are visible
	err    error
}

// compareAndSwap commits w if its key still has the version expected. If another
// write of that key is pending, it waits for that one and returns false.
func (s *Store) compareAndSwap(ctx context.Context, expected version, w write) (stored bool, err error) {
	b, enqueued, err := s.enqueueWrite(ctx, expected, w)
	if b == nil {
		return false, err
	}
	select {
	case <-ctx.Done():
		return false, ctx.Err()
	case <-b.done:
	}
	if !enqueued {
		return false, nil
	}
	return b.err == nil, b.err
}

// enqueueWrite returns the batch that has a write of w's key, if any, and whether that write is w.
func (s *Store) enqueueWrite(ctx context.Context, expected version, w write) (b *batch, enqueued bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.checkUsable(ctx); err != nil {
		return nil, false, err
	}
	if b := s.pending[w.key]; b != nil {
		return b, false, nil
	}
	if current := s.getCommitted(w.key); current.exists != expected.exists || !current.shadow.Equal(expected.shadow) {
		return nil, false, nil
	}
	if s.queued == nil {
		s.queued = &batch{done: make(chan struct{})}
		s.batchQueued.Signal()
	}
	s.queued.writes = append(s.queued.writes, w)
	s.pending[w.key] = s.queued
	return s.queued, true, nil
}

// commitBatches runs until Close. It has no timer: a batch is whatever was queued
// during the previous transaction.
func (s *Store) commitBatches() {
	// A transaction that fails in its last sync may still be in the file. The next
	// one first restores its keys, so that no shadow mixes the parts of two versions.
	reverts := map[string]write{}
	for b := s.waitForBatch(); b != nil; b = s.waitForBatch() {
		err := commitWrites(s.db, slices.Concat(slices.Collect(maps.Values(reverts)), b.writes))
		if err == nil {
			clear(reverts)
		} else {
			b.err = fmt.Errorf("bolt: commit to %q: %w", s.db.Path(), err)
			for _, w := range b.writes {
				reverts[w.key] = newWrite(w.key, s.getCommitted(w.key), shadow.AllParts)
			}
		}
		s.finishBatch(b)
	}
}

func commitWrites(db *bbolt.DB, writes []write) error {
	return db.Update(func(tx *bbolt.Tx) error {
		for _, w := range writes {
			if err := w.applyTo(tx); err != nil {
				return err
			}
		}
		return nil
	})
}

// waitForBatch returns nil once the store is closed and nothing is queued.
func (s *Store) waitForBatch() (b *batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.queued == nil && s.lifetime.Err() == nil {
		s.batchQueued.Wait()
	}
	b, s.queued = s.queued, nil
	return b
}

// finishBatch makes the writes of a committed batch visible, and releases its callers.
func (s *Store) finishBatch(b *batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range b.writes {
		delete(s.pending, w.key)
		switch {
		case b.err != nil:
		case w.exists:
			s.committed.Set(w.key, w.shadow)
		default:
			_ = s.committed.Delete(context.Background(), w.key) // the key is valid
		}
	}
	close(b.done)
}
