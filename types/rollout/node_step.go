package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"time"
	"unicode/utf8"
)

// NodeOutput is the result of a step.
type NodeOutput struct {
	Progress NodeProgress `json:"progress"`
	// Admitted are the nodes that this step gave the version, in no particular order.
	Admitted []string `json:"admitted,omitempty"`
	// Finished means that this step completed or aborted the rollout.
	Finished bool `json:"finished,omitempty,omitzero"`
}

// Step returns the state at now. nodes are all the nodes that should run the
// application, online or not, in any order; one that is absent has left. Save the
// state, then give each node its [NodeController.DesiredVersion].
//
// Step modifies neither c nor nodes, and takes time linear in nodes. An empty or
// repeated node name is an error.
func (c NodeController) Step(now time.Time, nodes []NodeObservation) (NodeController, NodeOutput, error) {
	now = now.Round(0) // a saved time has no monotonic reading
	if err := validateNodeNames(nodes); err != nil {
		return c, NodeOutput{}, err
	}
	s := nodeStep{NodeController: c, now: now, nodes: nodes}
	s.SteppedAt, s.Restarted = now, false
	s.pruneRetained()
	if c.Rollout != nil {
		if err := c.Rollout.validate(); err != nil {
			return c, NodeOutput{}, fmt.Errorf("version %q: %w", c.Rollout.Version, err)
		}
		s.Rollout = new(*c.Rollout)
		elapsed := creditedInterval(c.SteppedAt, now, c.MaxGap)
		exceedsMaxGap := elapsed > 0 && elapsed < now.Sub(c.SteppedAt)
		if !exceedsMaxGap && !c.Restarted && !c.Rollout.Paused {
			s.elapsed = elapsed
		}
		s.observeNodes()
		s.advanceRollout()
		if exceedsMaxGap && !c.Restarted {
			s.waitReason += "; the time since the last step exceeds max_gap and is not credited"
		}
	}
	return s.NodeController, NodeOutput{s.buildProgress(), s.admitted, c.Rollout != nil && s.Rollout == nil}, nil
}

func validateNodeNames(nodes []NodeObservation) error {
	var seen map[string]struct{} // not needed while the names ascend, as a Store lists them
	for i := range nodes {
		name := nodes[i].Name
		if seen == nil && i > 0 && name <= nodes[i-1].Name {
			seen = make(map[string]struct{}, len(nodes))
			for _, earlier := range nodes[:i] {
				seen[earlier.Name] = struct{}{}
			}
		}
		if seen != nil {
			seen[name] = struct{}{}
		}
		if seen != nil && len(seen) <= i || name == "" || !utf8.ValidString(name) {
			return fmt.Errorf("nodes[%d]: the name %q is empty, repeated or not valid UTF-8", i, name)
		}
	}
	return nil
}

// nodeStep is one step in progress. It replaces the maps of the state that it changes.
type nodeStep struct {
	NodeController
	now     time.Time
	elapsed time.Duration // zero after downtime and in a pause
	nodes   []NodeObservation

	flags      []nodeFlags // by index of nodes, which is cheaper than a lookup by name
	candidates []int       // indexes of the online nodes that were not given the version
	counts     nodeCounts
	admitted   []string
	waitReason string

	ownsNodeStates bool // Rollout.Nodes is not shared with the previous state
}

type nodeFlags struct{ admitted, failed bool }

// nodeCounts classifies the nodes that were given the version.
type nodeCounts struct {
	running, soaking        int // online and running it; the unproven ones among them
	updating, updatingBatch int // online and not running it; the unproven ones among them
	silent, failed          int // offline while unproven; failed at any time
	unreached               int // the silent ones that cannot have received the version
}

func (s *nodeStep) isOnline(node *NodeObservation) bool {
	return s.now.Sub(node.LastSeen) < orDefault(s.OfflineAfter, DefaultOfflineAfter) && !node.LastSeen.IsZero()
}

// isOverdue reports whether node has missed a report, and so has no request that a server still holds.
func (s *nodeStep) isOverdue(node *NodeObservation) bool {
	return s.now.Sub(node.LastSeen) > orDefault(s.OfflineAfter, DefaultOfflineAfter)/2
}

// pruneRetained drops the nodes that left, and returns those whose retained version fails to Stable.
func (s *nodeStep) pruneRetained() {
	if len(s.Retained) == 0 {
		return
	}
	retained := make(map[string]string, len(s.Retained))
	for i := range s.nodes {
		node := &s.nodes[i]
		if version, found := s.Retained[node.Name]; found && (s.Stable == "" || node.Version != version || node.Health != HealthBad) {
			retained[node.Name] = version
		}
	}
	s.Retained = retained
}

