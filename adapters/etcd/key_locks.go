package etcd

import (
	"context"
	"sync"
)

// keyLocks serializes the updates of contended keys. Without it, n writers would
// send n² transactions, and one could starve.
type keyLocks struct {
	mu    sync.Mutex
	byKey map[string]*keyLock
}

type keyLock struct {
	semaphore  chan struct{} // full while the lock is held; senders are served in FIFO order
	references int
}

func (locks *keyLocks) isContended(key string) bool {
	locks.mu.Lock()
	defer locks.mu.Unlock()
	return locks.byKey[key] != nil
}

// acquire blocks until the caller holds the lock of key.
func (locks *keyLocks) acquire(ctx context.Context, key string) (release func(), err error) {
	q := locks.addReferences(key, +1)
	select {
	case q.semaphore <- struct{}{}:
		return func() { <-q.semaphore; locks.addReferences(key, -1) }, nil
	case <-ctx.Done():
		locks.addReferences(key, -1)
		return nil, ctx.Err()
	}
}

// addReferences adds n references to the lock of key, which exists only while it has any.
func (locks *keyLocks) addReferences(key string, n int) *keyLock {
	locks.mu.Lock()
	defer locks.mu.Unlock()
	if locks.byKey == nil {
		locks.byKey = map[string]*keyLock{}
	}
	q := locks.byKey[key]
	if q == nil {
		q = &keyLock{semaphore: make(chan struct{}, 1)}
		locks.byKey[key] = q
	}
	if q.references += n; q.references == 0 {
		delete(locks.byKey, key)
	}
	return q
}
