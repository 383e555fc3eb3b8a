package validate_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-playground/validator/v10"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

// listErrors returns the errors of v as "path kind".
func listErrors(t *testing.T, v any) (list []string) {
	t.Helper()
	err := validate.Struct(v)
	if err == nil {
		return nil
	}
	var errs validate.Errors
	require.ErrorAs(t, err, &errs)
	for _, e := range errs {
		list = append(list, e.Path+" "+string(e.Kind))
	}
	return list
}

func newRegisteredValidator(t testing.TB) *validator.Validate {
	v := validator.New()
	require.NoError(t, validate.Register(v))
	return v
}

type testCase struct {
	typ      reflect.Type
	json     string
	expected []string
}

func newCase[T any](doc string, expected ...string) testCase {
	return testCase{reflect.TypeFor[T](), doc, expected}
}

func appCase(members string, expected ...string) testCase {
	return newCase[types.Application](`{"name":"a",`+members+`}`, expected...)
}

func serviceCase(members, expected string) testCase {
	return appCase(`"services":[{"name":"s","image":"i",`+members+`}]`, "services[0]."+expected)
}

func configCase(data string, expected ...string) testCase {
	return newCase[types.Configuration](`{"name":"c","data":{`+data+`}}`, expected...)
}

// Most rows have a single error, so that another cannot mask a skipped rule.
var edgeCases = []testCase{
	appCase(`"labels":{"x.y/z":""},"autoScaleCfg":{"minReplicas":1,"maxReplicas":3,"metrics":[{"resource":{"name":"cpu","targetType":"AverageValue","averageValue":"1"}}]},
		"initServices":[{"name":"i","image":"i","volumeMounts":[{"name":"v","mountPath":"/v","subPath":"a/b"}]}],
		"services":[{"name":"s","image":"i","ports":[{"containerPort":65535,"hostPort":1}],"resources":{"limits":{"cpu":"0.5"}},
			"livenessProbe":{"httpGet":{"port":80}},"readinessProbe":{"tcpSocket":{"port":8080}}}],
		"volumes":[{"name":"v","emptyDir":{}},{"name":"s","hostPath":{"path":"{{.BAETYL_HOST_PATH_LIB}}/x"}}]`),
	newCase[types.Application](`{}`, "name required"),
	newCase[types.Application](`{"name":"A"}`, "name invalid"),
	appCase(`"labels":{"a.b/":"x","ok":"-"}`, "labels.ok invalid", `labels["a.b/"] invalid`),
	appCase(`"replica":-1`, "replica outOfRange"),
	appCase(`"jobConfig":{"backoffLimit":-1}`, "jobConfig.backoffLimit outOfRange"),
	appCase(`"autoScaleCfg":{"minReplicas":3,"maxReplicas":2}`, "autoScaleCfg.maxReplicas outOfRange"),
	appCase(`"autoScaleCfg":{"maxReplicas":1,"metrics":[{"resource":{"name":"cpu","targetType":"AverageValue","averageValue":"1GB"}}]}`, "autoScaleCfg.metrics[0].resource.averageValue invalid"),
	appCase(`"ota":{"apkInfo":{"sha1":"abc"}}`, "ota.apkInfo.sha1 invalid"),
	appCase(`"services":[{"name":"s","image":"i"},{"name":"a.b","image":"i"}]`, "services[1].name invalid"),
	appCase(`"services":[{"image":"i"},{"image":"i"}]`, "services[0].name required", "services[1].name required"),
	appCase(`"services":[{"name":"s","image":"i"},{"name":"s","image":"i"}]`, "services[1].name duplicate"),
	appCase(`"initServices":[{"name":"s","image":"i"}],"services":[{"name":"s","image":"i"}]`, "services[0].name duplicate"),
	appCase(`"initServices":[{"name":"s","image":"i","volumeMounts":[{"name":"v","mountPath":"/v"}]}]`, "initServices[0].volumeMounts[0].name notFound"),
	appCase(`"volumes":[{"name":"v","emptyDir":{}},{"name":"v","emptyDir":{}}]`, "volumes[1].name duplicate"),
	appCase(`"volumes":[{"name":"v"}]`, "volumes[0] required"),
	appCase(`"volumes":[{"name":"v","emptyDir":{},"secret":{"name":"s"}}]`, "volumes[0] conflict"),
	appCase(`"volumes":[{"name":"v","config":{}}]`, "volumes[0].config.name required"),
	appCase(`"volumes":[{"name":"v","emptyDir":{"sizeLimit":"1K"}}]`, "volumes[0].emptyDir.sizeLimit invalid"),
	appCase(`"volumes":[{"name":"v","emptyDir":{}}],"services":[{"name":"s","image":"i","volumeMounts":[{"name":"v","mountPath":"/v","subPath":"../x"}]}]`,
		"services[0].volumeMounts[0].subPath invalid"),
	serviceCase(`"labels":{"":""}`, `labels[""] invalid`),
	serviceCase(`"ports":[{}]`, "ports[0].containerPort outOfRange"),
	serviceCase(`"ports":[{"containerPort":1,"hostPort":65536}]`, "ports[0].hostPort outOfRange"),
	serviceCase(`"ports":[{"containerPort":1,"nodePort":-1}]`, "ports[0].nodePort outOfRange"),
	serviceCase(`"resources":{"limits":{"memory":"1GB"}}`, "resources.limits.memory invalid"),
	serviceCase(`"resources":{"limits":{"memory":"100E"}}`, "resources.limits.memory outOfRange"),
	serviceCase(`"resources":{"requests":{"cpu":"-1m"}}`, "resources.requests.cpu outOfRange"),
	serviceCase(`"functionConfig":{"name":"F"}`, "functionConfig.name invalid"),
	serviceCase(`"livenessProbe":{}`, "livenessProbe required"),
	serviceCase(`"startupProbe":{"exec":{"command":["true"]},"grpc":{"port":1}}`, "startupProbe conflict"),
	serviceCase(`"startupProbe":{"exec":{"command":["true"]},"periodSeconds":-1}`, "startupProbe.periodSeconds outOfRange"),
	serviceCase(`"startupProbe":{"exec":{"command":["true"]},"terminationGracePeriodSeconds":-1}`, "startupProbe.terminationGracePeriodSeconds outOfRange"),
	serviceCase(`"readinessProbe":{"httpGet":{}}`, "readinessProbe.httpGet.port outOfRange"),
	serviceCase(`"readinessProbe":{"tcpSocket":{"port":"70000"}}`, "readinessProbe.tcpSocket.port outOfRange"),
	serviceCase(`"readinessProbe":{"tcpSocket":{"port":"Web"}}`, "readinessProbe.tcpSocket.port invalid"),

	configCase(``),
	configCase(`"conf.yml":"{","_object_m.zip":"{\"md5\":\"1B2M2Y8AsgTpgAmY7PhCfg==\"}","_object_n":"{\"metadata\":{}}"`),
	configCase(`"../x":""`, `data["../x"] invalid`),
	configCase(`"_object_/etc/x":"{}"`, `data["_object_/etc/x"] invalid`),
	configCase(`"_object_":"{}"`, "data._object_ invalid"),
	configCase(`"_object_m":"{"`, "data._object_m invalid"),
	configCase(`"_object_m":""`, "data._object_m required"),
	configCase(`"_object_m":"{\"md5\":\"x\",\"sha256\":\"y\"}"`, "data._object_m.md5 invalid", "data._object_m.sha256 invalid"),
	newCase[types.Secret](`{"name":"s","data":{"tls.key":"AA=="}}`),
	newCase[types.Secret](`{"name":"s","data":{"/root/x":"AA=="}}`, `data["/root/x"] invalid`),

	newCase[types.Node](`{"desire":{"apps":"free-form"}}`),
	newCase[types.Node](`{"name":"n_1"}`, "name invalid"),
	newCase[types.Node](`{"labels":{"a":"b c"}}`, "labels.a invalid"),
	newCase[types.NodeView](`{"nodeMode":"vm"}`, "nodeMode invalid"),
	newCase[types.NodeView](`{"report":{"node":{"gone":null,"h.1":{"labels":{"a":"-"}}},"nodestats":{"h":{"usage":{"cpu":"x","disk":"n/a"}}}}}`,
		`report.node["h.1"].labels.a invalid`, "report.nodestats.h.usage.cpu invalid"),
	newCase[types.DesireRequest](`{"infos":[{"kind":"app","name":"a"},{"kind":"pod","name":"a"}]}`, "infos[1].kind invalid"),
	newCase[types.DesireResponse](`{"values":[{"kind":"secret","name":"s","value":{"name":"s"}},
		{"kind":"app","name":"a","value":{"name":"a","volumes":[{"name":"v"}]}},
		{"kind":"config","name":"c","value":[]},{"kind":"node","name":"n"}]}`,
		"values[1].value.volumes[0] required", "values[2].value invalid", "values[3].value required"),
	newCase[types.RPCMqttMessage](`{"qos":3}`, "qos outOfRange"),
}

