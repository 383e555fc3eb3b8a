package nodereg

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/fleetspec/fleetspec/adapters/kube/internal/apitest"
)

// Each of these users holds the roles of its name in rbac.yaml, and no others.
const registerUser, statusUser = "nodereg-register", "nodereg-status"

// A cluster is a real API server. The code under test never gets the admin client.
type cluster struct {
	env   *envtest.Environment
	admin kubernetes.Interface
	users map[string]*rest.Config
}

func TestOnAPIServer(t *testing.T) {
	c := startCluster(t)
	t.Run("create", c.testCreate)
	t.Run("update", c.testUpdate)
	t.Run("retries", c.testRetries)
	t.Run("races", c.testRaces)
	t.Run("last call wins", c.testLastCallWins)
	t.Run("deleted behind a stale cache", c.testStaleCache)
	t.Run("registrator failures", c.testRegistratorFailures)
	t.Run("heartbeats", c.testHeartbeats)
	t.Run("heartbeat from a stale cache", c.testStaleHeartbeat)
	t.Run("recovery of conditions", c.testRecovery)
	t.Run("200 hosts and another writer", c.testManyHosts)
	t.Run("restart", c.testRestart)
}

func startCluster(t *testing.T) *cluster {
	c := &cluster{env: &envtest.Environment{}, users: map[string]*rest.Config{}}
	config := apitest.Start(t, c.env)
	c.admin = kubernetes.NewForConfigOrDie(config)
	ctx, rbac, create := t.Context(), c.admin.RbacV1(), metav1.CreateOptions{}
	waitUntil(t, func(t *assert.CollectT) {
		_, err := c.admin.CoreV1().Namespaces().Get(ctx, corev1.NamespaceNodeLease, metav1.GetOptions{})
		require.NoError(t, err)
	})

	manifest, err := os.ReadFile("rbac.yaml")
	require.NoError(t, err)
	for document := range strings.SplitSeq(string(manifest), "\n---") {
		object, kind, err := scheme.Codecs.UniversalDeserializer().Decode([]byte(document), nil, nil)
		require.NoError(t, err)
		name := object.(metav1.Object).GetName()
		meta, ref := metav1.ObjectMeta{Name: name}, rbacv1.RoleRef{Kind: kind.Kind, Name: name}
		user := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}}
		switch role := object.(type) {
		case *rbacv1.ClusterRole:
			_, err = rbac.ClusterRoles().Create(ctx, role, create)
			require.NoError(t, err)
			_, err = rbac.ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: user}, create)
		case *rbacv1.Role:
			_, err = rbac.Roles(role.Namespace).Create(ctx, role, create)
			require.NoError(t, err)
			_, err = rbac.RoleBindings(role.Namespace).Create(ctx, &rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: user}, create)
		}
		require.NoError(t, err)
	}

	for _, name := range []string{registerUser, statusUser} {
		user, err := c.env.AddUser(envtest.User{Name: name}, &rest.Config{QPS: -1})
		require.NoError(t, err)
		c.users[name] = user.Config()
		client := c.client(name, nil)
		waitUntil(t, func(t *assert.CollectT) { // role bindings apply asynchronously
			_, err := client.CoreV1().Nodes().Get(ctx, "none", metav1.GetOptions{})
			require.ErrorContains(t, err, "not found")
		})
	}
	return c
}

// An interceptor sees each request first. A non-zero status is returned instead of the server's
// response.
type interceptor func(*http.Request) (status int)

type interceptingTransport struct {
	interceptor interceptor
	next        http.RoundTripper
}

func (h interceptingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if status := h.interceptor(r); status != 0 {
		return &http.Response{StatusCode: status, Body: http.NoBody, Request: r}, nil
	}
	return h.next.RoundTrip(r)
}

func (c *cluster) client(user string, h interceptor) kubernetes.Interface {
	config := rest.CopyConfig(c.users[user])
	if h != nil {
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return interceptingTransport{h, next} })
	}
	return kubernetes.NewForConfigOrDie(config)
}

// onFirstRequest runs do before the first request with the method.
func onFirstRequest(method string, do func()) interceptor {
	var once sync.Once
	return func(r *http.Request) int {
		if r.Method == method {
			once.Do(do)
		}
		return 0
	}
}

func (c *cluster) getNode(t require.TestingT, name string) *corev1.Node {
	node, err := c.admin.CoreV1().Nodes().Get(context.Background(), name, metav1.GetOptions{})
	require.NoError(t, err)
	return node
}

func (c *cluster) createNode(t *testing.T, name string, labels stringMap, opts ...Option) *corev1.Node {
	node, err := Create(t.Context(), c.client(registerUser, nil), name, labels, nil, opts...)
	require.NoError(t, err)
	return node
}

func (c *cluster) deleteNode(t *testing.T, name string) {
	require.NoError(t, c.admin.CoreV1().Nodes().Delete(t.Context(), name, metav1.DeleteOptions{}))
}

func (c *cluster) waitForRackLabel(t *testing.T, name, expected string) {
	t.Helper()
	waitUntil(t, func(t *assert.CollectT) { assert.Equal(t, expected, c.getNode(t, name).Labels[rack]) })
}

func waitUntil(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, time.Minute, 20*time.Millisecond)
}

func findCondition(node *corev1.Node, kind corev1.NodeConditionType) corev1.NodeCondition {
	for _, c := range node.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.NodeCondition{}
}

// runInBackground calls each run until the test ends, and then checks that they left no goroutine.
func runInBackground(t *testing.T, runs ...func(context.Context) error) {
	var running sync.WaitGroup
	for _, run := range runs {
		running.Go(func() { assert.NoError(t, run(t.Context())) })
	}
	t.Cleanup(func() {
		running.Wait()
		waitUntil(t, func(t *assert.CollectT) {
			stacks := make([]byte, 1<<20)
			stacks = stacks[:runtime.Stack(stacks, true)]
			assert.NotRegexp(t, `util/workqueue|tools/cache|pkg/watch|\(\*registrator\)|\(\*StatusUpdater\)`, string(stacks))
		})
	})
}

// A logBuffer collects log output.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *logBuffer) option() Option { return WithLogger(slog.New(slog.NewTextHandler(l, nil))) }

func (l *logBuffer) waitForText(t *testing.T, text string) {
	t.Helper()
	waitUntil(t, func(t *assert.CollectT) { assert.Contains(t, l.String(), text) })
}
