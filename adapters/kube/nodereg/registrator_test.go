package nodereg

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	testclock "k8s.io/utils/clock/testing"
)

func newFixedLookup(node *corev1.Node) LookupFunc { return func(string) *corev1.Node { return node } }

func mustQueue(t *testing.T, r Registrator, host, value string) {
	t.Helper()
	queued, err := r.Register(host, stringMap{rack: value})
	require.NoError(t, err)
	require.True(t, queued)
}

func waitUntilIdle(t *testing.T, r Registrator) {
	t.Helper()
	impl := r.(*registrator)
	waitUntil(t, func(t *assert.CollectT) {
		impl.mu.Lock()
		defer impl.mu.Unlock()
		assert.Zero(t, len(impl.pending))
	})
}

func TestRegistratorLifeCycle(t *testing.T) {
	r := NewRegistrator(nil, newFixedLookup(newNodeWithLabels(stringMap{rack: "1"})))
	queued, err := r.Register("a", stringMap{rack: "1"})
	require.NoError(t, err)
	assert.False(t, queued)
	_, err = r.Register("Not A Host", nil)
	assert.True(t, apierrors.IsInvalid(err), err)
	mustQueue(t, r, "a", "2")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.NoError(t, r.Run(ctx))
	require.ErrorIs(t, r.Run(ctx), ErrStarted)
	_, err = r.Register("a", nil)
	require.ErrorIs(t, err, ErrStopped)
}

// The cache shows A throughout, so each return to A appears to need no write.
func (c *cluster) testLastCallWins(t *testing.T) {
	const host = "last"
	var r Registrator
	client := c.client(registerUser, onFirstRequest(http.MethodPatch, func() {
		_, err := r.Register(host, stringMap{rack: "A"})
		assert.NoError(t, err)
	}))
	r = NewRegistrator(client, newFixedLookup(c.createNode(t, host, stringMap{rack: "A"})))
	expect := func(expected, when string) {
		waitUntilIdle(t, r)
		require.Equal(t, expected, c.getNode(t, host).Labels[rack], when)
	}

	mustQueue(t, r, host, "B")
	labels := stringMap{rack: "A"}
	_, err := r.Register(host, labels)
	require.NoError(t, err)
	labels[rack] = "changed after the call"
	version := c.getNode(t, host).ResourceVersion
	runInBackground(t, r.Run)
	expect("A", "while B is queued")
	assert.Equal(t, version, c.getNode(t, host).ResourceVersion, "B was never written")

	mustQueue(t, r, host, "B")
	expect("A", "while B is being written")

	mustQueue(t, r, host, "B")
	expect("B", "undisturbed")
	mustQueue(t, r, host, "A")
	expect("A", "after B is written")

	queued, err := r.Register(host, stringMap{rack: "A"})
	require.NoError(t, err)
	assert.False(t, queued)
}

func (c *cluster) testStaleCache(t *testing.T) {
	r := NewRegistrator(c.client(registerUser, nil), newFixedLookup(c.createNode(t, "stale", stringMap{rack: "1"})))
	runInBackground(t, r.Run)
	c.deleteNode(t, "stale")
	mustQueue(t, r, "stale", "2")
	c.waitForRackLabel(t, "stale", "2")
}

func (c *cluster) testRegistratorFailures(t *testing.T) {
	answers := []int{http.StatusUnprocessableEntity, http.StatusForbidden, http.StatusInternalServerError, 0}
	var requests atomic.Int32
	var log logBuffer
	client := c.client(registerUser, func(*http.Request) int { return answers[min(requests.Add(1)-1, 3)] })
	r := NewRegistrator(client, nil, WithWorkers(1), log.option())
	mustQueue(t, r, "refused", "1")
	mustQueue(t, r, "delayed", "1")
	mustQueue(t, r, "refused", "2") // keeps its queue position
	runInBackground(t, r.Run)
	waitUntilIdle(t, r)
	c.waitForRackLabel(t, "delayed", "1")
	assert.EqualValues(t, 4, requests.Load())
	assert.Contains(t, log.String(), `not retrying" host=refused`)
	assert.Equal(t, 2, strings.Count(log.String(), `will retry" host=delayed`))
}

func (c *cluster) testManyHosts(t *testing.T) {
	const edits = 3
	hosts := make([]string, 200)
	for i := range hosts {
		hosts[i] = fmt.Sprintf("many-%03d", i)
	}
	clock := testclock.NewFakeClock(epoch)
	var log logBuffer
	u := NewStatusUpdater(c.client(statusUser, nil), 0, newHostsFunc(hosts...), WithClock(clock), log.option())
	r := NewRegistrator(c.client(registerUser, nil), u.Lookup, WithClock(clock), log.option())
	runInBackground(t, u.Run, r.Run)
	for _, host := range hosts {
		_, err := r.Register(host, stringMap{zone: "obsolete"})
		require.NoError(t, err)
	}
	waitUntilIdle(t, r)

	// Each edit adds keys of its own, so that a later one cannot hide a loss.
	nodes := c.admin.CoreV1().Nodes()
	for edit := range edits {
		clock.Step(3 * roundPeriod)
		patch := fmt.Appendf(nil, `{"metadata":{"labels":{"e%[1]d":"x"},"annotations":{"e%[1]d":"x"}},
			"status":{"conditions":[{"type":"e%[1]d","status":"True"}]}}`, edit)
		var others sync.WaitGroup
		for worker := range 4 {
			others.Go(func() {
				for i := worker; i < len(hosts); i += 4 {
					_, err := r.Register(hosts[i], stringMap{rack: strconv.Itoa(edit)})
					assert.NoError(t, err)
					_, err = nodes.Patch(t.Context(), hosts[i], types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
					assert.NoError(t, err)
				}
			})
		}
		others.Wait()
	}
	waitUntilIdle(t, r)

	clock.Step(3 * roundPeriod)
	for _, host := range hosts {
		c.waitForHeartbeat(t, host, clock.Now(), clock.Now())
		node := c.getNode(t, host)
		require.Equal(t, stringMap{corev1.LabelHostname: host, rack: "2", "e0": "x", "e1": "x", "e2": "x"}, node.Labels)
		require.Equal(t, stringMap{"e0": "x", "e1": "x", "e2": "x"}, node.Annotations)
		require.Len(t, node.Status.Conditions, 1+edits)
	}
	assert.NotContains(t, log.String(), "forbidden")
}

func (c *cluster) testRestart(t *testing.T) {
	clock := testclock.NewFakeClock(epoch)
	var log logBuffer
	u := NewStatusUpdater(c.client(statusUser, nil), 0, newHostsFunc("during"), WithClock(clock), log.option())
	r := NewRegistrator(c.client(registerUser, nil), u.Lookup, WithClock(clock), log.option())
	runInBackground(t, u.Run, r.Run)
	mustQueue(t, r, "before", "1")
	c.waitForRackLabel(t, "before", "1")

	server := c.env.ControlPlane.GetAPIServer()
	require.NoError(t, server.Stop())
	mustQueue(t, r, "before", "2")
	mustQueue(t, r, "during", "1")
	log.waitForText(t, `will retry" host=during`)
	mustQueue(t, r, "during", "2")
	require.NoError(t, server.Start())

	c.waitForRackLabel(t, "before", "2")
	c.waitForRackLabel(t, "during", "2")
	waitUntil(t, func(t *assert.CollectT) { assert.NotNil(t, u.Lookup("during")) })
	clock.Step(3 * roundPeriod)
	c.waitForHeartbeat(t, "during", clock.Now(), clock.Now())
}
