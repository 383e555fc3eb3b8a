package rollout_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/rolloutsim"
	"github.com/fleetspec/fleetspec/types/rollout"
)

const publicHost = "shop.example.com"

// simulation checks the actual routes and running versions after each step.
type simulation struct {
	*testing.T
	*rolloutsim.Simulation
	names         []string
	ended         map[string]rollout.Rollout // as each left RollingOut
	activeVersion string                     // the newest version that became Active
	// held is how long a version has had its current step's fraction in a location.
	held     map[[2]string]time.Duration
	promoted map[string]bool
	// Some checks do not apply to a location that was removed or lost its state.
	removed, lostState map[string]bool
}

func newSimulation(t *testing.T, names ...string) *simulation {
	return &simulation{
		T: t, Simulation: rolloutsim.New(names...), names: names,
		ended: map[string]rollout.Rollout{}, held: map[[2]string]time.Duration{}, promoted: map[string]bool{},
		removed: map[string]bool{}, lostState: map[string]bool{},
	}
}

func (t *simulation) setController(next rollout.Controller, err error) {
	require.NoError(t, err)
	t.Controller = next
}

func newShopConfig(id string, total time.Duration) rollout.Config {
	listeners := map[string]rollout.ListenerOptions{"web": {IsPublic: true, Hostname: publicHost}, "api": {}}
	return rollout.Config{AppName: "shop", VersionID: id, RolloutDuration: rollout.Duration(total), Listeners: listeners}
}

func (t *simulation) submit(id string, total time.Duration) {
	locations := slices.DeleteFunc(slices.Clone(t.names), func(name string) bool { return t.removed[name] })
	t.setController(t.Controller.Submit(newShopConfig(id, total), locations...))
}

func (t *simulation) loseState(l *rolloutsim.Location) {
	l.LoseState()
	t.lostState[l.Distributor.Location] = true
}

// getShare is the lesser of what a version gets of a location's private and public traffic.
func (t *simulation) getShare(l *rolloutsim.Location, id string) float64 {
	var own, all float64
	for _, a := range t.Public[publicHost] {
		if a.Location == l.Distributor.Location {
			if all += a.TrafficFraction; a.VersionID == id {
				own += a.TrafficFraction
			}
		}
	}
	if all == 0 && len(t.Public) > 0 { // it is silent, so only its private traffic counts
		own, all = 1, 1
	}
	return min(l.Private.ShareOf("api."+l.Distributor.Location+"."+rollout.InternalDNSDomain, id), own/max(all, 1e-9))
}

func (t *simulation) step() {
	before := map[[2]string]rollout.Schedule{}
	for _, l := range t.Locations {
		for _, v := range l.Distributor.Versions {
			key := [2]string{l.Distributor.Location, v.Config.VersionID}
			if before[key] = v.Schedule; t.getShare(l, key[1]) >= v.Schedule.Fraction()-1e-9 {
				t.held[key] += rolloutsim.Tick
			}
		}
	}
	changed, err := t.Step()
	require.NoError(t, err)
	for _, r := range changed {
		if id := r.Config.VersionID; t.ended[id].Phase == "" {
			if t.ended[id] = r; r.Phase == rollout.Active {
				t.checkActive(id)
			}
		}
	}
	t.checkRoutes(t.Public)
	for _, l := range t.Locations {
		t.checkRoutes(l.Private)
		if t.isDisrupted(l) {
			continue
		}
		if _, running := l.Running[t.activeVersion]; t.activeVersion != "" && (!running || len(l.Private) == 0) {
			t.Fatalf("the active version %s is missing from %s", t.activeVersion, l.Distributor.Location)
		}
		for _, v := range l.Distributor.Versions {
			key := [2]string{l.Distributor.Location, v.Config.VersionID}
			if previous := before[key]; v.Config.AppName == "shop" && v.Schedule.Index != previous.Index {
				needed := max(time.Duration(previous.TargetFn.Fractions[previous.Index].Duration), 1)
				if !t.promoted[key[1]] && (v.Schedule.Index != previous.Index+1 || t.held[key] < needed) {
					t.Fatalf("%v left step %d after %v of %v", key, previous.Index, t.held[key], needed)
				}
				t.held[key] = 0
			}
		}
	}
}

