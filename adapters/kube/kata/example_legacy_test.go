package kata_test

import (
	"encoding/json"
	"fmt"

	"github.com/fleetspec/fleetspec/adapters/kube/kata"
)

func ExampleKataConfigStatus_AllRuntimeClasses() {
	var status kata.KataConfigStatus
	err := json.Unmarshal([]byte(`{"runtimeClass": ["kata", "kata-remote"]}`), &status)
	fmt.Println(status.AllRuntimeClasses(), err)
	// Output: [kata kata-remote] <nil>
}
