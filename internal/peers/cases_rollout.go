package peers

import (
	"fmt"
	"time"

	"github.com/fleetspec/fleetspec/internal/testutil/rolloutsim"
	"github.com/fleetspec/fleetspec/types/rollout"
)

// rolloutCases have no peer: Service Weaver's package is internal to it.
func rolloutCases() (cases []Case) {
	for _, hosts := range []int{3, 1_000, 10_000} {
		listeners := map[string][]rollout.Listener{}
		for h := range hosts {
			listeners[fmt.Sprint("host-", h)] = []rollout.Listener{{Name: "web", Addr: "10.0.0.1:80"}}
		}
		targets := make([]rollout.CascadeTarget, 20)
		for i := range targets {
			targets[i] = rollout.CascadeTarget{VersionID: fmt.Sprint("v", i), Listeners: listeners, TrafficFraction: 0.04}
		}
		cases = append(cases, Case{
			Operation: "CascadeTraffic, 20 versions", Input: fmt.Sprint(hosts, " hosts"), Size: hosts, MaxAllocs: 100,
			Subject: newSubject(func() (rollout.TrafficAssignment, error) { return rollout.CascadeTraffic(targets) }),
		})
	}
	return cases
}

func rolloutStepCases() []scaledCase {
	return []scaledCase{
		{"Traffic controller step", 10, "%d apps", noPeer, 0, func(_ uint64, apps int) comparison {
			w := simulateRollouts(apps)
			return newTiming(func() (rollout.ControllerOutput, error) {
				_, out := w.Controller.Step(w.Now.Add(rolloutsim.Tick), rollout.ControllerInput{})
				return out, nil
			})
		}},
		{"Traffic distributor step", 10, "%d apps", noPeer, 0, func(_ uint64, apps int) comparison {
			w := simulateRollouts(apps)
			d := w.Locations[0].Distributor
			return newTiming(func() (rollout.DistributorOutput, error) {
				_, out, err := d.Step(w.Now.Add(rolloutsim.Tick), rollout.DistributorInput{})
				return out, err
			})
		}},
		{"Submit, one by one", 10, "%d apps", noPeer, 0, func(_ uint64, apps int) comparison {
			return newTiming(func() (rollout.Controller, error) { return submitApplications(apps), nil })
		}},
		{"PickNodes", 1000, "%d nodes", noPeer, 0, func(seed uint64, n int) comparison {
			nodes, salt := generateList(n, func(i int) string { return fmt.Sprintf("gateway-%05d", i) }), fmt.Sprint(seed)
			return newTiming(func() ([]string, error) { return rollout.PickNodes(salt, nodes, 0.1) })
		}},
	}
}

var rolloutLocations = []string{"east", "north", "west"}

func submitApplications(apps int) (c rollout.Controller) {
	for i := range apps {
		name := fmt.Sprint("app-", i)
		c = must(c.Submit(rollout.Config{
			AppName: name, VersionID: name + "-v1", RolloutDuration: rollout.Duration(time.Hour),
			Listeners: map[string]rollout.ListenerOptions{"web": {IsPublic: true, Hostname: name + ".example"}},
		}, rolloutLocations...))
	}
	return c
}

// simulateRollouts simulates the first minute of one rollout per application.
func simulateRollouts(apps int) *rolloutsim.Simulation {
	w := rolloutsim.New(rolloutLocations...)
	w.Controller = submitApplications(apps)
	for range time.Minute / rolloutsim.Tick {
		must(w.Step())
	}
	return w
}
