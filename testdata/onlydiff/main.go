// Onlydiff is the smallest useful program, for measuring what an import costs.
package main

import (
	"fmt"

	"github.com/fleetspec/fleetspec/types"
)

func main() {
	fmt.Println(types.Desire{"fan": "on"}.Diff(types.Report{"fan": "off"}))
}
