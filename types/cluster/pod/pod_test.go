package pod_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

func TestReplicaCount(t *testing.T) {
	p := vectors.Decode[pod.Pod](t, `{"apps":[null,{}],"operate":{"replica_cap":9}}`)
	require.NoError(t, p.CheckReplicaCount(1))
	require.Error(t, p.CheckReplicaCount(0))
	require.Error(t, p.CheckReplicaCount(33))
	p.Apps[1].Spec.ExpDeploy = &app.DeployRequirements{RepMin: 2, RepMax: 4}
	for n, ok := range map[int32]bool{1: false, 2: true, 4: true, 5: false, 9: true} {
		assert.Equal(t, ok, p.CheckReplicaCount(n) == nil, n)
	}
}

func TestStatelessAndFailover(t *testing.T) {
	p := &pod.Pod{}
	require.NoError(t, p.CheckSystemState(app.Stateless))
	p.Apps = app.Instances{{}}
	require.Error(t, p.CheckSystemState(app.Stateless))
	require.NoError(t, p.CheckSystemState(app.Stateful))
	p.Operate.ExpSysState = app.Stateless
	require.NoError(t, p.CheckSystemState(app.Stateless))
	assert.True(t, p.WantsStateless())
	assert.False(t, p.Stateless() || p.FailoverEnabled())
	p.Apps[0].Spec.ExpDeploy = &app.DeployRequirements{SysState: app.Stateless}
	assert.True(t, p.Stateless() && p.FailoverEnabled())
	p.Apps[0].Spec.ExpDeploy = &app.DeployRequirements{FailoverTime: 300, FailoverNumMax: 1}
	assert.True(t, !p.Stateless() && p.FailoverEnabled())
}

func TestScheduled(t *testing.T) {
	p := vectors.Decode[pod.Pod](t, `{"spec":{"vol_sys":{"size":10},"box":{"resources":{"cpu_limit":2,"mem_limit":64}}},
"operate":{"action":2,"replica_cap":1,"replicas":[null,{"action":2,"res_cpu":2,"res_mem":64,"vol_sys":10}]}}`)
	placement := p.Operate.Replicas[1]
	assert.True(t, p.Scheduled())
	placement.Action |= opbits.Migrate
	assert.False(t, p.Scheduled())
	placement.Action, placement.VolSys = opbits.Start, 0
	assert.False(t, p.Scheduled())
	p.Spec.VolSys = nil
	assert.False(t, p.Scheduled())
	p.Operate.Action, *placement = opbits.Stop, pod.Placement{Action: opbits.Stop}
	assert.True(t, p.Scheduled())
}

func TestServicePorts(t *testing.T) {
	assert.Nil(t, vectors.Decode[pod.Pod](t, `{"apps":[null]}`).ServicePorts())
	p := vectors.Decode[pod.Pod](t, `{"operate":{"access":{"ssh_on":true}},"apps":[
{"spec":{"service_ports":[null,{"box_port":0},{"name":"web","box_port":80},{"box_port":81}]}},
{"spec":{"service_ports":[{"box_port":80,"host_port":8080}]}},
{"operate":{"action":32},"spec":{"service_ports":[{"box_port":90}]}}]}`)
	before := vectors.Encode(t, p)
	assert.Equal(t, app.ServicePorts{
		{Name: "web", BoxPort: 80, HostPort: 8080}, {BoxPort: 81}, {Name: "ssh", BoxPort: 2022},
	}, p.ServicePorts())
	assert.Equal(t, before, vectors.Encode(t, p))
}

func TestReplicaIsADeepCopy(t *testing.T) {
	p := vectors.Decode[pod.Pod](t, `{"spec":{"zone":"a"},"apps":[{}],"operate":{"action":2,"access":{}}}`)
	before := vectors.Encode(t, p)
	r := p.Replica(3)
	assert.Equal(t, pod.Placement{RepID: 3, Action: opbits.Start}, r.Replica)
	r.Spec.Zone, r.Apps[0].Meta.ID, r.Operate.Access.SSHOn = "b", "b", true
	assert.Equal(t, before, vectors.Encode(t, p))

	p.Meta.ID = "5e1f0c9a7b3d2468"
	_, err := p.Replica(70000).KeyText()
	require.Error(t, err)
}

func TestNilValues(t *testing.T) {
	var p *pod.Pod
	assert.False(t, p.Stateless() || p.FailoverEnabled() || p.Scheduled())
	assert.Nil(t, p.ServicePorts())
	require.NoError(t, p.Normalize())
	require.NoError(t, p.CheckReplicaCount(1))
	require.NoError(t, p.CheckSystemState(app.Stateless))
	_, err := p.Replica(0).HostName()
	require.Error(t, err)

	var s *pod.Status
	_, found := s.Replica(0)
	assert.False(t, found || s.DeleteReplica(0) || s.SyncReplica(&pod.ReplicaStatus{}))
	assert.True(t, s.AllReplicasHave(0, opbits.Running))

	var plan *pod.Plan
	plan.FillCharges()
	plan.SortImages()
	assert.Zero(t, plan.VolumePrice("a"))
	require.Error(t, (&pod.Request{Name: "a"}).Check(plan))
	require.Error(t, (*pod.Request)(nil).Check(&pod.Plan{}))
	assert.Zero(t, (*pod.Spec)(nil).Compute())
}

func TestNormalize(t *testing.T) {
	p := vectors.Decode[pod.Pod](t, `{"spec":{"volumes":[{"size_limit":7}]},"apps":[null,{},{}]}`)
	p.Apps[2].Spec.LastVersion = "x"
	before := vectors.Encode(t, p)
	require.ErrorContains(t, p.Normalize(), "apps[2].spec.last_version")
	assert.Equal(t, before, vectors.Encode(t, p))

	p.Apps[2].Spec.LastVersion = ""
	require.NoError(t, p.Normalize())
	assert.Equal(t, &pod.SystemVolume{Size: 7}, p.Spec.VolSys)
	assert.Equal(t, app.DefaultRuntimeImages(), p.Apps[1].Spec.RuntimeImages)
}
