package quantity_test

import (
	"fmt"

	"github.com/fleetspec/fleetspec/types/quantity"
)

func ExampleValue() {
	fmt.Println(quantity.Value("1.5Gi"))
	fmt.Println(quantity.Value("100E"))
	// Output:
	// 1610612736 <nil>
	// 0 quantity does not fit in 64 bits
}

func ExampleMilli() {
	fmt.Println(quantity.Milli("336037951n"))
	// Output: 337 <nil>
}
