package kata

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Reasons of the InProgress condition.
const (
	ReasonIdle                          = ""
	ReasonInstalling                    = "Installing"
	ReasonUpdating                      = "Updating"
	ReasonUninstalling                  = "Uninstalling"
	ReasonFailed                        = "Failed"
	ReasonBlockedByExistingKataPods     = "BlockedByExistingKataPods"
	ReasonPodVMImageJobRunning          = "PodVMImageJobRunning"
	ReasonPodVMImageJobCompleted        = "PodVMImageJobCompleted"
	ReasonPodVMImageJobFailed           = "PodVMImageJobFailed"
	ReasonPodVMImageUnsupportedProvider = "PodVMImageUnsupportedProvider"
	ReasonPodVMImageJobStatusUnknown    = "PodVMImageJobStatusUnknown"
)

var standardMessages = map[string]string{
	ReasonInstalling:   "Performing initial installation of kata on cluster",
	ReasonUpdating:     "Adding and/or removing kata-enabled nodes",
	ReasonUninstalling: "Removing kata from cluster",
}

// InProgress returns the InProgress condition. An absent one has the status Unknown.
func (s *KataConfigStatus) InProgress() KataConfigCondition {
	if i := slices.IndexFunc(s.Conditions, isInProgress); i >= 0 {
		return s.Conditions[i]
	}
	return KataConfigCondition{Type: KataConfigInProgress, Status: corev1.ConditionUnknown}
}

// WithInProgress returns a copy of s whose InProgress condition has the given
// reason and the corresponding status. An empty message selects the
// reason's standard one, if it has one. The transition time becomes now only
// when the status changes.
func WithInProgress(s KataConfigStatus, reason, message string, now time.Time) KataConfigStatus {
	next := KataConfigCondition{
		Type:   KataConfigInProgress,
		Status: getConditionStatus(reason),
		// Whole seconds are what the server stores, so a status compares equal after a round trip.
		LastTransitionTime: metav1.NewTime(now.Truncate(time.Second)),
		Reason:             reason,
		Message:            cmp.Or(message, standardMessages[reason]),
	}
	if last := s.InProgress(); last.Status == next.Status && !last.LastTransitionTime.IsZero() {
		next.LastTransitionTime = last.LastTransitionTime
	}
	out := *s.DeepCopy()
	if i := slices.IndexFunc(out.Conditions, isInProgress); i >= 0 {
		out.Conditions[i] = next
	} else {
		out.Conditions = append(out.Conditions, next)
	}
	return out
}

func getConditionStatus(reason string) corev1.ConditionStatus {
	switch reason {
	case ReasonIdle, ReasonBlockedByExistingKataPods:
		return corev1.ConditionFalse
	case ReasonPodVMImageJobStatusUnknown:
		return corev1.ConditionUnknown
	default:
		return corev1.ConditionTrue
	}
}

func isInProgress(c KataConfigCondition) bool { return c.Type == KataConfigInProgress }
