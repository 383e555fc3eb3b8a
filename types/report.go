package types

import "time"

// Keys of a Desire and a Report.
const (
	KeyApps        = "apps"        // []AppInfo: absent or null means "leave unchanged", empty means "remove all"
	KeySysApps     = "sysapps"     // likewise, for system applications
	KeyAppStats    = "appstats"    // []AppStats
	KeySysAppStats = "sysappstats" // []AppStats
	KeyDevices     = "devices"     // []DeviceInfo
	KeyNodeProps   = "nodeprops"   // free-form properties
	KeyNode        = "node"        // NodeInfo by host name
	KeyNodeStats   = "nodestats"   // NodeStats by host name
)

// EventReport is the free-form content of an event message.
type EventReport map[string]any

// AppInfo names one version of an application.
type AppInfo struct {
	Name    string `json:"name,omitempty" yaml:"name,omitempty"`
	Version string `json:"version,omitempty" yaml:"version,omitempty"` // opaque: compare for equality only
}

// DeviceInfo names one version of a device attached to the node.
type DeviceInfo struct {
	Name    string `json:"name,omitempty" yaml:"name,omitempty"`
	Version string `json:"version,omitempty" yaml:"version,omitempty"` // opaque: compare for equality only
}

// CoreInfo describes the agent's build.
type CoreInfo struct {
	GoVersion   string `json:"goVersion,omitempty" yaml:"goVersion,omitempty"`
	BinVersion  string `json:"binVersion,omitempty" yaml:"binVersion,omitempty"` // the agent's release
	GitRevision string `json:"gitRevision,omitempty" yaml:"gitRevision,omitempty"`
}

// Status is the state of an application or of one of its instances.
type Status string

// The states, which are those of a Kubernetes pod.
const (
	Pending   Status = "Pending" // accepted, not yet running
	Running   Status = "Running"
	Succeeded Status = "Succeeded" // a job that completed successfully
	Failed    Status = "Failed"
	Unknown   Status = "Unknown" // the agent cannot determine the state
)

// AppStats is the status of an installed application.
type AppStats struct {
	AppInfo       `json:",inline" yaml:",inline" mapstructure:",squash"`
	DeployType    string                   `json:"deployType,omitempty" yaml:"deployType,omitempty"`                                     // its workload
	Status        Status                   `json:"status,omitempty" yaml:"status,omitempty"`                                             // of all instances together
	Cause         string                   `json:"cause,omitempty" yaml:"cause,omitempty"`                                               // why it is not running
	InstanceStats map[string]InstanceStats `json:"instances,omitempty" yaml:"instances,omitempty" mapstructure:"instances" rules:"dive"` // by instance name
}

// InstanceStats is the status of one pod or process.
type InstanceStats struct {
	Name           string            `json:"name,omitempty" yaml:"name,omitempty"`
	ServiceName    string            `json:"serviceName,omitempty" yaml:"serviceName,omitempty"`      // set by agents of 2021
	AppName        string            `json:"appName,omitempty" yaml:"appName,omitempty"`              // set by later agents
	Usage          map[string]string `json:"usage,omitempty" yaml:"usage,omitempty" rules:"readings"` // quantities, by resource
	Extension      any               `json:"extension,omitempty" yaml:"extension,omitempty"`          // additional metrics; see KeyAppRequestCnt
	Status         Status            `json:"status,omitempty" yaml:"status,omitempty"`
	Cause          string            `json:"cause,omitempty" yaml:"cause,omitempty"` // why it is not running
	IP             string            `json:"ip,omitempty" yaml:"ip,omitempty"`
	NodeName       string            `json:"nodeName,omitempty" yaml:"nodeName,omitempty"` // its host
	CreateTime     time.Time         `json:"createTime" yaml:"createTime,omitempty"`
	Pid            int32             `json:"pid,omitempty,omitzero" yaml:"pid,omitempty"`              // in native mode
	PPid           int32             `json:"ppid,omitempty,omitzero" yaml:"ppid,omitempty"`            // in native mode
	Containers     []ContainerInfo   `json:"containers,omitempty" yaml:"containers,omitempty"`         // in kube mode
	InitContainers []ContainerInfo   `json:"initContainers,omitempty" yaml:"initContainers,omitempty"` // in kube mode
}

// Keys of InstanceStats.Extension that count the requests served.
const (
	KeyAppRequestCnt      = "requestCounter"
	KeyAppRequestTotalCnt = "requestTotal"
)

