package rollout_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/rollout"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func newTargetFn(pairs ...vectorStep) rollout.TargetFn {
	return vectorInput{Steps: pairs}.buildTargetFn()
}

func TestScheduleArithmetic(t *testing.T) {
	s, err := rollout.NewSchedule(newTargetFn(vectorStep{2.5, 0.5}))
	require.NoError(t, err)
	for range 3 {
		require.NoError(t, s.IncrementAppliedDuration(900*time.Millisecond))
	}
	assert.Error(t, s.IncrementAppliedDuration(-5*time.Second))
	assert.EqualValues(t, 2700*time.Millisecond, s.AppliedDuration)
	require.NoError(t, s.IncrementAppliedDuration(math.MaxInt64))
	assert.True(t, s.Ready())

	s.Index = -1
	assert.Error(t, s.Advance())
	for data, expected := range map[string]string{
		`{"index":-1}`: "index -1", `{"applied_duration":-2}`: "applied_duration -2", `{"target_fn":{"fractions":[{"traffic_fraction":7}]}}`: "fractions[0]",
	} {
		assert.ErrorContains(t, json.Unmarshal([]byte(data), new(rollout.Schedule)), expected)
	}
	assert.True(t, (*rollout.Schedule)(nil).Done())
}

func TestInvalidTargets(t *testing.T) {
	const year = 365 * 24 * 3600
	long := newTargetFn(vectorStep{200 * year, 0.1}, vectorStep{200 * year, 0.5})
	for _, invalid := range []rollout.TargetFn{newTargetFn(vectorStep{1, math.NaN()}), newTargetFn(vectorStep{1, 7}), newTargetFn(vectorStep{10, 0}, vectorStep{-20, 1}), long} {
		_, err := rollout.NewSchedule(invalid)
		assert.ErrorContains(t, err, "fractions[")
	}
	assert.Equal(t, time.Duration(math.MaxInt64), long.Length())
	assert.Equal(t, 0.5, long.TargetFraction(secondsToDuration(250*year)))
	_, err := rollout.NewPlan(-time.Second, []string{"a"}, 0.2, 0)
	assert.Error(t, err)
	_, err = rollout.NewPlan(time.Second, []string{"a"}, math.NaN(), 0)
	assert.Error(t, err)
}

func TestChangeTimesSkipsEqualFractions(t *testing.T) {
	for expected, target := range map[string]rollout.TargetFn{
		"[20s]":     newTargetFn(vectorStep{10, 0.5}, vectorStep{10, 0.5}),
		"[10s]":     newTargetFn(vectorStep{10, 0.5}, vectorStep{10, 1}, vectorStep{10, 1}),
		"[10s 20s]": newTargetFn(vectorStep{10, 0.2}, vectorStep{0, 0.5}, vectorStep{10, 0.8}),
		"[11s]":     newTargetFn(vectorStep{0, 0.3}, vectorStep{11, 0.6}),
	} {
		assert.Equal(t, expected, fmt.Sprint(mapSlice(target.ChangeTimes(start), func(at time.Time) time.Duration { return at.Sub(start) })))
	}
}

func newTargets(hostCount int, fractions ...float64) (all []rollout.CascadeTarget) {
	for i, f := range fractions {
		listeners := map[string][]rollout.Listener{}
		for h := range hostCount {
			listeners[fmt.Sprint("h", h)] = []rollout.Listener{{Name: "web"}}
		}
		all = append(all, rollout.CascadeTarget{VersionID: fmt.Sprint("v", i), Listeners: listeners, TrafficFraction: f})
	}
	return all
}

