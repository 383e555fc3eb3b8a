package fleetgrpc_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// These tests of the data types are here to keep TOML out of the root module.

func newValue(typ string) any {
	if m, ok := messages[typ]; ok {
		return m.newPointer()
	}
	return documents[typ]()
}

// convertToTOML converts a JSON document without using the types.
func convertToTOML(t *testing.T, document []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	var v any
	require.NoError(t, decoder.Decode(&v))
	return string(must(toml.Marshal(v)))
}

var longInteger = regexp.MustCompile(`:\d{19,}`)

// clampToInt64 clamps the integers that TOML cannot express.
func clampToInt64(document []byte) []byte {
	return longInteger.ReplaceAllFunc(document, func(member []byte) []byte {
		n, _ := strconv.ParseInt(string(member[1:]), 10, 64) // the largest int64 if out of range
		return strconv.AppendInt([]byte(":"), n, 10)
	})
}

// withoutNetworkData returns the row without the routes and instances of its
// network map, which the TOML library must reject rather than drop: it has no
// form for integer keys and does not read base64.
func withoutNetworkData(t *testing.T, r row) []byte {
	v := newValue(r.Type)
	require.Error(t, toml.Unmarshal([]byte(convertToTOML(t, clampToInt64(r.JSON))), v))
	require.NoError(t, json.Unmarshal(r.JSON, v))
	_, err := toml.Marshal(v)
	require.ErrorContains(t, err, "non-string key")
	network, ok := v.(*host.NetworkMap)
	if !ok {
		network = v.(*host.Assignment).ZoneNetworkMap
	}
	network.VPCRouteData, network.VPCInstanceData = nil, nil
	return must(json.Marshal(v))
}

func assertTOML(t *testing.T, typ, text string, expected []byte) {
	t.Helper()
	v := newValue(typ)
	require.NoError(t, toml.Unmarshal([]byte(text), v))
	assert.Equal(t, string(expected), string(must(json.Marshal(v))))
}

func TestWireRowsRoundTripThroughTOML(t *testing.T) {
	for _, r := range vectors.Read[row](t, "wire.jsonl") {
		t.Run(r.Name, func(t *testing.T) {
			if bytes.Contains(r.JSON, []byte(`"vpc_instance_data"`)) {
				r.JSON = withoutNetworkData(t, r)
			}
			encodeTOML := func(document []byte) []byte {
				v := newValue(r.Type)
				require.NoError(t, json.Unmarshal(document, v))
				text, err := toml.Marshal(v)
				require.NoError(t, err)
				return text
			}
			document := clampToInt64(r.JSON)
			assertTOML(t, r.Type, convertToTOML(t, document), document)
			assertTOML(t, r.Type, string(encodeTOML(document)), document)
			if !bytes.Equal(document, r.JSON) {
				assert.ErrorContains(t, toml.Unmarshal(encodeTOML(r.JSON), newValue(r.Type)), "out of range")
			}
		})
	}
}

func TestTOMLUpgradesAsJSONDoes(t *testing.T) {
	for _, r := range vectors.Read[row](t, "upgrade.jsonl") {
		t.Run(r.Name, func(t *testing.T) {
			text := convertToTOML(t, r.Input)
			for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
				v := newValue(r.Type)
				require.NoError(t, toml.Unmarshal([]byte(text), v))
				switch spec := v.(type) {
				case *app.Spec:
					require.NoError(t, spec.Normalize())
				case *pod.Spec:
					spec.Normalize()
				}
				assert.Equal(t, string(r.JSON), string(must(json.Marshal(v))))
			}
		})
	}
}

func TestNestedSpecsUpgradeFromTOML(t *testing.T) {
	const document = `{"spec":{"volumes":[{"ref":{"id":"lt1"},"name":"system","size_limit":10}]},
		"apps":[{"spec":{"meta":{"version":"22","created":20180304050607089}}}]}`
	v := newValue("Pod")
	require.NoError(t, json.Unmarshal([]byte(document), v))
	expected := must(json.Marshal(v))
	require.Contains(t, string(expected), `"version":"0.0.22","created":1520139967089`)
	text := convertToTOML(t, []byte(document))
	assertTOML(t, "Pod", text, expected)
}

func TestEmbeddedSpecFromTOML(t *testing.T) {
	const text = "owner = 'ops'\ndescription = '''a\nb'''\nmeta.version = '22'\n[[executors]]\nexec_start = '''c\nd'''\nexec_stop = '''e\n'''"
	type ownedSpec struct {
		app.Spec
		Owner string `toml:"owner"`
	}
	var actual ownedSpec
	require.NoError(t, toml.Unmarshal(cluster.NormalizeTOML([]byte(strings.ReplaceAll(text, "\n", "\r\n"))), &actual))
	assert.Equal(t, ownedSpec{app.Spec{
		Meta: app.SpecMeta{Version: "0.0.22"}, Description: "a\nb", Executors: app.Executors{{ExecStart: "c\nd", ExecStop: "e\n"}},
	}, "ops"}, actual)

	for _, invalid := range []string{"last_version = 1.10", "last_version = 'x'", "description = 1"} {
		assert.Error(t, toml.Unmarshal([]byte(invalid), new(app.Spec)), invalid)
	}
}

func TestTOMLKeepsEscapedCarriageReturns(t *testing.T) {
	for literal, expected := range map[string]string{
		`"a\r\nb"`:                       "a\r\nb",
		`"a\u000D\u000Ab\r"`:             "a\r\nb\r",
		`'a\r\nb'`:                       `a\r\nb`,
		"'''\na\n\nb\n'''":               "a\n\nb\n",
		"\"\"\"\na\\r\nb\nc\\\n d\"\"\"": "a\r\nb\ncd",
	} {
		text := strings.ReplaceAll("description = $\nmeta.name = $\n[[executors]]\nexec_start = $\nexec_stop = $\n", "$", literal)
		expectedSpec := app.Spec{
			Description: expected, Meta: app.SpecMeta{Name: expected},
			Executors: app.Executors{{ExecStart: app.Script(expected), ExecStop: app.Script(expected)}},
		}
		for name, document := range map[string][]byte{
			"LF":              []byte(text),
			"normalized LF":   cluster.NormalizeTOML([]byte(text)),
			"normalized CRLF": cluster.NormalizeTOML([]byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))),
			"encoded":         must(toml.Marshal(expectedSpec)),
		} {
			var actual app.Spec
			require.NoError(t, toml.Unmarshal(document, &actual), "%s: %s", name, literal)
			assert.Equal(t, expectedSpec, actual, "%s: %s", name, literal)
		}
	}
}

// If this fails, the library distinguishes the two, and cluster.NormalizeTOML may be obsolete.
func TestTOMLLibraryReturnsOneValueForCRLFAndItsEscapeSequence(t *testing.T) {
	var values map[string]string
	require.NoError(t, toml.Unmarshal([]byte("escaped = \"a\\r\\nb\"\r\nbasic = \"\"\"a\r\nb\"\"\"\r\nliteral = '''a\r\nb'''"), &values))
	assert.Equal(t, map[string]string{"escaped": "a\r\nb", "basic": "a\r\nb", "literal": "a\r\nb"}, values)
}

func TestNormalizeTOMLKeepsInvalidCarriageReturns(t *testing.T) {
	for _, text := range []string{"description = '''a\rb'''", "description = '''a\r\r\nb'''"} {
		assert.Error(t, toml.Unmarshal(cluster.NormalizeTOML([]byte(text)), new(app.Spec)), "%q", text)
	}
}
