package diff_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

type endpoint struct {
	Host   string `json:"host"`
	Port   uint16 `json:"port,omitempty"`
	Cache  []int  `json:"-"`
	handle int
}

// Quota has a tag option, so only encoding/json can map its members to fields.
type Quota struct {
	Limit  int64            `json:"limit,string"`
	Owner  *endpoint        `json:"owner"`
	Shards map[int]endpoint `json:"shards"`
	Note   string           `json:"-"`
	handle int
}

// prefix derives an unexported field when it is decoded.
type prefix struct {
	Text  string `json:"text"`
	Note  string `json:"-"`
	upper string
}

func (p *prefix) UnmarshalJSON(data []byte) error {
	type plain prefix
	err := json.Unmarshal(data, (*plain)(p))
	p.upper = strings.ToUpper(p.Text)
	return err
}

type settings struct {
	ID       uint64              `json:"id,omitempty"`
	Ratio    float64             `json:"ratio,omitempty"`
	Password types.SecretString  `json:"password,omitempty"`
	Primary  *endpoint           `json:"primary,omitempty"`
	Replicas []endpoint          `json:"replicas,omitempty"`
	Zones    map[string]endpoint `json:"zones,omitempty"`
	Quota    Quota               `json:"quota,omitzero"`
	Prefix   prefix              `json:"prefix,omitzero"`
	Updated  time.Time           `json:"updated,omitzero"`
	Lazy     *types.LazyValue    `json:"lazy,omitempty"`
	Extra    any                 `json:"extra,omitempty"`
}

func newSettings() settings {
	newEndpoint := func() endpoint { return endpoint{"a", 80, []int{1}, 7} }
	return settings{
		Primary: new(newEndpoint()), Replicas: []endpoint{newEndpoint()}, Zones: map[string]endpoint{"east": newEndpoint(), "west": {}},
		Quota:  Quota{5, new(newEndpoint()), map[int]endpoint{1: newEndpoint(), 2: {}}, "note", 7},
		Prefix: prefix{"a", "note", "A"}, Updated: time.Unix(1, 0).In(time.FixedZone("plant", 3600)),
		Lazy: &types.LazyValue{Value: map[string]any{"a": 1}}, Extra: newEndpoint(),
	}
}

func TestBetweenValues(t *testing.T) {
	from := settings{ID: math.MaxUint64 - 1, Ratio: 0.5, Password: "old"}
	to := settings{ID: math.MaxUint64, Password: "new\n<é>"}
	patch, err := diff.BetweenValues(from, to)
	require.NoError(t, err)
	assert.Equal(t, `{"id":18446744073709551615,"ratio":null,"password":"new\n<é>"}`, string(patch))
	patched, err := diff.PatchValue(from, patch)
	require.NoError(t, err)
	assert.Equal(t, to, patched)

	patch, err = diff.BetweenValues(nil, &to, diff.Ignore("password"))
	require.NoError(t, err)
	assert.Equal(t, `{"id":18446744073709551615}`, string(patch))

	patch, err = diff.BetweenValues(&from, &to)
	require.NoError(t, err)
	assert.Equal(t, `{"id":18446744073709551615,"ratio":null,"password":"new\n<é>"}`, string(patch), "fields are in declaration order")
}

func TestInvalidValues(t *testing.T) {
	cycle, lazyCycle, pointerCycle := &settings{}, &types.LazyValue{}, new(any)
	cycle.Extra, lazyCycle.Value, *pointerCycle = cycle, lazyCycle, pointerCycle
	for expected, value := range map[string]any{
		"ratio: NaN":               settings{Ratio: math.NaN()},
		"replicas[0].host: ":       settings{Replicas: []endpoint{{Host: "s3cret\xff"}}},
		"password: ":               settings{Password: "s3cret\xff"},
		"quota.owner.host: ":       settings{Quota: Quota{Owner: &endpoint{Host: "s3cret\xff"}}},
		"extra.extra.":             cycle,
		"lazy: ":                   settings{Lazy: lazyCycle},
		"extra: ":                  settings{Extra: pointerCycle},
		"the value must encode as": []string{"s3cret"},
	} {
		_, betweenErr := diff.BetweenValues(nil, value)
		_, patchErr := diff.PatchValue(value, []byte("{}"))
		assert.ErrorContains(t, betweenErr, "to: "+expected)
		require.ErrorContains(t, patchErr, "value: "+expected)
		assert.ErrorAs(t, patchErr, new(*diff.ValueError))
		assert.NotContains(t, patchErr.Error(), "s3cret")
	}
}

