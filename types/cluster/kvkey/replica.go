package kvkey

import (
	"fmt"
	"math"
	"strconv"

	"github.com/fleetspec/fleetspec/internal/pattern"
)

// Replica returns the name of a pod's replica inside keys, such as
// "5e1f0c9a7b3d2468.000a". Replicas are numbered from 0 to 65535.
func Replica(podID string, replica uint32) (string, error) {
	p := formatReplica(checkPodID(podID), ".", replica)
	return p.text, p.err
}

// ReplicaName is [Replica] with '-' for '.', as used in container and host names.
func ReplicaName(podID string, replica uint32) (string, error) {
	p := formatReplica(checkPodID(podID), "-", replica)
	return p.text, p.err
}

// ValidReplica reports whether key is what [Replica] returns for a regular pod id,
// which has 16 to 24 hex digits.
func ValidReplica(key string) bool { return pattern.ReplicaKey.Match(key) }

// CachedReplica is the key of a replica that is bound to this host.
func CachedReplica(podID string, replica uint32) (string, error) {
	return buildFlatKey("inl:pod:bind", formatReplica(checkLongPodID(podID), ".", replica))
}

// CachedReplicaPrefix starts every [CachedReplica] key.
func CachedReplicaPrefix() string { return "inl:pod:bind:" }

func formatReplica(podID part, separator string, replica uint32) part {
	if podID.err != nil {
		return podID
	}
	if replica > math.MaxUint16 {
		return newInvalidPart("replica", strconv.FormatUint(uint64(replica), 10), "must be at most 65535")
	}
	return newLiteral(fmt.Sprintf("%s%s%04x", podID.text, separator, replica))
}
