package gpu_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/stats/gpu"
)

func Example() {
	var source gpu.Source = gpu.NewFake(gpu.Device{
		UUID: "GPU-1", MemoryUsed: gpu.Known(4 << 30), MemoryTotal: gpu.Known(16 << 30), Utilization: gpu.Known(0),
	})
	reading, err := source.Read(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("utilisation:", reading.Devices[0].Utilization, "power:", reading.Devices[0].Power)
	fmt.Println("share of memory:", reading.Extension()["percent"])

	feed := stats.NewFeed(time.Minute)
	start := time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, at := range []time.Time{start, start.Add(time.Minute)} {
		reading.Time = at
		if err := reading.Record(feed); err != nil {
			log.Fatal(err)
		}
	}
	_, used, _ := feed.Extract("gpu/GPU-1/memory/used", time.Minute, start)
	fmt.Println("recorded:", used)
	// Output:
	// utilisation: 0 power: n/a
	// share of memory: 0.25
	// recorded: 4294967296
}
