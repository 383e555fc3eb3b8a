//go:build nvml && linux && cgo

package nvml

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/stats/gpu"
)

// read fetches every handle again, because MIG instance handles can become invalid.
func (l *library) read() (gpu.Reading, error) {
	reading := gpu.Reading{Time: time.Now()}
	count, code := l.countFunction.getDeviceCount()
	if err := newCodeError("nvmlDeviceGetCount", code); err != nil {
		return gpu.Reading{}, err
	}
	for i := range int(count) {
		handle, code := l.handleFunction.getDeviceHandle(i)
		r := deviceReader{lib: l, handle: handle, Device: gpu.Device{Index: i, Err: newCodeError("nvmlDeviceGetHandleByIndex", code)}}
		if r.Err == nil {
			r.readIdentity()
			r.readMemory()
			r.readSensors()
			r.readProcesses()
			r.readInstances()
		}
		reading.Devices = append(reading.Devices, r.result())
	}
	return reading, nil
}

// A deviceReader reads the metrics of one device.
type deviceReader struct {
	gpu.Device
	lib    *library
	handle deviceHandle
}

// A query is one NVML function, with the binding for its signature.
type query[T any] struct {
	symbol string
	run    func(function, deviceHandle) (T, returnCode)
}

// runQueries tries the queries that the library has, in order, until one succeeds. If none does,
// the last return code decides whether the device has an error.
func runQueries[T any](r *deviceReader, queries ...query[T]) (zero T, ok bool) {
	if r.isLost() {
		return zero, false
	}
	var err error
	for _, q := range queries {
		f, found := r.lib.findFunction(q.symbol)
		if !found {
			continue
		}
		switch value, code := q.run(f, r.handle); code {
		case success:
			return value, true
		case notSupported, noPermission, functionNotFound, notFound, noData, deprecated:
			if !errors.Is(err, gpu.ErrLost) {
				err = nil
			}
		default:
			err = newCodeError(q.symbol, code)
		}
	}
	r.Err = errors.Join(r.Err, err)
	return zero, false
}

func (r *deviceReader) readMetric(queries ...query[int64]) gpu.Metric {
	value, ok := runQueries(r, queries...)
	return gpu.Metric{Value: value, Valid: ok}
}

func (r *deviceReader) isLost() bool { return errors.Is(r.Err, gpu.ErrLost) }

// result returns the device. A lost device keeps only its identity, because its metrics are
// unreliable.
func (r *deviceReader) result() gpu.Device {
	if r.Err != nil {
		r.Err = deviceError{r.Err}
	}
	if r.isLost() {
		return gpu.Device{Index: r.Index, UUID: r.UUID, Name: r.Name, Err: r.Err}
	}
	return r.Device
}

// deviceError encodes as {} under every JSON library; json/v2 rejects the standard error types.
type deviceError struct {
	error `json:"-"`
}

func (e deviceError) Unwrap() error { return e.error }

func (r *deviceReader) readIdentity() {
	r.UUID, _ = runQueries(r, query[string]{"nvmlDeviceGetUUID", function.getText})
	r.Name, _ = runQueries(r, query[string]{"nvmlDeviceGetName", function.getText})
}

func (r *deviceReader) readMemory() {
	memory, ok := runQueries(r,
		query[memoryInfo]{"nvmlDeviceGetMemoryInfo_v2", function.getMemoryV2},
		query[memoryInfo]{"nvmlDeviceGetMemoryInfo", function.getMemoryV1})
	// Unified memory may be reported as a total of 0, and all ones means "not available".
	if ok && memory.total > 0 && max(memory.used, memory.total) <= math.MaxInt64 {
		r.MemoryUsed, r.MemoryTotal = gpu.Known(int64(memory.used)), gpu.Known(int64(memory.total))
		r.UsedIncludesReserved = memory.includesReserved
	}
}

func (r *deviceReader) readSensors() {
	r.Utilization = r.readMetric(query[int64]{"nvmlDeviceGetUtilizationRates", function.getUtilization})
	r.Power = r.readMetric(query[int64]{"nvmlDeviceGetPowerUsage", function.getUnsigned})
	r.Temperature = r.readMetric(
		query[int64]{"nvmlDeviceGetTemperatureV", function.getVersionedTemperature},
		query[int64]{"nvmlDeviceGetTemperature", function.getTemperature})
}

// readProcesses lists a process with both kinds of context once, since each entry
// holds all of its memory.
func (r *deviceReader) readProcesses() {
	for _, symbol := range []string{"nvmlDeviceGetComputeRunningProcesses", "nvmlDeviceGetGraphicsRunningProcesses"} {
		infos, _ := runQueries(r, query[[]processInfo]{symbol + "_v3", function.getProcesses}, query[[]processInfo]{symbol + "_v2", function.getProcesses})
		earlier := r.Processes
		for _, info := range infos {
			process := gpu.Process{PID: int(info.pid)}
			if info.memory <= math.MaxInt64 {
				process.MemoryUsed = gpu.Known(int64(info.memory))
			}
			if !slices.ContainsFunc(earlier, func(p gpu.Process) bool { return p.PID == process.PID }) {
				r.Processes = append(r.Processes, process)
			}
		}
	}
	slices.SortStableFunc(r.Processes, func(a, b gpu.Process) int { return cmp.Compare(a.PID, b.PID) })
}

func (r *deviceReader) readInstances() {
	if enabled, _ := runQueries(r, query[bool]{"nvmlDeviceGetMigMode", function.isMIGEnabled}); !enabled {
		return
	}
	slotCount, _ := runQueries(r, query[int64]{"nvmlDeviceGetMaxMigDeviceCount", function.getUnsigned})
	for i := range int(slotCount) {
		handle, ok := runQueries(r, query[deviceHandle]{"nvmlDeviceGetMigDeviceHandleByIndex", func(f function, card deviceHandle) (deviceHandle, returnCode) {
			return f.getInstanceHandle(card, i)
		}})
		if !ok {
			continue // slots have gaps
		}
		instance := deviceReader{lib: r.lib, handle: handle, Device: gpu.Device{Index: i}}
		instance.readIdentity()
		instance.readMemory()
		instance.readProcesses()
		r.Instances = append(r.Instances, instance.result())
	}
}
