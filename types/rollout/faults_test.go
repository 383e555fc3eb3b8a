package rollout_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/rollout"
)

func (t *simulation) getLocationShare(location string) (share float64) {
	for _, a := range t.Public[publicHost] {
		if a.Location == location {
			share += a.TrafficFraction
		}
	}
	return share
}

func (t *simulation) runUntil(condition func() bool) {
	for steps := 0; !condition(); steps++ {
		require.Less(t, steps, 3000)
		t.step()
	}
}

func TestSilentLocationLosesItsShare(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	a, b := w.Locations[0], w.Locations[1]
	b.Down = true
	w.run(6)
	assert.Equal(t, 0.5, w.getLocationShare("b"))
	w.run(2)
	assert.Zero(t, w.getLocationShare("b"))
	a.Down = true
	w.run(8)
	assert.Equal(t, 0.5, w.getLocationShare("b"), "all are silent")
	b.Down = false
	w.run(2)
	assert.Equal(t, 1.0, w.getLocationShare("b"))
	a.Down = false
	w.run(2)
	assert.Equal(t, 0.5, w.getLocationShare("b"))

	b.Down = true
	w.run(1)
	w.Now = w.Now.Add(time.Hour)
	w.run(1)
	assert.Equal(t, 0.5, w.getLocationShare("b"), "the first step after an outage of the controller")
}

func TestSilentLocationKeepsHostsThatOnlyItServes(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	listeners := map[string]rollout.ListenerOptions{"web": {IsPublic: true, Hostname: "blog.example.com"}}
	w.setController(w.Controller.Submit(rollout.Config{AppName: "blog", VersionID: "blog-1", Listeners: listeners}, "b"))
	w.run(5)
	w.Locations[1].Down = true
	w.run(10)
	assert.Zero(t, w.getLocationShare("b"))
	assert.Equal(t, 1.0, w.Public.ShareOf("blog.example.com", "blog-1"))
}

func TestAbortWhileDistributorsAreDown(t *testing.T) {
	for _, fraction := range []float64{0.25, 1} {
		w := newSimulationWithActiveVersion(t)
		w.submit("v2", time.Hour)
		w.runUntil(func() bool { return w.getShare(w.Locations[0], "v2") == fraction })
		w.Locations[0].Down, w.Locations[1].Down = true, true
		w.setController(w.Controller.Abort("v2", "operator request"))
		for range 10 {
			w.step()
			require.Equal(t, 1.0, w.Public.ShareOf(publicHost, "v1"))
			require.Equal(t, 0.5, w.getLocationShare("a"))
		}
		w.Locations[0].Down, w.Locations[1].Down = false, false
		w.runUntilStable(func() {})
	}
}

func TestDistributorRecoversFromLostState(t *testing.T) {
	for _, fromBackup := range []bool{false, true} {
		w := newSimulationWithActiveVersion(t)
		a := w.Locations[0]
		backup := a.Distributor
		w.submit("v2", time.Hour)
		w.run(200)
		w.setController(w.Controller.Abort("v2", "operator request"))
		if w.loseState(a); fromBackup {
			a.Distributor = backup
		}
		w.Health = func(string, string) rollout.Health { return rollout.HealthBad }
		w.run(15)
		require.NotContains(t, a.Running, "v2")
		assert.Equal(t, 1.0, w.getShare(a, "v1"), "bad health does not withdraw the active version")
		w.Health = func(string, string) rollout.Health { return rollout.HealthGood }
		w.submit("v3", 0)
		w.runUntilStable(func() {})
		assert.Equal(t, "v3", w.activeVersion)
	}
}

func TestDelayedInstructionsDoNotRestoreAnAbortedVersion(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.submit("v2", time.Hour)
	w.run(10)
	a := w.Locations[0]
	delayed := a.Distributor.Instructions
	w.setController(w.Controller.Abort("v2", "operator request"))
	w.runUntilStable(func() {})

	w.loseState(a)
	var err error
	a.Distributor, _, err = a.Distributor.Step(w.Now, rollout.DistributorInput{Instructions: []rollout.Instructions{delayed}})
	require.NoError(t, err)
	for range 15 {
		w.step()
		require.Zero(t, w.Public.ShareOf(publicHost, "v2"))
	}
	assert.NotContains(t, a.Running, "v2")
}

