package gpu_test

import (
	"context"
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/stats/gpu"
	"github.com/fleetspec/fleetspec/types"
)

func newCard(uuid string, used, total int64, instances ...gpu.Device) gpu.Device {
	return gpu.Device{UUID: uuid, MemoryUsed: gpu.Known(used), MemoryTotal: gpu.Known(total), Instances: instances}
}

func TestExtensionInNodeView(t *testing.T) {
	instances := []gpu.Device{newCard("m", 1, 4), newCard("n", 2, 4)}
	for name, c := range map[string]struct {
		devices  []gpu.Device
		expected [3]string
	}{
		"none":           {},
		"unified":        {devices: []gpu.Device{{UUID: "a"}, newCard("b", 0, 0), newCard("c", -1, 4)}},
		"idle":           {[]gpu.Device{newCard("a", 0, 8)}, [3]string{"0", "8", "0"}},
		"sum":            {[]gpu.Device{newCard("a", 10<<30, 80<<30), {Err: gpu.ErrLost}, newCard("b", 30<<30, 80<<30)}, [3]string{"42949672960", "171798691840", "0.25"}},
		"MIG":            {[]gpu.Device{newCard("a", 5, 10, instances...)}, [3]string{"5", "10", "0.5"}},
		"MIG, no parent": {[]gpu.Device{{Instances: instances}}, [3]string{"3", "8", "0.375"}},
		"overfull":       {[]gpu.Device{newCard("a", 9, 8)}, [3]string{"9", "8", "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			node := types.Node{Report: types.Report{types.KeyNodeStats: map[string]*types.NodeStats{
				"edge-1": {Extension: gpu.Reading{Devices: c.devices}.Extension()},
			}}}
			data, err := json.Marshal(node)
			require.NoError(t, err)
			var received types.Node
			require.NoError(t, json.Unmarshal(data, &received))
			for _, n := range []*types.Node{&node, &received} {
				view, err := n.View(time.Minute)
				require.NoError(t, err)
				s := view.Report.NodeStats["edge-1"]
				assert.Equal(t, c.expected, [3]string{s.Usage["gpu"], s.Capacity["gpu"], s.Percent["gpu"]})
			}
		})
	}
}

func TestMemorySumSaturates(t *testing.T) {
	huge := newCard("a", math.MaxInt64, math.MaxInt64)
	used, total := gpu.Reading{Devices: []gpu.Device{huge, huge}}.Memory()
	assert.Equal(t, huge.MemoryUsed, used)
	assert.Equal(t, huge.MemoryTotal, total)
}

func TestRecord(t *testing.T) {
	cold := newCard("a", 1, 4)
	cold.Temperature, cold.Utilization, cold.Power = gpu.Known(-5), gpu.Known(0), gpu.Known(9)
	reading := gpu.Reading{Time: time.Unix(1_700_000_005, 0), Devices: []gpu.Device{cold, newCard("", 2, 4)}}
	expected := map[string]int64{
		"gpu/memory/used": 3, "gpu/memory/total": 8,
		"gpu/a/memory/used": 1, "gpu/a/memory/total": 4, "gpu/a/utilization": 0, "gpu/a/temperature": -5, "gpu/a/power": 9,
	}
	assert.Equal(t, expected, reading.Samples())
	assert.Equal(t, map[string]any{"uuid": "a", "usedMemory": 1.0, "totalMemory": 4.0, "percent": 0.25}, reading.Extension()["devices"].([]any)[0])

	feed := stats.NewFeed(10 * time.Second)
	assert.ErrorContains(t, reading.Record(feed), "gpu/a/temperature")
	reading.Time = reading.Time.Add(10 * time.Second) // a later point completes the first bucket
	reading.Devices[0].Temperature = gpu.Known(1)
	require.NoError(t, reading.Record(feed))
	for name, value := range expected {
		_, mean, ok := feed.Extract(name, 10*time.Second, reading.Time.Add(-time.Second))
		assert.Equal(t, value >= 0, ok, name)
		assert.Equal(t, max(value, 0), mean, name)
	}
	assert.Error(t, reading.Record(nil))
}

func TestPoll(t *testing.T) {
	fake := gpu.NewFake(newCard("a", 1, 4), gpu.Device{Index: 1, Instances: []gpu.Device{{Index: 2, Err: gpu.ErrLost}}})
	poll := func() (*stats.Feed, error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var pollErr error
		sampler := stats.NewSampler(time.Minute, gpu.Poll(fake))
		assert.ErrorIs(t, sampler.Run(ctx, 0, func(err error) { pollErr = err; cancel() }), context.Canceled)
		return sampler.Snapshot(), pollErr
	}
	feed, err := poll()
	assert.EqualError(t, err, "GPU 1 instance 2: GPU is lost")
	assert.ErrorIs(t, err, gpu.ErrLost)
	data, err := json.Marshal(feed)
	require.NoError(t, err)
	assert.Contains(t, string(data), "gpu/a/memory/used")

	fake.Fail(gpu.ErrUnavailable)
	_, err = poll()
	assert.ErrorIs(t, err, gpu.ErrUnavailable)
}

func TestFakeSharesNothing(t *testing.T) {
	var fake gpu.Fake
	fake.Fail(gpu.ErrUnavailable)
	device := newCard("a", 1, 4, newCard("m", 1, 2))
	fake.Set(device)
	device.Instances[0].UUID = "changed"
	for range 2 {
		reading, err := fake.Read(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "m", reading.Devices[0].Instances[0].UUID)
		reading.Devices[0].Instances[0].UUID = "changed"
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := fake.Read(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}
