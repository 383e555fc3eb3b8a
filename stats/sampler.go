package stats

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// A Source takes one reading and returns the function that records it. It may
// be slow, since no lock is held, but must return once ctx ends. A partial
// reading is a Record together with an error; a nil Record records nothing.
// One [Sampler.Run] never calls it concurrently.
type Source func(ctx context.Context) (Record, error)

// A Record writes a reading into a feed. It runs under the sampler's lock, so
// it must neither call the sampler nor keep the feed.
type Record func(feed *Feed, at time.Time) error

// Values makes a Source that sets one series for each name that read returns.
func Values(read func(ctx context.Context) (map[string]int64, error)) Source {
	return func(ctx context.Context) (Record, error) {
		values, err := read(ctx)
		return func(feed *Feed, at time.Time) error {
			var errs []error
			for _, name := range slices.Sorted(maps.Keys(values)) {
				errs = append(errs, feed.Set(name, at, values[name]))
			}
			return errors.Join(errs...)
		}, err
	}
}

// A Sampler owns a feed and fills it from a source. Its methods may be called
// from any goroutine.
type Sampler struct {
	source Source

	mu      sync.RWMutex
	feed    *Feed
	started time.Time // the origin of the monotonic clock
	clock   clockHistory
}

// NewSampler returns a sampler whose feed is NewFeed(cycle).
func NewSampler(cycle time.Duration, source Source) *Sampler {
	return &Sampler{source: source, feed: NewFeed(cycle), started: time.Now()}
}

// Run polls at once and then every interval, where 0 means the feed's cycle,
// until ctx ends; it then returns ctx's error. Ticks that a slow source misses
// are skipped. A failed poll does not stop it and goes to onError, unless that
// is nil.
func (s *Sampler) Run(ctx context.Context, interval time.Duration, onError func(error)) error {
	if s.source == nil {
		return errors.New("stats: sampler has no source")
	}
	if interval < 0 {
		return fmt.Errorf("stats: sampler interval %v is negative", interval)
	}
	if interval == 0 {
		s.Read(func(f *Feed) { interval = time.Duration(f.cycleSeconds()) * time.Second })
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if err := s.poll(ctx); err != nil && onError != nil && ctx.Err() == nil {
			onError(err)
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
	return ctx.Err()
}

func (s *Sampler) poll(ctx context.Context) error {
	// The start time is aligned with the ticker; the end time depends on the source's latency.
	at := time.Now()
	record, err := s.source(ctx)
	if record == nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock.observe(at, at.Sub(s.started))
	return errors.Join(err, record(s.feed, at))
}

// Read calls view with the feed, between two readings and without copying it.
// The function must not change the feed, keep any part of it or call the sampler.
func (s *Sampler) Read(view func(*Feed)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	view(s.feed)
}

// Snapshot returns a copy of the feed that the caller owns.
func (s *Sampler) Snapshot() (snapshot *Feed) {
	s.Read(func(f *Feed) { snapshot = f.Clone() })
	return snapshot
}

// ReadSince is [Feed.ReadSince] on the sampler's feed.
func (s *Sampler) ReadSince(cursor Cursor) (changes *Feed, next Cursor) {
	s.Read(func(f *Feed) { changes, next = f.ReadSince(cursor) })
	return changes, next
}

// Trim removes the points that are older than maxAge, sent or not, and the series that become empty.
// Age is measured on the monotonic clock, so a step of the wall clock removes no recent point.
func (s *Sampler) Trim(maxAge time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	s.feed.Trim(s.clock.computeCutoff(now, now.Sub(s.started), maxAge))
}
