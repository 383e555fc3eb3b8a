package kvkey

import "time"

// LocalZone is the key of the zone's own record.
func LocalZone(zoneID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/zone/info"))
}

// LocalDestroyedZone is the key of that record once the zone is destroyed.
func LocalDestroyedZone(zoneID string) (string, error) {
	return buildFlatKey("inz", checkZoneID(zoneID), newLiteral("sys:zone:info"))
}

// LocalCell is the key of a cell.
func LocalCell(zoneID, cellID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/cell"), checkCellID(cellID))
}

// LocalCellPrefix starts the [LocalCell] keys of one zone.
func LocalCellPrefix(zoneID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/cell"), prefixEnd)
}

// LocalDestroyedCell is the key of a cell that was destroyed.
func LocalDestroyedCell(zoneID, cellID string) (string, error) {
	return buildFlatKey("inz", checkZoneID(zoneID), newLiteral("sys:cell"), checkCellID(cellID))
}

// LocalDestroyedCellPrefix starts the [LocalDestroyedCell] keys of one zone.
func LocalDestroyedCellPrefix(zoneID string) (string, error) {
	return buildFlatKey("inz", checkZoneID(zoneID), newLiteral("sys:cell"), prefixEnd)
}

// LocalHost is the key of a host.
func LocalHost(zoneID, hostID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/host"), checkHostID(hostID))
}

// LocalHostPrefix starts the [LocalHost] keys of one zone.
func LocalHostPrefix(zoneID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/host"), prefixEnd)
}

// LocalDestroyedHost is the key of a host that was destroyed.
func LocalDestroyedHost(zoneID, hostID string) (string, error) {
	return buildFlatKey("inz", checkZoneID(zoneID), newLiteral("sys:host:rm"), checkHostID(hostID))
}

// LocalDestroyedHostPrefix starts the [LocalDestroyedHost] keys of one zone.
func LocalDestroyedHostPrefix(zoneID string) (string, error) {
	return buildFlatKey("inz", checkZoneID(zoneID), newLiteral("sys:host:rm"), prefixEnd)
}

// LocalHostSecret is the key of a host's secret key. Never log the value there.
func LocalHostSecret(zoneID, hostID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/hostkey"), checkHostID(hostID))
}

// LocalHostSecretPrefix starts the [LocalHostSecret] keys of one zone.
func LocalHostSecretPrefix(zoneID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/hostkey"), prefixEnd)
}

// LocalHostStats is the key of a page of a host's samples. The keys sort by time.
func LocalHostStats(zoneID, hostID string, at time.Time) (string, error) {
	return buildFlatKey("inz:sys:host:stats", checkZoneID(zoneID), checkHostID(hostID), formatTime(at))
}

// LocalHostStatsPrefix starts the [LocalHostStats] keys of one host.
func LocalHostStatsPrefix(zoneID, hostID string) (string, error) {
	return buildFlatKey("inz:sys:host:stats", checkZoneID(zoneID), checkHostID(hostID), prefixEnd)
}

// LocalMaster is the key of one of the zone's masters.
func LocalMaster(zoneID, hostID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/zm/node"), checkHostID(hostID))
}

// LocalMasterPrefix starts the [LocalMaster] keys of one zone.
func LocalMasterPrefix(zoneID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("sys/zm/node"), prefixEnd)
}

// LocalLeader is the key of the id of the leading master.
func LocalLeader(zoneID string) (string, error) {
	return buildFlatKey("inz:sys:zm:leader", checkZoneID(zoneID))
}

// LocalPod is the key of a pod.
func LocalPod(zoneID, podID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("pi"), checkPodID(podID))
}

// LocalPodPrefix starts the [LocalPod] keys of one zone.
func LocalPodPrefix(zoneID string) (string, error) {
	return buildTreeKey("inz", checkZoneID(zoneID), newLiteral("pi"), prefixEnd)
}

// LocalDestroyedPod is the key of a pod that was destroyed.
func LocalDestroyedPod(zoneID, podID string) (string, error) {
	return buildFlatKey("inz:pod:rm", checkZoneID(zoneID), checkPodID(podID))
}

// LocalDestroyedPodPrefix starts the [LocalDestroyedPod] keys of one zone.
func LocalDestroyedPodPrefix(zoneID string) (string, error) {
	return buildFlatKey("inz:pod:rm", checkZoneID(zoneID), prefixEnd)
}

// LocalPodStatus is the key of a pod's status.
func LocalPodStatus(zoneID, podID string) (string, error) {
	return buildFlatKey("inz:pod:status", checkZoneID(zoneID), checkLongPodID(podID))
}

// LocalPodStatusPrefix starts the [LocalPodStatus] keys of one zone.
func LocalPodStatusPrefix(zoneID string) (string, error) {
	return buildFlatKey("inz:pod:status", checkZoneID(zoneID), prefixEnd)
}

// LocalReplicaStats is the key of a page of a replica's named samples. The keys
// sort by time.
func LocalReplicaStats(zoneID, podID string, replica uint32, name string, at time.Time) (string, error) {
	return buildFlatKey("inz:pod:stats", checkZoneID(zoneID), formatReplica(checkPodID(podID), ".", replica), checkID("stats name", name), formatTime(at))
}

// LocalReplicaStatsPrefix starts the [LocalReplicaStats] keys of one replica and name.
func LocalReplicaStatsPrefix(zoneID, podID string, replica uint32, name string) (string, error) {
	return buildFlatKey("inz:pod:stats", checkZoneID(zoneID), formatReplica(checkPodID(podID), ".", replica), checkID("stats name", name), prefixEnd)
}

// LocalMail is the key of a message that is queued for sending.
func LocalMail(mailID string) (string, error) {
	return buildFlatKey("inz:msg:queue", checkID("mail id", mailID))
}

// LocalMailPrefix starts every [LocalMail] key.
func LocalMailPrefix() string { return "inz:msg:queue:" }
