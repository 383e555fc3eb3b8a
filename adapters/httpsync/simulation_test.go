package httpsync_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// FuzzSimulation runs a fleet through random edits and faults, checks the order of every
// write, and then checks convergence. The seed does not control the client's jitter or the
// scheduler, so a failure prints its trace, and reproducing it may need -count.
func FuzzSimulation(f *testing.F) {
	for seed := range uint64(24) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		sim := newSimulation(t, seed)
		// Each bubble starts at the same time, so all processes restart with their clocks set back.
		const phaseCount = 3
		for phase := range phaseCount {
			synctest.Test(t, func(t *testing.T) { sim.runPhase(t, phase == phaseCount-1) })
		}
	})
}

// simulation is two servers on one store, and a node of each kind.
type simulation struct {
	t     *testing.T
	store *checkedStore
	nodes []*simulatedNode

	mu           sync.Mutex // guards the rest, and the state of the nodes
	random       *rand.Rand
	faultPercent int
	servers      [2]*simulatedServer
	delayed      []simulatedRequest
	requestCount int
	trace        []string
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	sim := &simulation{t: t, random: rand.New(rand.NewPCG(seed, 0))}
	sim.store = &checkedStore{sim: sim, records: map[string]writeRecord{}}
	sim.nodes = []*simulatedNode{
		{key: "plant.stateless"},
		{key: "plant.stateful", stateFile: filepath.Join(t.TempDir(), "state.json")},
		{key: "plant.baetyl", isBaetyl: true},
	}
	for _, n := range sim.nodes {
		n.sim = sim
		sim.setDesired(n, nodeState{AppVersion: "1", CoreVersion: "1"})
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("seed %d:\n%s", seed, strings.Join(sim.trace, "\n"))
		}
	})
	return sim
}

func (sim *simulation) drawInt(limit int) int {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	return sim.random.IntN(limit)
}

// drawFault reports whether a fault occurs. After the faults stop it returns false.
func (sim *simulation) drawFault() bool {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	return sim.random.IntN(100) < sim.faultPercent
}

func (sim *simulation) drawDelay(limit time.Duration) time.Duration {
	return time.Duration(sim.drawInt(int(limit.Milliseconds()))) * time.Millisecond
}

func (sim *simulation) runLocked(f func()) {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	f()
}

func (sim *simulation) addTrace(format string, args ...any) {
	sim.runLocked(func() { sim.trace = append(sim.trace, time.Now().Format("15:04:05.000 ")+fmt.Sprintf(format, args...)) })
}

func (sim *simulation) runPhase(t *testing.T, isLast bool) {
	faultPercent := []int{5, 25, 60}[sim.drawInt(3)]
	sim.faultPercent = faultPercent
	sim.addTrace("all processes start; %d%% faults", faultPercent)
	for i := range sim.servers {
		sim.restartServer(t.Context(), i)
	}
	for _, n := range sim.nodes {
		n.start(t.Context())
	}
	defer func() {
		for _, n := range sim.nodes {
			n.stop()
		}
		time.Sleep(time.Minute) // for held requests and the handlers' watches to end
		clear(sim.servers[:])
	}()
	for range 10 + sim.drawInt(50) {
		time.Sleep(sim.drawDelay([]time.Duration{time.Second, 30 * time.Second}[sim.drawInt(2)]))
		sim.injectEvent(t.Context())
	}
	if !isLast {
		return
	}
	for _, n := range sim.nodes {
		sim.injectFinalEvents(t.Context(), n)
	}
	sim.runLocked(func() { sim.faultPercent = 0 })
	for sim.deliverDelayedRequest(t.Context()) {
	}
	for _, n := range sim.nodes {
		if n.isDeleted {
			sim.editDesired(n)
		}
	}
	sim.addTrace("the faults stop")
	time.Sleep(15 * time.Minute) // longer than any backoff, and than the refresh for Baetyl's agents
	for _, n := range sim.nodes {
		sim.checkConvergence(t, n)
	}
	sim.checkIdleNodes(t)
}

func (sim *simulation) injectEvent(ctx context.Context) {
	n := sim.nodes[sim.drawInt(len(sim.nodes))]
	switch event := sim.drawInt(20); {
	case event < 5:
		sim.editDesired(n)
	case event < 8:
		sim.setDesired(n, n.previousDesired)
	case event < 10:
		n.stop()
		n.start(ctx)
	case event < 11:
		sim.restartServer(ctx, sim.drawInt(len(sim.servers)))
	case event < 12:
		sim.deleteShadow(ctx, n)
		if sim.drawInt(2) == 0 {
			sim.editDesired(n)
		}
	case event < 13: // only Baetyl's agents read this offset
		sim.addTrace("%s: the clock is set back", n.key)
		offset := sim.drawDelay(24 * time.Hour)
		sim.runLocked(func() { n.clockOffset -= offset })
	case event < 15: // as a new statistic does
		sim.runLocked(func() { n.changeCount++ })
	default:
		for range 1 + sim.drawInt(4) {
			sim.deliverDelayedRequest(ctx)
		}
	}
}

