package kvkey

import (
	"fmt"

	"github.com/fleetspec/fleetspec/version"
)

// Zone is the key of a zone.
func Zone(zoneID string) (string, error) {
	return buildTreeKey("ing/sys/zone", checkZoneID(zoneID))
}

// ZonePrefix starts every [Zone] key.
func ZonePrefix() string { return "4/ing/sys/zone/" }

// DestroyedZone is the key of a zone that was destroyed.
func DestroyedZone(zoneID string) (string, error) {
	return buildFlatKey("ing:sys:zone", checkZoneID(zoneID))
}

// DestroyedZonePrefix starts every [DestroyedZone] key.
func DestroyedZonePrefix() string { return "ing:sys:zone:" }

// Cell is the key of a cell.
func Cell(zoneID, cellID string) (string, error) {
	return buildTreeKey("ing/sys/cell", checkZoneID(zoneID), checkCellID(cellID))
}

// CellPrefix starts the [Cell] keys of one zone.
func CellPrefix(zoneID string) (string, error) {
	return buildTreeKey("ing/sys/cell", checkZoneID(zoneID), prefixEnd)
}

// DestroyedCell is the key of a cell that was destroyed.
func DestroyedCell(zoneID, cellID string) (string, error) {
	return buildFlatKey("ing:sys:cell", checkZoneID(zoneID), checkCellID(cellID))
}

// DestroyedCellPrefix starts the [DestroyedCell] keys of one zone.
func DestroyedCellPrefix(zoneID string) (string, error) {
	return buildFlatKey("ing:sys:cell", checkZoneID(zoneID), prefixEnd)
}

// Host is the key of a host.
func Host(zoneID, hostID string) (string, error) {
	return buildTreeKey("ing/sys/host", checkZoneID(zoneID), checkHostID(hostID))
}

// HostPrefix starts the [Host] keys of one zone.
func HostPrefix(zoneID string) (string, error) {
	return buildTreeKey("ing/sys/host", checkZoneID(zoneID), prefixEnd)
}

// DestroyedHost is the key of a host that was destroyed.
func DestroyedHost(zoneID, hostID string) (string, error) {
	return buildFlatKey("ing:sys:host:rm", checkZoneID(zoneID), checkHostID(hostID))
}

// DestroyedHostPrefix starts the [DestroyedHost] keys of one zone.
func DestroyedHostPrefix(zoneID string) (string, error) {
	return buildFlatKey("ing:sys:host:rm", checkZoneID(zoneID), prefixEnd)
}

// SysConfig is the key of a group of system settings, whose name is a path.
func SysConfig(name string) (string, error) {
	return buildFlatKey("ing:sys:config", checkPath("config name", name))
}

// SysConfigPrefix starts every [SysConfig] key.
func SysConfigPrefix() string { return "ing:sys:config:" }

// PodSpec is the key of a catalog entry. Its kind is a path, such as "plan" or
// "res/compute".
func PodSpec(kind, specID string) (string, error) {
	return buildTreeKey("ing/ps", checkPath("spec kind", kind), checkSpecID(specID))
}

// PodSpecPrefix starts the [PodSpec] keys of one kind.
func PodSpecPrefix(kind string) (string, error) {
	return buildTreeKey("ing/ps", checkPath("spec kind", kind), prefixEnd)
}

// Image is the key of a box image, whose name is a path.
func Image(name, tag string) (string, error) {
	return buildFlatKey("ing:box:image", checkPath("image name", name), checkID("image tag", tag))
}

// ImagePrefix starts the [Image] keys of one image name.
func ImagePrefix(name string) (string, error) {
	return buildFlatKey("ing:box:image", checkPath("image name", name), prefixEnd)
}

// Pod is the key of a pod.
func Pod(podID string) (string, error) {
	return buildTreeKey("ing/pi", checkPodID(podID))
}

// PodPrefix starts every [Pod] key.
func PodPrefix() string { return "3/ing/pi/" }

// DestroyedPod is the key of a pod that was destroyed.
func DestroyedPod(podID string) (string, error) {
	return buildFlatKey("ing:pod:rm", checkPodID(podID))
}

