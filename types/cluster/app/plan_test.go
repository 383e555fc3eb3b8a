package app_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
)

func TestTimer(t *testing.T) {
	for timer, expected := range map[app.Timer]int64{"": 0, "1m30.9s": 90, "-1500ms": -1} {
		actual, err := timer.Seconds()
		require.NoError(t, err)
		assert.Equal(t, expected, actual)
	}
	for _, timer := range []app.Timer{"10", "1d"} {
		_, err := timer.Seconds()
		assert.ErrorContains(t, err, string(timer))
	}
}

func TestDue(t *testing.T) {
	now := time.Unix(1700000000, 0)
	newStatus := func(elapsedSeconds int64, action opbits.ExecutorAction, retries int) *app.ExecutorStatus {
		return &app.ExecutorStatus{Action: action, Plan: app.PlanStatus{Updated: cluster.TimeOf(time.Unix(now.Unix()-elapsedSeconds, 0)), OnFailedRetryNum: retries}}
	}
	const started, failed = opbits.ExecutorStarted, opbits.ExecutorFailed
	for i, c := range []struct {
		plan     string
		status   *app.ExecutorStatus
		expected app.Trigger
	}{
		{`{"on_calendar":"1s"}`, nil, app.NotDue},
		{`{"on_boot":true}`, nil, app.DueOnBoot},
		{`{"on_boot":true}`, newStatus(999, started, 0), app.NotDue},
		{`{"on_tick":4294967295}`, nil, app.DueOnTick},
		{`{"on_tick":1}`, newStatus(59, started, 0), app.NotDue},
		{`{"on_tick":1}`, newStatus(60, started, 0), app.DueOnTick},
		{`{"on_tick":1}`, newStatus(60, opbits.ExecutorPending, 0), app.NotDue},
		{`{}`, newStatus(60, failed, 0), app.NotDue},
		{`{"on_failed":{"retry_max":2}}`, newStatus(9, failed, 1), app.NotDue},
		{`{"on_failed":{"retry_max":2}}`, newStatus(10, failed, 1), app.DueRetry},
		{`{"on_failed":{"retry_max":2}}`, newStatus(10, failed, 2), app.NotDue},
		{`{"on_failed":{"retry_max":2}}`, newStatus(10, started, 0), app.NotDue},
		{`{"on_failed":{"retry_max":-1,"retry_sec":"2s"}}`, newStatus(2, failed, 99), app.DueRetry},
	} {
		actual, err := vectors.Decode[app.Plan](t, c.plan).Due(c.status, now)
		require.NoError(t, err)
		assert.Equal(t, c.expected, actual, "case %d", i)
	}
	_, err := app.Plan{OnFailed: &app.RetryPlan{RetrySec: "10", RetryMax: 1}}.Due(newStatus(60, failed, 0), now)
	assert.ErrorContains(t, err, "on_failed.retry_sec")
}

func TestInRunOrder(t *testing.T) {
	l := app.Executors{{Name: "b", Priority: 15}, {Priority: 16}, {Name: "a", Priority: 15}, {Name: "c"}}
	assert.Equal(t, app.Executors{l[3], l[0], l[2]}, l.InRunOrder())
}
