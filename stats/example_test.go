package stats_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/fleetspec/fleetspec/stats"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func ExampleFeed_Extract() {
	feed := stats.NewFeed(30 * time.Second)
	for i, v := range []int64{10, 20, 40, 80} {
		if err := feed.Set("cpu", noon.Add(time.Duration(i)*30*time.Second), v); err != nil {
			log.Fatal(err)
		}
	}
	end, mean, ok := feed.Extract("cpu", time.Minute, noon.Add(90*time.Second))
	fmt.Println(end.Format(time.TimeOnly), mean, ok)
	// Output: 12:01:00 30 true
}

func ExampleFeed_Run() {
	feed := stats.NewFeed(time.Minute)
	for i, total := range []int64{1000, 1500, 200} { // the counter restarts
		if err := feed.Set("net/rx", noon.Add(time.Duration(i)*time.Minute), total); err != nil {
			log.Fatal(err)
		}
	}
	query := stats.Query{Cycle: 300, Past: 600, Items: []*stats.QueryItem{{Name: "net/rx", Delta: true}}}
	results, err := feed.Run(query, noon.Add(10*time.Minute))
	if err != nil {
		log.Fatal(err)
	}
	for _, w := range results[0].Windows {
		fmt.Println(w.Value, w.Gap)
	}
	// Output:
	// 700 false
	// 0 true
}

func ExampleSampler() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	sampler := stats.NewSampler(10*time.Second, stats.Values(func(context.Context) (map[string]int64, error) {
		stop() // the example needs one reading
		return map[string]int64{"queue": 7}, nil
	}))
	err := sampler.Run(ctx, time.Second, func(err error) { log.Print(err) })
	fmt.Println(sampler.Snapshot().Get("queue").Items[0].Value, err)
	// Output: 7 context canceled
}
