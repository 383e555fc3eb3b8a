package nodereg

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The reason and message of the Ready condition, as in Kubernetes-Mesos.
const (
	ReadyReason  = "SlaveReady"
	ReadyMessage = "mesos reports ready status"
)

// maxHeartbeatAge is the age up to which a condition is not rewritten, whoever wrote it.
const maxHeartbeatAge = 2 * roundPeriod

// pressureTypes are the conditions besides Ready that a kubelet maintains. The controller manager
// sets them to Unknown when a node stops responding, and never resets them.
var pressureTypes = []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure}

// newHealthyCondition returns Ready or a pressure condition, as a healthy node has it.
func newHealthyCondition(conditionType corev1.NodeConditionType, now time.Time) corev1.NodeCondition {
	condition := corev1.NodeCondition{
		Type:               conditionType,
		Status:             corev1.ConditionTrue,
		Reason:             ReadyReason,
		Message:            ReadyMessage,
		LastHeartbeatTime:  metav1.NewTime(now),
		LastTransitionTime: metav1.NewTime(now),
	}
	if conditionType != corev1.NodeReady {
		condition.Status = corev1.ConditionFalse
	}
	return condition
}

// listDueConditions returns the conditions to write: Ready if it is missing, and each Ready or
// pressure condition whose heartbeat has expired.
func listDueConditions(node *corev1.Node, now time.Time) (due []corev1.NodeCondition) {
	hasReady := false
	for _, old := range node.Status.Conditions {
		isReady := old.Type == corev1.NodeReady
		hasReady = hasReady || isReady
		if !isReady && !slices.Contains(pressureTypes, old.Type) || !now.After(old.LastHeartbeatTime.Add(maxHeartbeatAge)) {
			continue
		}
		next := newHealthyCondition(old.Type, now)
		if next.Status == old.Status && !old.LastTransitionTime.IsZero() {
			next.LastTransitionTime = old.LastTransitionTime
		}
		due = append(due, next)
	}
	if !hasReady {
		due = append(due, newHealthyCondition(corev1.NodeReady, now))
	}
	return due
}
