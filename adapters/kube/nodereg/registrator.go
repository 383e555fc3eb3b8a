package nodereg

import (
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/workqueue"
)

const (
	// writeTimeout frees a worker from an unresponsive server.
	writeTimeout = 30 * time.Second
	// maxRetryDelay is the maximum retry delay.
	maxRetryDelay = 30 * time.Second
	// maxCacheLag is how long after a write a lookup may still return the previous node.
	maxCacheLag = time.Hour
)

var (
	// ErrStopped is returned by Register after Run has ended.
	ErrStopped = errors.New("nodereg: registrator has stopped")
	// ErrStarted is returned by a second call of Run.
	ErrStarted = errors.New("nodereg: Run was already called")
)

// A LookupFunc returns a host's node from a cache, or nil if it has none. It is called
// concurrently and should not block. The node may be stale, and is only read.
type LookupFunc func(host string) *corev1.Node

// A Registrator writes nodes in the background. It is safe for concurrent use.
type Registrator interface {
	// Register queues the host with a copy of its labels and returns true, or returns
	// false if its node is known to be up to date. The last call for a host wins.
	// It never calls the server, and may be called before Run. Input that [Create]
	// would reject is an error, and does not cancel an earlier call.
	Register(host string, labels map[string]string) (bool, error)

	// Run writes queued hosts until ctx ends, drops the rest and returns nil. Failures
	// are logged and retried without limit, unless the server rejects the node as invalid.
	// It can be called once.
	Run(ctx context.Context) error
}

// NewRegistrator returns a Registrator, and starts nothing. With a nil lookup every
// call of Register queues its host.
func NewRegistrator(client kubernetes.Interface, lookup LookupFunc, opts ...Option) Registrator {
	if lookup == nil {
		lookup = func(string) *corev1.Node { return nil }
	}
	return &registrator{
		settings: newSettings(opts),
		client:   client,
		lookup:   lookup,
		hosts:    workqueue.NewTyped[string](),
		pending:  map[string]*nodeWrite{},
		written:  utilcache.NewExpiring(),
	}
}

type registrator struct {
	settings
	client  kubernetes.Interface
	lookup  LookupFunc
	hosts   workqueue.TypedInterface[string]
	started atomic.Bool

	mu      sync.Mutex
	pending map[string]*nodeWrite // queued, being written or waiting for a retry
	written *utilcache.Expiring   // each host's last *nodeWrite, which the lookup may not show yet
}

func (r *registrator) Register(host string, labels map[string]string) (bool, error) {
	w := &nodeWrite{settings: r.settings, client: r.client, host: host, labels: maps.Clone(labels)}
	if err := w.validate(w.initialLabels()); err != nil {
		return false, err
	}
	cacheIsCurrent := r.isUpToDate(r.lookup(host), w.labels)

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hosts.ShuttingDown() {
		return false, ErrStopped
	}
	if queued := r.pending[host]; queued != nil {
		if maps.Equal(queued.labels, w.labels) {
			return true, nil // a repeated call must not shorten the retry delay
		}
	} else if cacheIsCurrent && !r.lastWriteDiffers(w) {
		return false, nil
	}
	r.pending[host] = w
	r.hosts.Add(host)
	return true, nil
}

func (r *registrator) lastWriteDiffers(w *nodeWrite) bool {
	last, ok := r.written.Get(w.host)
	return ok && !maps.Equal(last.(*nodeWrite).labels, w.labels)
}

func (r *registrator) Run(ctx context.Context) error {
	if r.started.Swap(true) {
		return ErrStarted
	}
	// The delaying layer starts a goroutine, so it is added only here.
	queue := workqueue.NewTypedRateLimitingQueueWithConfig(
		workqueue.NewTypedItemExponentialFailureRateLimiter[string](initialRetryDelay, maxRetryDelay),
		workqueue.TypedRateLimitingQueueConfig[string]{
			DelayingQueue: workqueue.NewTypedDelayingQueueWithConfig(
				workqueue.TypedDelayingQueueConfig[string]{Queue: r.hosts}),
		})
	var workers sync.WaitGroup
	for range r.workers {
		workers.Go(func() { r.runWorker(ctx, queue) })
	}
	<-ctx.Done()
	queue.ShutDown()
	workers.Wait()
	return nil
}

func (r *registrator) runWorker(ctx context.Context, queue workqueue.TypedRateLimitingInterface[string]) {
	for ctx.Err() == nil {
		host, shutDown := queue.Get()
		if shutDown {
			return
		}
		if r.writePending(ctx, host) {
			queue.Forget(host)
		} else {
			queue.AddRateLimited(host)
		}
		queue.Done(host)
	}
}

// writePending writes the host's pending labels, and returns false if it must be retried.
func (r *registrator) writePending(ctx context.Context, host string) bool {
	r.mu.Lock()
	w := r.pending[host]
	r.mu.Unlock()
	if w == nil {
		return true
	}

	err := r.write(ctx, w)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return false
	case apierrors.IsInvalid(err) || apierrors.IsBadRequest(err):
		r.logger.ErrorContext(ctx, "node rejected, not retrying", "host", host, "error", err)
	default: // Forbidden too: a server that has just started may not have loaded its roles yet
		r.logger.WarnContext(ctx, "node not registered, will retry", "host", host, "error", err)
		return false
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil {
		r.written.Set(host, w, maxCacheLag)
	}
	if r.pending[host] == w {
		delete(r.pending, host)
	}
	return true
}

// write lets the lookup choose the first request, but only the server's state shows that no write
// is needed.
func (r *registrator) write(ctx context.Context, w *nodeWrite) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if r.lookup(w.host) != nil {
		if _, err := w.update(ctx); !apierrors.IsNotFound(err) {
			return err
		}
	}
	_, err := w.createOrUpdate(ctx)
	return err
}
