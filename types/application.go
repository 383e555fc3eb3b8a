package types

import "time"

// Application is a set of services that a server deploys to the nodes it selects.
type Application struct {
	Name              string            `json:"name,omitempty" yaml:"name,omitempty" rules:"resourceName"`                                                                                       // unique in the namespace
	Type              string            `json:"type,omitempty" yaml:"type,omitempty" default:"container" rules:"omitempty,oneof=container function android helm yaml"`                           // an AppType constant
	Mode              string            `json:"mode,omitempty" yaml:"mode,omitempty" default:"kube" rules:"omitempty,oneof=kube native android"`                                                 // NodeModeKube or NodeModeNative
	Labels            map[string]string `json:"labels,omitempty" yaml:"labels,omitempty" rules:"validLabels"`                                                                                    // set on the application, not matched against nodes
	Namespace         string            `json:"namespace,omitempty" yaml:"namespace,omitempty"`                                                                                                  // the tenant
	CreationTimestamp time.Time         `json:"createTime" yaml:"createTime,omitempty"`                                                                                                          // set by the server
	Version           string            `json:"version,omitempty" yaml:"version,omitempty"`                                                                                                      // opaque; any change makes nodes redeploy
	Selector          string            `json:"selector,omitempty" yaml:"selector,omitempty"`                                                                                                    // a Kubernetes label selector for Node.Labels
	NodeSelector      string            `json:"nodeSelector,omitempty" yaml:"nodeSelector,omitempty"`                                                                                            // selects hosts inside a cluster node
	InitServices      ServiceList       `json:"initServices,omitempty" yaml:"initServices,omitempty" rules:"dive"`                                                                               // run to completion before Services start
	Services          ServiceList       `json:"services,omitempty" yaml:"services,omitempty" rules:"dive"`                                                                                       // run concurrently
	Volumes           []Volume          `json:"volumes,omitempty" yaml:"volumes,omitempty" rules:"dive"`                                                                                         // mountable by the services
	Description       string            `json:"description,omitempty" yaml:"description,omitempty"`                                                                                              // free text
	System            bool              `json:"system,omitempty,omitzero" yaml:"system,omitempty"`                                                                                               // part of the platform, so listed under "sysapps"
	CronStatus        CronStatusCode    `json:"cronStatus,omitempty,omitzero" yaml:"cronStatus,omitempty" rules:"min=0,max=2"`                                                                   // the state of a deployment scheduled for CronTime
	UpdateTime        time.Time         `json:"updateTime" yaml:"updateTime,omitempty"`                                                                                                          // set by the server
	CronTime          time.Time         `json:"cronTime" yaml:"cronTime,omitempty"`                                                                                                              // when a scheduled deployment starts
	HostNetwork       bool              `json:"hostNetwork,omitempty,omitzero" yaml:"hostNetwork,omitempty"`                                                                                     // share the host's network
	DNSPolicy         DNSPolicy         `json:"dnsPolicy,omitempty" yaml:"dnsPolicy,omitempty" default:"ClusterFirst" rules:"omitempty,oneof=ClusterFirst ClusterFirstWithHostNet Default None"` // as on a Kubernetes pod
	Replica           int               `json:"replica" yaml:"replica" rules:"min=0"`                                                                                                            // the instance count
	Workload          string            `json:"workload,omitempty" yaml:"workload,omitempty" rules:"omitempty,oneof=deployment statefulset daemonset job custom"`                                // a Workload constant
	JobConfig         *AppJobConfig     `json:"jobConfig,omitempty" yaml:"jobConfig,omitempty"`                                                                                                  // for WorkloadJob
	Ota               OtaInfo           `json:"ota" yaml:"ota,omitempty"`                                                                                                                        // for AppTypeAndroid
	AutoScaleCfg      *AutoScaleCfg     `json:"autoScaleCfg,omitempty" yaml:"autoScaleCfg,omitempty"`                                                                                            // nil keeps Replica fixed
	PreserveUpdates   bool              `json:"preserveUpdates,omitempty,omitzero" yaml:"preserveUpdates,omitempty"`                                                                             // keep changes that were made on the node
	DeployType        string            `json:"deployType,omitempty" yaml:"deployType,omitempty" rules:"omitempty,oneof=deployment statefulset daemonset job custom"`                            // what servers of February 2021 sent for Workload
}

// Values of Application.Type.
const (
	AppTypeContainer = "container" // container images, or programs in native mode
	AppTypeFunction  = "function"  // code for a function runtime
	AppTypeAndroid   = "android"   // a package installed over the air
	AppTypeHelm      = "helm"      // a Helm chart, held in a Configuration
	AppTypeYaml      = "yaml"      // Kubernetes manifests, held in a Configuration
)

