package pod

import (
	"slices"

	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
)

// BoxStatus is the state of a container, as reported by its host.
type BoxStatus struct {
	Name              string                 `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	ImageDriver       ImageDriver            `json:"image_driver,omitempty,omitzero" toml:"image_driver,omitempty" protobuf:"varint,2,opt,name=image_driver,proto3"`
	ImageOptions      []*cluster.Label       `json:"image_options,omitempty" toml:"image_options,omitempty" protobuf:"bytes,3,rep,name=image_options,proto3"`
	ResCPULimit       int32                  `json:"res_cpu_limit,omitempty,omitzero" toml:"res_cpu_limit,omitempty" protobuf:"varint,4,opt,name=res_cpu_limit,proto3"`
	ResMemLimit       int32                  `json:"res_mem_limit,omitempty,omitzero" toml:"res_mem_limit,omitempty" protobuf:"varint,5,opt,name=res_mem_limit,proto3"`
	Mounts            []*BoxMount            `json:"mounts,omitempty" toml:"mounts,omitempty" protobuf:"bytes,6,rep,name=mounts,proto3"`
	Ports             []*BoxPort             `json:"ports,omitempty" toml:"ports,omitempty" protobuf:"bytes,7,rep,name=ports,proto3"`
	Command           []string               `json:"command,omitempty" toml:"command,omitempty" protobuf:"bytes,8,rep,name=command,proto3"`
	Executors         []*BoxExecutor         `json:"executors,omitempty" toml:"executors,omitempty" protobuf:"bytes,9,rep,name=executors,proto3"`
	Action            opbits.Action          `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,10,opt,name=action,proto3"`
	Started           uint32                 `json:"started,omitempty,omitzero" toml:"started,omitempty" protobuf:"varint,11,opt,name=started,proto3"`
	Updated           uint32                 `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,12,opt,name=updated,proto3"`
	CPUSets           []int32                `json:"cpu_sets,omitempty" toml:"cpu_sets,omitempty" protobuf:"varint,13,rep,packed,name=cpu_sets,proto3" equal:"set"`
	NetworkMode       int32                  `json:"network_mode,omitempty,omitzero" toml:"network_mode,omitempty" protobuf:"varint,14,opt,name=network_mode,proto3"`
	NetworkIPv4       string                 `json:"network_ipv4,omitempty" toml:"network_ipv4,omitempty" protobuf:"bytes,15,opt,name=network_ipv4,proto3"`
	BlkioDeviceLimits map[string]*BlockLimit `json:"blkio_device_limits,omitempty" toml:"blkio_device_limits,omitempty" protobuf:"bytes,16,rep,name=blkio_device_limits,proto3" protobuf_key:"bytes,1,opt,name=key,proto3" protobuf_val:"bytes,2,opt,name=value,proto3"`
}

// Key returns the name.
func (s *BoxStatus) Key() string { return orZero(s).Name }

// BoxExecutor is the state of one executor in a container.
type BoxExecutor struct {
	Name         string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Phase        string `json:"phase,omitempty" toml:"phase,omitempty" protobuf:"bytes,2,opt,name=phase,proto3"`
	Retry        uint32 `json:"retry,omitempty,omitzero" toml:"retry,omitempty" protobuf:"varint,3,opt,name=retry,proto3"`
	ErrorCode    uint32 `json:"error_code,omitempty,omitzero" toml:"error_code,omitempty" protobuf:"varint,4,opt,name=error_code,proto3"`
	ErrorMessage string `json:"error_message,omitempty" toml:"error_message,omitempty" protobuf:"bytes,5,opt,name=error_message,proto3"`
}

// Key returns the name.
func (e *BoxExecutor) Key() string { return orZero(e).Name }

// ImageDriver is a container runtime, as a number.
type ImageDriver int32

// The container runtimes.
const (
	DriverUnknown ImageDriver = iota
	DriverDocker
	DriverRkt
	DriverPouch
)

var driverNames = [...]string{DriverDocker: "docker", DriverRkt: "rkt", DriverPouch: "pouch"}

// DriverNamed returns the driver whose String is name, or [DriverUnknown].
func DriverNamed(name string) ImageDriver {
	return ImageDriver(max(slices.Index(driverNames[:], name), 0))
}

// String returns the name that images and specs use for d, or "" if it has none.
func (d ImageDriver) String() string {
	if d < 0 || int(d) >= len(driverNames) {
		return ""
	}
	return driverNames[d]
}

// BlockLimit limits a container's use of one block device, per second.
type BlockLimit struct {
	Path      string `json:"path,omitempty" toml:"path,omitempty" protobuf:"bytes,1,opt,name=path,proto3"`
	ReadBps   int64  `json:"read_bps,omitempty,omitzero" toml:"read_bps,omitempty" protobuf:"varint,2,opt,name=read_bps,proto3"`
	ReadIops  int64  `json:"read_iops,omitempty,omitzero" toml:"read_iops,omitempty" protobuf:"varint,3,opt,name=read_iops,proto3"`
	WriteBps  int64  `json:"write_bps,omitempty,omitzero" toml:"write_bps,omitempty" protobuf:"varint,4,opt,name=write_bps,proto3"`
	WriteIops int64  `json:"write_iops,omitempty,omitzero" toml:"write_iops,omitempty" protobuf:"varint,5,opt,name=write_iops,proto3"`
}

// BoxPort is a container port and the host port it is published on.
type BoxPort struct {
	Name     string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3" equal:"-"`
	BoxPort  uint32 `json:"box_port,omitempty,omitzero" toml:"box_port,omitempty" protobuf:"varint,2,opt,name=box_port,proto3"`
	HostPort uint32 `json:"host_port,omitempty,omitzero" toml:"host_port,omitempty" protobuf:"varint,3,opt,name=host_port,proto3"`
}

// Key returns the box port.
func (p *BoxPort) Key() uint32 { return orZero(p).BoxPort }

// BoxMount is a host directory mounted in a container.
type BoxMount struct {
	Name      string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3" equal:"-"`
	ReadOnly  bool   `json:"read_only,omitempty,omitzero" toml:"read_only,omitempty" protobuf:"varint,2,opt,name=read_only,proto3"`
	MountPath string `json:"mount_path,omitempty" toml:"mount_path,omitempty" protobuf:"bytes,3,opt,name=mount_path,proto3"`
	HostDir   string `json:"host_dir,omitempty" toml:"host_dir,omitempty" protobuf:"bytes,4,opt,name=host_dir,proto3"`
}

// Key returns the mount path.
func (m *BoxMount) Key() string { return orZero(m).MountPath }

// EnvVar is an environment variable.
type EnvVar struct {
	Name  string `json:"name" toml:"name"`
	Value string `json:"value,omitempty" toml:"value,omitempty"`
}