func TestEdgeRules(t *testing.T) { runCases(t, edgeCases) }

func runCases(t *testing.T, cases []testCase) {
	t.Helper()
	registered := newRegisteredValidator(t)
	for _, c := range cases {
		v := reflect.New(c.typ)
		require.NoError(t, json.Unmarshal([]byte(c.json), v.Interface()), c.json)
		assert.Equal(t, c.expected, listErrors(t, v.Interface()), c.json)
		assert.Equal(t, c.expected, listErrors(t, v.Elem().Interface()), "by value: %s", c.json)
		assert.Equal(t, c.expected == nil, registered.Struct(v.Interface()) == nil, "registered: %s", c.json)
	}
}

func TestErrorsAreSortedByPath(t *testing.T) {
	a := types.Application{Name: "a", Mode: types.NodeModeNative, Services: make([]types.Service, 12), Labels: map[string]string{}}
	var labels, services []string
	for i := range a.Services {
		a.Labels[fmt.Sprint("k", i)] = "-"
		labels = append(labels, fmt.Sprintf("labels.k%d invalid", i))
		services = append(services, fmt.Sprintf("services[%d].name required", i))
	}
	assert.Equal(t, append(labels, services...), listErrors(t, a))
}

func TestNoValueIsQuoted(t *testing.T) {
	const secret = "Hunter 2"
	for _, v := range []any{
		types.Secret{Name: secret, Labels: map[string]string{"a": secret}, Data: map[string][]byte{"..": []byte(secret)}},
		types.Configuration{Data: map[string]string{
			"_object_a": secret,
			"_object_b": `{"md5":"` + secret + `"}`,
			"_object_c": `{"token":"` + secret + `",}`,
			"_object_d": `{"metadata":"` + secret + `"}`,
		}},
		struct {
			Token string `validate:"uuid"`
		}{secret},
	} {
		err := validate.Struct(v)
		require.Error(t, err)
		assert.NotContains(t, fmt.Sprintf("%v %#v", err, err), secret[:4])
	}
}

