package peers

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"reflect"
	"sync"
	"testing"
	"time"

	baetyljson "github.com/baetyl/baetyl-go/v2/json"
	baetyllog "github.com/baetyl/baetyl-go/v2/log"
	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"
	"github.com/baetyl/baetyl-go/v2/utils"
	gofuzz "github.com/google/gofuzz"
	"github.com/mitchellh/mapstructure"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	yamlv2 "gopkg.in/yaml.v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/types"
)

// counterparts pairs Baetyl's outermost types with ours. They reach all others.
var counterparts = [][2]any{
	{baetyl.ActiveRequest{}, types.ActiveRequest{}}, {baetyl.ActiveResponse{}, types.ActiveResponse{}},
	{baetyl.Application{}, types.Application{}}, {baetyl.Retry{}, types.Retry{}},
	{baetyl.Configuration{}, types.Configuration{}}, {baetyl.ConfigurationObject{}, types.ConfigurationObject{}},
	{baetyl.Secret{}, types.Secret{}}, {baetyl.Message{}, types.Message{}},
	{baetyl.Node{}, types.Node{}}, {baetyl.NodeView{}, types.NodeView{}}, {baetyl.NodeProperty{}, types.NodeProperty{}},
	{baetyl.DeviceInfo{}, types.DeviceInfo{}},
	{baetyl.DesireRequest{}, types.DesireRequest{}}, {baetyl.DesireResponse{}, types.DesireResponse{}},
	{baetyl.RPCRequest{}, types.RPCRequest{}}, {baetyl.RPCResponse{}, types.RPCResponse{}},
	{baetyl.RPCMqttMessage{}, types.RPCMqttMessage{}},
	{baetyl.STSRequest{}, types.STSRequest{}}, {baetyl.STSResponse{}, types.STSResponse{}},
}

func newBaetylFuzzer(seed int64) *gofuzz.Fuzzer {
	return gofuzz.New().RandSource(rand.NewSource(seed)).NilChance(0.1).NumElements(1, 2).Funcs(
		func(v *any, c gofuzz.Continue) {
			*v = object{"n": c.Intn(1e9), "f": c.Float64(), "list": []any{"k" + c.RandString(), c.RandBool()}}
		},
		func(t *time.Time, c gofuzz.Continue) { *t = time.Unix(c.Int63n(4e9), c.Int63n(1e9)).UTC() },
		func(v *intstr.IntOrString, c gofuzz.Continue) {
			*v = []intstr.IntOrString{intstr.FromInt32(c.Int31()), intstr.FromString(c.RandString())}[c.Intn(2)]
		},
		// Baetyl's agent and server link Kubernetes 1.28, whose probes had only these fields.
		func(a *corev1.HTTPGetAction, c gofuzz.Continue) {
			c.FuzzNoCustom(a)
			*a = corev1.HTTPGetAction{Path: a.Path, Port: a.Port, Host: a.Host, Scheme: a.Scheme, HTTPHeaders: a.HTTPHeaders}
		},
		func(a *corev1.GRPCAction, c gofuzz.Continue) {
			c.FuzzNoCustom(a)
			*a = corev1.GRPCAction{Port: a.Port, Service: a.Service}
		},
	)
}

func TestRoundTripThroughOurTypesIsLossless(t *testing.T) {
	check := func(t *testing.T, format yamlLibrary) {
		recode := func(from, prototype any) any {
			text, err := format.marshal(from)
			require.NoError(t, err)
			to := reflect.New(reflect.TypeOf(prototype)).Interface()
			require.NoError(t, format.unmarshal(text, to), "%T from %s", prototype, text)
			return to
		}
		for _, pair := range counterparts {
			for seed := range int64(30) {
				theirs := reflect.New(reflect.TypeOf(pair[0])).Interface()
				newBaetylFuzzer(seed).Fuzz(theirs)
				expected, actual := recode(theirs, pair[0]), recode(recode(theirs, pair[1]), pair[0])
				require.Equal(t, recode(expected, object{}), recode(actual, object{}), "%T, seed %d", theirs, seed)
			}
		}
	}
	t.Run("JSON", func(t *testing.T) { check(t, yamlLibrary{json.Marshal, json.Unmarshal}) })
	t.Run("types.Unmarshal", func(t *testing.T) { check(t, yamlLibrary{json.Marshal, types.Unmarshal}) })
	// Under goccy/go-yaml, Baetyl's types do not write Baetyl's YAML.
	for _, name := range []string{"v2", "v3"} {
		t.Run(name, func(t *testing.T) { check(t, yamlLibraries[name]) })
	}
}

func TestBaetylUnmarshalYAMLAcceptsOurTypes(t *testing.T) {
	for _, pair := range counterparts {
		for seed := range int64(10) {
			theirs := reflect.New(reflect.TypeOf(pair[0])).Interface()
			newBaetylFuzzer(seed).Fuzz(theirs)
			text, err := yamlv2.Marshal(theirs)
			require.NoError(t, err)
			require.NoError(t, utils.UnmarshalYAML(text, reflect.New(reflect.TypeOf(pair[1])).Interface()), "%T, seed %d", theirs, seed)
		}
	}

	var config struct {
		App types.Application
		STS types.STSRequest
		TLS types.Certificate `yaml:",inline"`
	}
	require.NoError(t, utils.UnmarshalYAML([]byte("{app: {services: [{name: a}]}, key: k}"), &config))
	assert.Equal(t, types.DNSClusterFirst, config.App.DNSPolicy)
	assert.Equal(t, types.Duration(12*time.Hour), config.STS.ExpiredTime)
	assert.Equal(t, "k", string(config.TLS.Key))
}

