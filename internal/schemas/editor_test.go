package main

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/fleetspec/fleetspec/adapters/specfile"
	"github.com/fleetspec/fleetspec/types"
)

// validateYAML checks text against the schema that its first line names, as an editor does.
func validateYAML(t *testing.T, text string) error {
	t.Helper()
	firstLine, _, _ := strings.Cut(text, "\n")
	schemaPath, found := strings.CutPrefix(firstLine, "# yaml-language-server: $schema=")
	require.True(t, found, firstLine)
	var document any
	require.NoError(t, yaml.Unmarshal([]byte(text), &document))
	return validateValue(compileSchema(t, path.Base(schemaPath), ""), document)
}

func loadFile[T any](text string) error {
	_, err := specfile.Decode[T]([]byte(text))
	return err
}

// loaders holds specfile's decoder for each file in testdata.
var loaders = map[string]func(string) error{
	"application": loadFile[types.Application], "configuration": loadFile[types.Configuration],
	"secret": loadFile[types.Secret], "node": loadFile[types.Node],
}

func TestEditorSchemasAcceptKubernetesSpelling(t *testing.T) {
	for name, load := range loaders {
		text := readFile(t, "testdata", name+".yaml")
		assert.NoError(t, load(text), name)
		assert.NoError(t, validateYAML(t, text), name)
	}
}

func TestManualExamplePasses(t *testing.T) {
	_, text, found := strings.Cut(readFile(t, outputDirectory+".md"), "```yaml\n")
	require.True(t, found)
	text, _, _ = strings.Cut(text, "```")
	assert.NoError(t, loadFile[types.Application](text))
	assert.NoError(t, validateYAML(t, text))
}

func TestCommonMistakesFail(t *testing.T) {
	for _, c := range []struct{ file, original, replacement, expectedError string }{
		{"application", "replica: 1", "replicas: 1", "'replicas' not allowed"},
		{"application", "periodSeconds", "periodSecond", "'periodSecond' not allowed"},
		{"application", `version: "1.10"`, "version: 1.10", "'/version': got number"},
		{"application", "replica: 1", "replica: -1", "'/replica'"},
		{"application", "replica: 1", "type: docker", "'/type'"},
		{"application", "IfNotPresent", "ifNotPresent", "'/services/0/imagePullPolicy'"},
		{"application", "protocol: TCP", "protocol: tcp", "'/services/0/ports/0/protocol'"},
		{"application", "name: camera", "name: My_Camera", "'/name'"},
		{"application", "name: camera", "", "missing property 'name'"},
		{"application", "tier: edge", "tier: far edge", "'/labels/tier'"},
		{"application", "tier: edge", "-tier: edge", "invalid propertyName '-tier'"},
		{"application", "containerPort: 8080", "containerPort: 65536", "'/services/0/ports/0/containerPort'"},
		{"application", "containerPort: 8080", `containerPort: "8080"`, "'/services/0/ports/0/containerPort'"},
		{"application", "127.0.0.1", "localhost", "'/services/0/ports/0/hostIP'"},
		{"application", "port: 8080", "port: 0", "'/services/0/startupProbe/httpGet/port'"},
		{"application", "port: 8080", "port: Web_UI", "'/services/0/startupProbe/httpGet/port'"},
		{"application", "port: 8080", "port: http", "'/services/0/startupProbe/httpGet/port'"},
		{"application", "periodSeconds: 5", "successThreshold: 2", "'/services/0/startupProbe/successThreshold'"},
		{"application", "services:", "initServices:", "'/initServices/0/livenessProbe'"},
		{"application", "name: MODE", "name: MODE=fast", "'/services/0/env/0/name'"},
		{"application", "path: /ready", "httpHeaders: [{name: X Y}]", "'/services/0/startupProbe/httpGet/httpHeaders/0/name'"},
		{"application", "64Mi", "64MB", "'/services/0/resources/requests/memory'"},
		{"application", "cpu: 0.5", "cpu: -1", "'/services/0/resources/requests/cpu'"},
		{"application", "httpGet: {path: /ready, port: 8080}", "", "'/services/0/startupProbe': 'oneOf' failed, none matched"},
		{"application", "periodSeconds: 5", "tcpSocket: {port: 8080}", "'/services/0/startupProbe': 'oneOf' failed, subschemas 1, 2 matched"},
		{"application", "[check]", "[]", "'/services/0/livenessProbe/exec/command'"},
		{"application", "emptyDir: {}", "emptyDir:", "'/volumes/1': 'oneOf' failed"},
		{"application", "image: capture:2", "", "missing property 'image'"},
		{"application", "imagePullPolicy: IfNotPresent", "security: {}", "'/services/0': 'not' failed"},
		{"secret", "c2VzYW1l", "open sesame", "'/data/password'"},
		{"secret", "c2VzYW1l", "[115, 101]", "'/data/password'"},
		{"configuration", "conf.yml", "../conf.yml", "invalid propertyName '../conf.yml'"},
		{"node", `"1.10"`, "1.10", "'/desire/apps/0/version': got number"},
	} {
		text := readFile(t, "testdata", c.file+".yaml")
		require.Contains(t, text, c.original)
		text = strings.Replace(text, c.original, c.replacement, 1)
		assert.ErrorContains(t, validateYAML(t, text), c.expectedError, "%q for %q", c.replacement, c.original)
		// The manual lists these as the cases in which the schemas are stricter.
		isLoadable := strings.HasSuffix(c.replacement, "1.10") || c.replacement == "[115, 101]"
		assert.Equal(t, isLoadable, loaders[c.file](text) == nil, "specfile with %q for %q", c.replacement, c.original)
	}
}

func TestImageIsRequiredOnlyInAPod(t *testing.T) {
	s := compileSchema(t, edgeFile, "Application")
	for fields, isValid := range map[string]bool{
		`"services":[{"name":"a"}]`:                                                                     false,
		`"initServices":[{"name":"a"}],"type":"container","mode":"kube"`:                                false,
		`"services":[{"name":"a"}],"type":"function"`:                                                   false,
		`"services":[{"name":"a"}],"mode":"native"`:                                                     true,
		`"services":[{"name":"a"}],"type":"helm"`:                                                       true,
		`"services":[{"name":"a","functionConfig":{"name":"a","runtime":"python3"}}],"type":"function"`: true,
	} {
		text := []byte(`{"name":"a",` + fields + `}`)
		assert.Equal(t, isValid, validateJSON(s, text) == nil, fields)
	}
}
