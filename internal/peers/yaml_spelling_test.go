package peers

import (
	"encoding/json"
	"reflect"
	"testing"

	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	yamlv2 "gopkg.in/yaml.v2"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/version"
)

const (
	kubernetesSpelling = `
ota: {apkInfo: {packName: com.example.app, version: 1.10}, task: {addTaskId: 3}}
initServices:
  - name: init
    startupProbe: {grpc: {port: 9000, service: health}}
services:
  - name: web
    securityContext: {privileged: true}
    startupProbe: &probe
      httpGet:
        path: /healthz
        port: 8080
        scheme: HTTPS
        httpHeaders: [{name: X-Version, value: 1.10}, {name: X-Empty, value: "null"}]
      initialDelaySeconds: 3
      terminationGracePeriodSeconds: 7
    readinessProbe:
      <<: *probe
      periodSeconds: 5
    livenessProbe:
      tcpSocket: {port: http}
      exec: null
      failureThreshold: 2
  - name: worker
    startupProbe: *probe
    livenessProbe: {exec: {command: [sleep, 010]}, timeoutSeconds: 1, successThreshold: 1}
    readinessProbe: {handler: {tcpsocket: {port: {type: 0, intval: 80, strval: ""}}}}
`
	httpProbeMembers = `"httpGet":{"path":"/healthz","port":8080,"scheme":"HTTPS",
"httpHeaders":[{"name":"X-Version","value":"1.10"},{"name":"X-Empty","value":"null"}]},
"initialDelaySeconds":3,"terminationGracePeriodSeconds":7`
	kubernetesSpellingAsJSON = `{"ota":{"apkInfo":{"packName":"com.example.app","version":"1.10"},"task":{"addTaskId":3}},
"initServices":[{"name":"init","startupProbe":{"grpc":{"port":9000,"service":"health"}}}],
"services":[{"name":"web","security":{"privileged":true},"startupProbe":{` + httpProbeMembers + `},
"readinessProbe":{"periodSeconds":5,` + httpProbeMembers + `},"livenessProbe":{"tcpSocket":{"port":"http"},"failureThreshold":2}},
{"name":"worker","startupProbe":{` + httpProbeMembers + `},"readinessProbe":{"tcpSocket":{"port":80}},
"livenessProbe":{"exec":{"command":["sleep","010"]},"timeoutSeconds":1,"successThreshold":1}}]}`
)

// assertBaetylReads checks that Baetyl's type B, under Baetyl's YAML library, reads what lib writes for value.
func assertBaetylReads[B any](t *testing.T, lib yamlLibrary, value any) {
	t.Helper()
	text, err := lib.marshal(value)
	require.NoError(t, err)
	var theirs B
	require.NoError(t, yamlv2.UnmarshalStrict(text, &theirs), "%s", text)
	text, err = json.Marshal(theirs)
	require.NoError(t, err)
	actual := reflect.New(reflect.TypeOf(value))
	require.NoError(t, json.Unmarshal(text, actual.Interface()))
	assert.Equal(t, value, actual.Elem().Interface())
}

func TestYAMLKubernetesSpelling(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		var expected, actual, reread types.Application
		require.NoError(t, json.Unmarshal([]byte(kubernetesSpellingAsJSON), &expected))
		require.NoError(t, lib.unmarshal([]byte(kubernetesSpelling), &actual))
		assert.Equal(t, expected, actual)
		assertBaetylReads[baetyl.Application](t, lib, actual)

		text, err := lib.marshal(actual)
		require.NoError(t, err)
		require.NoError(t, lib.unmarshal(text, &reread))
		expectedJSON, err := json.Marshal(expected)
		require.NoError(t, err)
		assertSameJSON(t, string(expectedJSON), reread)
	})
}

func TestYAMLServiceOutsideAnApplication(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		expected := types.Service{Name: "web", StartupProbe: &types.Probe{PeriodSeconds: 2}, SecurityContext: &types.SecurityContext{Privileged: true}}
		for _, text := range []string{
			"{name: web, startupProbe: {periodSeconds: 2}, securityContext: {privileged: true}}",
			"{name: web, StartupProbe: {periodseconds: 2}, security: {privileged: true}}",
		} {
			var service types.Service
			var list []types.Service
			require.NoError(t, lib.unmarshal([]byte(text), &service))
			require.NoError(t, lib.unmarshal([]byte(text), &service), "into a value that has a probe")
			require.NoError(t, lib.unmarshal([]byte("- &base "+text+"\n- <<: *base\n"), &list))
			assert.Equal(t, expected, service)
			assert.Equal(t, []types.Service{expected, expected}, list)
			assertBaetylReads[baetyl.Service](t, lib, service)
		}
		assert.ErrorContains(t, lib.unmarshal([]byte("{startupProbe: {}, StartupProbe: {}}"), new(types.Service)), "set the same field")
		assert.NoError(t, lib.unmarshal([]byte("services: [{name: web, unknown: 1}]"), new(types.Application)))
	})
}