func TestMapstructure(t *testing.T) {
	var stats types.AppStats
	require.NoError(t, mapstructure.Decode(object{"name": "camera", "instances": object{"a": object{"ip": "::1"}}}, &stats))
	assert.Equal(t, types.AppStats{Name: "camera", InstanceStats: map[string]types.InstanceStats{"a": {IP: "::1"}}}, stats)

	var certificate struct{ Key string }
	require.NoError(t, mapstructure.Decode(types.Certificate{Key: "k"}, &certificate))
	assert.Equal(t, "k", certificate.Key)
}

func TestJSONIteratorKeepsSecrets(t *testing.T) {
	text, err := baetyljson.Marshal([]any{types.ActiveRequest{SecurityValue: "a", PenetrateData: map[string]string{"k": "b"}}, types.Message{}})
	require.NoError(t, err)
	assert.JSONEq(t, `[{"securityValue":"a","penetrateData":{"k":"b"}},{"kind":"","meta":null,"content":null}]`, string(text))
}

// generateNodeJSON returns a node with every field filled, whose quantities are valid.
func generateNodeJSON(t *testing.T, seed int64) []byte {
	readings := func(c gofuzz.Continue) map[string]string {
		all := map[string]string{"pods": "110"}
		for name, suffixes := range map[string][]string{"cpu": {"n", "u", "m", "", "e-3"}, "memory": {"", "Ki", "Mi", "M", "m", ".5Ki"}} {
			if c.Intn(5) > 0 {
				all[name] = fmt.Sprint(c.Intn(1<<c.Intn(30)), suffixes[c.Intn(len(suffixes))])
			}
		}
		return all
	}
	fuzzer := newBaetylFuzzer(seed).Funcs(
		func(s *baetyl.InstanceStats, c gofuzz.Continue) {
			c.FuzzNoCustom(s)
			s.Usage = readings(c)
			for i := range s.Containers {
				s.Containers[i].Usage = readings(c)
			}
			for i := range s.InitContainers {
				s.InitContainers[i].Usage = readings(c)
			}
		},
		func(s *baetyl.NodeStats, c gofuzz.Continue) {
			c.FuzzNoCustom(s)
			s.Usage, s.Capacity = readings(c), readings(c)
			if s.Extension = nil; c.RandBool() {
				s.NetIO = nil // Baetyl would erase it
				s.Extension = object{"usedMemory": c.Int31(), "percent": c.Float64(), "diskTotal": c.Int31(), "netBytesRecv": c.Int31()}
			}
		},
	)
	var node baetyl.Node
	var report baetyl.ReportView
	fuzzer.Fuzz(&node)
	fuzzer.NilChance(0).Fuzz(&report)
	node.Report = baetyl.Report{
		"time": report.Time, "apps": report.Apps, "sysapps": report.SysApps, "core": report.Core,
		"appstats": report.AppStats, "sysappstats": report.SysAppStats, "node": report.Node, "nodestats": report.NodeStats,
	}
	if seed%3 == 0 { // an agent without cluster support
		for _, node.Report["node"] = range report.Node {
			break
		}
		for _, node.Report["nodestats"] = range report.NodeStats {
			break
		}
	}
	text, err := json.Marshal(node)
	require.NoError(t, err)
	return text
}

func TestViewsAgree(t *testing.T) {
	_, err := baetyllog.Init(baetyllog.Config{Level: "error", Encoding: "json"}) // it warns of each single-host report
	require.NoError(t, err)
	for seed := range int64(300) {
		text := generateNodeJSON(t, seed)
		var ourNode types.Node
		var theirNode baetyl.Node
		require.NoError(t, json.Unmarshal(text, &ourNode))
		require.NoError(t, json.Unmarshal(text, &theirNode))
		actual, err := newSubject(func() (*types.NodeView, error) { return ourNode.View(time.Minute) }).Result()
		require.NoError(t, err)
		expected, err := newImplementation("Baetyl", func() (*baetyl.NodeView, error) { return theirNode.View(time.Minute) }).Result()
		require.NoError(t, err)
		require.JSONEq(t, string(expected), string(actual), "seed %d", seed)
	}
}

func TestConcurrentViews(t *testing.T) {
	singleHost := generateNodeJSON(t, 0)
	cluster := fmt.Appendf(nil, `{"report":%s}`, workload.Standard(1, 1)[1].Report)
	for _, text := range [][]byte{singleHost, cluster} {
		var node types.Node
		require.NoError(t, types.Unmarshal(text, &node))
		expected, err := node.Clone().ViewAt(time.Time{}, time.Minute)
		require.NoError(t, err)
		var viewers sync.WaitGroup
		for range 8 {
			viewers.Go(func() {
				for range 20 {
					actual, err := node.ViewAt(time.Time{}, time.Minute)
					assert.NoError(t, err)
					assert.Equal(t, expected, actual)
				}
			})
		}
		viewers.Wait()
	}
}
