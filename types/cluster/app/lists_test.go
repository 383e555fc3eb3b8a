package app_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/keyed"
)

func TestDeployRules(t *testing.T) {
	apps := *vectors.Decode[app.Instances](t, `[null,
		{"spec":{"exp_deploy":{"sys_state":2,"network_mode":2,"failover_time":300,"failover_num_max":2}}},
		{"spec":{"exp_deploy":{"sys_state":2,"network_mode":2,"failover_time":600,"failover_rate_max":49}}}, {}]`)
	for n, expected := range []bool{false, false, true, true, false} {
		l := apps[:n]
		assert.Equal(t, []bool{expected, expected, expected}, []bool{l.Stateless(), l.FailoverEnabled(), l.HostNetwork()}, n)
	}
	seconds, count, rate := apps.FailoverLimits()
	assert.Equal(t, []int32{600, 2, 49}, []int32{seconds, count, rate})
	assert.Nil(t, apps[3].Spec.ExpDeploy)
	assert.True(t, (&app.DeployRequirements{FailoverTime: 300, FailoverNumMax: 1}).FailoverEnabled())
	assert.True(t, (&app.DeployRequirements{FailoverTime: 300, FailoverRateMax: 1}).FailoverEnabled())
	for _, d := range []app.DeployRequirements{{FailoverTime: 299, FailoverNumMax: 1}, {FailoverTime: 300}, {FailoverTime: 300, FailoverRateMax: 50}} {
		assert.False(t, d.FailoverEnabled(), d)
	}
}

func TestServicePorts(t *testing.T) {
	ports := app.ServicePorts{nil}
	assert.False(t, ports.Sync(app.ServicePort{Name: "none"}))
	assert.True(t, ports.Sync(app.ServicePort{BoxPort: 80, Name: "http"}))
	assert.False(t, ports.Sync(app.ServicePort{BoxPort: 80}))
	assert.True(t, ports.Sync(app.ServicePort{BoxPort: 80, LANAddr: "10.0.0.1"}))
	assert.True(t, ports.Equal(app.ServicePorts{{}, {BoxPort: 80, Name: "http", LANAddr: "10.0.0.1"}}))
	assert.False(t, ports.Equal(app.ServicePorts{{BoxPort: 80, Name: "http"}}))
}

func TestServices(t *testing.T) {
	operate := *vectors.Decode[app.Operate](t, `{"services":[null,{"port":80,"pod_id":"a"},{"port":80,"pod_id":"b","endpoints":[{"rep":1}]}]}`)
	assert.Same(t, operate.Services[2], operate.Service("b", 80))
	assert.Nil(t, operate.Service("b", 81))
	other := &app.Service{Port: 80, PodID: "b", Updated: 5, Endpoints: []*app.ServiceReplica{{Rep: 1}}}
	assert.True(t, keyed.Same(operate.Services[2], other))
	other.Endpoints[0].VPCIPv4 = "10.0.0.1"
	assert.False(t, keyed.Same(operate.Services[2], other))
}

func TestOptions(t *testing.T) {
	a, b := &app.OptionField{Name: "a", Value: "1"}, &app.OptionField{Name: "b"}
	option := app.Option{Name: "cfg/db", User: "ann", Items: []*app.OptionField{nil, a, b}, Subs: []string{"x", "y"}, Ref: &app.OptionRef{SpecID: "db", AppID: "1"}}
	options := app.Options{nil}
	assert.True(t, options.Sync(option))
	assert.NotSame(t, a, options[1].Items[1])

	option.User, option.Subs = "bob", []string{"y", "x"}
	assert.False(t, options.Sync(option))
	option.Items = []*app.OptionField{nil, b, a}
	assert.False(t, options.Set(option), "not newer")
	assert.True(t, options.Sync(option))
	assert.Equal(t, "ann", options[1].User)

	option.Ref.AppID = "2"
	assert.True(t, options.Sync(option))
	require.Len(t, options, 3)
	option.Ref = nil
	assert.True(t, options.Sync(option))
	assert.Nil(t, options[1].Ref)
	option.Updated = 1
	assert.True(t, options.Set(option))
	assert.Equal(t, "bob", options[1].User)

	value, found := options[1].Value("a")
	assert.True(t, found)
	assert.Equal(t, "1", value)
	_, found = options[0].Value("a")
	assert.False(t, found)
}

func TestOptionRefs(t *testing.T) {
	refs := app.OptionRefs{nil}
	assert.True(t, refs.Sync(app.OptionRef{AppID: "a", SpecID: "db"}))
	assert.False(t, refs.Sync(app.OptionRef{AppID: "a", Updated: 1}))
	assert.True(t, refs.Sync(app.OptionRef{AppID: "a", PodID: "p"}))
	assert.Equal(t, &app.OptionRef{AppID: "a", SpecID: "db", PodID: "p"}, refs[1])
	assert.False(t, keyed.Same(refs[1], nil))
}

func TestSyncExecutor(t *testing.T) {
	apps := *vectors.Decode[app.Instances](t, `[null,{"meta":{"id":"a"},"spec":{"executors":[{"name":"main","updated":1,"status":{"vendor":"kept"}}]}}]`)
	newer := app.Executor{Name: "main", Updated: 2, Plan: app.Plan{OnFailed: &app.RetryPlan{}}, Status: &app.ExecutorStatus{}}
	assert.False(t, apps.SyncExecutor("b", newer))
	assert.True(t, apps.SyncExecutor("a", newer))
	newer.Dir = "/tmp"
	assert.False(t, apps.SyncExecutor("a", newer))
	stored := apps[1].Spec.Executors[0]
	assert.Equal(t, "kept", stored.Status.Vendor)
	assert.NotSame(t, newer.Plan.OnFailed, stored.Plan.OnFailed)
}

func TestSystemConfig(t *testing.T) {
	list := app.SystemConfigList{Items: []*app.SystemConfig{nil}}
	group := &app.SystemConfig{Name: "mail", Items: cluster.SecretLabels{{Name: "host", Value: "a"}}}
	assert.True(t, list.Sync(group))
	group.Items[0].Value = "b"
	assert.False(t, list.Sync(group))
	value, _ := list.Value("mail", "host")
	assert.Equal(t, "a", value)
	group.Updated++
	assert.True(t, list.Sync(group))
	value, _ = list.Value("mail", "host")
	assert.Equal(t, "b", value)
	_, found := list.Value("other", "host")
	assert.False(t, found)
}

func TestConfigFields(t *testing.T) {
	var fields app.ConfigFields
	_, err := fields.Sync(app.ConfigField{Name: "db-name"})
	require.ErrorContains(t, err, "db-name")
	assert.Empty(t, fields)

	field := *vectors.Decode[app.ConfigField](t, `{"name":"port","validates":[null,{"key":"^[0-9]+$","value":"digits only"}]}`)
	for _, expected := range []bool{true, false} {
		changed, err := fields.Sync(field)
		require.NoError(t, err)
		assert.Equal(t, expected, changed)
	}
	_, err = field.Resolve("abc")
	require.ErrorContains(t, err, "digits only")
	field.Default, field.AutoFill = "80", cluster.AutoFillDefault
	value, err := field.Resolve("")
	require.NoError(t, err)
	assert.Equal(t, "80", value)
	field.Type, field.Enums = uint16(cluster.FieldSelect), cluster.Labels{{Name: "443", Value: "HTTPS"}}
	_, err = field.Resolve("")
	assert.ErrorContains(t, err, "not one of enums")
}