func TestYAMLAmbiguousOrUnknownKeys(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		for service, expected := range map[string]string{
			`{startupProbe: {}, StartupProbe: {}}`:                     "set the same field",
			`{security: {}, securityContext: {}}`:                      "set the same field",
			`{livenessProbe: {periodSeconds: 1, periodseconds: 2}}`:    "set the same field",
			`{livenessProbe: {exec: {}, probehandler: {exec: {}}}}`:    "set the same field",
			`{livenessProbe: {httpGet: {prot: 80}}}`:                   `httpGet: unknown field "prot"`,
			`{livenessProbe: {tcpSocket: {port: 80.5}}}`:               "port: expected a 32-bit integer",
			`{livenessProbe: {tcpSocket: {port: 4294967376}}}`:         "port: expected a 32-bit integer",
			`{livenessProbe: {exec: {command: [a, {nested: value}]}}}`: "index 1: expected a string",
		} {
			assert.ErrorContains(t, lib.unmarshal([]byte("services: ["+service+"]"), new(types.Application)), expected, service)
		}
	})
	assert.ErrorContains(t, yamlv2.UnmarshalStrict([]byte("services: [{imag: a}]"), new(types.Application)), "imag")
}

func TestYAMLEmbeddingNeverDropsOuterFields(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		var embedding struct {
			types.Service `yaml:",inline"`
			Owner         string `yaml:"owner"`
		}
		assert.ErrorContains(t, lib.unmarshal([]byte("{owner: ops}"), &embedding), `unknown field "owner"`)

		type ServiceFields types.Service
		var service struct {
			ServiceFields `yaml:",inline"`
			Owner         string `yaml:"owner"`
		}
		require.NoError(t, lib.unmarshal([]byte("{owner: ops, livenessProbe: {periodSeconds: 2}}"), &service))
		assert.Equal(t, "ops", service.Owner)
		assert.Equal(t, &types.Probe{PeriodSeconds: 2}, service.LivenessProbe)

		var probe struct {
			types.Probe `yaml:",inline"`
			Owner       string `yaml:"owner"`
		}
		assert.ErrorContains(t, lib.unmarshal([]byte("{owner: ops}"), &probe), `unknown field "owner"`)
	})
}

func TestYAMLSecretData(t *testing.T) {
	const text = `
data:
  base64: YWJjZA==
  binary: !!binary YWJjZA==
  list: [97, 98, 99, 100]
  folded: >
    YWJj
    ZA==
  digits: 0123
  empty: ""
`
	content := []byte("abcd") // itself valid base64, so decoding twice is detected
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		var secret types.Secret
		require.NoError(t, lib.unmarshal([]byte(text), &secret))
		assert.Equal(t, types.SecretMap[[]byte]{
			"base64": content, "binary": content, "list": content, "folded": content, "digits": {0xd3, 0x5d, 0xb7}, "empty": {},
		}, secret.Data)
		assertBaetylReads[baetyl.Secret](t, lib, secret)

		for _, invalid := range []string{"{key: hunter2}", "{key: [hunter2]}", "{key: [256]}", "{key: [-1]}", "{key: [1.5]}", "{key: {a: hunter2}}", "hunter2"} {
			err := lib.unmarshal([]byte("data: "+invalid), new(types.Secret))
			require.Error(t, err, invalid)
			assert.NotContains(t, err.Error(), "hunter2")
		}
	})
}

// Secret.Data is written as lists of integers for as long as this holds.
func TestBaetylReadsOnlyIntegerListsAsSecretData(t *testing.T) {
	for _, value := range []string{"YWJjZA==", "!!binary YWJjZA=="} {
		assert.Error(t, yamlv2.Unmarshal([]byte("data: {key: "+value+"}"), new(baetyl.Secret)), value)
	}
}

func TestYAMLScalarSpelling(t *testing.T) {
	forEachYAMLLibrary(t, func(t *testing.T, lib yamlLibrary) {
		for _, scalar := range []string{"1.10", "010", "0x1F", "1e3", "1_000", "True", "2026-03-09"} {
			var actual struct {
				Token    types.SecretString
				Data     types.ConfigurationData
				Metadata types.SecretMap[string]
			}
			text := "token: " + scalar + " # comment\ndata: {key: " + scalar + "}\nmetadata:\n  key: " + scalar + "\n"
			require.NoError(t, lib.unmarshal([]byte(text), &actual))
			assert.Equal(t, []string{scalar, scalar, scalar}, []string{string(actual.Token), actual.Data["key"], actual.Metadata["key"]})
		}
		var versions struct {
			Spec       version.Spec
			Constraint version.Constraint
			App        app.Version
		}
		require.NoError(t, lib.unmarshal([]byte("spec: &v 1.10\nconstraint: *v\napp: 1.10"), &versions))
		assert.Equal(t, []string{"1.10", "1.10", "1.10"}, []string{versions.Spec.String(), versions.Constraint.String(), string(versions.App)})
	})
}

func TestYAMLPlainStringSpelling(t *testing.T) {
	expected := map[string]string{"v2": "1.10", "v3": "1.10", "goccy": "1.1"}
	for name, lib := range yamlLibraries {
		var application types.Application
		require.NoError(t, lib.unmarshal([]byte("version: 1.10"), &application))
		assert.Equal(t, expected[name], application.Version, name)
	}
}
