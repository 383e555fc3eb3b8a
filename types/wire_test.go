package types_test

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types"
)

var wireTypes = []any{
	types.ActiveRequest{}, types.ActiveResponse{}, types.ApkInfo{}, types.AppInfo{},
	types.AppJobConfig{}, types.AppStats{}, types.Application{}, types.AutoScaleCfg{},
	types.Configuration{}, types.ConfigurationObject{}, types.ContainerInfo{}, types.ContainerPort{},
	types.CoreInfo{}, types.DesireRequest{}, types.DesireResponse{}, types.Device{},
	types.DeviceInfo{}, types.EmptyDirVolumeSource{}, types.Environment{}, types.HostPathVolumeSource{},
	types.InstanceStats{}, types.Message{}, types.MetricSpec{}, types.Node{},
	types.NodeInfo{}, types.NodeProperty{}, types.NodeStats{}, types.NodeView{},
	types.ObjectReference{}, types.OtaDeviceGroup{}, types.OtaInfo{}, types.OtaTask{},
	types.RPCMqttMessage{}, types.RPCRequest{}, types.RPCResponse{}, types.ReportView{},
	types.ResourceInfo{}, types.ResourceMetric{}, types.ResourceValue{}, types.Resources{},
	types.Retry{}, types.STSRequest{}, types.STSResponse{}, types.Secret{},
	types.SecurityContext{}, types.Service{}, types.ServiceFunction{}, types.ServiceFunctionConfig{},
	types.ServiceJobConfig{}, types.Volume{}, types.VolumeMount{}, types.VolumeSource{},
}

func TestWireVectors(t *testing.T) {
	byName := map[string]reflect.Type{}
	for _, v := range wireTypes {
		byName[reflect.TypeOf(v).Name()] = reflect.TypeOf(v)
	}
	type row struct {
		Name, Type string
		JSON       json.RawMessage
	}
	for _, r := range vectors.Read[row](t, "wire.jsonl") {
		for _, unmarshal := range []func([]byte, any) error{json.Unmarshal, types.Unmarshal} {
			v := reflect.New(byName[r.Type]).Interface()
			require.NoError(t, unmarshal(r.JSON, v), r.Name)
			assert.Equal(t, vectors.WithoutZeros(t, r.JSON), vectors.WithoutZeros(t, []byte(encoded(t, v))), r.Name)
		}
	}
}

func TestDynamicFieldsAreExactUnderEncodingJSON(t *testing.T) {
	const big = json.Number("9007199254740993")
	assert.Equal(t, big, decoded[types.Node](t, `{"attr":{"n":9007199254740993}}`).Attributes["n"])
	assert.Equal(t, big, decoded[types.EventReport](t, `{"n":9007199254740993}`)["n"])
}

func TestIntOrString(t *testing.T) {
	const text = `[8080,"8080","http"]`
	ports := []types.IntOrString{types.FromInt32(8080), types.FromString("8080"), types.FromString("http")}
	assert.Equal(t, ports, decoded[[]types.IntOrString](t, text))
	assert.Equal(t, text, encoded(t, ports))
	for _, bad := range []string{`5000000000`, `1.5`, `{}`} {
		assert.ErrorContains(t, types.Unmarshal([]byte(`{"port":`+bad+`}`), new(types.TCPSocketAction)), "port: ")
	}
}

func TestJSONv2WritesEmptyValuesAsEncodingJSON(t *testing.T) {
	for _, value := range append([]any{types.AppChanges{}, types.Probe{}, types.STSRequest{ExpiredTime: 5}}, wireTypes...) {
		expected, err := json.Marshal(value)
		require.NoError(t, err)
		actual, err := jsonv2.Marshal(value)
		require.NoError(t, err)
		assert.Equal(t, string(expected), string(actual), "%T", value)
	}
}

func TestEmptyDirSurvivesEveryEncoder(t *testing.T) {
	volume := types.Volume{EmptyDir: &types.EmptyDirVolumeSource{}}
	text, err := json.Marshal(volume)
	require.NoError(t, err)
	assert.JSONEq(t, `{"emptyDir":{}}`, string(text))

	for _, source := range []types.EmptyDirVolumeSource{{}, {SizeLimit: "1Gi"}} {
		expected, actual := types.Volume{EmptyDir: &source}, types.Volume{}
		text, err = jsonv2.Marshal(expected)
		require.NoError(t, err)
		require.NoError(t, jsonv2.Unmarshal(text, &actual))
		assert.Equal(t, expected, actual)
	}

	text, err = json.Marshal(struct {
		types.EmptyDirVolumeSource
		Path string
	}{types.EmptyDirVolumeSource{Medium: "Memory"}, "/tmp"})
	require.NoError(t, err)
	assert.JSONEq(t, `{"medium":"Memory","Path":"/tmp"}`, string(text))
}

func TestConfigurationDataMasksOnlyObjects(t *testing.T) {
	data := types.ConfigurationData{"a.yml": "x: 1", "_object_f": "token"}
	const expected = "map[_object_f:[REDACTED] a.yml:x: 1]"
	assert.Equal(t, expected, fmt.Sprint(data))
	assert.Equal(t, expected, data.LogValue().String())
}