func TestCascadeIsExact(t *testing.T) {
	computeShares := func(all []rollout.CascadeTarget) []float64 {
		traffic, err := rollout.CascadeTraffic(all)
		require.NoError(t, err)
		return mapSlice(traffic["h0"], func(a rollout.TrafficAllocation) float64 { return a.TrafficFraction })
	}
	assert.Equal(t, []float64{0.1, 0.9}, computeShares(newTargets(1, 1, 0.1, 0.9)))
	assert.Equal(t, []float64{0.7, 0.1, 0.1, 0.1}, computeShares(newTargets(1, 1, 0.1, 0.1, 0.1)))
	assert.Len(t, computeShares(newTargets(1, 1, 1.0/3, 1.0/3, 1.0/3)), 3)
	withoutListeners := newTargets(1, 1, 0.25)
	withoutListeners[1].Listeners["h0"] = nil
	assert.Equal(t, []float64{1}, computeShares(withoutListeners))
	for _, invalid := range []float64{math.NaN(), math.Inf(1), -0.1} {
		_, err := rollout.CascadeTraffic(newTargets(1, 1, invalid))
		assert.ErrorContains(t, err, `targets[1] ("v1")`)
	}
	assignment := rollout.TrafficAssignment{"h": {{VersionID: "v", TrafficFraction: 1}}}
	assert.Equal(t, assignment, rollout.MergeTrafficAssignments(assignment, nil, rollout.TrafficAssignment{"h": nil}))
}

func TestCascadeAllocations(t *testing.T) {
	fractions := make([]float64, 20)
	for i := range fractions {
		fractions[i] = 0.04
	}
	all := newTargets(1000, fractions...)
	assert.LessOrEqual(t, testing.AllocsPerRun(3, func() { _, _ = rollout.CascadeTraffic(all) }), 100.0)
}

func TestHostnameWithoutAName(t *testing.T) {
	cfg := &rollout.Config{Listeners: map[string]rollout.ListenerOptions{"in": {}, "out": {IsPublic: true}}}
	for _, cfg := range []*rollout.Config{cfg, nil} {
		name, _, err := rollout.Hostname("in", "west", cfg)
		require.NoError(t, err)
		assert.Equal(t, "in.west.serviceweaver.internal", name)
	}
	_, _, err := rollout.Hostname("out", "west", cfg)
	assert.Error(t, err)
}

func TestPickNodes(t *testing.T) {
	var nodes, before []string
	for i := range 4000 {
		nodes = append(nodes, fmt.Sprint("node-", i))
	}
	for _, fraction := range []float64{0, 0.01, 0.05, 0.25, 1} {
		picked, err := rollout.PickNodes("v2", nodes, fraction)
		require.NoError(t, err)
		assert.InDelta(t, fraction*4000, len(picked), 3*math.Sqrt(4000*fraction*(1-fraction)))
		assert.Subset(t, picked, before)
		before = picked
	}
	_, err := rollout.PickNodes("v2", nodes, math.NaN())
	assert.Error(t, err)
	// Fleets in the middle of a rollout rely on this never changing.
	assert.Equal(t, 0.5344969413386943, rollout.Position("v2", "node-1"))
}

func TestWeights(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		allocations, sum := []rollout.TrafficAllocation{{TrafficFraction: 0.1}}, 0.1
		for range r.IntN(8) {
			f := r.Float64() * float64(r.IntN(2))
			allocations, sum = append(allocations, rollout.TrafficAllocation{TrafficFraction: f}), sum+f
		}
		total := []int32{1, 7, 100, math.MaxInt32}[r.IntN(4)]
		weights, err := rollout.Weights(allocations, total)
		require.NoError(t, err)
		for i, w := range weights {
			require.Less(t, math.Abs(float64(w)-allocations[i].TrafficFraction/sum*float64(total)), 1.0)
		}
		for _, w := range weights {
			total -= w
		}
		require.Zero(t, total)
	}
	_, err := rollout.Weights(nil, 100)
	assert.Error(t, err)
}

func ExampleCascadeTraffic() {
	ramp, _ := rollout.Linear(time.Hour, 4)
	schedule, _ := rollout.NewSchedule(ramp)
	traffic, err := rollout.CascadeTraffic([]rollout.CascadeTarget{
		{VersionID: "old", TrafficFraction: 1, Listeners: map[string][]rollout.Listener{"shop": {{Addr: "10.0.0.1:80"}, {Addr: "10.0.0.2:80"}}}},
		{VersionID: "new", TrafficFraction: schedule.Fraction(), Listeners: map[string][]rollout.Listener{"shop": {{Addr: "10.0.0.3:80"}}}},
	})
	fmt.Println(traffic.ShareOf("shop", "new"), err)
	fmt.Println(rollout.Weights(traffic["shop"], 100))
	// Output:
	// 0.25 <nil>
	// [38 37 25] <nil>
}
