package host

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// JoinRequest tells a host which zone to join. SecretKey must be the host's own.
type JoinRequest struct {
	Name                 string               `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Action               opbits.HostSetup     `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,2,opt,name=action,proto3"`
	ZoneID               string               `json:"zone_id,omitempty" toml:"zone_id,omitempty" protobuf:"bytes,3,opt,name=zone_id,proto3"`
	CellID               string               `json:"cell_id,omitempty" toml:"cell_id,omitempty" protobuf:"bytes,4,opt,name=cell_id,proto3"`
	PeerLANAddr          string               `json:"peer_lan_addr,omitempty" toml:"peer_lan_addr,omitempty" protobuf:"bytes,5,opt,name=peer_lan_addr,proto3"`
	SecretKey            cluster.SecretString `json:"secret_key,omitempty" toml:"secret_key,omitempty" protobuf:"bytes,6,opt,name=secret_key,proto3"`
	ZoneMasters          []string             `json:"zone_masters,omitempty" toml:"zone_masters,omitempty" protobuf:"bytes,7,rep,name=zone_masters,proto3"`
	ZoneIamServiceURL    string               `json:"zone_iam_service_url,omitempty" toml:"zone_iam_service_url,omitempty" protobuf:"bytes,8,opt,name=zone_iam_service_url,proto3"`
	ZoneInpackServiceURL string               `json:"zone_inpack_service_url,omitempty" toml:"zone_inpack_service_url,omitempty" protobuf:"bytes,9,opt,name=zone_inpack_service_url,proto3"`
}

// ConfigRequest asks a zone's master to register a host.
type ConfigRequest struct {
	Action    uint64               `json:"action,omitempty,omitzero" toml:"action,omitempty" protobuf:"varint,2,opt,name=action,proto3"`
	ID        string               `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,3,opt,name=id,proto3"`
	CellID    string               `json:"cell_id,omitempty" toml:"cell_id,omitempty" protobuf:"bytes,4,opt,name=cell_id,proto3"`
	LANAddr   string               `json:"lan_addr,omitempty" toml:"lan_addr,omitempty" protobuf:"bytes,5,opt,name=lan_addr,proto3"`
	SecretKey cluster.SecretString `json:"secret_key,omitempty" toml:"secret_key,omitempty" protobuf:"bytes,6,opt,name=secret_key,proto3"`
}

// ConfigReply returns the zone and cell of a host.
type ConfigReply struct {
	ZoneID        string   `json:"zone_id,omitempty" toml:"zone_id,omitempty" protobuf:"bytes,3,opt,name=zone_id,proto3"`
	CellID        string   `json:"cell_id,omitempty" toml:"cell_id,omitempty" protobuf:"bytes,4,opt,name=cell_id,proto3"`
	ZoneMainNodes []string `json:"zone_main_nodes,omitempty" toml:"zone_main_nodes,omitempty" protobuf:"bytes,5,rep,name=zone_main_nodes,proto3"`
}

// Assignment is the master's reply to a status report: what the host should run.
// A master that is not the leader sends only Masters.
type Assignment struct {
	Masters *Masters `json:"masters,omitempty" toml:"masters,omitempty" protobuf:"bytes,2,opt,name=masters,proto3"`
	// ExpPods holds replicas as JSON; see [Assignment.Replicas].
	ExpPods              cluster.SecretStrings `json:"exp_pods,omitempty" toml:"exp_pods,omitempty" protobuf:"bytes,5,rep,name=exp_pods,proto3"`
	ZoneInpackServiceURL string                `json:"zone_inpack_service_url,omitempty" toml:"zone_inpack_service_url,omitempty" protobuf:"bytes,7,opt,name=zone_inpack_service_url,proto3"`
	ExpBoxRemoves        []string              `json:"exp_box_removes,omitempty" toml:"exp_box_removes,omitempty" protobuf:"bytes,8,rep,name=exp_box_removes,proto3"`
	ExpBoxStops          []string              `json:"exp_box_stops,omitempty" toml:"exp_box_stops,omitempty" protobuf:"bytes,9,rep,name=exp_box_stops,proto3"`
	ImageServices        []*ImageService       `json:"image_services,omitempty" toml:"image_services,omitempty" protobuf:"bytes,10,rep,name=image_services,proto3"`
	NetworkDomainName    string                `json:"network_domain_name,omitempty" toml:"network_domain_name,omitempty" protobuf:"bytes,11,opt,name=network_domain_name,proto3"`
	NetworkVPCBridge     string                `json:"network_vpc_bridge,omitempty" toml:"network_vpc_bridge,omitempty" protobuf:"bytes,12,opt,name=network_vpc_bridge,proto3"`
	NetworkVPCInstance   string                `json:"network_vpc_instance,omitempty" toml:"network_vpc_instance,omitempty" protobuf:"bytes,13,opt,name=network_vpc_instance,proto3"`
	ZoneNetworkMap       *NetworkMap           `json:"zone_network_map,omitempty" toml:"zone_network_map,omitempty" protobuf:"bytes,14,opt,name=zone_network_map,proto3"`
}

// Replicas decodes and normalizes ExpPods. One invalid entry fails the call, so
// that a host never acts on a partial list. The error quotes no secret.
func (a *Assignment) Replicas() ([]*pod.Replica, error) {
	if a == nil {
		return nil, nil
	}
	replicas := make([]*pod.Replica, len(a.ExpPods))
	for i, text := range a.ExpPods {
		err := codec.Unmarshal([]byte(text), &replicas[i], jsonvalue.PlainNumbers)
		if err == nil && replicas[i] == nil {
			err = errNullReplica
		}
		if err == nil {
			err = replicas[i].Normalize()
		}
		if err != nil {
			return nil, wrapReplicaError(i, err)
		}
	}
	return replicas, nil
}

// SetReplicas encodes replicas as ExpPods, secrets included.
func (a *Assignment) SetReplicas(replicas []*pod.Replica) error {
	if a == nil {
		return errors.New("assignment is nil")
	}
	var texts []string
	for i, replica := range replicas {
		if replica == nil {
			return wrapReplicaError(i, errNullReplica)
		}
		text, err := json.Marshal(replica)
		if err != nil {
			return wrapReplicaError(i, err)
		}
		texts = append(texts, string(text))
	}
	a.ExpPods = texts
	return nil
}

var errNullReplica = errors.New("must be a replica, not null")

func wrapReplicaError(i int, err error) error { return fmt.Errorf("exp_pods[%d]: %w", i, err) }
