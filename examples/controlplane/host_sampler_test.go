//go:build unix

package main

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/bolt"
	"github.com/fleetspec/fleetspec/types"
)

func getHostView(t *testing.T, report types.Report) *types.NodeStats {
	view, err := (&types.Node{Report: report}).View(time.Hour)
	require.NoError(t, err)
	hostname, err := os.Hostname()
	require.NoError(t, err)
	require.Contains(t, view.Report.NodeStats, hostname)
	assert.Equal(t, runtime.GOARCH, view.Report.Node[hostname].Arch)
	return view.Report.NodeStats[hostname]
}

func TestStoredReportHasHostStatistics(t *testing.T) {
	f := newTestFleet(t)
	f.requireSuccess("label node.a role=web")
	f.startAgent("node.a")
	f.waitForStatus(`1 nodes, 0 offline`)
	require.NoError(t, f.server.Process.Signal(syscall.SIGTERM))
	require.NoError(t, f.server.Wait())
	store, err := bolt.Open(filepath.Join(f.directory, "fleet.db"))
	require.NoError(t, err)
	defer store.Close()
	node, err := store.Get(t.Context(), "node.a")
	require.NoError(t, err)
	var report types.Report
	require.NoError(t, types.Unmarshal(node.Reported.JSON(), &report))

	stats := getHostView(t, report)
	parseReading := func(readings map[string]string, resource string) float64 {
		value, err := strconv.ParseFloat(readings[resource], 64)
		require.NoError(t, err, resource)
		return value
	}
	for _, resource := range []string{"cpu", "memory", types.ResourceDisk} {
		assert.LessOrEqual(t, parseReading(stats.Usage, resource), parseReading(stats.Capacity, resource), resource)
		assert.InDelta(t, 0.5, parseReading(stats.Percent, resource), 0.5, "%s must be a fraction", resource)
	}
	assert.GreaterOrEqual(t, parseReading(stats.Capacity, "cpu"), float64(runtime.NumCPU()))
	assert.Greater(t, parseReading(stats.Usage, "memory"), 16e6, "the unit must be bytes")
	var fileSystem syscall.Statfs_t
	require.NoError(t, syscall.Statfs(f.directory, &fileSystem))
	assert.InEpsilon(t, float64(fileSystem.Blocks)*float64(fileSystem.Bsize), parseReading(stats.Capacity, types.ResourceDisk), 0.01)
}

func TestUnreadableResourceIsOmitted(t *testing.T) {
	var log strings.Builder
	host := &hostSampler{diskPath: filepath.Join(t.TempDir(), "missing"), logger: slog.New(slog.NewTextHandler(&log, nil))}
	report := types.Report{}
	host.addToReport(t.Context(), report)
	stats := getHostView(t, report)
	assert.Contains(t, stats.Usage, "memory")
	assert.NotContains(t, stats.Usage, types.ResourceDisk)
	assert.Contains(t, log.String(), host.diskPath)
}
