package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func runCommand(args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(args, &out, &errs)
	return status, out.String(), errs.String()
}

func TestUnavailableIsOneLine(t *testing.T) {
	status, stdout, stderr := runCommand("-library", filepath.Join(t.TempDir(), "absent.so"))
	assert.Equal(t, 1, status)
	assert.Empty(t, stdout)
	assert.Regexp(t, `^GPU metrics are unavailable: .+; .+\n$`, stderr)
}

func TestUsage(t *testing.T) {
	for arg, expected := range map[string]int{"-h": 0, "-x": 2, "extra": 2, "-timeout=0": 2} {
		status, _, stderr := runCommand(arg)
		assert.Equal(t, expected, status, arg)
		assert.Contains(t, stderr, "-timeout", arg)
	}
}
