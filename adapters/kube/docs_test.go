package kube_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestManualOpensWithTheExamples(t *testing.T) {
	for pkg, page := range map[string]string{"nodereg": "kubernetes.md", "kata": "kata.md"} {
		_, code, _ := strings.Cut(readFile(t, "../../docs/"+page), "```go\n")
		code, _, _ = strings.Cut(code, "```")
		toProgram := strings.NewReplacer("package "+pkg+"_test", "package main", "func Example()", "func main()")
		assert.Equal(t, toProgram.Replace(readFile(t, pkg+"/example_test.go")), code, page)
	}
}
