package app

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/opbits"
)

// The default and the maximum [Executor].Priority.
const (
	DefaultPriority uint8 = 8
	MaxPriority     uint8 = 15
)

// RetryForever as [RetryPlan].RetryMax sets no limit.
const RetryForever = -1

const (
	minTickSeconds      = 60
	defaultRetrySeconds = 10
)

// Trigger is the part of a plan that causes a run.
type Trigger string

// The results of [Plan.Due].
const (
	NotDue    Trigger = ""
	DueOnBoot Trigger = "on_boot"
	DueOnTick Trigger = "on_tick"
	DueRetry  Trigger = "on_failed"
)

// Seconds returns the timer in whole seconds, rounded towards zero. An empty
// timer is 0, and text without a unit is an error.
func (t Timer) Seconds() (int64, error) {
	if t == "" {
		return 0, nil
	}
	d, err := time.ParseDuration(string(t))
	if err != nil {
		return 0, fmt.Errorf("%.64q is not a duration such as 10s, 5m or 24h", string(t))
	}
	return int64(d / time.Second), nil
}

// Due reports whether an executor should be started at now, and why. A nil status
// has never run, and one that is pending is not due. The caller sets
// status.Plan.Updated at each run, and increments OnFailedRetryNum after [DueRetry].
//
// A malformed retry timer is an error only when the result depends on it.
func (p Plan) Due(status *ExecutorStatus, now time.Time) (Trigger, error) {
	if status == nil {
		status = &ExecutorStatus{}
	}
	last := int64(status.Plan.Updated)
	hasElapsed := func(seconds int64) bool { return last <= 0 || last <= now.UnixMilli()-seconds*1000 }
	switch {
	case status.Action.Has(opbits.ExecutorPending):
		return NotDue, nil
	case p.OnBoot && last <= 0:
		return DueOnBoot, nil
	case p.OnTick > 0 && hasElapsed(max(int64(p.OnTick), minTickSeconds)):
		return DueOnTick, nil
	case !status.Action.Has(opbits.ExecutorFailed) || !p.OnFailed.allowsRetry(status.Plan.OnFailedRetryNum):
		return NotDue, nil
	}
	seconds, err := p.OnFailed.RetrySec.Seconds()
	if err != nil {
		return NotDue, jsonvalue.AtKey("on_failed", jsonvalue.AtKey("retry_sec", err))
	}
	if seconds < 1 {
		seconds = defaultRetrySeconds
	}
	if hasElapsed(seconds) {
		return DueRetry, nil
	}
	return NotDue, nil
}

func (r *RetryPlan) allowsRetry(retryCount int) bool {
	return r != nil && (r.RetryMax == RetryForever || retryCount < r.RetryMax)
}

// InRunOrder returns a shallow copy in the order that an agent runs executors:
// by ascending priority, then by index. Those above [MaxPriority] never run.
func (l Executors) InRunOrder() Executors {
	ordered := slices.DeleteFunc(slices.Clone(l), func(e Executor) bool { return e.Priority > MaxPriority })
	slices.SortStableFunc(ordered, func(a, b Executor) int { return cmp.Compare(a.Priority, b.Priority) })
	return ordered
}
