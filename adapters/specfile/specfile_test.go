package specfile_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/fleetspec/fleetspec/adapters/specfile"
	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
	"github.com/fleetspec/fleetspec/types/rollout"
)

const application = `name: web
version: 1.10
labels: {a: 010, b: yes, c: 2026-03-09}
services:
  - &base
    name: a
    image: nginx
    startupProbe: {httpGet: {port: 8080}, periodSeconds: 5}
  - <<: *base
    name: b
  - name: c
    image: nginx
    StartupProbe: {probehandler: {httpget: {port: {type: 0, intval: 8080}}}, periodseconds: 5}
`

func mustDecode[T any](t *testing.T, text string) T {
	t.Helper()
	value, err := specfile.Decode[T]([]byte(text))
	require.NoError(t, err)
	return value
}

func getError[T any](text string) error {
	_, err := specfile.Decode[T]([]byte(text))
	return err
}

func ExampleDecode() {
	_, err := specfile.Decode[types.Application]([]byte("naem: web\nreplica: two\nversion: a\nversion: b\n"))
	fmt.Println(err)
	// Output:
	// line 1, column 1: naem: unknown field; did you mean "name"?
	// line 2, column 10: replica: expected an integer, found a string
	// line 4, column 1: version: repeated key; the first is at line 3
}

func TestApplication(t *testing.T) {
	actual := mustDecode[*types.Application](t, application)
	assert.Equal(t, "1.10", actual.Version)
	assert.Equal(t, "kube", actual.Mode)
	assert.Equal(t, map[string]string{"a": "010", "b": "yes", "c": "2026-03-09"}, actual.Labels)
	require.Len(t, actual.Services, 3)
	for _, service := range actual.Services {
		assert.Equal(t, types.FromInt32(8080), service.StartupProbe.HTTPGet.Port)
		assert.EqualValues(t, 5, service.StartupProbe.PeriodSeconds)
	}
	assert.Equal(t, actual, mustDecode[*types.Application](t, "\ufeff"+strings.ReplaceAll(application, "\n", "\r\n")))
}

func TestPortSpelling(t *testing.T) {
	for _, text := range []string{"port: 8080.0", "port: 0x1f90", `{"port":8080.0}`, `{"port":8.08e3}`} {
		assert.Equal(t, types.FromInt32(8080), mustDecode[types.TCPSocketAction](t, text).Port, text)
	}
	assert.ErrorContains(t, getError[types.TCPSocketAction]("port: 80.5"), "port: expected an integer")
}

func TestWrapper(t *testing.T) {
	actual := mustDecode[struct {
		types.Secret
		Apps     map[string]types.Application
		Timeout  time.Duration
		Resource types.ResourceValue `json:"resource"`
	}](t, "name: s\ndata: {k: aGk=}\napps: {a: {name: a}}\ntimeout: 1m\nresource: {value: {name: c, version: 1.10}, kind: config, name: c}")
	assert.Equal(t, []byte("hi"), actual.Data["k"])
	assert.Equal(t, "kube", actual.Apps["a"].Mode)
	assert.Equal(t, time.Minute, actual.Timeout)
	assert.Equal(t, "1.10", actual.Resource.Config().Version)
}

func TestDocumentsMatchUnmarshal(t *testing.T) {
	const text = "{\t\"n\":123456789012345678901234567890,\"d\":\"2026-03-09\",\"s\":\"\\ud83d\\ude00\\/\",\"l\":[31,0.5,null,true,\"yes\"]}"
	var expected types.Desire
	require.NoError(t, types.Unmarshal([]byte(text), &expected))
	assert.Equal(t, expected, mustDecode[types.Desire](t, text))
	assert.Equal(t, expected, mustDecode[types.Desire](t, "n: 123456789012345678901234567890\nd: 2026-03-09\ns: 😀/\nl: [0x1f, .5, ~, True, yes]"))
}

func TestAppVersionsInDocumentsKeepTheirSpelling(t *testing.T) {
	const text = "apps: [{name: 010, version: 1.10, weight: 2}]\nsysapps: [{name: a, version: 2}]\nnodeprops: {version: 1.10}"
	const expected = `{"apps":[{"name":"010","version":"1.10","weight":2}],"sysapps":[{"name":"a","version":"2"}],"nodeprops":{"version":1.1}}`
	for _, document := range []any{mustDecode[types.Desire](t, text), mustDecode[*types.Report](t, text)} {
		actual, err := json.Marshal(document)
		require.NoError(t, err)
		assert.JSONEq(t, expected, string(actual))
	}
}

