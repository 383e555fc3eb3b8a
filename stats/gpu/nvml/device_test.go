//go:build nvml && linux && cgo

package nvml_test

import (
	"encoding/json/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/nvmlstub"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/stats/gpu"
	"github.com/fleetspec/fleetspec/stats/gpu/nvml"
)

const (
	mib = 1 << 20

	notSupported, noPermission, lost, unknown = 3, 4, 15, 999

	memoryV1, memoryV2 = "nvmlDeviceGetMemoryInfo", "nvmlDeviceGetMemoryInfo_v2"
)

func openSource(t *testing.T, stub *nvmlstub.Stub) *nvml.Source {
	t.Helper()
	source, err := nvml.Open(t.Context(), nvml.WithLibrary(stub.Path))
	require.NoError(t, err)
	return source
}

func readDevices(t *testing.T, source gpu.Source) gpu.Reading {
	t.Helper()
	reading, err := source.Read(t.Context())
	require.NoError(t, err)
	require.Len(t, reading.Devices, 3)
	return reading
}

func expectedCard(i int64) gpu.Device {
	return gpu.Device{
		Index: int(i), UUID: "GPU-" + gpu.Known(i).String(), Name: "Stub",
		MemoryUsed: gpu.Known((i + 1) * 1024 * mib), MemoryTotal: gpu.Known(16384 * mib),
		Utilization: gpu.Known(40 * i), Temperature: gpu.Known(50 + i), Power: gpu.Known(70500),
	}
}

func keepDevice(*gpu.Device)    {}
func clearMemory(d *gpu.Device) { d.MemoryUsed, d.MemoryTotal = gpu.Metric{}, gpu.Metric{} }
func clearPower(d *gpu.Device)  { d.Power = gpu.Metric{} }
func useMemoryV1(d *gpu.Device) {
	d.MemoryUsed.Value += 100 * mib
	d.UsedIncludesReserved = true
}

func keepIdentity(uuid, name string) func(*gpu.Device) {
	return func(d *gpu.Device) { *d = gpu.Device{Index: d.Index, UUID: uuid, Name: name} }
}

func TestReturnCodesOfOneCard(t *testing.T) {
	type returnCodes = map[string]int
	for name, c := range map[string]struct {
		returnCodes returnCodes
		change      func(*gpu.Device)
		err         string
	}{
		"healthy":           {nil, keepDevice, ""},
		"no power":          {returnCodes{"nvmlDeviceGetPowerUsage": notSupported}, clearPower, ""},
		"power fails":       {returnCodes{"nvmlDeviceGetPowerUsage": unknown}, clearPower, "nvmlDeviceGetPowerUsage: failed (NVML code 999)"},
		"v2 fails":          {returnCodes{memoryV2: unknown}, useMemoryV1, ""},
		"temperature fails": {returnCodes{"nvmlDeviceGetTemperatureV": unknown}, keepDevice, ""},
		"unified memory":    {returnCodes{memoryV2: notSupported, memoryV1: notSupported}, clearMemory, ""},
		"zero total":        {returnCodes{"zeroTotal": 1}, clearMemory, ""},
		"all ones":          {returnCodes{"allOnes": 1}, clearMemory, ""},
		"no permission":     {returnCodes{"nvmlDeviceGetHandleByIndex_v2": noPermission}, keepIdentity("", ""), "no permission"},
		"lost handle":       {returnCodes{"nvmlDeviceGetHandleByIndex_v2": lost}, keepIdentity("", ""), "GPU is lost"},
		"lost in memory":    {returnCodes{memoryV2: lost, memoryV1: notSupported}, keepIdentity("GPU-1", "Stub"), "GPU is lost"},
		"lost at the end":   {returnCodes{"nvmlDeviceGetMigMode": lost}, keepIdentity("GPU-1", "Stub"), "GPU is lost"},
	} {
		t.Run(name, func(t *testing.T) {
			nvmlstub.Run(t, func() {
				stub := nvmlstub.Build(t)
				for function, value := range c.returnCodes {
					stub.Set(function, 1, value)
				}
				actual := readDevices(t, openSource(t, stub)).Devices
				if c.err != "" {
					assert.ErrorContains(t, actual[1].Err, c.err)
					data, err := json.Marshal(actual[1])
					require.NoError(t, err)
					assert.Equal(t, vectors.Encode(t, actual[1]), string(data), "json/v2 and encoding/json")
					if c.err == gpu.ErrLost.Error() {
						assert.ErrorIs(t, actual[1].Err, gpu.ErrLost)
					}
					actual[1].Err = nil
				}
				expected := gpu.DeviceList{expectedCard(0), expectedCard(1), expectedCard(2)}
				c.change(&expected[1])
				assert.Equal(t, expected, actual)
			})
		})
	}
}

