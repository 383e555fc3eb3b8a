package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// NodeProgress describes the latest rollout for display.
type NodeProgress struct {
	Version string `json:"version,omitempty"`
	Phase   Phase  `json:"phase,omitempty"`
	// Reason says what a rollout is waiting for, or why it was aborted.
	Reason     string `json:"reason,omitempty"`
	Batch      int    `json:"batch,omitempty,omitzero"` // from 1, while rolling out
	BatchCount int    `json:"batch_count,omitempty,omitzero"`

	// Target is the version that the counts refer to: Version, or Stable after a rollback.
	Target string `json:"target,omitempty"`
	// Each of the Total nodes is in one of the other counts.
	Total    int `json:"total"`
	Running  int `json:"running"`
	Updating int `json:"updating"`
	Failed   int `json:"failed"`
	Waiting  int `json:"waiting"` // online, and not given Target
	Offline  int `json:"offline"`
}

// Describe returns p as one line of text.
func (p NodeProgress) Describe() string {
	status := strings.TrimSpace(p.Version + " " + cmp.Or(string(p.Phase), "no rollout"))
	if p.BatchCount > 0 {
		status += fmt.Sprintf(", batch %d/%d", p.Batch, p.BatchCount)
	}
	if p.Reason != "" {
		status += " (" + p.Reason + ")"
	}
	return fmt.Sprintf("%s: %d/%d run %s, %d updating, %d failed, %d waiting, %d offline",
		status, p.Running, p.Total, cmp.Or(p.Target, "a version"), p.Updating, p.Failed, p.Waiting, p.Offline)
}

func (s *nodeStep) buildProgress() NodeProgress {
	var p NodeProgress
	if r := s.Rollout; r != nil {
		p = NodeProgress{Version: r.Version, Target: r.Version, Phase: RollingOut, Reason: s.waitReason}
		p.Batch, p.BatchCount = int(r.Schedule.Index)+1, len(r.Schedule.TargetFn.Fractions)
	} else if last := s.getLastResult(); last.Version != "" {
		p = NodeProgress{Version: last.Version, Target: cmp.Or(s.Stable, last.Version), Phase: last.Phase, Reason: last.Reason}
	} else if s.Stable != "" {
		p = NodeProgress{Version: s.Stable, Target: s.Stable, Phase: Active}
	}
	p.Total = len(s.nodes)
	for i := range s.nodes {
		node := &s.nodes[i]
		var flags nodeFlags
		if s.Rollout != nil {
			flags = s.flags[i]
		} else {
			flags.admitted = p.Target != "" && s.DesiredVersion(node.Name) == p.Target
		}
		switch hasTarget := node.Version == p.Target; {
		case flags.failed:
			p.Failed++
		case !s.isOnline(node):
			p.Offline++
		case !flags.admitted:
			p.Waiting++
		case hasTarget && node.Health == HealthBad:
			p.Failed++
		case hasTarget && node.Health == HealthGood:
			p.Running++
		default:
			p.Updating++
		}
	}
	return p
}

// Limits that keep the saved state small whatever the nodes report.
const (
	maxCauseBytes  = 512
	maxListedNodes = 5
)

// truncateCause returns at most maxCauseBytes of cause, as valid UTF-8 so that JSON preserves it.
func truncateCause(cause string) string {
	return strings.Clone(strings.ToValidUTF8(cause[:min(len(cause), maxCauseBytes)], "?"))
}

func describeTimeout(node *NodeObservation, r *NodeRollout) string {
	text := fmt.Sprintf("not running after %v", r.Strategy.ProgressDeadline)
	if node.Version != r.Version {
		text += fmt.Sprintf(", reports version %q", node.Version)
	}
	if node.Cause != "" {
		text += ": " + node.Cause
	}
	return truncateCause(text)
}

// describeNodes lists the first failed nodes by name with their causes, and then the silent ones.
func describeNodes(nodes map[string]NodeState) string {
	var listed []rankedNode
	for name, node := range nodes {
		if node.Failure != "" {
			listed = append(listed, rankedNode{rank: 0, name: name})
		} else if node.Offline {
			listed = append(listed, rankedNode{rank: 1, name: name})
		}
	}
	count := min(len(listed), maxListedNodes)
	selectLowest(listed, count)
	slices.SortFunc(listed[:count], compareRankedNodes)
	var parts []string
	for _, node := range listed[:count] {
		parts = append(parts, fmt.Sprintf("%s (%s)", node.name, cmp.Or(nodes[node.name].Failure, "offline")))
	}
	if count < len(listed) {
		parts = append(parts, fmt.Sprintf("and %d more", len(listed)-count))
	}
	return strings.Join(parts, ", ")
}
