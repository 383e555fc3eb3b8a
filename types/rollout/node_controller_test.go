package rollout_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
)

const (
	nodeStepInterval = 10 * time.Second
	nodeSoak         = rollout.Duration(time.Minute)
)

// nodeFixture is a controller with nodes that report whatever they were last given.
type nodeFixture struct {
	t          testing.TB
	controller rollout.NodeController
	out        rollout.NodeOutput
	now        time.Time
	nodes      []rollout.NodeObservation
	offline    map[string]bool
	// override changes an online node's report, which by default is HealthGood.
	override func(*rollout.NodeObservation)
}

func newNodeFixture(t testing.TB, nodeCount int, stable string) *nodeFixture {
	f := &nodeFixture{t: t, now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), offline: map[string]bool{}}
	f.controller.Stable, f.override = stable, func(*rollout.NodeObservation) {}
	for i := range nodeCount {
		f.nodes = append(f.nodes, rollout.NodeObservation{Name: fmt.Sprintf("node-%06d", i)})
	}
	return f
}

func (f *nodeFixture) setController(c rollout.NodeController, err error) {
	f.t.Helper()
	require.NoError(f.t, err)
	f.controller = c
}

func (f *nodeFixture) submit(version string, strategy rollout.NodeStrategy) {
	f.t.Helper()
	f.setController(f.controller.Submit(version, strategy))
}

func (f *nodeFixture) updateReports() {
	for i := range f.nodes {
		if node := &f.nodes[i]; !f.offline[node.Name] {
			node.LastSeen, node.Version, node.Health, node.Cause = f.now, f.controller.DesiredVersion(node.Name), rollout.HealthGood, ""
			f.override(node)
		}
	}
}

func (f *nodeFixture) runSteps(count int) {
	f.t.Helper()
	for range count {
		f.now = f.now.Add(nodeStepInterval)
		f.updateReports()
		var err error
		f.controller, f.out, err = f.controller.Step(f.now, f.nodes)
		require.NoError(f.t, err)
	}
}

func (f *nodeFixture) runUntil(condition func() bool) {
	f.t.Helper()
	for range 1000 {
		if f.runSteps(1); condition() {
			return
		}
	}
	f.t.Fatal("timeout: " + f.out.Progress.Describe())
}

func (f *nodeFixture) runUntilBatch(batch int) {
	f.t.Helper()
	f.runUntil(func() bool { return f.out.Progress.Batch == batch })
}

// runToEnd returns the last progress, and the number of nodes admitted in each batch.
func (f *nodeFixture) runToEnd() (rollout.NodeProgress, []int) {
	f.t.Helper()
	sizes := make([]int, 10)
	f.runUntil(func() bool {
		sizes[f.out.Progress.Batch] += len(f.out.Admitted)
		return f.out.Finished
	})
	return f.out.Progress, slices.DeleteFunc(sizes, func(size int) bool { return size == 0 })
}

func (f *nodeFixture) countDesired() map[string]int {
	counts := map[string]int{}
	for _, node := range f.nodes {
		counts[f.controller.DesiredVersion(node.Name)]++
	}
	return counts
}

func (f *nodeFixture) setHealth(version string, health rollout.Health, cause string) {
	f.override = func(node *rollout.NodeObservation) {
		if node.Version == version {
			node.Health, node.Cause = health, cause
		}
	}
}

func newFractionStrategy(fractions ...float64) rollout.NodeStrategy {
	strategy := rollout.NodeStrategy{Soak: nodeSoak, MaxUnavailable: rollout.NodeCount{Fraction: 1}}
	for _, fraction := range fractions {
		strategy.Batches = append(strategy.Batches, rollout.NodeCount{Fraction: fraction})
	}
	return strategy
}

