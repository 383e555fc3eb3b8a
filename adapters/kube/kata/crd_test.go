package kata_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/fleetspec/fleetspec/adapters/kube/internal/apitest"
	"github.com/fleetspec/fleetspec/adapters/kube/kata"
)

const ourCRD = "config/crd/kataconfiguration.openshift.io_kataconfigs.yaml"

// startAPIServer returns a server with the CRD, and a client that fails on any field the CRD lacks.
func startAPIServer(t *testing.T, crd string) (*rest.Config, client.Client) {
	t.Helper()
	cfg := apitest.Start(t, &envtest.Environment{CRDDirectoryPaths: []string{crd}, ErrorIfCRDPathMissing: true})
	scheme := runtime.NewScheme()
	require.NoError(t, kata.AddToScheme(scheme))
	c, err := client.New(cfg, client.Options{Scheme: scheme})
	require.NoError(t, err)
	return cfg, client.WithFieldValidation(c, metav1.FieldValidationStrict)
}

func readYAML[T any](t *testing.T, path string) *T {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	out := new(T)
	require.NoError(t, yaml.Unmarshal(data, out))
	return out
}

func newKataConfig(name string, spec kata.KataConfigSpec) *kata.KataConfig {
	return &kata.KataConfig{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
}

// assertAcceptsObjects stores an empty object and one with every current field.
func assertAcceptsObjects(t *testing.T, c client.Client) {
	t.Helper()
	empty := newKataConfig("empty", kata.KataConfigSpec{})
	require.NoError(t, c.Create(t.Context(), empty))
	assert.Equal(t, kata.KataConfigSpec{LogLevel: "info"}, empty.Spec)
	require.NoError(t, c.Status().Update(t.Context(), empty))

	spec := kata.KataConfigSpec{
		KataConfigPoolSelector: &metav1.LabelSelector{
			MatchLabels:      map[string]string{"a": "b"},
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "c", Operator: "In", Values: []string{"d"}}},
		},
		CheckNodeEligibility: true, LogLevel: "debug", EnablePeerPods: true,
	}
	full := newKataConfig("full", *spec.DeepCopy())
	require.NoError(t, c.Create(t.Context(), full))
	nodes := []corev1.Node{newWorker("ready", "Done", "kata-oc-new", kata.LabelKata)}
	for _, state := range []string{"Done", "Working", "Degraded"} {
		nodes = append(nodes, newWorker("in"+state, state, "old", kata.LabelKata), newWorker("out"+state, state, "kata-oc-new"))
	}
	for _, cl := range []kata.Cluster{newCluster(""), newCluster(kata.PoolKata, nodes...)} {
		expected := kata.Observe(full, cl, epoch)
		expected.WaitingForMcoToStart = true
		full.Status = *expected.DeepCopy()
		require.NoError(t, c.Status().Update(t.Context(), full))
		var actual kata.KataConfig
		require.NoError(t, c.Get(t.Context(), client.ObjectKeyFromObject(full), &actual))
		assert.Equal(t, spec, actual.Spec)
		assert.True(t, equality.Semantic.DeepEqual(expected, actual.Status), "expected %+v, got %+v", expected, actual.Status)
	}
}

func TestOurCRD(t *testing.T) {
	_, c := startAPIServer(t, ourCRD)
	assertAcceptsObjects(t, c)

	legacy := readLegacyObject(t)
	require.NoError(t, c.Create(t.Context(), legacy))
	legacy.Object["status"] = readLegacyObject(t).Object["status"]
	require.NoError(t, c.Status().Update(t.Context(), legacy))
	var actual kata.KataConfig
	require.NoError(t, c.Get(t.Context(), client.ObjectKeyFromObject(legacy), &actual))
	assertKeepsLegacy(t, &actual)

	require.NoError(t, unstructured.SetNestedStringSlice(legacy.Object, []string{"kata", "kata-remote"}, "status", "runtimeClass"))
	require.NoError(t, c.Status().Update(t.Context(), legacy))
	require.NoError(t, c.Get(t.Context(), client.ObjectKeyFromObject(legacy), &actual))
	require.NoError(t, c.Status().Update(t.Context(), &actual))
	assert.Equal(t, []string{"kata", "kata-remote"}, actual.Status.AllRuntimeClasses())

	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: kataconfiguration.openshift.io/v1, kind: KataConfig, metadata: {name: no-spec}}"), object))
	assert.NoError(t, c.Create(t.Context(), object.DeepCopy(), client.DryRunAll))
	object.SetAPIVersion("kataconfiguration.openshift.io/v1alpha1")
	err := c.Create(t.Context(), object)
	assert.True(t, meta.IsNoMatchError(err), "v1alpha1 is not served: %v", err)
}
