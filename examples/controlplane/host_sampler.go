package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/fleetspec/fleetspec/types"
)

const (
	maxSampleAge   = 5 * time.Second
	firstCPUWindow = 200 * time.Millisecond
)

// hostSampler reads the machine's CPU and memory, and the file system of diskPath. The agents of
// one process share it, since gopsutil measures the CPU since the process' previous call.
type hostSampler struct {
	diskPath string
	logger   *slog.Logger

	mutex     sync.Mutex
	sampledAt time.Time
	hostname  string
	stats     types.NodeStats
}

// addToReport omits a resource that cannot be read, so that the rest of the report is still sent.
func (h *hostSampler) addToReport(ctx context.Context, report types.Report) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if time.Since(h.sampledAt) >= maxSampleAge {
		var hostnameErr error
		h.hostname, hostnameErr = os.Hostname()
		h.stats = types.NodeStats{Ready: true, Usage: map[string]string{}, Capacity: map[string]string{}}
		if err := errors.Join(hostnameErr, h.readCPU(ctx), h.readMemory(ctx), h.readDisk(ctx)); err != nil && ctx.Err() == nil {
			h.logger.Warn("reading the host's statistics failed", "error", err)
		}
		h.sampledAt = time.Now()
	}
	report[types.KeyNode] = map[string]types.NodeInfo{h.hostname: {Hostname: h.hostname, OS: runtime.GOOS, Arch: runtime.GOARCH}}
	report[types.KeyNodeStats] = map[string]types.NodeStats{h.hostname: h.stats}
}

func (h *hostSampler) readCPU(ctx context.Context) error {
	var window time.Duration // 0 means since the previous call
	if h.sampledAt.IsZero() {
		window = firstCPUWindow
	}
	percents, percentErr := cpu.PercentWithContext(ctx, window, false)
	coreCount, countErr := cpu.CountsWithContext(ctx, true)
	if err := errors.Join(percentErr, countErr); err != nil {
		return err
	}
	if len(percents) == 0 { // gopsutil's result for an unreadable /proc/stat
		return errors.New("no CPU times are available")
	}
	h.stats.Usage["cpu"] = fmt.Sprintf("%.0fm", percents[0]/100*float64(coreCount)*1000)
	h.stats.Capacity["cpu"] = strconv.Itoa(coreCount)
	return nil
}

func (h *hostSampler) readMemory(ctx context.Context) error {
	memory, err := mem.VirtualMemoryWithContext(ctx)
	if err == nil {
		h.stats.Usage["memory"], h.stats.Capacity["memory"] = strconv.FormatUint(memory.Used, 10), strconv.FormatUint(memory.Total, 10)
	}
	return err
}

func (h *hostSampler) readDisk(ctx context.Context) error {
	usage, err := disk.UsageWithContext(ctx, h.diskPath)
	if err != nil {
		return fmt.Errorf("file system of %q: %w", h.diskPath, err)
	}
	h.stats.Extension = map[string]any{
		types.KeyDiskUsed: float64(usage.Used), types.KeyDiskTotal: float64(usage.Total), types.KeyDiskPercent: usage.UsedPercent / 100,
	}
	return nil
}
