package types

import "time"

// Node is one machine, or a small cluster that acts as one, with its shadow.
type Node struct {
	Namespace         string            `json:"namespace,omitempty" yaml:"namespace,omitempty"`                      // the tenant
	Name              string            `json:"name,omitempty" yaml:"name,omitempty" rules:"omitempty,resourceName"` // unique in the namespace
	Version           string            `json:"version,omitempty" yaml:"version,omitempty"`                          // opaque; changes with each write
	CreationTimestamp time.Time         `json:"createTime" yaml:"createTime,omitempty"`                              // set by the server
	Accelerator       string            `json:"accelerator,omitempty" yaml:"accelerator,omitempty"`                  // empty, or see IsLegalAcceleratorType
	Mode              SyncMode          `json:"mode,omitempty" yaml:"mode,omitempty"`                                // CloudMode or LocalMode
	NodeMode          string            `json:"nodeMode,omitempty" yaml:"nodeMode,omitempty"`                        // NodeModeKube, NodeModeNative or "android"
	Cluster           bool              `json:"cluster,omitempty,omitzero" yaml:"cluster,omitempty"`                 // it may have several hosts
	Labels            map[string]string `json:"labels,omitempty" yaml:"labels,omitempty" rules:"validLabels"`        // what Application.Selector matches
	Annotations       map[string]string `json:"annotations,omitempty" yaml:"annotations,omitempty"`                  // free-form
	Attributes        Attributes        `json:"attr,omitempty" yaml:"attr,omitempty"`                                // the server's settings, omitted from the view
	Report            Report            `json:"report,omitempty" yaml:"report,omitempty"`                            // the reported state
	Desire            Desire            `json:"desire,omitempty" yaml:"desire,omitempty"`                            // the desired state
	SysApps           []string          `json:"sysApps,omitempty" yaml:"sysApps,omitempty"`                          // the optional system applications to run
	Description       string            `json:"description,omitempty" yaml:"description,omitempty"`                  // free text
	Link              string            `json:"link,omitempty" yaml:"link,omitempty"`                                // the sync transport, such as MQTTLink
	CoreId            string            `json:"coreId,omitempty" yaml:"coreId,omitempty"`                            // identifies the node's core application
	GPUMetrics        bool              `json:"gpuMetrics,omitempty,omitzero" yaml:"gpuMetrics,omitempty"`           // sent only by servers of April 2021
	OptionalSysApps   []string          `json:"optionalSysApps,omitempty" yaml:"optionalSysApps,omitempty"`          // what servers of January 2021 sent for SysApps
}

// SyncMode selects whether the server or the node controls its applications.
type SyncMode string

// The sync modes.
const (
	CloudMode SyncMode = "cloud" // the node follows the server's desire
	LocalMode SyncMode = "local" // the node reports, and gets no desire
)

// Values of Node.NodeMode.
const (
	NodeModeKube   = "kube"   // as Kubernetes workloads
	NodeModeNative = "native" // as plain processes
)

// MQTTLink is the value of Node.Link for a node that syncs over MQTT.
const MQTTLink = "mqtt"

// Keys of Node.Attributes.
const (
	KeySyncMode         = "syncMode"
	KeyAccelerator      = "accelerator"
	KeyCluster          = "cluster"
	KeyOptionalSysApps  = "optionalSysApps"
	KeyNodeMode         = "nodeMode"
	KeyLink             = "link"
	KeyCoreId           = "coreId"
	BaetylCoreFrequency = "BaetylCoreFrequency" // seconds between reports
	BaetylCoreAPIPort   = "BaetylCoreAPIPort"
	BaetylCoreVersion   = "BaetylCoreVersion"
	BaetylAgentPort     = "BaetylAgentPort"
)

// Values of Node.Accelerator.
const (
	NVAccelerator        = "nvidia"
	JetsonAccelerator    = "jetson"
	AscendAccelerator    = "ascend"
	BitmainAccelerator   = "bitmain"
	CambriconAccelerator = "cambricon"
	KunLunAccelerator    = "kunlun"
)

// IsLegalAcceleratorType reports whether accelerator is one of the Accelerator constants.
func IsLegalAcceleratorType(accelerator string) bool {
	switch accelerator {
	case NVAccelerator, JetsonAccelerator, AscendAccelerator, BitmainAccelerator, CambriconAccelerator, KunLunAccelerator:
		return true
	}
	return false
}

// Names of the platform's system applications.
const (
	BaetylInit               = "baetyl-init"                // activates the node and installs the core
	BaetylCore               = "baetyl-core"                // the agent
	BaetylCoreAndroid        = "com.baidubce.baetyl.core"   // the agent's Android package
	BaetylBroker             = "baetyl-broker"              // the local MQTT broker
	BaetylFunction           = "baetyl-function"            // the gateway to the function runtimes
	BaetylRule               = "baetyl-rule"                // routes messages
	BaetylAgent              = "baetyl-agent"               // collects each host's metrics
	BaetylLog                = "baetyl-log"                 // forwards logs
	BaetylGPUMetrics         = "baetyl-accelerator-metrics" // collects accelerator metrics
	BaetylEkuiper            = "baetyl-ekuiper"             // processes streams
	BaetylOpcuaSimulator     = "baetyl-opcua-simulator"
	BaetylModbusTcpSimulator = "baetyl-modbus-tcp-simulator"
	BaetylModbusRtuSimulator = "baetyl-modbus-rtu-simulator"
)

// NodeProperty is a flat summary of a host, as strings.
type NodeProperty struct {
	HostName     string `json:"hostName"`
	Address      string `json:"address"`
	Arch         string `json:"arch"`
	OS           string `json:"os"`
	SystemUUID   string `json:"systemUUID"`
	NodeMode     string `json:"nodeMode"`
	NetBytesRecv string `json:"netBytesRecv"`
	NetBytesSent string `json:"netBytesSent"`
	NetPackRecv  string `json:"netPackRecv"` // packets
	NetPackSent  string `json:"netPackSent"` // packets
	DiskUse      string `json:"diskUse"`
	DistCap      string `json:"distCap"` // disk capacity; misspelled in the wire format
	MemoryUse    string `json:"memoryUse"`
	MemoryCap    string `json:"memoryCap"`
	CpuUse       string `json:"cpuUse"`
	CpuCap       string `json:"cpuCap"`
	State        string `json:"state" default:"online"`
}
