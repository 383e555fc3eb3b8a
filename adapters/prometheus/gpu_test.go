package prometheus_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"

	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/stats/gpu"
)

func TestGPUCollector(t *testing.T) {
	source := gpu.NewFake(
		gpu.Device{
			UUID: "GPU-a", Name: "A100", MemoryUsed: gpu.Known(0), MemoryTotal: gpu.Known(80 << 30), Utilization: gpu.Known(37),
			Temperature: gpu.Known(-5), Power: gpu.Known(71_500), Processes: []gpu.Process{{PID: 77, MemoryUsed: gpu.Known(1)}},
		},
		gpu.Device{Index: 1, UUID: "GPU-b", Name: "H100", Instances: gpu.DeviceList{
			{UUID: "MIG-a", MemoryUsed: gpu.Known(1), MemoryTotal: gpu.Known(10)},
			{Index: 1, MemoryUsed: gpu.Known(2), MemoryTotal: gpu.Known(20), Err: errors.New("no UUID")},
		}},
		gpu.Device{Index: 2, Err: fmt.Errorf("handle: %w", gpu.ErrLost)},
	)
	assert.Equal(t, samples{
		"gpu_up": 1, "gpu_devices": 3, "gpu_omitted_devices": 0,

		"gpu_device_info{device=GPU-a,index=0,model=A100}": 1,
		"gpu_device_failed{device=GPU-a}":                  0,
		"gpu_device_lost{device=GPU-a}":                    0,
		"gpu_memory_used_bytes{device=GPU-a}":              0,
		"gpu_memory_capacity_bytes{device=GPU-a}":          80 << 30,
		"gpu_utilization_ratio{device=GPU-a}":              0.37,
		"gpu_temperature_celsius{device=GPU-a}":            -5,
		"gpu_power_watts{device=GPU-a}":                    71.5,

		"gpu_device_info{device=GPU-b,index=1,model=H100}":               1,
		"gpu_device_failed{device=GPU-b}":                                1,
		"gpu_device_lost{device=GPU-b}":                                  0,
		"gpu_memory_used_bytes{device=GPU-b}":                            3,
		"gpu_memory_capacity_bytes{device=GPU-b}":                        30,
		"gpu_mig_memory_used_bytes{device=GPU-b,mig_device=MIG-a}":       1,
		"gpu_mig_memory_capacity_bytes{device=GPU-b,mig_device=MIG-a}":   10,
		"gpu_mig_memory_used_bytes{device=GPU-b,mig_device=index:1}":     2,
		"gpu_mig_memory_capacity_bytes{device=GPU-b,mig_device=index:1}": 20,

		"gpu_device_info{device=index:2,index=2,model=}": 1,
		"gpu_device_failed{device=index:2}":              1,
		"gpu_device_lost{device=index:2}":                1,
	}, scrapeCollector(t, fleetprom.NewGPUCollector(source, fleetprom.Options{})))

	limited := scrapeCollector(t, fleetprom.NewGPUCollector(source, fleetprom.Options{MaxValues: 1}))
	assert.Len(t, limited.filterByPrefix("gpu_device_info"), 1)
	assert.Equal(t, 4.0, limited["gpu_omitted_devices"])
}

func TestGPUCollectorAcceptsAnyDeviceID(t *testing.T) {
	devices := []gpu.Device{{UUID: unusualValues[0]}} // a duplicate
	for _, value := range unusualValues {
		devices = append(devices, gpu.Device{UUID: value, Name: value})
	}
	scraped := scrapeCollector(t, fleetprom.NewGPUCollector(gpu.NewFake(devices...), fleetprom.Options{}))
	assert.Len(t, scraped.filterByPrefix("gpu_device_lost"), len(unusualValues))
	assert.Contains(t, scraped, "gpu_device_lost{device="+unusualValues[0]+"}")
	assert.Equal(t, 1.0, scraped["gpu_omitted_devices"])
}

func TestGPUCollectorSurvivesAFailedRead(t *testing.T) {
	var log bytes.Buffer
	source := gpu.NewFake()
	collector := fleetprom.NewGPUCollector(source, fleetprom.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	source.Fail(gpu.ErrUnavailable)
	assert.Equal(t, samples{"gpu_up": 0}, scrapeCollector(t, collector))
	assert.Contains(t, log.String(), gpu.ErrUnavailable.Error())
	source.Fail(nil)
	assert.Equal(t, samples{"gpu_up": 1, "gpu_devices": 0, "gpu_omitted_devices": 0}, scrapeCollector(t, collector))
}

// blockedSource ignores its context until release is closed.
type blockedSource struct {
	release   chan struct{}
	readCount atomic.Int32
}

func (s *blockedSource) Read(context.Context) (gpu.Reading, error) {
	s.readCount.Add(1)
	<-s.release
	return gpu.Reading{}, nil
}

func TestGPUCollectorSurvivesAHungDriver(t *testing.T) {
	source := &blockedSource{release: make(chan struct{})}
	defer close(source.release)
	collector := fleetprom.NewGPUCollector(source, fleetprom.Options{Timeout: time.Millisecond, Logger: discardLogger})
	assert.Equal(t, samples{"gpu_up": 0}, scrapeCollector(t, collector))
}

func TestScrapesShareOneBlockedRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := &blockedSource{release: make(chan struct{})}
		collector, start := fleetprom.NewGPUCollector(source, fleetprom.Options{Logger: discardLogger}), time.Now()
		var scrapes sync.WaitGroup
		for range 5 {
			scrapes.Go(func() {
				assert.Zero(t, testutil.ToFloat64(collector))
				assert.Zero(t, testutil.ToFloat64(collector))
			})
		}
		scrapes.Wait()
		assert.Equal(t, fleetprom.DefaultTimeout, time.Since(start))
		assert.EqualValues(t, 1, source.readCount.Load())

		close(source.release)
		synctest.Wait()
		assert.Equal(t, 1, testutil.CollectAndCount(collector, "fleetspec_gpu_devices"))
		assert.EqualValues(t, 2, source.readCount.Load())
	})
}
