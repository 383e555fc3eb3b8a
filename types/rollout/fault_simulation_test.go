package rollout_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/internal/testutil/rolloutsim"
	"github.com/fleetspec/fleetspec/types/rollout"
)

func (t *simulation) removeLocation(name string) {
	t.setController(t.Controller.RemoveLocation(name))
	t.removed[name] = true
}

// faultSimulation injects outages, state loss, removals, aborts and conflicting listeners.
type faultSimulation struct {
	*simulation
	random       *rand.Rand
	versionCount int
}

func (t *faultSimulation) injectFault() {
	l := t.Locations[t.random.IntN(len(t.Locations))]
	t.versionCount++
	id := fmt.Sprint("v", t.versionCount)
	switch t.random.IntN(60) {
	case 0, 1:
		l.Down = !l.Down
	case 2:
		t.loseState(l)
	case 3:
		if len(t.removed) == 0 && t.random.IntN(3) == 0 {
			t.removeLocation(l.Distributor.Location)
		}
	case 4, 5:
		t.submit(id, time.Duration(t.random.IntN(2))*time.Minute)
	case 6:
		if r := t.Controller.Rollouts[t.random.IntN(len(t.Controller.Rollouts))]; r.Phase == rollout.RollingOut {
			t.setController(t.Controller.Abort(r.Config.VersionID, "operator request"))
		}
	case 7:
		if name := l.Distributor.Location; !t.removed[name] {
			_, err := t.Controller.Submit(rollout.Config{AppName: "blog", VersionID: id, Listeners: map[string]rollout.ListenerOptions{"api": {}}}, name)
			require.ErrorIs(t, err, rollout.ErrHostInUse)
			t.Undeclared[id] = []string{"api"}
			t.setController(t.Controller.Submit(rollout.Config{AppName: "blog", VersionID: id}, name))
		}
	case 8:
		t.Controller, l.Distributor = roundTripJSON(t.T, t.Controller), roundTripJSON(t.T, l.Distributor)
	}
}

// checkPublicRoutes checks routes that the controller has just computed.
func (t *faultSimulation) checkPublicRoutes() {
	_, out := t.Controller.Step(t.Now, rollout.ControllerInput{})
	silentCount, allocations := 0, out.Public[publicHost]
	for _, a := range allocations {
		r, _ := t.Controller.Rollout(a.VersionID)
		require.False(t, r.Phase == rollout.Aborted || t.removed[a.Location], "%+v has traffic", a)
		if t.Now.Sub(t.Controller.Locations[a.Location].ReportedAt) > rollout.DefaultMaxGap {
			silentCount++
		}
	}
	require.True(t, silentCount == 0 || silentCount == len(allocations), "a silent location has a share: %+v", allocations)
	require.True(t, len(allocations) > 0 || len(t.lostState) > 0, "no routes")
}

func (t *faultSimulation) checkPrivateRoutes() {
	for _, l := range t.Locations {
		for host, allocations := range l.Private {
			require.True(t, allocations[0].AppName == "shop" || t.removed[l.Distributor.Location], "%s was taken by %+v", host, allocations[0])
		}
	}
}

func TestSimulationWithLocationFaults(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 15))
			w := &faultSimulation{simulation: newSimulation(t, "a", "b", "c"), random: r}
			w.Undeclared = map[string][]string{}
			w.submit("first", 0)
			w.runUntilStable(func() {})
			failureRate := r.Float64() * 0.2
			w.Fails = func(string) bool { return r.Float64() < failureRate }
			for range 300 {
				// Later states share memory with these, and must not change them.
				controller, distributor := w.Controller, w.Locations[0].Distributor
				savedController, savedDistributor := clone.Of(controller), clone.Of(distributor)
				w.injectFault()
				w.step()
				require.Equal(t, savedController, controller)
				require.Equal(t, savedDistributor, distributor)
				w.checkPublicRoutes()
				w.checkPrivateRoutes()
			}

			for _, l := range w.Locations {
				l.Down = false
			}
			w.submit("last", 0)
			w.runUntil(func() bool { return len(w.Controller.Rollouts) == 1 })
			w.run(30)
			for _, l := range w.Locations {
				w.checkFinalState(l)
			}
		})
	}
}

func (t *faultSimulation) checkFinalState(l *rolloutsim.Location) {
	name, running := l.Distributor.Location, slices.Collect(maps.Keys(l.Running))
	if t.removed[name] {
		require.Empty(t, running, name)
		return
	}
	require.Equal(t, []string{"last"}, running, name)
	require.InDelta(t, 1/float64(len(t.Locations)-len(t.removed)), t.getLocationShare(name), 1e-9, name)
}
