package stats_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestManualShowsTheExample(t *testing.T) {
	page, err := os.ReadFile("../docs/stats.md")
	require.NoError(t, err)
	example, err := os.ReadFile("manual_example_test.go")
	require.NoError(t, err)
	program := strings.NewReplacer("package stats_test", "package main", "Example", "main").Replace(string(example))
	assert.Contains(t, string(page), "```go\n"+program+"```")
}
