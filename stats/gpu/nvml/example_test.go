package nvml_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/stats/gpu"
	"github.com/fleetspec/fleetspec/stats/gpu/nvml"
)

// An agent continues without GPU metrics where there is no driver.
func ExampleOpen() {
	ctx := context.Background()
	source, err := nvml.Open(ctx, nvml.WithLibrary("testdata/no-driver.so"))
	if errors.Is(err, gpu.ErrUnavailable) {
		fmt.Println("no GPU metrics on this node")
		return
	} else if err != nil {
		fmt.Println(err)
		return
	}
	defer source.Close(ctx)
	reading, err := source.Read(ctx)
	fmt.Println(reading.Extension(), err)
	// Output: no GPU metrics on this node
}