func TestNodeBatchSizes(t *testing.T) {
	for name, test := range map[string]struct {
		nodeCount int
		strategy  rollout.NodeStrategy
		expected  []int
	}{
		"defaults":        {100, rollout.NodeStrategy{}, []int{1, 9, 40, 50}},
		"one node":        {1, rollout.NodeStrategy{}, []int{1}},
		"small fraction":  {6, newFractionStrategy(1e-12), []int{1, 5}},
		"float rounding":  {100, newFractionStrategy(0.07, 1), []int{7, 93}},
		"counts":          {10, rollout.NodeStrategy{Batches: []rollout.NodeCount{{Count: 2}, {Count: 5}, {Count: 50}}}, []int{2, 3, 5}},
		"one unavailable": {8, rollout.NodeStrategy{Batches: []rollout.NodeCount{{Count: 5}}, MaxUnavailable: rollout.NodeCount{Count: 1}}, []int{5, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newNodeFixture(t, test.nodeCount, "v1")
			f.submit("v2", test.strategy)
			progress, sizes := f.runToEnd()
			assert.Equal(t, test.expected, sizes)
			assert.Equal(t, rollout.NodeProgress{Version: "v2", Target: "v2", Phase: rollout.Active, Total: test.nodeCount, Running: test.nodeCount}, progress)
			assert.Equal(t, "v2", f.controller.DesiredVersion("joins-later"))
		})
	}
}

func TestNodeCanaryIsTheFirstBatch(t *testing.T) {
	f := newNodeFixture(t, 20, "v1")
	f.submit("v2", rollout.NodeStrategy{Canary: "ring=canary"})
	f.runSteps(200)
	assert.Equal(t, `v2 rolling-out, batch 1/5 (no online node matches the canary selector "ring=canary"): 0/20 run v2, 0 updating, 0 failed, 20 waiting, 0 offline`, f.out.Progress.Describe())

	canary, err := labels.ParseSet("ring=canary")
	require.NoError(t, err)
	f.nodes[3].Labels, f.nodes[7].Labels, f.nodes[9].Labels = canary, canary, canary
	f.runSteps(1)
	assert.ElementsMatch(t, []string{"node-000003", "node-000007", "node-000009"}, f.out.Admitted)
	f.nodes[3].Labels = labels.Set{}
	_, sizes := f.runToEnd()
	assert.Equal(t, []int{7, 10}, sizes, "the batches of 1 node and 10% add nothing")
}

func TestNodeRollbackNamesNodesAndCauses(t *testing.T) {
	f := newNodeFixture(t, 7, "v1")
	f.setHealth("v2", rollout.HealthBad, "oom")
	f.submit("v2", newFractionStrategy(1))
	progress, _ := f.runToEnd()
	reason := "7 of 7 nodes failed: node-000000 (oom), node-000001 (oom), node-000002 (oom), node-000003 (oom), node-000004 (oom), and 2 more"
	assert.Equal(t, reason, progress.Reason)
	assert.Equal(t, []rollout.NodeRolloutResult{{Version: "v2", Phase: rollout.Aborted, Reason: reason, Previous: "v1", EndedAt: f.now}}, f.controller.History)
	assert.Equal(t, map[string]int{"v1": 7}, f.countDesired())
	_, err := f.controller.Submit("v2", rollout.NodeStrategy{})
	require.ErrorContains(t, err, `version "v2" was aborted: 7 of 7`)

	f.setHealth("v3", rollout.HealthBad, "\xff"+strings.Repeat("é", 5000))
	f.submit("v3", rollout.NodeStrategy{})
	progress, _ = f.runToEnd()
	assert.Less(t, len(progress.Reason), 600)
	assert.Equal(t, strings.ToValidUTF8(progress.Reason, ""), progress.Reason)
}

