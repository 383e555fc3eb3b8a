package nodereg

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	testclock "k8s.io/utils/clock/testing"
)

func newHostsFunc(hosts ...string) HostsFunc {
	return func(context.Context) ([]string, error) { return hosts, nil }
}

func TestHeartbeatRule(t *testing.T) {
	then, limit := metav1.NewTime(epoch), epoch.Add(20*time.Second)
	now := metav1.NewTime(limit.Add(1))
	for conditionType, healthy := range map[corev1.NodeConditionType]corev1.ConditionStatus{
		"Ready": "True", "MemoryPressure": "False", "DiskPressure": "False", "PIDPressure": "False",
	} {
		for _, status := range []corev1.ConditionStatus{"True", "False", "Unknown"} {
			for _, transition := range []metav1.Time{then, {}} {
				node := &corev1.Node{Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{
					{Type: "NetworkUnavailable", Status: "True"},
					{Type: conditionType, Status: status, LastHeartbeatTime: then, LastTransitionTime: transition},
				}}}
				if conditionType != "Ready" {
					node.Status.Conditions = append(node.Status.Conditions, newHealthyCondition("Ready", limit))
				}
				assert.Empty(t, listDueConditions(node, limit))
				expected := corev1.NodeCondition{
					Type: conditionType, Status: healthy, Reason: ReadyReason, Message: ReadyMessage, LastHeartbeatTime: now, LastTransitionTime: now,
				}
				if status == healthy && transition == then {
					expected.LastTransitionTime = then
				}
				assert.Equal(t, []corev1.NodeCondition{expected}, listDueConditions(node, now.Time))
			}
		}
	}
	assert.Equal(t, []corev1.NodeCondition{newHealthyCondition("Ready", epoch)}, listDueConditions(&corev1.Node{}, epoch))
}

func TestStatusUpdaterNeedsHosts(t *testing.T) {
	require.ErrorContains(t, NewStatusUpdater(nil, 0, nil).Run(t.Context()), "HostsFunc")
}

func (c *cluster) waitForHeartbeat(t *testing.T, host string, renewed, heartbeat time.Time) {
	t.Helper()
	ctx := t.Context()
	waitUntil(t, func(t *assert.CollectT) {
		node := c.getNode(t, host)
		require.Equal(t, heartbeat, findCondition(node, corev1.NodeReady).LastHeartbeatTime.Time)
		lease, err := c.admin.CoordinationV1().Leases("kube-node-lease").Get(ctx, host, metav1.GetOptions{})
		require.NoError(t, err)
		assert.Equal(t, renewed, lease.Spec.RenewTime.Time)
		assert.Equal(t, &host, lease.Spec.HolderIdentity)
		assert.Equal(t, new(int32(40)), lease.Spec.LeaseDurationSeconds)
		assert.Equal(t, []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: host, UID: node.UID}}, lease.OwnerReferences)
	})
}

func (c *cluster) testHeartbeats(t *testing.T) {
	clock := testclock.NewFakeClock(epoch)
	c.createNode(t, "beat", nil, WithClock(clock))
	unlisted := c.createNode(t, "unlisted", nil, WithClock(clock))
	var down atomic.Bool
	var log logBuffer
	u := NewStatusUpdater(c.client(statusUser, nil), time.Minute, func(context.Context) ([]string, error) {
		if down.Load() {
			return []string{"unlisted"}, errors.New("inventory is down")
		}
		return []string{"beat", "absent", "beat"}, nil
	}, WithClock(clock), log.option())
	runInBackground(t, u.Run)

	for range 3 { // at 0, 10 and 20 seconds only the Lease is due
		c.waitForHeartbeat(t, "beat", clock.Now(), epoch)
		clock.Step(10 * time.Second)
	}
	c.waitForHeartbeat(t, "beat", clock.Now(), clock.Now())
	assert.Empty(t, log.String())
	require.ErrorIs(t, u.Run(t.Context()), ErrStarted)

	down.Store(true)
	clock.Step(10 * time.Second)
	log.waitForText(t, "inventory is down")
	down.Store(false)

	// A recreated node takes over the Lease.
	c.deleteNode(t, "beat")
	recreated := c.createNode(t, "beat", nil, WithClock(clock))
	waitUntil(t, func(t *assert.CollectT) { assert.Equal(t, recreated, u.Lookup("beat")) })
	clock.Step(30 * time.Second)
	c.waitForHeartbeat(t, "beat", clock.Now(), clock.Now())

	assert.Equal(t, unlisted, c.getNode(t, "unlisted"))
	leases, err := c.admin.CoordinationV1().Leases("kube-node-lease").List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	assert.Len(t, leases.Items, 1)
}

