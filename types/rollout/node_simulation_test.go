package rollout_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
)

// A simulated version's name begins with its behavior. Every defect shows within the soak.
var nodeBehaviors = []string{"good", "good", "good", "crash", "late-crash", "crash-loop", "hang", "ignored", "disconnect", "late-disconnect"}

func isGoodVersion(version string) bool { return strings.HasPrefix(version, "good") }

type simulatedNode struct {
	report       rollout.NodeObservation
	installed    string
	age          int // in steps since the installation
	offlineSteps int
	alwaysOnline bool
	restartCount int // of a crash loop, as last reported
}

// runStep fetches the desired version and reports on the installed one.
func (n *simulatedNode) runStep(now time.Time, desired string, random *rand.Rand) {
	n.age++
	if n.offlineSteps > 0 && !n.alwaysOnline {
		n.offlineSteps--
		return
	}
	if desired != n.installed && !strings.HasPrefix(desired, "ignored") && random.IntN(3) > 0 {
		n.installed, n.age, n.restartCount = desired, 0, 0
	}
	health := rollout.HealthGood
	switch behavior, _, _ := strings.Cut(n.installed, "#"); {
	case behavior == "crash", behavior == "late-crash" && n.age >= 3:
		health = rollout.HealthBad
	case behavior == "hang", behavior == "crash-loop" && n.age/3 > n.restartCount:
		health, n.restartCount = rollout.HealthUnknown, n.age/3
	case n.alwaysOnline:
	case behavior == "disconnect":
		n.offlineSteps = 60
		return
	case behavior == "late-disconnect":
		n.offlineSteps = 60
	}
	n.report.LastSeen, n.report.Version, n.report.Health = now, n.installed, health
}

type nodeSimulation struct {
	t          *testing.T
	random     *rand.Rand
	now        time.Time
	controller rollout.NodeController
	nodes      []*simulatedNode
	nextID     int
	strategy   rollout.NodeStrategy
	lastGood   string
	outcomes   map[string]int
}

func (s *nodeSimulation) addNode() {
	s.nextID++
	node := &simulatedNode{report: rollout.NodeObservation{Name: fmt.Sprint("n", s.nextID)}}
	s.relabelNode(node)
	s.nodes = append(s.nodes, node)
}

func (s *nodeSimulation) relabelNode(node *simulatedNode) {
	var err error
	node.report.Labels, err = labels.ParseSet(fmt.Sprint("ring=", s.random.IntN(4)))
	require.NoError(s.t, err)
}

func (s *nodeSimulation) submitVersion(behavior string) {
	s.nextID++
	s.strategy = rollout.NodeStrategy{
		Canary:           []string{"", "ring=0"}[s.random.IntN(2)],
		Batches:          []rollout.NodeCount{{Count: 1 + s.random.IntN(3)}, {Fraction: 0.5}},
		Soak:             rollout.Duration(5 * nodeStepInterval),
		ProgressDeadline: rollout.Duration(15 * nodeStepInterval),
		MaxUnavailable:   rollout.NodeCount{Count: 1 + s.random.IntN(6)},
		MaxFailures:      rollout.NodeCount{Count: s.random.IntN(3)},
	}
	var err error
	s.controller, err = s.controller.Submit(fmt.Sprint(behavior, "#", s.nextID), s.strategy)
	require.NoError(s.t, err)
}

func (s *nodeSimulation) injectEvent() {
	r, index := s.controller.Rollout, s.random.IntN(len(s.nodes))
	var err error
	switch event := s.random.IntN(100); {
	case event < 5:
		s.nodes[index].offlineSteps += s.random.IntN(30)
	case event < 8:
		s.addNode()
	case event < 11 && len(s.nodes) > 4:
		s.nodes = slices.Delete(s.nodes, index, index+1)
	case event < 16:
		s.relabelNode(s.nodes[index])
	case event < 19:
		s.now = s.now.Add(time.Hour)
	case event < 20, event < 50 && r == nil:
		s.submitVersion(nodeBehaviors[s.random.IntN(len(nodeBehaviors))])
	case r == nil:
	case event < 22:
		s.controller, err = s.controller.Pause(r.Version)
	case event < 50:
		s.controller, err = s.controller.Resume(r.Version)
	case event == 50 && isGoodVersion(r.Version):
		s.controller, err = s.controller.Promote(r.Version)
	case event == 51 && s.random.IntN(3) == 0:
		s.controller, err = s.controller.Abort(r.Version, "requested")
	}
	require.NoError(s.t, err)
}

func (s *nodeSimulation) encodeState(c rollout.NodeController) string {
	text, err := json.Marshal(c)
	require.NoError(s.t, err)
	return string(text)
}