func TestNodeDeadlineExcludesDowntimeAndPauses(t *testing.T) {
	f := newNodeFixture(t, 1, "v1")
	f.override = func(node *rollout.NodeObservation) { node.Version = "v1" }
	f.submit("v2", rollout.NodeStrategy{ProgressDeadline: rollout.Duration(3 * nodeStepInterval)})
	f.runSteps(2)
	f.now = f.now.Add(time.Hour)
	f.runSteps(1)
	assert.Contains(t, f.out.Progress.Reason, "exceeds max_gap")
	f.now, f.controller = f.now.Add(40*time.Second), f.controller.MarkRestarted()
	f.runSteps(1)
	f.setController(f.controller.Pause("v2"))
	f.runSteps(20)
	f.setController(f.controller.Resume("v2"))
	f.runSteps(1)
	require.Equal(t, rollout.RollingOut, f.out.Progress.Phase)
	f.runSteps(1)
	assert.Equal(t, `1 of 1 nodes failed: node-000000 (not running after 30s, reports version "v1")`, f.out.Progress.Reason)
}

func TestNodeSoakExcludesDowntimeAndRestartsAfterAnInterruption(t *testing.T) {
	f := newNodeFixture(t, 1, "v1")
	f.submit("v2", newFractionStrategy(1))
	f.runSteps(6)
	f.setHealth("v2", rollout.HealthUnknown, "")
	f.runSteps(1)
	f.setHealth("v2", rollout.HealthGood, "")
	f.runSteps(1)
	f.now = f.now.Add(time.Hour)
	f.runSteps(6)
	require.Equal(t, "soaking", f.out.Progress.Reason)
	f.runSteps(1)
	assert.Equal(t, rollout.Active, f.out.Progress.Phase)
}

func TestNodeFailureThreshold(t *testing.T) {
	for failureCount, expected := range map[int]rollout.Phase{2: rollout.Active, 3: rollout.Aborted} {
		f := newNodeFixture(t, 20, "v1")
		failing := map[string]bool{}
		f.override = func(node *rollout.NodeObservation) {
			if node.Version == "v2" && (failing[node.Name] || len(failing) < failureCount) {
				failing[node.Name], node.Health = true, rollout.HealthBad
			}
		}
		f.submit("v2", rollout.NodeStrategy{MaxFailures: rollout.NodeCount{Count: 2}, MaxUnavailable: rollout.NodeCount{Count: 1}})
		progress, _ := f.runToEnd()
		assert.Equal(t, expected, progress.Phase)
	}
}

func TestOfflineNodesDoNotBlockABatch(t *testing.T) {
	f := newNodeFixture(t, 30, "v1")
	f.offline["node-000000"], f.offline["node-000001"] = true, true
	f.submit("v2", rollout.NodeStrategy{Batches: []rollout.NodeCount{{Count: 2}, {Count: 3}}, Soak: nodeSoak})
	f.runUntilBatch(2)
	require.Len(t, f.out.Admitted, 1)
	f.offline[f.out.Admitted[0]] = true
	f.runUntil(func() bool { return len(f.out.Admitted) > 0 })
	assert.Equal(t, 2, f.out.Progress.Batch, "a batch whose only node is offline takes a replacement")
	assert.Equal(t, "v1", f.controller.DesiredVersion("node-000000"))
	progress, _ := f.runToEnd()
	assert.Equal(t, rollout.NodeProgress{Version: "v2", Target: "v2", Phase: rollout.Active, Total: 30, Running: 27, Offline: 3}, progress)
	assert.Equal(t, map[string]int{"v2": 30}, f.countDesired())
}