func TestErrors(t *testing.T) {
	expansion := "a0: &a0 [x, x]\n"
	for i := range 40 {
		expansion += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for expected, err := range map[string]error{
		"found empty input":                      getError[types.Desire]("# comment\n"),
		"line 3, column 1: expected one":         getError[types.Desire]("a: 1\n---\nb: 2"),
		"line 1, column 8: a: repeated key":      getError[types.Desire](`{"a":1,"a":2}`),
		"line 1, column 8: expected a key":       getError[types.Desire](`{"a":1,}`),
		"replica: a number with a leading zero":  getError[types.Application]("name: a\nreplica: 010"),
		"line 2, column 7: name: must":           getError[types.Application]("x: 1\nname: HUNTER2"),
		"data.k: expected base64":                getError[types.Secret]("name: a\ndata: {k: HUNTER2!}"),
		"a key ends with a colon":                getError[types.Secret]("{name: a, token:HUNTER2}"),
		"the alias has no anchor":                getError[types.Desire]("a: *HUNTER2"),
		"unsupported tag":                        getError[types.Desire]("a: !HUNTER2"),
		"line 2, column 4: control":              getError[types.Desire]("a: é\nb: \x01"),
		"line 1, column 4: invalid UTF-8":        getError[types.Desire]("a: \xe9"),
		"UTF-16LE":                               getError[types.Desire]("a\x00:\x00"),
		"contains it":                            getError[types.Desire]("a: &a [*a]"),
		"aliases expand":                         getError[types.Desire](expansion),
		"128 levels":                             getError[types.Desire]("a: " + strings.Repeat("[", 1000)),
		"larger than 16 MiB":                     getError[types.Desire](strings.Repeat(" ", specfile.MaxSize+1)),
		"code fence":                             getError[types.Desire]("```yaml\na: 1"),
		"no comments":                            getError[types.Desire]("{\n // a\n}"),
		"trailing comma":                         getError[types.Desire]("{\"a\":[1,\n]}"),
		"not tabs":                               getError[types.Desire]("a:\n\tb: 1"),
		"replace the no-break space":             getError[types.Desire]("a:\u00a01\nb: 2"),
		"not no-break spaces":                    getError[types.Desire]("a:\n\u00a0\u00a0b: 2"),
		"args[1]: expected a string, found null": getError[types.Service]("name: a\nargs: [ls, ~]"),
		"with a unit":                            getError[struct{ Timeout time.Duration }]("timeout: 30"),
	} {
		require.ErrorAs(t, err, new(specfile.Errors), expected)
		assert.ErrorContains(t, err, expected)
		assert.NotContains(t, err.Error(), "HUNTER2")
	}
}

func TestDecodeAll(t *testing.T) {
	for _, text := range []string{"---\na: 1\n---\n---\na: 2\n", `{"a":1} {"a":2}`, "{\"a\":1}\n---\n{\"a\":2}"} {
		actual, err := specfile.DecodeAll[map[string]int]([]byte(text))
		require.NoError(t, err)
		assert.Equal(t, []map[string]int{{"a": 1}, {"a": 2}}, actual)
	}
}

// checkRoundTrip loads valid values from their JSON, and from that JSON as YAML.
func checkRoundTrip[T any](t *testing.T) {
	for seed := range int64(30) {
		text, err := json.Marshal(fuzz.Value[T](fuzz.New(seed, fuzz.Valid)))
		require.NoError(t, err)
		var expected T
		require.NoError(t, types.Unmarshal(text, &expected))
		if defaulter, ok := any(&expected).(interface{ SetDefaults() }); ok {
			defaulter.SetDefaults()
		}
		if normalizer, ok := any(&expected).(interface{ Normalize() error }); ok {
			require.NoError(t, normalizer.Normalize())
		}
		require.Equal(t, expected, mustDecode[T](t, string(text)), "seed %d", seed)
		expectedText, err := json.Marshal(expected)
		require.NoError(t, err)
		actualText, err := json.Marshal(mustDecode[T](t, "---\n"+string(text)))
		require.NoError(t, err)
		require.JSONEq(t, string(expectedText), string(actualText), "seed %d", seed)
	}
}

func TestRoundTrip(t *testing.T) {
	t.Run("Application", checkRoundTrip[types.Application])
	t.Run("Configuration", checkRoundTrip[types.Configuration])
	t.Run("Secret", checkRoundTrip[types.Secret])
	t.Run("Node", checkRoundTrip[types.Node])
	t.Run("Message", checkRoundTrip[types.Message])
	t.Run("Spec", checkRoundTrip[app.Spec])
	t.Run("Pod", checkRoundTrip[pod.Pod])
	t.Run("NodeStrategy", checkRoundTrip[rollout.NodeStrategy])
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(application))
	f.Add([]byte(`{"name":"a","services":[{"ports":[1e3,null]}],"x":"\u00e9"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := specfile.DecodeAll[types.Application](data); err != nil {
			var errs specfile.Errors
			require.ErrorAs(t, err, &errs)
			require.Positive(t, min(errs[0].Line, errs[0].Column))
		}
		var expected any
		if actual, err := specfile.Decode[any](data); err == nil && types.Unmarshal(data, &expected) == nil {
			require.Equal(t, expected, actual)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, serviceCount := range []int{2, 500, 5000} {
		text := []byte("name: web\nservices:\n")
		for i := range serviceCount {
			text = fmt.Appendf(text, "- name: s%d\n  image: nginx\n  args: [a, b]\n  env:\n  - name: A\n    value: b\n", i)
		}
		invalid := []byte(strings.NewReplacer("args", "agrs", "name: s", "name: S").Replace(string(text)))
		for name, decode := range map[string]func() bool{
			"specfile": func() bool { _, err := specfile.Decode[types.Application](text); return err == nil },
			"errors":   func() bool { _, err := specfile.Decode[types.Application](invalid); return err != nil },
			"library":  func() bool { return yaml.Load(text, new(types.Application), yaml.WithKnownFields()) == nil },
		} {
			b.Run(fmt.Sprint(name, "/", serviceCount), func(b *testing.B) {
				for b.Loop() {
					require.True(b, decode())
				}
			})
		}
	}
}
