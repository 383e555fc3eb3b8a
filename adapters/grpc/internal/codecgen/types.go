package main

import (
	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// roots has a field for each message that no other message contains.
type roots struct {
	_ app.Dependency
	_ app.ServiceBinding
	_ app.ServicePod
	_ cluster.ConfigSpec
	_ cluster.MessageMeta
	_ cluster.ServiceReply
	_ host.Assignment
	_ host.CloudSyncEntry
	_ host.ConfigReply
	_ host.ConfigRequest
	_ host.JoinRequest
	_ host.List
	_ host.NetworkInstance
	_ host.Zone
	_ pod.BoxStatus
	_ pod.Deploy
	_ pod.Failover
	_ pod.Mail
	_ pod.Payment
	_ pod.SystemVolume
	_ pod.Transfer
	_ stats.Index
}