func TestVersionThatDisconnectsNodesIsRolledBack(t *testing.T) {
	for name, test := range map[string]struct {
		isAffected    func(index int) bool
		removeOffline bool
		expected      []int
	}{
		"all nodes":            {func(int) bool { return true }, false, []int{1, 1}},
		"dead nodes deleted":   {func(int) bool { return true }, true, []int{1, 1}},
		"a third of the nodes": {func(index int) bool { return index%3 == 2 }, false, []int{1, 9, 40}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newNodeFixture(t, 100, "v1")
			seen := map[string]bool{}
			f.override = func(node *rollout.NodeObservation) { // reports running once
				if node.Version == "v2" && !seen[node.Name] {
					f.offline[node.Name], seen[node.Name] = test.isAffected(len(seen)), true
				}
			}
			strategy := newFractionStrategy()
			strategy.Soak = rollout.Duration(nodeStepInterval) // shorter than OfflineAfter
			f.submit("v2", strategy)
			var sizes []int
			f.runUntil(func() bool {
				if len(f.out.Admitted) > 0 {
					sizes = append(sizes, len(f.out.Admitted))
				}
				if test.removeOffline && f.out.Progress.Offline > 0 {
					f.nodes = slices.DeleteFunc(f.nodes, func(node rollout.NodeObservation) bool { return f.offline[node.Name] })
				}
				return f.out.Finished
			})
			assert.Equal(t, test.expected, sizes)
			assert.Regexp(t, `^no progress for 10m0s, as \d+ of \d+ nodes went offline after being given the version: node-\d+ \(offline\)`, f.out.Progress.Reason)
			assert.Equal(t, map[string]int{"v1": len(f.nodes)}, f.countDesired())
		})
	}
}

func TestOfflineNodeOfAOneNodeBatchIsReplaced(t *testing.T) {
	for _, nodeCount := range []int{2, 3, 100} {
		for _, stepsOnline := range []int{0, 3} {
			f := newNodeFixture(t, nodeCount, "v1")
			f.submit("v2", rollout.NodeStrategy{})
			f.runSteps(1)
			require.Len(t, f.out.Admitted, 1)
			chosen := f.out.Admitted[0]
			f.runSteps(stepsOnline)
			f.offline[chosen] = true
			progress, _ := f.runToEnd()
			assert.Equal(t, rollout.NodeProgress{Version: "v2", Target: "v2", Phase: rollout.Active, Total: nodeCount, Running: nodeCount - 1, Offline: 1}, progress)
		}
	}
}

func TestNodesThatWereUnreachableWhenChosenHaltNothing(t *testing.T) {
	for _, fractions := range [][]float64{nil, {1}} {
		f := newNodeFixture(t, 20, "v1")
		f.runSteps(1)
		for _, node := range f.nodes[2:] {
			f.offline[node.Name] = true
		}
		f.runSteps(3)
		f.submit("v2", newFractionStrategy(fractions...))
		progress, _ := f.runToEnd()
		assert.Equal(t, rollout.NodeProgress{Version: "v2", Target: "v2", Phase: rollout.Active, Total: 20, Running: 2, Offline: 18}, progress)
	}
}

// A pushed version can disconnect a node that makes no further contact.
func TestVersionThatDisconnectsAtOnceReachesTwoNodes(t *testing.T) {
	for _, nodeCount := range []int{1, 2, 100} {
		for _, contactAge := range []time.Duration{0, 50 * time.Second} {
			f := newNodeFixture(t, nodeCount, "v1")
			f.override = func(node *rollout.NodeObservation) { node.LastSeen = f.now.Add(-contactAge) }
			f.submit("v2", rollout.NodeStrategy{})
			f.runUntil(func() bool {
				for _, name := range f.out.Admitted {
					f.offline[name] = true
				}
				return f.out.Finished
			})
			assert.Equal(t, rollout.Aborted, f.out.Progress.Phase)
			assert.Len(t, f.offline, min(nodeCount, 2))
		}
	}
}

func TestNodesThatAppearInTheLastBatchRespectMaxUnavailable(t *testing.T) {
	f := newNodeFixture(t, 20, "v1")
	for _, node := range f.nodes[2:] {
		f.offline[node.Name] = true
	}
	f.submit("v2", rollout.NodeStrategy{Batches: []rollout.NodeCount{{Count: 1}}, MaxUnavailable: rollout.NodeCount{Count: 3}})
	f.runUntilBatch(2)
	f.runSteps(5)
	clear(f.offline)
	f.runUntil(func() bool {
		require.LessOrEqual(t, f.out.Progress.Updating, 3)
		return f.out.Finished
	})
	assert.Equal(t, 20, f.out.Progress.Running)
}