func TestMessageContentIsChecked(t *testing.T) {
	assert.Equal(t, []string{"content.name required"}, listErrors(t, types.Message{Content: types.LazyValue{Value: &types.Secret{}}}))
	assert.Empty(t, listErrors(t, types.Message{}))
}

// A valid object that visited its fields without rules would allocate as much as go-playground alone.
func TestValidApplicationAllocations(t *testing.T) {
	a := &types.Application{}
	require.NoError(t, json.Unmarshal([]byte(edgeCases[0].json), a))
	for i := range 200 {
		s := a.Services[0]
		s.Name, s.Ports = fmt.Sprint("s", i), []types.ContainerPort{{ContainerPort: 80, HostPort: int32(2 + i)}}
		a.Services = append(a.Services, s)
	}
	require.NoError(t, validate.Struct(a))
	registered := newRegisteredValidator(t)
	baseline := testing.AllocsPerRun(5, func() { _ = registered.Struct(a) })
	assert.Less(t, testing.AllocsPerRun(5, func() { _ = validate.Struct(a) }), baseline*9/10)
}

// The fields that Struct skips must not change the result of go-playground alone.
func FuzzStructAgainstRegistered(f *testing.F) {
	for i, c := range edgeCases {
		f.Add(uint(i), c.json)
	}
	registered := newRegisteredValidator(f)
	f.Fuzz(func(t *testing.T, row uint, doc string) {
		v := reflect.New(edgeCases[row%uint(len(edgeCases))].typ).Interface()
		if json.NewDecoder(strings.NewReader(doc)).Decode(v) != nil {
			return
		}
		errs := listErrors(t, v)
		require.Equal(t, registered.Struct(v) == nil, errs == nil)
		require.Equal(t, errs, listErrors(t, v))
	})
}

func TestResourceInBaetylsYAMLForm(t *testing.T) {
	var wrapped types.ResourceValue
	require.NoError(t, types.Unmarshal([]byte(`{"kind":"app","name":"a","value":{"value":{"name":"a"}}}`), &wrapped))
	assert.NoError(t, validate.Struct(wrapped))
}
