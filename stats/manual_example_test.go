package stats_test

import (
	"fmt"
	"log"
	"time"

	"github.com/fleetspec/fleetspec/stats"
)

func Example() {
	start := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	agent, server := stats.NewFeed(10*time.Second), stats.NewFeed(time.Minute)

	var cursor stats.Cursor
	for i, used := range []int64{40, 70, 90, 60, 50, 50} {
		now := start.Add(time.Duration(i+1) * 10 * time.Second)
		if err := agent.Set("ram/used", now, used); err != nil {
			log.Fatal(err)
		}
		if err := agent.Add("requests", now, 5); err != nil {
			log.Fatal(err)
		}
		changes, next := agent.ReadSince(cursor)
		if err := server.Merge(changes); err != nil { // send changes as JSON or protobuf
			log.Print(err)
			continue // the next read includes these points
		}
		cursor = next
		agent.Trim(now.Add(-time.Hour))
	}

	results, err := server.Run(stats.Query{Cycle: 60, Past: 600, Items: []*stats.QueryItem{
		{Name: "ram/used"},
		{Name: "ram/used", Aggregate: stats.AggregateMax},
		{Name: "requests", Aggregate: stats.AggregateRate},
	}}, start.Add(time.Minute))
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range results {
		last := result.Windows[len(result.Windows)-1]
		fmt.Println(result.Name, last.Value, last.Rate)
	}
	// Output:
	// ram/used 60 0
	// ram/used 90 0
	// requests 30 0.5
}
