package cluster_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

func TestInvalidTimesAreErrors(t *testing.T) {
	for _, invalid := range []string{`"2024-01-01"`, `1.7e12`, `20181304050607089`, `99999999999999999999`} {
		assert.ErrorContains(t, types.Unmarshal([]byte(`{"created":`+invalid+`}`), new(cluster.Meta)), "created: expected Unix milliseconds")
	}
	var created cluster.Time
	require.NoError(t, created.UnmarshalTOML(int64(20180304050607089)))
	assert.Equal(t, cluster.Time(1520139967089), created)
	require.NoError(t, created.UnmarshalJSON([]byte("20000101000000111")))
	assert.Equal(t, cluster.Time(946684800111), created)
}

func TestAddress(t *testing.T) {
	type parts struct {
		host  string
		port  uint16
		valid bool
	}
	for a, expected := range map[cluster.Address]parts{
		"10.0.0.1:9529": {"10.0.0.1", 9529, true}, "[fd00::1]:9529": {"fd00::1", 9529, true},
		"10.0.0.1:70000": {"10.0.0.1", 0, false}, "10.0.0.1:-1": {"10.0.0.1", 0, false}, "10.0.0.1:0": {"10.0.0.1", 0, false},
		":9529": {"", 9529, false}, "fd00::1": {"fd00::1", 0, false}, "host:1": {"host", 1, false},
	} {
		assert.Equal(t, expected, parts{a.Host(), a.Port(), a.Valid()}, a)
	}
	assert.Equal(t, cluster.Address(":80"), cluster.Address(":9529").WithPort(80))
	_, err := cluster.Address(":1").WithIP("invalid")
	assert.Error(t, err)
	for ip, private := range map[string]bool{"fd00::1": true, "172.31.0.1": true, "172.32.0.1": false, "2001:db8::1": false, "invalid": false} {
		assert.Equal(t, private, cluster.CheckPrivateIP(ip) == nil, ip)
	}
}

func FuzzAddress(f *testing.F) {
	f.Add("[fd00::1]:9529", "10.0.0.1")
	f.Add(":80", "fd00::1")
	f.Fuzz(func(t *testing.T, text, ip string) {
		a := cluster.Address(text)
		if parsed, err := a.AddrPort(); err == nil {
			require.Equal(t, parsed.Port(), a.Port())
		}
		if updated, err := a.WithIP(ip); err == nil {
			require.Equal(t, a.Port(), updated.Port())
			require.Equal(t, ip, updated.Host())
			require.True(t, updated.WithPort(1).Valid())
		}
	})
}

func applyField(field cluster.FieldSpec, value string) (cluster.Config, error) {
	field.Name = "f"
	config := cluster.Config{Name: "c", Fields: []*cluster.FieldValue{nil, {Name: "unknown", Value: "x"}, {Name: "f", Value: cluster.SecretString(value), Attrs: 4}}}
	err := config.Apply(&cluster.ConfigSpec{Fields: []*cluster.FieldSpec{nil, &field}})
	return config, err
}