// observeNodes updates and counts the nodes that were given the version, and collects the candidates.
func (s *nodeStep) observeNodes() {
	r := s.Rollout
	presentCount := 0
	s.flags = make([]nodeFlags, len(s.nodes))
	s.candidates = make([]int, 0, max(len(s.nodes)-len(r.Nodes), 0))
	for i := range s.nodes {
		node := &s.nodes[i]
		if before, admitted := r.Nodes[node.Name]; admitted {
			state := s.updateNode(before, node)
			if presentCount++; state != before {
				s.copyNodeStates(0)
				r.Nodes[node.Name] = state
			}
			s.flags[i] = nodeFlags{admitted: true, failed: state.Failure != ""}
			s.countNode(state, s.isOnline(node))
		} else if s.isOnline(node) {
			s.candidates = append(s.candidates, i)
		}
	}
	if presentCount < len(r.Nodes) {
		s.copyNodeStates(0)
		s.removeAbsentNodes()
	}
}

// copyNodeStates makes Rollout.Nodes writable, with capacity for addedCount more where that saves time.
func (s *nodeStep) copyNodeStates(addedCount int) {
	if r := s.Rollout; addedCount > len(r.Nodes) {
		states := make(map[string]NodeState, len(r.Nodes)+addedCount)
		maps.Copy(states, r.Nodes)
		r.Nodes = states
	} else if !s.ownsNodeStates {
		r.Nodes = maps.Clone(r.Nodes) // copies the table without hashing
	}
	s.ownsNodeStates = true
}

// removeAbsentNodes drops the nodes that left, except that a failed or silent one still counts.
// Otherwise a host that removes dead nodes would offer the version one replacement after another.
func (s *nodeStep) removeAbsentNodes() {
	present := make(map[string]bool, len(s.Rollout.Nodes))
	for i, flags := range s.flags {
		if flags.admitted {
			present[s.nodes[i].Name] = true
		}
	}
	for name, state := range s.Rollout.Nodes {
		switch {
		case present[name]:
		case state.Offline || state.Failure != "":
			s.countNode(state, false)
		default:
			delete(s.Rollout.Nodes, name)
		}
	}
}

func (s *nodeStep) countNode(state NodeState, online bool) {
	unproven := 0
	if state.Unproven {
		unproven = 1
	}
	switch n := &s.counts; {
	case state.Failure != "":
		n.failed++
	case !online:
		if n.silent += unproven; state.OverdueSince != 0 {
			n.unreached += unproven
		}
	case state.Updating:
		n.updating, n.updatingBatch = n.updating+1, n.updatingBatch+unproven
	default:
		n.running, n.soaking = n.running+1, n.soaking+unproven
	}
}

// updateNode returns a node's next state. An interval counts as soak only if the
// node was running at both of its ends.
func (s *nodeStep) updateNode(state NodeState, node *NodeObservation) NodeState {
	r := s.Rollout
	hasVersion, online := node.Version == r.Version, s.isOnline(node)
	if state.OverdueSince != 0 && state.OverdueSince != node.LastSeen.UnixMilli() {
		state.OverdueSince = 0
	}
	if online && state.Updating {
		state.Waited = addSaturating(state.Waited, s.elapsed)
	} else if state.Unproven && !state.Updating && !state.Offline {
		state.Soaked = addSaturating(state.Soaked, s.elapsed)
	}
	// A dead node appears online for OfflineAfter, so only the soak up to its latest
	// contact is evidence.
	confirmed := max(state.Soaked-Duration(max(s.now.Sub(node.LastSeen), 0)), 0)
	switch {
	case state.Failure != "":
	case hasVersion && node.Health == HealthBad:
		return NodeState{Failure: cmp.Or(truncateCause(node.Cause), "bad health")}
	case !online:
		if !state.Offline {
			state.Updating, state.Offline, state.Soaked = false, state.Unproven, confirmed
		}
	case !hasVersion || node.Health != HealthGood:
		if state.Waited >= r.Strategy.ProgressDeadline {
			return NodeState{Failure: describeTimeout(node, r)}
		}
		state.Updating, state.Offline, state.Soaked = true, false, 0
	case !state.Unproven || confirmed >= r.Strategy.Soak || r.Promoted && confirmed > 0:
		r.Proven = r.Proven || state.Unproven
		return NodeState{}
	default:
		state.Updating, state.Offline = false, false
	}
	return state
}