// Values of Application.Workload: the Kubernetes controller that runs it.
const (
	WorkloadDeployment  = "deployment"
	WorkloadStatefulSet = "statefulset"
	WorkloadDaemonSet   = "daemonset"
	WorkloadJob         = "job"
	WorkloadCustom      = "custom"
)

// Values of Application.DeployType and AppStats.DeployType.
const (
	AppDeployTypeDeployment  = "deployment"
	AppDeployTypeStatefulSet = "statefulset"
	AppDeployTypeDaemonSet   = "daemonset"
)

// CustomAppNsLabel is the label that names the Kubernetes namespace of a Helm or YAML application.
const CustomAppNsLabel = "baetyl-custom-namespace"

// CronStatusCode is the state of a scheduled deployment.
type CronStatusCode int

// The states of a scheduled deployment.
const (
	CronNotSet   CronStatusCode = 0 // deploy immediately
	CronWait     CronStatusCode = 1 // CronTime is in the future
	CronFinished CronStatusCode = 2 // deployed at CronTime
)

// DNSPolicy is a Kubernetes pod's DNS policy.
type DNSPolicy string

// The DNS policies.
const (
	DNSClusterFirst            DNSPolicy = "ClusterFirst"            // cluster DNS, unless HostNetwork is set
	DNSClusterFirstWithHostNet DNSPolicy = "ClusterFirstWithHostNet" // cluster DNS, also with HostNetwork
	DNSDefault                 DNSPolicy = "Default"                 // the host's resolver settings
	DNSNone                    DNSPolicy = "None"                    // no resolver settings
)

// AppJobConfig configures an application with WorkloadJob.
type AppJobConfig struct {
	Completions   int    `json:"completions" yaml:"completions" rules:"min=0"`                                                                   // required successful runs
	Parallelism   int    `json:"parallelism,omitempty,omitzero" yaml:"parallelism,omitempty" rules:"min=0"`                                      // the maximum number of concurrent runs
	BackoffLimit  int    `json:"backoffLimit,omitempty,omitzero" yaml:"backoffLimit,omitempty" rules:"min=0"`                                    // retries before the job fails
	RestartPolicy string `json:"restartPolicy,omitempty" yaml:"restartPolicy,omitempty" default:"Never" rules:"omitempty,oneof=Never OnFailure"` // "Never" or "OnFailure"
}

// AutoScaleCfg scales the replica count with the load.
type AutoScaleCfg struct {
	MinReplicas int          `json:"minReplicas,omitempty,omitzero" yaml:"minReplicas,omitempty" rules:"min=0"`                          // the lower bound
	MaxReplicas int          `json:"maxReplicas,omitempty,omitzero" yaml:"maxReplicas,omitempty" rules:"omitempty,gtefield=MinReplicas"` // the upper bound
	Metrics     []MetricSpec `json:"metrics,omitempty" yaml:"metrics,omitempty" rules:"dive"`                                            // the highest resulting replica count applies
}

// MetricSpec is one metric that drives scaling.
type MetricSpec struct {
	Type     string          `json:"type,omitempty" yaml:"type,omitempty" default:"Resource" rules:"omitempty,oneof=Resource"` // which of the other fields is set
	Resource *ResourceMetric `json:"resource,omitempty" yaml:"resource,omitempty" rules:"required"`                            // for the type "Resource"
}

// ResourceMetric is a target for CPU or memory usage.
type ResourceMetric struct {
	Name               string `json:"name,omitempty" yaml:"name,omitempty" rules:"required"`                                                  // "cpu" or "memory"
	TargetType         string `json:"targetType,omitempty" yaml:"targetType,omitempty" rules:"required,oneof=Utilization AverageValue Value"` // "Value", "AverageValue" or "Utilization"
	Value              string `json:"value,omitempty" yaml:"value,omitempty" rules:"omitempty,quantity"`                                      // a quantity, for all instances together
	AverageValue       string `json:"averageValue,omitempty" yaml:"averageValue,omitempty" rules:"omitempty,quantity"`                        // a quantity, for each instance
	AverageUtilization int    `json:"averageUtilization,omitempty,omitzero" yaml:"averageUtilization,omitempty" rules:"min=0"`                // percent of the request
}

// Retry bounds the attempts at an operation.
type Retry struct {
	Max int `json:"max,omitempty,omitzero" yaml:"max,omitempty"` // the maximum number of attempts
}
