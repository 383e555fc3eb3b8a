package host

import (
	"encoding/json"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// roundTrip also checks that both decoders agree.
func roundTrip[T any](t *testing.T, text []byte) string {
	var decoded T
	require.NoError(t, codec.Unmarshal(text, &decoded, jsonvalue.PlainNumbers))
	assert.Equal(t, vectors.Decode[T](t, string(text)), &decoded)
	return vectors.Encode(t, decoded)
}

var roundTrips = map[string]func(*testing.T, []byte) string{
	"ResHost":                       roundTrip[Host],
	"ResHostList":                   roundTrip[List],
	"ResHostOperate":                roundTrip[Operate],
	"ResHostResource":               roundTrip[Resources],
	"ResHostSpec":                   roundTrip[Spec],
	"ResHostStatus":                 roundTrip[Status],
	"ResHostVolume":                 roundTrip[Volume],
	"ResPlatform":                   roundTrip[Platform],
	"ResVolValue":                   roundTrip[VolumeSize],
	"ResZone":                       roundTrip[Zone],
	"ResCell":                       roundTrip[Cell],
	"ResCellStatus":                 roundTrip[CellStatus],
	"ZoneGroupSpec":                 roundTrip[Group],
	"ResImageService":               roundTrip[ImageService],
	"ResZoneMasterList":             roundTrip[Masters],
	"ResZoneMasterNode":             roundTrip[Master],
	"ResHostCloudProvider":          roundTrip[CloudHost],
	"ResHostCloudProviderSyncEntry": roundTrip[CloudSyncEntry],
	"ResHostNew":                    roundTrip[JoinRequest],
	"ZoneHostConfigRequest":         roundTrip[ConfigRequest],
	"ZoneHostConfigReply":           roundTrip[ConfigReply],
	"ResHostBound":                  roundTrip[Assignment],
	"ZoneNetworkMap":                roundTrip[NetworkMap],
	"ZoneNetworkMapInstance":        roundTrip[NetworkInstance],
}

func TestVectors(t *testing.T) {
	for _, file := range []string{"wire.jsonl", "zero.jsonl", "upgrade.jsonl"} {
		for _, row := range vectors.Read[struct {
			Type        string
			Input, JSON json.RawMessage
		}](t, file) {
			switch file {
			case "wire.jsonl":
				row.Input = row.JSON
			case "zero.jsonl":
				row.Input = []byte("{}")
			}
			assert.Equal(t, string(row.JSON), roundTrips[row.Type](t, row.Input), "%s in %s", row.Type, file)
		}
	}
}

func TestReplicas(t *testing.T) {
	expected := []*pod.Replica{vectors.Decode[pod.Replica](t, `{"meta":{"id":"p"},"operate":{"access":{"ssh_pwd":"hunter2"}}}`)}
	var a Assignment
	require.NoError(t, a.SetReplicas(expected))
	require.EqualError(t, a.SetReplicas([]*pod.Replica{nil}), "exp_pods[0]: must be a replica, not null")
	assert.Contains(t, a.ExpPods[0], "hunter2")
	actual, err := a.Replicas()
	require.NoError(t, err)
	assert.Equal(t, expected, actual)

	actual, err = (&Assignment{ExpPods: []string{`{"spec":{"volumes":[{"size_limit":7}]},"apps":[{}]}`}}).Replicas()
	require.NoError(t, err)
	assert.Equal(t, &pod.SystemVolume{Size: 7}, actual[0].Spec.VolSys)
	assert.NotEmpty(t, actual[0].Apps[0].Spec.RuntimeImages)

	for _, invalid := range []string{"", "null", "hunter2", `{"meta":"hunter2"}`, `{"meta":{"created":"hunter2"}}`, `{"spec":{"box":"hunter2"}}`} {
		_, err := (&Assignment{ExpPods: []string{"{}", invalid}}).Replicas()
		require.ErrorContains(t, err, "exp_pods[1]: ", invalid)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestNetworkMap(t *testing.T) {
	ip := netip.MustParseAddr
	var m NetworkMap
	require.NoError(t, m.SetRoutes([]Route{{ip("10.0.0.1"), ip("::ffff:10.1.0.2"), ip("10.2.3.0")}}))
	require.ErrorContains(t, m.SetRoutes([]Route{{LAN: ip("fd00::1")}}), "route 0: fd00::1 is not")
	assert.Equal(t, []byte{1, 10, 0, 0, 1, 10, 1, 0, 2, 10, 2, 3, 0}, m.VPCRouteData)
	_, err := (&NetworkMap{VPCRouteData: []byte{2}}).Routes()
	require.ErrorContains(t, err, "unknown format 2")
	_, err = (&NetworkMap{VPCRouteData: m.VPCRouteData[:6]}).Routes()
	require.ErrorContains(t, err, "route 0 has 5 bytes")

	require.NoError(t, m.SetInstance(ip("10.2.3.4"), "a"))
	require.NoError(t, m.SetInstance(ip("10.2.3.5"), "b"))
	require.NoError(t, m.SetInstance(ip("10.2.3.5"), ""))
	require.Error(t, m.SetInstance(netip.Addr{}, "c"))
	assert.Equal(t, map[uint32]string{0x0a020304: "a"}, m.VPCInstanceData)
	assert.Equal(t, map[netip.Addr]string{ip("10.2.3.4"): "a"}, m.Instances())
	id, found := m.Instance(ip("10.2.3.4"))
	assert.True(t, found)
	assert.Equal(t, "a", id)
}

func FuzzRoutes(f *testing.F) {
	f.Add([]byte{1, 10, 0, 0, 1, 10, 1, 0, 2, 10, 2, 3, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		m := NetworkMap{VPCRouteData: data}
		if routes, err := m.Routes(); err == nil && len(data) > 0 {
			require.NoError(t, m.SetRoutes(routes))
			require.Equal(t, data, m.VPCRouteData)
		}
	})
}
