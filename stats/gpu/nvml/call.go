package nvml

import (
	"context"
	"fmt"
	"time"
)

// DefaultTimeout limits a call whose context has no deadline. It is long because
// initialising wakes every card.
const DefaultTimeout = 30 * time.Second

// driverLock is held by the goroutine that is calling NVML. A C call cannot be cancelled, so a hung
// driver blocks that goroutine, but never a second one. It is process-wide because the driver is.
var driverLock = make(chan struct{}, 1)

// callDriver runs work under driverLock and waits for it until ctx ends. A later successful result
// is passed to discard, still under the lock, and never to another caller.
func callDriver[T any](ctx context.Context, work func() (T, error), discard func(T)) (T, error) {
	ctx, cancel := withDefaultTimeout(ctx)
	defer cancel()
	var zero T
	if ctx.Err() != nil {
		return zero, newAbortError(ctx)
	}
	select {
	case driverLock <- struct{}{}:
	case <-ctx.Done():
		return zero, newAbortError(ctx)
	}

	type result struct {
		value T
		err   error
	}
	done := make(chan result) // unbuffered, so a result is either received or discarded
	go func() {
		defer func() { <-driverLock }()
		value, err := work()
		select {
		case done <- result{value, err}:
		case <-ctx.Done():
			if err == nil {
				discard(value)
			}
		}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return zero, newAbortError(ctx)
	}
}

func withDefaultTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, DefaultTimeout)
}

func newAbortError(ctx context.Context) error {
	return fmt.Errorf("stopped waiting for the NVIDIA driver: %w", ctx.Err())
}
