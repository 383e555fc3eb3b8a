package shadow

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"unicode/utf8"
)

// MaxKeyBytes limits a key.
const MaxKeyBytes = 1024

var (
	// ErrNotFound is wrapped by the error for a key that has no shadow.
	ErrNotFound = errors.New("shadow not found")
	// ErrBadKey is wrapped by the error for a key that CheckKey rejects.
	ErrBadKey = errors.New("invalid shadow key")
)

// Store keeps shadows by key. A key is opaque text that passes [CheckKey]. Any
// number of goroutines may call the methods at once, and each returns its
// context's error once the context is done. Package fuzz/storetest checks an
// implementation.
type Store interface {
	// Get returns the shadow, or ErrNotFound.
	Get(ctx context.Context, key string) (Shadow, error)

	// Update calls change with the shadow, or an empty one, and stores and returns
	// the result. After a concurrent write, change runs again on the newer shadow,
	// so it should have no side effects, and must not wait for another update of
	// key. Nothing is stored if it changes nothing or returns an error, which
	// Update returns.
	//
	// An implementation runs change through [Shadow.Apply].
	Update(ctx context.Context, key string, change func(*Shadow) error) (Shadow, error)

	// Delete removes the shadow, if there is one. A later shadow under that key
	// counts its revisions from 0 again.
	Delete(ctx context.Context, key string) error

	// List yields the shadows whose keys start with prefix, in the byte order of
	// their keys. An error is the last thing yielded.
	List(ctx context.Context, prefix string) iter.Seq2[Entry, error]

	// Watch yields a Put for each shadow whose key starts with prefix, then Synced,
	// then changes, until the loop stops or an error ends it. A slow reader blocks
	// no writer: it may miss intermediate states, but never receives an older one
	// and always receives the latest. A state may be delivered twice.
	//
	// A write that changes only the [LivenessPart] yields nothing.
	Watch(ctx context.Context, prefix string) iter.Seq2[Event, error]
}

// Entry is a shadow with its key.
type Entry struct {
	Key    string
	Shadow Shadow
}

// Event is a notification from Store.Watch.
type Event struct {
	Type  EventType
	Entry // for Deleted only the key; for Synced nothing
}

// EventType is the kind of an Event.
type EventType string

// The kinds of event.
const (
	Put     EventType = "put"
	Deleted EventType = "deleted"
	Synced  EventType = "synced" // the initial listing is complete
)

// CheckKey returns an error unless key is 1 to MaxKeyBytes bytes of UTF-8.
func CheckKey(key string) error {
	if key == "" || len(key) > MaxKeyBytes || !utf8.ValidString(key) {
		return fmt.Errorf("%w: %.64q is not 1 to %d bytes of UTF-8", ErrBadKey, key, MaxKeyBytes)
	}
	return nil
}
