package kata_test

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	"github.com/fleetspec/fleetspec/adapters/kube/kata"
)

func readLegacyObject(t *testing.T) *unstructured.Unstructured {
	t.Helper()
	data, err := os.ReadFile("testdata/legacy.json")
	require.NoError(t, err)
	var u unstructured.Unstructured
	require.NoError(t, u.UnmarshalJSON(data))
	return &u
}

// assertKeepsLegacy checks that config encodes to every value of the legacy object.
func assertKeepsLegacy(t *testing.T, config *kata.KataConfig) {
	t.Helper()
	actual, err := runtime.DefaultUnstructuredConverter.ToUnstructured(config)
	require.NoError(t, err)
	expected := readLegacyObject(t).Object
	unstructured.RemoveNestedField(expected, "status", "upgradeStatus") // It holds nothing.
	assert.Subset(t, actual["spec"], expected["spec"])
	assert.Subset(t, actual["status"], expected["status"])
}

func TestLegacyObjectDecodes(t *testing.T) {
	var config kata.KataConfig
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(readLegacyObject(t).Object, &config))
	assertKeepsLegacy(t, &config)
}

func TestZeroObjectHasNoLegacyFields(t *testing.T) {
	data, err := json.Marshal(kata.KataConfig{})
	require.NoError(t, err)
	assert.JSONEq(t, `{"metadata":{},
		"spec":{"kataConfigPoolSelector":null,"checkNodeEligibility":false,"enablePeerPods":false},
		"status":{"runtimeClasses":null,"kataNodes":{"nodeCount":0,"readyNodeCount":0}}}`, string(data))
}

func TestRuntimeClassForms(t *testing.T) {
	for text, expected := range map[string]kata.LegacyRuntimeClass{`null`: nil, `""`: nil, `[]`: nil, `"a"`: {"a"}, `["a"]`: {"a"}, `["a","b"]`: {"a", "b"}} {
		var outer struct {
			kata.KataConfigStatus
			Extra int
		}
		require.NoError(t, json.Unmarshal([]byte(`{"Extra":1,"runtimeClass":`+text+`}`), &outer), text)
		assert.Equal(t, expected, outer.RuntimeClass, text)
		assert.Equal(t, 1, outer.Extra, text)
	}
	for _, invalid := range []string{`1`, `{}`, `["a",1]`, `[null]`} {
		status := kata.KataConfigStatus{RuntimeClass: []string{"kept"}}
		assert.ErrorContains(t, json.Unmarshal([]byte(`{"runtimeClass":`+invalid+`}`), &status), "status.runtimeClass", invalid)
		assert.EqualValues(t, []string{"kept"}, status.RuntimeClass)
	}

	var status kata.KataConfigStatus
	stored := map[string]any{"runtimeClass": []any{"a", "b"}, "runtimeClasses": []any{"b", "c"}}
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(stored, &status))
	assert.Equal(t, []string{"b", "c", "a"}, status.AllRuntimeClasses())
	written, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&status)
	require.NoError(t, err)
	assert.Subset(t, written, stored)
}

func TestJSONV2EncodesLikeEncodingJSON(t *testing.T) {
	for seed := range int64(50) {
		var config kata.KataConfig
		if seed > 0 {
			randfill.NewWithSeed(seed).NilChance(0.5).Fill(&config.Status)
		}
		config.Status.RuntimeClass = []string{"a", "b"}[:seed%3]
		config.Status.InstallationStatus.InProgress = kata.KataInstallationInProgressStatus{}
		expected, err := json.Marshal([]any{config.Spec, config.Status})
		require.NoError(t, err)
		actual, err := jsonv2.Marshal([]any{config.Spec, config.Status})
		require.NoError(t, err)
		require.JSONEq(t, string(expected), string(actual), "seed %d", seed)
	}
}

func TestEveryFieldSurvivesCopyAndJSON(t *testing.T) {
	for seed := range int64(50) {
		var in, out kata.KataConfig
		filler := randfill.NewWithSeed(seed).NilChance(0).NumElements(1, 3)
		filler.Fill(&in.Spec)
		filler.Fill(&in.Status)
		in.Status.RuntimeClass = []string{"a", "b"}
		data, err := json.Marshal(in.DeepCopyObject())
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &out))
		require.True(t, equality.Semantic.DeepEqual(in, out), "seed %d", seed)

		in.DeepCopy().Status.InstallationStatus.Failed.FailedNodesList[0].Name = "changed"
		require.True(t, equality.Semantic.DeepEqual(in, out), "seed %d", seed)
	}
}

func FuzzStatusJSON(f *testing.F) {
	f.Add([]byte(`{"runtimeClass":["a","b"],"runtimeClasses":["c"]}`))
	f.Add([]byte(`{"runtimeClass":"a","installationStatus":{"IsInProgress":"True"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second kata.KataConfigStatus
		if json.Unmarshal(data, &first) != nil {
			return
		}
		encoded, err := json.Marshal(first)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(encoded, &second))
		require.Equal(t, first.AllRuntimeClasses(), second.AllRuntimeClasses())
	})
}
