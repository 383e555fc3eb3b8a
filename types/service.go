package types

// Service is one container or program of an application.
type Service struct {
	Name            string                 `json:"name,omitempty" yaml:"name,omitempty" rules:"serviceName"`                                                                      // unique in the application
	Hostname        string                 `json:"hostname,omitempty" yaml:"hostname,omitempty" rules:"omitempty,serviceName"`                                                    // inside the container
	Image           string                 `json:"image,omitempty" yaml:"image,omitempty"`                                                                                        // a container image, or a program in native mode
	Replica         int                    `json:"replica,omitempty,omitzero" yaml:"replica,omitempty" rules:"min=0"`                                                             // for servers that do not set Application.Replica
	VolumeMounts    []VolumeMount          `json:"volumeMounts,omitempty" yaml:"volumeMounts,omitempty" rules:"dive"`                                                             // each names one of Application.Volumes
	Ports           []ContainerPort        `json:"ports,omitempty" yaml:"ports,omitempty" rules:"dive"`                                                                           // the listening ports
	Devices         []Device               `json:"devices,omitempty" yaml:"devices,omitempty" rules:"dive"`                                                                       // host devices mapped into the container
	Args            []string               `json:"args,omitempty" yaml:"args,omitempty"`                                                                                          // replace the image's arguments
	Command         []string               `json:"command,omitempty" yaml:"command,omitempty"`                                                                                    // replaces the image's entry point
	WorkingDir      string                 `json:"workingDir,omitempty" yaml:"workingDir,omitempty"`                                                                              // replaces the image's directory
	Env             []Environment          `json:"env,omitempty" yaml:"env,omitempty" rules:"dive"`                                                                               // printed and logged unmasked: keep secrets in a Secret
	Resources       *Resources             `json:"resources,omitempty" yaml:"resources,omitempty"`                                                                                // nil means no limits
	Runtime         string                 `json:"runtime,omitempty" yaml:"runtime,omitempty"`                                                                                    // the container runtime, if not the default
	Labels          map[string]string      `json:"labels,omitempty" yaml:"labels,omitempty" rules:"validLabels"`                                                                  // set on each instance
	SecurityContext *SecurityContext       `json:"security,omitempty" yaml:"security,omitempty" yamlalias:"securityContext"`                                                      // nil means unprivileged
	HostNetwork     bool                   `json:"hostNetwork,omitempty,omitzero" yaml:"hostNetwork,omitempty"`                                                                   // share the host's network
	FunctionConfig  *ServiceFunctionConfig `json:"functionConfig,omitempty" yaml:"functionConfig,omitempty"`                                                                      // for AppTypeFunction
	Functions       []ServiceFunction      `json:"functions,omitempty" yaml:"functions,omitempty"`                                                                                // for AppTypeFunction
	JobConfig       *ServiceJobConfig      `json:"jobConfig,omitempty" yaml:"jobConfig,omitempty"`                                                                                // for servers that do not set Application.JobConfig
	Type            string                 `json:"type,omitempty" yaml:"type,omitempty" default:"deployment" rules:"omitempty,oneof=deployment statefulset daemonset job custom"` // a ServiceType constant
	LivenessProbe   *Probe                 `json:"livenessProbe,omitempty" yaml:"livenessProbe,omitempty"`                                                                        // a failure restarts the service
	ReadinessProbe  *Probe                 `json:"readinessProbe,omitempty" yaml:"readinessProbe,omitempty"`                                                                      // a failure removes it from load balancing
	StartupProbe    *Probe                 `json:"startupProbe,omitempty" yaml:"StartupProbe,omitempty"`                                                                          // delays the other probes until it passes
	ImagePullPolicy PullPolicy             `json:"imagePullPolicy,omitempty" yaml:"imagePullPolicy,omitempty" rules:"omitempty,oneof=Always IfNotPresent Never"`                  // empty selects the Kubernetes default
}

// Values of Service.Type, which Application.Workload supersedes.
const (
	ServiceTypeDeployment  = "deployment"
	ServiceTypeStatefulSet = "statefulset"
	ServiceTypeDaemonSet   = "daemonset"
)

// PullPolicy says when to pull an image.
type PullPolicy string