func (t *simulation) isDisrupted(l *rolloutsim.Location) bool {
	return t.removed[l.Distributor.Location] || t.lostState[l.Distributor.Location]
}

func (t *simulation) checkActive(id string) {
	t.activeVersion = id
	for _, l := range slices.DeleteFunc(slices.Clone(t.Locations), t.isDisrupted) {
		i := slices.IndexFunc(l.Distributor.Versions, func(v rollout.LocalVersion) bool { return v.Config.VersionID == id })
		require.True(t, i >= 0 && l.Distributor.Versions[i].Schedule.Done(), "%s is active before its end in %s", id, l.Distributor.Location)
	}
}

func (t *simulation) checkRoutes(traffic rollout.TrafficAssignment) {
	for host, allocations := range traffic {
		sum := 0.0
		for _, a := range allocations {
			if sum += a.TrafficFraction; a.AppName != allocations[0].AppName {
				t.Fatalf("%s is routed to the applications %s and %s", host, a.AppName, allocations[0].AppName)
			}
			if _, running := t.Locations[slices.Index(t.names, a.Location)].Running[a.VersionID]; !running {
				t.Fatalf("%s is routed to %s, which is not running", host, a.VersionID)
			}
		}
		if math.Abs(sum-1) > 1e-9 {
			t.Fatalf("%s adds up to %v", host, sum)
		}
	}
}

// runUntilStable runs until only the active version remains.
func (t *simulation) runUntilStable(beforeStep func()) {
	for range 3000 {
		beforeStep()
		t.step()
		if r := t.Controller.Rollouts; len(r) == 1 && r[0].Phase == rollout.Active {
			for _, l := range t.Locations {
				require.Equal(t, []string{t.activeVersion}, slices.Collect(maps.Keys(l.Running)))
			}
			return
		}
	}
	t.Fatalf("not settled: %+v", t.Controller.Rollouts)
}

func roundTripJSON[T any](t *testing.T, state T) (read T) {
	saved, err := json.Marshal(state)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(saved, &read))
	return read
}

func TestSimulation(t *testing.T) {
	const seedCount, rolloutCount = 200, 10
	for seed := range uint64(seedCount) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 6))
			w, failureRate := newSimulation(t, []string{"a", "b", "c"}[:1+r.IntN(3)]...), r.Float64()*0.25
			w.Fails = func(kind string) bool {
				return strings.HasSuffix(kind, "undeployable") || r.Float64() < failureRate
			}
			last := w.names[len(w.names)-1]
			w.Health = func(location, id string) rollout.Health {
				switch {
				case location == last && strings.HasSuffix(id, "bad"):
					return rollout.HealthBad
				case r.Float64() < failureRate || (location == last && strings.HasSuffix(id, "silent")):
					return rollout.HealthUnknown
				}
				return rollout.HealthGood
			}
			restartRandomly := func() {
				switch r.IntN(25) {
				case 0:
					w.Controller = roundTripJSON(t, w.Controller)
				case 1:
					l := w.Locations[r.IntN(len(w.Locations))]
					l.Distributor = roundTripJSON(t, l.Distributor)
				}
			}
			w.submit("first", 0)
			w.runUntilStable(restartRandomly)
			var ids []string
			for n := range rolloutCount {
				id := fmt.Sprint(n, []string{"good", "good", "good", "bad", "bad", "silent", "undeployable"}[r.IntN(7)])
				w.submit(id, time.Duration(r.IntN(2)*r.IntN(200))*time.Second)
				if ids = append(ids, id); r.IntN(5) == 0 {
					w.promoted[id] = true
					w.setController(w.Controller.Promote(id))
				}
				if r.IntN(4) == 0 && n < rolloutCount-1 { // the next rollout supersedes it
					for range r.IntN(20) {
						w.step()
					}
					continue
				}
				w.runUntilStable(restartRandomly)
			}
			for _, id := range ids {
				end := w.ended[id]
				require.True(t, end.Phase == rollout.Deleting || (end.Phase == rollout.Active) == strings.HasSuffix(id, "good"), "%s: %s: %s", id, end.Phase, end.Reason)
			}
		})
	}
}

