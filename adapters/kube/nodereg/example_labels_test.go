package nodereg_test

import (
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/adapters/kube/nodereg"
)

func ExampleSlaveAttributesToLabels() {
	labels, err := nodereg.SlaveAttributesToLabels([]*nodereg.Attribute{
		{Name: "rack", Text: "r7"},
		{Name: "iops", Scalar: new(2e6)},
		{Name: "floor", Scalar: new(-1.0)},
	}, nodereg.WithPrefix("example.com/"))
	fmt.Println(labels)
	if attrErr, ok := errors.AsType[*nodereg.AttributeError](err); ok {
		fmt.Println("omitted:", attrErr.Name)
	}
	// Output:
	// map[example.com/iops:2000000 example.com/rack:r7]
	// omitted: floor
}
