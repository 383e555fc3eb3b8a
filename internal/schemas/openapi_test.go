package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func loadOpenAPI(t *testing.T) *openapi3.T {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromFile(filepath.Join(outputDirectory, openAPIFile))
	require.NoError(t, err)
	return document
}

func TestOpenAPIIsValid(t *testing.T) {
	document := loadOpenAPI(t)
	assert.Equal(t, "3.1.0", document.OpenAPI)
	assert.NoError(t, document.Validate(t.Context()))

	document.Components.Schemas["Error"].Value.Type = &openapi3.Types{"record"}
	assert.Error(t, document.Validate(t.Context()), "the validator must check the components")
}

// isTransportHeader reports whether name is a header that OpenAPI does not list.
func isTransportHeader(name string) bool {
	return slices.Contains([]string{"Content-Type", "Content-Length", "Date", "User-Agent", "Accept-Encoding"}, name)
}

// scanProtocolSource returns the headers and statuses that package httpsync names: constants
// named header..., literal arguments of a header's methods, and the server's http.Status constants.
func scanProtocolSource(t *testing.T) (headers, statuses map[string]bool) {
	headers, statuses = map[string]bool{}, map[string]bool{}
	addHeader := func(expression ast.Expr) {
		if literal, ok := expression.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			if name := http.CanonicalHeaderKey(literal.Value[1 : len(literal.Value)-1]); !isTransportHeader(name) {
				headers[name] = true
			}
		}
	}
	paths, err := filepath.Glob("../../adapters/httpsync/*.go")
	require.NoError(t, err)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		isServerFile := regexp.MustCompile(`\*Handler\)|newStatusError`).MatchString(readFile(t, path))
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ValueSpec:
				if strings.HasPrefix(node.Names[0].Name, "header") && len(node.Values) > 0 {
					addHeader(node.Values[0])
				}
			case *ast.CallExpr:
				if method, ok := node.Fun.(*ast.SelectorExpr); ok && len(node.Args) > 0 && slices.Contains([]string{"Get", "Values", "Set", "Add"}, method.Sel.Name) {
					addHeader(node.Args[0])
				}
			case *ast.SelectorExpr:
				status, isStatus := strings.CutPrefix(node.Sel.Name, "Status")
				if qualifier, ok := node.X.(*ast.Ident); ok && qualifier.Name == "http" && isServerFile && isStatus && status != "Text" {
					statuses[status] = true
				}
			}
		}
	}
	return headers, statuses
}

func TestOpenAPIListsTheHeadersAndStatusesOfTheSource(t *testing.T) {
	headers, statuses := map[string]bool{}, map[string]bool{}
	for _, item := range loadOpenAPI(t).Paths.Map() {
		for _, parameter := range item.Post.Parameters {
			headers[parameter.Value.Name] = true
		}
		for status, response := range item.Post.Responses.Map() {
			if code, err := strconv.Atoi(status); err == nil {
				statuses[strings.ReplaceAll(http.StatusText(code), " ", "")] = true
			}
			for name := range response.Value.Headers {
				headers[name] = true
			}
		}
	}
	expectedHeaders, expectedStatuses := scanProtocolSource(t)
	assert.Equal(t, expectedHeaders, headers)
	assert.Equal(t, slices.Sorted(maps.Keys(expectedStatuses)), slices.Sorted(maps.Keys(statuses)))
}

func TestOpenAPIListsEachFrameOfTheSource(t *testing.T) {
	constants := regexp.MustCompile(`(?m)^\tframe[A-Z]\w* +(=|//)`).FindAllString(readFile(t, "../../adapters/httpsync/frame.go"), -1)
	assert.Len(t, regexp.MustCompile(`(?m)^\| \d+ \|`).FindAllString(frameDescription, -1), len(constants))
}