func newSimulationWithActiveVersion(t *testing.T) *simulation {
	w := newSimulation(t, "a", "b")
	w.submit("v1", 0)
	w.runUntilStable(func() {})
	return w
}

func (t *simulation) run(steps int) {
	for range steps {
		t.step()
	}
}

func TestNoTimeIsCreditedDuringFailures(t *testing.T) {
	for _, kind := range []string{"deploy v2", "apply", "lookup"} {
		w := newSimulationWithActiveVersion(t)
		w.Fails = func(k string) bool { return k == kind }
		w.submit("v2", 0)
		w.run(50)
		assert.Zero(t, w.Locations[0].Distributor.Versions[1].Schedule.Index, kind)
		assert.Equal(t, 1.0, w.getShare(w.Locations[0], "v1"), kind)
		w.run(20)
		assert.Equal(t, rollout.Aborted, w.ended["v2"].Phase, kind)
	}
}

func TestDelayedBadHealthReportAborts(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.submit("v2", 4*time.Minute)
	for r := (rollout.Rollout{}); r.Wave == 0 || !r.Waiting; r, _ = w.Controller.Rollout("v2") {
		w.step()
	}
	w.Health = func(location, id string) rollout.Health {
		return map[bool]rollout.Health{true: rollout.HealthBad, false: rollout.HealthGood}[location == "b" && id == "v2"]
	}
	w.Fails = func(kind string) bool { return kind == "send" }
	w.run(6)
	w.Fails = func(string) bool { return false }
	w.runUntilStable(func() {})
	assert.Equal(t, "v1", w.activeVersion)
}

func TestUnknownHealthHoldsFirstStep(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.Health = func(string, string) rollout.Health { return rollout.HealthUnknown }
	w.submit("v2", 0)
	w.setController(w.Controller.Promote("v2"))
	w.submit("v3", 0)
	w.run(30)
	assert.InDelta(t, 0.1, w.getShare(w.Locations[0], "v2"), 1e-9)
	assert.InDelta(t, 0.1, w.getShare(w.Locations[0], "v3"), 1e-9)
}

func TestAlternatingHealthCompletes(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.Health = func(string, string) rollout.Health {
		return []rollout.Health{rollout.HealthGood, rollout.HealthUnknown}[w.Now.Unix()/10%2]
	}
	w.submit("v2", 10*time.Minute)
	w.runUntilStable(func() {})
	assert.Equal(t, "v2", w.activeVersion)
}

func TestVersionWithoutListenersReplacesNothing(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.setController(w.Controller.Submit(rollout.Config{AppName: "shop", VersionID: "no-listeners"}, w.names...))
	w.runUntilStable(func() {})
	assert.Equal(t, rollout.Aborted, w.ended["no-listeners"].Phase)
	_, err := w.Controller.SubmitPlan(rollout.Config{AppName: "shop", VersionID: "v3"}, rollout.Plan{Waves: []rollout.Wave{{Locations: w.names}}})
	assert.ErrorContains(t, err, "a step")
}

