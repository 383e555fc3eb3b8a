package pod_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

func TestSetStoresTheItem(t *testing.T) {
	pods, p := pod.Pods{nil, {}}, &pod.Pod{}
	pods.Set(p)
	pods.Set(nil)
	require.Len(t, pods, 2)
	assert.Same(t, p, pods[1])

	var replicas pod.Replicas
	for _, id := range []uint32{0, 1, 0} {
		replicas.Set(p.Replica(id))
	}
	assert.Len(t, replicas, 2)

	var statuses pod.StatusList
	statuses.Set(&pod.Status{PodID: "a"})
	assert.Len(t, statuses.Items, 1)
}

func TestPlacements(t *testing.T) {
	l := pod.Placements{nil, {RepID: 2, Node: "a", PrevNode: "old"}}
	next := &pod.Placement{}
	assert.True(t, l.Sync(pod.Placement{RepID: 1, Next: next}))
	assert.NotSame(t, next, l[0].Next)
	assert.False(t, l.Sync(pod.Placement{RepID: 2, Updated: 5}))
	assert.True(t, l.Sync(pod.Placement{RepID: 2, ResCPU: 5}))
	assert.Equal(t, pod.Placements{{RepID: 1, Next: next}, {RepID: 2, Node: "a", PrevNode: "old", ResCPU: 5}, nil}, l)
}

func TestPorts(t *testing.T) {
	l := pod.Ports{{BoxPort: 80, HostIP: "10.0.0.1"}}
	assert.False(t, l.Sync(pod.Port{Name: "none"}))
	assert.True(t, l.Sync(pod.Port{BoxPort: 80, HostPort: 8080}))
	assert.False(t, l.Sync(pod.Port{BoxPort: 80, HostPort: 8080}))
	assert.True(t, l.Sync(pod.Port{BoxPort: 53}))
	assert.True(t, l.Equal(pod.Ports{{BoxPort: 53}, {BoxPort: 80, HostPort: 8080}}))
	assert.False(t, l.Equal(pod.Ports{{BoxPort: 53}, {BoxPort: 80}}))
	assert.Equal(t, "10.0.0.1", l[0].HostIP)
}

func TestVolumeMounts(t *testing.T) {
	l := pod.VolumeMounts{{MountPath: "/a"}, {MountPath: "/b"}, {MountPath: "/c", Name: "kept"}}
	assert.True(t, l.Sync(pod.VolumeMount{MountPath: "/c", ReadOnly: true}))
	expected := pod.VolumeMounts{{MountPath: "/d"}, {MountPath: "/c", HostDir: "/x"}}
	assert.True(t, l.SyncAll(expected))
	assert.False(t, l.SyncAll(expected))
	assert.Equal(t, pod.VolumeMounts{{MountPath: "/c", HostDir: "/x", Name: "kept"}, {MountPath: "/d"}}, l)
	assert.True(t, l.SyncAll(nil))
	assert.Empty(t, l)
}

func TestSetMount(t *testing.T) {
	spec := pod.Spec{Mounts: []*pod.Mount{nil}}
	for _, m := range [][2]string{
		{"", "/x"}, {"/", "/x"}, {"..", "/x"}, {"../../etc", "/x"}, {`/a\b`, "/x"}, {"/a", ""}, {"/a", "/../../x"},
	} {
		_, err := spec.SetMount(pod.Mount{Target: m[0], Source: m[1]})
		require.Error(t, err, m)
	}
	for i, target := range []string{"/a//b/", "/a/b"} {
		changed, err := spec.SetMount(pod.Mount{Target: target, Source: "/x/{id}"})
		require.NoError(t, err)
		assert.Equal(t, i == 0, changed)
	}
	assert.Equal(t, []*pod.Mount{nil, {Target: "/a/b", Source: "/x/{id}"}}, []*pod.Mount(spec.Mounts))
}
