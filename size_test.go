package fleetspec_test

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDiffProgramSize(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "onlydiff")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./testdata/onlydiff")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=amd64")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)

	info, err := buildinfo.ReadFile(binary)
	require.NoError(t, err)
	file, err := os.Stat(binary)
	require.NoError(t, err)
	t.Logf("%d other modules, %d bytes", len(info.Deps), file.Size())
	assert.Empty(t, info.Deps)
	assert.Less(t, file.Size(), int64(3_500_000))
}