func TestPauseResumeAndAbort(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.submit("v2", time.Hour)
	w.run(40)
	w.setController(w.Controller.Pause("v2"))
	w.run(200)
	assert.InDelta(t, 0.25, w.getShare(w.Locations[0], "v2"), 1e-9)

	w.setController(w.Controller.Resume("v2"))
	w.run(30)
	assert.InDelta(t, 0.5, w.getShare(w.Locations[0], "v2"), 1e-9)
	assert.Zero(t, w.getShare(w.Locations[1], "v2"))

	w.setController(w.Controller.Abort("v2", "operator request"))
	w.runUntilStable(func() {})
	assert.Equal(t, 1.0, w.getShare(w.Locations[0], "v1"))
	_, err := w.Controller.Abort("v1", "")
	assert.ErrorIs(t, err, rollout.ErrNotRollingOut)

	_, err = w.Controller.Submit(newShopConfig("v2", time.Hour), w.names...)
	assert.ErrorContains(t, err, "removed (aborted: operator request)")
	w.Controller.History = nil // as after eviction
	w.submit("v2", 0)
	w.runUntilStable(func() {})
	assert.Equal(t, "its id was used before in a", w.ended["v2"].Reason)

	w.Health = func(string, string) rollout.Health { return rollout.HealthBad }
	w.run(10)
	assert.Equal(t, 1.0, w.getShare(w.Locations[0], "v1"), "no earlier version exists")

	w.Controller, w.activeVersion = w.Controller.Kill("shop"), ""
	w.run(10)
	assert.Empty(t, w.Controller.Rollouts)
	assert.Empty(t, w.Public)
}

func TestStepIsPureAndLimitsCreditToMaxGap(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.submit("v2", 10*time.Hour)
	w.run(10)
	d := w.Locations[0].Distributor
	saved := roundTripJSON(t, d)
	in := rollout.DistributorInput{Applied: d.Traffic.Generation, Listeners: map[string][]rollout.Listener{"v2": d.Versions[1].Listeners}}
	measureCredit := func(after time.Duration) time.Duration {
		next, _, err := d.Step(w.Now.Add(after), in)
		require.NoError(t, err)
		return time.Duration(next.Versions[1].Schedule.AppliedDuration - d.Versions[1].Schedule.AppliedDuration)
	}
	assert.Equal(t, rollout.DefaultMaxGap, measureCredit(time.Hour))
	assert.Zero(t, measureCredit(-time.Hour))
	in.Observed = map[string]float64{"v2": 0.05}
	assert.Zero(t, measureCredit(time.Second))
	in.Observed, in.Listeners["v2"] = nil, []rollout.Listener{{Name: "api", Addr: "moved"}, {Name: "web", Addr: "moved"}}
	assert.Zero(t, measureCredit(time.Second), "the routes do not have the new addresses")
	assert.Equal(t, saved, roundTripJSON(t, d))
}

func TestControllerIgnoresOldAndStaleReports(t *testing.T) {
	w := newSimulationWithActiveVersion(t)
	w.submit("v2", time.Hour)
	for r := (rollout.Rollout{}); !r.Waiting; r, _ = w.Controller.Rollout("v2") {
		w.step()
	}
	next, _ := w.Controller.Step(w.Now, rollout.ControllerInput{Reports: []rollout.Report{{Location: "a", Sequence: 1}}})
	assert.Equal(t, w.Controller.Locations, next.Locations)
	next, _ = w.Controller.Step(w.Now.Add(rollout.DefaultMaxGap+time.Second), rollout.ControllerInput{})
	assert.False(t, next.Rollouts[1].Waiting)
}

func TestInvalidRequests(t *testing.T) {
	_, err := newSimulationWithActiveVersion(t).Controller.Submit(rollout.Config{AppName: "other", VersionID: "v1"}, "a")
	assert.ErrorContains(t, err, `belongs to the application "shop"`)

	in := rollout.DistributorInput{Instructions: []rollout.Instructions{{Location: "a", Sequence: 1, Distribute: []rollout.ApplicationDistributionRequest{
		{Requests: []rollout.VersionDistributionRequest{{Config: rollout.Config{VersionID: "v1"}}}},
	}}}}
	_, _, err = rollout.Distributor{Location: "b"}.Step(start, in)
	assert.ErrorContains(t, err, `instructions for location "a"`)
	next, out, err := rollout.Distributor{Location: "a"}.Step(start, in)
	require.NoError(t, err)
	assert.Contains(t, next.Versions[0].Failure, "app_name")
	assert.Empty(t, out.Deploy)
}