// The pull policies.
const (
	PullAlways       PullPolicy = "Always"
	PullIfNotPresent PullPolicy = "IfNotPresent"
	PullNever        PullPolicy = "Never"
)

// ContainerPort is a port that a service listens on, and how it is exposed.
type ContainerPort struct {
	HostPort      int32  `json:"hostPort,omitempty,omitzero" yaml:"hostPort,omitempty" rules:"omitempty,portNumber"`                                             // 0 publishes no host port
	ContainerPort int32  `json:"containerPort,omitempty,omitzero" yaml:"containerPort,omitempty" rules:"portNumber"`                                             // inside the container
	Protocol      string `json:"protocol,omitempty" yaml:"protocol,omitempty" rules:"omitempty,oneof=TCP UDP SCTP"`                                              // "TCP" (or empty), "UDP" or "SCTP"
	HostIP        string `json:"hostIP,omitempty" yaml:"hostIP,omitempty" rules:"omitempty,ip"`                                                                  // the address that HostPort binds to
	ServiceType   string `json:"serviceType,omitempty" yaml:"serviceType,omitempty" default:"ClusterIP" rules:"omitempty,oneof=ClusterIP NodePort LoadBalancer"` // the Kubernetes Service type
	NodePort      int32  `json:"nodePort,omitempty,omitzero" yaml:"nodePort,omitempty" rules:"omitempty,portNumber"`                                             // for the type "NodePort"
}

// Device is a device file of the host that a service may use.
type Device struct {
	DevicePath  string `json:"devicePath,omitempty" yaml:"devicePath,omitempty" rules:"required"` // such as /dev/ttyUSB0
	Policy      string `json:"policy,omitempty" yaml:"policy,omitempty"`                          // access rights
	Description string `json:"description,omitempty" yaml:"description,omitempty"`                // free text
}

// Environment is one environment variable.
type Environment struct {
	Name  string `json:"name,omitempty" yaml:"name,omitempty" rules:"required"`
	Value string `json:"value,omitempty" yaml:"value,omitempty"`
}

// Resources holds Kubernetes quantities by resource name, such as "cpu": "250m".
type Resources struct {
	Limits   map[string]string `json:"limits,omitempty" yaml:"limits,omitempty" rules:"quantities"`     // the maximum usage
	Requests map[string]string `json:"requests,omitempty" yaml:"requests,omitempty" rules:"quantities"` // the reserved amounts
}

// SecurityContext holds a service's privileges.
type SecurityContext struct {
	Privileged bool `json:"privileged,omitempty,omitzero" yaml:"privileged,omitempty"` // full access to the host
}

// ServiceFunctionConfig names a function service and its language.
type ServiceFunctionConfig struct {
	Name    string `json:"name,omitempty" yaml:"name,omitempty" rules:"resourceName"` // the name that callers invoke
	Runtime string `json:"runtime,omitempty" yaml:"runtime,omitempty"`                // such as "python3"
}

// ServiceFunction is one entry point of a function service.
type ServiceFunction struct {
	Name    string `json:"name,omitempty" yaml:"name,omitempty"`       // the name that callers invoke
	Handler string `json:"handler,omitempty" yaml:"handler,omitempty"` // such as "index.handler"
	CodeDir string `json:"codedir,omitempty" yaml:"codedir,omitempty"` // the directory that contains Handler
}

// ServiceJobConfig is [AppJobConfig] for a single service.
type ServiceJobConfig struct {
	Completions   int    `json:"completions,omitempty,omitzero" yaml:"completions,omitempty" rules:"min=0"`                                      // required successful runs
	Parallelism   int    `json:"parallelism,omitempty,omitzero" yaml:"parallelism,omitempty" rules:"min=0"`                                      // the maximum number of concurrent runs
	BackoffLimit  int    `json:"backoffLimit,omitempty,omitzero" yaml:"backoffLimit,omitempty" rules:"min=0"`                                    // retries before the job fails
	RestartPolicy string `json:"restartPolicy,omitempty" yaml:"restartPolicy,omitempty" default:"Never" rules:"omitempty,oneof=Never OnFailure"` // "Never" or "OnFailure"
}
