package kvkey_test

import (
	"fmt"

	"github.com/fleetspec/fleetspec/types/cluster/kvkey"
)

func Example() {
	fmt.Println(kvkey.Cell("east-1", "c1"))
	fmt.Println(kvkey.CellPrefix("east-1"))
	_, err := kvkey.AppSpec("../pi/x")
	fmt.Println(err)
	// Output:
	// 5/ing/sys/cell/east-1/c1 <nil>
	// 5/ing/sys/cell/east-1/ <nil>
	// kvkey: invalid spec id "../pi/x": must not contain ':' or '/'
}

func ExampleReplica() {
	fmt.Println(kvkey.Replica("5e1f0c9a7b3d2468", 10))
	// Output: 5e1f0c9a7b3d2468.000a <nil>
}
