package kata

import (
	"encoding/json"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// The irregular JSON names in this file are the ones in stored objects.

// KataInstallConfig is the legacy choice of an installer image.
type KataInstallConfig struct {
	// +optional
	SourceImage string `json:"sourceImage"`
}

// KataInstallationStatus is the legacy status of an installation.
type KataInstallationStatus struct {
	// +optional
	InProgress KataInstallationInProgressStatus `json:"inprogress"`
	// +optional
	IsInProgress corev1.ConditionStatus `json:"IsInProgress"`
	// +optional
	Completed KataConfigCompletedStatus `json:"completed"`
	// +optional
	Failed KataFailedNodeStatus `json:"failed"`
}

// KataInstallationInProgressStatus is the legacy status of nodes being installed.
type KataInstallationInProgressStatus struct {
	InProgressNodesCount       int      `json:"inProgressNodesCount,omitempty,omitzero"`
	IsInProgress               bool     `json:"isInProgress,omitempty,omitzero"`
	BinariesInstalledNodesList []string `json:"binariesInstallNodesList,omitempty"`
}

// KataUnInstallationStatus is the legacy status of a removal.
type KataUnInstallationStatus struct {
	// +optional
	InProgress KataUnInstallationInProgressStatus `json:"inProgress"`
	// +optional
	Completed KataConfigCompletedStatus `json:"completed"`
	// +optional
	Failed       KataFailedNodeStatus `json:"failed"`
	ErrorMessage string               `json:"errorMessage,omitempty"`
}

// KataUnInstallationInProgressStatus is the legacy status of nodes being uninstalled.
type KataUnInstallationInProgressStatus struct {
	InProgressNodesCount int `json:"inProgressNodesCount,omitempty,omitzero"`
	// +optional
	IsInProgress                 corev1.ConditionStatus `json:"status"`
	BinariesUnInstalledNodesList []string               `json:"binariesUninstallNodesList,omitempty"`
}

// KataConfigCompletedStatus is the legacy status of finished nodes.
type KataConfigCompletedStatus struct {
	CompletedNodesCount int      `json:"completedNodesCount,omitempty,omitzero"`
	CompletedNodesList  []string `json:"completedNodesList,omitempty"`
}

// KataFailedNodeStatus is the legacy status of failed nodes.
type KataFailedNodeStatus struct {
	FailedNodesCount int                `json:"failedNodesCount,omitempty,omitzero"`
	FailedReason     string             `json:"failedNodesReason,omitempty"`
	FailedNodesList  []FailedNodeStatus `json:"failedNodesList,omitempty"`
}

// FailedNodeStatus is the legacy status of one node's failure.
type FailedNodeStatus struct {
	Name  string `json:"name"`
	Error string `json:"error"`
}

// KataUpgradeStatus is a legacy placeholder with no fields.
type KataUpgradeStatus struct{}

// LegacyRuntimeClass holds the names in status.runtimeClass, which is stored as a name or as a list.
type LegacyRuntimeClass []string

// MarshalJSON writes a single name as a string, and otherwise a list.
func (c LegacyRuntimeClass) MarshalJSON() ([]byte, error) {
	if len(c) == 1 {
		return json.Marshal(c[0])
	}
	return json.Marshal([]string(c))
}

// UnmarshalJSON accepts a string, a list of strings or null, and drops empty and repeated names.
// An error leaves c unchanged.
func (c *LegacyRuntimeClass) UnmarshalJSON(data []byte) error {
	var name string
	items := []*string{&name}
	if json.Unmarshal(data, &name) != nil && (json.Unmarshal(data, &items) != nil || slices.Contains(items, nil)) {
		return errRuntimeClass
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = *item
	}
	*c = union(nil, names...)
	return nil
}

var errRuntimeClass = errors.New("status.runtimeClass: must be a string or a list of strings")

// AllRuntimeClasses returns RuntimeClasses together with the legacy RuntimeClass.
func (s *KataConfigStatus) AllRuntimeClasses() []string {
	return union(s.RuntimeClasses, s.RuntimeClass...)
}

// union returns a copy of list, followed by the non-empty names that it lacks.
func union(list []string, names ...string) []string {
	out := slices.Clone(list)
	seen := sets.New(list...).Insert("")
	for _, name := range names {
		if !seen.Has(name) {
			seen.Insert(name)
			out = append(out, name)
		}
	}
	return out
}
