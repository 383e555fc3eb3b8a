package main

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runDemo also checks that the demo leaves no temporary file.
func runDemo(t *testing.T, args ...string) (string, error) {
	directory := t.TempDir()
	t.Setenv("TMPDIR", directory)
	var output strings.Builder
	err := runCommand(t.Context(), append([]string{"demo"}, args...), &output)
	files, readErr := os.ReadDir(directory)
	require.NoError(t, readErr)
	assert.Empty(t, files)
	return output.String(), err
}

func TestDemo(t *testing.T) {
	output, err := runDemo(t, "-nodes", "9")
	require.NoError(t, err, output)
	assert.Regexp(t, `restarting the server\n.*web v2 rolling-out`, output)
	assert.Regexp(t, `inference +v1 +3/3 `, output)
	assert.Regexp(t, `web +v2 +9/9 .* v3 aborted: 1 of 1 nodes failed: node.0000 \(service web: exit status 1\)`, output)
}

func TestDemoFailsUnlessItConverges(t *testing.T) {
	output, err := runDemo(t, "-nodes", "4", "-timeout", "300ms")
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.NotContains(t, output, "all 4 nodes")

	_, err = runDemo(t, "-nodes", "0")
	assert.ErrorContains(t, err, "at least 4")
}
