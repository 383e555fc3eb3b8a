package kata_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/fleetspec/fleetspec/adapters/kube/kata"
)

const webhookUser = "webhook"

func newInvalidSpec() kata.KataConfigSpec {
	return kata.KataConfigSpec{LogLevel: "loud", KataConfigPoolSelector: &metav1.LabelSelector{
		MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "a", Operator: "Near"}},
	}}
}

func assertInvalidSpec(t *testing.T, err error) {
	t.Helper()
	assert.True(t, apierrors.IsInvalid(err), "got %v", err)
	assert.ErrorContains(t, err, "spec.logLevel")
	assert.ErrorContains(t, err, "spec.kataConfigPoolSelector.matchExpressions[0].operator")
}

// serveWebhook installs the generated configuration and serves it as a user without rights.
func serveWebhook(t *testing.T, cfg *rest.Config) {
	t.Helper()
	log.SetLogger(logr.Discard())
	hooks := envtest.WebhookInstallOptions{Paths: []string{"config/webhook"}, LocalServingHost: "127.0.0.1"}
	t.Cleanup(func() { assert.NoError(t, hooks.Cleanup()) })
	require.NoError(t, hooks.Install(cfg))

	cfg = rest.CopyConfig(cfg)
	cfg.Impersonate.UserName = webhookUser
	mgr, err := manager.New(cfg, manager.Options{
		Scheme:        runtime.NewScheme(),
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: hooks.LocalServingPort, CertDir: hooks.LocalServingCertDir}),
	})
	require.NoError(t, err)
	require.NoError(t, (&kata.KataConfig{}).SetupWebhookWithManager(mgr))
	done := make(chan error, 1)
	go func() { done <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })
}

func grantGeneratedRole(t *testing.T, c client.Client) {
	t.Helper()
	require.NoError(t, rbacv1.AddToScheme(c.Scheme()))
	role := readYAML[rbacv1.ClusterRole](t, "config/rbac/role.yaml")
	require.NoError(t, c.Create(t.Context(), role))
	require.NoError(t, c.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role.Name},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: webhookUser}},
	}))
}

func TestWebhookOnAPIServer(t *testing.T) {
	cfg, c := startAPIServer(t, ourCRD)
	ctx := t.Context()
	const duplicate = `admission webhook "vkataconfig.kb.io" denied the request: A KataConfig instance already exists, refusing to create a duplicate`
	waitForRejection := func(text string) {
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			assert.ErrorContains(t, c.Create(ctx, newKataConfig("probe", kata.KataConfigSpec{}), client.DryRunAll), text)
		}, 20*time.Second, 50*time.Millisecond)
	}

	// Without the webhook the server stores two objects, one of them invalid.
	valid, invalid := newKataConfig("good", kata.KataConfigSpec{}), newKataConfig("bad", newInvalidSpec())
	invalid.Finalizers = []string{kata.Finalizer}
	require.NoError(t, c.Create(ctx, valid))
	require.NoError(t, c.Create(ctx, invalid))

	serveWebhook(t, cfg)
	waitForRejection("listing KataConfigs")
	grantGeneratedRole(t, c)
	waitForRejection(duplicate)

	t.Run("an invalid object can be deleted", func(t *testing.T) {
		require.NoError(t, c.Delete(ctx, invalid))
		require.NoError(t, c.Get(ctx, client.ObjectKeyFromObject(invalid), invalid))
		invalid.Finalizers = nil
		require.NoError(t, c.Update(ctx, invalid))
		assert.True(t, apierrors.IsNotFound(c.Get(ctx, client.ObjectKeyFromObject(invalid), invalid)))
	})
	t.Run("a second object", func(t *testing.T) {
		assert.EqualError(t, c.Create(ctx, newKataConfig("second", kata.KataConfigSpec{})), duplicate)
	})
	t.Run("update", func(t *testing.T) {
		valid.Spec.LogLevel = "trace"
		require.NoError(t, c.Update(ctx, valid))
		valid.Spec = newInvalidSpec()
		assertInvalidSpec(t, c.Update(ctx, valid))
	})
	require.NoError(t, c.Delete(ctx, valid))
	t.Run("create", func(t *testing.T) {
		assertInvalidSpec(t, c.Create(ctx, newKataConfig("bad", newInvalidSpec())))
		assert.NoError(t, c.Create(ctx, newKataConfig("dry", kata.KataConfigSpec{}), client.DryRunAll))
	})
	t.Run("simultaneous creates", func(t *testing.T) {
		var wg sync.WaitGroup
		for i := range 16 {
			wg.Go(func() {
				if err := c.Create(ctx, newKataConfig(fmt.Sprint("racer-", i), kata.KataConfigSpec{})); err != nil {
					assert.EqualError(t, err, duplicate)
				}
			})
		}
		wg.Wait()
		var list kata.KataConfigList
		require.NoError(t, c.List(ctx, &list))
		assert.Len(t, list.Items, 1)
	})
}

// emptyStore is a server on which no admitted object is ever stored.
type emptyStore struct{ client.Reader }

func (emptyStore) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

func TestFailedCreateOnlyDelaysTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := kata.NewValidator(emptyStore{})
		create := func(name string, timeout time.Duration) error {
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()
			_, err := v.ValidateCreate(ctx, newKataConfig(name, kata.KataConfigSpec{}))
			return err
		}
		require.NoError(t, create("lost", time.Second))
		require.NoError(t, create("lost", time.Second), "a retry does not wait")
		require.ErrorIs(t, create("next", time.Second), context.DeadlineExceeded)
		require.NoError(t, create("next", 5*time.Second))
	})
}

func TestValidateWithoutAServer(t *testing.T) {
	for _, level := range []string{"", "trace", "debug", "info", "warn", "error", "fatal", "panic"} {
		assert.NoError(t, newKataConfig("a", kata.KataConfigSpec{LogLevel: level}).ValidateCreate(), level)
	}
	invalid := newKataConfig("a", newInvalidSpec())
	assertInvalidSpec(t, invalid.ValidateUpdate(invalid))
	invalid.DeletionTimestamp = &metav1.Time{Time: epoch}
	assertInvalidSpec(t, invalid.ValidateUpdate(nil))
	assertInvalidSpec(t, invalid.ValidateUpdate(newKataConfig("a", kata.KataConfigSpec{})))
	assert.NoError(t, invalid.ValidateUpdate(invalid))
	assert.NoError(t, invalid.ValidateDelete())
}