// DestroyedPodPrefix starts every [DestroyedPod] key.
func DestroyedPodPrefix() string { return "ing:pod:rm:" }

// PodTransfer is the key of a pod's pending change of owner.
func PodTransfer(podID string) (string, error) {
	return buildFlatKey("ing:pod:ut", checkPodID(podID))
}

// PodTransferPrefix starts every [PodTransfer] key.
func PodTransferPrefix() string { return "ing:pod:ut:" }

// PodStatus is the key of the status that a zone reported for a pod.
func PodStatus(zoneID, podID string) (string, error) {
	return buildFlatKey("ing:z", checkZoneID(zoneID), newLiteral("pst"), checkPodID(podID))
}

// PodStatusPrefix starts the [PodStatus] keys of one zone.
func PodStatusPrefix(zoneID string) (string, error) {
	return buildFlatKey("ing:z", checkZoneID(zoneID), newLiteral("pst"), prefixEnd)
}

// QueuedPod is the key of a changed pod that is queued for its zone.
func QueuedPod(zoneID, cellID, podID string) (string, error) {
	return buildFlatKey("ing:queue:pod", checkZoneID(zoneID), checkCellID(cellID), checkPodID(podID))
}

// QueuedPodPrefix starts the [QueuedPod] keys of one cell.
func QueuedPodPrefix(zoneID, cellID string) (string, error) {
	return buildFlatKey("ing:queue:pod", checkZoneID(zoneID), checkCellID(cellID), prefixEnd)
}

// AppSpec is the key of an app spec.
func AppSpec(specID string) (string, error) {
	return buildTreeKey("ing/as", checkSpecID(specID))
}

// AppSpecPrefix starts every [AppSpec] key.
func AppSpecPrefix() string { return "3/ing/as/" }

// AppSpecVersion is the key of one version of an app spec, written as
// [version.ParseSpec] reads it. The keys sort by version.
func AppSpecVersion(specID, specVersion string) (string, error) {
	return buildFlatKey("ing:asv", checkSpecID(specID), formatVersion(specVersion))
}

// AppSpecVersionPrefix starts the [AppSpecVersion] keys of one spec.
func AppSpecVersionPrefix(specID string) (string, error) {
	return buildFlatKey("ing:asv", checkSpecID(specID), prefixEnd)
}

// App is the key of an app instance.
func App(appID string) (string, error) {
	return buildTreeKey("ing/ai", checkAppID(appID))
}

// AppPrefix starts every [App] key.
func AppPrefix() string { return "3/ing/ai/" }

// DestroyedApp is the key of an app instance that was destroyed.
func DestroyedApp(appID string) (string, error) {
	return buildFlatKey("ing:app:rm", checkAppID(appID))
}

// DestroyedAppPrefix starts every [DestroyedApp] key.
func DestroyedAppPrefix() string { return "ing:app:rm:" }

// ImageSearchPrefix starts the keys of all images whose names begin with start,
// so "acme/base" finds "acme/base2" too. An empty start finds every image.
func ImageSearchPrefix(start string) (string, error) {
	// A valid prefix followed by a letter is a valid name.
	if checkPath("", start+"x").err != nil {
		return "", newInvalidPart("image search", start, "must be a prefix of a valid image name").err
	}
	return buildFlatKey("ing:box:image", newLiteral(start))
}

// Resource is the key of a resource, whose name is a path such as
// "domain/example.test".
func Resource(name string) (string, error) {
	return buildTreeKey("ing/rs", checkPath("resource name", name))
}

// ResourcePrefix starts the [Resource] keys directly in a directory, such as "domain".
func ResourcePrefix(directory string) (string, error) {
	return buildTreeKey("ing/rs", checkPath("resource directory", directory), prefixEnd)
}

// RootResourcePrefix starts the [Resource] keys that are in no directory.
func RootResourcePrefix() string { return "3/ing/rs/" }

func formatVersion(text string) part {
	v, err := version.ParseSpec(text)
	if err != nil {
		return part{err: fmt.Errorf("%w spec version: %w", ErrInvalid, err)}
	}
	return newLiteral(v.Key())
}
