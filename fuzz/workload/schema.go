package workload

import "time"

// These mirror the edge API's wire form instead of importing it, so that the
// tests of every package, diff's included, can use workloads.

type report struct {
	Apps        []versioned          `json:"apps"`
	AppStats    []appStats           `json:"appstats"`
	Core        coreInfo             `json:"core"`
	Devices     []versioned          `json:"devices,omitempty"`
	ModeInfo    string               `json:"modeinfo"`
	Node        map[string]hostInfo  `json:"node"`
	NodeProps   map[string]any       `json:"nodeprops"`
	NodeStats   map[string]hostStats `json:"nodestats"`
	SysApps     []versioned          `json:"sysapps"`
	SysAppStats []appStats           `json:"sysappstats"`
	Time        time.Time            `json:"time"`
}

type desire struct {
	Apps      []versioned    `json:"apps"`
	Devices   []versioned    `json:"devices,omitempty"`
	NodeProps map[string]any `json:"nodeprops"`
	SysApps   []versioned    `json:"sysapps"`
}

type versioned struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type appStats struct {
	versioned
	DeployType string              `json:"deployType"`
	Status     string              `json:"status"`
	Instances  map[string]instance `json:"instances"`
}

type instance struct {
	Name       string      `json:"name"`
	AppName    string      `json:"appName"`
	Usage      resources   `json:"usage"`
	Status     string      `json:"status"`
	IP         string      `json:"ip"`
	NodeName   string      `json:"nodeName"`
	CreateTime time.Time   `json:"createTime"`
	Containers []container `json:"containers,omitempty"`
}

type container struct {
	Name  string    `json:"name"`
	Usage resources `json:"usage"`
	State string    `json:"state"`
}

type resources struct {
	CPU    string `json:"cpu"`
	Memory string `json:"memory"`
}

type coreInfo struct {
	GoVersion   string `json:"goVersion"`
	BinVersion  string `json:"binVersion"`
	GitRevision string `json:"gitRevision"`
}

type hostInfo struct {
	Hostname         string            `json:"hostname"`
	Address          string            `json:"address"`
	Arch             string            `json:"arch"`
	KernelVersion    string            `json:"kernelVer"`
	OS               string            `json:"os"`
	ContainerRuntime string            `json:"containerRuntime"`
	MachineID        string            `json:"machineID"`
	BootID           string            `json:"bootID"`
	SystemUUID       string            `json:"systemUUID"`
	OSImage          string            `json:"osImage"`
	Role             string            `json:"role"`
	Labels           map[string]string `json:"labels,omitempty"`
}

type hostStats struct {
	Ready     bool               `json:"ready"`
	Usage     resources          `json:"usage"`
	Capacity  resources          `json:"capacity"`
	Extension map[string]float64 `json:"extension,omitempty"`
}

type twinMeta struct {
	Channels []int  `json:"channels"`
	Location string `json:"location"`
	Serial   string `json:"serial"`
}