func (c *cluster) testStaleHeartbeat(t *testing.T) {
	clock := testclock.NewFakeClock(epoch)
	cached := c.createNode(t, "contested", nil, WithClock(clock))
	u := NewStatusUpdater(c.client(statusUser, nil), 0, newHostsFunc(), WithClock(clock))
	clock.Step(time.Minute)
	theirs := cached.DeepCopy()
	theirs.Status.Conditions = []corev1.NodeCondition{
		{Type: "Theirs", Status: "True"},
		{Type: "Ready", Status: "False", LastHeartbeatTime: metav1.NewTime(clock.Now())},
	}
	theirs, err := c.admin.CoreV1().Nodes().UpdateStatus(t.Context(), theirs, metav1.UpdateOptions{})
	require.NoError(t, err)

	require.NoError(t, u.refreshConditions(t.Context(), cached))
	assert.Equal(t, theirs, c.getNode(t, "contested"), "a fresh heartbeat is not overwritten")

	clock.Step(time.Minute)
	require.NoError(t, u.refreshConditions(t.Context(), cached))
	theirs.Status.Conditions[1] = newHealthyCondition(corev1.NodeReady, clock.Now())
	assert.Equal(t, theirs.Status, c.getNode(t, "contested").Status)

	c.deleteNode(t, "contested")
	require.NoError(t, u.refreshConditions(t.Context(), cached))
}

func (c *cluster) testRecovery(t *testing.T) {
	clock := testclock.NewFakeClock(epoch)
	node, then := c.createNode(t, "recovered", nil, WithClock(clock)), metav1.NewTime(epoch)
	foreign := corev1.NodeCondition{Type: "NetworkUnavailable", Status: "True", LastTransitionTime: then}
	node.Status.Conditions = []corev1.NodeCondition{
		{Type: "Ready", Status: "True", LastHeartbeatTime: then}, // null transition time
		{Type: "MemoryPressure", Status: "Unknown", Reason: "NodeStatusNeverUpdated", LastHeartbeatTime: then, LastTransitionTime: then},
		{Type: "DiskPressure", Status: "True", Message: "disk full", LastHeartbeatTime: then, LastTransitionTime: then},
		{Type: "PIDPressure", Status: "Unknown"},
		foreign,
	}
	node, err := c.admin.CoreV1().Nodes().UpdateStatus(t.Context(), node, metav1.UpdateOptions{})
	require.NoError(t, err)

	u := NewStatusUpdater(c.client(statusUser, nil), 0, newHostsFunc(), WithClock(clock))
	for range 2 { // the second heartbeat keeps the transition times
		clock.Step(time.Minute)
		require.NoError(t, u.refreshConditions(t.Context(), node))
		node = c.getNode(t, "recovered")
		expected := []corev1.NodeCondition{foreign}
		for conditionType, status := range map[corev1.NodeConditionType]corev1.ConditionStatus{
			"Ready": "True", "MemoryPressure": "False", "DiskPressure": "False", "PIDPressure": "False",
		} {
			expected = append(expected, corev1.NodeCondition{
				Type: conditionType, Status: status, Reason: ReadyReason, Message: ReadyMessage,
				LastHeartbeatTime: metav1.NewTime(clock.Now()), LastTransitionTime: metav1.NewTime(epoch.Add(time.Minute)),
			})
		}
		assert.ElementsMatch(t, expected, node.Status.Conditions)
	}
}
