package nodereg

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	testclock "k8s.io/utils/clock/testing"
)

// epoch is local, as decoded times are.
var epoch = time.Unix(1_700_000_000, 0)

func TestInvalidInputNeedsNoServer(t *testing.T) {
	for message, c := range map[string]struct {
		host                string
		labels, annotations stringMap
	}{
		"metadata.name: Required":                 {},
		`metadata.name: Invalid value: "../a"`:    {host: "../a"},
		"metadata.labels[kubernetes.io/hostname]": {host: strings.Repeat("a", 64)},
		"metadata.labels[" + rack + "]":           {host: "a", labels: stringMap{rack: "-1"}},
		"metadata.annotations":                    {host: "a", annotations: stringMap{"a b": ""}},
	} {
		_, err := CreateOrUpdate(t.Context(), nil, c.host, c.labels, c.annotations)
		assert.True(t, apierrors.IsInvalid(err), message)
		assert.ErrorContains(t, err, message)
	}
}

func (c *cluster) testCreate(t *testing.T) {
	client := c.client(registerUser, nil)
	node, err := Create(t.Context(), client, "create", stringMap{rack: "1"}, stringMap{"note": "n"}, WithClock(testclock.NewFakeClock(epoch)))
	require.NoError(t, err)
	assert.Equal(t, stringMap{rack: "1", corev1.LabelHostname: "create"}, node.Labels)
	assert.Equal(t, stringMap{"note": "n"}, node.Annotations)
	assert.Equal(t, corev1.NodePending, node.Status.Phase)
	assert.Equal(t, []corev1.NodeCondition{{
		Type: "Ready", Status: "True", Reason: "SlaveReady", Message: "mesos reports ready status",
		LastHeartbeatTime: metav1.NewTime(epoch), LastTransitionTime: metav1.NewTime(epoch),
	}}, node.Status.Conditions)

	_, err = Create(t.Context(), client, "create", nil, nil)
	assert.True(t, apierrors.IsAlreadyExists(err), err)
	node = c.createNode(t, strings.Repeat("a", 64), stringMap{corev1.LabelHostname: "short"})
	assert.Equal(t, "short", node.Labels[corev1.LabelHostname])
}

func (c *cluster) testUpdate(t *testing.T) {
	before, err := c.admin.CoreV1().Nodes().Create(t.Context(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: "update", Labels: stringMap{rack: "1", zone: "z", "theirs": "t"}, Annotations: stringMap{"theirs": "t"}},
		Spec:       corev1.NodeSpec{DoNotUseExternalID: "update", Unschedulable: true},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: "Theirs", Status: "True"}}},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	patches := 0
	client := c.client(registerUser, func(r *http.Request) int {
		if r.Method == http.MethodPatch {
			patches++
		}
		return 0
	})
	for range 2 {
		node, err := CreateOrUpdate(t.Context(), client, "update", stringMap{rack: "2", "plain": ""}, stringMap{"note": `"},null`})
		require.NoError(t, err)
		assert.Equal(t, stringMap{rack: "2", "plain": "", "theirs": "t"}, node.Labels)
		assert.Equal(t, stringMap{"note": `"},null`, "theirs": "t"}, node.Annotations)
		assert.Equal(t, before.Spec, node.Spec)
		assert.Equal(t, before.Status, node.Status)
	}
	assert.Equal(t, 1, patches, "the repeat writes nothing")

	node, err := Update(t.Context(), client, "update", nil, nil)
	require.NoError(t, err)
	assert.Equal(t, stringMap{"plain": "", "theirs": "t"}, node.Labels)
	assert.Len(t, node.Annotations, 2)

	_, err = Update(t.Context(), client, "missing", nil, nil)
	assert.True(t, apierrors.IsNotFound(err), err)
}

func (c *cluster) testRetries(t *testing.T) {
	c.createNode(t, "retries", nil)
	for _, expected := range []struct {
		status, failures, patches int
		is                        func(error) bool
	}{
		{http.StatusForbidden, 9, 1, apierrors.IsForbidden},
		{http.StatusUnprocessableEntity, 9, 1, apierrors.IsInvalid},
		{http.StatusServiceUnavailable, 9, 5, apierrors.IsServiceUnavailable},
		{http.StatusConflict, 2, 3, func(err error) bool { return err == nil }},
	} {
		patches := 0
		client := c.client(registerUser, func(r *http.Request) int {
			if r.Method != http.MethodPatch {
				return 0
			}
			if patches++; patches > expected.failures {
				return 0
			}
			return expected.status
		})
		_, err := Update(t.Context(), client, "retries", stringMap{rack: "1"}, nil)
		assert.True(t, expected.is(err), "%d: %v", expected.status, err)
		assert.Equal(t, expected.patches, patches, expected.status)
	}

	ctx, cancel := context.WithCancel(t.Context())
	client := c.client(registerUser, func(*http.Request) int { cancel(); return http.StatusServiceUnavailable })
	node, err := Update(ctx, client, "retries", nil, nil)
	require.ErrorIs(t, err, context.Canceled)
	assert.Nil(t, node)
}

func (c *cluster) testRaces(t *testing.T) {
	c.createNode(t, "races", nil)
	client := c.client(registerUser, onFirstRequest(http.MethodPatch, func() {
		_, err := Update(t.Context(), c.client(registerUser, nil), "races", stringMap{zone: "z", "theirs": "t"}, nil)
		require.NoError(t, err)
	}))
	node, err := Update(t.Context(), client, "races", stringMap{rack: "1"}, nil)
	require.NoError(t, err)
	assert.Equal(t, stringMap{rack: "1", "theirs": "t", corev1.LabelHostname: "races"}, node.Labels, "edited between read and write")

	client = c.client(registerUser, onFirstRequest(http.MethodGet, func() { c.deleteNode(t, "races") }))
	again, err := CreateOrUpdate(t.Context(), client, "races", nil, nil)
	require.NoError(t, err)
	assert.NotEqual(t, node.UID, again.UID, "deleted between create and update")
}