func TestNodesThatKeepJoiningDoNotProlongARollout(t *testing.T) {
	f := newNodeFixture(t, 100, "v1")
	f.submit("v2", newFractionStrategy(0.5))
	f.runUntil(func() bool {
		if f.now.Second()%30 == 0 {
			f.nodes = append(f.nodes, rollout.NodeObservation{Name: f.now.String()})
		}
		return f.out.Finished
	})
	assert.Equal(t, rollout.Active, f.out.Progress.Phase)
}

func TestNodeCommands(t *testing.T) {
	f := newNodeFixture(t, 10, "v1")
	f.submit("v2", rollout.NodeStrategy{})
	f.runSteps(1)
	f.setController(f.controller.Pause("v2"))
	f.runSteps(200)
	assert.Equal(t, map[string]int{"v1": 9, "v2": 1}, f.countDesired())
	assert.Equal(t, "paused", f.out.Progress.Reason)

	paused := f.controller
	f.setHealth("v2", rollout.HealthBad, "")
	f.runSteps(1)
	assert.Equal(t, rollout.Aborted, f.out.Progress.Phase, "a failure during a pause")
	f.setHealth("v2", rollout.HealthGood, "")

	f.setController(paused.Abort("v2", "requested"))
	assert.Equal(t, map[string]int{"v1": 10}, f.countDesired())
	assert.Equal(t, "requested", f.controller.History[0].Reason)
	_, err := f.controller.Resume("v2")
	require.ErrorIs(t, err, rollout.ErrNotRollingOut)
	_, err = paused.Promote("v3")
	require.ErrorIs(t, err, rollout.ErrNotRollingOut)

	f.setController(paused.Promote("v2"))
	start := f.now
	progress, sizes := f.runToEnd()
	assert.Equal(t, rollout.Active, progress.Phase)
	assert.Equal(t, []int{9}, sizes)
	assert.LessOrEqual(t, f.now.Sub(start), time.Minute)
	assert.True(t, paused.Rollout.Paused, "the receiver is unchanged")
}

func TestNewerVersionSupersedesANodeRollout(t *testing.T) {
	f := newNodeFixture(t, 20, "v1")
	f.submit("v2", newFractionStrategy(0.5))
	f.runSteps(2)
	f.submit("v3", newFractionStrategy(0.2))
	f.runSteps(1)
	assert.Equal(t, map[string]int{"v1": 10, "v2": 6, "v3": 4}, f.countDesired())
	superseding := f.controller

	f.setHealth("v2", rollout.HealthBad, "")
	f.runSteps(1)
	assert.Equal(t, map[string]int{"v1": 16, "v3": 4}, f.countDesired(), "a retained version that fails")

	f.controller = superseding
	f.setHealth("v3", rollout.HealthBad, "")
	f.runToEnd()
	assert.Equal(t, map[string]int{"v1": 20}, f.countDesired())
	assert.Equal(t, "superseded by v3", f.controller.History[0].Reason)

	f.setController(superseding.Submit("v1", rollout.NodeStrategy{}))
	assert.Equal(t, map[string]int{"v1": 20}, f.countDesired())
}

func TestFirstVersionHasNothingToRollBackTo(t *testing.T) {
	f := newNodeFixture(t, 10, "")
	f.setHealth("v1", rollout.HealthBad, "")
	f.submit("v1", rollout.NodeStrategy{})
	progress, _ := f.runToEnd()
	assert.Equal(t, 1, progress.Failed)
	f.runSteps(100)
	assert.Equal(t, map[string]int{"": 9, "v1": 1}, f.countDesired())
	f.submit("v2", rollout.NodeStrategy{})
	f.runSteps(1)
	assert.Equal(t, map[string]int{"": 9, "v2": 1}, f.countDesired())
	f.runToEnd()
	assert.Equal(t, map[string]int{"v2": 10}, f.countDesired())
}