func TestMissingSymbols(t *testing.T) {
	for name, c := range map[string]struct {
		without []string
		change  func(*gpu.Device)
	}{
		"memory v2":       {[]string{memoryV2}, useMemoryV1},
		"new temperature": {[]string{"nvmlDeviceGetTemperatureV"}, keepDevice},
		"old versions":    {[]string{memoryV1, "nvmlDeviceGetTemperature"}, keepDevice},
		"MIG count":       {[]string{"nvmlDeviceGetMaxMigDeviceCount"}, keepDevice},
		"MIG handles":     {[]string{"nvmlDeviceGetMigDeviceHandleByIndex"}, keepDevice},
		"every query": {[]string{
			memoryV1, memoryV2, "nvmlDeviceGetUUID", "nvmlDeviceGetName", "nvmlDeviceGetUtilizationRates",
			"nvmlDeviceGetPowerUsage", "nvmlDeviceGetTemperature", "nvmlDeviceGetTemperatureV", "nvmlDeviceGetMigMode",
		}, keepIdentity("", "")},
	} {
		t.Run(name, func(t *testing.T) {
			nvmlstub.Run(t, func() {
				stub := nvmlstub.Build(t, c.without...)
				if name[:3] == "MIG" {
					stub.Set("mig", 0, 1)
				}
				expected := expectedCard(0)
				c.change(&expected)
				assert.Equal(t, expected, readDevices(t, openSource(t, stub)).Devices[0])
			})
		})
	}
}

func TestMIGMemoryCountsOnce(t *testing.T) {
	nvmlstub.Run(t, func() {
		stub := nvmlstub.Build(t)
		stub.Set("mig", 0, 1)
		source := openSource(t, stub)
		check := func(instances int, usedMiB, totalMiB int64) {
			t.Helper()
			reading := readDevices(t, source)
			used, total := reading.Memory()
			assert.NoError(t, reading.Err())
			assert.Len(t, reading.Devices[0].Instances, instances)
			assert.Equal(t, gpu.Known((usedMiB+2048+3072)*mib), used)
			assert.Equal(t, gpu.Known((totalMiB+2*16384)*mib), total)
		}
		check(2, 1024, 16384)

		stub.Set(memoryV1, 0, noPermission)
		stub.Set(memoryV2, 0, noPermission)
		check(2, 512, 8192)

		stub.Set("nvmlDeviceGetMigDeviceHandleByIndex", 10, 6) // destroyed
		check(1, 256, 4096)
	})
}

func TestProcesses(t *testing.T) {
	nvmlstub.Run(t, func() {
		stub := nvmlstub.Build(t)
		stub.Set("mig", 0, 1)
		stub.Set("nvmlDeviceGetComputeRunningProcesses_v3", 0, noPermission)
		stub.Set("processes", 12, 1)
		stub.Set("processes", 1, 1)
		stub.Set("graphicsProcesses", 1, 2)
		stub.Set("processes", 2, 500)
		reading := readDevices(t, openSource(t, stub))
		require.NoError(t, reading.Err())
		assert.Equal(t, []gpu.Process{{PID: 99}, {PID: 100, MemoryUsed: gpu.Known(64 * mib)}}, reading.Devices[1].ListProcesses())
		sums := reading.SumMemoryByProcess()
		assert.Len(t, sums, 500)
		assert.EqualValues(t, 3*64*mib, sums[100])
	})
}
