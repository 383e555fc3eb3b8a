package httpsync

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/fleetspec/fleetspec/types/shadow"
)

const (
	// startupTimeout limits the first request while a saved desire is waiting to be applied.
	startupTimeout = 3 * time.Second
	// minHoldTime is the duration below which a server is taken to have declined to hold a request.
	minHoldTime = 50 * time.Millisecond
	// maxReconnectDelay spreads the requests of a fleet whose held requests failed together.
	maxReconnectDelay = 5 * time.Second
	// maxDeferredErrors limits the errors that are kept for OnError while Apply runs.
	maxDeferredErrors = 64
)

// agent is the state of one call of Client.Run.
type agent struct {
	client *Client
	loop   Loop

	report       encodedReport
	reportedAt   time.Time
	nextReportAt time.Time
	failureCount int  // consecutive rounds without a reply
	reportFailed bool // the last round did not store its report
	canWait      bool // the last round was answered by a server that holds requests
	isRestored   bool // state is from the file, and no round has finished

	state        savedState
	desire       desireID  // of state.Desire
	attemptCount int       // calls of Apply since the desire was new or reached
	retryAt      time.Time // the same desire is not applied before this time
}

func (a *agent) restoreState(ctx context.Context) {
	if a.loop.StateFile == "" {
		return
	}
	state, reply, err := loadState(a.loop.StateFile)
	a.loop.reportError(ctx, err)
	if state.Desire != nil {
		a.state, a.desire, a.isRestored = state, identifyDesire(reply, state.Desire), true
	}
}

func (a *agent) saveState(ctx context.Context) {
	if a.loop.StateFile != "" {
		a.loop.reportError(ctx, saveState(a.loop.StateFile, a.state))
	}
}

// runRound makes one exchange, applies its desire, and returns the time of the next round.
func (a *agent) runRound(ctx context.Context) time.Time {
	if !time.Now().Before(a.nextReportAt) {
		a.report = a.loop.buildReport(ctx)
		a.reportedAt = time.Now()
		a.nextReportAt = a.reportedAt.Add(a.loop.computeDelay(0))
	}
	start := time.Now()
	call := reportCall{report: a.report, ack: a.state.Ack, isRetry: a.reportFailed}
	canRetry := !a.reportedAt.Before(a.retryAt) // an older report may no longer differ
	if !canRetry {
		call.known = a.desire
	}
	if a.canWait {
		call.wait = a.client.limitWait(min(a.nextReportAt.Sub(start), positiveOr(a.loop.MaxWait, DefaultMaxWait)))
	}
	result, err := a.exchange(ctx, call)
	a.canWait, a.reportFailed = result.isExtended, err != nil || result.reportErr != nil
	a.loop.reportError(ctx, errors.Join(err, result.reportErr))
	if ctx.Err() != nil {
		return start
	}
	if err != nil {
		if call.wait > 0 { // any restart of a server or proxy ends a held request
			return time.Now().Add(rand.N(min(a.loop.computeDelay(0), maxReconnectDelay) + 1))
		}
		a.failureCount++
		if canRetry && a.needsSavedDesire() {
			reply, _ := a.state.decodeDesire() // it has been decoded before
			a.applyDesire(ctx, reply)
		}
		a.nextReportAt = time.Time{}
		return time.Now().Add(a.loop.computeDelay(a.failureCount))
	}
	a.failureCount = 0

	isNew := result.Desire != nil && (result.id != a.desire || a.state.Desire == nil)
	if isNew {
		a.desire, a.attemptCount = result.id, 0
		a.state.Revision, a.state.Digest, a.state.Desire = result.Revision, result.digest, result.desireText
		a.saveState(ctx)
	}
	switch {
	case isNew || (result.Desire != nil && canRetry):
		a.applyDesire(ctx, result.Reply)
		if result.Revision > 0 { // Baetyl's server takes no acknowledgement
			a.nextReportAt = time.Time{}
		}
	case result.Desire == nil && canRetry:
		a.attemptCount = 0
	}
	switch {
	case !a.canWait || a.nextReportAt.IsZero():
		return a.nextReportAt
	case time.Since(start) < min(call.wait/2, minHoldTime):
		return start.Add(min(call.wait, time.Second))
	}
	return start
}

// exchange asks the server before a saved desire is applied, since that desire may have been
// withdrawn, but does not let an unreachable server delay the start for long.
func (a *agent) exchange(ctx context.Context, call reportCall) (exchangeResult, error) {
	if a.isRestored && a.needsSavedDesire() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, startupTimeout)
		defer cancel()
	}
	a.isRestored = false
	return a.client.exchange(ctx, call)
}

// needsSavedDesire makes the server's decision in its absence: it reports whether the
// desire in the state file is unacknowledged, has failed or differs from the report.
func (a *agent) needsSavedDesire() bool {
	if a.loop.StateFile == "" || a.state.Desire == nil {
		return false
	}
	if a.state.Revision > 0 && !a.state.Ack.confirmsRevision(Reply{Revision: a.state.Revision, digest: a.state.Digest}) {
		return true
	}
	var s shadow.Shadow
	_, desireErr := s.Desired.Replace(a.state.Desire, shadow.MaxBytes(len(a.state.Desire)))
	_, reportErr := s.Reported.Replace(a.report.text, shadow.MaxBytes(len(a.report.text)))
	return desireErr == nil && reportErr == nil && len(s.Differences()) > 0
}

// applyDesire calls Apply on this goroutine, while another keeps the node online.
func (a *agent) applyDesire(ctx context.Context, reply Reply) {
	var heartbeatErrs []error
	err := func() error {
		var heartbeats sync.WaitGroup
		defer heartbeats.Wait()
		heartbeatCtx, cancel := context.WithCancel(ctx)
		defer cancel()
		heartbeats.Go(func() { heartbeatErrs = a.sendHeartbeats(heartbeatCtx) })
		return a.loop.Apply(ctx, reply.Desire)
	}()
	for _, err := range heartbeatErrs {
		a.loop.reportError(ctx, err)
	}
	if err != nil && ctx.Err() != nil {
		return // an interrupted attempt is not a failure of the revision
	}
	if err != nil {
		a.loop.reportError(ctx, fmt.Errorf("applying the desire: %w", err))
	}
	// The first retry is due by the next report, which the jitter may bring forward.
	a.retryAt = time.Now().Add(a.loop.computeDelay(a.attemptCount) / 10 * 8)
	a.attemptCount++
	if ack := reply.Ack(err); ack != a.state.Ack {
		a.state.Ack = ack
		a.saveState(ctx)
	}
}

// sendHeartbeats reports at intervals until ctx ends. It ignores the desires in the
// replies, since the report that follows Apply gets the newest.
func (a *agent) sendHeartbeats(ctx context.Context) (errs []error) {
	call := reportCall{report: a.report, ack: a.state.Ack, known: a.desire, isRetry: a.reportFailed}
	for next, failureCount := a.nextReportAt, 0; sleepUntil(ctx, next); next = time.Now().Add(a.loop.computeDelay(failureCount)) {
		if a.loop.ConcurrentReport {
			call.report = a.loop.buildReport(ctx)
		}
		result, err := a.client.exchange(ctx, call)
		if failureCount++; err == nil {
			failureCount, err = 0, result.reportErr
		}
		if call.isRetry = err != nil; err != nil && ctx.Err() == nil && len(errs) < maxDeferredErrors {
			errs = append(errs, err)
		}
	}
	return errs
}
