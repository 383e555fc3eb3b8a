package shadow

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// MemoryStore is a [Store] for one process, without persistence. The zero
// value is ready, and must not be copied after use.
type MemoryStore struct {
	mu       sync.RWMutex
	shadows  map[string]*Shadow // each write stores a new pointer
	watchers map[*watcher]bool
}

var _ Store = (*MemoryStore)(nil)

// watcher collects the keys that have changed, so it holds at most one entry for
// each however slowly it is read.
type watcher struct {
	prefix string
	dirty  map[string]bool // guarded by the store's lock
	notify chan struct{}
}

func (m *MemoryStore) load(key string) *Shadow {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.shadows[key]
}

// Get implements Store.
func (m *MemoryStore) Get(ctx context.Context, key string) (Shadow, error) {
	if err := cmp.Or(ctx.Err(), CheckKey(key)); err != nil {
		return Shadow{}, err
	}
	if s := m.load(key); s != nil {
		return *s, nil
	}
	return Shadow{}, fmt.Errorf("%w: %q", ErrNotFound, key)
}

// Update implements Store. No lock is held while change runs.
func (m *MemoryStore) Update(ctx context.Context, key string, change func(*Shadow) error) (Shadow, error) {
	for {
		if err := cmp.Or(ctx.Err(), CheckKey(key)); err != nil {
			return Shadow{}, err
		}
		var before Shadow
		old := m.load(key)
		if old != nil {
			before = *old
		}
		after := new(before)
		changed, err := after.Apply(change)
		if err != nil {
			return Shadow{}, err
		}
		if changed == 0 || m.compareAndSwap(key, old, after, old == nil || changed.IncludesState()) {
			return *after, nil
		}
	}
}

// Set stores s under key as it is, without the checks of Update, and notifies
// watchers as Update does. With it a persistent Store can serve Get, List and
// Watch from a MemoryStore that holds what it has committed.
func (m *MemoryStore) Set(key string, s Shadow) {
	for {
		old := m.load(key)
		if m.compareAndSwap(key, old, &s, old == nil || s.ChangedParts(*old).IncludesState()) {
			return
		}
	}
}

// Delete implements Store.
func (m *MemoryStore) Delete(ctx context.Context, key string) error {
	for {
		if err := cmp.Or(ctx.Err(), CheckKey(key)); err != nil {
			return err
		}
		if old := m.load(key); old == nil || m.compareAndSwap(key, old, nil, true) {
			return nil
		}
	}
}

// compareAndSwap stores next, or deletes for nil, if the value of key is still old.
func (m *MemoryStore) compareAndSwap(key string, old, next *Shadow, notify bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.shadows[key] != old:
		return false
	case next == nil:
		delete(m.shadows, key)
	case m.shadows == nil:
		m.shadows = map[string]*Shadow{key: next}
	default:
		m.shadows[key] = next
	}
	for w := range m.watchers {
		if notify && strings.HasPrefix(key, w.prefix) {
			w.dirty[key] = true
			select {
			case w.notify <- struct{}{}:
			default:
			}
		}
	}
	return true
}

// List implements Store.
func (m *MemoryStore) List(ctx context.Context, prefix string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for _, key := range m.listKeys(prefix) {
			if ctx.Err() != nil {
				break
			}
			if s := m.load(key); s != nil && !yield(Entry{key, *s}, nil) {
				return
			}
		}
		if err := ctx.Err(); err != nil {
			yield(Entry{}, err)
		}
	}
}

func (m *MemoryStore) listKeys(prefix string) (keys []string) {
	m.mu.RLock()
	for key := range m.shadows {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	m.mu.RUnlock()
	slices.Sort(keys)
	return keys
}

// Watch implements Store.
func (m *MemoryStore) Watch(ctx context.Context, prefix string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		w := &watcher{prefix: prefix, dirty: map[string]bool{}, notify: make(chan struct{}, 1)}
		defer m.register(w)()
		for entry, err := range m.List(ctx, prefix) {
			if err != nil {
				yield(Event{}, err)
				return
			}
			if !yield(Event{Put, entry}, nil) {
				return
			}
		}
		if !yield(Event{Type: Synced}, nil) {
			return
		}
		for ctx.Err() == nil {
			for _, key := range m.takeDirty(w) {
				event := Event{Deleted, Entry{Key: key}}
				if s := m.load(key); s != nil {
					event = Event{Put, Entry{key, *s}}
				}
				if !yield(event, nil) {
					return
				}
			}
			select {
			case <-w.notify:
			case <-ctx.Done():
			}
		}
		yield(Event{}, ctx.Err())
	}
}

func (m *MemoryStore) register(w *watcher) (unregister func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.watchers == nil {
		m.watchers = map[*watcher]bool{}
	}
	m.watchers[w] = true
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.watchers, w)
	}
}

func (m *MemoryStore) takeDirty(w *watcher) []string {
	m.mu.Lock()
	dirty := w.dirty
	w.dirty = map[string]bool{}
	m.mu.Unlock()
	return slices.Sorted(maps.Keys(dirty))
}
