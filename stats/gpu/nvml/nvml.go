// Package nvml reads NVIDIA GPUs through the driver's management library.
//
// The backend needs Linux, cgo and the build tag nvml. In any other build the
// package still compiles, and [Open] returns an error that wraps
// gpu.ErrUnavailable. The library is loaded at run time, so building needs no
// driver and one binary serves machines with and without a GPU.
package nvml

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/fleetspec/fleetspec/stats/gpu"
)

// DefaultLibrary is the name under which the driver installs NVML.
const DefaultLibrary = "libnvidia-ml.so.1"

// ErrClosed is the error of reading a closed [Source].
var ErrClosed = errors.New("NVML source is closed")

// An Option configures [Open].
type Option func(*options)

type options struct{ library string }

// WithLibrary loads NVML from path; empty means [DefaultLibrary].
func WithLibrary(path string) Option {
	return func(o *options) {
		if path != "" {
			o.library = path
		}
	}
}

// A session is one successful initialisation of NVML. Its calls require driverLock.
type session interface {
	read() (gpu.Reading, error)
	shutdown() error
}

// Source is a gpu.Source for NVIDIA cards, made by [Open]. It is safe for
// concurrent use. Each call returns when its context ends or, if the context has
// no deadline, after [DefaultTimeout].
type Source struct {
	session session
	closed  atomic.Bool
}

var _ gpu.Source = (*Source)(nil)

// Open loads and initialises NVML; ctx limits only the opening. If the build has
// no backend or the machine no usable driver, the error wraps gpu.ErrUnavailable
// and names the corrective action. Open may be retried, and several sources may be
// open at once.
func Open(ctx context.Context, opts ...Option) (*Source, error) {
	o := options{library: DefaultLibrary}
	for _, opt := range opts {
		opt(&o)
	}
	s, err := callDriver(ctx, func() (session, error) { return initialize(o.library) },
		func(late session) { _ = late.shutdown() }) // the caller has already returned
	if err != nil {
		return nil, err
	}
	return &Source{session: s}, nil
}

// Read takes a fresh reading of every device.
func (s *Source) Read(ctx context.Context) (gpu.Reading, error) {
	if s.isClosed() {
		return gpu.Reading{}, ErrClosed
	}
	return callDriver(ctx, func() (gpu.Reading, error) {
		if s.isClosed() { // Close may have acquired driverLock first
			return gpu.Reading{}, ErrClosed
		}
		return s.session.read()
	}, func(gpu.Reading) {})
}

// Close releases NVML. If ctx ends first, it returns an error and the release
// follows as soon as the driver responds. Further calls do nothing.
func (s *Source) Close(ctx context.Context) error {
	if s.isClosed() || s.closed.Swap(true) {
		return nil
	}
	ctx, cancel := withDefaultTimeout(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		driverLock <- struct{}{}
		defer func() { <-driverLock }()
		done <- s.session.shutdown()
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return newAbortError(ctx)
	}
}

func (s *Source) isClosed() bool { return s == nil || s.session == nil || s.closed.Load() }

func newUnavailableError(cause, remedy string) error {
	return fmt.Errorf("%w: %s; %s", gpu.ErrUnavailable, cause, remedy)
}