func TestUnknownVersionIsStoppedAfterRoutesAreApplied(t *testing.T) {
	in := rollout.DistributorInput{Instructions: []rollout.Instructions{{
		Location: "a", Sequence: 1, Cleanup: []rollout.ApplicationCleanupRequest{{AppName: "shop", Versions: []string{"v1"}}},
		CleanupConfigs: map[string]rollout.Config{"v1": {AppName: "shop", VersionID: "v1"}},
	}}}
	d, out, err := rollout.Distributor{Location: "a"}.Step(start, in)
	require.NoError(t, err)
	assert.Empty(t, out.Stop)
	_, out, err = d.Step(start, rollout.DistributorInput{Applied: out.Traffic.Generation})
	require.NoError(t, err)
	assert.Len(t, out.Stop, 1)
}

func TestOlderApplicationDoesNotTakeAPrivateHost(t *testing.T) {
	w := newSimulation(t, "a")
	w.setController(w.Controller.Submit(rollout.Config{AppName: "blog", VersionID: "blog-1"}, "a"))
	w.submit("v1", 0)
	w.run(50)
	w.Undeclared = map[string][]string{"blog-1": {"api"}}
	w.run(5)
	assert.Equal(t, 1.0, w.getShare(w.Locations[0], "v1"))
}

func TestObservedToleranceIsRelativeForSmallSteps(t *testing.T) {
	for _, c := range []struct {
		fraction, observed float64
		holding            bool
	}{{0.01, 0, false}, {0.01, 0.005, false}, {0.01, 0.009, true}, {0.001, 0, false}, {0.5, 0.495, true}, {0.5, 0.48, false}, {0, 0, true}} {
		w := newSimulationWithActiveVersion(t)
		plan := rollout.Plan{Waves: []rollout.Wave{{Locations: w.names, TargetFn: newTargetFn(vectorStep{3600, c.fraction})}}}
		w.setController(w.Controller.SubmitPlan(newShopConfig("v2", 0), plan))
		w.run(6)
		d := w.Locations[0].Distributor
		next, _, err := d.Step(w.Now, rollout.DistributorInput{
			Applied: d.Traffic.Generation, Listeners: map[string][]rollout.Listener{"v2": d.Versions[1].Listeners}, Observed: map[string]float64{"v2": c.observed},
		})
		require.NoError(t, err)
		assert.Equal(t, c.holding, next.Versions[1].Holding, "%+v", c)
	}
}

func TestResubmission(t *testing.T) {
	config := newShopConfig("v1", 0)
	config.Deployment = json.RawMessage(`{ "tag": "<1>", "id": 9007199254740993, "cpu": 1.0 }`)
	c, err := rollout.Controller{}.Submit(config, "a")
	require.NoError(t, err)
	c = roundTripJSON(t, c)
	config.Deployment = json.RawMessage(`{"cpu":1,"id":9007199254740993,"tag":"<1>"}`)
	same, err := c.Submit(config, "a")
	require.NoError(t, err)
	assert.Equal(t, c, same)

	_, err = c.Submit(config, "a", "b")
	assert.ErrorContains(t, err, "other locations")
	for _, change := range []func(*rollout.Config){
		func(c *rollout.Config) { c.Deployment = json.RawMessage(`{"cpu":1,"id":9007199254740992,"tag":"<1>"}`) },
		func(c *rollout.Config) { c.Listeners = nil },
		func(c *rollout.Config) { c.RolloutDuration++ },
	} {
		changed := config
		change(&changed)
		_, err = c.Submit(changed, "a")
		assert.ErrorContains(t, err, `version "v1": the id is in use with another config`)
	}
}

func TestStallReasonNamesLocationAndCause(t *testing.T) {
	failOn := func(kind string) func(*simulation) {
		return func(w *simulation) { w.Fails = func(k string) bool { return k == kind } }
	}
	for expected, injectFault := range map[string]func(*simulation){
		"a: the version is not deployed":        failOn("deploy v2"),
		"a: the private routes are not applied": failOn("apply"),
		"a: its listeners are unknown":          failOn("lookup"),
		"b: no report since 1970-01-01T":        func(w *simulation) { w.Locations[1].Down = true },
		"a: health is unknown":                  func(w *simulation) { w.Health = func(string, string) rollout.Health { return "" } },
	} {
		w := newSimulationWithActiveVersion(t)
		injectFault(w)
		w.submit("v2", 0)
		w.run(150)
		r, _ := w.Controller.Rollout("v2")
		assert.Contains(t, r.Reason, "no progress for 10m0s in "+expected)
	}
}