// injectFinalEvents runs a sequence that is rare at random, and that any later edit would repair.
func (sim *simulation) injectFinalEvents(ctx context.Context, n *simulatedNode) {
	const settleTime = 2 * time.Minute
	switch sim.drawInt(5) {
	case 0: // a rollback while every reply is lost
		sim.setDesired(n, nodeState{AppVersion: "1", CoreVersion: "1"})
		time.Sleep(settleTime)
		sim.setDesired(n, nodeState{AppVersion: versionFailing, CoreVersion: versionFailing})
		time.Sleep(settleTime)
		sim.addTrace("%s: all replies are lost", n.key)
		sim.runLocked(func() { n.losesReplies = true })
		sim.setDesired(n, n.previousDesired)
		time.Sleep(sim.drawDelay(3 * settleTime))
		sim.runLocked(func() { n.losesReplies = false })
	case 1: // two shadows with the same revision
		for _, version := range []string{"1", versionFailing, "1"}[:2+sim.drawInt(2)] {
			sim.deleteShadow(ctx, n)
			sim.setDesired(n, nodeState{AppVersion: version, CoreVersion: "1"})
			time.Sleep(settleTime)
		}
	case 2:
		time.Sleep(settleTime)
		sim.addTrace("%s: is changed locally", n.key)
		sim.runLocked(func() { n.setActual(nodeState{AppVersion: "0", CoreVersion: "0"}) })
	}
}

func (sim *simulation) deleteShadow(ctx context.Context, n *simulatedNode) {
	sim.addTrace("%s: the shadow is deleted", n.key)
	n.isDeleted = true
	assert.NoError(sim.t, sim.store.Delete(ctx, n.key))
}

func (sim *simulation) editDesired(n *simulatedNode) {
	desired := n.desired
	switch sim.drawInt(4) {
	case 0:
		desired.CoreVersion = []string{"1", "2", versionFailing}[sim.drawInt(3)]
	case 1:
		desired.Property = []string{"", "a", "b"}[sim.drawInt(3)]
	default:
		versions := []string{"1", "2", "3", "4", versionFailing, versionIneffective, versionInvalidReport, versionLargeReport}
		desired.AppVersion = versions[sim.drawInt(len(versions))]
	}
	sim.setDesired(n, desired)
}

func (sim *simulation) setDesired(n *simulatedNode, desired nodeState) {
	sim.addTrace("%s: desired %+v", n.key, desired)
	if n.previousDesired = n.desired; n.desired == (nodeState{}) {
		n.previousDesired = desired
	}
	n.desired, n.isDeleted = desired, false
	text, err := json.Marshal(desired.toDocument())
	if err == nil {
		_, err = sim.store.Update(context.Background(), n.key, func(s *shadow.Shadow) error {
			_, err := s.Desired.Replace(text)
			return err
		})
	}
	assert.NoError(sim.t, err)
}

// checkConvergence checks that the node has reached its desire, or that its shadow shows why not.
func (sim *simulation) checkConvergence(t *testing.T, n *simulatedNode) {
	s, err := sim.store.Get(t.Context(), n.key)
	require.NoError(t, err)
	sim.mu.Lock()
	defer sim.mu.Unlock()
	assert.WithinDuration(t, time.Now(), s.LastSeen(), time.Minute, "%s: liveness", n.key)
	assert.Equal(t, n.desired, n.held[types.BaetylCore], "%s: the desire that the agent holds", n.key)
	if n.isBaetyl {
		assert.Equal(t, n.desired.CoreVersion, n.held[types.BaetylInit].CoreVersion, "the desire that baetyl-init holds")
	}
	expected := n.actual
	expected.applyCore(n.desired)
	expected.applyRest(n.desired)
	assert.Equal(t, expected, n.actual, "%s: the actual state", n.key)

	isReportable := n.actual.isReportable()
	assert.Equal(t, isReportable, s.ReportError == "", "%s: ReportError is %q", n.key, s.ReportError)
	if isReportable {
		var reported types.Desire
		require.NoError(t, json.Unmarshal(s.Reported.JSON(), &reported))
		assert.Equal(t, n.actual, parseNodeState(reported), "%s: the stored report", n.key)
		assert.Equal(t, n.changeCount, getChangeCount(s), "%s: the stored report", n.key)
		assert.Equal(t, n.actual == n.desired, len(s.Differences()) == 0, "%s: differences %v", n.key, s.Differences())
	}
	switch {
	case n.isBaetyl:
	case n.desired.isFailing():
		assert.Equal(t, shadow.Failed, s.Status(), n.key)
	case !isReportable:
		assert.Equal(t, shadow.Ack{Revision: s.Desired.Revision()}, s.Ack, n.key)
	case n.actual != n.desired:
		assert.Equal(t, shadow.Diverged, s.Status(), n.key)
	default:
		assert.Equal(t, shadow.Applied, s.Status(), n.key)
	}
}

// checkIdleNodes checks that a settled node changes no state, and applies a desire only
// if it has not reached it, with backoff.
func (sim *simulation) checkIdleNodes(t *testing.T) {
	sim.runLocked(func() {
		for _, n := range sim.nodes {
			n.applyCount, n.stateWriteCount = 0, 0
		}
	})
	time.Sleep(10 * time.Minute)
	sim.runLocked(func() {
		for _, n := range sim.nodes {
			applyLimit := 6
			if n.actual == n.desired && n.actual.isReportable() {
				applyLimit = 0
			}
			assert.LessOrEqual(t, n.applyCount, applyLimit, "%s: calls of Apply in 10 minutes", n.key)
			if n.isBaetyl || !n.desired.isFailing() { // each failure has a reason of its own
				assert.Zero(t, n.stateWriteCount, "%s: state writes in 10 minutes", n.key)
			}
		}
	})
}
