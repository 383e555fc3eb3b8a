package rollout_test

import (
	"fmt"
	"log"
	"time"

	"github.com/fleetspec/fleetspec/types/rollout"
)

func ExampleController() {
	var (
		controller    rollout.Controller
		controllerIn  rollout.ControllerInput
		distributor   = rollout.Distributor{Location: "west"}
		distributorIn = rollout.DistributorInput{Listeners: map[string][]rollout.Listener{}, Health: map[string]rollout.Health{}}
		now           = time.Now()
	)
	for _, version := range []string{"v1", "v2"} {
		var err error
		controller, err = controller.Submit(rollout.Config{
			AppName: "shop", VersionID: version, RolloutDuration: rollout.Duration(time.Hour),
			Listeners: map[string]rollout.ListenerOptions{"web": {IsPublic: true, Hostname: "shop.example.com"}},
		}, "west")
		if err != nil {
			log.Fatal(err)
		}
		for lastShare, phase := 0.0, rollout.RollingOut; phase == rollout.RollingOut; now = now.Add(10 * time.Second) {
			// In the control plane: save the state, apply out.Public and send out.Instructions.
			var out rollout.ControllerOutput
			controller, out = controller.Step(now, controllerIn)
			controllerIn.Applied, distributorIn.Instructions = out.Generations, out.Instructions
			if share := out.Public.ShareOf("shop.example.com", version); share != lastShare {
				fmt.Println(version, "has", share)
				lastShare = share
			}

			// In each location: save the state, apply local.Traffic.Private and send local.Report.
			var local rollout.DistributorOutput
			if distributor, local, err = distributor.Step(now, distributorIn); err != nil {
				log.Fatal(err)
			}
			distributorIn.Applied, controllerIn.Reports = local.Traffic.Generation, []rollout.Report{local.Report}
			for _, request := range local.Deploy { // likewise local.Stop and local.Delete
				for _, config := range request.Versions {
					id := config.VersionID
					distributorIn.Deployed = append(distributorIn.Deployed, id)
					distributorIn.Listeners[id] = []rollout.Listener{{Name: "web", Addr: id + ":80"}}
					distributorIn.Health[id] = rollout.HealthGood
				}
			}
			record, _ := controller.Rollout(version)
			phase = record.Phase
		}
	}
	// Output:
	// v1 has 1
	// v2 has 0.1
	// v2 has 0.25
	// v2 has 0.5
	// v2 has 0.75
	// v2 has 1
}