func TestPrivateHostBelongsToOneApplication(t *testing.T) {
	const conflict = `the private host "api.a.serviceweaver.internal" is in use by the application "shop"`
	w := newSimulationWithActiveVersion(t)
	config := rollout.Config{AppName: "blog", VersionID: "declared", Listeners: map[string]rollout.ListenerOptions{"api": {}}}
	_, err := w.Controller.Submit(config, "a")
	assert.ErrorContains(t, err, conflict)
	_, err = w.Controller.Submit(config, "c")
	assert.NoError(t, err, "another location")
	_, err = w.Controller.Kill("shop").Submit(config, "a")
	assert.NoError(t, err, "the owner was killed")

	w.Undeclared = map[string][]string{"undeclared": {"api"}}
	w.setController(w.Controller.Submit(rollout.Config{AppName: "blog", VersionID: "undeclared"}, "a"))
	w.runUntilStable(func() { require.Equal(t, 1.0, w.getShare(w.Locations[0], "v1")) })
	assert.Equal(t, conflict+" in a", w.ended["undeclared"].Reason)

	w.loseState(w.Locations[0])
	w.Undeclared["early"], w.Fails = []string{"api"}, func(kind string) bool { return kind == "deploy v1" }
	w.setController(w.Controller.Submit(rollout.Config{AppName: "blog", VersionID: "early"}, "a"))
	w.run(5)
	assert.Equal(t, conflict+" in a", w.ended["early"].Reason, "the owner is being deployed again")

	config.Listeners["api"] = rollout.ListenerOptions{Hostname: "blog"}
	w.setController(w.Controller.Submit(config, "a"))
	w.run(5)
	assert.Equal(t, 1.0, w.Locations[0].Private.ShareOf("blog.api.a."+rollout.InternalDNSDomain, "declared"))
}

func TestPositiveFractionPicksANode(t *testing.T) {
	nodes := []string{"n1", "n2", "n3", "n4", "n5", "n6"}
	for seed := range 100 {
		var smaller []string
		for _, fraction := range []float64{1e-12, 0.1, 0.5} {
			picked, err := rollout.PickNodes(fmt.Sprint(seed), nodes, fraction)
			require.NoError(t, err)
			require.NotEmpty(t, picked)
			require.Subset(t, picked, smaller)
			smaller = picked
		}
	}
	picked, err := rollout.PickNodes("v2", nil, 0.5)
	require.NoError(t, err)
	assert.Empty(t, picked)
}

func TestWeightsRoundVersionsFirst(t *testing.T) {
	type group struct {
		version, location string
		fraction          float64
		listenerCount     int
		expected          int32
	}
	for _, groups := range [][]group{
		{{"old", "a", 0.9, 100, 90}, {"new", "a", 0.1, 25, 10}},
		{{"old", "a", 0.9, 25, 90}, {"new", "a", 0.1, 25, 10}},
		{{"old", "a", 0.9, 1, 90}, {"new", "a", 0.05, 25, 5}, {"new", "b", 0.05, 25, 5}},
		{{"old", "a", 0.997, 3, 97}, {"mid", "a", 0.001, 1, 1}, {"new", "a", 0.001, 4, 1}, {"new", "b", 0.001, 1, 1}, {"off", "a", 0, 1, 0}},
	} {
		var allocations []rollout.TrafficAllocation
		for _, g := range groups {
			for range g.listenerCount {
				allocations = append(allocations, rollout.TrafficAllocation{VersionID: g.version, Location: g.location, TrafficFraction: g.fraction / float64(g.listenerCount)})
			}
		}
		weights, err := rollout.Weights(allocations, 100)
		require.NoError(t, err)
		for _, g := range groups {
			var sum int32
			for _, weight := range weights[:g.listenerCount] {
				sum += weight
			}
			weights = weights[g.listenerCount:]
			assert.Equal(t, g.expected, sum, "%+v", g)
		}
		_, err = rollout.Weights(allocations, 1)
		assert.ErrorContains(t, err, "total (1) must be at least")
	}
}

func submitApplications(t testing.TB, count int) (c rollout.Controller) {
	for i := range count {
		name := fmt.Sprint("app-", i)
		var err error
		c, err = c.Submit(rollout.Config{AppName: name, VersionID: name + "-v1", Listeners: map[string]rollout.ListenerOptions{name: {}}}, "a", "b", "c")
		require.NoError(t, err)
	}
	return c
}

func TestSubmitAllocatesLinearly(t *testing.T) {
	measureBytes := func(count int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		submitApplications(t, count)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	assert.Less(t, measureBytes(1000), 15*measureBytes(100))
}
