package kata

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Names of the runtime classes that an installation provides.
const (
	RuntimeClassKata   = "kata"
	RuntimeClassRemote = "kata-remote"
)

// pausedPrefix starts the message of an update that waits for a paused pool.
const pausedPrefix = "Waiting for paused pool "

// Observe returns the status that config should have in the given cluster: the
// node lists, the InProgress condition and, once idle, the runtime classes.
// While WaitingForMcoToStart is set and no pool is updating, only the condition
// can change, and it does not become idle.
func Observe(config *KataConfig, c Cluster, now time.Time) KataConfigStatus {
	s := *config.Status.DeepCopy()
	install, uninstall := c.findRuntimePools()
	updating, sorted := install.Updating || uninstall.Updating, SortNodes(s.KataNodes, c)
	if updating || !s.WaitingForMcoToStart {
		s.WaitingForMcoToStart, s.KataNodes = false, sorted
	}

	if node := findLastFailedNode(sorted, c.Nodes); node != nil {
		message := fmt.Sprintf("Node %s %s: %s", node.Name, node.Annotations[AnnotationState], node.Annotations[AnnotationReason])
		return WithInProgress(s, ReasonFailed, message, now)
	}
	if install.RenderError != "" {
		return WithInProgress(s, ReasonFailed, fmt.Sprintf("Pool %s RenderDegraded: %s", install.Name, install.RenderError), now)
	}
	deleting, pendingPools := config.DeletionTimestamp != nil, listPendingPools(sorted, c)
	switch {
	case deleting && s.InProgress().Reason == ReasonBlockedByExistingKataPods:
		return s // Only BeginDeletion sees whether the pods were deleted.
	case updating || len(pendingPools) > 0:
		return markUpdating(s, pendingPools, deleting, now)
	case s.WaitingForMcoToStart:
		return s
	}
	if !deleting {
		s.RuntimeClasses = union(s.RuntimeClasses, RuntimeClassKata)
		if config.Spec.EnablePeerPods {
			s.RuntimeClasses = union(s.RuntimeClasses, RuntimeClassRemote)
		}
	}
	return WithInProgress(s, ReasonIdle, "", now)
}

// markUpdating returns s with the condition of an unfinished update. A paused pool changes only
// the message, so that the reason still names the operation when the pool resumes.
func markUpdating(s KataConfigStatus, pendingPools []Pool, deleting bool, now time.Time) KataConfigStatus {
	last := s.InProgress()
	reason, message := last.Reason, last.Message
	switch {
	case deleting && reason == ReasonFailed:
		reason, message = ReasonUninstalling, ""
	case reason == ReasonIdle || reason == ReasonFailed || last.Status == corev1.ConditionFalse:
		reason, message = ReasonUpdating, ""
	case reason != ReasonInstalling && reason != ReasonUpdating && reason != ReasonUninstalling:
		return s
	}
	if i := slices.IndexFunc(pendingPools, func(p Pool) bool { return p.Paused }); i >= 0 {
		message = pausedPrefix + pendingPools[i].Name
	} else if strings.HasPrefix(message, pausedPrefix) {
		message = ""
	}
	return WithInProgress(s, reason, message, now)
}

// listPendingPools returns the pools that have a node to update. Their Updating condition is not
// sufficient: it is False while a pool is paused. A node that remains in another pool, such as a
// master with the worker label, is never updated by these pools and does not count.
func listPendingPools(sorted KataNodesStatus, c Cluster) (pools []Pool) {
	install, uninstall := c.findRuntimePools()
	hasPendingNode := func(lists ...[]string) bool {
		names := sets.New(slices.Concat(lists...)...)
		return slices.ContainsFunc(c.Nodes, func(node corev1.Node) bool {
			return names.Has(node.Name) && slices.Contains([]string{"", install.Name, uninstall.Name}, c.findCurrentPool(&node).Name)
		})
	}
	if hasPendingNode(sorted.WaitingToInstall, sorted.Installing) {
		pools = append(pools, install)
	}
	if hasPendingNode(sorted.WaitingToUninstall, sorted.Uninstalling) {
		pools = append(pools, uninstall)
	}
	return pools
}

func findLastFailedNode(sorted KataNodesStatus, nodes []corev1.Node) *corev1.Node {
	failed := sets.New(sorted.FailedToInstall...).Insert(sorted.FailedToUninstall...)
	for i := range slices.Backward(nodes) {
		if failed.Has(nodes[i].Name) {
			return &nodes[i]
		}
	}
	return nil
}

// BeginDeletion returns the status of a KataConfig that is being deleted, and
// whether the runtime may be removed now. It may not during an installation or
// update, nor while one of pods uses a listed runtime class; call it again later.
func BeginDeletion(s KataConfigStatus, pods []corev1.Pod, now time.Time) (next KataConfigStatus, proceed bool) {
	if reason := s.InProgress().Reason; reason == ReasonInstalling || reason == ReasonUpdating {
		return *s.DeepCopy(), false
	}
	classes := sets.New(s.AllRuntimeClasses()...)
	for i := range pods {
		if class := pods[i].Spec.RuntimeClassName; class != nil && classes.Has(*class) {
			message := fmt.Sprintf("Pods still use the runtime class %q; delete them to continue", *class)
			return WithInProgress(s, ReasonBlockedByExistingKataPods, message, now), false
		}
	}
	return WithInProgress(s, ReasonUninstalling, "", now), true
}
