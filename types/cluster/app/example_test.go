package app_test

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
)

func ExampleSpec() {
	var spec app.Spec
	err := json.Unmarshal([]byte(`{"meta":{"id":"web","version":"22"}}`), &spec)
	fmt.Println(spec.Meta.Version, err)
	err = spec.Normalize()
	fmt.Println(len(spec.RuntimeImages), err)
	// Output:
	// 0.0.22 <nil>
	// 3 <nil>
}

func ExamplePlan_Due() {
	plan, start := app.Plan{OnTick: 300}, time.Unix(1700000000, 0)
	status := &app.ExecutorStatus{Plan: app.PlanStatus{Updated: cluster.TimeOf(start)}}
	for _, wait := range []time.Duration{time.Minute, 5 * time.Minute} {
		trigger, err := plan.Due(status, start.Add(wait))
		fmt.Println(wait, trigger != app.NotDue, err)
	}
	// Output:
	// 1m0s false <nil>
	// 5m0s true <nil>
}

func ExampleServicePorts_Sync() {
	ports := app.ServicePorts{{Name: "http", BoxPort: 8080}}
	fmt.Println(ports.Sync(app.ServicePort{BoxPort: 8080, HostPort: 80}), ports[0].Name, ports[0].HostPort)
	// Output: true http 80
}
