package pod_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
	"github.com/fleetspec/fleetspec/types/keyed"
)

func TestReplicaStatuses(t *testing.T) {
	s := vectors.Decode[pod.Status](t, `{"pod_id":"a","replicas":[null,{"pod_id":"a","rep_id":1,"action":4}]}`)
	report := &pod.ReplicaStatus{PodID: "a", Action: opbits.Running, Health: &pod.Health{Updated: 1}}
	assert.True(t, s.SyncReplica(report))
	assert.False(t, s.SyncReplica(report))
	assert.Equal(t, report, s.Replicas[0])
	report.Health.Updated++
	assert.True(t, s.SyncReplica(report))

	assert.True(t, s.AllReplicasHave(2, opbits.Running))
	assert.False(t, s.AllReplicasHave(1, opbits.Running))
	assert.False(t, s.AllReplicasHave(3, opbits.Running))
	assert.False(t, s.AllReplicasHave(2, opbits.Stopped))
	assert.False(t, (&pod.Status{Replicas: pod.ReplicaStatuses{{}, {}}}).AllReplicasHave(1, 0), "duplicate id")
	assert.False(t, (&pod.Status{Replicas: pod.ReplicaStatuses{{RepID: 1}}}).AllReplicasHave(1, 0), "id out of range")

	s.PodID = "b"
	_, found := s.Replica(1)
	assert.False(t, found)
	assert.True(t, s.DeleteReplica(1))
	assert.False(t, s.DeleteReplica(1))
}

func TestStoredStatsAreIndependent(t *testing.T) {
	at, feed := time.Unix(1700000000, 0), stats.NewFeed(time.Second)
	for name := range 40 {
		require.NoError(t, feed.Set(string(rune('A'+name)), at, 1))
	}
	var s pod.Status
	s.SyncReplica(&pod.ReplicaStatus{Stats: feed})
	before := vectors.Encode(t, feed)
	for _, name := range []string{"B", "new"} {
		require.NoError(t, s.Replicas[0].Stats.Set(name, at, 2))
	}
	assert.Equal(t, before, vectors.Encode(t, feed))
	for _, name := range []string{"B", "new"} {
		require.NoError(t, feed.Set(name, at, 2))
	}
	assert.Equal(t, vectors.Encode(t, feed), vectors.Encode(t, s.Replicas[0].Stats))
}

func TestFailedReplicas(t *testing.T) {
	now := time.Unix(1000, 0)
	s := vectors.Decode[pod.Status](t, `{"replicas":[null,{"rep_id":2},{"rep_id":2},{"rep_id":9},
{"rep_id":0,"updated":700,"health":{"updated":699}},{"rep_id":1,"updated":699,"health":{}}]}`)
	assert.Equal(t, []uint32{2, 1}, s.FailedReplicas(now, 0, true, 3))
	assert.Equal(t, []uint32{0}, s.FailedReplicas(now, 0, false, 3))
	assert.Equal(t, []uint32{}, s.FailedReplicas(now, math.MaxInt32*time.Second, true, 3))
	assert.Empty(t, s.FailedReplicas(now, 0, true, -1))
}

func TestBoxStatusComparison(t *testing.T) {
	isEqual := func(a, b string) bool {
		return keyed.Same(vectors.Decode[pod.BoxStatus](t, a), vectors.Decode[pod.BoxStatus](t, b))
	}
	assert.False(t, isEqual(`{}`, `{"network_ipv4":"10.0.0.1"}`))
	assert.False(t, isEqual(`{}`, `{"blkio_device_limits":{"a":null}}`))
	assert.False(t, isEqual(`{"command":["cp","a","b"]}`, `{"command":["cp","b","a"]}`))
	assert.True(t, isEqual(`{"cpu_sets":[1,2],"ports":[{"name":"a","box_port":1},{"box_port":2}],"mounts":[{"name":"a"}]}`,
		`{"cpu_sets":[2,1],"ports":[{"box_port":2},{"box_port":1}],"mounts":[{}]}`))
}
