// Package bolt is a durable [shadow.Store] in one file, for a single server.
//
// A write returns once it is on disk, and no reader sees it earlier. Concurrent
// writes share a transaction. All shadows are also held in memory, parsed, so
// reads never access the file.
package bolt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"go.etcd.io/bbolt"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// ErrClosed is returned by the methods of a closed Store, and ends its watches.
var ErrClosed = errors.New("bolt: the store is closed")

// Store is a [shadow.Store] on a bbolt file. Create one with [Open].
type Store struct {
	db *bbolt.DB
	// committed holds exactly the durable shadows. It changes only under mu.
	committed shadow.MemoryStore

	lifetime    context.Context // canceled by Close, with the cause ErrClosed
	endLifetime context.CancelCauseFunc
	committer   sync.WaitGroup

	mu          sync.Mutex
	batchQueued sync.Cond         // also signaled by Close
	queued      *batch            // the next transaction, or nil
	pending     map[string]*batch // the keys of the queued and the running transaction
}

var _ shadow.Store = (*Store)(nil)

// Open opens the file at path, or creates it with mode 0600 in a directory that
// exists. It verifies the whole file and loads every shadow. It does not change a
// file that it refuses with [ErrLocked], [ErrForeign], [ErrNewerFormat] or [ErrDamaged].
func Open(path string) (*Store, error) {
	s := &Store{pending: map[string]*batch{}}
	var err error
	if s.db, err = openAndLoad(path, &s.committed); err != nil {
		return nil, fmt.Errorf("bolt: open %q: %w", path, err)
	}
	s.batchQueued.L = &s.mu
	s.lifetime, s.endLifetime = context.WithCancelCause(context.Background())
	s.committer.Go(s.commitBatches)
	return s, nil
}

// Close ends all watches, commits the queued writes and releases the file.
// Calling it again has no effect.
func (s *Store) Close() error {
	s.mu.Lock()
	s.endLifetime(ErrClosed)
	s.batchQueued.Signal()
	s.mu.Unlock()
	s.committer.Wait()
	return s.db.Close()
}

func (s *Store) checkUsable(ctx context.Context) error {
	if s.lifetime.Err() != nil {
		return ErrClosed
	}
	return ctx.Err()
}

// Get implements [shadow.Store].
func (s *Store) Get(ctx context.Context, key string) (shadow.Shadow, error) {
	if err := s.checkUsable(ctx); err != nil {
		return shadow.Shadow{}, err
	}
	return s.committed.Get(ctx, key)
}

// Update implements [shadow.Store]. change runs on the caller's goroutine, outside
// any lock or transaction. If ctx ends while the write is being committed, Update
// returns ctx's error and the write may still be stored.
func (s *Store) Update(ctx context.Context, key string, change func(*shadow.Shadow) error) (shadow.Shadow, error) {
	for {
		if err := cmp.Or(s.checkUsable(ctx), shadow.CheckKey(key)); err != nil {
			return shadow.Shadow{}, err
		}
		before := s.getCommitted(key)
		after := before.shadow
		changed, err := after.Apply(change)
		if err != nil {
			return shadow.Shadow{}, err
		}
		if changed == 0 {
			return after, nil
		}
		if !before.exists {
			changed = shadow.AllParts
		}
		switch stored, err := s.compareAndSwap(ctx, before, newWrite(key, version{after, true}, changed)); {
		case err != nil:
			return shadow.Shadow{}, err
		case stored:
			return after, nil
		}
	}
}

// Delete implements [shadow.Store].
func (s *Store) Delete(ctx context.Context, key string) error {
	for {
		if err := cmp.Or(s.checkUsable(ctx), shadow.CheckKey(key)); err != nil {
			return err
		}
		before := s.getCommitted(key)
		if !before.exists {
			return nil
		}
		if stored, err := s.compareAndSwap(ctx, before, write{key: key}); stored || err != nil {
			return err
		}
	}
}

// List implements [shadow.Store].
func (s *Store) List(ctx context.Context, prefix string) iter.Seq2[shadow.Entry, error] {
	return iterateUntilClosed(ctx, s, prefix, s.committed.List)
}

// Watch implements [shadow.Store]. Close ends it with [ErrClosed].
func (s *Store) Watch(ctx context.Context, prefix string) iter.Seq2[shadow.Event, error] {
	return iterateUntilClosed(ctx, s, prefix, s.committed.Watch)
}

func iterateUntilClosed[T any](ctx context.Context, s *Store, prefix string, iterate func(context.Context, string) iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		if err := s.checkUsable(ctx); err != nil {
			yield(zero, err)
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.lifetime, cancel)()
		for value, err := range iterate(ctx, prefix) {
			if err = cmp.Or(s.checkUsable(ctx), err); err != nil {
				yield(zero, err)
				return
			}
			if !yield(value, nil) {
				return
			}
		}
	}
}
