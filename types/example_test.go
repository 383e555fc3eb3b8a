package types_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/fleetspec/fleetspec/types"
)

func ExampleDesire_Diff() {
	desire := types.Desire{"logLevel": "warn", "replicas": 2}
	report := types.Report{"logLevel": "debug", "replicas": 2.0, "uptime": 86400}
	fmt.Println(desire.Diff(report))
	// Output: map[logLevel:warn] <nil>
}

func ExampleDesire_DiffWithNil() {
	desire := types.Desire{"logLevel": "warn"}
	report := types.Report{"logLevel": "debug", "trace": true}
	delta, err := desire.DiffWithNil(report)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(delta)
	fmt.Println(report.Patch(delta))
	// Output:
	// map[logLevel:warn trace:<nil>]
	// map[logLevel:warn] <nil>
}

func ExampleReport_Merge() {
	stored := types.Report{"usage": map[string]string{"cpu": "250m", "memory": "1Gi"}}
	if err := stored.Merge(types.Report{"usage": map[string]string{"cpu": "900m"}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(stored)
	// Output: map[usage:map[cpu:900m memory:1Gi]]
}

func ExampleMessage() {
	sent := types.Message{Kind: types.MessageReport, Content: types.LazyValue{Value: types.Report{"uptime": 60}}}
	encoded, err := json.Marshal(sent)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(encoded))

	var received types.Message
	if err := types.Unmarshal(encoded, &received); err != nil {
		log.Fatal(err)
	}
	if received.Kind == types.MessageReport {
		fmt.Println(types.As[types.Report](received.Content))
	}
	// Output:
	// {"kind":"report","meta":null,"content":{"uptime":60}}
	// map[uptime:60] <nil>
}

func ExampleLazyValue_ExactUnmarshal() {
	var v types.LazyValue
	v.SetJSON([]byte(`{"price":1.10}`))
	var content map[string]any
	if err := v.ExactUnmarshal(&content); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%T %[1]v\n", content["price"])
	// Output: json.Number 1.10
}

func ExampleVariableValue() {
	v := types.VariableValue{Data: []byte(`[80, 443]`)}
	var ports []uint16
	err := v.Unmarshal(&ports)
	fmt.Println(ports, err)
	// Output: [80 443] <nil>
}

func ExampleUnmarshal() {
	var device struct{ Serial any }
	err := types.Unmarshal([]byte(`{"serial":9007199254740993}`), &device)
	fmt.Println(device.Serial, err)
	// Output: 9007199254740993 <nil>
}

func ExampleGet() {
	report := types.Report{"ports": []any{80.0, 443.0}}
	fmt.Println(types.Get[[]uint16](report, "ports"))
	fmt.Println(types.Get[[]uint16](report, "hosts"))
	// Output:
	// [80 443] <nil>
	// [] hosts: key not found
}

func ExampleAs() {
	fmt.Println(types.As[map[string]int](types.LazyValue{Value: types.Report{"replicas": 2.0}}))
	// Output: map[replicas:2] <nil>
}
