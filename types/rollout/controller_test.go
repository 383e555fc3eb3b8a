package rollout_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/rolloutsim"
	"github.com/fleetspec/fleetspec/types/rollout"
)

func TestHistoryIsBounded(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.Controller.HistoryLimit = 2
	for _, id := range []string{"bad1", "bad2", "bad3", "v2", "v3", "v4"} {
		if w.submit(id, 0); id[0] == 'b' {
			w.setController(w.Controller.Abort(id, "reason "+id))
		}
		w.runUntilStable(func() {})
	}
	c := roundTripJSON(t, w.Controller)
	assert.Equal(t, []string{"reason bad2", "reason bad3", "replaced by v3", "replaced by v4"}, mapSlice(c.History, func(r rollout.Rollout) string { return r.Reason }))
	r, found := c.Rollout("bad2")
	assert.True(t, found)
	assert.Equal(t, rollout.Aborted, r.Phase)
	_, err := c.Submit(newShopConfig("v3", 0), w.names...)
	assert.ErrorIs(t, err, rollout.ErrVersionInUse)
}

func TestRemoveLocation(t *testing.T) {
	for _, removedIndex := range []int{0, 1} {
		w := newSimulationWithActiveVersion(t)
		removed, name := w.Locations[removedIndex], w.names[removedIndex]
		removed.Down = true
		w.submit("v2", 0)
		w.run(40)
		w.removeLocation(name)
		w.submit("v2", 0) // a retry with the remaining locations
		w.step()
		assert.Zero(t, w.getLocationShare(name))
		assert.NotContains(t, w.Controller.Locations, name)
		w.runUntil(func() bool { return len(w.Controller.Rollouts) == 1 })
		require.Equal(t, "v2", w.activeVersion)

		removed.Down = false
		w.runUntil(func() bool {
			require.Zero(t, w.getLocationShare(name))
			return len(removed.Running) == 0
		})
		w.run(2)
		assert.Empty(t, w.Controller.RemovedLocations[name])

		delete(w.removed, name)
		w.activeVersion = ""
		w.submit("v3", 0)
		w.runUntilStable(func() {})
		assert.Equal(t, 0.5, w.getLocationShare(name))
	}
}

func TestDelayedReportDoesNotRestoreARemovedLocation(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	delayed := w.Controller.Locations["b"].Report
	w.submit("v2", 0)
	w.runUntilStable(func() {})
	w.removeLocation("b")
	w.Controller.History = nil // as after eviction
	_, out := w.Controller.Step(w.Now, rollout.ControllerInput{Reports: []rollout.Report{delayed}})
	assert.Equal(t, 1.0, out.Public.ShareOf(publicHost, "v2"))
}

func TestRemoveLastLocation(t *testing.T) {
	c, err := rollout.Controller{}.Submit(newShopConfig("v1", 0), "a")
	require.NoError(t, err)
	_, err = c.RemoveLocation("b")
	assert.ErrorIs(t, err, rollout.ErrUnknownLocation)
	c, err = c.RemoveLocation("a")
	require.NoError(t, err)
	assert.Empty(t, c.Rollouts)
	r, _ := c.Rollout("v1")
	assert.Equal(t, rollout.Aborted, r.Phase)
	assert.Equal(t, "its last location, a, was removed", r.Reason)
}

func TestConcurrentSubmissionsToOneStateAreIndependent(t *testing.T) {
	base := submitApplications(t, 5)
	saved := marshalString(t, base)
	branches := make([]rollout.Controller, 8)
	var group sync.WaitGroup
	for i := range branches {
		group.Go(func() {
			c := base
			for _, id := range []string{fmt.Sprint("branch-", i), "common"} {
				var err error
				c, err = c.Submit(rollout.Config{AppName: fmt.Sprint("owner-", i), VersionID: id, Listeners: map[string]rollout.ListenerOptions{"api": {}}}, "a")
				assert.NoError(t, err)
			}
			branches[i] = c
		})
	}
	group.Wait()
	assert.Equal(t, saved, marshalString(t, base))
	for i, c := range branches {
		require.Len(t, c.Rollouts, 7)
		assert.Equal(t, fmt.Sprint("branch-", i), c.Rollouts[5].Config.VersionID)
		r, _ := c.Rollout("common")
		assert.Equal(t, fmt.Sprint("owner-", i), r.Config.AppName)
		_, found := c.Rollout(fmt.Sprint("branch-", (i+1)%len(branches)))
		assert.False(t, found)
	}
}

func TestStateSharesNothingWithArgumentsAndOutput(t *testing.T) {
	config := newShopConfig("v1", 0)
	c, err := rollout.Controller{}.Submit(config, "a")
	require.NoError(t, err)
	c, out := c.Step(start, rollout.ControllerInput{})
	d, distributorOut, err := rollout.Distributor{Location: "a"}.Step(start, rollout.DistributorInput{Instructions: out.Instructions})
	require.NoError(t, err)
	c, _ = c.Step(start, rollout.ControllerInput{Reports: []rollout.Report{distributorOut.Report}})
	saved := marshalString(t, c) + marshalString(t, d)

	r, _ := c.Rollout("v1")
	clear(r.Config.Listeners)
	clear(config.Listeners)
	clear(out.Instructions[0].Distribute[0].Requests[0].Config.Listeners)
	clear(distributorOut.Deploy[0].Versions[0].Listeners)
	clear(distributorOut.Report.Apps)
	assert.Equal(t, saved, marshalString(t, c)+marshalString(t, d))
}

func BenchmarkApplications(b *testing.B) {
	for _, count := range []int{100, 1_000, 10_000} {
		b.Run(fmt.Sprint("Submit/", count), func(b *testing.B) {
			for b.Loop() {
				submitApplications(b, count)
			}
		})
		b.Run(fmt.Sprint("Step/", count), func(b *testing.B) {
			w := rolloutsim.New("a", "b", "c")
			w.Controller = submitApplications(b, count)
			for range 3 {
				_, err := w.Step()
				require.NoError(b, err)
			}
			b.Run("Controller", func(b *testing.B) {
				for b.Loop() {
					w.Controller.Step(w.Now.Add(time.Second), rollout.ControllerInput{})
				}
			})
			b.Run("Distributor", func(b *testing.B) {
				for b.Loop() {
					_, _, err := w.Locations[0].Distributor.Step(w.Now.Add(time.Second), rollout.DistributorInput{})
					require.NoError(b, err)
				}
			})
		})
	}
}
