package peers

import (
	"encoding/json"
	"math"
	"testing"

	goccyyaml "github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	yamlv2 "gopkg.in/yaml.v2"
	yamlv3 "gopkg.in/yaml.v3"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

type yamlLibrary struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

var yamlLibraries = map[string]yamlLibrary{
	"v2":    {yamlv2.Marshal, yamlv2.Unmarshal},
	"v3":    {yamlv3.Marshal, yamlv3.Unmarshal},
	"goccy": {goccyyaml.Marshal, goccyyaml.Unmarshal},
}

func forEachYAMLLibrary(t *testing.T, test func(*testing.T, yamlLibrary)) {
	for name, lib := range yamlLibraries {
		t.Run(name, func(t *testing.T) { test(t, lib) })
	}
}

const (
	sampleYAML = `
apps:
  - &camera {name: camera, version: "12"}
  - {<<: *camera, name: spare}
ports: {8080: http}
ids: [9007199254740993, 18446744073709551615, 1000000, 0.5]
holes: [null, {a: null}, {}, []]
words: ["yes", "null", "1e3", ""]
since: 2026-03-09T06:41:12Z
`
	sampleAsJSON = `{"apps":[{"name":"camera","version":"12"},{"name":"spare","version":"12"}],"ports":{"8080":"http"},
"ids":[9007199254740993,18446744073709551615,1000000,0.5],"holes":[null,{"a":null},{},[]],
"words":["yes","null","1e3",""],"since":"2026-03-09T06:41:12Z"}`
)

func assertSameJSON(t *testing.T, expected string, actual any) {
	t.Helper()
	same, err := diff.Equal(json.RawMessage(expected), actual)
	require.NoError(t, err)
	assert.True(t, same, "expected %s, got %v", expected, actual)
}

func newYAMLTargets() []any {
	return []any{new(types.Desire), new(types.Report), new(types.Delta), new(types.LazyValue), new(types.VariableValue)}
}

func TestYAMLDecodesAsJSON(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		var fromYAML, fromJSON types.Desire
		require.NoError(t, lib.unmarshal([]byte(sampleYAML), &fromYAML))
		require.NoError(t, json.Unmarshal([]byte(sampleAsJSON), &fromJSON))
		assert.Equal(t, fromJSON, fromYAML)

		decodedAgain := newYAMLTargets()
		for i, target := range newYAMLTargets() {
			require.NoError(t, lib.unmarshal([]byte(sampleYAML), target))
			assertSameJSON(t, sampleAsJSON, target)
			text, err := lib.marshal(target)
			require.NoError(t, err)
			assert.Contains(t, string(text), "- 1000000\n")
			require.NoError(t, lib.unmarshal(text, decodedAgain[i]))
			assertSameJSON(t, sampleAsJSON, decodedAgain[i])
		}
	})
}

func TestYAMLMapsDiffAsJSON(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		var untyped map[string]any
		require.NoError(t, lib.unmarshal([]byte(sampleYAML), &untyped))
		report, err := diff.Decode([]byte(sampleAsJSON))
		require.NoError(t, err)
		delta, err := types.Desire(untyped).DiffWithNil(report)
		require.NoError(t, err)
		assert.Empty(t, delta)
	})
}

func TestYAMLMessage(t *testing.T) {
	type tagged struct {
		AppName string `json:"app_name"`
	}
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		for expected, content := range map[string]any{`{"app_name":"a"}`: tagged{"a"}, `"text"`: "text", `[1]`: []int{1}, `null`: nil} {
			text, err := lib.marshal(types.Message{
				Kind: types.MessageReport, Metadata: map[string]string{"node": "n1"}, Content: types.LazyValue{Value: content},
			})
			require.NoError(t, err)
			var actual types.Message
			require.NoError(t, lib.unmarshal(text, &actual), "%s", text)
			assertSameJSON(t, `{"kind":"report","meta":{"node":"n1"},"content":`+expected+`}`, actual)
		}
	})
}

func TestYAMLWithoutJSONForm(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		for _, target := range newYAMLTargets() {
			assert.ErrorContains(t, lib.unmarshal([]byte("stats: {load: .nan}"), target), "stats.load")
		}
		assert.Error(t, lib.unmarshal([]byte("[1]"), new(types.Desire)))
		for _, bad := range []any{math.Inf(1), json.Number("123456789012345678901234567")} {
			_, err := lib.marshal(types.Report{"load": bad})
			assert.ErrorContains(t, err, "load: ")
		}
	})
}

// The YAML libraries resolve these two cases before they call UnmarshalYAML.
func TestYAMLLibraryLimits(t *testing.T) {
	var v2, v3 types.Desire
	require.NoError(t, yamlv2.Unmarshal([]byte("day: 2026-03-09"), &v2))
	require.NoError(t, yamlv3.Unmarshal([]byte("day: 2026-03-09"), &v3))
	assert.Equal(t, types.Desire{"day": "2026-03-09"}, v2)
	assert.Equal(t, types.Desire{"day": "2026-03-09T00:00:00Z"}, v3)

	var m types.Message
	assert.Error(t, yamlv2.Unmarshal([]byte(`content: "null"`), &m))
	require.NoError(t, yamlv3.Unmarshal([]byte(`content: "null"`), &m))
	assertSameJSON(t, `"null"`, m.Content)
}

func TestYAMLNodeAttributesKeepIntegersAndStringKeys(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		var node types.Node
		require.NoError(t, lib.unmarshal([]byte("attr: {ports: {8080: http}, id: 9007199254740993}"), &node))
		assert.Equal(t, types.Attributes{"ports": object{"8080": "http"}, "id": json.Number("9007199254740993")}, node.Attributes)
		text, err := lib.marshal(node)
		require.NoError(t, err)
		assert.Contains(t, string(text), "id: 9007199254740993\n")
	})
}