func TestConfigApply(t *testing.T) {
	newRuleSpec := func(r cluster.FieldRule) cluster.FieldSpec {
		return cluster.FieldSpec{Validates: []*cluster.FieldRule{nil, &r}}
	}
	choice := cluster.FieldSpec{Type: cluster.FieldSelect, Enums: []*cluster.FieldChoice{nil, {Key: "a"}}}
	for _, c := range []struct {
		spec                           cluster.FieldSpec
		value, expected, expectedError string
	}{
		{spec: newRuleSpec(cluster.FieldRule{Name: "digits", Expr: `^[0-9]+$`}), value: "123", expected: `^123$`},
		{spec: newRuleSpec(cluster.FieldRule{Expr: `^[0-9]+$`, Hint: "digits only"}), value: "s3cret", expectedError: `setting "f": digits only`},
		{spec: newRuleSpec(cluster.FieldRule{Expr: `.`}), expectedError: "must match"},
		{spec: newRuleSpec(cluster.FieldRule{Name: `([`}), expectedError: "not a regular expression"},
		{spec: choice, value: "a", expected: `^a$`},
		{spec: choice, value: "s3cret", expectedError: "not one of enums"},
		{spec: cluster.FieldSpec{AutoFill: cluster.AutoFillDefault, DefaultValue: "d"}, value: "own", expected: `^d$`},
		{spec: cluster.FieldSpec{AutoFill: cluster.AutoFillDefault}, expectedError: "default_value is empty"},
		{spec: cluster.FieldSpec{AutoFill: cluster.AutoFillHex32}, value: "short", expected: `^[0-9a-f]{32}$`},
		{spec: cluster.FieldSpec{AutoFill: cluster.AutoFillBase64}, expected: `^[\w+/]{48}$`},
		{spec: cluster.FieldSpec{AutoFill: cluster.AutoFillHex32}, value: strings.Repeat("x", 32), expected: `^x{32}$`},
		{spec: cluster.FieldSpec{AutoFill: cluster.AutoFillBase64}, value: strings.Repeat("x", 44), expected: `^x{44}$`},
		{spec: cluster.FieldSpec{Type: cluster.FieldSelect}, value: "any", expected: `^any$`},
		{spec: cluster.FieldSpec{AutoFill: "unknown"}, expectedError: "auto_fill"},
	} {
		config, err := applyField(c.spec, c.value)
		if c.expectedError != "" {
			require.ErrorContains(t, err, c.expectedError)
			assert.NotContains(t, err.Error(), "s3cret")
			assert.Len(t, config.Fields, 3)
			continue
		}
		require.NoError(t, err)
		require.Len(t, config.Fields, 1)
		assert.Regexp(t, c.expected, config.Value("f"))
		assert.EqualValues(t, 4, config.Fields[0].Attrs)
	}
}

func TestLogs(t *testing.T) {
	newEntry := func(name string) cluster.LogEntry {
		return cluster.NewLogEntry(name, cluster.LogOK, "", time.UnixMilli(7))
	}
	logs := cluster.Logs{nil}
	assert.True(t, logs.Set("pod", 4, newEntry("old")))
	assert.True(t, logs.Set("pod", 5, newEntry("new")))
	assert.False(t, logs.Set("pod", 5, newEntry("new")))
	assert.False(t, logs[1].Set(3, newEntry("stale")))
	text, err := json.Marshal(logs[1])
	require.NoError(t, err)
	assert.JSONEq(t, `{"name":"pod","version":5,"items":[{"name":"new","status":"ok","updated":7}]}`, string(text))
}

func TestNamedLists(t *testing.T) {
	var bounds cluster.ResourceBounds
	for i, name := range []string{"/domain//api/", "domain/api"} {
		changed, err := bounds.Sync(cluster.ResourceBound{Name: name, Value: "v"})
		require.NoError(t, err)
		assert.Equal(t, i == 0, changed)
	}
	_, err := bounds.Sync(cluster.ResourceBound{Name: "../api"})
	assert.Error(t, err)
	assert.True(t, keyed.Equal(bounds, cluster.ResourceBounds{{Name: "/domain/api", Value: "v"}}))

	pairs := cluster.KeyValues{nil, {Key: "b"}}
	changed, err := pairs.Set("^a$", "hint")
	assert.True(t, changed && err == nil)
	assert.True(t, pairs.Equal(cluster.KeyValues{{Key: "^a$", Value: "hint"}, {Key: "b"}}))

	value, found := pairs[2:].Get("^a$")
	assert.True(t, found && value == "hint")
	for length, valid := range map[int]bool{0: false, 100: true, 101: false} {
		_, err := pairs.Set(strings.Repeat("k", length), "")
		assert.Equal(t, valid, err == nil, length)
	}

	list, err := cluster.CommaList("ok,old").Without("old").With("new")
	require.NoError(t, err)
	assert.Equal(t, cluster.CommaList("ok,new"), list)
	_, err = list.With("a,b")
	assert.Error(t, err)
}

func TestObjectListKeepsLargeIntegers(t *testing.T) {
	const text = `{"items":[{"id":9007199254740993}]}`
	assert.Equal(t, text, vectors.Encode(t, vectors.Decode[cluster.ObjectList](t, text)))

	const replyText = `{"item":9007199254740993}`
	var reply cluster.WebServiceReply
	require.NoError(t, types.Unmarshal([]byte(replyText), &reply))
	assert.Equal(t, replyText, vectors.Encode(t, reply))
}

func ExampleLabels_Set() {
	var labels cluster.Labels
	fmt.Println(labels.Set("rack", "7"))
	fmt.Println(keyed.Get(labels, "rack"))
	// Output:
	// true <nil>
	// {rack 7} true
}
