package nodereg

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
)

// A HostsFunc lists the hosts that are alive and run no kubelet. It is called once a
// round, never concurrently, and must return when ctx ends. An error skips the round.
type HostsFunc func(ctx context.Context) ([]string, error)

// A StatusUpdater reports hosts as alive, in place of their kubelets. Every 10 seconds
// it renews the Lease of each listed host's node, and sets its Ready condition if that
// is missing or over 20 seconds old. It sets a MemoryPressure, DiskPressure or PIDPressure
// condition of that age to False. It creates no nodes.
type StatusUpdater struct {
	settings
	client   kubernetes.Interface
	hosts    HostsFunc
	informer cache.SharedIndexInformer
	started  atomic.Bool
}

// NewStatusUpdater returns a StatusUpdater, and starts nothing. relistPeriod is the
// resync period of its cache, which a watch keeps current anyway; zero means none.
func NewStatusUpdater(client kubernetes.Interface, relistPeriod time.Duration, hosts HostsFunc, opts ...Option) *StatusUpdater {
	source := listThenWatch{&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			return client.CoreV1().Nodes().List(ctx, o)
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			return client.CoreV1().Nodes().Watch(ctx, o)
		},
	}}
	return &StatusUpdater{
		settings: newSettings(opts),
		client:   client,
		hosts:    hosts,
		informer: cache.NewSharedIndexInformer(source, &corev1.Node{}, max(relistPeriod, 0), cache.Indexers{}),
	}
}

// listThenWatch turns off streaming lists, which fail on older etcd releases.
type listThenWatch struct{ *cache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

// Lookup is a [LookupFunc] on the updater's cache, so that a [Registrator] needs no
// watch of its own. It returns nil before Run. The result must not be changed.
func (u *StatusUpdater) Lookup(host string) *corev1.Node {
	item, _, _ := u.informer.GetStore().GetByKey(host) // a store in memory cannot fail
	node, _ := item.(*corev1.Node)
	return node
}

// Run executes a round as soon as it has listed the nodes, and one every 10 seconds.
// Failures are logged. When ctx ends it stops its watch and returns nil. It can be
// called once.
func (u *StatusUpdater) Run(ctx context.Context) error {
	if u.hosts == nil {
		return errors.New("nodereg: the StatusUpdater has no HostsFunc")
	}
	if u.started.Swap(true) {
		return ErrStarted
	}
	err := u.informer.SetWatchErrorHandlerWithContext(func(ctx context.Context, _ *cache.Reflector, err error) {
		u.warn(ctx, "nodes not watched, will retry", err)
	})
	if err != nil {
		return err
	}
	var watcher sync.WaitGroup
	defer watcher.Wait()
	watcher.Go(func() { u.informer.RunWithContext(ctx) })
	if !cache.WaitForCacheSync(ctx.Done(), u.informer.HasSynced) {
		return nil
	}

	ticker := u.clock.NewTicker(roundPeriod)
	defer ticker.Stop()
	for {
		u.runRound(ctx)
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C():
		}
	}
}

// runRound gives each step a timeout of its own: a deadline for the whole round would starve
// the hosts at the end of a long list.
func (u *StatusUpdater) runRound(ctx context.Context) {
	listCtx, cancel := context.WithTimeout(ctx, roundPeriod)
	defer cancel()
	listed, err := u.hosts(listCtx)
	if err != nil {
		u.warn(ctx, "hosts not listed, skipping this round", err)
		return
	}
	hosts := sets.List(sets.New(listed...))
	workqueue.ParallelizeUntil(ctx, u.workers, len(hosts), func(i int) {
		node := u.Lookup(hosts[i])
		if node == nil {
			return
		}
		hostCtx, cancel := context.WithTimeout(ctx, roundPeriod)
		defer cancel()
		u.warn(ctx, "lease not renewed", u.renewLease(hostCtx, node), "host", node.Name)
		u.warn(ctx, "conditions not refreshed", u.refreshConditions(hostCtx, node), "host", node.Name)
	})
}

// warn logs err, unless it is nil or comes from shutting down.
func (u *StatusUpdater) warn(ctx context.Context, message string, err error, attrs ...any) {
	if err != nil && ctx.Err() == nil {
		u.logger.WarnContext(ctx, message, append(attrs, "error", err)...)
	}
}