// ContainerInfo is the status of one container of an instance.
type ContainerInfo struct {
	Name   string            `json:"name,omitempty" yaml:"name,omitempty"`
	Usage  map[string]string `json:"usage,omitempty" yaml:"usage,omitempty"` // quantities, by resource
	State  ContainerState    `json:"state,omitempty" yaml:"state,omitempty"`
	Reason string            `json:"reason,omitempty" yaml:"reason,omitempty"` // why it is waiting or has terminated
}

// ContainerState is the lifecycle phase of a container.
type ContainerState string

// The phases, in order.
const (
	ContainerWaiting    ContainerState = "Waiting"
	ContainerRunning    ContainerState = "Running"
	ContainerTerminated ContainerState = "Terminated"
)

// NodeInfo describes one host of a node.
type NodeInfo struct {
	Hostname         string            `json:"hostname,omitempty" yaml:"hostname,omitempty"`
	Address          string            `json:"address,omitempty" yaml:"address,omitempty"` // on its own network
	Arch             string            `json:"arch,omitempty" yaml:"arch,omitempty"`       // as in GOARCH
	KernelVersion    string            `json:"kernelVer,omitempty" yaml:"kernelVer,omitempty"`
	OS               string            `json:"os,omitempty" yaml:"os,omitempty"`                             // as in GOOS
	Variant          string            `json:"variant,omitempty" yaml:"variant,omitempty"`                   // of the architecture, such as "v7"
	HostID           string            `json:"hostID,omitempty" yaml:"hostID,omitempty"`                     // in native mode
	ContainerRuntime string            `json:"containerRuntime" yaml:"containerRuntime,omitempty"`           // empty in native mode
	MachineID        string            `json:"machineID" yaml:"machineID,omitempty"`                         // empty in native mode
	BootID           string            `json:"bootID" yaml:"bootID,omitempty"`                               // changes with each boot
	SystemUUID       string            `json:"systemUUID" yaml:"systemUUID,omitempty"`                       // from the firmware
	OSImage          string            `json:"osImage" yaml:"osImage,omitempty"`                             // the distribution
	Role             string            `json:"role,omitempty" yaml:"role,omitempty"`                         // "master" or "worker"
	Labels           map[string]string `json:"labels,omitempty" yaml:"labels,omitempty" rules:"validLabels"` // the host's Kubernetes labels
	ClientIP         string            `json:"clientIP,omitempty" yaml:"clientIP,omitempty"`                 // its address as observed by the server
}

// NodeStats holds one host's conditions and metrics. In a report "cpu" and
// "memory" are quantities; in a view they are cores and bytes.
type NodeStats struct {
	DiskPressure       bool              `json:"diskPressure,omitempty,omitzero" yaml:"diskPressure,omitempty"`             // low on disk space
	MemoryPressure     bool              `json:"memoryPressure,omitempty,omitzero" yaml:"memoryPressure,omitempty"`         // low on memory
	PIDPressure        bool              `json:"pidPressure,omitempty,omitzero" yaml:"pidPressure,omitempty"`               // low on process ids
	NetworkUnavailable bool              `json:"NetworkUnavailable,omitempty,omitzero" yaml:"networkUnavailable,omitempty"` // its JSON name is capitalized
	Ready              bool              `json:"ready,omitempty,omitzero" yaml:"ready,omitempty"`                           // it can run instances
	Usage              map[string]string `json:"usage,omitempty" yaml:"usage,omitempty" rules:"readings"`                   // by resource
	Capacity           map[string]string `json:"capacity,omitempty" yaml:"capacity,omitempty" rules:"readings"`             // by resource
	Percent            map[string]string `json:"percent,omitempty" yaml:"percent,omitempty"`                                // by resource; a fraction from 0 to 1, despite the name
	NetIO              map[string]string `json:"netio,omitempty" yaml:"netio,omitempty"`                                    // counters, under the KeyNet names
	Extension          any               `json:"extension,omitempty" yaml:"extension,omitempty"`                            // an object of additional numbers, under the keys below
}

// Resources that a view adds to NodeStats, from its extension.
const (
	ResourceGPU  = "gpu"
	ResourceDisk = "disk"
)

// Keys of NodeStats.Extension. A view shows their numbers unscaled.
const (
	KeyGPUUsedMemory  = "usedMemory"
	KeyGPUTotalMemory = "totalMemory"
	KeyGPUPercent     = "percent"
	KeyDiskUsed       = "diskUsed"
	KeyDiskTotal      = "diskTotal"
	KeyDiskPercent    = "diskPercent"
	KeyNetBytesSent   = "netBytesSent"
	KeyNetBytesRecv   = "netBytesRecv"
	KeyNetPacketsSent = "netPacketsSent"
	KeyNetPacketsRecv = "netPacketsRecv"
)
