package fleet_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func ExampleController() {
	ctx, store := context.Background(), &shadow.MemoryStore{}
	if _, err := store.Update(ctx, "node.a", func(s *shadow.Shadow) (err error) {
		s.Touch(time.Now()) // as httpsync.Handler does for each report
		s.Labels, err = labels.ParseSet("zone=east")
		return err
	}); err != nil {
		log.Fatal(err)
	}
	controller, err := fleet.Controller{}.Apply(rollout.NodeStrategy{}, types.Application{Name: "web", Version: "v1", Selector: "zone=east"})
	if err != nil {
		log.Fatal(err)
	}

	// A host repeats this every few seconds.
	controller, updates, err := controller.Step(store.List(ctx, "node."), time.Now(), 0)
	if err != nil {
		log.Fatal(err)
	}
	// It saves json.Marshal(controller) here, before it writes the desires.
	for _, update := range updates {
		node, err := store.Update(ctx, update.Key, update.ApplyTo)
		fmt.Println(update.Key, string(node.Desired.JSON()), err)
	}
	fmt.Println(controller.GetProgress()["web"].Describe())
	// Output:
	// node.a {"apps":[{"name":"web","version":"v1"}]} <nil>
	// v1 rolling-out, batch 1/4 (updating): 0/1 run v1, 1 updating, 0 failed, 0 waiting, 0 offline
}
