package app

// ServicePod is the services that one pod offers.
type ServicePod struct {
	PodID   string     `json:"pod_id,omitempty" toml:"pod_id,omitempty" protobuf:"bytes,1,opt,name=pod_id,proto3"`
	Ports   []*Service `json:"ports,omitempty" toml:"ports,omitempty" protobuf:"bytes,4,rep,name=ports,proto3"`
	Updated int64      `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,5,opt,name=updated,proto3" equal:"-"`
}

// Service is a port of a pod, and the replicas that serve it.
type Service struct {
	Port      uint32            `json:"port,omitempty,omitzero" toml:"port,omitempty" protobuf:"varint,1,opt,name=port,proto3"`
	Endpoints []*ServiceReplica `json:"endpoints,omitempty" toml:"endpoints,omitempty" protobuf:"bytes,2,rep,name=endpoints,proto3"`
	Updated   int64             `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,3,opt,name=updated,proto3" equal:"-"`
	Name      string            `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,5,opt,name=name,proto3"`
	Spec      string            `json:"spec,omitempty" toml:"spec,omitempty" protobuf:"bytes,6,opt,name=spec,proto3"`
	PodID     string            `json:"pod_id,omitempty" toml:"pod_id,omitempty" protobuf:"bytes,7,opt,name=pod_id,proto3"`
	AppID     string            `json:"app_id,omitempty" toml:"app_id,omitempty" protobuf:"bytes,8,opt,name=app_id,proto3"`
}

// ServiceBinding is another pod's service that this pod consumes.
type ServiceBinding struct {
	Port      uint32            `json:"port,omitempty,omitzero" toml:"port,omitempty" protobuf:"varint,1,opt,name=port,proto3"`
	PodID     string            `json:"pod_id,omitempty" toml:"pod_id,omitempty" protobuf:"bytes,2,opt,name=pod_id,proto3"`
	Endpoints []*ServiceReplica `json:"endpoints,omitempty" toml:"endpoints,omitempty" protobuf:"bytes,3,rep,name=endpoints,proto3"`
	Updated   int64             `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,4,opt,name=updated,proto3" equal:"-"`
}

// ServiceReplica is the endpoint of one replica.
type ServiceReplica struct {
	Rep     uint32 `json:"rep,omitempty,omitzero" toml:"rep,omitempty" protobuf:"varint,1,opt,name=rep,proto3"`
	IP      string `json:"ip,omitempty" toml:"ip,omitempty" protobuf:"bytes,2,opt,name=ip,proto3"`
	Port    uint32 `json:"port,omitempty,omitzero" toml:"port,omitempty" protobuf:"varint,3,opt,name=port,proto3"`
	VPCIPv4 string `json:"vpc_ipv4,omitempty" toml:"vpc_ipv4,omitempty" protobuf:"bytes,4,opt,name=vpc_ipv4,proto3"`
}

// ServicePort is a port that an app listens on, and how it is published.
type ServicePort struct {
	Name     string `json:"name,omitempty" toml:"name,omitempty"`
	BoxPort  uint16 `json:"box_port" toml:"box_port"`
	HostPort uint16 `json:"host_port,omitempty,omitzero" toml:"host_port,omitempty"`
	LANAddr  string `json:"lan_addr,omitempty" toml:"lan_addr,omitempty"`
	WANAddr  string `json:"wan_addr,omitempty" toml:"wan_addr,omitempty"`
	AppSpec  string `json:"app_spec,omitempty" toml:"app_spec,omitempty"`
}

// ServicePorts is a list keyed by box port.
type ServicePorts []*ServicePort
