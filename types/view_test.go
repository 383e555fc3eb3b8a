package types_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func TestViewVectors(t *testing.T) {
	type row struct {
		Name           string
		Node           *types.Node
		TimeoutSeconds int
		Want           json.RawMessage
	}
	for _, r := range vectors.Read[row](t, "view.jsonl") {
		before := r.Node.Clone()
		view, err := r.Node.ViewAt(noon, time.Duration(r.TimeoutSeconds)*time.Second)
		require.NoError(t, err, r.Name)
		assert.JSONEq(t, string(r.Want), encoded(t, view), r.Name)
		assert.Equal(t, before, r.Node, r.Name)
	}
}

func TestViewValueVectors(t *testing.T) {
	type row struct {
		Name, Left, Want string
		WantError        bool
	}
	for _, r := range vectors.Read[row](t, "view_values.jsonl") {
		view, err := decoded[*types.Node](t, r.Left).ViewAt(noon, time.Minute)
		if r.WantError {
			assert.ErrorContains(t, err, "report.nodestats.n1.", r.Name)
			continue
		}
		require.NoError(t, err, r.Name)
		missing, err := diff.PendingJSON([]byte(encoded(t, view)), []byte(r.Want))
		require.NoError(t, err)
		assert.Equal(t, "{}", string(missing), r.Name)
	}
}

func buildView(t *testing.T, report string) (*types.NodeView, error) {
	return (&types.Node{Report: decoded[types.Report](t, report)}).ViewAt(noon, time.Minute)
}

func TestViewDetectsTheHostLayout(t *testing.T) {
	const flat = `"nodestats":{"usage":{"cpu":"1"},"capacity":{"cpu":"2"}}`
	for report, expected := range map[string][2][]string{
		`{` + flat + `}`: {nil, {""}},
		`{"node":{"labels":{"os":"linux"}},` + flat + `}`:                                                       {{""}, {""}},
		`{"node":{"hostname":"gw","labels":{"a":"b"}},` + flat + `}`:                                            {{"gw"}, {"gw"}},
		`{"node":{"gw":{"hostname":"gw"}},` + flat + `}`:                                                        {{"gw"}, {"gw"}},
		`{"node":{"hostname":"gw"},"nodestats":{"gw":{}}}`:                                                      {{"gw"}, {"gw"}},
		`{"node":{"labels":{"hostname":"labels"}},"nodestats":{"usage":{"usage":{}}}}`:                          {{"labels"}, {"usage"}},
		`{"node":{"hostname":"gw"},"nodestats":{"usage":{"cpu":"1"},"gpu":{"a":"1"},"extension":{"usage":{}}}}`: {{"gw"}, {"gw"}},
		`{"node":{"os":{"arch":"x"}},"nodestats":{"ready":{"ready":true}}}`:                                     {{"os"}, {"ready"}},
		`{"node":{"unknown":"x"}}`:                                                                              {{""}, nil},
		`{"node":{"gone":null,"gw":{}},"nodestats":{"gone":null,"gw":{}}}`:                                      {{"gw"}, {"gw"}},
	} {
		view, err := buildView(t, report)
		require.NoError(t, err, report)
		assert.Equal(t, expected, [2][]string{slices.Sorted(maps.Keys(view.Report.Node)), slices.Sorted(maps.Keys(view.Report.NodeStats))}, report)
	}
}

func TestViewOmitsNonNumericReadings(t *testing.T) {
	view, err := buildView(t, `{"nodestats":{"gw":{"extension":{"usedMemory":"12","totalMemory":null,"diskUsed":7}}}}`)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"disk": "7"}, view.Report.NodeStats["gw"].Usage)
	assert.Empty(t, view.Report.NodeStats["gw"].Capacity)
}

func TestViewPrintsCoresExactly(t *testing.T) {
	for cpu, expected := range map[string]string{
		"0": "0", "1n": "0.001", "50m": "0.05", "100": "100", "-1500m": "-1.5", "9007199254740993m": "9007199254740.993",
	} {
		view, err := buildView(t, `{"nodestats":{"gw":{"usage":{"cpu":"`+cpu+`"}}}}`)
		require.NoError(t, err)
		assert.Equal(t, expected, view.Report.NodeStats["gw"].Usage["cpu"])
	}
}

func TestViewErrorsContainThePath(t *testing.T) {
	for report, expected := range map[string]string{
		`{"nodestats":{"gw":{"capacity":{"memory":"100E"}}}}`:         "report.nodestats.gw.capacity.memory: ",
		`{"sysappstats":[{"instances":{"a":{"usage":{"cpu":"."}}}}]}`: "report.sysappstats[0].instances.a.usage.cpu: ",
		`{"node":{"gw":{},"invalid":5}}`:                              "report.node.invalid: expected an object, found a number",
		`{"time":"yesterday"}`:                                        "report.time: not a valid time.Time",
	} {
		_, err := buildView(t, report)
		assert.ErrorContains(t, err, expected)
	}
}

func TestViewOfTypedValues(t *testing.T) {
	stats := &types.NodeStats{Usage: map[string]string{"cpu": "500m"}, Extension: map[string]uint64{types.KeyNetBytesSent: 1<<63 + 1}}
	node := &types.Node{
		Labels: map[string]string{"a": "b"},
		Report: types.Report{"time": noon, "node": &types.NodeInfo{Hostname: "gw"}, "nodestats": stats},
	}
	for age, expected := range map[time.Duration]int{time.Minute - 1: types.NodeOnline, time.Minute: types.NodeOffline} {
		view, err := node.ViewAt(noon.Add(age), time.Minute)
		require.NoError(t, err)
		assert.Equal(t, expected, view.Ready)
		assert.Equal(t, "0.5", view.Report.NodeStats["gw"].Usage["cpu"])
		assert.Equal(t, "9223372036854775809", view.Report.NodeStats["gw"].NetIO[types.KeyNetBytesSent])
		clear(view.Labels)
	}
	assert.Equal(t, "500m", stats.Usage["cpu"])
	assert.Len(t, node.Labels, 1)
}
