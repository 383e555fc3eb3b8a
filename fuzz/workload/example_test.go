package workload_test

import (
	"fmt"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/fuzz/workload"
)

func ExampleStandard() {
	for _, w := range workload.Standard(1, 1) {
		delta, err := diff.PendingJSON(w.Report, w.Desire)
		fmt.Println(w.Name, len(delta) < len(w.Report), err)
	}
	// Output:
	// small true <nil>
	// medium true <nil>
	// large true <nil>
	// twin true <nil>
}
