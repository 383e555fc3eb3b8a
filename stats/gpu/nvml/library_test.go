//go:build nvml && linux && cgo

package nvml_test

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/nvmlstub"
	"github.com/fleetspec/fleetspec/stats/gpu"
	"github.com/fleetspec/fleetspec/stats/gpu/nvml"
)

func TestUnusableLibrary(t *testing.T) {
	for _, symbol := range []string{"nvmlInit_v2", "nvmlShutdown", "nvmlDeviceGetCount_v2", "nvmlDeviceGetHandleByIndex_v2"} {
		t.Run(symbol, func(t *testing.T) {
			nvmlstub.Run(t, func() {
				_, err := nvml.Open(t.Context(), nvml.WithLibrary(nvmlstub.Build(t, symbol).Path))
				assert.ErrorIs(t, err, gpu.ErrUnavailable)
				assert.ErrorContains(t, err, "has no "+symbol)
				assert.Equal(t, expectedCard(0), readDevices(t, openSource(t, nvmlstub.Build(t))).Devices[0], "a failed Open keeps no state")
			})
		})
	}
}

func TestFailedInitMayBeRetried(t *testing.T) {
	nvmlstub.Run(t, func() {
		stub := nvmlstub.Build(t)
		for code, remedy := range map[int]string{9: "kernel module", noPermission: "/dev/nvidia", 18: "reboot", unknown: "nvidia-smi"} {
			stub.Set("nvmlInit_v2", 0, code)
			_, err := nvml.Open(t.Context(), nvml.WithLibrary(stub.Path))
			assert.ErrorIs(t, err, gpu.ErrUnavailable)
			assert.ErrorContains(t, err, remedy)
		}
		stub.Set("nvmlInit_v2", 0, 0)
		source := openSource(t, stub)
		readDevices(t, source)
		assert.NoError(t, source.Close(t.Context()))
		assert.Equal(t, 1, stub.Calls("nvmlShutdown"))
	})
}

func TestOneShutdownForEachInit(t *testing.T) {
	nvmlstub.Run(t, func() {
		stub := nvmlstub.Build(t)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				source := openSource(t, stub)
				group.Go(func() {
					if _, err := source.Read(t.Context()); err != nil {
						assert.ErrorIs(t, err, nvml.ErrClosed)
					}
				})
				readDevices(t, source)
				assert.NoError(t, source.Close(t.Context()))
				assert.NoError(t, source.Close(t.Context()))
				_, err := source.Read(t.Context())
				assert.ErrorIs(t, err, nvml.ErrClosed)
			})
		}
		group.Wait()
		assert.Equal(t, 8, stub.Calls("nvmlInit_v2"))
		assert.Equal(t, 8, stub.Calls("nvmlShutdown"))
		readDevices(t, openSource(t, stub))
	})
}

func TestLibraryErrors(t *testing.T) {
	nvmlstub.Run(t, func() {
		stub := nvmlstub.Build(t)
		source := openSource(t, stub)
		other := openSource(t, nvmlstub.Build(t))
		stub.Set("nvmlDeviceGetCount_v2", 0, unknown)
		_, err := source.Read(t.Context())
		assert.ErrorContains(t, err, "nvmlDeviceGetCount")
		readDevices(t, other)

		stub.Set("nvmlShutdown", 0, unknown)
		assert.ErrorContains(t, source.Close(t.Context()), "nvmlShutdown")
	})
}

func waitForCalls(t *testing.T, stub *nvmlstub.Stub, function string, n int) {
	assert.Eventually(t, func() bool { return stub.Calls(function) == n }, 20*time.Second, time.Millisecond, function)
}

// blockFunction blocks function, and returns a context that ends once it is next entered.
func blockFunction(t *testing.T, stub *nvmlstub.Stub, function string) context.Context {
	stub.Set(function, 0, nvmlstub.Hang)
	next := stub.Calls(function) + 1
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		waitForCalls(t, stub, function, next)
	}()
	return ctx
}

func TestHungRead(t *testing.T) {
	nvmlstub.Run(t, func() {
		const function = "nvmlDeviceGetPowerUsage"
		stub := nvmlstub.Build(t)
		source := openSource(t, stub)
		_, err := source.Read(blockFunction(t, stub, function))
		require.ErrorIs(t, err, context.Canceled)

		goroutines := runtime.NumGoroutine()
		for range 50 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			_, err := source.Read(ctx)
			cancel()
			require.ErrorIs(t, err, context.DeadlineExceeded)
		}
		assert.Equal(t, 1, stub.Calls(function))
		assert.Less(t, runtime.NumGoroutine(), goroutines+10)

		stub.Set("zeroTotal", 0, 1) // the hung read already has the memory of card 0
		stub.Set(function, 0, 0)
		assert.False(t, readDevices(t, source).Devices[0].MemoryTotal.Valid, "the stale reading is dropped")

		ctx := blockFunction(t, stub, function)
		_, err = source.Read(ctx)
		require.ErrorIs(t, err, context.Canceled)
		assert.ErrorIs(t, source.Close(ctx), context.Canceled)
		assert.Zero(t, stub.Calls("nvmlShutdown"), "no shutdown during a query")
		stub.Set(function, 0, 0)
		waitForCalls(t, stub, "nvmlShutdown", 1)
	})
}

func TestHungInitIsUndone(t *testing.T) {
	nvmlstub.Run(t, func() {
		stub := nvmlstub.Build(t)
		_, err := nvml.Open(blockFunction(t, stub, "nvmlInit_v2"), nvml.WithLibrary(stub.Path))
		assert.ErrorIs(t, err, context.Canceled)
		stub.Set("nvmlInit_v2", 0, 0)
		waitForCalls(t, stub, "nvmlShutdown", 1)
	})
}
