package rollout_test

import (
	"fmt"
	"log"
	"time"

	"github.com/fleetspec/fleetspec/types/rollout"
)

func ExampleNodeController() {
	nodes := []rollout.NodeObservation{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}
	controller := rollout.NodeController{Stable: "v1"}
	strategy := rollout.NodeStrategy{Batches: []rollout.NodeCount{{Fraction: 0.25}}, Soak: rollout.Duration(time.Minute)}
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

	for _, version := range []string{"v2", "v3"} {
		var err error
		if controller, err = controller.Submit(version, strategy); err != nil {
			log.Fatal(err)
		}
		var out rollout.NodeOutput
		for !out.Finished {
			now = now.Add(10 * time.Second)
			// These nodes run whatever they are given, except that v3 crashes.
			for i := range nodes {
				node := &nodes[i]
				node.LastSeen, node.Version, node.Health = now, controller.DesiredVersion(node.Name), rollout.HealthGood
				if node.Version == "v3" {
					node.Health, node.Cause = rollout.HealthBad, "exit status 1"
				}
			}
			if controller, out, err = controller.Step(now, nodes); err != nil {
				log.Fatal(err)
			}
		}
		fmt.Println(out.Progress.Describe())
	}
	// Output:
	// v2 active: 4/4 run v2, 0 updating, 0 failed, 0 waiting, 0 offline
	// v3 aborted (1 of 1 nodes failed: c (exit status 1)): 3/4 run v2, 1 updating, 0 failed, 0 waiting, 0 offline
}