func TestPatchValueKeepsOmittedFields(t *testing.T) {
	value, expected := newSettings(), newSettings()
	patched, err := diff.PatchValue(value, []byte(`{"primary":{"port":null},"zones":{"east":{"host":"b"},"west":null},"prefix":{"text":"b"},
		"quota":{"limit":"6","owner":{"port":81},"shards":{"1":{"port":82},"2":null}},"lazy":{"b":2},"extra":{"port":83}}`))
	require.NoError(t, err)
	lazy, err := json.Marshal(patched.Lazy)
	require.NoError(t, err)
	assert.JSONEq(t, `{"a":1,"b":2}`, string(lazy))
	expected.Primary.Port, expected.Quota.Limit, expected.Quota.Owner.Port = 0, 6, 81
	expected.Zones = map[string]endpoint{"east": {"b", 80, []int{1}, 7}}
	expected.Quota.Shards = map[int]endpoint{1: {"a", 82, []int{1}, 7}}
	expected.Prefix, expected.Extra, expected.Lazy = prefix{"b", "note", "B"}, endpoint{"a", 83, []int{1}, 7}, patched.Lazy
	assert.Equal(t, expected, patched)

	patched.Primary.Cache[0], patched.Replicas[0].Host, patched.Quota.Shards[1].Cache[0] = 2, "b", 2
	assert.Equal(t, newSettings(), value)
}

func TestPatchValueChangesTheDynamicType(t *testing.T) {
	patched, err := diff.PatchValue(newSettings(), []byte(`{"extra":{"port":"http"}}`))
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"host": "a", "port": "http"}, patched.Extra)
}

func TestInvalidPatches(t *testing.T) {
	for patch, expectedPath := range map[string]string{
		`{"unknown":null}`:                      "unknown",
		`{"ID":1}`:                              "ID",
		`{"id":"s3cret"}`:                       "id",
		`{"id":{"s3cret":1}}`:                   "id",
		`{"updated":"s3cret"}`:                  "updated",
		`{"primary":{"host":"b","port":65536}}`: "primary.port",
		`{"primary":{"Cache":null}}`:            "primary.Cache",
		`{"replicas":[{},{"Host":"s3cret"}]}`:   "replicas[1].Host",
		`{"replicas":[{"unknown":null}]}`:       "replicas[0].unknown",
		`{"zones":{"east":null,"north":[]}}`:    "zones.north",
		`{"quota":{"owner":{"unknown":null}}}`:  "quota.owner.unknown",
		`{"quota":{"Limit":"1"}}`:               "quota.Limit",
	} {
		value := newSettings()
		patched, err := diff.PatchValue(value, []byte(patch))
		var valueErr *diff.ValueError
		require.ErrorAs(t, err, &valueErr, patch)
		assert.Equal(t, expectedPath, valueErr.Path())
		assert.NotContains(t, err.Error(), "s3cret")
		assert.Zero(t, patched)
		assert.Equal(t, newSettings(), value)
	}
	for _, patch := range []string{"", "null", "[]", `{"id":`} {
		_, err := diff.PatchValue(settings{}, []byte(patch))
		assert.Error(t, err, patch)
	}
}

func FuzzPatchValue(f *testing.F) {
	f.Add([]byte(`{"id":1,"zones":{"east":{"port":2}},"quota":{"shards":{"1":null}},"lazy":{"a":[]},"extra":{"b":{}},"prefix":{"text":"c"}}`))
	f.Fuzz(func(t *testing.T, patch []byte) {
		value := newSettings()
		once, err := diff.PatchValue(value, patch)
		require.Equal(t, newSettings(), value)
		if err != nil {
			return
		}
		twice, err := diff.PatchValue(once, patch)
		require.NoError(t, err)
		delta, err := diff.BetweenValues(once, twice, diff.Ignore("extra")) // its dynamic type may change in the first call
		require.NoError(t, err)
		require.Equal(t, "{}", string(delta))
	})
}
