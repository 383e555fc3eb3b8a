package httpsync

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/fleetspec/fleetspec/types/shadow"
)

const (
	// maxHoldTime limits the wait that a node may request.
	maxHoldTime = 5 * time.Minute
	// watchIdleTimeout keeps the watch running between two requests of one node.
	watchIdleTimeout = 2 * time.Second

	minWatchRetryDelay, maxWatchRetryDelay = 20 * time.Millisecond, 10 * time.Second
)

// waiter is a request that is held until the desire of its node changes.
type waiter struct {
	key     string
	changed chan struct{}
	// current is the desire that the request read, and latest that of the last event.
	// Both are nil until then, and guarded by notifier.mu.
	current, latest *desireID
}

// notifier wakes all waiters from one store watch, which runs only while there are any.
type notifier struct {
	mu        sync.Mutex
	waiters   map[string][]*waiter
	stopWatch context.CancelFunc // nil while no watch runs
	idleTimer *time.Timer
}

// addWaiter registers a waiter before the shadow is read, so that it misses no later change.
func (h *Handler) addWaiter(key string) *waiter {
	n, w := &h.notifier, &waiter{key: key, changed: make(chan struct{}, 1)}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.stopWatch == nil {
		var ctx context.Context
		ctx, n.stopWatch = context.WithCancel(context.Background())
		n.waiters = map[string][]*waiter{}
		go h.watchStore(ctx)
	}
	n.waiters[key] = append(n.waiters[key], w)
	return w
}

// removeWaiter stops the watch after the last waiter: at once, unless its node will return.
func (n *notifier) removeWaiter(w *waiter, expectsReturn bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.waiters[w.key] = slices.DeleteFunc(n.waiters[w.key], func(other *waiter) bool { return other == w }); len(n.waiters[w.key]) == 0 {
		delete(n.waiters, w.key)
	}
	switch {
	case len(n.waiters) > 0:
	case !expectsReturn:
		n.stopIfIdleLocked()
	case n.idleTimer != nil:
		n.idleTimer.Reset(watchIdleTimeout)
	default:
		n.idleTimer = time.AfterFunc(watchIdleTimeout, n.stopIfIdle)
	}
}

func (n *notifier) stopIfIdle() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.stopIfIdleLocked()
}

func (n *notifier) stopIfIdleLocked() {
	if len(n.waiters) == 0 && n.stopWatch != nil {
		n.stopWatch()
		n.waiters, n.stopWatch = nil, nil
	}
}

func (n *notifier) setCurrentDesire(w *waiter, current desireID) {
	n.mu.Lock()
	defer n.mu.Unlock()
	w.current = &current
	w.wakeIfChanged()
}

func (w *waiter) wakeIfChanged() {
	if w.current != nil && w.latest != nil && *w.current != *w.latest {
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}

func (n *notifier) dispatchEvent(event shadow.Event) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, w := range n.waiters[event.Key] {
		w.latest = new(getDesireID(event.Shadow.Desired)) // revision 0 for a deleted shadow
		w.wakeIfChanged()
	}
}

// watchStore watches until ctx ends. Each new watch lists all shadows first, which
// covers what changed while none was running.
func (h *Handler) watchStore(ctx context.Context) {
	for delay := minWatchRetryDelay; ; delay = min(2*delay, maxWatchRetryDelay) {
		start := time.Now()
		var watchErr error
		for event, err := range h.Store.Watch(ctx, "") {
			if watchErr = err; err != nil {
				break
			}
			h.notifier.dispatchEvent(event)
		}
		if time.Since(start) > maxWatchRetryDelay {
			delay = minWatchRetryDelay
		}
		// http.Server.Close calls no hook and waits for no request, so a host may close the
		// store under this watch. The failure matters only if a request is held after the delay.
		sleepUntil(ctx, time.Now().Add(delay))
		if h.notifier.stopIfIdle(); ctx.Err() != nil {
			return
		}
		if watchErr != nil {
			h.getLogger().WarnContext(ctx, "sync store watch failed and will restart", "error", watchErr)
		}
	}
}

// waitForDesire holds a request until the desire changes, and then puts it in reply.
func (h *Handler) waitForDesire(r *http.Request, holdTime time.Duration, shutdown <-chan struct{}, reply *response) error {
	timer := time.NewTimer(holdTime)
	defer timer.Stop()
	for {
		select {
		case <-reply.waiter.changed:
			if changed, err := h.loadChangedDesire(r.Context(), reply.observation.Node, reply); changed || err != nil {
				return err
			}
			continue
		case <-timer.C:
		case <-shutdown:
		case <-r.Context().Done():
		}
		return nil
	}
}

// loadChangedDesire reads the store, since an event may be older than the request.
func (h *Handler) loadChangedDesire(ctx context.Context, node Node, reply *response) (changed bool, _ error) {
	s, err := h.Store.Get(ctx, node.Key())
	if errors.Is(err, shadow.ErrNotFound) {
		if h.AutoRegister {
			return true, nil // the next report registers the node again
		}
		return false, newUnknownNodeError(node)
	} else if err != nil {
		return false, err
	}
	current := getDesireID(s.Desired)
	if changed = current != reply.current; changed && current.revision > 0 {
		reply.body = s.Desired.JSON()
	}
	reply.current = current
	return changed, nil
}

// serverState is what the handler knows of the http.Server that calls it.
type serverState struct {
	shutdown     chan struct{} // closed by http.Server.Shutdown
	registeredAt time.Time
	writeTimeout time.Duration
}

func (h *Handler) getServerState(r *http.Request) *serverState {
	server, _ := r.Context().Value(http.ServerContextKey).(*http.Server)
	if state, found := h.servers.Load(server); found {
		return state.(*serverState)
	}
	state := new(serverState)
	if server != nil {
		state = &serverState{make(chan struct{}), time.Now(), server.WriteTimeout}
	}
	actual, loaded := h.servers.LoadOrStore(server, state)
	if !loaded && server != nil {
		server.RegisterOnShutdown(sync.OnceFunc(func() { close(state.shutdown) }))
	}
	return actual.(*serverState)
}

func (s *serverState) isShuttingDown() bool {
	select {
	case <-s.shutdown:
		return true
	default:
		return false
	}
}

// limitHoldTime leaves a quarter of each of the host's timeouts for writing the reply.
func (s *serverState) limitHoldTime(ctx context.Context, start time.Time, milliseconds uint64) time.Duration {
	holdTime := time.Duration(min(milliseconds, uint64(maxHoldTime.Milliseconds()))) * time.Millisecond
	if s.writeTimeout > 0 {
		holdTime = min(holdTime, s.writeTimeout/4*3-time.Since(start))
	}
	if deadline, ok := ctx.Deadline(); ok {
		holdTime = min(holdTime, time.Until(deadline)/4*3)
	}
	// A Shutdown that began just before the hook was registered does not call it.
	if start.Sub(s.registeredAt) < time.Second {
		holdTime = min(holdTime, time.Second)
	}
	return holdTime
}

// sleepUntil returns false if ctx ends first.
func sleepUntil(ctx context.Context, deadline time.Time) bool {
	select {
	case <-time.After(time.Until(deadline)):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
