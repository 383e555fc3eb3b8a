package peers

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

var stepTime = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func controllerCases() []scaledCase {
	return []scaledCase{
		{"fleet.Controller.Step", 1000, "%d nodes, 10 applications each", noPeer, 0, newFleetStepTiming},
		{"Node rollout step, admitting half", 10_000, "%d nodes", noPeer, 0, func(seed uint64, n int) comparison {
			return newNodeStepTiming(startNodeRollout(seed, n))
		}},
		{"Node rollout step, half soaking", 10_000, "%d nodes", noPeer, 0, func(seed uint64, n int) comparison {
			controller, nodes := startNodeRollout(seed, n)
			for range 2 { // one step admits the batch, and the next sees it run
				var err error
				controller, _, err = controller.Step(stepTime, nodes)
				panicOnError(err)
				for i := range nodes {
					nodes[i].Version = controller.DesiredVersion(nodes[i].Name)
				}
			}
			return newNodeStepTiming(controller, nodes)
		}},
	}
}

func startNodeRollout(seed uint64, nodeCount int) (rollout.NodeController, []rollout.NodeObservation) {
	half := rollout.NodeCount{Fraction: 0.5}
	controller := must(rollout.NodeController{Stable: "1"}.Submit(fmt.Sprint("2.", seed), rollout.NodeStrategy{Batches: []rollout.NodeCount{half}, MaxUnavailable: half}))
	return controller, generateList(nodeCount, func(i int) rollout.NodeObservation {
		return rollout.NodeObservation{Name: fmt.Sprintf("gateway-%07d", i), LastSeen: stepTime, Version: "1", Health: rollout.HealthGood}
	})
}

func newNodeStepTiming(controller rollout.NodeController, nodes []rollout.NodeObservation) comparison {
	return newTiming(func() (rollout.NodeProgress, error) {
		_, output, err := controller.Step(stepTime.Add(time.Second), nodes)
		return output.Progress, err
	})
}

// newFleetStepTiming starts the rollouts of 100 applications, each of which selects a tenth of the nodes.
func newFleetStepTiming(seed uint64, nodeCount int) comparison {
	const groupCount, appCount = 10, 100
	controller, lists := fleet.Controller{Deployments: map[string]fleet.Deployment{}}, make([][]string, groupCount)
	for i := range appCount {
		app := types.Application{Name: fmt.Sprintf("app-%02d", i), Version: "1", Selector: fmt.Sprint("group=", i%groupCount)}
		controller.Deployments[app.Name] = fleet.Deployment{Versions: []types.Application{app}, Nodes: rollout.NodeController{Stable: app.Version}}
		lists[i%groupCount] = append(lists[i%groupCount], fmt.Sprintf(`{"name":%q,"version":%q}`, app.Name, app.Version))
		app.Version = "2"
		controller = must(controller.Apply(rollout.NodeStrategy{}, app))
	}
	ctx, store, random := context.Background(), new(shadow.MemoryStore), newRandom(seed)
	for i := range nodeCount {
		key, group := fmt.Sprint("node-", i), random.IntN(groupCount)
		apps := strings.Join(lists[group], ",")
		must(store.Update(ctx, key, func(s *shadow.Shadow) error {
			s.Labels = must(labels.ParseSet(fmt.Sprintf("group=%d,host=%s", group, key)))
			_, desireErr := s.Desired.Replace(fmt.Appendf(nil, `{"apps":[%s]}`, apps))
			_, reportErr := s.Reported.Replace(fmt.Appendf(nil, `{"apps":[%s],"appstats":[%s]}`, apps, strings.ReplaceAll(apps, "}", `,"status":"Running"}`)))
			s.Touch(stepTime)
			return errors.Join(desireErr, reportErr)
		}))
	}
	return newTiming(func() ([]fleet.DesireUpdate, error) {
		_, updates, err := controller.Step(store.List(ctx, ""), stepTime, 0)
		return updates, err
	})
}
