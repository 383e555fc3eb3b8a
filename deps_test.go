package fleetspec_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/fleetspec/fleetspec/"

// layers lists the top-level directories; each may import those before it.
var layers = [][]string{
	{"diff", "opbits", "version", "stats"},
	{"types"},
	{"validate"},
	{"fuzz"},
	{"adapters", "examples"},
}

// importers gives the only package that may import each library.
var importers = map[string]string{
	"github.com/json-iterator/go":            "types/jsoniterext",
	"github.com/modern-go/reflect2":          "types/jsoniterext",
	"github.com/evanphx/json-patch/v5":       "diff/jsonpatch",
	"github.com/go-playground/validator/v10": "validate",
	"go.yaml.in/yaml/v4":                     "adapters/specfile",
	"go.yaml.in/yaml/v4/plugin/loaderlimits": "adapters/specfile",
	"github.com/Masterminds/semver/v3":       "version",
	"github.com/google/gofuzz":               "fuzz",
	"github.com/google/gofuzz/bytesource":    "fuzz",
}

// jsonV2Importers may import encoding/json/v2. Only internal/codec decodes with it;
// the others encode, or implement its methods.
var jsonV2Importers = []string{"fuzz", "internal/codec", "internal/jsonvalue", "internal/nullable", "internal/redact", "types"}

func getLayer(pkg string) int {
	top, _, _ := strings.Cut(pkg, "/")
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, top) })
}

func isLibrary(path string) bool {
	host, _, _ := strings.Cut(path, "/")
	return strings.Contains(host, ".") && !strings.HasPrefix(path, module)
}

func TestImports(t *testing.T) {
	const format = `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`
	output, err := exec.Command("go", "list", "-deps", "-tags", "nvml", "-f", format, "./...").Output()
	require.NoError(t, err)
	require.Contains(t, string(output), module+"diff;")

	for line := range strings.Lines(string(output)) {
		line, inModule := strings.CutPrefix(line, module)
		if !inModule {
			continue
		}
		parts := strings.Split(line, ";")
		pkg, imports, deps := parts[0], strings.Fields(parts[1]), strings.Fields(parts[2])
		for _, path := range imports {
			if isLibrary(path) {
				assert.Equal(t, importers[path], pkg, "importer of %s", path)
			}
			if path == "encoding/json/v2" {
				assert.Contains(t, jsonV2Importers, pkg, "importer of %s", path)
			}
			if strings.HasPrefix(path, module+"internal/testutil/") {
				assert.Regexp(t, `^(examples|internal/testutil)/`, pkg, "importer of %s", path)
			}
			if strings.HasPrefix(pkg, "types") {
				assert.NotContains(t, []string{"os", "net/http", "log", "io/fs"}, path, "%s must do no I/O", pkg)
			}
		}
		for _, path := range deps {
			if dep, inModule := strings.CutPrefix(path, module); inModule && getLayer(pkg) >= 0 {
				assert.LessOrEqual(t, getLayer(dep), getLayer(pkg), "%s depends on %s", pkg, dep)
			}
			assert.False(t, (pkg == "diff" || pkg == "types") && isLibrary(path), "%s depends on %s", pkg, path)
		}
	}
}
