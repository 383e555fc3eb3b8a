package diff_test

import (
	"fmt"
	"log"

	"github.com/fleetspec/fleetspec/diff"
)

// A server's work for each report, on the bytes that it stores.
func Example() {
	desire := []byte(`{"apps":[{"name":"camera","version":"12"}],"fan":"on"}`)
	stored := []byte(`{"apps":[{"name":"camera","version":"11"}],"fan":"off"}`)

	stored, err := diff.MergeJSON(stored, []byte(`{"fan":"on","uptime":77}`))
	if err != nil {
		log.Fatal(err)
	}
	delta, err := diff.PendingJSON(stored, desire)
	fmt.Println(string(delta), err)
	// Output: {"apps":[{"name":"camera","version":"12"}]} <nil>
}

func ExampleBetween() {
	from := map[string]any{"fan": "off", "rack": 7}
	to := map[string]any{"fan": "on"}
	fmt.Println(diff.Between(from, to))
	// Output: map[fan:on rack:<nil>] <nil>
}

func ExampleChanges() {
	from := map[string]any{"dns": []string{"a", "b"}, "mtu": 1500}
	to := map[string]any{"dns": []string{"a"}, "mtu": 1400}
	changes, err := diff.Changes(from, to)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range changes {
		fmt.Println(change)
	}
	// Output:
	// - /dns/1: "b"
	// ~ /mtu: 1500 -> 1400
}

// A Document is parsed once, so each message costs only the scan of its own bytes.
func ExampleDocument() {
	desire, err := diff.Parse([]byte(`{"fan":"on","mode":"eco"}`))
	if err != nil {
		log.Fatal(err)
	}
	var stored diff.Document
	for _, report := range []string{`{"fan":"off","mode":"eco"}`, `{"fan":"on"}`} {
		if stored, err = stored.Merge([]byte(report)); err != nil {
			log.Fatal(err)
		}
		fan, _ := stored.Get("/fan")
		fmt.Printf("%s %s\n", fan, stored.Pending(desire))
	}
	// Output:
	// "off" {"fan":"on"}
	// "on" {}
}

type Camera struct {
	Exposure int               `json:"exposure"`
	Labels   map[string]string `json:"labels,omitempty"`
}

func ExampleBetweenValues() {
	patch, err := diff.BetweenValues(Camera{Exposure: 8, Labels: map[string]string{"hall": "3"}}, Camera{Exposure: 12})
	fmt.Println(string(patch), err)
	// Output: {"exposure":12,"labels":null} <nil>
}

func ExamplePatchValue() {
	camera := Camera{Exposure: 8}
	fmt.Println(diff.PatchValue(camera, []byte(`{"labels":{"hall":"3"}}`)))
	_, err := diff.PatchValue(camera, []byte(`{"labels":{"hall":3}}`))
	fmt.Println(err)
	// Output:
	// {8 map[hall:3]} <nil>
	// patch: labels.hall: expected a string, found a number
}

func ExampleMerge3JSON() {
	base := []byte(`{"fan":"off","mtu":1500}`)
	ours := []byte(`{"fan":"on","mtu":1400}`)
	theirs := []byte(`{"fan":"off","mtu":9000,"rack":7}`)
	merged, conflicts, err := diff.Merge3JSON(base, ours, theirs)
	fmt.Println(string(merged), err)
	for _, conflict := range conflicts {
		fmt.Printf("%s: ours %s, theirs %s\n", conflict.Path, conflict.Ours, conflict.Theirs)
	}
	// Output:
	// {"fan":"on","mtu":1400,"rack":7} <nil>
	// /mtu: ours 1400, theirs 9000
}

func ExampleByKey() {
	a := []byte(`{"apps":[{"name":"camera"},{"name":"broker"}]}`)
	b := []byte(`{"apps":[{"name":"broker"},{"name":"camera"}]}`)
	fmt.Println(diff.EqualJSON(a, b))
	fmt.Println(diff.EqualJSON(a, b, diff.ByKey("name", "apps")))
	// Output:
	// false <nil>
	// true <nil>
}

func ExampleIgnore() {
	from := []byte(`{"sensors":{"door":{"open":false,"time":100}}}`)
	to := []byte(`{"sensors":{"door":{"open":true,"time":160}}}`)
	patch, err := diff.BetweenJSON(from, to, diff.Ignore("/sensors/*/time"))
	fmt.Println(string(patch), err)
	// Output: {"sensors":{"door":{"open":true}}} <nil>
}
