package types

// Probe is a health check, with the JSON of a Kubernetes probe. Its YAML is
// read in Kubernetes' spelling or Baetyl's, and written in Baetyl's.
type Probe struct {
	ProbeHandler                  `json:",inline" yaml:"probehandler" yamlalias:"handler"`
	InitialDelaySeconds           int32  `json:"initialDelaySeconds,omitempty,omitzero" yaml:"initialdelayseconds" rules:"min=0"`                      // before the first check
	TimeoutSeconds                int32  `json:"timeoutSeconds,omitempty,omitzero" yaml:"timeoutseconds" rules:"min=0"`                                // for each check
	PeriodSeconds                 int32  `json:"periodSeconds,omitempty,omitzero" yaml:"periodseconds" rules:"min=0"`                                  // between checks
	SuccessThreshold              int32  `json:"successThreshold,omitempty,omitzero" yaml:"successthreshold" rules:"min=0"`                            // consecutive successes that mean healthy
	FailureThreshold              int32  `json:"failureThreshold,omitempty,omitzero" yaml:"failurethreshold" rules:"min=0"`                            // consecutive failures that mean unhealthy
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty" yaml:"terminationgraceperiodseconds" rules:"omitempty,min=1"` // the shutdown timeout after a failure
}

// ProbeHandler is the action of a probe. Exactly one field is set.
type ProbeHandler struct {
	Exec      *ExecAction      `json:"exec,omitempty" yaml:"exec"`
	HTTPGet   *HTTPGetAction   `json:"httpGet,omitempty" yaml:"httpget"`
	TCPSocket *TCPSocketAction `json:"tcpSocket,omitempty" yaml:"tcpsocket"`
	GRPC      *GRPCAction      `json:"grpc,omitempty" yaml:"grpc"`
}

// Handler is the name that ProbeHandler had before Kubernetes 1.23.
type Handler = ProbeHandler

// ExecAction succeeds when a command exits with 0.
type ExecAction struct {
	Command []string `json:"command,omitempty" yaml:"command" rules:"required,min=1"` // run without a shell
}

// HTTPGetAction succeeds on a status from 200 to 399.
type HTTPGetAction struct {
	Path        string       `json:"path,omitempty" yaml:"path"`
	Port        IntOrString  `json:"port" yaml:"port" rules:"portOrName"`                               // a number, or the name of a port
	Host        string       `json:"host,omitempty" yaml:"host"`                                        // empty means the instance
	Scheme      URIScheme    `json:"scheme,omitempty" yaml:"scheme" rules:"omitempty,oneof=HTTP HTTPS"` // empty means HTTP
	HTTPHeaders []HTTPHeader `json:"httpHeaders,omitempty" yaml:"httpheaders" rules:"dive"`             // sent with the request
}

// URIScheme is the scheme of an HTTP probe.
type URIScheme string

// The schemes.
const (
	URISchemeHTTP  URIScheme = "HTTP"
	URISchemeHTTPS URIScheme = "HTTPS"
)

// HTTPHeader is one request header of a probe.
type HTTPHeader struct {
	Name  string `json:"name" yaml:"name" rules:"required"`
	Value string `json:"value" yaml:"value"`
}

// TCPSocketAction succeeds when a connection opens.
type TCPSocketAction struct {
	Port IntOrString `json:"port" yaml:"port" rules:"portOrName"` // a number, or the name of a port
	Host string      `json:"host,omitempty" yaml:"host"`          // empty means the instance
}

// GRPCAction calls the standard gRPC health service.
type GRPCAction struct {
	Port    int32   `json:"port" yaml:"port" rules:"portNumber"`
	Service *string `json:"service" yaml:"service"` // nil checks the whole server
}
