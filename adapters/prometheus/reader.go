package prometheus

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
)

// reader calls a source with a timeout. Concurrent scrapes share one call, so a source that
// ignores its context blocks one goroutine, and no scrape beyond that call's deadline.
type reader[T any] struct {
	read    func(context.Context) (T, error)
	options Options

	mutex   sync.Mutex
	current *readCall[T] // nil unless read is running
}

type readCall[T any] struct {
	ctx   context.Context // its cause is the result: errReadSucceeded, read's error or the timeout
	value T
}

// errReadSucceeded is the cause of a readCall whose value is set.
var errReadSucceeded = errors.New("read succeeded")

func (r *reader[T]) readValue() (value T, err error) {
	call := r.getOrStartCall()
	<-call.ctx.Done()
	if err := context.Cause(call.ctx); !errors.Is(err, errReadSucceeded) {
		return value, err
	}
	return call.value, nil
}

func (r *reader[T]) getOrStartCall() *readCall[T] {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.current != nil {
		return r.current
	}
	timeoutCtx, cancelTimeout := context.WithTimeout(context.Background(), r.options.getTimeout())
	ctx, finish := context.WithCancelCause(timeoutCtx)
	call := &readCall[T]{ctx: ctx}
	r.current = call
	go func() {
		defer cancelTimeout()
		var err error
		call.value, err = r.read(ctx)
		r.mutex.Lock()
		r.current = nil
		r.mutex.Unlock()
		finish(cmp.Or(err, errReadSucceeded))
	}()
	return call
}

// collectWithTimeout makes c read at each scrape, and export "up" and, after a successful read,
// the metrics that export sends.
func collectWithTimeout[T any](c *collector, options Options, read func(context.Context) (T, error), export func(chan<- prometheus.Metric, T)) {
	up := c.defineGauge("up", "Whether the source was read within the timeout.")
	source := &reader[T]{read: read, options: options}
	c.collect = func(metrics chan<- prometheus.Metric) {
		value, err := source.readValue()
		metrics <- up.newMetric(boolToFloat(err == nil))
		if err != nil {
			options.getLogger().Warn("collecting metrics failed", "collector", c.subsystem, "error", err)
			return
		}
		export(metrics, value)
	}
}
