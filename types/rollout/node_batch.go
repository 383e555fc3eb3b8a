package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fleetspec/fleetspec/types/labels"
)

// advanceRollout aborts the rollout, halts it, or works on its current batch.
func (s *nodeStep) advanceRollout() {
	r, n := s.Rollout, s.counts
	tolerated := r.Strategy.MaxFailures.resolve(len(r.Nodes))
	if n.running > 0 {
		n.silent -= n.unreached
	}
	// The version itself may be what takes nodes offline, but one node is no evidence of that.
	suspect := n.silent > max(n.running, 1) && n.silent+n.failed > tolerated || n.silent > r.Strategy.MaxOffline.resolve(len(s.nodes))
	wasSoaking, stalled := r.Soaking, r.Stalled
	r.Soaking, r.Stalled = false, 0
	switch {
	case n.failed > tolerated:
		s.abortRollout(fmt.Sprintf("%d of %d nodes failed", n.failed, len(r.Nodes)))
	case r.Paused:
		r.Stalled, s.waitReason = stalled, "paused"
	case suspect:
		s.haltForOfflineNodes(stalled, n.silent)
	default:
		s.advanceBatch(wasSoaking)
		switch {
		case s.Rollout == nil || n.running+s.counts.updating > 0:
		case n.failed > 0:
			s.haltRollout(stalled, "no node runs the version")
		case n.silent > 0: // there is no replacement
			s.haltForOfflineNodes(stalled, n.silent)
		}
	}
}

func (s *nodeStep) haltForOfflineNodes(stalled Duration, offlineCount int) {
	s.haltRollout(stalled, fmt.Sprintf("%d of %d nodes went offline after being given the version", offlineCount, len(s.Rollout.Nodes)))
}

func (s *nodeStep) haltRollout(stalled Duration, reason string) {
	r := s.Rollout
	r.Stalled, s.waitReason = addSaturating(stalled, s.elapsed), reason
	if r.Stalled >= r.Strategy.ProgressDeadline {
		s.abortRollout(fmt.Sprintf("no progress for %v, as %s", r.Strategy.ProgressDeadline, reason))
	}
}

func (s *nodeStep) abortRollout(summary string) {
	s.finishRollout(Aborted, summary+": "+describeNodes(s.Rollout.Nodes))
}

// advanceBatch fills the current batch, soaks it, and starts the next one once it has passed.
func (s *nodeStep) advanceBatch(wasSoaking bool) {
	r, n := s.Rollout, &s.counts
	filled := true
	// A batch that has begun its soak takes no more nodes, so that nodes that keep
	// joining cannot prolong it.
	if r.Schedule.AppliedDuration == 0 || !r.Proven && n.soaking+n.updatingBatch == 0 || n.running == 0 {
		filled = s.fillBatch()
	}
	if r.Soaking = filled && n.running > 0 && n.updatingBatch == 0; r.Soaking && wasSoaking {
		r.Schedule.AppliedDuration = addSaturating(r.Schedule.AppliedDuration, s.elapsed)
	}
	switch {
	case n.updating > 0:
		s.waitReason = "updating"
	case n.running == 0 && s.isCanaryBatch():
		s.waitReason = fmt.Sprintf("no online node matches the canary selector %q", r.Strategy.Canary)
	case n.running == 0:
		s.waitReason = "no node is online"
	case n.soaking > 0 || !r.Schedule.Ready() && !r.Promoted:
		s.waitReason = "soaking"
	default:
		s.startNextBatch()
	}
}

func (s *nodeStep) isCanaryBatch() bool {
	return s.Rollout.Strategy.Canary != "" && s.Rollout.Schedule.Index == 0
}

