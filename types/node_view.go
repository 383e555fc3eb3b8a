package types

import "time"

// NodeView is a [Node] prepared for display: its report is typed, quantities
// are plain numbers, and it says whether the node is online. Fields without a
// comment are the node's.
type NodeView struct {
	Namespace         string            `json:"namespace,omitempty" yaml:"namespace,omitempty"`
	Name              string            `json:"name,omitempty" yaml:"name,omitempty" rules:"omitempty,resourceName"`
	Version           string            `json:"version,omitempty" yaml:"version,omitempty"`
	CreationTimestamp time.Time         `json:"createTime" yaml:"createTime,omitempty"`
	Accelerator       string            `json:"accelerator,omitempty" yaml:"accelerator,omitempty"`
	Labels            map[string]string `json:"labels,omitempty" yaml:"labels,omitempty" rules:"validLabels"`
	Annotations       map[string]string `json:"annotations,omitempty" yaml:"annotations,omitempty"`
	Report            *ReportView       `json:"report,omitempty" yaml:"report,omitempty"`   // nil if the node has reported nothing
	AppMode           string            `json:"appMode,omitempty" yaml:"appMode,omitempty"` // NodeModeNative if any host lacks both a container runtime and a machine id
	Desire            Desire            `json:"desire,omitempty" yaml:"desire,omitempty"`
	SysApps           []string          `json:"sysApps,omitempty" yaml:"sysApps,omitempty"`
	Description       string            `json:"description,omitempty" yaml:"description,omitempty"`
	Cluster           bool              `json:"cluster" yaml:"cluster"`
	Ready             int               `json:"ready"` // NodeUninstall, NodeOnline or NodeOffline
	Mode              SyncMode          `json:"mode"`
	NodeMode          string            `json:"nodeMode,omitempty" yaml:"nodeMode,omitempty" rules:"omitempty,oneof=kube native android"`
	Link              string            `json:"link,omitempty" yaml:"link,omitempty"`
	CoreId            string            `json:"coreId,omitempty" yaml:"coreId,omitempty"`
	GPUMetrics        bool              `json:"gpuMetrics,omitempty,omitzero" yaml:"gpuMetrics,omitempty"`
	OptionalSysApps   []string          `json:"optionalSysApps,omitempty" yaml:"optionalSysApps,omitempty"`
}

// Values of NodeView.Ready.
const (
	NodeUninstall = 0 // no report has carried a time
	NodeOnline    = 1 // the last report arrived within the timeout
	NodeOffline   = 2 // the last report is older than the timeout
)

// ReportView is the well-known part of a [Report].
type ReportView struct {
	Time        *time.Time            `json:"time,omitempty" yaml:"time,omitempty"`                            // when the server got the report
	Apps        []AppInfo             `json:"apps,omitempty" yaml:"apps,omitempty"`                            // installed user applications
	SysApps     []AppInfo             `json:"sysapps,omitempty" yaml:"sysapps,omitempty"`                      // installed system applications
	Core        *CoreInfo             `json:"core,omitempty" yaml:"core,omitempty"`                            // the agent's build
	AppStats    []AppStats            `json:"appstats,omitempty" yaml:"appstats,omitempty" rules:"dive"`       // each Status is blank unless the node is online
	SysAppStats []AppStats            `json:"sysappstats,omitempty" yaml:"sysappstats,omitempty" rules:"dive"` // likewise
	Node        map[string]*NodeInfo  `json:"node,omitempty" yaml:"node,omitempty" rules:"dive"`               // by host name
	NodeStats   map[string]*NodeStats `json:"nodestats,omitempty" yaml:"nodestats,omitempty" rules:"dive"`     // by host name
	NodeInsNum  map[string]int        `json:"nodeinsnum,omitempty" yaml:"nodeinsnum,omitempty"`                // how many instances each host runs
	ModeInfo    string                `json:"modeinfo,omitempty" yaml:"modeinfo,omitempty"`                    // the version of Kubernetes, in kube mode
}
