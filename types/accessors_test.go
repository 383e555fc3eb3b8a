package types_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
)

func TestListsOfDecodedDocuments(t *testing.T) {
	for list, expected := range map[string][]types.AppInfo{
		`[{"name":"a"}]`: {{Name: "a"}}, `[]`: {}, `null`: nil, `"a"`: nil,
		`[{"name":"a"},null]`: nil, `[{"name":"a"},{"name":"b","version":2}]`: nil,
	} {
		assert.Equal(t, expected, decoded[types.Desire](t, `{"apps":`+list+`}`).AppInfos(false), list)
		report := decoded[types.Report](t, `{"sysapps":`+list+`,"devices":`+list+`}`)
		assert.Equal(t, expected, report.AppInfos(true), list)
		assert.Equal(t, expected == nil, report.DeviceInfos() == nil, list)
	}
	_, err := types.List[types.AppInfo](decoded[types.Desire](t, `{"apps":[{},null]}`), types.KeyApps)
	assert.EqualError(t, err, "apps[1]: expected an object, found null")
}

func TestListsRoundTripAndShareNoMemory(t *testing.T) {
	stats := func() []types.AppStats {
		return []types.AppStats{{AppInfo: types.AppInfo{Name: "a"}, InstanceStats: map[string]types.InstanceStats{"a-1": {CreateTime: noon}}}}
	}
	report, stored := types.Report{}, stats()
	report.SetAppStats(true, stored)
	report.SetAppInfos(false, nil)
	clear(stored[0].InstanceStats)
	clear(report.AppStats(true)[0].InstanceStats)
	assert.Equal(t, stats(), report.AppStats(true))
	assert.Equal(t, stats(), decoded[types.Report](t, encoded(t, report)).AppStats(true))
	assert.Contains(t, encoded(t, report), `"apps":null`)
	assert.NotPanics(t, func() { types.Desire(nil).SetDeviceInfos(nil) })
}

func TestResourceContent(t *testing.T) {
	secret := decoded[types.ResourceValue](t, `{"kind":"secret","value":{"data":{"k":"aGk="}}}`)
	assert.Equal(t, []byte("hi"), secret.Secret().Data["k"])
	_, err := secret.DecodeApp()
	assert.ErrorIs(t, err, types.ErrWrongKind)
	assert.Equal(t, "a", decoded[*types.ResourceValue](t, `{"kind":"app","value":{"name":"a"}}`).App().Name)
	assert.Equal(t, "a", decoded[*types.ResourceValue](t, `{"kind":"app","value":{"value":{"name":"a"}}}`).App().Name)
	assert.Equal(t, "c", decoded[*types.ResourceValue](t, `{"kind":"config","value":{"name":"c"}}`).Config().Name)

	for value, expected := range map[string]string{
		`{"data":{"k":"!"}}`: "value.data.k: expected base64",
		`[]`:                 "value: expected an object, found an array",
		`{"foo":1}`:          "value: the object has none of the expected fields",
		`null`:               "value: expected an object, found null",
	} {
		invalid := decoded[types.ResourceValue](t, `{"kind":"secret","name":"s","value":`+value+`}`)
		assert.Nil(t, invalid.Secret())
		_, err = invalid.DecodeSecret()
		assert.EqualError(t, err, `secret "s": `+expected)
	}
}

func TestPredicates(t *testing.T) {
	for key, expected := range map[string]bool{"_object_model": true, "_object_": true, "conf_object_": false, "": false} {
		assert.Equal(t, expected, types.IsConfigObject(key), key)
	}
	for _, legal := range []string{"nvidia", "jetson", "ascend", "bitmain", "cambricon", "kunlun"} {
		assert.True(t, types.IsLegalAcceleratorType(legal), legal)
	}
	assert.False(t, types.IsLegalAcceleratorType("") || types.IsLegalAcceleratorType("NVIDIA"))
}

func TestDependencies(t *testing.T) {
	app := decoded[types.Application](t, `{"volumes":[{"config":{"name":"c","version":"1"}},{"hostPath":{}},
		{"secret":{"name":"c","version":"1"}},{"config":{"name":"c","version":"1"}}]}`)
	assert.Equal(t, []types.ResourceInfo{
		{Kind: types.KindConfiguration, Name: "c", Version: "1"}, {Kind: types.KindSecret, Name: "c", Version: "1"},
	}, app.Dependencies())
}

func TestCompareApps(t *testing.T) {
	app := func(name, version string) types.AppInfo { return types.AppInfo{Name: name, Version: version} }
	installed := []types.AppInfo{app("same", "1"), app("old", "1"), app("gone", "1")}
	assert.Equal(t, types.AppChanges{
		Install: []types.AppInfo{app("new", "2")}, Upgrade: []types.AppInfo{app("old", "2")}, Remove: installed[2:],
	}, types.CompareApps(installed, []types.AppInfo{app("new", "1"), app("old", "2"), app("same", "1"), app("new", "2")}))
	assert.True(t, types.CompareApps(installed, nil).Empty())
	assert.Equal(t, installed, types.CompareApps(installed, []types.AppInfo{}).Remove)
}

func TestSetDefaults(t *testing.T) {
	app := decoded[types.Application](t, `{"mode":"native","jobConfig":{},"autoScaleCfg":{"metrics":[{}]},"initServices":[{"ports":[{}]}]}`)
	app.SetDefaults()
	assert.Equal(t, decoded[types.Application](t, `{"type":"container","mode":"native","dnsPolicy":"ClusterFirst",
		"jobConfig":{"restartPolicy":"Never"},"autoScaleCfg":{"metrics":[{"type":"Resource"}]},
		"initServices":[{"type":"deployment","ports":[{"serviceType":"ClusterIP"}]}]}`), app)

	var sts types.STSRequest
	sts.SetDefaults()
	assert.Equal(t, types.STSRequest{STSType: "minio", ExpiredTime: types.Duration(12 * time.Hour)}, sts)
	var config types.Configuration
	config.SetDefaults()
	assert.NotNil(t, config.Data)
}

func TestCloneKeepsTypesAndCycles(t *testing.T) {
	node := &types.Node{Report: types.Report{"apps": []types.AppInfo{{Name: "a"}}, "none": []types.AppInfo{}}}
	copied := node.Clone()
	require.Equal(t, node, copied)
	copied.Report["apps"].([]types.AppInfo)[0].Name = "b"
	assert.Equal(t, "a", node.Report.AppInfos(false)[0].Name)

	node.Report["left"], node.Report["right"] = node, node.Report
	assert.NotSame(t, node, node.Clone().Report["left"])
}
