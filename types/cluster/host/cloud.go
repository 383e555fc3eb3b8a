package host

import (
	"context"

	"github.com/fleetspec/fleetspec/types/cluster"
)

// CloudHost is a cloud provider's record of a machine.
type CloudHost struct {
	InstanceID   string `json:"instance_id,omitempty" toml:"instance_id,omitempty" protobuf:"bytes,1,opt,name=instance_id,proto3"`
	InstanceName string `json:"instance_name,omitempty" toml:"instance_name,omitempty" protobuf:"bytes,2,opt,name=instance_name,proto3"`
	PrivateIP    string `json:"private_ip,omitempty" toml:"private_ip,omitempty" protobuf:"bytes,3,opt,name=private_ip,proto3"`
	RawJson      string `json:"raw_json,omitempty" toml:"raw_json,omitempty" protobuf:"bytes,15,opt,name=raw_json,proto3"`
}

// CloudSyncEntry pairs a provider's machine with a host, and holds the action to take.
type CloudSyncEntry struct {
	InstanceID    string     `json:"instance_id,omitempty" toml:"instance_id,omitempty" protobuf:"bytes,1,opt,name=instance_id,proto3"`
	InstanceName  string     `json:"instance_name,omitempty" toml:"instance_name,omitempty" protobuf:"bytes,2,opt,name=instance_name,proto3"`
	CloudProvider *CloudHost `json:"cloud_provider,omitempty" toml:"cloud_provider,omitempty" protobuf:"bytes,7,opt,name=cloud_provider,proto3"`
	// Action holds CloudBound, CloudCreate or CloudBind.
	Action uint64 `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,8,opt,name=action,proto3"`
	ZoneID string `json:"zone_id,omitempty" toml:"zone_id,omitempty" protobuf:"bytes,9,opt,name=zone_id,proto3"`
}

// Values of CloudSyncEntry.Action.
const (
	CloudBound  uint64 = 1 << 1 // the machine and the host are paired
	CloudCreate uint64 = 1 << 2 // the machine needs a new host record
	CloudBind   uint64 = 1 << 3 // the machine is to be paired with a known host
)

// Driver connects a zone to the provider of its machines. Its methods may be
// called from many goroutines at once, though not for the same host. They must
// not change config, nor put its values in an error.
type Driver interface {
	// Name is the Name of the configs that are meant for this driver.
	Name() string
	// ConfigSpec describes the settings, for [cluster.Config.Apply].
	ConfigSpec() *cluster.ConfigSpec
	// CheckConfig returns an error if the driver cannot work with config.
	CheckConfig(ctx context.Context, config *cluster.Config) error
	// AllocateHost provisions the resources of h at the provider, and may record that in h.
	AllocateHost(ctx context.Context, config *cluster.Config, h *Host) error
	// FreeHost undoes AllocateHost.
	FreeHost(ctx context.Context, config *cluster.Config, h *Host) error
	// ListHosts returns the provider's machines.
	ListHosts(ctx context.Context, config *cluster.Config) ([]*CloudHost, error)
}