func TestNodeHistoryIsBounded(t *testing.T) {
	f := newNodeFixture(t, 0, "")
	for i := range 50 {
		f.submit(fmt.Sprint(i), rollout.NodeStrategy{})
	}
	require.Len(t, f.controller.History, rollout.MaxNodeHistory)
	assert.Equal(t, "48", f.controller.History[rollout.MaxNodeHistory-1].Version)
}

func TestInvalidNodeRolloutInput(t *testing.T) {
	f := newNodeFixture(t, 2, "v1")
	f.submit("v2", rollout.NodeStrategy{})
	f.runSteps(2)
	before := f.controller
	f.submit("v2", rollout.NodeStrategy{})
	assert.Equal(t, before, f.controller)
	for expected, strategy := range map[string]rollout.NodeStrategy{
		"with another strategy":             {Soak: 1},
		"canary: ":                          {Canary: "a in"},
		"batches[0]: sizes are cumulative":  {Batches: []rollout.NodeCount{{}}},
		"batches[1]: sizes are cumulative":  newFractionStrategy(0.5, 0.5),
		"batches[0]: the fraction 10":       newFractionStrategy(10),
		"must not be negative":              {Soak: -1},
		"overflows":                         {Soak: 1 << 62},
		"max_failures: the count -1":        {MaxFailures: rollout.NodeCount{Count: -1}},
		"max_offline: count and fraction":   {MaxOffline: rollout.NodeCount{Count: 1, Fraction: 1}},
		"max_unavailable: the fraction 1.5": {MaxUnavailable: rollout.NodeCount{Fraction: 1.5}},
	} {
		after, err := before.Submit("v2", strategy)
		require.ErrorContains(t, err, expected)
		assert.Equal(t, before, after)
	}
	_, err := before.Submit("", rollout.NodeStrategy{})
	require.ErrorContains(t, err, "empty")
	after, _, err := before.Step(f.now.Add(time.Second), append(f.nodes, f.nodes[0]))
	require.ErrorContains(t, err, `nodes[2]: the name "node-000000"`)
	assert.Equal(t, before, after)

	require.ErrorContains(t, json.Unmarshal([]byte(`{"format":2}`), &after), "has format 2")
	var corrupt rollout.NodeController
	require.NoError(t, json.Unmarshal([]byte(`{"format":1,"rollout":{"version":"v2"}}`), &corrupt))
	_, _, err = corrupt.Step(f.now, f.nodes)
	require.ErrorContains(t, err, "the schedule does not match")
}

// BenchmarkNodeStep measures the step that admits the second half of the nodes,
// and one in which they soak.
func BenchmarkNodeStep(b *testing.B) {
	for _, nodeCount := range []int{10_000, 100_000} {
		f := newNodeFixture(b, nodeCount, "v1")
		f.submit("v2", newFractionStrategy(0.5, 0.99))
		var previous rollout.NodeController
		for f.out.Progress.Batch < 2 {
			previous = f.controller
			f.runSteps(1)
		}
		runBenchmark := func(name string) {
			b.Run(fmt.Sprintf("%s/%d", name, nodeCount), func(b *testing.B) {
				b.ReportAllocs()
				var next rollout.NodeController
				for b.Loop() {
					next, _, _ = previous.Step(f.now, f.nodes)
				}
				saved, err := json.Marshal(next)
				require.NoError(b, err)
				b.ReportMetric(float64(len(saved))/float64(nodeCount), "saved-B/node")
			})
		}
		runBenchmark("admit")
		f.runSteps(2)
		previous = f.controller
		f.runSteps(1)
		runBenchmark("soak")
	}
}
