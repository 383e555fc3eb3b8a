package fleetspec_test

import (
	"fmt"
	"log"

	"github.com/fleetspec/fleetspec/types"
)

func Example() {
	desire := types.Desire{"fan": "on", "apps": []types.AppInfo{{Name: "camera", Version: "12"}}}
	var report types.Report
	if err := types.Unmarshal([]byte(`{"fan":"off","apps":[{"name":"camera","version":"12"}],"uptime":77}`), &report); err != nil {
		log.Fatal(err)
	}
	delta, err := desire.Diff(report) // what is desired and not yet reported
	fmt.Println(delta, err)
	// Output: map[fan:on] <nil>
}