// startNextBatch skips the batches that would add no node, and completes the rollout after the last.
func (s *nodeStep) startNextBatch() {
	r := s.Rollout
	sizes := r.Strategy.listBatchSizes()
	last := StepIndex(len(sizes) - 1)
	r.Soaking, r.Proven, r.Schedule.AppliedDuration = false, false, 0
	// Completion gives the version to all remaining nodes at once, so the last batch
	// is repeated if more have appeared than may be unavailable.
	complete := r.Schedule.Index == last && len(s.candidates) <= s.getMaxUnavailable()
	given := len(s.nodes) - s.countRemaining()
	for r.Schedule.Index < last {
		if r.Schedule.Index++; sizes[r.Schedule.Index].resolve(len(s.nodes)) > given && given < len(s.nodes) {
			break
		}
	}
	if complete || given == len(s.nodes) {
		s.finishRollout(Active, "")
		return
	}
	s.waitReason = "soaking"
	if s.fillBatch(); len(s.admitted) > 0 {
		s.waitReason = "updating"
	}
}

// countRemaining returns how many nodes, online or not, have not been given the version.
func (s *nodeStep) countRemaining() (remaining int) {
	for _, flags := range s.flags {
		if !flags.admitted {
			remaining++
		}
	}
	return remaining
}

func (s *nodeStep) getMaxUnavailable() int {
	return s.Rollout.Strategy.MaxUnavailable.resolve(len(s.candidates) + s.counts.running + s.counts.updating)
}

// fillBatch gives the version to as many candidates as the batch and MaxUnavailable allow.
func (s *nodeStep) fillBatch() (filled bool) {
	r, n := s.Rollout, &s.counts
	eligible := s.candidates
	vacancies := r.Strategy.listBatchSizes()[r.Schedule.Index].resolve(len(eligible)+len(r.Nodes)) - len(r.Nodes)
	if s.isCanaryBatch() {
		canary, _ := labels.ParseSelector(r.Strategy.Canary) // Step has validated it
		eligible = slices.DeleteFunc(slices.Clone(eligible), func(i int) bool { return !canary.MatchesSet(s.nodes[i].Labels) })
		vacancies = len(eligible)
	}
	if n.soaking+n.updatingBatch == 0 && !r.Proven {
		vacancies = max(vacancies, 1) // a batch without an online node proves nothing
	}
	vacancies = min(vacancies, len(eligible))
	count := min(vacancies, s.getMaxUnavailable()-n.updating)
	if count > 0 {
		s.admitNodes(eligible, count)
	}
	return max(count, 0) >= vacancies
}

// admitNodes gives the version to count of the eligible nodes, whatever their order.
func (s *nodeStep) admitNodes(eligible []int, count int) {
	r := s.Rollout
	ranked := make([]rankedNode, len(eligible))
	for i, index := range eligible {
		name := s.nodes[index].Name
		ranked[i] = rankedNode{Position(r.Version, name), name, index}
		if _, retains := s.Retained[name]; retains {
			ranked[i].rank-- // first, so that fewer nodes run an unproven version
		}
		if s.isOverdue(&s.nodes[index]) {
			ranked[i].rank += 2 // last, since it may be unreachable
		}
	}
	selectLowest(ranked, count)
	s.admitted = slices.Grow(s.admitted, count)
	s.copyNodeStates(count)
	for _, node := range ranked[:count] {
		s.flags[node.index].admitted = true
		state := NodeState{Unproven: true, Updating: true}
		if observed := &s.nodes[node.index]; s.isOverdue(observed) {
			state.OverdueSince = observed.LastSeen.UnixMilli()
		}
		r.Nodes[node.name] = state
		s.countNode(state, true)
		s.admitted = append(s.admitted, node.name)
	}
	r.Schedule.AppliedDuration = 0
}

type rankedNode struct {
	rank  float64
	name  string
	index int // of nodeStep.nodes
}

func compareRankedNodes(a, b rankedNode) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	return cmp.Compare(a.name, b.name)
}

// selectLowest moves the count lowest nodes to the front. It is quickselect, which
// takes linear time on average.
func selectLowest(nodes []rankedNode, count int) {
	for 0 < count && count < len(nodes) {
		middle, last := len(nodes)/2, len(nodes)-1
		nodes[middle], nodes[last] = nodes[last], nodes[middle]
		pivot, lower := nodes[last], 0
		for i, node := range nodes {
			if compareRankedNodes(node, pivot) <= 0 {
				nodes[i], nodes[lower] = nodes[lower], node
				lower++
			}
		}
		if count < lower {
			nodes = nodes[:lower-1]
		} else {
			nodes, count = nodes[lower:], count-lower
		}
	}
}
