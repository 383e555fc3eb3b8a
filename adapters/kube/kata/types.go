package kata

import (
	"encoding/json/jsontext"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// KataConfig requests the Kata runtime on some of a cluster's nodes. A cluster has one at most.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=kataconfigs,scope=Cluster
// +kubebuilder:printcolumn:name="InProgress",type=string,JSONPath=".status.conditions[?(@.type=='InProgress')].status",description="Whether nodes are being changed"
// +kubebuilder:printcolumn:name="Completed",type=integer,JSONPath=".status.kataNodes.readyNodeCount",description="Nodes that can run Kata pods"
// +kubebuilder:printcolumn:name="Total",type=integer,JSONPath=".status.kataNodes.nodeCount",description="Nodes that should run Kata pods"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp",description="Time since creation"
type KataConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +nullable
	Spec   KataConfigSpec   `json:"spec,omitempty"`
	Status KataConfigStatus `json:"status,omitempty"`
}

// KataConfigList is the response to a list request.
//
// +kubebuilder:object:root=true
type KataConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []KataConfig `json:"items"`
}

// KataConfigSpec specifies where and how the runtime should run.
type KataConfigSpec struct {
	// KataConfigPoolSelector selects workers. Absent, null and empty select all of them.
	// +optional
	// +nullable
	KataConfigPoolSelector *metav1.LabelSelector `json:"kataConfigPoolSelector"`

	// CheckNodeEligibility selects only workers labelled feature.node.kubernetes.io/runtime.kata=true.
	// It has no effect with peer pods, which have no node hardware requirements.
	// +kubebuilder:default=false
	CheckNodeEligibility bool `json:"checkNodeEligibility"`

	// LogLevel is CRI-O's level on the selected nodes: trace, debug, info, warn, error, fatal or panic.
	// +kubebuilder:default=info
	LogLevel string `json:"logLevel,omitempty"`

	// EnablePeerPods adds the kata-remote runtime class, whose pods run on machines outside the cluster.
	// +optional
	// +kubebuilder:default=false
	EnablePeerPods bool `json:"enablePeerPods"`

	// Config is a legacy field.
	Config KataInstallConfig `json:"config,omitempty,omitzero"`
}

// KataConfigStatus is the state that the operator observed. Legacy fields are written only
// when set, because a CRD without them rejects them under strict field validation.
type KataConfigStatus struct {
	// RuntimeClasses names the runtime classes that the operator has created.
	// +optional
	RuntimeClasses NameList `json:"runtimeClasses"`

	KataNodes  KataNodesStatus       `json:"kataNodes,omitempty"`
	Conditions []KataConfigCondition `json:"conditions,omitempty"`

	// WaitingForMcoToStart is true from a change of node labels or machine config until a pool starts updating.
	// +kubebuilder:default=false
	WaitingForMcoToStart bool `json:"waitingForMcoToStart,omitempty,omitzero"`

	// RuntimeClass is a legacy field, stored as a name or as a list of names.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	RuntimeClass LegacyRuntimeClass `json:"runtimeClass,omitempty"`
	// KataImage is a legacy field.
	KataImage string `json:"kataImage,omitempty"`
	// TotalNodesCount is a legacy field.
	TotalNodesCount int `json:"totalNodesCount,omitempty,omitzero"`
	// InstallationStatus is a legacy field.
	InstallationStatus KataInstallationStatus `json:"installationStatus,omitempty,omitzero"`
	// UnInstallationStatus is a legacy field.
	UnInstallationStatus KataUnInstallationStatus `json:"unInstallationStatus,omitempty,omitzero"`
	// Upgradestatus is a legacy field.
	Upgradestatus KataUpgradeStatus `json:"upgradeStatus,omitempty,omitzero"`
	// BaseMcpGeneration is a legacy field.
	BaseMcpGeneration int64 `json:"prevMcpGeneration,omitempty,omitzero"`
}

// NameList is a list of names. Nil encodes as null under every JSON library.
type NameList []string

// MarshalJSONTo writes null for a nil list, and otherwise selects the default encoding.
func (l NameList) MarshalJSONTo(enc *jsontext.Encoder) error {
	if l == nil {
		return enc.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported
}

// KataNodesStatus lists node names by installation state. A node is in one list at most.
type KataNodesStatus struct {
	// NodeCount is how many nodes should have the runtime.
	// +optional
	NodeCount int `json:"nodeCount"`
	// ReadyNodeCount is the length of the installed list.
	// +optional
	ReadyNodeCount int `json:"readyNodeCount"`

	Installed          []string `json:"installed,omitempty"`
	Installing         []string `json:"installing,omitempty"`
	WaitingToInstall   []string `json:"waitingToInstall,omitempty"`
	FailedToInstall    []string `json:"failedToInstall,omitempty"`
	Uninstalling       []string `json:"uninstalling,omitempty"`
	WaitingToUninstall []string `json:"waitingToUninstall,omitempty"`
	FailedToUninstall  []string `json:"failedToUninstall,omitempty"`
}

// KataConfigConditionType names a condition.
type KataConfigConditionType string

// KataConfigInProgress is True while nodes are being changed, or have failed to change.
const KataConfigInProgress KataConfigConditionType = "InProgress"

// KataConfigCondition is one aspect of the status. Reason and message may be empty.
type KataConfigCondition struct {
	Type   KataConfigConditionType `json:"type"`
	Status corev1.ConditionStatus  `json:"status"`
	// LastTransitionTime is when the status field last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`
	Reason             string      `json:"reason"`
	Message            string      `json:"message"`
}