// runStep steps the controller and a restarted copy, which sees the nodes in another order.
func (s *nodeSimulation) runStep() {
	s.now = s.now.Add(nodeStepInterval)
	var reports []rollout.NodeObservation
	for _, node := range s.nodes {
		node.runStep(s.now, s.controller.DesiredVersion(node.report.Name), s.random)
		reports = append(reports, node.report)
	}
	before, saved := s.controller, s.encodeState(s.controller)
	next, out, err := before.Step(s.now, reports)
	require.NoError(s.t, err)
	require.Equal(s.t, saved, s.encodeState(before), "Step changed its receiver")

	var restarted rollout.NodeController
	require.NoError(s.t, json.Unmarshal([]byte(saved), &restarted))
	slices.Reverse(reports)
	restarted, restartedOut, err := restarted.Step(s.now, reports)
	require.NoError(s.t, err)
	slices.Sort(out.Admitted)
	slices.Sort(restartedOut.Admitted)
	require.Equal(s.t, out, restartedOut, "a restart changed the output")
	require.Equal(s.t, s.encodeState(next), s.encodeState(restarted), "a restart changed the state")

	s.controller = next
	s.checkInvariants(before, out)
}

func (s *nodeSimulation) checkInvariants(before rollout.NodeController, out rollout.NodeOutput) {
	p := out.Progress
	description := p.Describe()
	require.Equal(s.t, len(s.nodes), p.Running+p.Updating+p.Failed+p.Waiting+p.Offline, description)
	if out.Finished {
		behavior, _, _ := strings.Cut(p.Version, "#")
		s.outcomes[behavior+" "+string(p.Phase)]++
		if p.Phase == rollout.Active {
			require.True(s.t, isGoodVersion(p.Version), "a bad version completed: %s", description)
			s.lastGood = p.Version
		} else if isGoodVersion(p.Version) {
			require.Contains(s.t, p.Reason, "went offline", "a good version failed")
		}
	}
	if len(out.Admitted) > 0 {
		require.False(s.t, before.Rollout.Paused, description)
		require.LessOrEqual(s.t, p.Updating, s.strategy.MaxUnavailable.Count, description)
	}
	exposedCount := 0
	for _, node := range s.nodes {
		desired := s.controller.DesiredVersion(node.report.Name)
		if desired == p.Version {
			exposedCount++
		}
		if p.Phase != rollout.RollingOut && s.lastGood != "" {
			require.Equal(s.t, s.lastGood, desired, description)
		}
		if slices.Contains(out.Admitted, node.report.Name) {
			require.Less(s.t, s.now.Sub(node.report.LastSeen), time.Duration(s.controller.OfflineAfter), "an offline node was admitted")
			if s.strategy.Canary != "" && p.Batch == 1 {
				require.Equal(s.t, s.strategy.Canary, node.report.Labels.String())
			}
		}
	}
	if p.Phase == rollout.RollingOut && !isGoodVersion(p.Version) {
		require.Equal(s.t, 1, p.Batch, "a bad version passed its batch: %s", description)
		if s.strategy.Canary == "" {
			require.LessOrEqual(s.t, exposedCount, max(s.strategy.Batches[0].Count, s.strategy.MaxFailures.Count+2), description)
		}
	}
}

// checkConvergence reconnects all nodes, and expects every node to run one last version.
func (s *nodeSimulation) checkConvergence() {
	for _, node := range s.nodes {
		node.alwaysOnline = true
	}
	s.nodes[0].report.Labels, _ = labels.ParseSet("ring=0")
	s.submitVersion("good")
	version := s.controller.Rollout.Version
	for range 300 {
		s.runStep()
		if s.lastGood == version && !slices.ContainsFunc(s.nodes, func(n *simulatedNode) bool { return n.installed != version }) {
			return
		}
	}
	s.t.Fatal("no convergence: " + s.encodeState(s.controller))
}

func TestNodeRolloutSimulation(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			s := nodeSimulation{t: t, random: rand.New(rand.NewPCG(seed, 0)), now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), outcomes: outcomes}
			s.lastGood = []string{"", "good#0", "good#0"}[seed%3]
			// One timeout is shorter than the soak, and one is longer.
			s.controller = rollout.NodeController{Stable: s.lastGood, OfflineAfter: rollout.Duration([]time.Duration{3 * nodeStepInterval, 9 * nodeStepInterval}[seed%2])}
			for range 4 + s.random.IntN(20) {
				s.addNode()
			}
			for range 200 {
				s.injectEvent()
				s.runStep()
			}
			s.checkConvergence()
		})
	}
	t.Log(outcomes)
	for _, behavior := range nodeBehaviors {
		if !isGoodVersion(behavior) {
			require.Positive(t, outcomes[behavior+" aborted"], behavior)
		}
	}
}
