//go:build nvml && linux && cgo

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/nvmlstub"
)

func TestTable(t *testing.T) {
	nvmlstub.Run(t, func() {
		stub := nvmlstub.Build(t)
		stub.Set("mig", 0, 1)
		stub.Set("processes", 2, 1)
		stub.Set("nvmlDeviceGetUtilizationRates", 0, 3)
		stub.Set("nvmlDeviceGetHandleByIndex_v2", 1, 15)
		status, stdout, stderr := runCommand("-library", stub.Path)
		assert.Equal(t, 1, status)
		assert.Equal(t, "GPU 1: nvmlDeviceGetHandleByIndex: GPU is lost\n", stderr)
		assert.Equal(t, `GPU  UUID    NAME  USED      TOTAL      UTIL  TEMP  POWER   STATE
0    GPU-0   Stub  1024 MiB  16384 MiB  n/a   50 C  70.5 W  ok
0/0  MIG-10  Stub  256 MiB   4096 MiB   n/a   n/a   n/a     ok
0/2  MIG-12  Stub  256 MiB   4096 MiB   n/a   n/a   n/a     ok
1    n/a     n/a   n/a       n/a        n/a   n/a   n/a     failed
2    GPU-2   Stub  3072 MiB  16384 MiB  80%   52 C  70.5 W  ok

GPU  PID  USED
2    100  64 MiB
`, stdout)

		stub.Set("noCards", 0, 1)
		status, stdout, _ = runCommand("-library", stub.Path)
		assert.Zero(t, status)
		assert.Equal(t, "the NVIDIA driver reports no GPUs\n", stdout)
	})
}

func TestStartsWithImmediateBinding(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "gpustat")
	out, err := exec.Command("go", "build", "-tags", "nvml", "-ldflags=-linkmode=external -extldflags=-Wl,-z,now", "-o", binary).CombinedOutput()
	require.NoError(t, err, "%s", out)
	for library, expected := range map[string]string{binary + ".absent": "GPU metrics are unavailable", nvmlstub.Build(t).Path: "GPU-2"} {
		command := exec.Command(binary, "-library", library)
		command.Env = append(os.Environ(), "LD_BIND_NOW=1")
		out, _ := command.CombinedOutput() // the status is 1 without a library
		assert.Contains(t, string(out), expected)
	}
}
